"""Where each part of a figure goes in a rectangle, on screen or on a page."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from explorer.model.frame import Figure, Gallery, Page, Plot, Split
from explorer.views.plot.axes import height_of_x_axis
from explorer.views.plot.gallery import lay_gallery
from explorer.views.plot.header import lay_footer, lay_header
from explorer.views.prose.laid_out import LaidOut
from explorer.views.prose.page_layout import lay_page
from explorer.views.theme import Style

# Which part of which Split, from the root down.
Address = tuple[int, ...]

_GAP = 14
# A page or a gallery scrolls by itself, so it needs only this much.
_LEAST_PAGE_HEIGHT = 100
# A page that takes the height that it needs scrolls past this, unless the plots have room to spare.
_MOST_SNUG_HEIGHT = 220
# A row whose parts would be narrower is stacked instead.
_LEAST_WIDTH = 140


@dataclass(frozen=True, eq=False)
class Placed:
    """page: a Page or Gallery laid out, or the header at the top of `plot`."""

    address: Address
    rect: QRectF
    page: LaidOut
    plot: Plot | None = None


@dataclass(frozen=True, eq=False)
class _Part:
    address: Address
    figure: Figure
    weight: float

    @property
    def is_snug(self) -> bool:
        return isinstance(self.figure, Page) and not self.weight


def _parts(split: Split, address: Address) -> list[_Part]:
    weights = split.weights or [1.0] * len(split.parts)
    return [_Part((*address, index), figure, weights[index]) for index, figure in enumerate(split.parts)]


def _shared_out(room: float, weights: Sequence[float], least: Sequence[float]) -> list[float]:
    """In proportion to the weights, except that nothing gets less than its least while another has more."""
    if sum(least) >= room:
        return [size * room / (sum(least) or 1) for size in least]
    sizes, total = list(least), sum(weights)
    for index in sorted(range(len(weights)), key=lambda index: weights[index] / (least[index] or 1e-9)):
        sizes[index] = max(least[index], room * weights[index] / (total or 1))
        room, total = room - sizes[index], total - weights[index]
    return sizes


class Arranger:
    """Text is laid out once, for as long as it and its room stay the same.

    whole_legends: legends take all the rows that they need.
    """

    def __init__(self, style: Style, *, whole_legends: bool) -> None:
        self.style, self.whole_legends = style, whole_legends
        self._laid: dict[Hashable, LaidOut] = {}
        self._laid_before: dict[Hashable, LaidOut] = {}

    def arrange(self, figure: Figure | None, rect: QRectF) -> list[Placed]:
        placed = list(self._place(figure, (), rect)) if figure else []
        self._laid_before, self._laid = self._laid, {}
        return placed

    def least_height(self, figure: Figure, width: float) -> float:
        """Below this, some part of the figure could not be read."""
        unit = self.style.scale
        if isinstance(figure, Plot):
            words = self._header(figure, width).height + self._footer(figure, width).height
            return words + height_of_x_axis(figure, self.style) + figure.least * unit
        if not isinstance(figure, Split):
            return _LEAST_PAGE_HEIGHT * unit
        parts = _parts(figure, ())[int(figure.optional_top) : len(figure.parts) - figure.optional]
        if self._is_stacked(figure, parts, width):
            return sum(self._least_heights(parts, width)) + self._gaps(parts)
        return max(map(self.least_height, (part.figure for part in parts), self._widths(parts, width)), default=0)

    def _kept(self, inputs: Hashable, lay: Callable[[], LaidOut]) -> LaidOut:
        inputs = inputs, self.style, self.whole_legends
        self._laid[inputs] = self._laid.get(inputs) or self._laid_before.get(inputs) or lay()
        return self._laid[inputs]

    def _header(self, plot: Plot, width: float) -> LaidOut:
        return self._kept((plot, width), lambda: lay_header(plot, width, self.style, self.whole_legends))

    def _footer(self, plot: Plot, width: float) -> LaidOut:
        return self._kept((tuple(plot.footnotes), width), lambda: lay_footer(plot, width, self.style))

    def _lay(self, figure: Page | Gallery, width: float, height: float) -> LaidOut:
        if isinstance(figure, Gallery):
            return self._kept((figure, width, height), lambda: lay_gallery(figure, width, height, self.style))
        unshrunk = self._kept((figure, width), lambda: lay_page(figure, width, math.inf, self.style))
        if unshrunk.height <= height + 0.5:
            return unshrunk
        return self._kept((figure, width, height), lambda: lay_page(figure, width, height, self.style))

    def _gaps(self, parts: Sequence[_Part]) -> float:
        return _GAP * self.style.scale * (len(parts) - 1)

    def _widths(self, parts: Sequence[_Part], width: float) -> list[float]:
        return _shared_out(width - self._gaps(parts), [part.weight for part in parts], [0] * len(parts))

    def _is_stacked(self, split: Split, parts: Sequence[_Part], width: float) -> bool:
        too_narrow = width - self._gaps(parts) < len(parts) * _LEAST_WIDTH * self.style.scale
        return split.direction == "column" or (too_narrow and self.style.scrolls)

    def _full_height(self, part: _Part, width: float) -> float:
        assert isinstance(part.figure, Page)
        return self._lay(part.figure, width, math.inf).height

    def _least_heights(self, parts: Sequence[_Part], width: float) -> list[float]:
        most = _MOST_SNUG_HEIGHT * self.style.scale
        return [
            min(self._full_height(part, width), most) if part.is_snug else self.least_height(part.figure, width)
            for part in parts
        ]

    def _heights(self, parts: Sequence[_Part], width: float, height: float) -> list[float]:
        room, least = height - self._gaps(parts), self._least_heights(parts, width)
        for index, part in enumerate(parts):
            if part.is_snug:
                least[index] = min(self._full_height(part, width), least[index] + max(0, room - sum(least)))
        return _shared_out(room, [part.weight for part in parts], least)

    def _has_room_for_last(self, split: Split, parts: Sequence[_Part], rect: QRectF) -> bool:
        if split.direction == "row":
            return self._widths(parts, rect.width())[-1] >= 1.5 * _LEAST_WIDTH * self.style.scale
        least = self._least_heights(parts, rect.width())
        snug = sum(size for part, size in zip(parts, least, strict=True) if part.is_snug)
        room = rect.height() - self._gaps(parts)
        share = parts[-1].weight / (sum(part.weight for part in parts) or 1)
        return sum(least) <= room and (parts[-1].is_snug or share * (room - snug) >= least[-1])

    def _place(self, figure: Figure, address: Address, rect: QRectF) -> Iterator[Placed]:
        if isinstance(figure, Split):
            yield from self._place_split(figure, address, rect)
        elif isinstance(figure, Plot):
            footer = self._footer(figure, rect.width())
            yield Placed(address, rect.adjusted(0, 0, 0, -footer.height), self._header(figure, rect.width()), figure)
            if footer.height:
                yield Placed((*address, -1), rect.adjusted(0, rect.height() - footer.height, 0, 0), footer)
        else:
            yield Placed(address, rect, self._lay(figure, rect.width(), rect.height()))

    def _place_split(self, split: Split, address: Address, rect: QRectF) -> Iterator[Placed]:
        parts = _parts(split, address)
        while len(parts) > len(split.parts) - split.optional and not self._has_room_for_last(split, parts, rect):
            parts.pop()
        if split.optional_top and sum(self._least_heights(parts, rect.width())) + self._gaps(parts) > rect.height():
            del parts[0]
        stacked = self._is_stacked(split, parts, rect.width())
        sizes = self._heights(parts, rect.width(), rect.height()) if stacked else self._widths(parts, rect.width())
        start = rect.top() if stacked else rect.left()
        for part, size in zip(parts, sizes, strict=True):
            if stacked:
                box = QRectF(rect.left(), start, rect.width(), size)
            else:
                box = QRectF(start, rect.top(), size, rect.height())
            yield from self._place(part.figure, part.address, box)
            start += size + _GAP * self.style.scale
