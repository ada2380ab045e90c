"""What can be drawn inside a plot. Positions are in the plot's units; sizes are in pixels at normal scale.

A mark with a `name` is animated: it glides from the mark of that name in the frame before, or fades in.
A mark with a `key` is a handle: the lab's `react` hears when it is clicked or dragged.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from explorer.core.arrays import Bools, Floats, Ints
from explorer.model.geometry import Bounds, Window
from explorer.model.picture import Bytes

# The colors of a quantity, from its low end to its high end.
Ramp = Literal["lowest", "low", "middle", "high", "highest"]
Role = Literal["text", "muted", "faint", "accent", "good", "bad", "warn", "paper", Ramp]
# With more points in view than this, they are drawn as a grid of colors and have no shapes.
MOST_SYMBOLS = 20_000


class Color(str):
    """Such as "#ff8000": for data that is itself a color, which no theme may change."""


# A cluster's number, -1 for a point in no cluster, a role that the theme colors, or a color.
Ink: TypeAlias = int | Role | Color
Inks: TypeAlias = Ink | Ints | Sequence[Ink]
# A word for what the handle is, then whatever the lab needs to tell which: ("center", 2).
Key: TypeAlias = tuple[Any, ...]
Side = Literal["center", "left", "right", "above", "below"]
Symbol = Literal["dot", "cluster", "center", "grip", "cross", "star"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    name: str = ""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Data points, a few or millions. The callbacks are asked only about the rows that are visible.

    paint: rows → (m,) cluster numbers, or (m, k) shares, drawn as pies when few and as a blend when many.
    recolor: rows → (m,) indices into `inks`, which then give the colors, while `paint` still gives the shapes.
    ringed: rows → which of them get a ring.
    hollow: rows → which of them are drawn as outlines, or paler where they are too small for that.
    label: row → its name, written beside it among a few points and shown on hover.
    tip: row → its tooltip.
    linked: the rows are the dataset's, so they light up and can be selected together with other views.
    key: the lab hears drags of these points as (*key, row), and the dataset is left alone.
    """

    xy: Floats
    paint: Callable[[Ints], Ints | Floats] | None = None
    ringed: Callable[[Ints], Bools] | None = None
    label: Callable[[int], str] | None = None
    linked: bool = True
    key: Key | None = None
    hollow: Callable[[Ints], Bools] | None = None
    tip: Callable[[int], str] | None = None
    recolor: Callable[[Ints], Ints] | None = None
    inks: Sequence[Ink] = ()


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """ends: (m, 2, 2) segments. Width 1 is much the quickest. With `grows`, new ones extend from their first end."""

    ends: Floats
    ink: Inks = "muted"
    width: float = 1.0
    dashed: bool = False
    grows: bool = False


@dataclass(frozen=True, eq=False)
class Path(Mark):
    """A curve or a region through (m, 2) corners; a row of NaN starts a new piece, and pieces inside are holes.

    width: 0 for no outline. fill: the opacity of the inside.
    """

    xy: Floats
    ink: Ink = "accent"
    width: float = 2.0
    fill: float = 0.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Markers(Mark):
    """Up to a few hundred symbols of the given radius, each with an optional text inside, tooltip and key."""

    xy: Floats
    ink: Inks = "accent"
    symbol: Symbol = "dot"
    radius: float = 4.0
    hollow: bool = False
    texts: Sequence[str] = ()
    tips: Sequence[str] = ()
    keys: Sequence[Key] = ()
    draggable: bool = False


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Bars and frames. edges: (m, 4) left, bottom, right, top. fill: the opacity inside. width: of the outline."""

    edges: Floats
    ink: Inks = "accent"
    fill: float = 1.0
    width: float = 0.0
    tips: Sequence[str] = ()
    keys: Sequence[Key] = ()


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Plain text on one `side` of each position. A label that would cover an earlier one is left out."""

    xy: Floats
    texts: Sequence[str]
    ink: Inks = "text"
    side: Side = "center"
    gap: float = 6.0
    bold: bool = False
    backed: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the whole plot where `axis` equals `value`. With a key it can be dragged."""

    axis: Literal["x", "y"]
    value: float
    text: str = ""
    ink: Ink = "accent"
    key: Key | None = None


@dataclass(frozen=True, eq=False)
class Raster(Mark):
    """An image over `bounds`, bottom row first.

    values: (rows, columns) cluster numbers, where -1 is clear; or floats in 0…1, the strength of `ink`; or
        (rows, columns, 4) bytes of red, green, blue and opacity.
    """

    values: Ints | Floats | Bytes
    bounds: Bounds
    ink: Ink = "accent"
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Adaptive(Mark):
    """Marks that depend on the zoom, such as regions or a large tree. Built again whenever the view moves."""

    build: Callable[[Window], Sequence[Mark]]


def built(marks: Sequence[Mark], window: Window) -> list[Mark]:
    """With each adaptive one replaced by the marks that it builds."""
    flat: list[Mark] = []
    for mark in marks:
        flat += built(mark.build(window), window) if isinstance(mark, Adaptive) else [mark]
    return flat
