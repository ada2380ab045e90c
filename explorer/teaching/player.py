"""Moving through a lesson, and keeping the class's prediction."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.document import Document
from explorer.model.frame import Frame, Page, side_of
from explorer.model.markdown import escaped
from explorer.model.marks import Lines, Mark, Markers
from explorer.model.prose import Text
from explorer.model.words import number
from explorer.teaching.concealing import HIDDEN_CHART
from explorer.teaching.slide_words import SlideWords, step_words, summary_of, verdict_on
from explorer.teaching.staging import Lesson, Slide

_IN_PLACE_OF_CHART = Page([Text(HIDDEN_CHART, "muted")])


class PlayerTimeline(Protocol):
    @property
    def place(self) -> int: ...

    def step_by(self, steps: int) -> None: ...

    def play_through(self) -> None: ...


class PlayerHost(Protocol):
    """What a lesson needs of the window's controller."""

    conceal: Callable[[Frame], Frame]

    @property
    def document(self) -> Document: ...

    @property
    def timeline(self) -> PlayerTimeline: ...

    def add_sources(self, paths: Iterable[Path]) -> None: ...

    def take_predictions(
        self, on_pick: Callable[[Floats, int | None], None] | None, overlay: Sequence[Mark]
    ) -> None: ...

    def announce(self) -> None: ...

    def refresh(self) -> None: ...


class LessonPlayer:
    """People may leave the script at any time: the next slide, or `resume`, brings them back.

    show_slide: puts a slide's view on the screen.
    """

    def __init__(self, controller: PlayerHost, lesson: Lesson, show_slide: Callable[[Slide], None]) -> None:
        self.controller, self.lesson, self._show_slide = controller, lesson, show_slide
        self.index = 0
        self.choice: int | None = None
        self._spot: Floats | None = None
        self._rows: list[int] = []

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.index]

    @property
    def upcoming(self) -> Slide | None:
        return self.lesson.slides[self.index + 1] if self.index + 1 < len(self.lesson.slides) else None

    @property
    def on_script(self) -> bool:
        return self.controller.document is self.slide.document

    @property
    def _steps_on(self) -> int:
        """How far the run has moved from where the slide put it."""
        scene = self.slide.scene
        return scene.trace.step_at(self.controller.timeline.place) - scene.step

    @property
    def on_detour(self) -> bool:
        """Whether the picture is one that the slide does not lead to."""
        slide = self.slide
        if not self.on_script:
            return True
        furthest = slide.scene.trace.length if slide.play else slide.walk
        return slide.has_picture and not 0 <= self._steps_on <= furthest

    @property
    def on_other_data(self) -> bool:
        """Whether a detour has left the slide's table, as for a blank sheet."""
        return self.controller.document.dataset.table.lineage != self.slide.document.dataset.table.lineage

    @property
    def shows_question(self) -> bool:
        """A question and its answer leave when the run moves on from the answer."""
        slide = self.slide
        walked_on = slide.reveals and slide.has_picture and not slide.play and self._steps_on > 0
        return slide.question is not None and not (self.on_detour or walked_on)

    @property
    def step_words(self) -> list[SlideWords]:
        """What each slide of this step says before anyone has answered."""
        first = self.index - int(self.slide.reveals)
        slides = self.lesson.slides[first : first + (2 if self.slide.question else 1)]
        return step_words(slides, self.lesson.script.title)

    @property
    def words(self) -> SlideWords:
        words = replace(self.step_words[int(self.slide.reveals)], stale=self.on_detour)
        if self.shows_question:
            return replace(words, chosen=self.choice, verdict=self.verdict, correct=self.correct)
        answers_nothing = self.slide.reveals and self.on_detour
        return replace(words, ask="", choices=(), verdict="", text="" if answers_nothing else words.text)

    @property
    def notes(self) -> str:
        """For the teacher's own display, with what comes next."""
        upcoming = self.upcoming
        if upcoming is None:
            return self.slide.notes
        ahead = f"{verdict_on(upcoming)} {upcoming.text}" if upcoming.reveals else escaped(summary_of(upcoming))
        return f"{self.slide.notes}\n\n**Next:** {ahead}"

    @property
    def walking(self) -> bool:
        """Whether the next click moves along the timeline, and not to the next slide."""
        slide = self.slide
        return self.on_script and slide.place <= self.controller.timeline.place < slide.place + slide.walk

    def advance(self) -> None:
        if self.walking:
            self.controller.timeline.step_by(1)
        elif self.upcoming:
            self.show(self.index + 1)

    def retreat(self) -> None:
        slide = self.slide
        if self.on_script and slide.place < self.controller.timeline.place <= slide.place + slide.walk:
            self.controller.timeline.step_by(-1)
        else:
            self.show(max(0, self.index - 1))

    def resume(self) -> None:
        self.show(self.index)

    def show(self, index: int) -> None:
        controller, slide = self.controller, self.lesson.slides[index]
        if slide.step != self.slide.step:
            self.choice, self._spot, self._rows = None, None, []
        self.index = index
        controller.conceal = self._concealed
        self._show_slide(slide)
        if path := self.lesson.script.path:
            controller.add_sources([path])
        if slide.play:
            controller.timeline.play_through()
        controller.announce()

    def choose(self, choice: int) -> None:
        question = self.slide.question
        if question and self.shows_question and not self.slide.reveals and choice < len(question.choices):
            self.choice = choice
            self.controller.announce()

    def connect(self) -> None:
        """Have the plot take and show predictions, for as long as it shows this slide's data."""
        question = self.slide.question if self.shows_question else None
        asks_click = question and not self.slide.reveals and (question.spot is not None or question.pair)
        self.controller.take_predictions(self._pick if asks_click else None, self._marks() if question else ())

    def leave(self) -> None:
        self.controller.take_predictions(None, ())
        self.controller.conceal = lambda frame: frame
        self.controller.refresh()

    def _concealed(self, frame: Frame) -> Frame:
        """The chart's room is kept, so that the plot holds still when the answer comes."""
        shown = self.slide.frame_shown(frame) if self.shows_question else frame
        return replace(shown, chart=_IN_PLACE_OF_CHART) if side_of(frame) and not side_of(shown) else shown

    def _pick(self, at: Floats, row: int | None) -> None:
        if self.slide.question and self.slide.question.spot is not None:
            self._spot = at * (1, not self.slide.scene.data.projection.is_line)
        elif row is not None and row not in self._rows[-1:]:
            self._rows = [*self._rows[-1:], row]
        self.controller.announce()

    def _marks(self) -> Sequence[Mark]:
        slide = self.slide
        if self._spot is not None and slide.question and slide.question.spot is not None:
            miss = [Lines(np.array([[self._spot, slide.question.spot]]), "text", 1.5, dashed=True)]
            return [*(miss if slide.reveals else ()), Markers(self._spot[None], "text", "cross", 7)]
        picked = slide.scene.data.plane[self._rows]
        link = [Lines(picked[None], "text", 1.5, dashed=True)] if len(picked) == 2 else []
        return [*link, Markers(picked, "text", radius=14, hollow=True)]

    @property
    def correct(self) -> bool | None:
        """Whether the prediction was right, once that is revealed and if it can be told."""
        question = self.slide.question
        if question is None or not self.slide.reveals:
            return None
        if question.pair and len(self._rows) == 2:
            return all(np.isin(self._rows, side).sum() == 1 for side in question.pair)
        return None if self.choice is None else self.choice == question.correct

    @property
    def verdict(self) -> str:
        spot = self.slide.question.spot if self.slide.question else None
        miss = "" if spot is None or self._spot is None else number(float(np.linalg.norm(self._spot - spot)), 2)
        return verdict_on(self.slide, self.correct, miss)
