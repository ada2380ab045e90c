"""Each learner against scikit-learn, or against its definition written out plainly."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Perceptron
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from explorer.core.progress import Cancelled, watcher
from explorer.core.selection.learner import Tuning
from explorer.core.selection.scoring import LEARNERS, Method, folds, set_aside
from explorer.core.selection.tree import binned
from explorer.core.selection.votes import Voters
from tests.core.selection.problems import problem_of


def sample(rows=400, width=5, seed=0):
    return make_classification(rows, width, n_informative=3, n_redundant=0, n_classes=3, random_state=seed)


def guesses(learner, points, classes, questions, categories=(), **tuning):
    problem = problem_of(points, classes, categories)
    return Method(learner, Tuning(**tuning)).predict(problem, dict(enumerate(questions.T)), len(questions))


PEERS = {
    "knn": KNeighborsClassifier(),
    "linear": LinearDiscriminantAnalysis(solver="lsqr"),
    "naive-bayes": GaussianNB(),
}


@pytest.mark.parametrize("learner", PEERS)
@pytest.mark.parametrize(("rows", "subset"), [(90, (0, 3)), (900, (1,)), (900, (0, 2)), (900, tuple(range(12)))])
def test_cross_validation_agrees_with_scikit_learn(learner, rows, subset):
    points, classes = sample(rows, 12)
    points *= np.geomspace(0.01, 100, 12)
    peer = make_pipeline(StandardScaler(), PEERS[learner])
    expected = (cross_val_predict(peer, points[:, subset], classes, cv=folds(classes, 3)) == classes).mean()
    assert Method(learner, Tuning()).cross_validated(problem_of(points, classes), 3)(subset) == pytest.approx(expected)


@pytest.mark.parametrize("learner", ["knn", "linear"])
def test_a_gap_is_filled_with_the_training_mean(learner):
    points, classes = sample()
    points[np.random.default_rng(0).random(points.shape) < 0.05] = np.nan
    peer = make_pipeline(StandardScaler(), SimpleImputer(), PEERS[learner]).fit(points[:300], classes[:300])
    assert (guesses(learner, points[:300], classes[:300], points[300:]) == peer.predict(points[300:])).all()


def test_naive_bayes_leaves_a_gap_out():
    points, classes = sample()
    questions = points.copy()
    questions[:, 4] = np.nan
    expected = GaussianNB().fit(points[:, :4], classes).predict(points[:, :4])
    assert (guesses("naive-bayes", points, classes, questions) == expected).all()


@pytest.mark.parametrize(
    ("learner", "peer"),
    [
        ("naive-bayes", CategoricalNB()),
        ("linear", make_pipeline(OneHotEncoder(sparse_output=False, drop="first"), PEERS["linear"])),
    ],
)
def test_categories_agree_with_scikit_learn(learner, peer):
    points, classes = sample()
    levels = (np.digitize(points, [-1, 0, 1]) * 3 % 4).astype(float)
    expected = peer.fit(levels, classes).predict(levels)
    assert (guesses(learner, levels, classes, levels, categories=range(5)) == expected).all()


@pytest.mark.parametrize("depth", [1, 2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_scikit_learns_tree_on_the_same_bins(depth, seed):
    points, classes = sample(3_000, seed=seed)
    bins = np.column_stack([binned(column, 2_500) for column in points.T])
    peer = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(bins[:2_500], classes[:2_500])
    found = guesses("tree", points[:2_500], classes[:2_500], points[2_500:], depth=depth)
    # scikit-learn breaks a tie between two splits at random.
    assert (found == peer.predict(bins[2_500:])).mean() >= (1 if depth < 4 else 0.995)


def test_the_perceptron_separates_what_scikit_learns_separates():
    points = np.random.default_rng(0).normal(size=(600, 3))
    side = points @ [1, -2, 0.5]
    points, classes = points[abs(side) > 0.4], (side[abs(side) > 0.4] > 0).astype(int)
    expected = Perceptron(fit_intercept=False, tol=None).fit(points, classes).predict(points)
    assert (guesses("perceptron", points, classes, points) == expected).all()


@pytest.mark.parametrize(("width", "values"), [(1, 3), (2, 40), (3, 4), (9, 2), (9, 1_000)])
@pytest.mark.parametrize("k", [1, 5, 40])
def test_every_row_that_ties_with_the_kth_votes(width, values, k):
    rng = np.random.default_rng(width)
    points, questions = (rng.integers(values, size=(rows, width)).astype(float) for rows in (900, 60))
    points[0] = 1e5
    held = np.eye(3, dtype=np.intp)[rng.integers(3, size=900)]
    squared = ((questions[:, None] - points) ** 2).sum(axis=2)
    expected = (squared <= np.sort(squared)[:, [k - 1]]) @ held
    for by_tree in (False, True):
        assert (Voters(np.vstack([points, questions]), held, k).votes(by_tree=by_tree) == expected).all()


def wide_table(kind):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(120, 24))
    match kind:
        case "skewed":
            points = np.exp(2 * points)
            points[0, 3] = 1e30
        case "copies":
            points = (points > 1.8).astype(float)
        case "categories":
            points[:, ::2] = rng.integers(4, size=(120, 12))
            points[:, 1::2] = points[:, 1::2] > 0
    return problem_of(points, rng.integers(3, size=120), range(0, 24, 2) if kind == "categories" else ())


@pytest.mark.parametrize("kind", ["normal", "skewed", "copies", "categories"])
@pytest.mark.parametrize(("learner", "k"), [("knn", 1), ("knn", 5), ("knn", 99), ("linear", 5), ("naive-bayes", 5)])
def test_dropping_each_feature_at_once_scores_as_dropping_them_one_by_one(kind, learner, k):
    score = Method(learner, Tuning(neighbors=k)).tested([set_aside(wide_table(kind), 0.4, 0)])
    subset = tuple(range(24))
    assert score.without_each(subset) == [score(subset[:place] + subset[place + 1 :]) for place in subset]


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "perceptron"])
def test_row_order_does_not_matter(learner):
    points, classes = sample()
    points, order = points.round(), np.random.default_rng(0).permutation(len(points))
    assert (guesses(learner, points, classes, points) == guesses(learner, points[order], classes[order], points)).all()


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "perceptron"])
@pytest.mark.parametrize(("scale", "offset"), [(2.0**-900, 0), (2.0**900, 0), (1, 1.7e9)])
def test_units_do_not_matter(learner, scale, offset):
    points, classes = sample()
    moved = points * scale + offset
    assert (guesses(learner, points, classes, points) == guesses(learner, moved, classes, moved)).mean() > 0.99


@pytest.mark.parametrize("learner", LEARNERS)
def test_one_question_does_not_sway_the_answer_to_another(learner):
    points, classes = sample()
    wild = np.vstack([points[300:], np.full((200, 5), 1e6)])
    alone = guesses(learner, points[:300], classes[:300], points[300:])
    assert (guesses(learner, points[:300], classes[:300], wild)[:100] == alone).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_scoring_can_be_cancelled(learner):
    def cancel(_):
        raise Cancelled

    score, token = Method(learner, Tuning()).score(problem_of(*sample()), False, 0), watcher.set(cancel)
    with pytest.raises(Cancelled):
        score((0, 1))
    watcher.reset(token)


def test_folds_and_the_rows_set_aside_are_stratified_and_seeded():
    classes = np.repeat([0, 1, 2], [60, 20, 20])
    tests = [test for _, test in folds(classes, 1)]
    assert sorted(np.concatenate(tests)) == list(range(100))
    assert all(np.bincount(classes[test]).tolist() == [12, 4, 4] for test in tests)
    assert tests[0].tolist() == folds(classes, 1)[0][1].tolist() != folds(classes, 2)[0][1].tolist()
    seen, aside = set_aside(problem_of(np.zeros((100, 1)), classes), 0.25, 0)
    assert aside.class_sizes.tolist() == [15, 5, 5]
    assert sorted([*seen.rows, *aside.rows]) == list(range(100))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_tree_splits_off_a_limit_that_most_rows_sit_at(sign):
    level = np.minimum(np.arange(1000.0), 150)
    problem = problem_of(sign * level[:, None], (level < 150).astype(int))
    assert Method("tree", Tuning()).tested([(problem, problem)])((0,)) == 1
