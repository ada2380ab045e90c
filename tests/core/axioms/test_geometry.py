import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.axioms.functions import Clustering, Function
from explorer.core.axioms.geometry import Embedding, dragged, fitted, freedom, legal_region, sketched, squeezed
from explorer.core.axioms.trials import audit
from explorer.core.distances import pairwise

FOUR = np.array([[1.0, 0], [0, 6], [5, 6], [5, 12]])


def layout_of(points):
    return Embedding(pairwise(points), points[:, :2])


@given(st.integers(0, 10**6), st.floats(0.05, 1), st.floats(1, 3), st.sampled_from([None, 0, 1]), st.booleans())
def test_the_sliders_are_always_legal_and_an_exact_picture_is_exact(seed, shrink, stretch, only, scrambled):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(14, 2)) + 1e6
    start = layout_of(points)
    labels = np.arange(14) % 3 if scrambled else Function("average", "k", 3)(start.distances).labels
    layout, _ = squeezed(start, points, labels, shrink, stretch, only)
    assert audit(Clustering(start.distances, labels), layout.distances).legal
    if layout.exact:
        np.testing.assert_allclose(pairwise(layout.plane), layout.distances, rtol=1e-6)
    for cluster in range(3):
        inside = np.ix_(labels == cluster, labels == cluster)
        factor = shrink if only in (None, cluster) else 1
        np.testing.assert_allclose(layout.distances[inside], factor * start.distances[inside])


def test_shrinking_spreads_the_clusters_just_as_far_as_it_must():
    points = np.array([[0.0, 0], [2, 0], [10, 0], [12, 0]])
    layout, spread = squeezed(layout_of(points), points, np.array([0, 0, 1, 1]), 0.5, 1, None)
    assert spread == pytest.approx(1.1)
    assert layout.distances[0, 3] == pytest.approx(12)


def test_clusters_with_one_centroid_are_changed_in_the_matrix():
    ring = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
    points = np.vstack([ring, 5 * ring])
    layout, spread = squeezed(layout_of(points), points, np.arange(8) // 4, 0.5, 2, None)
    assert (spread, layout.exact, layout.distances[0, 4]) == (None, False, 8)


def test_a_drag_keeps_the_columns_that_are_not_shown():
    points = np.random.default_rng(0).normal(size=(6, 4))
    moved = dragged(layout_of(points), np.array([1, 4]), np.array([[1.0, 2], [-3, 0]]))
    points[[1, 4], :2] += [[1, 2], [-3, 0]]
    np.testing.assert_allclose(moved.distances, pairwise(points), atol=1e-12)


@pytest.mark.parametrize("width", [2, 3])
def test_the_shaded_region_is_where_every_pair_passes(width):
    points = np.random.default_rng(1).uniform(0, 10, (7, width))
    before = Function("complete", "k", 3)(pairwise(points))
    now, _ = squeezed(layout_of(points), points, before.labels, 0.6, 1.1, None)
    xs, ys = np.linspace(-6, 16, 23), np.linspace(-6, 16, 19)
    for row in (0, 3, 5):
        offsets = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 1, 2) - now.plane[row]
        legal = [audit(before, dragged(now, np.array([row]), offset).distances).legal for offset in offsets]
        assert any(legal)
        assert legal_region(before, now, row, xs, ys).ravel().tolist() == legal


def test_a_point_among_its_mates_cannot_move():
    points = np.array([[0.0, 0], [2, 0], [1, 2], [1, 0.7], [1, 30]])
    assert (freedom(points, np.array([0, 0, 0, 0, 1])) > 0).tolist() == [True, True, True, False, True]


def test_a_picture_is_exact_only_if_the_plane_holds_it():
    moved = FOUR + np.array([[0, 0], [1, -3], [0, 0], [0, 0]])
    layout = fitted(pairwise(moved), FOUR)
    assert layout.exact
    np.testing.assert_allclose(pairwise(layout.plane), pairwise(moved), atol=1e-9)
    assert np.abs(layout.plane - moved).max() < 1.5
    tetrahedron = 1 - np.eye(4)
    assert not fitted(tetrahedron, FOUR).exact
    assert not sketched(tetrahedron, np.arange(4), FOUR).exact
