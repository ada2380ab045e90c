"""Presenter mode: the projector's window, and the keys that a clicker sends."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence, QScreen, QShortcut

from explorer.app.menus.actions import Action
from explorer.app.part import Part
from explorer.app.teaching.lessons import Lessons
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import LAB_TITLES
from explorer.views.panels.lesson_bar import CHOICE_KEYS, LessonBar
from explorer.views.panels.projector import Projector

# The main window's actions that work on the projector too.
_BORROWED = ("play", "first", "last", "undo", "redo", *LAB_TITLES)


class Presenter(Part):
    projector: Projector | None = None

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
        lessons = self.window.part(Lessons)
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
            own = self.window.screen()
            self.present(next((screen for screen in QGuiApplication.screens() if screen is not own), own))

    def _present_on(self, index: int) -> None:
        screens = QGuiApplication.screens()
        self.present(screens[min(index, len(screens) - 1)])

    def present(self, screen: QScreen) -> None:
        self.leave()
        lessons, controller = self.window.part(Lessons), self.controller
        bar = LessonBar(lambda: lessons.player, None)
        self.projector = projector = Projector(controller, bar, self.window.stage.surface.views, self.leave)
        for keys, _, run in self.clicker_keys():
            for key in keys:
                QShortcut(QKeySequence(key), projector, partial(run, projector))
        for index, key in enumerate(CHOICE_KEYS):
            QShortcut(QKeySequence(key), projector, partial(lessons.choose, index))
        projector.addActions([self.window.menus.actions[name] for name in _BORROWED])
        lessons.presenting = True
        controller.on_motion.append(projector.animate)
        projector.setGeometry(screen.geometry())
        controller.choose_tool(TOOLS[0])
        projector.showFullScreen()
        projector.windowHandle().installEventFilter(projector.annotations)
        projector.activateWindow()
        projector.setFocus()
        if screen is self.window.screen():
            # Covered, it would still be painted for every frame.
            self.window.hide()

    def leave(self) -> None:
        if projector := self.projector:
            self.window.show()
            self.window.activateWindow()
            self.close()
            self.window.part(Lessons).presenting = False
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
            self.projector.refresh(self.window.theme)

    def close(self) -> None:
        if projector := self.projector:
            self.projector = None
            projector.hide()
            projector.deleteLater()
