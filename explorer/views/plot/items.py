"""The pyqtgraph items that show shapes and pages.

They work in the canvas's pixels. Symbols have sizes in pixels, and Qt's transforms lose their digits on values such as
timestamps or 10⁻⁶⁰, so positions are mapped with numpy from the ViewBox's range.
"""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneWheelEvent

from explorer.views.plot.pointer import Hit, Pointer, ReportsToPointer, top_target
from explorer.views.plot.shapes import RasterShape, Shape
from explorer.views.prose.scrolling import BAR_ROOM, Scrolled
from explorer.views.targets import Target

# The shape of an item that takes no mouse.
NOWHERE = QPainterPath()


class _BoxedItem(pg.GraphicsObject):
    def __init__(self, parent: QGraphicsItem | None = None) -> None:
        self._box = QRectF()
        super().__init__(parent)

    def set_box(self, box: QRectF) -> None:
        if box != self._box:
            self.prepareGeometryChange()
            self._box = box

    def boundingRect(self) -> QRectF:
        return self._box


class MarkItem(_BoxedItem):
    """One mark. The mouse goes to its ViewBox, which knows which of the marks under the pointer is meant."""

    _shape: Shape | None = None

    def show_shape(self, shape: Shape | None, box: QRectF) -> None:
        self._shape = shape
        self.set_box(box)

    def release(self) -> None:
        """Out of use, it must not keep a large picture alive."""
        self._shape = None
        self.hide()

    def shape(self) -> QPainterPath:
        return NOWHERE

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._shape:
            self._shape.paint_with_opacity(painter)


class RasterItem(pg.ImageItem):
    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(axisOrder="row-major")
        self.setParentItem(parent)
        self._shape: RasterShape | None = None

    def show_shape(self, shape: RasterShape) -> None:
        before, self._shape = self._shape, shape
        same_look = before is not None and (before.style, before.mark.ink) == (shape.style, shape.mark.ink)
        if not (before and same_look and before.mark.values is shape.mark.values):
            self.setImage(shape.colors, autoLevels=False)
        self.setRect(shape.rect)
        self.setOpacity(shape.opacity)

    def release(self) -> None:
        self._shape = None
        self.clear()
        self.hide()

    def shape(self) -> QPainterPath:
        return NOWHERE

    def paint(self, painter: QPainter, *arguments: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, bool(self._shape and self._shape.mark.smooth))
        super().paint(painter, *arguments)


class Backdrop(ReportsToPointer, _BoxedItem):
    """Behind everything, so that a click on nothing is heard too."""

    def __init__(self, pointer: Pointer) -> None:
        super().__init__()
        self.pointer = pointer
        self.setZValue(-1_000)

    def hit_at(self, pixel: QPointF, *, with_points: bool = True) -> Hit:
        return Hit(pixel)

    def paint(self, *_: Any) -> None:
        """The view has painted the paper."""


class PageItem(ReportsToPointer, _BoxedItem):
    """A page, a gallery or a plot's header. If it does not fit, the wheel and its scrollbars move it."""

    def __init__(self, pointer: Pointer, page: Scrolled) -> None:
        super().__init__()
        self.pointer, self.page = pointer, page
        self._scrolling: tuple[Qt.Orientation, QPointF] | None = None

    def show_page(self, page: Scrolled) -> None:
        self.page = page
        thumbs = page.thumbs()
        beside = BAR_ROOM if Qt.Orientation.Vertical in thumbs else 2
        below = BAR_ROOM if Qt.Orientation.Horizontal in thumbs else 2
        self.set_box(page.rect.adjusted(-2, -2, beside, below))

    def paint(self, painter: QPainter, *_: Any) -> None:
        self.page.paint(painter)

    def targets(self) -> Sequence[Target]:
        return self.page.targets()

    def hit_at(self, pixel: QPointF, *, with_points: bool = True) -> Hit:
        return Hit(pixel, top_target(self.targets(), pixel))

    def outline(self) -> list[Target]:
        """With the parts that are scrolled out of sight."""
        corner = self.page.rect.topLeft() - self.page.offset
        return [entry.moved(corner) for entry in self.page.laid.outline()]

    def scroll_by(self, pixels: QPointF) -> None:
        self._scroll_to(self.page.offset + pixels)

    def bring_into_view(self, rect: QRectF) -> None:
        """Its top left corner, if not all of it fits."""
        seen = self.page.rect
        across = min(max(0, rect.right() - seen.right()), rect.left() - seen.left())
        down = min(max(0, rect.bottom() - seen.bottom()), rect.top() - seen.top())
        self.scroll_by(QPointF(across, down))

    def _scroll_to(self, offset: QPointF) -> None:
        self.page = self.page.scrolled_to(offset)
        self.pointer.redraw()

    def _bar_at(self, pixel: QPointF) -> Qt.Orientation | None:
        rect, thumbs = self.page.rect, self.page.thumbs()
        if pixel.x() > rect.right() and Qt.Orientation.Vertical in thumbs:
            return Qt.Orientation.Vertical
        if pixel.y() > rect.bottom() and Qt.Orientation.Horizontal in thumbs:
            return Qt.Orientation.Horizontal
        return None

    def _move_thumb(self, bar: Qt.Orientation, start: QPointF, pixels: QPointF) -> None:
        rect, laid = self.page.rect, self.page.laid
        if bar == Qt.Orientation.Vertical:
            self._scroll_to(start + QPointF(0, pixels.y() * laid.height / rect.height()))
        else:
            self._scroll_to(start + QPointF(pixels.x() * laid.width / rect.width(), 0))

    def mouseClickEvent(self, event: Any) -> None:
        """A click on a scrollbar brings its thumb there."""
        if (bar := self._bar_at(event.scenePos())) is None:
            super().mouseClickEvent(event)
            return
        event.accept()
        self.pointer.let_go()
        self._move_thumb(bar, self.page.offset, QPointF(event.scenePos()) - self.page.thumbs()[bar].center())

    def mouseDragEvent(self, event: Any) -> None:
        if event.isStart():
            bar = self._bar_at(event.buttonDownScenePos())
            self._scrolling = None if bar is None else (bar, self.page.offset)
        if self._scrolling:
            self._move_thumb(*self._scrolling, QPointF(event.scenePos() - event.buttonDownScenePos()))
        super().mouseDragEvent(event)

    def wheelEvent(self, event: QGraphicsSceneWheelEvent) -> None:
        turn = event.delta() / 2
        vertical = event.orientation() == Qt.Orientation.Vertical
        self.scroll_by(QPointF(0, -turn) if vertical else QPointF(-turn, 0))
