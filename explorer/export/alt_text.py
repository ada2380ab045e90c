"""A figure in words, for those who cannot see it. It reads only what is drawn, and no tooltip."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.diagram import Diagram
from explorer.model.frame import Axis, Figure, Gallery, Page, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.markdown import to_plain
from explorer.model.marks import Labels, Mark, Markers, Path, Points, Raster, Rule, built
from explorer.model.prose import Block, Formula, Listing, Markdown, Sheet, Text
from explorer.model.words import counted, listed, shortened
from explorer.teaching.paper_text import math_text

_LONGEST = 1_200
_MOST_LISTED = 12
_TYPICAL_SIZE = 400, 300
_NINTHS = (
    ("lower left", "bottom", "lower right"),
    ("left", "middle", "right"),
    ("upper left", "top", "upper right"),
)


def _places(xy: Floats, bounds: Bounds) -> list[str]:
    shares = (xy[:_MOST_LISTED] - (bounds.left, bounds.bottom)) / (bounds.width or 1, bounds.height or 1)
    thirds = np.nan_to_num(3 * shares).clip(0, 2).astype(int)
    return [_NINTHS[row][column] for column, row in thirds.tolist()]


def _axis(axis: Axis, way: str) -> str:
    names = listed([text for _, text in axis.ticks or () if text], _MOST_LISTED)
    return f"{axis.title or names} {way}" if axis.title or names else ""


def _chart_mark(mark: Mark) -> str:
    match mark:
        case Path(fill=0) if len(corners := mark.xy[np.isfinite(mark.xy).all(axis=1)]) > 1:
            first, last = corners[[corners[:, 0].argmin(), corners[:, 0].argmax()], 1]
            return f"A curve {'ends where it began' if first == last else 'rises' if first < last else 'falls'}"
        case Labels() if len(mark.texts):
            return f"Labels: {listed(list(mark.texts), _MOST_LISTED)}"
        case Rule() if mark.text:
            return f"A line marks {mark.text}"
        case Raster():
            return f"A heat map of {' by '.join(map(str, mark.values.shape))} cells"
    return ""


def _plot(plot: Plot) -> Iterator[str]:
    yield plot.title
    points = sum(len(mark.xy) for mark in plot.marks if isinstance(mark, Points))
    kind = f"Plot of {counted(points, 'point')}" if points else "Chart"
    axes = " and ".join(filter(None, (_axis(plot.x, "across"), _axis(plot.y, "up"))))
    yield f"{kind}, with {axes}" if axes else kind
    if plot.legend:
        yield "Legend: " + "; ".join(entry.text for entry in plot.legend[:_MOST_LISTED])
    if not points:
        yield from dict.fromkeys(map(_chart_mark, built(plot.marks, Window(plot.bounds, *_TYPICAL_SIZE))))
    for mark in plot.marks:
        if isinstance(mark, Markers) and mark.symbol == "center":
            named = zip(mark.texts, _places(mark.xy, plot.bounds), strict=False)
            yield from (f"Marker {name} is at the {place}" for name, place in named)
    yield from (notice.text for notice in (*plot.notices, *plot.footnotes))


def _block(block: Block) -> Iterator[str]:
    match block:
        case Text():
            yield block.text
        case Markdown():
            yield to_plain(block.text, inline=block.inline)
        case Formula():
            yield " ".join(map(math_text, block.terms))
        case Sheet():
            yield from (", ".join(filter(None, row)) for row in block.texts()[:_MOST_LISTED])
        case Listing():
            yield from (f"Now: {line}" if index in block.lit else line for index, line in enumerate(block.lines))
        case Diagram():
            yield f"{block.title}: {', then '.join(box.title for box in block.boxes)}"


def _statements(figure: Figure) -> Iterator[str]:
    if isinstance(figure, Plot):
        yield from _plot(figure)
    elif isinstance(figure, Page):
        for block in figure.blocks:
            yield from _block(block)
    elif isinstance(figure, Gallery):
        yield counted(len(figure.tiles), "small plot")
        yield "; ".join(tile.text for tile in figure.tiles[:_MOST_LISTED] if tile.text)
    else:
        # The optional parts may have been left out.
        for part in figure.parts[: len(figure.parts) - figure.optional]:
            yield from _statements(part)


def alt_text(figure: Figure) -> str:
    statements = filter(None, (" ".join(statement.split()) for statement in _statements(figure)))
    return shortened(" ".join(each if each[-1] in ".?!:" else f"{each}." for each in statements), _LONGEST)
