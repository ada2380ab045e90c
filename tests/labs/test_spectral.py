import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.manifold import spectral_embedding
from sklearn.preprocessing import normalize

from explorer.core.agreement import adjusted_rand_index
from explorer.core.errors import TooFewPoints, TooManyPoints
from explorer.core.progress import Cancelled, watcher
from explorer.core.shapes import generate
from explorer.core.spectral.fit import spectral
from explorer.export.python.script import python_script
from explorer.labs.spectral.lab import LAB
from explorer.model.marks import Points
from tests.clouds import AWKWARD, cloud
from tests.documents import scene_of
from tests.mixtures import separate_blobs

COPIED = generate("blobs", 150, 1.3)[0][np.arange(200) % 150]


def test_the_weights_are_as_defined():
    distances = cdist(points := cloud("blobs", 50), points)
    radii = np.sort(distances)[:, 6]
    chosen = (distances > 0) & (distances <= radii[:, None])
    local = np.exp(-2 * distances**2 / np.outer(radii, radii)).clip(1e-3)
    wanted = np.maximum(np.exp(-2 * (distances / np.median(radii)) ** 2), local / 100) * (chosen / 2 + chosen.T / 2)
    np.testing.assert_allclose(spectral(points, 2, 6).graph.weights.toarray(), wanted)


@pytest.mark.parametrize("kind", ["blobs", "uniform", "outlier", "tight", "line"])
@pytest.mark.parametrize(("count", "width"), [(40, 2), (500, 2), (500, 12)])
def test_the_eigenvalues_and_eigenvectors_are_the_laplacians(kind, count, width):
    fit = spectral(cloud(kind, count, width), 5, 8)
    weights, degrees = fit.graph.weights.toarray(), fit.graph.degrees[:, None]
    np.testing.assert_allclose(fit.eigenvalues, np.linalg.eigvalsh(laplacian(weights, normed=True))[:8], atol=1e-9)
    np.testing.assert_allclose(
        fit.vectors - weights @ fit.vectors / degrees, fit.vectors * fit.eigenvalues[:5], atol=1e-4
    )
    np.testing.assert_allclose(fit.vectors.T @ (degrees * fit.vectors) / degrees.sum(), np.eye(5), atol=1e-6)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize("seed", range(8))
def test_the_embedding_and_labels_are_scikit_learns_on_the_same_graph(seed):
    fit = spectral(generate(("blobs", "unequal-spreads")[seed % 2], 100 + 60 * seed, 1.4, seed)[0], 3, 12)
    rows = normalize(spectral_embedding(fit.graph.weights, n_components=3, drop_first=False, random_state=0))
    # Any rotation of the eigenvectors would do, and leaves the distances as they are.
    np.testing.assert_allclose(cdist(fit.places, fit.places), cdist(rows, rows), atol=1e-4)
    assert adjusted_rand_index(fit.labels, KMeans(3, n_init=10, random_state=0).fit_predict(rows)) > 0.98


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_the_defaults_beat_scikit_learns_over_shapes_and_sizes():
    ours, peer = [], []
    for shape in ("blobs", "densities", "unequal-spreads", "stretched", "moons", "rings", "spirals"):
        for seed, count in enumerate((90, 300)):
            points, classes = generate(shape, count, seed=seed)
            k = classes.max() + 1
            ours.append(adjusted_rand_index(spectral(points * 1e4**seed, k).labels, classes))
            peer.append(adjusted_rand_index(SpectralClustering(k, random_state=0).fit_predict(points), classes))
    assert np.mean(ours) > max(0.8, np.mean(peer))


@pytest.mark.parametrize(("shape", "noise"), [("rings", 2.3), ("stretched", 1.3)])
def test_shapes_that_touch_are_cut_where_they_are_sparse(shape, noise):
    points, classes = generate(shape, 8_000, noise)
    assert adjusted_rand_index(spectral(points, classes.max() + 1).labels, classes) > 0.9


def test_the_stripes_of_a_rounded_column_are_no_clusters():
    scene = scene_of("example:faithful", "spectral", k=2)
    assert adjusted_rand_index(LAB.labels(scene), (scene.data.table["eruptions"].values > 3).astype(int)) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_outliers_do_not_take_the_centers(seed):
    points, classes = generate("outliers", 1_200, 0.8, seed)
    assert adjusted_rand_index(spectral(points, 3).labels[classes < 2], classes[classes < 2]) > 0.95


def test_more_components_than_k_are_explained_and_the_nearest_are_joined():
    points = np.repeat([0, 10, 100, 110], 12)[:, None] + np.random.default_rng(0).random((48, 2))
    scene = scene_of(points, "spectral", k=2, neighbors=5)
    assert LAB.labels(scene).tolist() == [0] * 24 + [1] * 24
    assert "4 connected components, more than k = 2" in LAB.frame(scene).caption
    assert (scene.record.fit.eigenvalues > 0).tolist() == [False] * 4 + [True]


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(
    ("source", "k"),
    [("example:three-rings", 3), (COPIED, 3), (COPIED, 1), ("example:rings", 2), (separate_blobs(4, 40, 2, 0)[0], 2)],
)
def test_the_script_gives_the_same_clusters(source, k):
    scene, variables = scene_of(source, "spectral", k=k), {"print": lambda _: None}
    exec(python_script("spectral", scene), variables)
    assert variables["labels"].tolist() == LAB.labels(scene).tolist()


FEW = [([[1, 1]], 1), ([[1, 1]] * 9, 1), ([[0], [1]], 2), ([[0, 0], [0, 0], [3, 4]], 2), ([[0], [1], [5]], 3)]


@pytest.mark.parametrize(("points", "k"), [*FEW, *((cloud(kind, 40, 3), 4) for kind in AWKWARD)])
@pytest.mark.parametrize("neighbors", [None, 1, 100])
def test_every_step_of_awkward_data_has_a_frame(points, k, neighbors):
    scene = scene_of(points, "spectral", k=k, neighbors=neighbors)
    assert set(LAB.labels(scene).tolist()) == set(range(k))
    for step in range(scene.trace.length):
        frame = LAB.frame(replace(scene, step=step, selection=(0,)))
        assert all(np.isfinite(mark.xy).all() for mark in frame.stage.marks if isinstance(mark, Points))


def test_too_few_and_too_many_points_are_refused():
    with pytest.raises(TooFewPoints):
        spectral(np.zeros((5, 2)), 2)
    with pytest.raises(TooManyPoints, match="limit of 100,000"):
        spectral(np.zeros((100_001, 2)), 2)


def test_a_large_graph_is_solved_on_a_thread_that_a_cancel_ends():
    points, classes = separate_blobs(3, 3_500, 2, 0)
    assert adjusted_rand_index(spectral(points, 3).labels, classes) == 1
    before = set(threading.enumerate())

    def cancel_once_it_has_begun(_):
        if set(threading.enumerate()) - before:
            raise Cancelled

    token = watcher.set(cancel_once_it_has_begun)
    with pytest.raises(Cancelled):
        spectral(points, 3)
    watcher.reset(token)
    for thread in set(threading.enumerate()) - before:
        thread.join()


def test_the_examples_show_what_they_claim(answer):
    assert answer("run", "spectral", "example:three-rings")["ari"] == 1
    assert answer("run", "spectral", "example:noisy-rings")["ari"] < 0.4


def test_three_presses_shrink_the_rings_to_blobs_on_a_plot_that_can_glide(launch):
    app = launch("example:three-rings")
    before = app.frame.stage
    app.key("Right", "Right", "Right")
    after = app.frame.stage
    assert (before.view, before.x.title, before.y.title) == (after.view, after.x.title, after.y.title)
    xy, classes = next(mark.xy for mark in after.marks if isinstance(mark, Points)), app.data.classes
    means = np.array([xy[classes == ring].mean(axis=0) for ring in range(3)])
    assert (cdist(xy, means).argmin(axis=1) == classes).all()


def test_the_handles_set_the_neighbors_and_k(launch):
    app = launch("example:three-rings")
    row = app.scene.record.example
    center, (stage, grip) = app.data.plane[row], app.handle("rim", row)
    app.drag(stage, grip, app.at(center - np.array([1.5, 0])))
    assert app.settings.neighbors == pytest.approx((cdist([center], app.data.plane) <= 1.5).sum() - 1, abs=2)
    app.key("Right", "Right")
    chart, grip = app.handle("gap")
    app.drag(chart, grip, QPoint(app.at([2.5, 0], chart).x(), grip.y()))
    assert app.settings.k == 2
