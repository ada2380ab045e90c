"""The panel beside the plot: a lab's settings and commands, made from its declaration, above its chart."""

import secrets
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QMenu, QPushButton, QScrollArea, QVBoxLayout, QWidget

from explorer.controller.controller import Controller
from explorer.labs.kinds import Flag
from explorer.labs.settings import SEED, Setting
from explorer.model.document import Edit
from explorer.model.frame import Button, Gesture
from explorer.views.canvas import Canvas
from explorer.views.controls import box, button, flow, icon_button, ink_icons, label, literal
from explorer.views.fields import Field, field_for
from explorer.views.theme import GAP

# The chart keeps the rest, however long the form.
_MOST_OF_HEIGHT = 0.55


@dataclass(frozen=True)
class _Row:
    setting: Setting
    field: Field
    labelled: bool


class LabForm(QWidget):
    """tabs: the choice of chart, which the panel places over the chart itself."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._rows: list[_Row] = []
        self._form = QFormLayout(self)
        self._form.setContentsMargins(12, 10, 12, 10)
        self._form.setVerticalSpacing(6)
        self._form.setHorizontalSpacing(GAP)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        declared = controller.lab.declared.values()
        for setting in (setting for setting in declared if setting.place == "main"):
            self._add(setting)
        self._seed = field_for(SEED, controller, lambda seed: controller.edit(Edit("Change Seed", seed=seed)))
        self._seed_row = box(self._seed.widget, 1, icon_button("dice", "Draw a new seed", self._roll), gap=2)
        self._form.addRow(label(SEED.label, "muted"), self._seed_row)
        for setting in (setting for setting in declared if setting.place == "more"):
            self._add(setting)
        chips = [self._field(setting) for setting in declared if setting.place == "chips"]
        self._more = button("More", self._toggle_more, "Show or hide the other settings", "link")
        self._more.setCheckable(True)
        self._form.addRow(flow(*chips, self._more, gap=4))
        self._commands = flow()
        self._form.addRow(self._commands)
        self._buttons: list[QPushButton] = []
        self._offered: tuple[Button, ...] = ()
        tabs = [self._field(setting) for setting in declared if setting.place == "tabs"]
        self.tabs = box(*tabs, upright=True, look="paper", margins=(6, 6 if tabs else 0))

    def _field(self, setting: Setting, labelled: bool = False) -> QWidget:
        field = field_for(setting, self._controller, partial(self._controller.change, setting.name))
        self._rows.append(_Row(setting, field, labelled))
        return field.widget

    def _add(self, setting: Setting) -> None:
        is_flag = isinstance(setting.kind, Flag)
        widget = self._field(setting, labelled=True)
        name = label("" if is_flag else setting.label, "muted")
        name.setToolTip(setting.help)
        self._form.addRow(name, widget)

    def _roll(self) -> None:
        seed = (self._controller.document.seed + 1 + secrets.randbelow(9_999)) % 10_000
        self._controller.edit(Edit("Draw a New Seed", seed=seed))

    def _toggle_more(self) -> None:
        self._more.setText("Less" if self._more.isChecked() else "More")
        self._controller.announce()

    def refresh(self) -> None:
        controller = self._controller
        settings, has_more = controller.lab.settings(controller.document), False
        for row in self._rows:
            setting = row.setting
            shown = setting.shown is None or setting.shown(settings)
            has_more |= shown and setting.place == "more"
            self._reveal(row.field.widget, shown and (setting.place != "more" or self._more.isChecked()), row.labelled)
            if shown:
                value = getattr(settings, setting.name)
                row.field.show(controller.frame.values.get(setting.name) if value is None else value)
        self._reveal(self._more, has_more, whole_row=False)
        self._reveal(self._seed_row, controller.lab.uses_seed(settings), whole_row=True)
        self._seed.show(controller.document.seed)
        if controller.frame.buttons != self._offered:
            self._offer(controller.frame.buttons)
        self._reveal(self._commands, bool(self._offered), whole_row=True)

    def _reveal(self, widget: QWidget, shown: bool, whole_row: bool) -> None:
        if whole_row and self._form.isRowVisible(widget) != shown:
            self._form.setRowVisible(widget, shown)
        elif not whole_row and widget.isHidden() == shown:
            widget.setVisible(shown)

    def _offer(self, commands: tuple[Button, ...]) -> None:
        """Widgets are reused, so that one reached with Tab keeps the focus when its text changes."""
        self._offered = commands
        while len(self._buttons) < len(commands):
            self._buttons.append(button("", partial(self._press, len(self._buttons))))
            layout = self._commands.layout()
            assert layout
            layout.addWidget(self._buttons[-1])
        for index, widget in enumerate(self._buttons):
            widget.setVisible(index < len(commands))
        for widget, command in zip(self._buttons, commands, strict=False):
            widget.setText(literal(command.text) + "…" * bool(command.menu))
            widget.setAccessibleName(command.text)
            widget.setToolTip(command.tip)
            widget.setEnabled(command.enabled)

    def _press(self, index: int) -> None:
        command, widget = self._offered[index], self._buttons[index]
        if not command.menu:
            self._controller.react(Gesture("click", command.key))
            return
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for item in command.menu:
            action = menu.addAction(literal(item.text), partial(self._controller.react, Gesture("click", item.key)))
            action.setToolTip(item.tip)
            action.setEnabled(item.enabled)
        menu.popup(widget.mapToGlobal(widget.rect().bottomLeft()))


class SidePanel(QWidget):
    def __init__(self, controller: Controller, chart: Canvas) -> None:
        super().__init__()
        self._controller, self._chart = controller, chart
        self._forms: dict[str, tuple[LabForm, QScrollArea]] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(chart, 1)
        self.setMinimumWidth(290)

    def refresh(self) -> None:
        current = self._controller.document.lab
        if current not in self._forms:
            form, scroller = LabForm(self._controller), QScrollArea()
            scroller.setWidget(form)
            scroller.setWidgetResizable(True)
            scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self._layout.insertWidget(0, scroller)
            self._layout.insertWidget(1, form.tabs)
            self._forms[current] = form, scroller
            ink_icons(form, self._chart.surface.style.theme)
        for name, (form, scroller) in self._forms.items():
            scroller.setVisible(name == current)
            form.tabs.setVisible(name == current)
        self._forms[current][0].refresh()
        self._size_form()

    def _size_form(self) -> None:
        if entry := self._forms.get(self._controller.document.lab):
            form, scroller = entry
            scroller.setFixedHeight(min(form.heightForWidth(self.width()), round(_MOST_OF_HEIGHT * self.height())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_form()
