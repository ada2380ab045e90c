"""The numbers on an axis."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds
from explorer.views.plot.axes import AxesLayout, ticks
from explorer.views.theme import THEMES, Style


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [
        (1.7e9 - 100, 1.7e9 + 1_100, ["1,700,000,000", "1,700,000,500", "1,700,001,000"]),
        (-1e7, 5e7, ["0", "2×10⁷", "4×10⁷"]),
        (48.8561, 48.8567, ["48.8562", "48.8564", "48.8566"]),
    ],
)
def test_neighboring_ticks_are_told_apart(low, high, texts):
    assert [text for _, text in ticks(Axis(), low, high, 4)] == texts


@pytest.mark.parametrize("width", range(330, 900, 45))
@pytest.mark.parametrize(("middle", "span"), [(1_700, 0.0036), (1.7e9, 9_000), (-48.85612, 0.00031)])
def test_long_numbers_are_written_at_even_intervals(qapp, middle, span, width):
    bounds = Bounds(middle - span / 2, 0, middle + span / 2, 1)
    axes = AxesLayout.of(Plot((), bounds, Axis("x")), QRectF(0, 0, width, 200), bounds, Style(THEMES["light"]))
    written = [value for value, text in axes.x_ticks() if text]
    assert len(written) >= 2
    np.testing.assert_allclose(np.diff(written), written[1] - written[0], rtol=1e-4)
