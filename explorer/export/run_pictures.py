"""Pictures of a run: one step, an animation, a handout, or a picture for each step."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.description.annotating import annotated_frame
from explorer.export.alt_text import alt_text
from explorer.export.formats import Look
from explorer.export.html_blocks import block_html
from explorer.export.picture import Picture, pdf_of, whole_figure
from explorer.export.report import describe_data, full_report
from explorer.export.web_page import picture_html, web_page
from explorer.labs.base.scene import Scene
from explorer.labs.base.setting_words import settings_in_words
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.frame import Frame, side_of
from explorer.model.preparation_words import preparation_steps
from explorer.model.prose import Text
from explorer.views.theme import THEMES, Style

MOST_FRAMES = 80
MOST_HANDOUT_STEPS = 40
MOST_PAGES = 500

# A picture of this size has type of the size in the window. A larger one is the same picture, magnified.
_PLAIN_SIZES = {"all": (1000, 640), "plot": (660, 640), "chart": (420, 560)}
_SMALLEST_SCALE = 0.6


def evenly(steps: Sequence[int], most: int) -> list[int]:
    """No more than `most` of them, with the first and the last."""
    return [steps[index] for index in np.linspace(0, len(steps) - 1, min(most, len(steps))).round().astype(int)]


@dataclass(frozen=True, eq=False)
class RunPictures:
    lab: str
    scene: Scene[Any, Any]
    look: Look
    size: tuple[int, int]

    def content(self, suffix: str) -> bytes:
        writers: dict[str, Callable[[], bytes]] = {
            ".png": lambda: self.still().png(),
            ".svg": lambda: self.still().svg().encode(),
            ".pdf": lambda: pdf_of([self.still()]),
            ".gif": self._animation,
            ".html": self._handout,
        }
        return writers[suffix]()

    def still(self) -> Picture:
        return self._picture(self._frame(self.scene.step))

    def _frame(self, step: int) -> Frame:
        return annotated_frame(self.lab, replace(self.scene, step=step), self.look.annotations)[0]

    def _picture(self, frame: Frame) -> Picture:
        look, (width, height) = self.look, self.size
        figure = {"all": whole_figure(frame), "plot": frame.stage, "chart": side_of(frame)}[look.part]
        if figure is None:
            raise InputError("This step has no chart. Export the plot instead.")
        plain_width, plain_height = _PLAIN_SIZES[look.part]
        scale = max(_SMALLEST_SCALE, min(width / plain_width, height / plain_height))
        caption = frame.caption if look.caption else ""
        return Picture(
            figure, width, height, Style(THEMES[look.theme], scale), caption, look.views, self.scene.selection
        )

    def steps(self, most: int) -> tuple[list[int], str]:
        """The steps to show, and a sentence if they are not all of them."""
        if (count := self.scene.trace.length) <= most:
            return list(range(count)), ""
        steps = evenly(lab_named(self.lab).beats(self.scene), most)
        return steps, f"Only {len(steps)} of the run's {count - 1:,} steps are shown."

    def frames(self, steps: list[int]) -> Iterator[tuple[str, Frame]]:
        for done, step in enumerate(steps):
            checkpoint(done / len(steps))
            place = f"Step {step:,} of {self.scene.trace.length - 1:,}"
            yield place, self._frame(step)

    def sequence(self, steps: list[int], skipping: str, *, numbered: bool = True) -> Iterator[Picture]:
        for place, frame in self.frames(steps):
            yield replace(self._picture(frame), footnote=f"{place}. {skipping}" if numbered else "")

    def _animation(self) -> bytes:
        steps, skipping = self.steps(MOST_FRAMES)
        images = (picture.paletted() for picture in self.sequence(steps, skipping))
        # Long enough to read a caption, unless there are too many to read. The last one lingers.
        milliseconds = [1500 if len(steps) <= 30 else 500] * (len(steps) - 1) + [4000]
        file = io.BytesIO()
        next(images).save(file, "GIF", save_all=True, append_images=images, duration=milliseconds, loop=0)
        return file.getvalue()

    def _settings(self) -> Iterator[str]:
        yield from preparation_steps(self.scene.data)
        if self.scene.data.sample is not None:
            yield f"A sample of {len(self.scene.data):,} rows"
        automatic = self._frame(self.scene.step).values
        yield from settings_in_words(lab_named(self.lab), self.scene.settings, automatic, self.scene.seed)

    @property
    def title(self) -> str:
        return f"{LAB_TITLES[self.lab]} on {self.scene.data.table.title}"

    def account(self) -> list[str]:
        """What the lab is, what it was run on and how, and whose the data is."""
        report = full_report(self.lab, self.scene.at_last_step())
        facts = " · ".join([describe_data(report), *self._settings()])
        return [f"{lab_named(self.lab).about}.", facts, self.scene.data.table.credit]

    def _handout(self) -> bytes:
        steps, skipping = self.steps(MOST_HANDOUT_STEPS)
        about, *details = self.account()
        theme = THEMES[self.look.theme]
        introduction = [Text(about), *(Text(text, "muted", "small") for text in (*details, skipping) if text)]
        sections = [[block_html(text, theme) for text in introduction]]
        for place, frame in self.frames(steps):
            picture = replace(self._picture(frame), caption="")
            caption = [block_html(Text(frame.caption), theme)] if self.look.caption else []
            sections.append([f"<h2>{place}</h2>", *caption, picture_html(picture, alt_text(picture.figure))])
        return web_page(self.title, sections, theme)
