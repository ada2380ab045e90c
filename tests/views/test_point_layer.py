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


@pytest.mark.parametrize("progress", [0.1, 0.25, 0.6])
def test_a_transition_blends_the_colors_and_leaves_unchanged_points_alone(qapp, progress):
    xy, view = np.array([[0.25, 0.5], [0.75, 0.5]]), Viewport(QRectF(0, 0, 100, 100), Bounds(0, 0, 1, 1))
    theme = THEMES["light"]
    before, after = (
        PointLayer(Points(xy, np.array(inks).__getitem__), view, Style(theme), 1.0, None) for inks in ([0, 0], [0, 1])
    )
    image = QImage(100, 100, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        after.paint(painter, before, progress)
    kept, changed = (image.pixelColor(x, 50).toTuple()[:3] for x in (25, 75))
    np.testing.assert_allclose(kept, theme.palette[0], atol=2)
    np.testing.assert_allclose(changed, (1 - progress) * theme.palette[0] + progress * theme.palette[1], atol=3)


@pytest.mark.parametrize("ratio", [1, 1.25, 2])
@pytest.mark.parametrize("count", [40, 300, 2_000])
def test_an_image_that_is_patched_in_a_drag_is_the_one_that_would_be_drawn_afresh(qapp, count, ratio):
    rng, layer = np.random.default_rng(count), None
    view = Viewport(QRectF(7, 11, 300, 200), Bounds(0, 0, 1, 1))
    xy, inks = rng.uniform(0, 1, (count, 2)), rng.integers(-1, 4, count)
    for _ in range(8):
        xy, inks = xy.copy(), inks.copy()
        xy[0], inks[rng.integers(count)] = rng.choice([0.001, 0.999, rng.uniform()], 2), rng.integers(4)
        mark = Points(xy, inks.__getitem__, ringed=lambda rows: rows % 40 == 0, hollow=lambda rows: rows % 7 == 1)
        layer = PointLayer(mark, view, STYLE, ratio, layer)
        patched, afresh = (pixels(each) for each in (layer, PointLayer(mark, view, STYLE, ratio, None)))
        assert np.abs(patched - afresh).max() <= 2


def pixels(layer):
    image = layer._image
    return np.frombuffer(image.constBits(), np.uint8).astype(int)
