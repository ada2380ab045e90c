import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_samples

from explorer.core import row_distances
from explorer.core.arrays import first_copies
from explorer.core.dbscan.growth import dbscan
from explorer.core.dbscan.neighbors import Sites
from explorer.core.distances import by_differences
from explorer.core.linkage.diameter import diameter
from explorer.core.linkage.points import link
from explorer.core.lower_bounds import ExactBounds, ProductBounds, RoundedBounds, TabledBounds, for_several_passes
from explorer.core.near_neighbors import nearest_neighbors, suits_a_tree
from explorer.core.row_distances import RowDistances
from explorer.core.silhouette import silhouettes
from tests.core.linkage.shapes import WIDE

METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev"}
SHAPES = WIDE | {
    "answers": lambda rng: rng.integers(2, size=(400, 14)).astype(float),
    "tiny": lambda rng: 1e-100 * rng.normal(size=(400, 12)),
    "huge": lambda rng: 1e100 * rng.normal(size=(400, 130)),
    "one far row": lambda rng: np.insert(rng.normal(size=(399, 12)), 1, 1e60, axis=0),
    "plane": lambda rng: rng.normal(size=(400, 2)),
}


@pytest.fixture(params=SHAPES)
def points(request):
    return SHAPES[request.param](np.random.default_rng(1))


@pytest.mark.parametrize("metric", METRICS)
def test_distances_neighbors_and_diameter_agree_with_scipy(points, metric):
    distances, expected = RowDistances(points, metric), cdist(points, points, METRICS[metric])
    np.testing.assert_allclose(distances.among(np.arange(400)), expected, rtol=1e-12)
    assert diameter(points, metric) == pytest.approx(expected.max(), rel=1e-12, abs=0)
    for rows, lengths, found in nearest_neighbors(distances, 9):
        np.testing.assert_allclose(lengths, np.sort(expected[rows])[:, :9], rtol=1e-12)
        np.testing.assert_allclose(np.take_along_axis(expected[rows], found, axis=1), lengths, rtol=1e-12)
        assert np.array_equal(found[:, 0], np.arange(400)[rows])


@pytest.mark.parametrize("metric", [*METRICS, "cosine"])
def test_no_bound_passes_its_distance(points, metric):
    distances, rows = RowDistances(points + (metric == "cosine") * points.std(), metric), np.arange(400)
    exact = distances.pairs(rows.repeat(400), np.tile(rows, 400)).reshape(400, 400)
    if distances.is_by_squares:
        kinds = [ProductBounds(distances, np.float32), ProductBounds(distances, np.float64)]
    else:
        kinds = [RoundedBounds(distances, at_once) for at_once in (64, 8)]
    for bounds in kinds:
        for some, block in bounds.in_blocks(rows):
            assert (block <= bounds.limit(exact[some])).all()
            assert (bounds.least_length(block) <= exact[some]).all()


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev"])
def test_a_table_gives_the_same_bounds_however_they_are_overwritten(points, metric):
    distances, shuffled = RowDistances(points, metric), np.random.default_rng(0).permutation(400)
    for bounds in ExactBounds(distances), RoundedBounds(distances, 8), RoundedBounds(distances, 64):
        table = TabledBounds(bounds)
        for others in slice(None), slice(150), shuffled:
            expected = np.vstack([block for _, block in bounds.in_blocks(shuffled, others)])
            for some, block in table.in_blocks(shuffled, others):
                np.testing.assert_array_equal(block, expected[some], strict=True)
                block[:] = table.never


def test_many_points_get_no_table_of_bounds():
    bounds = RoundedBounds(RowDistances(np.random.default_rng(0).normal(size=(8_000, 40)), "manhattan"), 64)
    assert for_several_passes(bounds) is bounds


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev"])
@pytest.mark.parametrize("columns", [40, 150])
def test_single_linkage_of_far_clusters_in_many_columns_agrees_with_scipy(metric, columns):
    rng = np.random.default_rng(columns)
    points = rng.normal(size=(500, columns)) + 9 * rng.normal(size=(12, columns))[rng.integers(12, size=500)]
    np.testing.assert_allclose(link(points, "single", metric), linkage(points, "single", METRICS[metric]), rtol=1e-9)


@pytest.mark.parametrize("share", [0.02, 0.1, 0.4])
def test_dbscan_agrees_with_scikit_learn(points, share):
    distances = cdist(points, points)
    reach = 1.000001 * np.quantile(distances, share)
    expected = DBSCAN(reach, min_samples=20, metric="precomputed").fit(distances)
    growth = dbscan(Sites.of(points), reach, 20)
    assert np.array_equal(np.flatnonzero(growth.core), expected.core_sample_indices_)
    assert np.array_equal(growth.labels, expected.labels_)


@pytest.mark.parametrize("columns", [1, 2, 7, 33, 300])
def test_copies_are_found_wherever_they_stand(columns):
    rng = np.random.default_rng(columns)
    which = rng.integers(40, size=333)
    points = (rng.normal(size=(40, columns)) + 1e17 * (np.arange(columns) == 1))[which]
    expected = [which.tolist().index(each) for each in which]
    assert first_copies(points).tolist() == first_copies(np.asfortranarray(points)).tolist() == expected


def test_silhouettes_agree_with_scikit_learn(points):
    labels = np.random.default_rng(2).integers(4, size=400) * 2
    expected = silhouette_samples(cdist(points, points), labels, metric="precomputed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(row_distances, "_CACHE_BYTES", 10_000)
        np.testing.assert_allclose(silhouettes(RowDistances(points), labels), expected, atol=1e-10)


@pytest.mark.parametrize("columns", [6, 40])
def test_columns_that_follow_a_curve_are_searched_by_a_tree_with_the_same_result(columns):
    rng = np.random.default_rng(columns)
    along = rng.uniform(0, 20, (4_000, 1))
    points = np.sin(along * rng.uniform(0.2, 1, columns) + rng.uniform(0, 6, columns))
    points += rng.normal(0, 0.003, points.shape)
    assert suits_a_tree(points, "euclidean", searched_once=True)
    assert not suits_a_tree(rng.normal(size=points.shape), "euclidean", searched_once=True)
    for method in ("single", "average", "ward"):
        np.testing.assert_allclose(link(points, method), linkage(points, method), rtol=1e-9)
    assert np.array_equal(dbscan(Sites.of(points), 0.04, 5).labels, DBSCAN(0.04, min_samples=5).fit(points).labels_)


@pytest.mark.parametrize("metric", METRICS)
def test_many_coordinates_are_measured_in_parts(metric):
    points = np.random.default_rng(0).normal(size=(1_300, 784))
    expected = cdist(points[:3], points, METRICS[metric])
    np.testing.assert_allclose(by_differences(points[:3], points, metric), expected, rtol=1e-12)
