import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from explorer.model.geometry import Bounds
from explorer.model.marks import Points
from explorer.views.plot.point_layer import PointLayer
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import THEMES, Style

STYLE = Style(THEMES["light"])
VIEW = Viewport(QRectF(0, 0, 400, 400), Bounds(0, 0, 1, 1))


def picture(layer):
    image = QImage(400, 400, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill("white")
    with QPainter(image) as painter:
        layer.paint(painter)
    return image


@pytest.mark.parametrize("count", [10, 2_000, 60_000])
def test_every_way_of_drawing_puts_a_point_in_its_place_and_color(qapp, count):
    xy = np.random.default_rng(0).uniform(0, 0.4, (count, 2))
    xy[3] = 0.8025, 0.7525
    layer = PointLayer(Points(xy, lambda rows: (rows == 3) * 2), VIEW, STYLE, 1, None)
    red, green, blue, _ = picture(layer).pixelColor(321, 99).toTuple()
    assert green > blue > red
    assert picture(layer).pixelColor(321, 300).name() == "#ffffff"
    assert layer.row_near(QPointF(322, 100)) == 3
    assert layer.row_near(QPointF(321, 300)) is None


def test_only_the_points_that_show_are_given_a_color(qapp):
    asked = []
    xy = np.random.default_rng(0).uniform(-1, 1, (500_000, 2))
    picture(PointLayer(Points(xy, lambda rows: asked.append(rows) or rows % 3), VIEW, STYLE, 1, None))
    assert len(asked[0]) <= 200 * 200
    assert (xy[asked[0]] >= 0).all()
