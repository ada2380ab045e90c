from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, HDBSCAN

from explorer.core.agreement import adjusted_rand_index
from explorer.core.dbscan.hdbscan import Hdbscan
from explorer.core.dbscan.neighbors import Neighbors, Sites
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.errors import TooManyPoints
from explorer.core.shapes import generate
from explorer.labs.hdbscan.lab import LAB
from tests.clouds import AWKWARD, cloud
from tests.documents import scene_of
from tests.mixtures import separate_blobs


def fitted(points, size, min_points):
    return Hdbscan.of(ReachabilityTree.of(Neighbors.of(Sites.of(points), min_points)), size)


@pytest.mark.parametrize("kind", ["blobs", "uniform", "lattice", "outlier", "tight"])
@pytest.mark.parametrize(("count", "width", "min_points"), [(60, 2, 4), (1_100, 2, 5), (1_050, 3, 30), (400, 12, 20)])
def test_the_tree_is_the_minimum_spanning_tree_of_mutual_reachability(kind, count, width, min_points):
    tree = ReachabilityTree.of(Neighbors.of(Sites.of(points := cloud(kind, count, width)), min_points))
    sites = tree.neighbors.sites.points
    core = np.sort(cdist(sites, points))[:, min_points - 1]
    reachability = np.triu(np.maximum(cdist(sites, sites), np.maximum.outer(core, core)), 1)
    np.testing.assert_allclose(tree.lengths, np.sort(minimum_spanning_tree(reachability).data), rtol=1e-9)
    assert tree.sizes[-1] == count


@pytest.mark.parametrize("seed", range(30))
def test_labels_are_scikit_learns_where_no_edges_tie(seed):
    rng = np.random.default_rng(seed)
    points, size = cloud("blobs", int(rng.integers(10, 300)), int(rng.integers(1, 6)), seed), int(rng.integers(2, 25))
    labels, peer = fitted(points, size, 1 + seed % 2).labels, HDBSCAN(size, 1 + seed % 2, copy=True).fit_predict(points)
    assert ((labels < 0) == (peer < 0)).all()
    assert len(set(zip(labels, peer, strict=True))) == len(set(labels)) == len(set(peer))


def test_with_ties_labels_are_nearly_always_scikit_learns():
    clouds = [cloud("blobs", 300, 2 + seed % 3, seed) for seed in range(15)]
    scores = [
        adjusted_rand_index(fitted(each, 15, 6).labels, HDBSCAN(15, 6, copy=True).fit_predict(each)) for each in clouds
    ]
    assert np.median(scores) > 0.99
    assert np.mean(scores) > 0.95


def test_a_case_to_check_on_paper():
    fit = fitted(np.array([[0.0], [1], [2], [6], [8], [30]]), 2, 1)
    assert fit.labels.tolist() == [0, 0, 0, 1, 1, -1]
    np.testing.assert_allclose(fit.stability[fit.clusters], [3 * (1 - 1 / 4), 2 * (1 / 2 - 1 / 4)])


def test_each_level_of_the_sweep_is_dbscans_core_points():
    scene = scene_of("example:densities", min_cluster_size=6)
    for step, reach in enumerate(scene.record.levels, 2):
        peer = DBSCAN(reach * (1 + 1e-9), min_samples=scene.record.neighbors.min_points).fit(scene.data.points)
        core = peer.core_sample_indices_
        kept = core[np.bincount(peer.labels_[core])[peer.labels_[core]] >= 6]
        labels = LAB.labels(replace(scene, step=step))
        assert np.flatnonzero(labels >= 0).tolist() == kept.tolist()
        assert adjusted_rand_index(labels[kept], peer.labels_[kept]) == 1


def test_a_branchs_area_is_its_stability():
    run = scene_of(generate("blobs", 50)[0], "hdbscan").record
    for outline in run.outlines:
        x, y = outline.corners.T
        assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(run.fit.stability[outline.branch])


def test_the_defaults_beat_scikit_learns_over_shapes_sizes_and_units():
    ours, peer = [], []
    for shape in ("blobs", "densities", "unequal-spreads", "stretched", "moons", "rings", "spirals"):
        for seed, count in enumerate((80, 300, 1_500)):
            points, classes = generate(shape, count, seed=seed)
            ours.append(adjusted_rand_index(LAB.labels(scene_of(points * 1e3**seed, "hdbscan")), classes))
            peer.append(adjusted_rand_index(HDBSCAN(copy=True).fit_predict(points), classes))
    assert np.mean(ours) > max(0.85, np.mean(peer))


def test_rounding_makes_no_clusters(answer):
    assert answer("run", "hdbscan", "example:faithful")["clusters"] == 2
    points, classes = generate("blobs", 3_000, 0.8)
    assert adjusted_rand_index(LAB.labels(scene_of(points.round(), "hdbscan")), classes) > 0.95


FEW = [[[1, 1]], [[1, 1]] * 9, [[0], [1]], [[0, 0], [0, 0], [3, 4]], [[0, 0]] * 8 + [[3, 4]] * 8]


@pytest.mark.parametrize("points", [*FEW, *(cloud(kind, 40, 3) for kind in AWKWARD)])
@pytest.mark.parametrize("settings", [{}, {"min_points": 1, "min_cluster_size": 2}, {"min_points": 200}])
def test_every_step_of_awkward_data_has_a_frame(points, settings):
    scene = scene_of(points, "hdbscan", **settings)
    assert np.isfinite(scene.record.fit.stability).all()
    for step in range(scene.trace.length):
        frame = LAB.frame(replace(scene, step=step, selection=(0,)))
        assert frame.chart.bounds.can_be_drawn


def test_stacks_of_repeats_are_clusters():
    assert LAB.labels(scene_of(FEW[-1], "hdbscan")).tolist() == [0] * 8 + [1] * 8


def test_too_many_points_are_refused():
    with pytest.raises(TooManyPoints, match="HDBSCAN has a limit of 100,000"):
        scene_of(np.zeros((100_001, 2)), "hdbscan")


def test_the_examples_show_what_they_claim(answer):
    assert answer("run", "hdbscan", "example:densities")["ari"] > 0.98
    points, classes = (data := scene_of("example:densities").data).points, data.classes
    for reach in np.geomspace(0.1, 3, 30):
        assert adjusted_rand_index(DBSCAN(reach, min_samples=4).fit_predict(points), classes) < 0.85
    assert answer("run", "hdbscan", "example:overlap")["ari"] + 0.3 < answer("run", "kmeans", "example:overlap")["ari"]


def test_dragging_the_line_sweeps_the_radius(launch):
    app = launch("example:densities")
    app.key("Right", "Right")
    assert "2 clusters and 0 noise" in app.caption
    chart, grip = app.handle("level")
    app.drag(chart, grip, QPoint(grip.x(), app.at([0, 4], chart).y()))
    assert app.settings.reach == pytest.approx(0.25, rel=0.05)
    assert f"ε = {app.settings.reach}" in app.caption
    assert (LAB.labels(app.scene)[app.data.classes == 2] == -1).all()


def test_dragging_the_circle_sets_min_points(launch):
    app = launch("example:densities")
    row = app.scene.record.examples[0]
    center, (stage, grip) = app.data.plane[row], app.handle("rim", row)
    app.drag(stage, grip, app.at(center + np.array([0, 1.5 * np.sign(5 - center[1])])))
    assert app.settings.min_points == pytest.approx((cdist([center], app.data.plane) <= 1.5).sum(), abs=1)


def test_why_tells_noise_from_members():
    scene = scene_of("example:overlap")
    labels = LAB.labels(scene)
    for row, verdict in ((labels.argmin(), "it is noise"), (labels.argmax(), f"cluster {labels.max() + 1} splits off")):
        assert verdict in LAB.frame(replace(scene, selection=(int(row),))).why.blocks[-1].text


@pytest.mark.parametrize("seed", range(4))
def test_the_default_size_falls_for_tiny_clusters_that_lie_clearly_apart(seed):
    points, classes = separate_blobs(4, 400, 2, seed)
    kept = (classes < 2) | (np.arange(1_600) < 40)
    scene = scene_of(points[kept], "hdbscan")
    assert len(scene.record.fit.clusters) == 4
    assert scene_of(points, "hdbscan").record.fit.min_cluster_size == 40
