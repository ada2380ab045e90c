"""The theorems of the scorecard, tried on random distances."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans

from explorer.core.axioms import proof
from explorer.core.axioms.functions import Clustering, Function
from explorer.core.axioms.least_error import best_of_restarts, optimum, relative_error
from explorer.core.axioms.partitions import all_partitions, canonical, partition_counts, recolored, together
from explorer.core.axioms.richness import can_reach, distances_for, reachable_count
from explorer.core.axioms.search import Push, search, with_cells
from explorer.core.axioms.trials import audit, breaking_factor, is_consistent, is_scale_invariant, try_change, try_scale
from explorer.core.distances import pairwise
from explorer.core.shapes import generate

LINKAGES = "single", "complete", "average", "median"
FUNCTIONS = [Function(method, *rule) for method in LINKAGES for rule in (("k", 2), ("distance", 3), ("fraction", 0.4))]
FUNCTIONS.append(Function("kmeans", "k", 2))
FOUR = np.array([[1.0, 0], [0, 6], [5, 6], [5, 12]])
seeds = st.integers(0, 10**6)


def each(functions):
    return pytest.mark.parametrize("function", functions, ids=lambda f: f"{f.method}-{f.rule}-{f.value}")


def symmetric(values):
    return np.triu(values, 1) + np.triu(values, 1).T


def random_distances(rng, most=16):
    """Half of the time they are full of ties, and they need not obey the triangle inequality."""
    count = rng.integers(3, most)
    tied = rng.integers(1, 60, (count, count)) // 8 * 1.1 + 0.1
    return symmetric(tied if rng.random() < 0.5 else rng.uniform(0.5, 10, (count, count)))


def legal_change(rng, before):
    shape = before.distances.shape
    push = symmetric(np.where(rng.random(shape) < 0.5, 0, rng.exponential(1, shape))) + 1
    return np.where(together(before.labels), before.distances / push, before.distances * push)


@each(list(filter(is_scale_invariant, FUNCTIONS)))
@given(seeds)
def test_proved_scale_invariance_survives_any_factor(function, seed):
    rng = np.random.default_rng(seed)
    before = function(random_distances(rng))
    assert np.array_equal(try_scale(function, before, 10 ** rng.uniform(-9, 9)).after.labels, before.labels)


@each([function for function in FUNCTIONS if not is_scale_invariant(function)])
def test_some_factor_always_breaks_the_distance_rule(function):
    for seed in range(10):
        before = function(random_distances(np.random.default_rng(seed)) * 10.0 ** (seed - 5))
        assert try_scale(function, before, breaking_factor(function, before)).verdict == "violated"


@each(FUNCTIONS)
def test_the_strip_counts_what_clustering_again_finds(function):
    before, factors = function(random_distances(np.random.default_rng(3))), np.geomspace(0.1, 10, 15)
    again = [function(factor * before.distances).labels.max() + 1 for factor in factors]
    assert function.clusters_when_scaled(before, factors).tolist() == again


@each(list(filter(is_consistent, FUNCTIONS)))
@given(seeds)
def test_proved_consistency_survives_any_legal_change(function, seed):
    rng = np.random.default_rng(seed)
    before = function(random_distances(rng))
    trial = try_change(function, before, legal_change(rng, before))
    assert trial.audit.legal
    assert np.array_equal(trial.after.labels, before.labels)


@each(FUNCTIONS)
def test_an_illegal_change_is_never_a_violation(function):
    rng = np.random.default_rng(0)
    for _ in range(10):
        before = function(random_distances(rng))
        first, second = pair = sorted(rng.choice(len(before.labels), 2, replace=False))
        wrong_way = 1.001 if before.labels[first] == before.labels[second] else 0.999
        changed = with_cells(legal_change(rng, before), np.array([pair]), before.distances[first, second] * wrong_way)
        trial = try_change(function, before, changed)
        assert (trial.verdict, trial.audit.offenders.tolist()) == ("not-applicable", [pair])


def test_shrinking_a_distance_to_zero_is_illegal():
    before = Clustering(pairwise(np.array([[0.0], [1], [9]])), np.array([0, 0, 1]))
    checked = audit(before, pairwise(np.array([[0.0], [0], [9]])))
    assert checked.offenders.tolist() == [[0, 1]]
    assert checked.tally.tolist() == [[1, 0, 0], [0, 1, 1]]


@each([*FUNCTIONS, *(Function(method, "fraction", alpha) for method in LINKAGES for alpha in (0.2, 0.25, 0.26, 1))])
def test_the_built_distances_reach_exactly_the_reachable_partitions(function):
    for count in range(2, 6):
        targets = all_partitions(count)
        reached = [np.array_equal(function(distances_for(function, target)).labels, target) for target in targets]
        assert reached == [can_reach(function, count, target.max() + 1) for target in targets]
        assert sum(reached) == reachable_count(function, count)


@each([*FUNCTIONS, Function("average", "fraction", 0.16)])
def test_random_distances_never_give_an_unreachable_partition(function):
    rng = np.random.default_rng(1)
    for _ in range(60):
        labels = function(random_distances(rng, 6) ** 4).labels
        assert can_reach(function, len(labels), labels.max() + 1)


def test_partitions_are_counted_and_listed_alike():
    assert partition_counts(6) == (0, 1, 31, 90, 65, 15, 1)
    assert len(np.unique(all_partitions(6), axis=0)) == 203
    assert all(np.array_equal(canonical(labels), labels) for labels in all_partitions(5))


def test_clusters_keep_the_color_of_the_one_that_they_overlap_most():
    assert recolored(np.array([0, 1, 1, 1, 2]), np.array([0, 0, 0, 0, 1])).tolist() == [2, 0, 0, 0, 1]


@pytest.mark.parametrize("method", LINKAGES[:3])
def test_linkage_functions_agree_with_scipy(method):
    distances = pairwise(np.random.default_rng(0).normal(size=(40, 2)))
    tree = linkage(squareform(distances), method)
    for rule, value, cut in (("k", 4, 4), ("distance", 0.9, 0.9), ("fraction", 0.2, 0.2 * distances.max())):
        expected = canonical(fcluster(tree, cut, "maxclust" if rule == "k" else "distance"))
        assert np.array_equal(Function(method, rule, value)(distances).labels, expected)


@given(seeds, st.integers(1, 6))
def test_the_kmeans_optimum_beats_every_other_partition(seed, k):
    points = np.random.default_rng(seed).normal(size=(6, 2))

    def error(labels):
        return sum(((points[labels == c] - points[labels == c].mean(axis=0)) ** 2).sum() for c in range(k))

    best = min((labels for labels in all_partitions(6) if labels.max() == k - 1), key=error)
    assert np.array_equal(optimum(pairwise(points), k), best)


@pytest.mark.parametrize("k", [1, 3, 4])
def test_restarts_on_distances_do_as_well_as_scikit_learn_on_points(k):
    points = generate("blobs", 90, seed=2)[0]
    distances = pairwise(points)
    error = relative_error(distances, best_of_restarts(distances, k, seed=0)) * distances.max() ** 2
    assert error == pytest.approx(KMeans(k, n_init=20, random_state=0).fit(points).inertia_, rel=0.01)


def test_a_luckier_restart_is_no_violation():
    distances = pairwise(generate("blobs", 30)[0])
    poor = Clustering(distances, np.arange(30) // 10)
    trial = try_change(Function("kmeans", "k", 3), poor, distances)
    assert (trial.verdict, trial.fluke) == ("not-found", True)


@each([function for function in FUNCTIONS if function.method != "single" or function.rule == "fraction"])
def test_the_search_finds_a_real_violation_whenever_one_pair_is_enough(function):
    found_any = False
    for points in [0.4 * FOUR, *np.random.default_rng(0).uniform(0, 8, (4, 7, 2))]:
        before = function(pairwise(points))

        def breaks(push, before=before):
            changed = with_cells(before.distances, push.pairs, push.values(before))
            return try_change(function, before, changed).verdict == "violated"

        if any(breaks(Push(np.array([pair]))) for pair in combinations(range(len(points)), 2)):
            *_, result = search(function, before, 0)
            assert len(result.found.pairs) == 1
            assert breaks(result.found)
            found_any = True
    assert found_any


def test_the_search_weakens_what_it_finds():
    function = Function("complete", "k", 2)
    before = function(pairwise(FOUR))
    *_, result = search(function, before, 0)
    assert result.found.pairs.tolist() == [[0, 1]]
    # It must fall below bc, which is 5.
    assert 4.7 < result.found.values(before)[0] < 5


def test_the_proof_in_round_numbers():
    argument = proof.in_round_numbers()
    assert [matrix[0, 1:].tolist() for matrix in argument.matrices] == [[1, 4, 4], [2, 2, 6], [0.5, 2, 6], [1, 4, 12]]


@given(seeds)
def test_the_argument_is_legal_from_any_two_matrices(seed):
    fine, coarse = (symmetric(values) for values in np.random.default_rng(seed).uniform(0.1, 10, (2, 4, 4)))
    argument = proof.argue(fine, coarse)
    _, _, shrunk, scaled = argument.matrices
    assert audit(Clustering(coarse, proof.COARSE), shrunk).legal
    assert np.array_equal(scaled, argument.factor * shrunk)
    assert audit(Clustering(fine, proof.FINE), scaled).legal
