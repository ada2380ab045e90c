"""A table that fills its plot, from a laptop to a projector. Unlike a Sheet, it drops detail before it shrinks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.frame import Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Key, Labels, Mark

# In pixels: the height of a line, and the least room for a square with two of them.
_LINE, _TWO_LINES_WIDE, _TWO_LINES_HIGH = 15.0, 150.0, 34.0
_BRIEF_NAMES_WIDTH = 1.5


@dataclass(frozen=True)
class Square:
    """brief: stands in for the heading and the note where there is room for only one short line."""

    heading: str
    note: str = ""
    brief: str = ""
    ink: Ink = "text"
    tinted: bool = False
    key: Key | None = None
    tip: str = ""
    faded: bool = False


def _marks(square: Square, left: float, right: float, bottom: float, window: Window, roomy: bool) -> list[Mark]:
    across, down = window.pixel
    edges = np.array([[left + 2 * across, bottom + down, right - 2 * across, bottom + 1 - down]])
    keys, tips = [square.key] if square.key else [], [square.tip] if square.tip else []
    fill = 0.03 if square.key else 0
    marks: list[Mark] = [Boxes(edges, square.ink, 0.15 if square.tinted else fill, tips=tips, keys=keys)]
    middle = np.array([[(left + right) / 2, bottom + 0.5]])
    if not (roomy and square.note):
        return [*marks, Labels(middle, [square.brief or square.heading], square.ink, bold=True)]
    half = np.array([0, (_LINE + 1) / 2 * down])
    return [
        *marks,
        Labels(middle + half, [square.heading], square.ink, bold=True),
        Labels(middle - half, [square.note], "muted"),
    ]


def board(rows: Sequence[Sequence[Square]]) -> Plot:
    """The first column holds the names, and is wider where each must fit on one line."""
    columns = len(rows[0])

    def build(window: Window) -> list[Mark]:
        roomy = window.width >= columns * _TWO_LINES_WIDE and window.height >= len(rows) * _TWO_LINES_HIGH
        lefts = np.r_[0, np.linspace(1 if roomy else _BRIEF_NAMES_WIDTH, columns, columns)]
        return [
            replace(mark, opacity=0.5) if square.faded else mark
            for bottom, row in enumerate(reversed(rows))
            for column, square in enumerate(row)
            for mark in _marks(square, lefts[column], lefts[column + 1], bottom, window, roomy)
        ]

    return Plot([Adaptive(build)], Bounds(0, 0, columns, len(rows)))
