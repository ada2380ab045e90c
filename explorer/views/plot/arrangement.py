"""Where each part of a figure goes in a rectangle, on screen or on a page."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from explorer.model.frame import Figure, Gallery, Page, Plot, Split
from explorer.views.plot.gallery import lay_gallery
from explorer.views.prose.page_layout import LaidOut, lay_page
from explorer.views.theme import Style

# Which part of which Split, from the root down.
Address = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Placed:
    address: Address
    rect: QRectF
    part: Plot | LaidOut


class Arranger:
    """A Page or Gallery is laid out once, for as long as it and its room stay the same."""

    def __init__(self) -> None:
        self._laid: dict[Address, tuple[object, LaidOut]] = {}

    def arrange(self, figure: Figure | None, rect: QRectF, style: Style) -> list[Placed]:
        placed = list(self._place(figure, (), rect, style)) if figure else []
        self._laid = {each.address: self._laid[each.address] for each in placed if isinstance(each.part, LaidOut)}
        return placed

    def _lay(self, figure: Page | Gallery, address: Address, width: float, height: float, style: Style) -> LaidOut:
        inputs = figure, width, height, style
        if address not in self._laid or self._laid[address][0] != inputs:
            if isinstance(figure, Page):
                self._laid[address] = inputs, lay_page(figure, width, height, style)
            else:
                self._laid[address] = inputs, lay_gallery(figure, width, height, style)
        return self._laid[address][1]

    def _place(self, figure: Figure, address: Address, rect: QRectF, style: Style) -> Iterator[Placed]:
        if isinstance(figure, Split):
            yield from self._place_split(figure, address, rect, style)
        elif isinstance(figure, Plot):
            yield Placed(address, rect, figure)
        else:
            yield Placed(address, rect, self._lay(figure, address, rect.width(), rect.height(), style))

    def _place_split(self, split: Split, address: Address, rect: QRectF, style: Style) -> Iterator[Placed]:
        stacked, gap = split.direction == "column", 14 * style.scale
        weights = split.weights or [1.0] * len(split.parts)
        room = (rect.height() if stacked else rect.width()) - gap * (len(split.parts) - 1)
        most = room * (0.6 if any(weights) else 1)
        # The pages that take only the height that they need.
        snug = {
            index: self._lay(part, (*address, index), rect.width(), most, style)
            for index, part in enumerate(split.parts)
            if isinstance(part, Page) and not weights[index]
        }
        needed = sum(laid.height for laid in snug.values())
        start = rect.top() if stacked else rect.left()
        for index, part in enumerate(split.parts):
            if index in snug:
                size = snug[index].height * min(1, most / (needed or 1))
            else:
                size = (room - min(needed, most)) * weights[index] / (sum(weights) or 1)
            if stacked:
                box = QRectF(rect.left(), start, rect.width(), size)
            else:
                box = QRectF(start, rect.top(), size, rect.height())
            if index in snug:
                yield Placed((*address, index), box, snug[index])
            else:
                yield from self._place(part, (*address, index), box, style)
            start += size + gap
