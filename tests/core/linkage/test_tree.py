import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, cut_tree
from scipy.spatial.distance import squareform

from explorer.core.agreement import adjusted_rand_index
from explorer.core.distances import pairwise, prepared
from explorer.core.errors import InputError, TooFewPoints
from explorer.core.linkage.cuts import labels_after, made_for_k, made_within
from explorer.core.linkage.diameter import diameter
from explorer.core.linkage.plain import plain_looks, prim_looks
from explorer.core.linkage.points import link
from explorer.core.linkage.ties import rounded, rounded_one
from explorer.core.linkage.transforms import TRANSFORMS, transformed
from explorer.core.linkage.tree import MergeTree, Partition
from tests.core.linkage.shapes import SHAPES

seeds = st.integers(0, 999)


def tree_of(seed, method="average"):
    return MergeTree.of(link(np.random.default_rng(seed).random((20, 2)), method))


@given(seed=seeds, k=st.integers(1, 20))
def test_partitions_agree_with_scipy(seed, k):
    tree = tree_of(seed)
    expected, labels = cut_tree(tree.merges, k).ravel(), Partition(tree, made_for_k(tree.merges, k)).labels()
    assert np.array_equal(labels_after(tree.merges, 20 - k), expected)
    assert np.array_equal(labels[:, None] == labels, expected[:, None] == expected)
    assert set(labels) == set(range(k))


@given(seed=seeds)
def test_points_join_at_their_cophenetic_distance(seed):
    tree = tree_of(seed)
    heights = squareform(cophenet(tree.merges))
    assert [tree.heights[tree.joining(np.array([0, row]))] for row in range(1, 20)] == heights[0, 1:].tolist()
    assert tree.merges_of(7).tolist() == [merge for merge in range(19) if 7 in tree.rows(20 + merge)]


@given(seed=seeds)
def test_new_clusters_are_those_that_the_other_tree_lacks(seed):
    tree, other = tree_of(seed), tree_of(seed, "single")
    known = {frozenset(other.rows(node)) for node in range(20, 39)}
    assert tree.new_in(other).tolist() == [s for s in range(19) if frozenset(tree.rows(20 + s)) not in known]


def test_a_distance_cut_stops_at_the_first_merge_above_it():
    merges = link([[0, 0], [10, 0], [5, 9]], "centroid")
    assert [made_within(merges, r) for r in (9.5, 10 - 1e-13, 11)] == [0, 2, 2]
    assert adjusted_rand_index(labels_after(merges, made_for_k(merges, 2)), np.array([0, 0, 1])) == 1
    with pytest.raises(TooFewPoints):
        made_for_k(merges, 4)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_diameter_is_the_largest_distance(shape, metric):
    points = SHAPES[shape](200, np.random.default_rng(1)) + 0.25
    assert diameter(prepared(points, metric), metric) == pytest.approx(pairwise(points, metric).max(), 1e-10, 1e-12)


@pytest.mark.parametrize("corners", [3, 7, 6_001])
def test_diameter_of_many_points_on_a_circle(corners):
    angles = 2 * np.pi * (np.arange(6_001) % corners) / corners
    longest = 2 * np.cos(np.pi / corners / 2)
    assert diameter(np.column_stack([np.cos(angles), np.sin(angles)]), "euclidean") == pytest.approx(longest, 1e-11)


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms_keep_order_ties_and_zeros(name):
    distances = pairwise(np.random.default_rng(2).integers(0, 4, (12, 2)).astype(float))
    changed = transformed(distances, name)
    assert np.array_equal(*(np.unique(values, return_inverse=True)[1] for values in (distances, changed)))
    assert np.array_equal(changed == 0, distances == 0)


def test_distances_that_cannot_be_squared_are_refused():
    with pytest.raises(InputError, match="square"):
        transformed(np.array([[0, 1e-200], [1e-200, 0]]), "square")


def test_the_counters_count_what_the_methods_look_at():
    assert np.cumsum(range(8, 0, -1)).tolist() == [prim_looks(9, made) for made in range(1, 9)]
    assert np.cumsum([m * (m - 1) // 2 for m in range(9, 1, -1)]).tolist() == [plain_looks(9, s) for s in range(1, 9)]


def test_one_distance_is_rounded_as_many_are():
    rng = np.random.default_rng(0)
    distances = np.concatenate(
        [[0, 1, 1 + 2.0**-39, 2 - 2.0**-39], rng.uniform(size=200) * 10.0 ** rng.integers(-90, 90, 200)]
    )
    assert list(map(rounded_one, distances)) == rounded(distances).tolist()
