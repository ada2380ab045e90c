"""Moving through a lesson, and keeping the class's prediction."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.document import Document
from explorer.model.marks import Lines, Mark, Markers
from explorer.model.words import number
from explorer.teaching.staging import Lesson, Slide


class PlayerTimeline(Protocol):
    @property
    def place(self) -> int: ...

    def step_by(self, steps: int) -> None: ...

    def play_through(self) -> None: ...


class PlayerHost(Protocol):
    """What a lesson needs of the window's controller."""

    @property
    def document(self) -> Document: ...

    @property
    def timeline(self) -> PlayerTimeline: ...

    def present(self, document: Document, name: str, places: Mapping[str, int], rows: tuple[int, ...]) -> None: ...

    def add_sources(self, paths: Iterable[Path]) -> None: ...

    def take_predictions(
        self, on_pick: Callable[[Floats, int | None], None] | None, overlay: Sequence[Mark]
    ) -> None: ...

    def announce(self) -> None: ...


class LessonPlayer:
    """People may leave the script at any time: the next slide, or `resume`, brings them back."""

    def __init__(self, controller: PlayerHost, lesson: Lesson) -> None:
        self.controller, self.lesson = controller, lesson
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
        controller.present(slide.document, "Lesson Step", {slide.document.lab: slide.place}, slide.scene.selection)
        if path := self.lesson.script.path:
            controller.add_sources([path])
        if slide.play:
            controller.timeline.play_through()
        controller.announce()

    def choose(self, choice: int) -> None:
        question = self.slide.question
        if question and not self.slide.reveals and choice < len(question.choices):
            self.choice = choice
            self.controller.announce()

    def connect(self) -> None:
        """Have the plot take and show predictions, for as long as it shows this slide's data."""
        question = self.slide.question if self.on_script else None
        asks_click = question and not self.slide.reveals and (question.spot is not None or question.pair)
        self.controller.take_predictions(self._pick if asks_click else None, self._marks() if question else ())

    def leave(self) -> None:
        self.controller.take_predictions(None, ())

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
        question = self.slide.question
        if question is None or not (self.slide.reveals and question.answer):
            return ""
        if question.spot is not None:
            miss = (
                ""
                if self._spot is None
                else f", {number(float(np.linalg.norm(self._spot - question.spot)), 2)} from your guess"
            )
            return f"It goes to {question.answer}{miss}."
        opening = {True: "Right", False: "Not quite. The answer", None: "The answer"}[self.correct]
        return f"{opening}: {question.answer.rstrip('.')}."
