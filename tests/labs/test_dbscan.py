import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint
from sklearn.cluster import DBSCAN

from explorer.core import dbscan as core
from explorer.core.errors import InputError


@given(
    st.integers(0, 10**6), st.integers(1, 120), st.integers(1, 3), st.floats(0.1, 2.2), st.integers(1, 8), st.booleans()
)
def test_labels_and_core_points_are_scikit_learns(seed, count, width, reach, least, on_a_grid):
    points = np.random.default_rng(seed).normal(0, 2, (count, width))
    points = points.round() if on_a_grid else points
    growth, peer = core.dbscan(points, reach, least), DBSCAN(reach, min_samples=least, algorithm="kd_tree").fit(points)
    assert growth.labels.tolist() == peer.labels_.tolist()
    assert np.flatnonzero(growth.core).tolist() == peer.core_sample_indices_.tolist()
    reached = growth.parent != np.arange(count)
    assert growth.core[growth.parent[reached]].all()
    assert (growth.wave[growth.parent[reached]] == growth.wave[reached] - 1).all()


def test_too_many_pairs_are_refused_before_they_are_stored():
    with pytest.raises(InputError, match="10,000,000 pairs"):
        core.dbscan(np.random.default_rng(0).random((5_000, 2)), 2, 5)


@pytest.mark.parametrize("example", ["moons", "rings"])
def test_the_automatic_reach_separates_curved_shapes(answer, example):
    result = answer("run", "dbscan", f"example:{example}")
    assert result["clusters"] == 2
    assert result["ari"] > 0.9


@pytest.mark.parametrize(("example", "clusters"), [("outliers", 2), ("unequal-spreads", 3)])
def test_stray_points_do_not_widen_the_automatic_reach(answer, example, clusters):
    assert answer("run", "dbscan", f"example:{example}")["clusters"] == clusters


def test_dragging_the_reach_down_turns_points_into_noise(launch):
    app = launch("example:moons", "dbscan")
    app.key("End")
    noise = (app.scene.record.growth.labels < 0).sum()
    chart, grip = app.handle("reach")
    app.drag(chart, grip, QPoint(grip.x(), app.at([0, app.scene.record.reach / 3], chart).y()))
    assert app.scene.at_end
    assert (app.scene.record.growth.labels < 0).sum() > noise
    assert "noise" in app.caption
