"""Keeps the lesson editor and the plot in step: views are taken for steps, and steps are previewed and shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.app.files.workspace import Workspace
from explorer.app.pictures import Pictures
from explorer.app.teaching.lessons import Lessons
from explorer.core.errors import InputError
from explorer.io.zooms import zooms_from_plain
from explorer.model.document import Document
from explorer.model.frame import plots_in, side_of
from explorer.teaching.authoring import View, written_view
from explorer.teaching.draft import with_value, with_view
from explorer.teaching.previews import Preview, preview, without_keys
from explorer.teaching.script import WORDS_ALONE, Script, TomlTable
from explorer.teaching.slide_words import SlideWords, step_words
from explorer.teaching.staging import Runs, Slide, run_key
from explorer.views.panels.lesson_editor import EditorCommands, LessonEditor
from explorer.views.panels.slide_preview import SlidePreview
from explorer.views.theme import Theme
from explorer.views.widgets.controls import ink_icons

_RUNS_KEPT = 8
# In a narrower window the editor takes the side panel's place, or the plot would have none.
_WIDTH_FOR_BOTH = 1_100


class StepViews:
    """sources: the files that the views' data came from."""

    def __init__(
        self,
        workspace: Workspace,
        lessons: Lessons,
        pictures: Pictures,
        new: Callable[[], None],
        try_out: Callable[[], None],
        save: Callable[[], None],
    ) -> None:
        self._controller, self._appearance = workspace.controller, workspace.appearance
        self._lessons, self._pictures = lessons, pictures
        self.sources: set[Path] = set()
        self._runs = Runs(_RUNS_KEPT)
        # A step stores only the columns that it uses. These still have the others, to choose from.
        self._whole_documents: dict[str, Document] = {}
        self._words = SlideWords()
        # Which of the step's slides is to be put on screen once it is staged.
        self._slide_to_show: int | None = None
        self._theme: Theme | None = None
        self.editor = LessonEditor(
            EditorCommands(
                self._stage, self.add_view, self._show_view, self._replace_view, new, try_out, save, self.close
            )
        )
        self.preview = SlidePreview(self._appearance.theme)
        self.preview.resized.connect(self._make_room)

    def open(self) -> None:
        self.editor.show()
        self._controller.announce()

    def close(self) -> None:
        self.editor.hide()
        self._controller.announce()

    def begin(self, script: Script) -> None:
        self._runs, self._whole_documents = Runs(_RUNS_KEPT), {}
        self.editor.begin(script)
        self.open()

    def select(self, row: int) -> None:
        self.editor.draft.select(row)
        self.editor.changed()
        self._lessons.leave()

    def complain(self, message: str) -> None:
        self.editor.complain(without_keys(message))
        self.open()

    def refresh(self) -> None:
        theme = self._appearance.theme
        if theme is not self._theme:
            self._theme = theme
            ink_icons(self.editor, theme)
        self.preview.setVisible(not self.editor.isHidden())
        self.preview.preview(self._words, theme)
        self._make_room()

    def _make_room(self) -> None:
        self._pictures.side.setVisible(self.editor.isHidden() or self.editor.window().width() >= _WIDTH_FOR_BOTH)

    # From the plot to the lesson

    def _taken_view(self, show: str) -> dict[str, Any] | None:
        """The keys of the view on screen, whose data is now stored in the draft. None if it cannot be."""
        controller, draft, zooms = self._controller, self.editor.draft, self._pictures.zooms
        plots = [*plots_in(controller.frame.stage), *plots_in(side_of(controller.frame))]
        own_zooms = {plot.view: zooms[plot.view] for plot in plots if plot.view in zooms}
        column = self._lessons.described_column
        view = View(controller.document, controller.timeline.place, controller.selection, own_zooms, show, column)
        try:
            data, state = written_view(draft.script.data, view)
        except InputError as error:
            controller.report(error)
            return None
        draft.store(data)
        self._slide_to_show = None
        self.sources |= controller.sources
        self._whole_documents[run_key(state)] = controller.document
        return state

    def add_view(self) -> None:
        show = self._lessons.arrangement
        if state := self._taken_view(show):
            self.open()
            self.editor.add_step(state if show == "both" else state | {"show": show})

    def _replace_view(self, of_answer: bool) -> None:
        draft = self.editor.draft
        step, show = draft.step, self._lessons.arrangement
        if state := self._taken_view(show):
            slide = with_view(step.get("reveal", {}) if of_answer else step, state)
            usual = step.get("show", "both") if of_answer else "both"
            # The window looks the same for these, so it says nothing against them.
            if show != "both" or slide.get("show", usual) not in ("plot", *WORDS_ALONE):
                slide = with_value(slide, ("show",), None if show == usual else show)
            draft.replace_step({**step, "reveal": slide} if of_answer else slide)
        self.editor.changed()

    # From the lesson to the plot

    def _stage(self) -> None:
        script, row = self.editor.script, self.editor.draft.row
        work = partial(preview, script, row, self._runs) if script.steps else Preview
        self._controller.task("preview step", "", work, partial(self._show_preview, self.editor.draft.step))

    def _show_view(self, of_answer: bool) -> None:
        self._slide_to_show = -1 if of_answer else 0
        self._stage()

    def _show_preview(self, step: TomlTable, staged: Preview) -> None:
        words = step_words(staged.slides, self.editor.script.title) if staged.slides else [SlideWords()]
        self._words = words[-1 if self.editor.page == "Answer" else 0]
        self.editor.show_preview(staged)
        index, self._slide_to_show = self._slide_to_show, None
        if index is None or not staged.slides:
            return
        slide, reveal = staged.slides[index], step.get("reveal", {})
        # A step of words alone must not take away the view that is being set up for the next one.
        if slide.has_picture or "data" in step:
            self._present(slide, reveal if slide.reveals and "data" in reveal else step)

    def _present(self, slide: Slide, state: TomlTable) -> None:
        document = self._whole_documents.get(run_key(state))
        if document:
            slide = replace(slide, document=document, zooms=zooms_from_plain(state.get("zooms", ()), document.dataset))
        self._lessons.leave()
        self._pictures.zooms.clear()
        self._lessons.show_view(replace(slide, conceals=False))
        if document is None:
            self._lessons.mark_clean()
