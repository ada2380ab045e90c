"""Classical scaling, in which a large matrix takes another route than a small one."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from explorer.core import layout
from explorer.core.layout import classical_layout

RNG = np.random.default_rng(0)
COUNT = 420
ANGLES = np.linspace(0, 2 * np.pi, COUNT, endpoint=False)
FLAT = {
    "plane": RNG.normal(size=(COUNT, 2)),
    "ring": np.column_stack([np.sin(ANGLES), np.cos(ANGLES)]),
    "line": ANGLES[:, None],
    "one place": np.zeros((COUNT, 1)),
}


@pytest.mark.parametrize("shape", FLAT)
@pytest.mark.parametrize("unit", [1e-100, 1, 1e100])
def test_flat_points_are_found_exactly(shape, unit):
    points, exact = classical_layout(cdist(FLAT[shape], FLAT[shape]) * unit)
    assert exact
    np.testing.assert_allclose(pdist(points / unit), pdist(FLAT[shape]), atol=1e-6)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "sqeuclidean"])
def test_iteration_finds_the_picture_that_all_eigenvectors_give(metric, monkeypatch):
    points = RNG.normal(size=(COUNT, 6))
    distances = cdist(points, points, metric)
    found, exact = classical_layout(distances)
    monkeypatch.setattr(layout, "_MOST_AT_ONCE", COUNT)
    np.testing.assert_allclose(found, classical_layout(distances)[0], atol=1e-6)
    assert not exact


def test_points_all_equally_far_apart_get_an_inexact_picture():
    points, exact = classical_layout(1 - np.eye(COUNT))
    assert np.isfinite(points).all() and points.any() and not exact
