"""What the user chooses in the Features lab."""

from dataclasses import dataclass
from typing import Any

from explorer.core.selection.curse import MOST_NOISE
from explorer.labs.base.kinds import Choice, ColumnName, Custom, Flag, Real, Whole, require
from explorer.labs.base.settings import setting

MOST_FEATURES = 200

ACTIVITIES = {"select": "Select", "compare": "Filter against wrapper", "relevance": "Relevance", "curse": "The curse"}
SEARCHES = {
    "filter": "Filter",
    "forward": "Forward search",
    "backward": "Backward search",
    "annealing": "Simulated annealing",
    "exhaustive": "Exhaustive search",
}
SCORES = {"gain": "Information gain", "variance": "Variance", "entropy": "Entropy", "mrmr": "Non-redundancy (mRMR)"}
LEARNERS = {
    "knn": "k-nearest neighbors",
    "tree": "Decision tree",
    "linear": "Linear discriminant",
    "naive-bayes": "Naive Bayes",
    "perceptron": "Perceptron, no bias",
    "bayes": "Lookup table (Bayes)",
}
READINGS = {"auto": "Automatic", "population": "The whole population", "sample": "A sample"}


def _names(value: Any) -> tuple[str, ...]:
    require(isinstance(value, list | tuple) and value and all(isinstance(name, str) and name for name in value))
    require(len(set(value)) == len(value))
    return tuple(value)


def _peek(value: Any) -> tuple[int, tuple[str, ...]]:
    step, names = value
    return Whole(0, 10**9).check(step), _names(names)


def _selects(settings: "Settings") -> bool:
    return settings.activity in ("select", "compare")


@dataclass(frozen=True)
class Settings:
    activity: str = setting(
        "select", Choice(ACTIVITIES), "Activity", "What to look at", place="modes", resets=("relevance", "peek")
    )
    target: str | None = setting(
        None,
        ColumnName(),
        "Target",
        "The column of classes to guess (default: the known classes)",
        resets=("peek",),
        lost_with=("source",),
    )
    columns: tuple[str, ...] | None = setting(
        None,
        Custom("different column names with commas between", _names, lambda text: [n.strip() for n in text.split(",")]),
        "Features",
        "The columns to choose from (default: all but the ids and the target)",
        place="command",
        lost_with=("source",),
    )
    search: str | None = setting(
        None,
        Choice(SEARCHES),
        "Search",
        "How features are chosen (default: forward, and against a filter backward, if the table is small)",
        shown=_selects,
        resets=("keep", "peek"),
    )
    score: str = setting(
        "gain",
        Choice(SCORES),
        "Filter score",
        "What a filter ranks the features by",
        shown=lambda s: s.activity == "compare" or (s.activity, s.search) == ("select", "filter"),
    )
    learner: str = setting("knn", Choice(LEARNERS), "Learner", "What guesses the class from the features")
    noise: int | None = setting(
        None,
        Whole(0, MOST_NOISE, lambda _: (0, MOST_NOISE)),
        "Noise features",
        "How many features of pure noise the curse adds",
        shown=lambda s: s.activity == "curse",
    )
    keep: int | None = setting(
        None,
        Whole(1, MOST_FEATURES),
        "Keep",
        "Keep exactly this many features. Left alone, a filter keeps half and a search decides for itself",
        place="more",
        shown=_selects,
        lost_with=("source",),
    )
    threshold: float = setting(
        0.0,
        Real(0, 1),
        "Threshold",
        "A feature is worth having only if it adds more than this to the accuracy, where 0.01 is one point",
        place="more",
        shown=lambda s: _selects(s) and s.search in (None, "forward", "backward") and s.keep is None,
    )
    neighbors: int | None = setting(
        None,
        Whole(1, 100),
        "Neighbors",
        "How many neighbors vote (default: 5, and 1 in a whole population)",
        place="more",
        shown=lambda s: s.learner == "knn",
    )
    depth: int | None = setting(
        None,
        Whole(1, 16),
        "Tree depth",
        "The most questions that the tree may ask (default: 5, and 16 in a whole population)",
        place="more",
        shown=lambda s: s.learner == "tree",
    )
    table: str = setting(
        "auto",
        Choice(READINGS),
        "The table is",
        "A population is trained and scored on all its rows; a sample is cross-validated",
        place="more",
        lost_with=("source",),
    )
    holdout: float | None = setting(
        None,
        Real(0, 0.5),
        "Set aside",
        "The share of a sample's rows that is kept from the search, to test its result. "
        "With 0, nested cross-validation tests it (default: 0.25, and 0 under 100 rows)",
        place="more",
        shown=_selects,
    )
    relevance: bool = setting(
        False,
        Flag(),
        "Relevance",
        "Also call each feature strongly relevant, weakly relevant or irrelevant",
        place="command",
        implies=lambda wanted: {"activity": "relevance"} if wanted else {},
    )
    peek: tuple[int, tuple[str, ...]] | None = setting(
        None,
        Custom("a step and a list of column names", _peek),
        "Features in view",
        "The features that were clicked at one step, to see the data on them",
        place="stored",
        reruns=False,
        lost_with=("source",),
    )
