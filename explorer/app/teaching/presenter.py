"""Presenter mode: the projector's window, and the keys that a clicker sends."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence, QScreen, QShortcut
from PySide6.QtWidgets import QWidget

from explorer.app.actions import Action
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.app.teaching.lessons import Lessons
from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.geometry import Bounds
from explorer.views.appearance import Appearance
from explorer.views.panels.lesson_bar import CHOICE_KEYS, LessonBar
from explorer.views.panels.projector import Projector

# The main window's actions that work on the projector too.
_BORROWED = ("play", "first", "last", "undo", "redo", *LAB_TITLES)


class Presenter(Part):
    """views: the zoom of the main window's plots, which the projector shares."""

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        appearance: Appearance,
        menus: Menus,
        lessons: Lessons,
        views: dict[Hashable, Bounds],
    ) -> None:
        self._window, self.controller, self._appearance = window, controller, appearance
        self._menus, self._lessons, self._views = menus, lessons, views
        self.projector: Projector | None = None

    def actions(self) -> list[Action]:
        screens = QGuiApplication.screens()
        return [
            Action("present", lambda: "Stop Presenting" if self.projector else "Present", "View", self.toggle,
                   ("F5",), group=-1),
            *(
                Action(f"present on {index}", f"Display {index + 1}: {screen.name()}", "View/Present On",
                       partial(self._present_on, index), group=-1)
                for index, screen in enumerate(screens if len(screens) > 1 else ())
            ),
        ]  # fmt: skip

    def clicker_keys(self) -> list[tuple[tuple[str, ...], str, Callable[[Projector], object]]]:
        """Each key of the projector's window, with what it does in words and in deed."""
        lessons = self._lessons
        return [
            (("PgDown", "Right", "Down"), "Next", partial(self._turn, lessons.advance)),
            (("PgUp", "Left", "Up"), "Previous", partial(self._turn, lessons.retreat)),
            (("Shift+Right",), "Step forward without leaving the slide", lambda _: self.controller.timeline.step_by(1)),
            (("Shift+Left",), "Step back without leaving the slide", lambda _: self.controller.timeline.step_by(-1)),
            (("B", "."), "Blank screen", lambda projector: projector.annotations.toggle_blank()),
            (("L",), "Spotlight", lambda projector: projector.annotations.toggle_spotlight()),
            (("P",), "Pen", lambda projector: projector.annotations.toggle_pen()),
            (("E",), "Erase the pen's strokes", lambda projector: projector.annotations.wipe()),
            (("F",), "Fit the data", Projector.fit),
            (("Esc", "F5", "Shift+F5"), "Stop presenting", lambda _: self.leave()),
        ]

    def toggle(self) -> None:
        if self.projector:
            self.leave()
        else:
            own = self._window.screen()
            self.present(next((screen for screen in QGuiApplication.screens() if screen is not own), own))

    def _present_on(self, index: int) -> None:
        screens = QGuiApplication.screens()
        self.present(screens[min(index, len(screens) - 1)])

    def present(self, screen: QScreen) -> None:
        self.leave()
        lessons, controller = self._lessons, self.controller
        bar = LessonBar(lambda: lessons.player, None)
        self.projector = projector = Projector(controller, bar, self._views, self.leave)
        for keys, _, run in self.clicker_keys():
            for key in keys:
                QShortcut(QKeySequence(key), projector, partial(run, projector))
        for index, key in enumerate(CHOICE_KEYS):
            QShortcut(QKeySequence(key), projector, partial(lessons.choose, index))
        projector.addActions([self._menus.actions[name] for name in _BORROWED])
        lessons.set_presenting(True)
        controller.on_motion.append(projector.animate)
        projector.setGeometry(screen.geometry())
        controller.choose_tool(TOOLS[0])
        projector.showFullScreen()
        projector.windowHandle().installEventFilter(projector.annotations)
        projector.activateWindow()
        projector.setFocus()
        if screen is self._window.screen():
            # Covered, it would still be painted for every frame.
            self._window.hide()

    def leave(self) -> None:
        if projector := self.projector:
            self._window.show()
            self._window.activateWindow()
            self.close()
            self._lessons.set_presenting(False)
            self.controller.on_motion.remove(projector.animate)
            self.controller.announce()

    def _turn(self, move: Callable[[], None], projector: Projector) -> None:
        annotations = projector.annotations
        if annotations.blank:
            annotations.toggle_blank()
        else:
            annotations.wipe()
            move()

    def refresh(self) -> None:
        if self.projector:
            self.projector.refresh(self._appearance.theme)

    def close(self) -> None:
        if projector := self.projector:
            self.projector = None
            projector.hide()
            projector.deleteLater()
