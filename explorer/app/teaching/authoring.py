"""A teacher's own lesson: views added as steps, put in order and saved as one file."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QWidget

from explorer.app.actions import Action
from explorer.app.dialogs import ask_for_file, ask_to_save, file_stem, present
from explorer.app.files.workspace import Workspace
from explorer.app.part import Part
from explorer.app.pictures import Pictures
from explorer.app.teaching.lessons import Lessons
from explorer.io.atomic import check_not_a_source
from explorer.teaching.authoring import standalone
from explorer.teaching.script import FORMAT, SUFFIX, Script
from explorer.teaching.sharing import TableUse, staged_draft, table_uses, write_lesson
from explorer.teaching.staging import Lesson

if TYPE_CHECKING:
    from explorer.app.teaching.step_views import StepViews
    from explorer.views.panels.lesson_editor import LessonEditor

T = TypeVar("T")


class Authoring(Part):
    """add_panels: is given the editor, to go beside the plot, and its preview, to go over it."""

    def __init__(
        self, workspace: Workspace, lessons: Lessons, pictures: Pictures, add_panels: Callable[[QWidget, QWidget], None]
    ) -> None:
        self._workspace, self.controller, self._lessons = workspace, workspace.controller, lessons
        self._pictures, self._add_panels = pictures, add_panels
        self._built: StepViews | None = None
        self._kept: Script | None = None

    def actions(self) -> list[Action]:
        return [
            Action("add step", "Add This View as a Step", "Lessons", lambda: self._views.add_view(), ("Ctrl+L",),
                   enabled=lambda: self.controller.run.scene is not None, group=2),
            Action("own lesson", "Edit Your Lesson…", "Lessons", lambda: self._views.open(), group=2),
            Action("edit lesson", "Edit the Open Lesson…", "Lessons",
                   lambda: self._unless_unsaved(self._take_open_lesson),
                   enabled=lambda: self._lessons.player is not None, group=2),
        ]  # fmt: skip

    def unsaved_script(self) -> Script | None:
        return self.editor.script if self._unsaved else None

    @property
    def _views(self) -> "StepViews":
        """Built when it is first wanted, to keep start-up short."""
        if self._built is None:
            from explorer.app.teaching.step_views import StepViews

            new = partial(self._unless_unsaved, lambda: self._load(Script("lesson", "My lesson")))
            self._built = StepViews(self._workspace, self._lessons, self._pictures, new, self._try, self._save)
            self._add_panels(self._built.editor, self._built.preview)
        return self._built

    @property
    def editor(self) -> "LessonEditor":
        return self._views.editor

    @property
    def is_writing(self) -> bool:
        return self._built is not None and not self.editor.isHidden() and bool(self.editor.script.steps)

    @property
    def _unsaved(self) -> bool:
        return self._built is not None and bool(self.editor.script.steps) and self.editor.script is not self._kept

    def refresh(self) -> None:
        if self._built:
            self._built.refresh()

    def _load(self, script: Script) -> None:
        self._kept = script
        self._views.begin(script)

    def restore(self, script: Script, then: Callable[[], None]) -> None:
        def load(draft: Script) -> None:
            self._load(draft)
            self._kept = None
            then()

        def convert() -> None:
            self.controller.task("edit lesson", "Opening", lambda: standalone(staged_draft(script)), load)

        self._unless_unsaved(partial(load, script) if script.format == FORMAT else convert)

    def _take_open_lesson(self) -> None:
        if player := self._lessons.player:

            def edit(script: Script) -> None:
                self._load(script)
                self._views.select(player.slide.step)

            self.controller.task("edit lesson", "Opening", lambda: standalone(player.lesson), edit)

    def _try(self) -> None:
        def play(lesson: Lesson) -> None:
            self._views.close()
            self._lessons.begin(lesson)

        self.stage_draft(play, "cannot be played")

    def stage_draft(self, then: Callable[[Lesson], None], failure: str) -> None:
        self._attempt("open", "Preparing the lesson", partial(staged_draft, self.editor.script), then, failure)

    def _attempt(
        self,
        channel: Hashable,
        title: str,
        work: Callable[[], T],
        then: Callable[[T], None],
        failure: str = "was not saved",
    ) -> None:
        """A failure shows in the editor, which is where it is mended."""
        self.editor.complain("")
        self.controller.task(
            channel, title, work, then, lambda error: self._views.complain(f"The lesson {failure}. {error}")
        )

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        script = self.editor.script

        def list_contents(uses: dict[str, TableUse]) -> None:
            from explorer.views.panels.lesson_contents import LessonContents

            present(LessonContents(self._workspace.window, uses, partial(self._ask_where, script, uses, then)))

        self._attempt("check lesson", "Checking the lesson", partial(table_uses, script), list_contents)

    def _ask_where(
        self, script: Script, uses: dict[str, TableUse], then: Callable[[], object], with_names: set[str]
    ) -> None:
        workspace = self._workspace
        tables = [source for source in self._views.sources if source.suffix.lower() != SUFFIX]

        def write(path: Path) -> Path:
            check_not_a_source(path, tables)
            write_lesson(path, script, uses, with_names)
            return path

        def saved(path: Path) -> None:
            self._kept = script
            workspace.say(f"Saved {path.name}")
            then()

        def save(path: Path) -> None:
            self._attempt(("save", path), "Saving", partial(write, path), saved)

        ask_for_file(
            workspace.window, "Save the Lesson", {"Lesson": SUFFIX}, save, workspace.folder / file_stem(script.title)
        )

    def _unless_unsaved(self, then: Callable[[], object]) -> None:
        def discard() -> None:
            self._kept = self.editor.script
            then()

        if self._unsaved:
            ask_to_save(
                self._workspace.window, f'the lesson "{self.editor.script.title}"', lambda: self._save(then), discard
            )
        else:
            then()

    def may_close(self) -> bool:
        if unsaved := self._unsaved:
            self._unless_unsaved(self._workspace.window.close)
        return not unsaved
