"""A small picture of some points, to know them by."""

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap

from explorer.model.dataset import Dataset
from explorer.model.frame import Tile
from explorer.model.geometry import Bounds
from explorer.model.marks import Points
from explorer.views.plot.gallery import paint_tile
from explorer.views.theme import Style, Theme

_SIDE = 128
_MOST_POINTS = 5_000


def thumbnail(data: Dataset, theme: Theme, pixel_ratio: float) -> QPixmap:
    plane = data.plane[:: 1 + len(data.plane) // _MOST_POINTS]
    points = Points(plane, lambda rows: np.zeros(len(rows), dtype=np.intp))
    tile = Tile([points], Bounds.around(plane, 0.1), equal=not data.projection.stretched)
    picture = QPixmap(QSize(_SIDE, _SIDE) * pixel_ratio)
    picture.setDevicePixelRatio(pixel_ratio)
    picture.fill(theme.color("paper"))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_tile(painter, QRectF(0, 0, _SIDE, _SIDE), tile, Style(theme))
    return picture
