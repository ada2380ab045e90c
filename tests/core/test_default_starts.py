"""The default starts on generated data, beside scikit-learn's defaults."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from explorer.core.em.fit import em
from explorer.core.em.merging import merged_to
from explorer.core.errors import InputError
from explorer.core.kmeans.fit import kmeans
from explorer.core.shapes import generate
from tests.mixtures import mixture, separate_blobs


def test_kmeans_misses_the_best_known_error_a_quarter_as_often_as_scikit_learn():
    errors = []
    for seed in range(60):
        points, k = mixture(seed)
        peer, thorough = (KMeans(k, n_init=starts, random_state=starts).fit(points).inertia_ for starts in (1, 15))
        errors.append([kmeans(points, k).sse, peer, thorough])
    errors = np.array(errors)
    ours, theirs, _ = (errors > 1.005 * errors.min(axis=1, keepdims=True)).sum(axis=0)
    assert theirs >= 12
    assert ours <= theirs / 4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_em_misses_the_best_known_likelihood_a_quarter_as_often_as_scikit_learn():
    scores = []
    for seed in range(30):
        points, k = mixture(seed, most_clusters=8)
        fit = em(points, k)
        assert not any(fit.collapsed)
        peer = GaussianMixture(k, random_state=0).fit(points)
        thorough = GaussianMixture(k, n_init=4, tol=1e-4, random_state=1).fit(points)
        scores.append([fit.log_likelihood / len(points), peer.score(points), thorough.score(points)])
    scores = np.array(scores)
    ours, theirs, _ = (scores < scores.max(axis=1, keepdims=True) - 0.01).sum(axis=0)
    assert theirs >= 6
    assert ours <= theirs / 4


@pytest.mark.parametrize("fit", [kmeans, em])
@pytest.mark.parametrize(("k", "size", "width"), [(6, 30, 1), (20, 25, 2), (12, 600, 2), (9, 40, 7)])
def test_separate_blobs_are_found_in_any_unit(fit, k, size, width):
    for seed, unit in enumerate((1e-7, 1e9)):
        points, classes = separate_blobs(k, size, width, seed)
        assert adjusted_rand_score(fit(unit * points, k).labels, classes) > 0.99


@pytest.mark.parametrize("fit", [kmeans, em])
@pytest.mark.parametrize("size", [5_000, 20_000, 41_000])
def test_a_small_far_cluster_is_found_among_more_points_than_the_trials_use(fit, size):
    points, classes = separate_blobs(3, size, 2, 0)
    few = np.random.default_rng(0).normal(900, 1, (12, 2))
    labels = fit(np.vstack([points, few]), 4).labels
    assert adjusted_rand_score(labels[:-12], classes) > 0.99
    assert (labels == labels[-1]).sum() == 12


def test_em_finds_small_groups_beside_a_large_one():
    for seed in range(4):
        points, classes = generate("unequal-sizes", 400, seed=seed)
        assert adjusted_rand_score(em(points, 3).labels, classes) > 0.95


def test_merging_rejoins_a_large_cluster_before_it_joins_two_small_ones():
    points, classes = generate("unequal-sizes", 400, seed=1)
    pieces = np.where(classes > 0, classes + 3, (points[:, 0] > 4.2) + 2 * (points[:, 1] > 5))
    assert adjusted_rand_score(merged_to(3, points, pieces), classes) == 1


@pytest.mark.parametrize("init", ["best", "kmeans++", "random"])
def test_a_collapsed_run_never_beats_a_sound_one(init):
    points = np.random.default_rng(3).normal(size=(24, 2)).round(1)
    runs = [em(points, 3, init="kmeans++", seed=seed) for seed in range(30)]
    assert max(runs, key=lambda run: run.log_likelihood).collapsed != [False] * 3, "a collapse must be tempting here"
    assert not any(em(points, 3, init=init, restarts=30).collapsed)


def test_em_refuses_too_many_columns_at_once():
    with pytest.raises(InputError, match="1,000 columns"):
        em(np.random.default_rng(0).random((3, 20_000)), 2)
