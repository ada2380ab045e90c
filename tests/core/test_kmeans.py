from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from explorer.core.agreement import adjusted_rand_index
from explorer.core.contours import contours
from explorer.core.errors import InputError, TooFewPoints
from explorer.core.kmeans.cells import Cells
from explorer.core.kmeans.fit import kmeans
from explorer.core.kmeans.margins import Margins
from explorer.core.kmeans.plain import kmeans_plainly
from explorer.core.kmeans.steps import lloyd
from explorer.core.nearest import Assigner, assign, nearest_centers
from explorer.core.silhouette import silhouette
from explorer.core.starts import draw_start
from explorer.core.voronoi import regions
from tests.clouds import AWKWARD, cloud, moved

STUCK = np.array([[0, 6], [2, 6], [10, 6], [12, 6], [0, 0], [2, 0]], dtype=float)
INITS = ("random", "kmeans++", "farthest", "partition")
seeds = st.integers(0, 10_000)


@pytest.mark.parametrize(
    ("rule", "history", "iterations"),
    [
        ({}, [80, 40, 40], 1),
        ({"stop": "centers"}, [80, 40, 40, 40], 2),
        ({"stop": "iterations", "max_iter": 3}, [80, 40, 40, 40, 40, 40], 3),
    ],
)
def test_each_stopping_rule_on_the_six_points(rule, history, iterations):
    fit = kmeans(STUCK, centers=STUCK[1:4], **rule)
    assert (fit.history.tolist(), fit.iterations, fit.converged) == (history, iterations, True)
    assert fit.labels.tolist() == [0, 0, 1, 2, 0, 0]


def test_a_capped_run_has_not_converged():
    assert not kmeans(STUCK, centers=STUCK[1:4], max_iter=1).converged


def test_69_of_the_120_starts_reach_the_best_and_restarts_find_it():
    assert sum(kmeans(STUCK, centers=STUCK[list(rows)]).sse == 6 for rows in permutations(range(6), 3)) == 69
    assert all(kmeans(STUCK, init=init, restarts=100).sse == pytest.approx(6) for init in INITS)


@pytest.mark.parametrize(("centers", "labels"), [([0.1, 0.5], [0, 0, 1]), ([0.5, 0.1], [1, 0, 0])])
def test_a_tie_goes_to_the_lower_number_even_when_rounding_blurs_it(centers, labels):
    found = assign(np.array([[0.1], [0.3], [0.5]]), np.array(centers)[:, None])
    assert (found.labels.tolist(), found.ties) == (labels, 1)


def test_a_center_with_no_points_stays_put():
    fit = kmeans(STUCK, centers=[[0, 6], [12, 6], [100, 100]])
    assert fit.centers.tolist() == [[1, 3], [11, 6], [100, 100]]


def test_a_very_far_center_costs_no_digits():
    points = cloud("blobs", 50)
    fit = kmeans(points, centers=[[1e20, -1e20]])
    np.testing.assert_allclose(fit.centers[0], points.mean(axis=0), rtol=1e-13)
    assert fit.sse == pytest.approx(50 * points.var(axis=0).sum(), rel=1e-12)


@given(seeds, st.integers(1, 6), st.integers(1, 6))
def test_agrees_with_scikit_learn(seed, width, k):
    points = cloud("blobs", 150, width, seed)
    start = draw_start(points, k, seed=seed).centers
    fit, peer = kmeans(points, centers=start), KMeans(k, init=start.copy(), n_init=1, tol=0).fit(points)
    assert fit.labels.tolist() == peer.labels_.tolist()
    assert fit.sse == pytest.approx(peer.inertia_)


@given(seeds, st.sampled_from(AWKWARD), st.sampled_from(INITS), st.integers(1, 5), st.integers(1, 5))
def test_the_error_never_rises_and_is_what_it_says(seed, kind, init, width, k):
    points = cloud(kind, 80, width, seed)
    steps = list(lloyd(Assigner(points), draw_start(points, k, init, seed).centers, "centers"))
    errors = np.array([step.sse for step in steps])
    assert (errors[1:] <= errors[:-1] * (1 + 1e-12)).all()
    measured = [((points - step.centers[step.labels(points)]) ** 2).sum() for step in steps]
    np.testing.assert_allclose(errors, measured, rtol=1e-10)


@given(seeds, st.sampled_from(INITS), st.sampled_from(["blobs", "uniform"]), st.integers(1, 5))
def test_moving_rotating_and_rescaling_keep_the_partition(seed, init, kind, width):
    points = cloud(kind, 60, width, seed)
    here, there = (kmeans(data, 4, init=init, seed=seed, restarts=2) for data in (points, moved(points, seed)))
    assert here.labels.tolist() == there.labels.tolist()


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(
    ("quicker", "width", "k"),
    [*((quicker, *shape) for quicker in (Cells, Margins) for shape in [(1, 5), (2, 1), (2, 8), (2, 60), (3, 6)]),
     (Margins, 12, 7)],
)  # fmt: skip
def test_the_quick_ways_assign_exactly_as_the_plain_way_does(quicker, kind, width, k):
    assigner = quicker(cloud(kind, 6_001, width))
    on_points, run = assigner.points[np.random.default_rng(k).choice(6_001, k)], assigner.for_run(k)
    for centers in (step.centers for step in lloyd(assigner, on_points, max_iter=8) if step.kind == "assign"):
        quick, plain = run(centers), assign(assigner.points, centers)
        np.testing.assert_array_equal(quick.labels, plain.labels)
        assert (quick.sizes.tolist(), quick.ties) == (plain.sizes.tolist(), plain.ties)
        assert quick.sse == pytest.approx(plain.sse, rel=1e-10, abs=0)
        np.testing.assert_allclose(quick.pulls, plain.pulls, atol=1e-9 * np.sqrt(plain.sse))


@pytest.mark.parametrize(("count", "width"), [(40, 1), (200, 2), (2_000, 6), (20_000, 2)])
@pytest.mark.parametrize("init", INITS)
def test_every_route_ends_where_the_definition_does(count, width, init):
    points = cloud("blobs", count, width)
    start = draw_start(points, 5, init).centers
    fit, (labels, centers) = kmeans(points, centers=start), kmeans_plainly(points, start)
    np.testing.assert_array_equal(fit.labels, labels)
    np.testing.assert_allclose(fit.centers, centers, atol=1e-10)


@pytest.mark.parametrize("offset", [0, 3, 1e9])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_long_run_in_many_columns_ends_where_the_definition_does(order, offset):
    rng = np.random.default_rng(1)
    points = np.asarray(rng.normal(size=(900, 4)) @ rng.normal(size=(4, 40)) + offset, order=order)
    fit, (labels, centers) = kmeans(points, centers=points[:5]), kmeans_plainly(points, points[:5])
    assert fit.iterations > 12
    np.testing.assert_array_equal(fit.labels, labels)
    assert fit.sse == pytest.approx(np.square(points - centers[labels]).sum(), rel=1e-11)


def test_a_large_run_agrees_with_scikit_learn():
    points = cloud("blobs", 20_000)
    start = draw_start(points, 7).centers
    assert (kmeans(points, centers=start).labels == KMeans(7, init=start.copy(), tol=0).fit(points).labels_).all()


@pytest.mark.parametrize("kind", AWKWARD)
def test_screening_wide_data_finds_the_nearest_center(kind):
    points = cloud(kind, 500, 7)
    squared = cdist(points, points[-9:], "sqeuclidean")
    lowest_tied = (squared <= squared.min(axis=1, keepdims=True) * (1 + 1e-12)).argmax(axis=1)
    np.testing.assert_array_equal(nearest_centers(points, points[-9:]), lowest_tied)


def test_k_means_plus_plus_draws_by_squared_distance():
    points = np.array([[0.0], [1.0], [3.0]])
    starts = [start for attempt in range(1_500) if (start := draw_start(points, 2, attempt=attempt)).rows[0] == 0]
    assert np.mean([start.rows[1] == 2 for start in starts]) == pytest.approx(0.9, abs=0.04)
    assert {start.rows[1]: start.chances[1] for start in starts} == {1: 0.1, 2: 0.9}


@given(seeds)
def test_starts_are_distinct_points_and_groups_are_never_empty(seed):
    points = np.repeat(STUCK[:3], [20, 1, 1], axis=0)
    for init in INITS[:3]:
        assert len(np.unique(draw_start(points, 3, init, seed).centers, axis=0)) == 3
    assert sorted(draw_start(STUCK, 6, "partition", seed).groups) == list(range(6))
    assert kmeans(STUCK, init="farthest", seed=seed).sse == 6


@pytest.mark.parametrize(
    ("points", "options", "cause"),
    [
        (np.zeros((0, 2)), {}, "at least one row"),
        ([1, 2, 3], {}, "rows of numbers"),
        ([[0], [1], [np.nan]], {}, "must be a number"),
        (STUCK * 1e200, {}, "Rescale"),
        (STUCK * 1e-200, {}, "too little"),
        (STUCK, {"k": 0}, "from 1 to 100"),
        (STUCK, {"centers": [[1, 2, 3]]}, "one coordinate for each column"),
        (STUCK, {"centers": [[1e300, 0]]}, "too far"),
        (STUCK, {"restarts": 0}, "restarts"),
        (STUCK, {"max_iter": 0}, "iterations"),
        (STUCK, {"init": "worst"}, "kmeans\\+\\+"),
        (STUCK, {"stop": "never"}, "labels"),
    ],
)
def test_bad_input_names_its_cause(points, options, cause):
    with pytest.raises(InputError, match=cause):
        kmeans(points, **options)


def test_k_above_the_distinct_points_is_refused_with_given_centers_too():
    with pytest.raises(TooFewPoints):
        kmeans([[0, 0], [0, 0], [1, 1]], centers=STUCK[:3])


@given(seeds, st.sampled_from(["blobs", "lattice"]), st.integers(2, 25))
def test_silhouette_and_rand_index_agree_with_scikit_learn(seed, kind, k):
    points, (labels, classes) = cloud(kind, 40, 2, seed), np.random.default_rng(seed).integers(k, size=(2, 40))
    assert silhouette(points, labels) == pytest.approx(
        silhouette_score(cdist(points, points), labels, metric="precomputed")
    )
    assert adjusted_rand_index(labels, classes) == pytest.approx(adjusted_rand_score(classes, labels))


def test_one_cluster_has_no_silhouette():
    assert silhouette(STUCK, np.zeros(6, dtype=int)) is None


@given(seeds, st.integers(1, 12))
def test_regions_tile_the_frame_and_belong_to_their_centers(seed, k):
    rng = np.random.default_rng(seed)
    centers = rng.integers(-1, 6, (k, 2)).astype(float)
    found, area = regions(centers, np.array([[0.0, 0], [4, 0], [4, 4], [0, 4]])), 0
    for index, corners in enumerate(found):
        x, y = corners.T
        area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        squared = cdist(corners, centers, "sqeuclidean")
        assert (squared[:, index] <= squared.min(axis=1) + 1e-9).all()
    assert area == pytest.approx(16)


def test_contours_of_a_cone_are_circles():
    rows, columns = np.mgrid[:41, :61]
    ends = contours(np.hypot(columns - 30, rows - 20), np.array([5.2, 5.4, 15.1]))
    radii = np.linalg.norm(ends - (30, 20), axis=2)
    assert np.abs(radii[..., None] - [5.2, 5.4, 15.1]).min(axis=2).max() < 0.03
    assert np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum() == pytest.approx(2 * np.pi * 25.7, rel=0.01)


def test_points_in_no_cluster_earn_nothing_by_sharing_a_class():
    classes = np.array([0, 0, 0, 1, 1, 1])
    noisy = adjusted_rand_index(np.array([0, 0, 0, -1, -1, -1]), classes)
    assert noisy == pytest.approx(adjusted_rand_score(classes, [0, 0, 0, 1, 2, 3]))
