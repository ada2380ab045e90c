"""Which problem is on the practice page, and what follows it."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from explorer.app.dialogs import ask_for_file, file_stem
from explorer.app.files.workspace import Workspace
from explorer.app.teaching.worked_step import PAPER_KINDS
from explorer.core.errors import InputError
from explorer.export.papers import write_paper
from explorer.model.document import Document, Edit
from explorer.teaching.practice.attempt import Attempt, Tally
from explorer.teaching.practice.generators import new_problem
from explorer.teaching.practice.kinds import KINDS, SIZES
from explorer.teaching.practice.problem import Problem
from explorer.teaching.practice.sheets import exercise_paper
from explorer.teaching.practice.your_turn import next_turn
from explorer.teaching.worked_solution import NothingToWork
from explorer.views.panels.practice_page import PracticePage
from explorer.views.widgets.controls import Dropdown, box, button
from explorer.views.widgets.toast import Toast


class Practicing:
    def __init__(self, workspace: Workspace, cover: Callable[[QWidget | None], None]) -> None:
        self._workspace, self._controller, self._cover = workspace, workspace.controller, cover
        self.tally = Tally()
        self._exercise: Attempt | None = None
        # A step of the run as a problem, and that step's place on the timeline.
        self._turn: tuple[Attempt, int] | None = None
        # What the page covers, while it does.
        self._behind: Document | None = None
        self._kind, self._size = Dropdown("Kind of exercise"), Dropdown("Size of exercise")
        theme = workspace.appearance.theme
        self.page = PracticePage(self._controller, theme, self.tally, self._choices(), self._go_on, self.leave)
        # It may never come to be shown, and without a parent would outlive the window.
        self.page.setParent(workspace.window)
        self.page.hide()
        self._toast = Toast(self.page)

    def _choices(self) -> QWidget:
        self._kind.addItems([kind.title for kind in KINDS.values()])
        self._size.addItems([size.capitalize() for size in SIZES])
        for dropdown, letters in ((self._kind, 19), (self._size, 7)):
            dropdown.setMinimumContentsLength(letters)
            dropdown.activated.connect(self._another)
        export = button("Export", tip="This problem on paper")
        menu = QMenu(export)
        menu.addAction("Sheet…", partial(self._ask_to_export, False))
        menu.addAction("Answer Key…", partial(self._ask_to_export, True))
        export.setMenu(menu)
        export.setMinimumWidth(86)
        return box(
            self._kind, self._size, button("Another", self._another, "A new problem of this kind and size"), export
        )

    @property
    def attempt(self) -> Attempt | None:
        return self._turn[0] if self._turn else self._exercise

    @property
    def can_resume(self) -> bool:
        return self._exercise is not None and (self._behind is None or self._turn is not None)

    def new_exercise(self, kind: str, seed: int | None = None) -> None:
        self._kind.setCurrentIndex(list(KINDS).index(kind))
        size, chosen = SIZES[self._size.currentIndex()], secrets.randbits(64) if seed is None else seed

        def begin(problem: Problem) -> None:
            self._exercise = Attempt(problem, self.tally)
            self.resume()

        self._controller.task("exercise", "Making an exercise", lambda: new_problem(kind, size, chosen), begin)

    def _another(self) -> None:
        self.new_exercise(list(KINDS)[self._kind.currentIndex()])

    def resume(self) -> None:
        self._turn = None
        self._show()

    def take_turn(self) -> None:
        """At the end of a run, it starts again from the beginning."""
        controller, document = self._controller, self._controller.document
        try:
            if controller.run.error:
                raise controller.run.error
            if (scene := controller.run.scene) is None or controller.lab.calculation(scene) is None:
                raise NothingToWork(document.lab, document.data)
            if not (self._ask_step_after(scene.step) or self._ask_step_after(scene.trace.opening)):
                raise InputError("This run has no step to work out yet.")
        except InputError as error:
            self.leave()
            controller.report(error)

    def _ask_step_after(self, step: int) -> bool:
        scene = self._controller.run.scene
        if not (scene and (turn := next_turn(self._controller.lab, replace(scene, step=step)))):
            return False
        self._turn = Attempt(turn[1], self.tally), scene.place_of(turn[0])
        self._show()
        return True

    def _show(self) -> None:
        assert self.attempt
        self._controller.playback.playing = False
        self._behind = self._controller.document
        self.page.begin(self.attempt, is_turn=self._turn is not None)
        self._cover(self.page)

    def _go_on(self) -> None:
        if self._turn is None:
            self._another()
            return
        self._follow_turn()
        if not self._ask_step_after(self._controller.timeline.step):
            self.leave()
            self._workspace.say(f"That was the last step. {self.tally.words}.")

    def _follow_turn(self) -> None:
        """The lab takes the step that the student has worked."""
        turn, self._turn = self._turn, None
        if turn and turn[0].is_last and turn[0].is_closed:
            self._controller.edit(Edit("Your Turn", place=turn[1]))

    def leave(self) -> None:
        if self._behind is not None:
            self._behind = None
            self._follow_turn()
            self._cover(None)
            self._controller.announce()

    def refresh(self) -> None:
        if self._behind is None:
            return
        self.page.restyle(self._workspace.appearance.theme)
        if self._controller.document is not self._behind:
            # Something was opened or changed from the menus, and must be seen.
            self._turn = None
            self.leave()

    def _ask_to_export(self, answers: bool) -> None:
        assert self._exercise
        paper, workspace = exercise_paper(self._exercise.problem, answers), self._workspace

        def say(text: object) -> None:
            # The page hides the banner, so it tells of a failure itself.
            self._toast.say(str(text), workspace.appearance.theme)

        def export(path: Path) -> None:
            workspace.write_export(path, partial(write_paper, path, paper), lambda _: say(f"Exported {path.name}"), say)

        ask_for_file(workspace.window, "Export", PAPER_KINDS, export, file_stem(paper.title), workspace.folder)
