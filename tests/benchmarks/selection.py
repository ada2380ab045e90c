"""Wrapper searches beside scikit-learn's, with the same learner and the same folds, at two sizes."""

from functools import partial

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.learner import Tuning
from explorer.core.selection.scoring import Method, folds
from explorer.core.selection.searches import backward, forward
from tests.benchmarks.timing import best_of
from tests.core.selection.problems import problem_of

SIZES = (500, 5_000)
# Each heading, the direction, the number of features, and how many to keep. With no direction, all are scored once.
TASKS = (
    ("One score of 50 features", None, 50, 50),
    ("Forward, 4 of 12", forward, 12, 4),
    ("Backward, 8 of 10", backward, 10, 8),
    ("Backward, 39 of 40", backward, 40, 39),
)
LEARNERS = {
    "knn": "k-nearest neighbors",
    "tree": "Decision tree",
    "linear": "Linear discriminant",
    "naive-bayes": "Naive Bayes",
}


def _peer_learner(learner):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.tree import DecisionTreeClassifier

    return {
        "knn": make_pipeline(StandardScaler(), KNeighborsClassifier(Tuning().neighbors)),
        "tree": DecisionTreeClassifier(max_depth=Tuning().depth),
        "linear": LinearDiscriminantAnalysis(solver="lsqr"),
        "naive-bayes": GaussianNB(),
    }[learner]


def _ours(learner, points, classes, search, keep):
    score = Method(learner, Tuning()).cross_validated(problem_of(points, classes), 0)
    return last_of(search(score, points.shape[1], keep)).answer.score if search else score(tuple(range(keep)))


def _peer_score(learner, points, classes):
    from sklearn.model_selection import cross_val_score

    return cross_val_score(_peer_learner(learner), points, classes, cv=folds(classes, 0)).mean()


def _peer_choice(learner, points, classes, search, keep):
    from sklearn.feature_selection import SequentialFeatureSelector

    options = {"n_features_to_select": keep, "direction": search.__name__, "cv": folds(classes, 0)}
    return SequentialFeatureSelector(_peer_learner(learner), **options).fit_transform(points, classes)


def _cell(learner, count, search, width, keep):
    """The ratio, and whether the accuracies agree. Our tree splits on 64 bins, so its answers are not the peer's."""
    rng = np.random.default_rng(13)
    points, classes = rng.normal(size=(count, width)), rng.integers(3, size=count)
    points[:, :4] += rng.normal(size=(3, 4))[classes]
    ours, accuracy = best_of(partial(_ours, learner, points, classes, search, keep))
    if search:
        peer, kept = best_of(partial(_peer_choice, learner, points, classes, search, keep))
        expected = _peer_score(learner, kept, classes)
    else:
        peer, expected = best_of(partial(_peer_score, learner, points, classes))
    return f"{peer / ours:.1f}", learner == "tree" or np.isclose(accuracy, expected)


def report(only, most):
    """Print a table, and say whether the answers agree."""
    from threadpoolctl import threadpool_limits

    sizes, agreed = [count for count in SIZES if count <= most], True
    print(f"\nEach cell is for {' / '.join(f'{count:,}' for count in sizes)} rows.\n")
    print(f"| Times scikit-learn's speed | {' | '.join(heading for heading, *_ in TASKS)} |")
    print("|---" * (len(TASKS) + 1) + "|")
    for learner in (learner for learner, name in LEARNERS.items() if only in name):
        _peer_learner(learner)
        with threadpool_limits(1):
            cells = [[_cell(learner, count, *task) for count in sizes] for _, *task in TASKS]
        agreed &= all(agrees for cell in cells for _, agrees in cell)
        texts = [" / ".join(ratio if agrees else f"{ratio} (differs)" for ratio, agrees in cell) for cell in cells]
        print(f"| {LEARNERS[learner]} | {' | '.join(texts)} |", flush=True)
    return agreed
