"""Laying out thumbnails."""

from math import ceil
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from explorer.model.frame import Gallery, Plot, Tile
from explorer.views.pens import CENTER, pen, write
from explorer.views.plot.plot_painter import PlotPainter, Surface
from explorer.views.prose.page_layout import Laid
from explorer.views.targets import Target
from explorer.views.theme import Style

_ASPECT = 0.78

# A tile that a lab keeps from one frame to the next is painted only once.
_pictures: WeakKeyDictionary[Tile, tuple[object, QImage]] = WeakKeyDictionary()


def lay_gallery(gallery: Gallery, width: float, height: float, style: Style) -> Laid:
    count, gap = len(gallery.tiles), 6 * style.scale
    caption = style.line_height * any(tile.text for tile in gallery.tiles)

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
            image = QImage(ceil(across * ratio), ceil(down * ratio), QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(ratio)
            image.fill(0)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_tile(painter, QRectF(0, 0, across, down), tile, style)
            _pictures[tile] = look, image
        return _pictures[tile][1]

    def draw(painter: QPainter, x: float, y: float, targets: list[Target]) -> None:
        visible = painter.clipBoundingRect()
        for index, tile in enumerate(gallery.tiles):
            left, top = x + index % columns * (across + gap), y + index // columns * (down + gap)
            box = QRectF(round(left), round(top), across, down)
            if box.intersects(visible):
                painter.setOpacity(0.3 if tile.dimmed else 1)
                if style.vector:
                    paint_tile(painter, box, tile, style)
                else:
                    painter.drawImage(box.topLeft(), picture(index, painter.device().devicePixelRatioF()))
                painter.setOpacity(1)
                targets.append(Target(box, tile.key, tile.tip))

    return Laid(width, total_height(columns), draw)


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
    PlotPainter(Plot(tile.marks, tile.bounds, equal=tile.equal)).paint(painter, inside, Surface(style))
