"""Clusters can be told apart, also by color-blind viewers, and text is drawn as it was typed."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QTextLayout
from PySide6.QtWidgets import QWidget

from explorer.views.pens import SHAPE_COUNT, symbol_path
from explorer.views.theme import THEMES, sized_font

CLUSTERS = 20
# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(rgb, vision="usual"):
    rgb = np.asarray(rgb, dtype=float) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = (linear @ np.transpose(VISIONS[vision])).clip(0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_twenty_clusters_and_the_gray_of_none_differ_in_color(theme):
    colors = cielab(theme.palette[theme.slots(np.arange(-1, CLUSTERS))])
    assert min(np.linalg.norm(first - second) for first, second in combinations(colors, 2)) > 19


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_clusters_of_one_shape_differ_strongly_in_color_for_every_viewer(theme, vision):
    colors = cielab(theme.palette[theme.slots(np.arange(CLUSTERS))], vision)
    assert np.linalg.norm(colors[SHAPE_COUNT:] - colors[:-SHAPE_COUNT], axis=1).min() > 30


def test_the_shapes_differ():
    assert all(symbol_path(one, 8) != symbol_path(other, 8) for one, other in combinations(range(SHAPE_COUNT), 2))


def glyphs_of(text, font):
    layout = QTextLayout(text, font)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return [glyph for run in layout.glyphRuns() for glyph in run.glyphIndexes()]


def test_every_font_draws_the_letters_that_were_typed(launch):
    widgets = [widget for widget in launch("example:iris").window.findChildren(QWidget) if widget.isVisible()]
    typed = "3x4,a->b,(−2)"
    for font in [sized_font(14), *(widget.font() for widget in widgets)]:
        assert glyphs_of(typed, font) == [glyph for letter in typed for glyph in glyphs_of(letter, font)]
