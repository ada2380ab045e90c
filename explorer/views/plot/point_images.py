"""Drawing thousands or millions of points into an image with numpy."""

from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from explorer.core.arrays import Bools, Floats, Ints, blocks
from explorer.views.pens import SHAPE_COUNT, draw_symbol, pen
from explorer.views.plot.viewport import Viewport

Pixels = NDArray[np.uint32]


def blank_image(width: int, height: int, pixel_ratio: float = 1.0) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(0)
    return image


def to_image(pixels: Pixels) -> QImage:
    """From (height, width) premultiplied ARGB."""
    height, width = pixels.shape
    whole = np.ascontiguousarray(pixels)
    return QImage(whole.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied).copy()


def packed(rgb: NDArray[np.float32]) -> Pixels:
    """Opaque pixels from (m, 3) colors."""
    red, green, blue = rgb.astype(np.uint32).T
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


def faded(pixels: Pixels, alpha: Pixels) -> Pixels:
    """Multiply by alpha in 0…256, two channels at a time."""
    return np.asarray(
        ((pixels & 0xFF00FF) * alpha >> 8 & 0xFF00FF) | ((pixels >> 8 & 0xFF00FF) * alpha & 0xFF00FF00), dtype=np.uint32
    )


def _cells(offsets: Floats, scale: float, count: int) -> NDArray[np.int32]:
    """Overwrites `offsets`. Points out of view land in a border of cells, which is later dropped."""
    offsets *= scale
    offsets += 1
    return offsets.clip(0, count - 1, out=offsets).astype(np.int32)


class Owners:
    """A grid of small cells over the view, each owned by the last point in it. Only the owners need a color."""

    def __init__(self, xy: Floats, viewport: Viewport, cell: float) -> None:
        rect, bounds = viewport.rect, viewport.bounds
        self.cell = cell
        self.shape = height, width = ceil(rect.height() / cell) + 2, ceil(rect.width() / cell) + 2
        across, down = rect.width() / bounds.width / cell, -rect.height() / bounds.height / cell
        places = np.empty(len(xy), dtype=np.intp)
        owner = np.zeros(height * width, dtype=np.int32)
        for rows in blocks(len(xy)):
            column = _cells(xy[rows, 0] - bounds.left, across, width)
            places[rows] = _cells(xy[rows, 1] - bounds.top, down, height) * width + column
            owner[places[rows]] = np.arange(rows.start, rows.stop, dtype=np.int32)
        counts = np.bincount(places, minlength=height * width).reshape(self.shape)
        counts[[0, -1]] = counts[:, [0, -1]] = 0
        self.places = np.flatnonzero(counts.ravel() > 0)
        self.rows: Ints = owner[self.places].astype(np.intp)
        crowd = counts.ravel()[self.places]
        self.in_view = int(crowd.sum())
        # Crowded cells are darker, so that a million points show their density and not one flat patch.
        depth = np.log(crowd, dtype=np.float32) / np.log(np.float32(max(2, 3 * self.in_view / max(1, len(crowd)))))
        self._alpha = (140 + 116 * depth.clip(0, 1)).astype(np.uint32)

    def image(self, colors: Pixels, pale: Bools) -> QImage:
        pixels = np.zeros(self.shape, dtype=np.uint32)
        alpha = np.where(pale, self._alpha // 3, self._alpha) if pale.any() else self._alpha
        pixels.ravel()[self.places] = faded(colors, alpha)
        return to_image(pixels[1:-1, 1:-1])


def outline_width(radius: float) -> float:
    """Of a hollow point."""
    return 0.33 * radius


def ring_image(radius: float, stroke: QPen, ratio: float) -> QImage:
    """Around its middle pixel. Copying it is several times quicker than drawing a ring."""
    side = 2 * ceil((radius + stroke.widthF()) * ratio) + 1
    image = blank_image(side, side, ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(stroke)
        painter.drawEllipse(QPointF(side, side) / (2 * ratio), radius, radius)
    return image


@lru_cache(maxsize=128)
def _stamp(shape: int, hollow: bool, radius: float, reach: int) -> tuple[Ints, Ints, Pixels]:
    """The rows, columns and opacities (1…256) of the pixels that a symbol covers."""
    side = 2 * reach + 1
    image = blank_image(side, side)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = outline_width(radius) if hollow else 0
        painter.setPen(pen("black", width))
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else Qt.BrushStyle.SolidPattern)
        draw_symbol(painter, side / 2, side / 2, shape, radius - width / 2)
    alpha = np.frombuffer(image.constBits(), dtype=np.uint32).reshape(side, side) >> 24
    rows, columns = np.nonzero(alpha > 16)
    return rows, columns, alpha[rows, columns] + 1


def stamped(spots: Floats, size: tuple[int, int], colors: Pixels, shapes: Ints, hollow: Bools, radius: float) -> QImage:
    """An image of (width, height) with a symbol at each of the (m, 2) pixel positions."""
    width, height = size
    reach = ceil(1.45 * radius)
    # A symbol farther out than `reach` is put where all of it is cut off.
    margin = 2 * reach + 1
    stride = width + 2 * margin
    pixels = np.zeros((height + 2 * margin, stride), dtype=np.uint32)
    x, y = (spots + (margin - reach)).clip(0, (width + margin, height + margin)).astype(np.intp).T
    corners = y * stride + x
    shapes = np.where(shapes < 0, 0, shapes % SHAPE_COUNT)
    kinds = shapes + SHAPE_COUNT * hollow
    groups = []
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        members = np.flatnonzero(kinds == kind)
        own = colors[members, None]
        stamp = _stamp(kind % SHAPE_COUNT, kind >= SHAPE_COUNT, radius, reach)
        # A cluster's points mostly share one color, which then is faded only once.
        groups.append((corners[members, None], own[:1] if (own == own[0]).all() else own, *stamp))
    # Soft edges go down first, or they would punch pale holes in the points beneath.
    for low, high in ((0, 110), (110, 220), (220, 256)):
        for starts, own, rows, columns, alpha in groups:
            part = (low < alpha) & (alpha <= high)
            pixels.ravel()[starts + (rows * stride + columns)[part]] = faded(own, alpha[part])
    return to_image(pixels[margin:-margin, margin:-margin])
