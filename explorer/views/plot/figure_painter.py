"""Painting any Figure into a rectangle, on screen or on a page."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from explorer.model.frame import Figure, Gallery, Page, Plot, Split
from explorer.views.plot.gallery_layout import lay_gallery
from explorer.views.plot.plot_painter import PlotPainter, Surface
from explorer.views.prose.page_layout import Laid, lay_page
from explorer.views.targets import Target
from explorer.views.theme import Style

# Which part of which Split, from the root down.
Address = tuple[int, ...]


@dataclass
class Scroller:
    """A Page or Gallery, laid out once for as long as it and its room stay the same."""

    rect: QRectF = field(default_factory=QRectF)
    offset: QPointF = field(default_factory=QPointF)
    _inputs: object = None
    _laid: Laid | None = None

    def lay(self, figure: Page | Gallery, width: float, height: float, style: Style) -> Laid:
        if self._laid is None or self._inputs != (figure, width, height, style):
            self._inputs = figure, width, height, style
            if isinstance(figure, Page):
                self._laid = lay_page(figure, width, height, style)
            else:
                self._laid = lay_gallery(figure, width, height, style)
        return self._laid

    def paint(self, painter: QPainter, rect: QRectF, laid: Laid, surface: Surface) -> None:
        self.rect = rect
        spare_x, spare_y = max(0, laid.width - rect.width() - 1), max(0, laid.height - rect.height() - 1)
        self.offset = QPointF(min(max(self.offset.x(), 0), spare_x), min(max(self.offset.y(), 0), spare_y))
        targets: list[Target] = []
        painter.save()
        painter.setClipRect(rect.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        laid.draw(painter, rect.left() - self.offset.x(), rect.top() - self.offset.y(), targets)
        painter.restore()
        surface.targets += [replace(target, rect=target.rect & rect) for target in targets]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(surface.style.theme.color("faint", 0.7))
        if spare_y:
            share = rect.height() / laid.height
            thumb = QRectF(rect.right() + 4, rect.top() + self.offset.y() * share, 4, rect.height() * share)
            painter.drawRoundedRect(thumb, 2, 2)
        if spare_x:
            share = rect.width() / laid.width
            thumb = QRectF(rect.left() + self.offset.x() * share, rect.bottom() + 4, rect.width() * share, 4)
            painter.drawRoundedRect(thumb, 2, 2)


class FigurePainter:
    """Keeps each part's state from frame to frame, by its address in the figure."""

    def __init__(self) -> None:
        self.figure: Figure | None = None
        self.plots: dict[Address, PlotPainter] = {}
        self.scrollers: dict[Address, Scroller] = {}

    def show(self, figure: Figure | None, *, new_step: bool = False) -> None:
        self.figure = figure
        plots, scrollers = self.plots, self.scrollers
        self.plots, self.scrollers = {}, {}

        def visit(part: Figure, address: Address) -> None:
            if isinstance(part, Split):
                for index, inner in enumerate(part.parts):
                    visit(inner, (*address, index))
            elif isinstance(part, Plot):
                self.plots[address] = plots.get(address) or PlotPainter(part)
                self.plots[address].show(part, new_step=new_step)
            else:
                self.scrollers[address] = scrollers.get(address) or Scroller()

        if figure:
            visit(figure, ())

    def paint(self, painter: QPainter, rect: QRectF, surface: Surface) -> None:
        surface.targets.clear()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.figure:
            self._paint(painter, rect, surface, self.figure, ())

    def _paint(self, painter: QPainter, rect: QRectF, surface: Surface, figure: Figure, address: Address) -> None:
        if isinstance(figure, Plot):
            self.plots[address].paint(painter, rect, surface)
        elif isinstance(figure, Split):
            self._paint_split(painter, rect, surface, figure, address)
        else:
            scroller = self.scrollers[address]
            scroller.paint(painter, rect, scroller.lay(figure, rect.width(), rect.height(), surface.style), surface)

    def _paint_split(self, painter: QPainter, rect: QRectF, surface: Surface, split: Split, address: Address) -> None:
        stacked, gap = split.direction == "column", 14 * surface.style.scale
        weights = split.weights or [1.0] * len(split.parts)
        room = (rect.height() if stacked else rect.width()) - gap * (len(split.parts) - 1)
        most = room * (0.6 if any(weights) else 1)
        snug = {
            index: self.scrollers[*address, index].lay(part, rect.width(), most, surface.style)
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
            box = (
                QRectF(rect.left(), start, rect.width(), size)
                if stacked
                else QRectF(start, rect.top(), size, rect.height())
            )
            if index in snug:
                self.scrollers[*address, index].paint(painter, box, snug[index], surface)
            else:
                self._paint(painter, box, surface, part, (*address, index))
            start += size + gap


def paint_figure(painter: QPainter, rect: QRectF, figure: Figure, surface: Surface) -> None:
    """Paint a figure once, at rest. This needs no widget, so it may run on a worker thread."""
    figures = FigurePainter()
    figures.show(figure)
    figures.paint(painter, rect, surface)
