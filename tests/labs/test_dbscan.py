from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles, make_moons

from explorer.core.agreement import adjusted_rand_index
from explorer.core.dbscan.growth import dbscan
from explorer.core.dbscan.neighbors import Sites
from explorer.core.dbscan.reach import automatic_settings
from explorer.core.shapes import generate
from explorer.labs.dbscan.lab import LAB
from explorer.model.frame import Page
from explorer.model.marks import Points
from tests.documents import scene_of
from tests.mixtures import separate_blobs


def grown(points, reach, min_points):
    return dbscan(Sites.of(points), reach, min_points)


def automatic_labels(points):
    proposal = automatic_settings(Sites.of(points))
    return grown(points, proposal.reach, proposal.neighbors.min_points).labels


@given(
    st.integers(0, 10**6),
    st.integers(1, 260),
    st.integers(1, 4),
    st.floats(0.1, 4.4),
    st.integers(1, 24),
    st.booleans(),
)
def test_labels_and_core_points_are_scikit_learns(seed, count, width, reach, least, on_a_grid):
    points = np.random.default_rng(seed).normal(0, 2, (count, width))
    points = points.round() if on_a_grid else points
    growth, peer = grown(points, reach, least), DBSCAN(reach, min_samples=least, algorithm="kd_tree").fit(points)
    assert growth.labels.tolist() == peer.labels_.tolist()
    assert np.flatnonzero(growth.core).tolist() == peer.core_sample_indices_.tolist()
    reached = growth.parent != np.arange(count)
    assert growth.core[growth.parent[reached]].all()
    assert (growth.wave[growth.parent[reached]] == growth.wave[reached] - 1).all()

    assert (np.linalg.norm(points[growth.parent] - points, axis=1) <= reach + 1e-9).all()
    assert set(growth.wave[growth.labels >= 0].tolist()) == set(range(growth.waves))


def test_neither_repeats_nor_a_wide_reach_cost_pairs():
    stacks = np.repeat([[0.0, 0], [1, 1]], 45_000, axis=0)
    assert np.bincount(grown(stacks, 0.01, 5).labels).tolist() == [45_000] * 2
    assert not grown(np.random.default_rng(0).random((20_000, 2)), 2, 5).labels.any()


@pytest.mark.parametrize(("first", "step"), [(0, "0.1"), (1000, "0.1"), (-7, "0.003"), (1_700_000, "0.7")])
def test_a_point_at_exactly_the_reach_counts_for_decimals_too(first, step):
    points = np.array([[float(first + index * Decimal(step))] for index in range(40)])
    assert not grown(points, float(step), 3).labels.any()
    assert (grown(points, float(step) * 0.999, 3).labels == -1).all()


@pytest.mark.parametrize("seed", range(24))
def test_the_automatic_reach_finds_separate_clusters_at_any_size_and_in_any_unit(seed):
    rng = np.random.default_rng(seed)
    k, size, width = int(rng.integers(2, 13)), (15, 60, 500)[seed % 3], (1, 2, 2, 8)[seed % 4]
    points, classes = separate_blobs(k, size, width, seed)
    labels = automatic_labels(points * 10 ** rng.uniform(-8, 8))
    assert labels.max() + 1 == k
    assert adjusted_rand_index(labels, classes) > 0.95


@pytest.mark.parametrize("count", [200, 1_500])
@pytest.mark.parametrize("seed", range(4))
def test_chance_gaps_along_a_curve_do_not_cut_it(count, seed):
    moons = make_moons(count, noise=0.05, random_state=seed)
    for points, classes in (moons, make_circles(count, noise=0.03, factor=0.5, random_state=seed)):
        assert adjusted_rand_index(automatic_labels(points), classes) > 0.95


@pytest.mark.parametrize("count", [240, 2_000, 6_000])
def test_blobs_that_touch_come_out_without_fragments(count):
    assert automatic_labels(generate("blobs", count, seed=2)[0]).max() + 1 == 3


@pytest.mark.parametrize("seed", range(4))
def test_rounding_makes_no_clusters_and_stacks_of_repeats_do(seed):
    points, classes = separate_blobs(3, 400, 2, seed)
    assert adjusted_rand_index(automatic_labels((1.5 * points).round()), classes) > 0.95
    stacks = np.repeat(np.arange(2 + 2 * seed), np.arange(5, 7 + 2 * seed))
    assert adjusted_rand_index(automatic_labels(1e-5 * points[stacks]), stacks) == 1


@pytest.mark.parametrize("width", [2, 5])
def test_an_even_cloud_is_one_cluster(width):
    assert not automatic_labels(np.random.default_rng(0).random((800, width))).max()


@pytest.mark.parametrize("points", [[[1, 1]], [[1, 1]] * 9, [[0], [1]], [[0, 0], [0, 0], [3, 4]]])
def test_very_few_points_still_get_a_reach(points):
    assert 0 < automatic_settings(Sites.of(np.array(points, dtype=float))).reach < np.inf


@pytest.mark.parametrize("options", [[], ["--standardize"]])
def test_old_faithful_has_two_clusters(answer, options):
    assert answer("run", "dbscan", "example:faithful", *options)["clusters"] == 2


def test_a_given_reach_goes_with_five_points(answer):
    assert answer("run", "dbscan", "example:faithful", "--reach", 2.1)["min_points"] == 5


def test_changing_the_reach_keeps_the_min_points_on_the_form(launch):
    app = launch("example:faithful", "dbscan")
    shown = app.widget("minPts", QLineEdit).text()
    app.type("Radius ε", "2.2")
    assert app.widget("minPts", QLineEdit).text() == shown == "7"


def test_border_points_are_hollow(launch):
    app = launch([[0, 0], [1, 0], [1, 1], [2, 0], [9, 6]], "dbscan", reach=1, min_points=3)
    app.key("End")
    points = next(mark for mark in app.frame.stage.marks if isinstance(mark, Points))
    assert points.hollow(np.arange(5)).tolist() == [True, False, True, True, False]
    assert "border: 3" in [entry.text for entry in app.frame.stage.legend]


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


@pytest.mark.parametrize("copies", [2, 3, 5, 12, "bootstrap"])
def test_copies_of_rows_do_not_shatter_the_clusters(copies):
    for seed in range(3):
        points, classes = separate_blobs(3, 60, 2, seed)
        rows = np.random.default_rng(seed).choice(180, 500) if copies == "bootstrap" else np.arange(180).repeat(copies)
        labels = automatic_labels(points[rows])
        assert labels.max() + 1 == 3
        assert adjusted_rand_index(labels, classes[rows]) > 0.9


@pytest.mark.parametrize("spread", [0.5, 0.7, 0.8])
def test_answers_on_a_short_scale_form_their_groups(spread):
    classes = np.arange(600) % 2
    answers = np.random.default_rng(0).normal(2 + 4 * classes[:, None], spread, (600, 2)).round().clip(1, 7)
    assert adjusted_rand_index(automatic_labels(answers), classes) > 0.95


def test_sparse_rings_are_usually_parted_with_a_lower_min_points():
    rings = (generate("rings", 60, seed=seed) for seed in range(20))
    assert sum(adjusted_rand_index(automatic_labels(points), classes) == 1 for points, classes in rings) >= 14


def unequal_pair(kind, count, rng):
    classes = np.arange(count) % 2
    points = rng.normal(size=(count, 2))
    if kind == "side by side":
        return points * [5, 1] + classes[:, None] * [2, 9], classes
    return points * (1 + 3 * classes[:, None]) + classes[:, None] * [16, 0], classes


@pytest.mark.parametrize("kind", ["side by side", "tight and wide"])
def test_small_stretched_and_unequally_spread_groups_are_usually_found(kind):
    rng = np.random.default_rng(0)
    sets = [unequal_pair(kind, count, rng) for count in range(40, 240, 8)]
    assert sum(adjusted_rand_index(automatic_labels(points), classes) > 0.8 for points, classes in sets) >= 22


def test_a_small_cloud_is_seldom_cut_whatever_its_shape():
    rng = np.random.default_rng(0)
    clouds = [
        draw(size=(count, 2)) * [1, count % 5 + 1] for draw in (rng.normal, rng.random) for count in range(30, 240, 7)
    ]
    assert sum(automatic_labels(points).max() > 0 for points in clouds) <= 2


def test_groups_far_from_the_others_are_judged_alike():
    points, classes = generate("blobs", 400, 0.7)
    assert (
        adjusted_rand_index(automatic_labels(np.vstack([points, points + 1e9])), np.append(classes, classes + 3)) > 0.97
    )


def test_a_grid_is_one_cluster_with_its_corners():
    assert not automatic_labels(np.indices((20, 20), dtype=float).reshape(2, -1).T).any()


def test_a_slight_gap_parts_evenly_placed_points():
    grid = np.indices((14, 14)).reshape(2, -1).T + np.random.default_rng(0).normal(0, 0.03, (196, 2))
    right = grid[:, 0] > 6.5
    grid[right, 0] += 0.6
    assert adjusted_rand_index(automatic_labels(grid), right.astype(int)) == 1


def test_the_chart_of_a_large_table_waits_until_it_is_asked_for():
    scene = scene_of(np.random.default_rng(0).random((3_000, 2)), "dbscan", reach=0.03)
    assert isinstance(LAB.frame(replace(scene, later=lambda *_: None)).chart, Page)
    highest = KDTree(scene.data.points).query(scene.data.points, 5)[0].max()
    assert LAB.frame(scene).chart.marks[0].xy[-1].tolist() == [3_000, pytest.approx(highest)]


def test_a_cloud_in_one_column_is_seldom_split():
    clouds = (np.random.default_rng(seed).normal(size=(60 + 20 * seed, 1)) for seed in range(30))
    assert sum(automatic_labels(points).max() > 0 for points in clouds) <= 3
