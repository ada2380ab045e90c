"""What can be exported, for the window and the command line alike."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from explorer.core.errors import InputError
from explorer.model.annotations import NO_ANNOTATIONS, Annotations
from explorer.model.geometry import Bounds
from explorer.model.words import listed

SHORTEST_SIDE = 300
PARTS = {"all": "Plot and chart", "plot": "Plot", "chart": "Chart"}


@dataclass(frozen=True)
class Format:
    """size: the usual width and height in pixels; None if it holds no picture."""

    title: str
    about: str
    size: tuple[int, int] | None
    whole_run: bool = False

    @property
    def longest(self) -> int:
        """The limit on either side, in pixels. A run's pictures are all in memory at once."""
        return 2_000 if self.whole_run else 8_000


FORMATS = {
    ".png": Format("PNG image", "This step, for slides and documents.", (1920, 1080)),
    ".svg": Format("SVG drawing", "This step as shapes and text that you can edit.", (1280, 720)),
    ".pdf": Format("PDF page", "This step, sharp at any size, for print and LaTeX.", (1280, 720)),
    ".gif": Format("Animated GIF", "The whole run, one step after another.", (1280, 720), whole_run=True),
    ".html": Format("HTML handout", "The whole run on one page, to read or print.", (1280, 720), whole_run=True),
    ".csv": Format("CSV table", "Every row as it was read, with its cluster at this step.", None),
    ".py": Format("Python script", "Repeats the result with pandas and scikit-learn.", None, whole_run=True),
}

# A suffix does not tell these from the formats above, so they go by name, as their options do.
NAMED_FORMATS = {
    "web": Format("Web page that plays", "The whole run, step by step in any browser.", (1280, 720), whole_run=True),
    "slides": Format("PDF of every step", "A page for each step, for slides.", (1280, 720), whole_run=True),
    "redrawn": Format("Redrawn picture", "The picture in the colors of its clusters, with no metadata.", None),
    "frames": Format("Numbered frames", "A new folder with a PNG for each step.", (1920, 1080), whole_run=True),
}
NAMED_SUFFIXES = {"web": ".html", "slides": ".pdf", "redrawn": ".png"}
ALL_FORMATS = FORMATS | NAMED_FORMATS

REPORT_FORMATS = {".html": "HTML report", ".pdf": "PDF report", ".csv": "CSV profile"}


@dataclass(frozen=True)
class Look:
    """size: None for the format's usual one. part: a key of PARTS. views: the zoom, as in `ViewState.views`."""

    size: tuple[int, int] | None = None
    theme: str = "light"
    part: str = "all"
    caption: bool = True
    views: Mapping[Hashable, Bounds] = field(default_factory=dict)
    annotations: Annotations = NO_ANNOTATIONS


def size_for(key: str, look: Look) -> tuple[int, int] | None:
    """The size of the pictures in the format with this suffix or name, if it has any. Refuses what is not offered."""
    if not (kind := ALL_FORMATS.get(key.lower())):
        raise InputError(
            f'Cannot export to "{key}": the name must end in one of {listed(list(FORMATS), len(FORMATS))}.'
        )
    if kind.size and look.size and not SHORTEST_SIDE <= min(look.size) <= max(look.size) <= kind.longest:
        raise InputError(f"Each side of a {key} picture must be from {SHORTEST_SIDE} to {kind.longest:,} pixels.")
    return kind.size and (look.size or kind.size)


def check_suffix(name: str, path: Path) -> None:
    """name: a key of NAMED_FORMATS."""
    if name in NAMED_SUFFIXES and path.suffix.lower() != NAMED_SUFFIXES[name]:
        ending = f"must end in {NAMED_SUFFIXES[name]}."
        raise InputError(f"The name {ending}", command_line=f"The name after --{name} {ending}")
