"""A lab's settings and commands, made from its declaration."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QMenu, QPushButton, QSizePolicy, QWidget

from explorer.controller.controller import Controller
from explorer.labs.base.kinds import Flag
from explorer.labs.base.lab import Lab
from explorer.labs.base.settings import ALGORITHM, SEED, TYPE_IN, Setting
from explorer.model.document import Document, Edit, Values
from explorer.model.frame import Button, Frame, Gesture
from explorer.model.marks import Key
from explorer.views.panels.fields import Field, field_for
from explorer.views.theme import GAP
from explorer.views.widgets.controls import ButtonRow, Growing, box, button, flow, icon_button, label, literal


@dataclass(frozen=True)
class _Row:
    setting: Setting
    field: Field
    labelled: bool


class LabForm(QWidget):
    """modes: a row of choices that goes over the stage.

    edit: makes an edit in the document that this form shows.
    """

    def __init__(self, controller: Controller, lab: Lab[Any, Any], edit: Callable[[Edit], None], nested: bool) -> None:
        super().__init__()
        self._controller, self._lab, self._edit = controller, lab, edit
        self._seed_shown = 0
        self._automatic: Values = {}
        self._rows: list[_Row] = []
        self._form = QFormLayout(self)
        self._form.setContentsMargins(12, 10, 12, 10)
        self._form.setVerticalSpacing(6)
        self._form.setHorizontalSpacing(GAP)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._algorithm = None
        if nested:
            self._form.setContentsMargins(12, 0, 12, 10)
            self._algorithm = field_for(ALGORITHM, controller, lambda name: edit(Edit("Change Algorithm", lab=name)))
            self._form.addRow(label(ALGORITHM.label, "muted"), self._algorithm.widget)
        declared = lab.declared.values()
        for setting in (setting for setting in declared if setting.place == "main" or setting.clearable):
            self._add(setting)
        self._seed = field_for(SEED, controller, lambda seed: edit(Edit("Change Seed", seed=seed)))
        self._seed_row = box(Growing(self._seed.widget), icon_button("dice", "Draw a new seed", self._roll), gap=2)
        self._form.addRow(label(SEED.label, "muted"), self._seed_row)
        for setting in (setting for setting in declared if setting.place == "more"):
            self._add(setting)
        chips = [self._field(setting) for setting in declared if setting.place == "chips"]
        self._more = button("More", self._toggle_more, "Show or hide the other settings", "link")
        self._more.setCheckable(True)
        # Without chips to follow, More leads the commands rather than take a row to itself.
        follows = any(setting.place == "chips" and setting.shown is None for setting in declared)
        self._chips = flow(*chips, self._more, gap=4) if follows else flow(*chips, gap=4)
        self._commands = flow() if follows else flow(self._more)
        self._form.addRow(self._chips)
        self._form.addRow(self._commands)
        self._buttons = ButtonRow(self._commands, self._press)
        self._offered: tuple[Button, ...] = ()
        modes = [self._field(setting) for setting in declared if setting.place == "modes"]
        self.modes = box(*modes, upright=True, look="modes" if modes else "", margins=(8, 0))

    def _field(self, setting: Setting, labelled: bool = False) -> QWidget:
        field = field_for(setting, self._controller, partial(self._change, setting))
        self._rows.append(_Row(setting, field, labelled))
        return field.widget

    def _change(self, setting: Setting, value: Any) -> None:
        pinned = {name: self._automatic[name] for name in setting.pins if name in self._automatic}
        changes = {setting.name: value} | ({} if value is None else pinned)
        self._edit(Edit(f"Change {setting.label}", changes, place=setting.goes_to))

    def _add(self, setting: Setting) -> None:
        is_flag = isinstance(setting.kind, Flag)
        widget = self._field(setting, labelled=True)
        name = label("" if is_flag else setting.label, "muted")
        name.setToolTip(setting.help)
        if is_flag:
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._form.addRow(name, widget)

    def _roll(self) -> None:
        seed = (self._seed_shown + 1 + secrets.randbelow(9_999)) % 10_000
        self._edit(Edit("Draw a New Seed", seed=seed))

    def _toggle_more(self) -> None:
        self._more.setText("Less" if self._more.isChecked() else "More")
        self._controller.announce()

    def refresh(self, document: Document, frame: Frame) -> None:
        settings, has_more, self._seed_shown = self._lab.settings(document), False, document.seed
        automatic, commands, hidden = {**self._lab.automatic(settings), **frame.values}, frame.buttons, frame.hidden
        self._automatic = {name: value for name, value in automatic.items() if getattr(settings, name, 0) is None}
        for row in self._rows:
            setting = row.setting
            shown = setting.is_shown(settings) and setting.name not in hidden
            value = getattr(settings, setting.name)
            at_default = value == setting.default
            shown &= not (setting.clearable and at_default)
            has_more |= shown and setting.place == "more"
            # A changed setting that decides the result is never folded away.
            folded = setting.place == "more" and not self._more.isChecked() and (at_default or not setting.reruns)
            self._reveal(row.field.widget, shown and not folded, row.labelled)
            if shown:
                value = frame.overruled.get(setting.name, value)
                row.field.show(automatic.get(setting.name) if value is None else value)
            if setting.relabel:
                self._relabel(row.field.widget, setting.label_for(settings))
        self._reveal(self._more, has_more, whole_row=False)
        self._reveal(self._seed_row, self._lab.uses_seed(settings), whole_row=True)
        if self._algorithm:
            self._algorithm.show(document.lab)
        self._seed.show(document.seed)
        if commands != self._offered:
            self._offer(commands)
        for holder in (self._chips, self._commands):
            self._reveal(holder, any(not made.isHidden() for made in holder.findChildren(QPushButton)), whole_row=True)

    def _relabel(self, field: QWidget, text: str) -> None:
        name = self._form.labelForField(field)
        assert isinstance(name, QLabel)
        name.setText(text)
        field.setAccessibleName(text)

    def _reveal(self, widget: QWidget, shown: bool, whole_row: bool) -> None:
        if whole_row and self._form.isRowVisible(widget) != shown:
            self._form.setRowVisible(widget, shown)
        elif not whole_row and widget.isHidden() == shown:
            widget.setVisible(shown)

    def _offer(self, commands: tuple[Button, ...]) -> None:
        self._offered = commands
        for widget, command in zip(self._buttons.show(len(commands)), commands, strict=True):
            widget.setText(literal(command.text) + ("…" if command.menu else ""))
            widget.setAccessibleName(command.text)
            widget.setToolTip(command.tip)
            widget.setEnabled(command.enabled)

    def _press(self, index: int) -> None:
        command, widget = self._offered[index], self._buttons.buttons[index]
        if not command.menu:
            self._controller.react(Gesture("click", command.key))
            return
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.setToolTipsVisible(True)
        for item in command.menu:
            action = menu.addAction(literal(item.text), partial(self._choose, item.key))
            action.setToolTip(item.tip)
            action.setEnabled(item.enabled)
        menu.popup(widget.mapToGlobal(widget.rect().bottomLeft()))

    def _choose(self, key: Key) -> None:
        self._controller.react(Gesture("click", key))
        for row in self._rows:
            if key == (TYPE_IN, row.setting.name) and isinstance(row.field.widget, QLineEdit):
                row.field.widget.setFocus()
                row.field.widget.selectAll()
