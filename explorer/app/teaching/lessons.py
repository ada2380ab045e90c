"""The Lessons menu, and the lesson that is under way."""

import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from explorer.app.actions import Action
from explorer.app.dialogs import ask_for_file
from explorer.app.files.workspace import Workspace
from explorer.app.part import Part
from explorer.io.atomic import check_not_a_source, write_atomically
from explorer.teaching.catalog import bundled_titles, find_script
from explorer.teaching.player import LessonPlayer
from explorer.teaching.script import SUFFIX
from explorer.teaching.staging import Lesson, stage
from explorer.views.panels.lesson_bar import LessonBar
from explorer.views.theme import Style


class Lessons(Part):
    """mark_clean: says that what is on screen came from a lesson, so that closing need not ask about it."""

    def __init__(self, workspace: Workspace, mark_clean: Callable[[], None]) -> None:
        self._workspace, self.controller, self._mark_clean = workspace, workspace.controller, mark_clean
        self.player: LessonPlayer | None = None
        self._presenting = False
        self.bar = LessonBar(lambda: self.player, self.leave)

    def actions(self) -> list[Action]:
        def under_way() -> bool:
            return self.player is not None

        return [
            *(
                Action(f"lesson:{name}", f"{number}. {title}", "Lessons", partial(self.open, name))
                for number, (name, title) in enumerate(bundled_titles().items(), 1)
            ),
            Action(
                "exercise-kmeans",
                "k-means by Hand",
                "Lessons/New Exercise",
                partial(self.open, "exercise-kmeans"),
                group=1,
            ),
            Action(
                "exercise-linkage",
                "Linkage by Hand",
                "Lessons/New Exercise",
                partial(self.open, "exercise-linkage"),
                group=1,
            ),
            Action("open lesson", "Open a Lesson…", "Lessons", self._ask_to_open, group=1),
            Action("next slide", "Next", "Lessons", self.advance, ("PgDown",), group=3),
            Action("previous slide", "Previous", "Lessons", self.retreat, ("PgUp",), group=3),
            Action(
                "worksheet",
                "Export Worksheet…",
                "Lessons",
                partial(self._ask_to_export, False),
                enabled=under_way,
                group=3,
            ),
            Action(
                "answer key",
                "Export Answer Key…",
                "Lessons",
                partial(self._ask_to_export, True),
                enabled=under_way,
                group=3,
            ),
            Action("leave lesson", "Leave the Lesson", "Lessons", self.leave, enabled=under_way, group=3),
        ]

    def set_presenting(self, presenting: bool) -> None:
        """While the projector shows the slide, this bar shows the notes."""
        self._presenting = presenting

    def open(self, name: str) -> None:
        self.play(lambda: stage(find_script(name, secrets.randbelow(1_000))))

    def play(self, lesson: Callable[[], Lesson]) -> None:
        self.controller.task("open", "Preparing the lesson", lesson, self.begin)

    def begin(self, lesson: Lesson) -> None:
        self.player = LessonPlayer(self.controller, lesson)
        self.player.show(0)

    def leave(self) -> None:
        if self.player:
            self.player.leave()
        self.player = None
        self.controller.announce()

    def advance(self) -> None:
        """What a clicker's forward button does: the lesson's next slide or, with no lesson, the next step."""
        if self.player:
            self.player.advance()
        else:
            self.controller.timeline.step_by(1)

    def retreat(self) -> None:
        if self.player:
            self.player.retreat()
        else:
            self.controller.timeline.step_by(-1)

    def choose(self, index: int) -> None:
        if self.player:
            self.player.choose(index)

    def refresh(self) -> None:
        if self.player:
            self.player.connect()
            self.bar.restyle(Style(self._workspace.appearance.theme))
            if self.player.on_script:
                self._mark_clean()
        self.bar.refresh(presenting=self._presenting)

    def _ask_to_open(self) -> None:
        ask_for_file(
            self._workspace.window,
            "Open a Lesson",
            {"Lesson": SUFFIX},
            lambda path: self.open(str(path)),
            folder=self._workspace.folder,
        )

    def _ask_to_export(self, answers: bool) -> None:
        from explorer.export.worksheet import WORKSHEETS

        assert self.player
        lesson, workspace = self.player.lesson, self._workspace

        def export(path: Path) -> None:
            sources = self.controller.sources

            def write() -> None:
                check_not_a_source(path, {*sources, *filter(None, [lesson.script.path])})
                write_atomically(path, WORKSHEETS[path.suffix.lower()](lesson, answers))

            self.controller.task(("export", path), "Exporting", write, lambda _: workspace.say(f"Exported {path.name}"))

        name = f"{lesson.script.name}-answers" if answers else lesson.script.name
        ask_for_file(
            self._workspace.window, "Export", {"PDF": ".pdf", "Web page": ".html"}, export, name, workspace.folder
        )
