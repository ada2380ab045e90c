"""Choose k, on data that is not an example."""

import numpy as np
import pytest

from explorer.labs.registry import lab_named
from tests.documents import scene_of
from tests.mixtures import separate_blobs


def chosen(source, lab, **settings):
    scene = scene_of(source, lab, chart="k", **settings)
    return lab_named(lab).facts(scene) | lab_named(lab).report(scene)


@pytest.mark.parametrize(
    ("lab", "k", "width"), [("kmeans", 2, 1), ("kmeans", 12, 2), ("kmeans", 21, 3), ("em", 4, 3), ("em", 10, 2)]
)
def test_the_range_grows_until_it_holds_the_best_k(lab, k, width):
    found = chosen(1e-3 * separate_blobs(k, 30, width, k)[0], lab)
    assert found["best_k"] == k
    assert k + 2 < found["ks"][-1] <= max(8, 2 * k)


def test_blobs_that_come_in_groups_are_not_taken_for_the_groups():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    centers = (corners[:, None] * 45 + corners * 12).reshape(-1, 2)
    points = centers.repeat(15, axis=0) + np.random.default_rng(0).normal(0, 0.5, (240, 2))
    assert chosen(points, "kmeans")["best_k"] == 16


@pytest.mark.parametrize("unit", [1e-4, 1e5])
def test_the_fixed_model_fits_its_sigma_for_each_k(unit):
    assert chosen(unit * separate_blobs(3, 60, 2, 1)[0], "em", covariance="fixed")["best_k"] == 3


def test_held_out_likelihood_passes_over_collapsed_fits():
    assert chosen("example:iris", "em")["best_k_by_held_out"] in (2, 3)


def test_a_column_that_flattens_every_fit_does_not_hide_the_best_k():
    points = separate_blobs(3, 50, 2, 2)[0]
    assert chosen(np.column_stack([points, points.sum(axis=1)]), "em")["best_k"] == 3


def test_overfitting_shows_as_halves_that_disagree():
    found = chosen(separate_blobs(4, 60, 2, 5)[0], "kmeans")
    agreement = dict(zip(found["ks"], found["agreement_by_k"], strict=True))
    assert agreement[4] == 1
    assert max(agreement[k] for k in range(5, 9)) < 0.85


def test_a_large_k_is_charted_beside_the_range_that_was_searched():
    found = chosen(separate_blobs(3, 40, 2, 0)[0], "kmeans", k=30)
    assert found["best_k"] == 3
    assert {1, 8, 29, 30, 31} <= set(found["ks"])


@pytest.mark.parametrize("lab", ["kmeans", "em"])
def test_two_points_are_enough(lab):
    assert chosen([[0, 0], [1, 1]], lab, k=1)["ks"] == [1, 2]


def test_the_fixed_model_looks_past_a_first_dip_and_stops_short_of_single_points():
    rng = np.random.default_rng(0)
    grid = 12 * np.column_stack(np.divmod(np.arange(16), 4)).repeat(20, axis=0) + rng.normal(size=(320, 2))
    assert chosen(grid, "em", covariance="fixed")["best_k"] == 16
    assert chosen(separate_blobs(3, 6, 2, 0)[0], "em", covariance="fixed")["best_k"] == 3


def test_groups_within_groups_are_charted_even_where_the_larger_ones_score_best():
    centers = (np.array([[0, 0], [0, 1], [1, 0], [1, 1]])[:, None] * 200 + [[0, 0], [10, 0], [5, 9]]).reshape(-1, 2)
    found = chosen(centers.repeat(20, axis=0) + np.random.default_rng(0).normal(size=(240, 2)), "kmeans")
    assert (found["best_k"], found["agreement_by_k"][11]) == (4, 1)


def test_repeated_answers_are_not_each_a_cluster():
    answers = np.random.default_rng(0).normal(2 + 4 * (np.arange(600) % 2)[:, None], 0.8, (600, 2)).round()
    assert chosen(answers, "kmeans")["best_k"] == 2
