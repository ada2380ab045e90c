"""Presenter mode: the projector's window, and the keys that a clicker sends."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence, QScreen, QShortcut
from PySide6.QtWidgets import QMenuBar, QWidget

from explorer.app.actions import Action, Listed
from explorer.app.data.clusters import Clusters
from explorer.app.menus.key_positions import KeysByPosition
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.app.pictures import Pictures
from explorer.app.teaching.lessons import Lessons
from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import TABS
from explorer.teaching.script import MOST_CHOICES
from explorer.views.appearance import Appearance

if TYPE_CHECKING:
    from explorer.views.panels.projector import Projector

# The main window's actions that work on the projector too.
_BORROWED = ("play", "first", "last", "undo", "redo", "plots", *TABS)


class Presenter(Part):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        appearance: Appearance,
        menus: Menus,
        lessons: Lessons,
        pictures: Pictures,
        clusters: Clusters,
    ) -> None:
        self._window, self.controller, self._appearance = window, controller, appearance
        self._menus, self._lessons, self._pictures = menus, lessons, pictures
        self._clusters = clusters
        self.projector: Projector | None = None

    def actions(self) -> list[Action]:
        def text() -> str:
            return "Stop Presenting" if self.projector else "Present"

        return [Action("present", text, "View", self.toggle, ("F5", "Shift+F5"), group=-1)]

    def start(self) -> None:
        self._menus.add_list("View/Present On", -1, self._displays)

    def _displays(self) -> Iterator[Listed]:
        for index, screen in enumerate(QGuiApplication.screens()):
            yield Listed(f"Display {index + 1}: {screen.name()}", partial(self._present_on, index))

    def clicker_keys(self) -> list[tuple[tuple[str, ...], str, Callable[["Projector"], object]]]:
        """Each key of the projector's window, with what it does in words and in deed."""
        lessons = self._lessons
        return [
            (("PgDown", "Right", "Down"), "Next", lambda _: self._turn(lessons.advance)),
            (("PgUp", "Left", "Up"), "Previous", lambda _: self._turn(lessons.retreat)),
            (("Shift+Right",), "Step forward without leaving the slide", lambda _: self.controller.timeline.step_by(1)),
            (("Shift+Left",), "Step back without leaving the slide", lambda _: self.controller.timeline.step_by(-1)),
            (("B", "."), "Blank screen", lambda projector: projector.annotations.toggle_blank()),
            (("L",), "Spotlight", lambda projector: projector.annotations.toggle_spotlight()),
            (("P",), "Pen", lambda projector: projector.annotations.toggle_pen()),
            (("E",), "Erase the pen's strokes", lambda projector: projector.annotations.wipe()),
            (("F",), "Fit the data", lambda projector: projector.fit()),
            (("Ctrl+N",), "A blank sheet to draw on", lambda projector: projector.bar.start_blank()),
            (("O",), "Overview of the slides", lambda projector: projector.bar.list_slides()),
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
        from explorer.views.panels.projector import Projector
        from explorer.views.panels.projector_bar import ProjectorCommands

        self.leave()
        lessons, controller, pictures = self._lessons, self.controller, self._pictures
        advance, retreat = (partial(self._turn, move) for move in (lessons.advance, lessons.retreat))
        commands = ProjectorCommands(advance, retreat, self.leave, self._menus.actions)
        self.projector = projector = Projector(controller, lessons, pictures.zooms, pictures.views, commands)
        for keys, _, run in self.clicker_keys():
            for key in keys:
                QShortcut(QKeySequence(key), projector, partial(run, projector))
        for index in range(MOST_CHOICES):
            QShortcut(QKeySequence(str(index + 1)), projector, partial(lessons.choose, index))
        projector.addActions([self._menus.actions[name] for name in _BORROWED])
        KeysByPosition(projector)
        lessons.set_presenting(True)
        controller.on_motion.append(projector.animate)
        projector.setGeometry(screen.geometry())
        # Without a menu bar of its own, macOS would keep the main window's, with all its shortcuts.
        QMenuBar(projector).hide()
        controller.choose_tool(TOOLS[0])
        projector.showFullScreen()
        projector.windowHandle().installEventFilter(projector.annotations)
        projector.windowHandle().installEventFilter(projector.bar)
        projector.activateWindow()
        projector.setFocus()
        # Covered, it would still be painted for every frame. But macOS leaves a black Space for a full-screen window.
        if screen is self._window.screen() and not self._window.isFullScreen():
            self._window.hide()

    def leave(self) -> None:
        if projector := self.projector:
            self._window.show()
            self._window.activateWindow()
            self.close()
            self._lessons.set_presenting(False)
            self.controller.on_motion.remove(projector.animate)
            self.controller.announce()

    def _turn(self, move: Callable[[], None]) -> None:
        if (projector := self.projector) is None:
            return
        if projector.annotations.blank:
            projector.annotations.toggle_blank()
            return
        with self.controller.one_announcement():
            projector.annotations.wipe()
            if self._lessons.player:
                projector.bar.put_away()
            move()

    def refresh(self) -> None:
        if self.projector:
            describing = self._clusters.shown
            self.projector.refresh(self._appearance.theme, describing.figure() if describing else None)

    def close(self) -> None:
        if projector := self.projector:
            self.projector = None
            projector.close()
            projector.deleteLater()
