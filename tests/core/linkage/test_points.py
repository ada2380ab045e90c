import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from explorer.core import lower_bounds, row_distances
from explorer.core.distances import pairwise
from explorer.core.errors import InputError, TooManyPoints
from explorer.core.linkage import listed, spanning, table
from explorer.core.linkage import points as routes
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.matrix import link_matrix
from explorer.core.linkage.members import Members
from explorer.core.linkage.plain import link_plainly
from explorer.core.linkage.points import METHOD_TITLES, NEED_CENTROIDS, link
from explorer.core.linkage.rounds import merge_along_chains
from explorer.core.row_distances import RowDistances
from tests.core.linkage.shapes import TIE_FREE, TIED, WIDE

ROUNDS = ("single", "complete", "average", "ward")
METRICS = {"euclidean": "euclidean", "manhattan": "cityblock", "chebyshev": "chebyshev", "cosine": "cosine"}

lattice_points = st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=1, max_size=16)


def same(ours, expected):
    np.testing.assert_allclose(ours, expected, rtol=1e-9, atol=0)


def by_fast_routes(points, method, metric="euclidean"):
    """The routes for many points, taken for a few."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "FEW", 3)
        patch.setattr(spanning, "_FEW", 7)
        patch.setattr(routes, "_table_is_quicker", lambda clusters: np.count_nonzero(clusters.counts) < 5)
        return link(points, method, metric)


def by_wide_routes(points, method, metric="euclidean"):
    """The routes for many points in many columns, taken for a few with columns of zeros added."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lower_bounds, "_WORTHWHILE", 0)
        patch.setattr(row_distances, "_CACHE_BYTES", 1_000)
        patch.setattr(routes, "_FEWEST_FOR_LISTS", 9)
        patch.setattr(listed, "_FEWEST_LISTED", 6)
        patch.setattr(table, "_WORTH_SHRINKING", 4)
        return link(np.pad(points, ((0, 0), (0, 9))), method, metric)


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("single", [1, 2, 4, 8]),
        ("complete", [1, 3, 7, 15]),
        ("average", [1, 2.5, 5.667, 12.25]),
        ("median", [1, 2, 6, 12]),
        ("centroid", [1, 2.5, 5.667, 12.25]),
        ("ward", [1, 2.887, 6.940, 15.495]),
    ],
)
def test_worked_heights_on_a_line(method, heights):
    assert link([[0], [1], [3], [7], [15]], method)[:, 2] == pytest.approx(heights, abs=1e-3)


@pytest.mark.parametrize("shape", TIE_FREE)
@pytest.mark.parametrize("method", [*ROUNDS, "centroid"])
def test_agrees_with_scipy(method, shape):
    points = TIE_FREE[shape](1_300, np.random.default_rng(3))
    same(link(points, method), linkage(points, method))


@pytest.mark.parametrize("shape", WIDE)
@pytest.mark.parametrize("method", [*ROUNDS, "centroid"])
def test_many_columns_agree_with_scipy(method, shape):
    points = WIDE[shape](np.random.default_rng(8))
    for metric in ["euclidean"] if method in NEED_CENTROIDS else ["euclidean", "manhattan"]:
        same(link(points, method, metric), linkage(pdist(points, METRICS[metric]), method))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
@pytest.mark.parametrize("method", ["complete", "average"])
def test_merges_from_lists_of_neighbors_agree_with_scipy(method, metric, monkeypatch):
    monkeypatch.setattr(routes, "_FEWEST_FOR_LISTS", 9)
    points = np.random.default_rng(2).standard_t(3, (700, 12))
    points = np.vstack([points, points[:90], points[:20]])
    expected = linkage(pdist(points, METRICS.get(metric, metric)), method)[:, 2]
    np.testing.assert_allclose(link(points, method, metric)[:, 2], expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("count", [60, 500, 1_100])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_other_metrics_agree_with_scipy(method, metric, count):
    points = np.random.default_rng(4).normal(size=(count, 3))
    same(link(points, method, metric), linkage(pdist(points, METRICS[metric]), method))


@pytest.mark.parametrize("method", METHOD_TITLES)
@given(points=lattice_points, metric=st.sampled_from(list(METRICS)))
def test_ties_fall_as_in_the_plain_method(method, points, metric):
    points, metric = np.array(points, dtype=float), "euclidean" if method in NEED_CENTROIDS else metric
    expected = link_plainly(method, pairwise(points, metric), points)
    same(link(points, method, metric), expected)
    same(by_fast_routes(points, method, metric), expected)
    same(by_wide_routes(points, method, metric), expected)


@pytest.mark.parametrize("shape", TIED)
@pytest.mark.parametrize("method", ROUNDS)
def test_fast_routes_keep_the_tie_rules(method, shape):
    points = TIED[shape](250, np.random.default_rng(5))
    for metric in ["euclidean"] if method == "ward" else METRICS:
        points = points + 3.25 if metric == "cosine" else points
        expected = link(points, method, metric)
        same(by_fast_routes(points, method, metric), expected)
        same(by_wide_routes(points, method, metric), expected)


def ward_by_table(points):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "_centroids_pay", lambda distances: False)
        patch.setattr(table, "_WORTH_SHRINKING", 4)
        patch.setattr(table, "_CELLS_AT_ONCE", 0)
        return link(points, "ward")


@pytest.mark.parametrize("shape", TIED)
def test_ward_on_a_table_keeps_the_tie_rules(shape):
    points = TIED[shape](250, np.random.default_rng(5))
    same(ward_by_table(points), link(points, "ward"))


def test_ward_in_hundreds_of_columns_agrees_with_scipy():
    points = np.random.default_rng(3).normal(size=(1_050, 401))
    same(link(points, "ward"), linkage(points, "ward"))


@pytest.mark.parametrize("shape", TIED)
@pytest.mark.parametrize("method", ["complete", "average"])
def test_mutual_merges_on_a_table_keep_the_tie_rules(method, shape):
    distances = pairwise(TIED[shape](36, np.random.default_rng(7)), "manhattan")
    same(link_matrix(distances, method), link_plainly(method, distances, None))


@pytest.mark.parametrize("method", METHOD_TITLES)
def test_units_and_offsets_change_no_merge(method):
    points = TIED["shuffled grid"](450, np.random.default_rng(6))
    expected = link(points, method)
    same(link(points + 1e12, method), expected)
    for scale in (0.1, 1e-200, 1e200):
        same(link(points * scale, method), expected * [1, 1, scale, 1])


@pytest.mark.parametrize("method", METHOD_TITLES)
@pytest.mark.parametrize("count", [1, 2, 500])
def test_equal_points_merge_at_zero_in_row_order(method, count):
    merges = link(np.full((count, 2), 7.0), method)
    assert merges[:, 2].tolist() == [0] * (count - 1)
    assert merges[1:, 0].tolist() == list(range(2, count))


def test_a_chain_of_100_000_grows_one_point_at_a_time():
    points = TIE_FREE["chain"](100_000, None)
    merges = link(points)
    assert np.array_equal(merges[:, 3], np.arange(2, 100_001))
    same(merges[:, 2], np.diff(points[:, 0]))


@pytest.mark.parametrize("method", ["single", "complete", "median"])
@given(seed=st.integers(0, 999))
def test_methods_that_pick_by_rank_ignore_an_increasing_function(method, seed):
    distances = pairwise(np.random.default_rng(seed).integers(0, 6, (12, 2)).astype(float))
    expected = link_matrix(distances, method)
    expected[:, 2] **= 3
    same(link_matrix(distances**3, method), expected)


@pytest.mark.parametrize("method", NEED_CENTROIDS)
def test_means_need_euclidean_distance(method):
    with pytest.raises(InputError, match="Euclidean"):
        link(np.eye(3), method, "manhattan")


@pytest.mark.parametrize(
    ("method", "columns", "limit"),
    [
        ("single", 2, 1_000_000),
        ("single", 3, 100_000),
        ("ward", 3, 20_000),
        ("average", 2, 20_000),
        ("median", 2, 2_000),
    ],
)
def test_too_many_points_are_refused_with_the_limit(method, columns, limit):
    with pytest.raises(TooManyPoints, match=f"{limit:,}"):
        link(np.zeros((limit + 1, columns)), method)


@pytest.mark.parametrize("columns", [1, 9])
@pytest.mark.parametrize("method", [*ROUNDS, "centroid"])
def test_points_that_all_but_coincide_merge_as_in_the_plain_method(method, columns):
    rng = np.random.default_rng(columns)
    points = rng.uniform(2, 4, (4, columns))[np.arange(40) % 7 % 4] * (1 + rng.normal(0, 1e-10, (40, columns)))
    same(link(points, method), link_plainly(method, pairwise(points), points))


@pytest.mark.parametrize("method", ["ward", "average", "complete"])
@pytest.mark.parametrize("seed", range(4))
def test_ever_wider_gaps_merge_as_in_scipy(method, seed):
    rng = np.random.default_rng(seed)
    points = (1.02 ** np.arange(300))[:, None] * (1 + rng.normal(0, 0.002 * seed, (300, 2)))
    same(by_fast_routes(points, method), linkage(points, method))


@pytest.mark.parametrize("shape", TIED | TIE_FREE)
@pytest.mark.parametrize("method", ["ward", "average", "complete"])
def test_a_sweep_along_chains_makes_only_merges_that_belong(method, shape):
    points = np.unique((TIED | TIE_FREE)[shape](200, np.random.default_rng(9)), axis=0)
    weights = np.ones(len(points))
    clusters = (
        Centroids(points, weights, method) if method == "ward" else Members(RowDistances(points), weights, method)
    )
    pairs, _ = merge_along_chains(clusters, np.arange(len(points)))
    merges, lowest = link(points, method), list(range(len(points)))
    expected = set()
    for first, second in merges[:, :2].astype(int):
        expected.add(tuple(sorted((lowest[first], lowest[second]))))
        lowest.append(min(lowest[first], lowest[second]))
    assert set(map(tuple, pairs.tolist())) <= expected
