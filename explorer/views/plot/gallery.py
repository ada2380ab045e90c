"""Laying out thumbnails."""

from math import ceil
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from explorer.model.frame import Gallery, Plot, Tile
from explorer.views.pens import CENTER, pen, write
from explorer.views.plot.content import ViewState, paint_marks
from explorer.views.plot.point_images import blank_image
from explorer.views.plot.viewport import Viewport
from explorer.views.prose.laid_out import LaidOut
from explorer.views.targets import Target
from explorer.views.theme import Style

_ASPECT = 0.78

# A tile that a lab keeps from one frame to the next is painted only once.
_pictures: WeakKeyDictionary[Tile, tuple[object, QImage]] = WeakKeyDictionary()


def lay_gallery(gallery: Gallery, width: float, height: float, style: Style) -> LaidOut:
    count, gap = len(gallery.tiles), 6 * style.scale
    caption = style.line_height if any(tile.text for tile in gallery.tiles) else 0

    def tile_size(columns: int) -> tuple[float, float]:
        across = min((width + gap) / columns - gap, 260 * style.scale)
        return across, across * _ASPECT + caption

    def total_height(columns: int) -> float:
        return ceil(count / columns) * (tile_size(columns)[1] + gap) - gap

    most = max(1, int((width + gap) / (gallery.smallest * (style.scale if style.scrolls else 0.6) + gap)))
    columns = next((columns for columns in range(1, most) if total_height(columns) <= height), most)
    across, down = tile_size(columns)

    def picture(index: int, ratio: float) -> QImage:
        tile, look = gallery.tiles[index], (across, down, ratio, style)
        if tile not in _pictures or _pictures[tile][0] != look:
            image = blank_image(ceil(across * ratio), ceil(down * ratio), ratio)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_tile(painter, QRectF(0, 0, across, down), tile, style)
            _pictures[tile] = look, image
        return _pictures[tile][1]

    def box_of(index: int) -> QRectF:
        row, column = divmod(index, columns)
        return QRectF(column * (across + gap), row * (down + gap), across, down)

    def draw(painter: QPainter, x: float, y: float) -> None:
        visible = painter.clipBoundingRect()
        for index, tile in enumerate(gallery.tiles):
            box = box_of(index)
            box.moveTo(round(x + box.left()), round(y + box.top()))
            if box.intersects(visible):
                painter.setOpacity(0.3 if tile.dimmed else 1)
                if style.vector:
                    paint_tile(painter, box, tile, style)
                else:
                    painter.drawImage(box.topLeft(), picture(index, painter.device().devicePixelRatioF()))
                painter.setOpacity(1)

    def targets() -> list[Target]:
        tiles = enumerate(gallery.tiles)
        return [Target(box_of(index), tile.key, tile.tip, name=tile.text) for index, tile in tiles]

    return LaidOut(width, total_height(columns), draw, targets, targets)


def paint_tile(painter: QPainter, box: QRectF, tile: Tile, style: Style) -> None:
    theme, unit = style.theme, style.scale
    painter.setPen(pen(theme.line) if tile.border is None else pen(theme.color(tile.border), style.stroke(2)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(unit, unit, -unit, -unit), 6 * unit, 6 * unit)
    inside = box.adjusted(3 * unit, 3 * unit, -3 * unit, -3 * unit)
    if tile.text:
        inside.setHeight(inside.height() - style.line_height)
        label = QRectF(inside.left(), inside.bottom(), inside.width(), style.line_height)
        write(painter, label, tile.text, style.font(), theme.text, CENTER)
    viewport = Viewport.fit(QRectF(inside.adjusted(0, 0, 0, -2 * unit).toRect()), tile.bounds, tile.equal)
    paint_marks(painter, Plot(tile.marks, tile.bounds), viewport, ViewState(style))
