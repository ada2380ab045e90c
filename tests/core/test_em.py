from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy
from sklearn.mixture import GaussianMixture

from explorer.core.em.expectation import Expecter
from explorer.core.em.fit import em
from explorer.core.em.plain import Gaussian, em_plainly
from explorer.core.em.quadratic import Quadratic
from explorer.core.em.steps import em_steps, first_mixture
from explorer.core.errors import InputError
from explorer.core.kmeans.fit import kmeans
from explorer.core.starts import draw_start
from explorer.io.examples import example_named
from tests.clouds import AWKWARD, cloud, moved

MODELS = ("fixed", "spherical", "diagonal", "tied", "full")
PAIR = [[0, 0], [2, 0]]
seeds = st.integers(0, 10_000)


def steps_of(expecter, k, model, seed=0, **options):
    start = first_mixture(expecter, draw_start(expecter.points, k, seed=seed).centers, model)
    return list(em_steps(expecter, start, **options))


def test_one_step_by_hand():
    fit = em(PAIR, centers=PAIR, covariance="fixed", sigma=1, stop="iterations", max_iter=1)
    np.testing.assert_allclose(fit.centers[:, 0], [0.238405844, 1.761594156])
    np.testing.assert_allclose(fit.history, [-4.808192472, -4.724439762])
    assert (fit.bic, fit.converged) == (pytest.approx(12.22146825), False)


def test_hard_em_raises_its_own_objective_while_the_likelihood_falls():
    fit = em(PAIR, centers=[[0.5, 0], [1.5, 0]], covariance="fixed", sigma=1, hard=True)
    assert fit.history[1] < fit.history[0]
    assert fit.objective[1] > fit.objective[0]


@pytest.mark.parametrize(
    ("model", "likelihood"),
    [("spherical", -1709.52928), ("diagonal", -1147.80635), ("tied", -1140.18676), ("full", -1130.26396)],
)
def test_the_known_maxima_of_old_faithful(model, likelihood):
    fit = em(example_named("faithful").dataset().points, centers=[[2, 55], [4.5, 80]], covariance=model, tol=1e-12)
    assert fit.log_likelihood == pytest.approx(likelihood, abs=1e-4)
    assert fit.converged


@pytest.mark.parametrize(("count", "width"), [(200, 1), (200, 3), (4_000, 2)])
def test_every_route_ends_where_the_definition_does(count, width):
    points = cloud("blobs", count, width)
    start = first_mixture(Expecter(points), kmeans(points).centers, "full")
    mixture, likelihood = em_plainly(points, list(map(Gaussian, start.weights, start.means, start.covariances)))
    fit = em(points, centers=start.means, max_iter=10_000)
    assert fit.log_likelihood == pytest.approx(likelihood, rel=1e-10)
    for found, plain in zip((fit.weights, fit.centers, fit.covariances), zip(*mixture, strict=True), strict=True):
        np.testing.assert_allclose(found, plain, atol=1e-8)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("model", MODELS[1:])
@pytest.mark.parametrize(("count", "width"), [(200, 1), (200, 4), (4_000, 2), (1_000, 30)])
def test_agrees_with_scikit_learn(model, count, width):
    points = cloud("blobs", count, width)
    centers = kmeans(points).centers
    precisions = np.linalg.inv(first_mixture(Expecter(points), centers, model).covariances)
    shaped = {"spherical": precisions[:, 0, 0], "diagonal": precisions.diagonal(0, 1, 2), "tied": precisions[0]}
    peer = GaussianMixture(
        3,
        covariance_type=model.replace("diagonal", "diag"),
        tol=0,
        reg_covar=0,
        max_iter=5,
        random_state=0,
        weights_init=np.full(3, 1 / 3),
        means_init=centers,
        precisions_init=shaped.get(model, precisions),
    ).fit(points)
    fit = em(points, centers=centers, covariance=model, stop="iterations", max_iter=5)
    np.testing.assert_allclose(fit.centers, peer.means_, rtol=1e-8)
    np.testing.assert_allclose(fit.last.responsibilities(points), peer.predict_proba(points), atol=1e-8)
    assert fit.bic == pytest.approx(peer.bic(points))


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("hard", [False, True])
def test_the_objective_never_falls_and_nothing_is_nan(kind, model, hard):
    for seed, (count, width, k) in enumerate([(12, 1, 4), (15, 2, 5), (40, 3, 4)]):
        # The default start is the best of many runs, and so takes as long as many.
        options = {"covariance": model, "hard": hard, "init": "best" if width == 2 else "kmeans++"}
        fit = em(cloud(kind, count, width, seed), k, stop="iterations", max_iter=25, **options)
        assert np.isfinite([*fit.history, *fit.covariances.ravel(), *fit.centers.ravel(), fit.bic]).all()
        assert (np.diff(fit.objective) >= -1e-8 * count).all()


@given(seeds, st.sampled_from(["fixed", "spherical", "tied", "full"]), st.booleans(), st.integers(1, 3))
def test_moving_rotating_and_rescaling_keep_the_partition(seed, model, hard, width):
    points = cloud("blobs", 120, width, seed)
    options = {"covariance": model, "hard": hard, "init": "kmeans++", "seed": seed, "max_iter": 10}
    assert em(points, **options).labels.tolist() == em(moved(points, seed), **options).labels.tolist()


@pytest.mark.parametrize("model", ["diagonal", "tied", "full"])
def test_the_units_of_a_column_do_not_matter(model):
    points, units = cloud("tight", 100), np.array([1e-8, 1e7])
    centers = kmeans(points, 4).centers
    here, there = (
        em(points, centers=centers, covariance=model),
        em(points * units, centers=centers * units, covariance=model),
    )
    assert there.log_likelihood == pytest.approx(here.log_likelihood - 100 * np.log(units).sum())


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(
    ("model", "hard", "width"),
    [
        ("full", False, 2),
        ("full", True, 3),
        ("fixed", False, 1),
        ("tied", False, 22),
        ("diagonal", False, 17),
        ("spherical", False, 17),
    ],
)
def test_quadratic_features_give_the_plain_answer(kind, model, hard, width):
    points = cloud(kind, 1_500, width)
    options = {"hard": hard, "stop": "iterations", "max_iter": 8}
    quick, plain = (steps_of(expecter(points), 5, model, **options) for expecter in (Quadratic, Expecter))
    np.testing.assert_allclose([s.objective for s in quick], [s.objective for s in plain], rtol=1e-8)
    np.testing.assert_allclose(quick[-1].mixture.log_volumes, plain[-1].mixture.log_volumes, atol=1e-7)
    np.testing.assert_array_equal(quick[-1].labels(points), plain[-1].labels(points))
    mixture = plain[-1].mixture
    np.testing.assert_allclose(Quadratic(points).rough_shares(mixture), mixture.responsibilities(points), atol=1e-6)


@pytest.mark.parametrize("width", [1e-3, 1e-5, 0])
@pytest.mark.parametrize("model", ["spherical", "diagonal", "full"])
def test_a_narrow_component_in_many_columns_keeps_its_digits(model, width):
    rng = np.random.default_rng(0)
    points = np.vstack([5 + rng.normal(0, width, (20, 30)), rng.normal(size=(300, 30))])
    quick, plain = (
        list(em_steps(expecter, first_mixture(expecter, points[[0, 30, 40]], model), stop="iterations", max_iter=6))
        for expecter in (Quadratic(points), Expecter(points))
    )
    np.testing.assert_allclose([s.objective for s in quick], [s.objective for s in plain], rtol=1e-9)
    np.testing.assert_allclose(quick[-1].mixture.deviations, plain[-1].mixture.deviations, rtol=1e-7)
    assert quick[-1].mixture.deviations[0].max() < 0.01


@given(seeds, st.sampled_from(MODELS), st.booleans())
def test_the_bound_is_the_textbook_bound(seed, model, hard):
    points = cloud("blobs", 100, 2, seed)
    for step in steps_of(Expecter(points), 2, model, seed, hard=hard, max_iter=3):
        shares = step.responsibilities(points)
        bound = (shares * step.mixture.log_joint(points).T - xlogy(shares, shares)).sum()
        assert step.bound == pytest.approx(bound, rel=1e-9)
        assert step.kind == "M" or step.bound == step.objective


@given(seeds, st.sampled_from([{"hard": True, "sigma": 1e9}, {"hard": True}, {"sigma": 1e-5}]))
def test_the_fixed_model_becomes_k_means(seed, options):
    points = cloud("blobs", 80, 2, seed)
    fit = em(points, 4, covariance="fixed", init="kmeans++", stop="labels", seed=seed, **options)
    assert fit.labels.tolist() == kmeans(points, 4, init="kmeans++", seed=seed).labels.tolist()


def test_one_component_is_the_mean_and_covariance_of_the_data():
    points = cloud("blobs", 50)
    fit = em(points, 1)
    np.testing.assert_allclose(fit.centers[0], points.mean(axis=0))
    np.testing.assert_allclose(fit.covariances[0], np.cov(points.T, bias=True))


def test_a_collapse_stops_at_the_floor_and_spares_the_others():
    points = np.array([[0, 0], [2, 0], [0, 2], [2, 2], [50, 30]])
    fit = em(points, centers=[[1, 1], [50, 30]], tol=1e-9)
    assert fit.collapsed == [False, True]
    np.testing.assert_allclose(fit.covariances[0], np.eye(2), atol=1e-9)
    np.testing.assert_allclose(fit.covariances[1].diagonal(), 1e-12 * points.var(axis=0))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("count", [30, 3_000])
def test_a_component_that_gets_nothing_stays_where_it_is(model, count):
    fit = em(cloud("blobs", count), centers=[[2, 2], [8, 8], [5e3, 5e3]], covariance=model, max_iter=5)
    assert fit.centers[2].tolist() == [5e3, 5e3]
    assert np.isfinite(fit.history).all()


@pytest.mark.parametrize("model", MODELS)
def test_as_many_components_as_points(model):
    assert np.isfinite(em([[5, 5]] * 3, 1, covariance=model).bic)
    assert sorted(em(PAIR, 2, covariance=model).labels) == [0, 1]


@pytest.mark.parametrize("stop", ["likelihood", "labels", "centers"])
def test_each_rule_ends_the_run_as_soon_as_it_holds(stop):
    points = example_named("faithful").dataset().points
    *_, earlier, before, last = [s for s in steps_of(Expecter(points), 2, "full", 1, stop=stop) if s.kind == "E"]
    at_rest = {
        "likelihood": lambda a, b: b.objective - a.objective <= 1e-6 * len(points),
        "labels": lambda a, b: (a.labels(points) == b.labels(points)).all(),
        "centers": lambda a, b: (np.abs(a.centers - b.centers) <= 1e-9 * points.std(axis=0)).all(),
    }[stop]
    assert (at_rest(earlier, before), at_rest(before, last), last.ending) == (False, True, stop)


def test_samples_follow_the_mixture():
    mixture = em(cloud("blobs", 300), 2).last.mixture
    picks, points = mixture.sample(40_000, np.random.default_rng(0))
    assert picks.mean() == pytest.approx(mixture.weights[1], abs=0.01)
    np.testing.assert_allclose(np.cov(points[picks == 1].T), mixture.covariances[1], rtol=0.05, atol=0.05)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"covariance": "fixed", "sigma": 1e-200}, "σ"),
        ({"covariance": "fixed", "sigma": -1}, "σ"),
        ({"covariance": "round"}, "spherical"),
        ({"stop": "never"}, "likelihood"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        em(PAIR, 2, **options)


@pytest.mark.parametrize(("model", "most"), [("spherical", 6), ("diagonal", 6), ("tied", 120)])
def test_a_step_keeps_no_matrix_that_its_model_has_no_use_for(model, most):
    points = np.random.default_rng(0).normal(size=(600, 200))
    mixture = steps_of(Quadratic(points), 4, model, max_iter=1)[-1].mixture
    arrays = [value for field in fields(mixture) if isinstance(value := getattr(mixture, field.name), np.ndarray)]
    assert sum(array[0].size if array.strides[0] == 0 else array.size for array in arrays) < most * mixture.means.size
