"""A lesson as a worksheet, an answer key or a web page: the one being written, or else the one under way."""

from collections.abc import Callable
from functools import partial

from explorer.app.actions import Action
from explorer.app.dialogs import file_stem
from explorer.app.files.workspace import Workspace
from explorer.app.part import Part
from explorer.app.teaching.authoring import Authoring
from explorer.app.teaching.lessons import Lessons
from explorer.export.writing import write_lesson_page
from explorer.teaching.staging import Lesson


class LessonExports(Part):
    def __init__(self, workspace: Workspace, lessons: Lessons, authoring: Authoring) -> None:
        self._workspace, self._lessons, self._authoring = workspace, lessons, authoring

    def actions(self) -> list[Action]:
        exports: list[tuple[str, str, Callable[[Lesson], None]]] = [
            ("worksheet", "Export Worksheet…", partial(self._ask_for_worksheet, answers=False)),
            ("answer key", "Export Answer Key…", partial(self._ask_for_worksheet, answers=True)),
            ("lesson page", "Export as a Web Page…", self._ask_for_page),
        ]
        return [
            Action(name, text, "Lessons", partial(self._with_lesson, ask), enabled=self._has_lesson, group=4)
            for name, text, ask in exports
        ]

    def _has_lesson(self) -> bool:
        return self._authoring.is_writing or self._lessons.player is not None

    def _with_lesson(self, ask: Callable[[Lesson], None]) -> None:
        if self._authoring.is_writing:
            self._authoring.stage_draft(ask, "cannot be exported")
        elif self._lessons.player:
            ask(self._lessons.player.lesson)

    def _ask_for_page(self, lesson: Lesson) -> None:
        write = partial(write_lesson_page, lesson=lesson, theme=self._workspace.appearance.theme_name)
        self._workspace.ask_to_export({"Web page": ".html"}, file_stem(lesson.script.title), write)

    def _ask_for_worksheet(self, lesson: Lesson, *, answers: bool) -> None:
        from explorer.export.worksheet import write_worksheet

        name = f"{lesson.script.name}-answers" if answers else lesson.script.name
        write = partial(write_worksheet, lesson=lesson, answers=answers)
        self._workspace.ask_to_export({"PDF": ".pdf", "Web page": ".html"}, name, write)
