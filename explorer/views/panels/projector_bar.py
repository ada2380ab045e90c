"""The bar that a touch or a mouse move brings up on the projector, so that a whiteboard can drive it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import LAB_TITLES
from explorer.views.panels.lab_form import LabForm
from explorer.views.panels.lesson_bar import LessonUnderWay, list_slides, next_in_words
from explorer.views.theme import TYPE_SIZES, Style
from explorer.views.widgets.annotations import Annotations
from explorer.views.widgets.controls import (
    Spacer,
    action_button,
    box,
    button,
    column_in,
    ink_icons,
    scroller,
)

# A touch arrives as a move and then a click, which must not land on the bar that the move brought up.
_WAKING_MILLISECONDS = 120
_IDLE_MILLISECONDS = 3_000
_FORM_WIDTH = 255
_GAP = 6


@dataclass(frozen=True)
class ProjectorCommands:
    """actions: the main window's, by name."""

    advance: Callable[[], None]
    retreat: Callable[[], None]
    leave: Callable[[], None]
    actions: Mapping[str, QAction]


class ProjectorBar(QObject):
    """It lies over the bottom of `screen`, and leaves again when the pointer rests.

    settings: the lab's form, for the projector to place. It keeps the bar up, as the drawing tools do.
    """

    def __init__(
        self,
        screen: QWidget,
        controller: Controller,
        lesson: LessonUnderWay,
        annotations: Annotations,
        commands: ProjectorCommands,
    ) -> None:
        super().__init__(screen)
        self._screen, self._controller, self._lesson, self._annotations = screen, controller, lesson, annotations
        self._style = annotations.look
        self._forms: dict[str, LabForm] = {}
        self._next = button("Next", commands.advance)
        self._slides = button("Slides", self.list_slides)
        self._overview = QMenu(screen)
        self._labs = QMenu(screen)
        for name, title in LAB_TITLES.items():
            self._labs.addAction(title, partial(controller.choose_lab, name))
        labs = button("Lab", partial(self._pop_up, self._labs), "Show these points in another lab")
        self._pen = button("Pen", self._toggle_pen)
        self._wipe = button("Erase", self._erase)
        self._draw = button("Draw", self._toggle_tools, "Add, move and erase points")
        self._settings = button("Settings", controller.announce)
        for toggle in (self._pen, self._draw, self._settings):
            toggle.setCheckable(True)
        play, undo, redo, fit = (action_button(commands.actions[name]) for name in ("play", "undo", "redo", "fit"))
        self._blank_sheet = commands.actions["blank"]
        tools = (action_button(commands.actions[tool.name]) for tool in TOOLS)
        self._tools = box(*tools, redo, fit, Spacer(), button("Blank sheet", self.start_blank), gap=2)
        self._row = box(
            *(button("Back", commands.retreat), self._next, play, self._slides),
            *(self._pen, self._wipe, self._draw, labs, self._settings, undo, button("Leave", commands.leave)),
            gap=6,
        )
        self.widget = box(self._tools, self._row, upright=True, look="floating", margins=(8, 8), gap=6)
        self.widget.setParent(screen)
        self.widget.hide()
        self.settings = scroller(holder := QWidget())
        self.settings.setParent(screen)
        self._form_column = column_in(holder)
        self._form_column.addStretch()
        self.settings.hide()
        self._waking = QTimer(self, singleShot=True, interval=_WAKING_MILLISECONDS)
        self._waking.timeout.connect(self._wake)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._rest)

    @property
    def shows_settings(self) -> bool:
        return self._settings.isChecked()

    @property
    def _stays(self) -> bool:
        return self.shows_settings or self._draw.isChecked()

    @property
    def room_taken(self) -> int:
        """While it stays up, it must not cover the caption."""
        return self.widget.height() + 2 * _GAP if self._stays else 0

    def list_slides(self) -> None:
        if self._lesson.player:
            list_slides(self._overview, self._lesson)
            self._pop_up(self._overview)

    def _pop_up(self, menu: QMenu) -> None:
        corner = (self._screen.size() - menu.sizeHint()) / 2
        menu.popup(self._screen.mapToGlobal(QPoint(corner.width(), max(0, corner.height()))))

    def start_blank(self) -> None:
        """With the drawing tools at hand."""
        self._annotations.wipe()
        self._draw.setChecked(True)
        self._toggle_tools()
        self._wake()
        self._blank_sheet.trigger()

    def put_away(self) -> None:
        """The next slide needs its chart, and perhaps a click on the plot."""
        self._settings.setChecked(False)
        self._draw.setChecked(False)
        self._controller.choose_tool(TOOLS[0])

    def _toggle_pen(self) -> None:
        self._annotations.toggle_pen()
        self.refresh()

    def _erase(self) -> None:
        self._annotations.wipe()
        self.refresh()

    def _toggle_tools(self) -> None:
        if self._annotations.inking:
            self._annotations.toggle_pen()
        self._controller.choose_tool(TOOLS[0])

    def restyle(self, style: Style) -> None:
        self._style, theme = style, style.theme
        size = round(TYPE_SIZES["small"] * style.scale)
        sheet = f"""
            *, QPushButton[look] {{ font-size: {size}px; }}
            [look="floating"] {{ background: {theme.panel}; border: 1px solid {theme.faint}; border-radius: 12px; }}
            QPushButton, QComboBox {{ padding: {size // 3}px {2 * size // 3}px; }}
            QPushButton:checked {{ color: {theme.accent}; border-color: {theme.accent}; }}
            QMenu::item {{ padding: {size // 3}px {size}px; }}
        """
        for widget in (self.widget, self.settings, self._overview, self._labs):
            widget.setStyleSheet(sheet)
        self.settings.setFixedWidth(round(_FORM_WIDTH * style.scale))
        self._enlarge_icons(self.widget)
        self._enlarge_icons(self.settings)

    def _enlarge_icons(self, parent: QWidget) -> None:
        side = round(TYPE_SIZES["small"] * self._style.scale)
        ink_icons(parent, self._style.theme)
        for made in parent.findChildren(QToolButton):
            made.setFixedSize(2 * side + 2, 2 * side + 2)
            made.setIconSize(QSize(side, side) * 1.4)

    def refresh(self) -> None:
        self.settings.setVisible(self.shows_settings)
        if self.shows_settings:
            self._refresh_form()
        if self.widget.isHidden():
            return
        self._next.setEnabled(bool(next_in_words(self._lesson)))
        self._slides.setVisible(self._lesson.player is not None)
        self._pen.setChecked(self._annotations.inking)
        self._wipe.setEnabled(bool(self._annotations.strokes))
        self._tools.setVisible(self._draw.isChecked())
        self.widget.adjustSize()
        room = self._screen.size() - self.widget.size()
        self.widget.move(room.width() // 2, room.height() - _GAP)

    def _refresh_form(self) -> None:
        controller = self._controller
        name = controller.document.lab
        if name not in self._forms:
            form = self._forms[name] = LabForm(controller, controller.lab, controller.edit, nested=False)
            self._form_column.insertWidget(0, form)
            self._form_column.insertWidget(0, form.modes)
            self._enlarge_icons(form)
        for lab, form in self._forms.items():
            form.setVisible(lab == name)
            form.modes.setVisible(lab == name)
        self._forms[name].refresh(controller.document, controller.frame)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Installed on the window."""
        wakes = event.type() in (QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease)
        if wakes and not self._waking.isActive():
            self._waking.start()
        is_clicker = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp)
        if is_clicker and not self._stays:
            # It would cover the new caption.
            self._waking.stop()
            self.widget.hide()
        return False

    def _wake(self) -> None:
        if not (QApplication.mouseButtons() or self._annotations.blank):
            self._idle.start()
            self.widget.show()
            self.widget.raise_()
            self.refresh()

    def _rest(self) -> None:
        in_use = self._stays or QApplication.mouseButtons()
        if in_use and not self._annotations.blank:
            self._idle.start()
        else:
            self.widget.hide()
