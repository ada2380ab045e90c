"""The numbers on an axis."""

import pytest

from explorer.model.frame import Axis
from explorer.views.plot.axes import ticks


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
