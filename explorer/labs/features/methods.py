"""Each activity's algorithm as a textbook states it."""

from collections.abc import Collection
from dataclasses import replace

from explorer.core.selection.small_tree import DEPTH
from explorer.labs.features.activity import relevance_measure, score_name
from explorer.labs.features.task import Task
from explorer.model.method import Method
from explorer.model.prose import Formula, Fraction, Math, Sub, Sup, Var

_A, _S, _X, _Y, _P = Var("A"), Var("S"), Var("X"), Var("Y"), Var("p")
_SIZES = "n rows and d features"


def _of(function: Math, *arguments: Math) -> Math:
    return (function, "(", *arguments, ")")


_GAIN = _of(Var("I"), _X, "; ", _Y)
_FILTER_LINES = (
    "Score each feature on its own",
    "Sort by score, and cut after the top m",
    "Drop the rest, and train the learner",
)
_FILTERS = {
    "gain": Method(
        "Filter by information gain",
        _FILTER_LINES,
        goal="Ranks by information gain (mutual information)",
        objective=[Formula([(_GAIN, " = "), (_of(Var("H"), _Y), " − ", _of(Var("H"), _Y, " | ", _X))])],
        symbols="X is the feature, Y the class, and H entropy in bits. It uses the labels, and one feature at a time.",
        cost=f"O(d·n log n) for {_SIZES}",
    ),
    "entropy": Method(
        "Filter by entropy",
        _FILTER_LINES,
        goal="Ranks by entropy (how varied the feature is)",
        objective=[Formula([(_of(Var("H"), _X), " = "), ("−Σ ", _P, " log", Sub("2"), " ", _P)])],
        symbols="p is the share of the rows with each value of the feature X, or in each quintile. It uses no labels.",
        cost=f"O(d·n log n) for {_SIZES}",
    ),
    "variance": Method(
        "Filter by variance",
        _FILTER_LINES,
        goal="Ranks by variance (how spread out the feature is)",
        objective=[
            Formula(
                [(_of("Var", _X), " = "), (Fraction("1", Var("n")), _of(" Σ", Var("x"), " − ", Var("μ")), Sup("2"))]
            )
        ],
        symbols="μ is the mean of the feature X. It uses no labels, and depends on the units.",
        cost=f"O(d·n) for {_SIZES}",
    ),
    "mrmr": Method(
        "Minimum redundancy, maximum relevance (mRMR)",
        (
            "Score each feature by its information gain",
            "Repeat: pick the best, and lower the others by what they share with those picked",
            "Keep the first m, and train the learner",
        ),
        goal="Each pick maximizes relevance less redundancy",
        objective=[
            Formula([(_GAIN, " − "), (Fraction("1", ("|", _S, "|")), " Σ ", _of(Var("I"), _X, "; ", Var("Z")))])
        ],
        symbols="I is mutual information, X the feature, and Y the class. Z runs over S, the features picked so far.",
        cost=f"O(d²·n) for {_SIZES}",
    ),
    "tree": Method(
        "Filter by a small decision tree",
        (
            f"Grow a decision tree to depth {DEPTH}, and prune it",
            "Sort by importance, and cut after the features that the tree uses",
            "Drop the rest, and train the learner",
        ),
        goal="Each split minimizes the Gini impurity",
        objective=[Formula([(Var("G"), " = 1 − Σ ", _P, Sup("2"))])],
        symbols="p is each class's share of a node. A feature's importance is its share of the fall in impurity.",
        cost=f"O(d·n log n) for {_SIZES}",
    ),
}

# The lines of every search, in order.
START, TRY, DECIDE, RETURN = 0, 2, 3, 4
_SEARCHES = {
    "forward": Method(
        "Wrapper: forward selection",
        (
            "Start with S empty",
            "Repeat until no feature helps:",
            "  Score S with each other feature added",
            "  Add the best to S, if the score rises",
            "Return S, and test it",
        ),
        cost="up to d(d + 1)/2 subsets of d features",
    ),
    "backward": Method(
        "Wrapper: backward elimination",
        (
            "Start with every feature in S",
            "Repeat until every feature is needed:",
            "  Score S with each feature dropped",
            "  Drop the least missed, unless the score falls",
            "Return S, and test it",
        ),
        cost="up to d(d + 1)/2 subsets of d features",
    ),
    "exhaustive": Method(
        "Wrapper: exhaustive search",
        (
            "Start with S empty",
            "For each size from 1 to d:",
            "  Score every subset of that size",
            "  Make the best S, if it beats S",
            "Return S, and test it",
        ),
        cost="2ᵈ − 1 subsets of d features",
    ),
    "annealing": Method(
        "Wrapper: randomized search by simulated annealing",
        (
            "Start with a random S",
            "Repeat as the temperature T falls:",
            "  Add or drop a random feature, and score that",
            "  Accept a gain, and a loss δ with probability exp(−δ/T)",
            "Return the best S met, and test it",
        ),
        cost="up to 400 subsets, or 10·d for many features d",
    ),
}


def filter_method(score: str, line: int | None) -> Method:
    return replace(_FILTERS[score], lit=() if line is None else (line,))


def search_method(task: Task, keep: int | None, lit: Collection[int]) -> Method:
    method = _SEARCHES[task.search]
    return replace(
        method,
        lines=_with_fixed_size(task.search, keep) if keep else method.lines,
        lit=lit,
        goal=f"Maximizes the learner's {score_name(task)}",
        objective=[Formula([(_S, "* = "), ("argmax", Sub(_S), " ", _of("accuracy", _S))])],
        symbols="S is a subset of the features. Only exhaustive search is sure to find the best.",
        cost=f"{method.cost}, and for each the learner is trained on up to n rows",
    )


def _with_fixed_size(search: str, keep: int) -> list[str]:
    changes = {
        "forward": {1: f"Repeat until S has {keep}:", DECIDE: "  Add the best to S"},
        "backward": {1: f"Repeat until S has {keep}:", DECIDE: "  Drop the least missed"},
        "exhaustive": {1: f"For the size {keep}:", DECIDE: "  Make the best S"},
        "annealing": {START: f"Start with {keep} random features in S", TRY: "  Swap one at random, and score that"},
    }[search]
    return [changes.get(index, line) for index, line in enumerate(_SEARCHES[search].lines)]


def comparison_method(step: int) -> Method:
    lines = (
        "Filter: score the features with no learner, and place the cut",
        "Drop those below the cut, then train and test the learner",
        "Wrapper: search the subsets, training the learner on each, then test it on the best",
    )
    return Method(
        "Filter vs. wrapper",
        lines,
        (step,),
        "Both aim at the accuracy on new rows",
        [Formula(["accuracy = ", Fraction("right predictions", "test rows")])],
        "A filter is fast, but ignores the learner. A wrapper suits the learner, but is slow and can overfit.",
        "a filter scores d features. A greedy wrapper trains on up to d(d + 1)/2 subsets of them, with n rows each",
    )


def relevance_method(task: Task, grade: str | None) -> Method:
    lines = (
        "For each feature X:",
        "  Strongly relevant, if the others cannot replace it",
        "  Else weakly relevant, if it helps some subset S",
        "  Else irrelevant",
    )
    lit = ({None: 0, "strong": 1, "weak": 2, "irrelevant": 3, "undecided": 4}[grade],)
    usefulness = "Relevance is about information. Usefulness is about one learner's accuracy."
    if not task.is_population:
        return Method(
            "Relevance, estimated from a sample",
            (*lines, "  Undecided, if the rows are too few to tell"),
            lit,
            "Tests the conditional mutual information against chance",
            [Formula([(_of(Var("I"), _X, "; ", _Y, " | ", _S), " > 0")])],
            f"Y is the class. For strong relevance, S is the other relevant features. {usefulness}",
            f"O(n) for each small set of features tested, with {_SIZES}: O(d⁴) sets at most",
        )
    return Method(
        "Relevance",
        lines,
        lit,
        f"Compares A, {relevance_measure(task)}",
        [
            Formula(["Strong: ", (_of(_A, "all"), " > ", _of(_A, "all − ", _X))]),
            Formula(["Weak: ", (_of(_A, _S, " + ", _X), " > ", _of(_A, _S), " "), ("for some ", _S)]),
        ],
        usefulness,
        f"O(2ᵈ·n) for {_SIZES}",
    )


def curse_method(is_noisy: bool) -> Method:
    lines = (
        "Measure the distances and the accuracy",
        "Repeat:",
        "  Add features of pure noise",
        "  Find each row's nearest and farthest rows",
        "  Cross-validate the learner on all the features",
    )
    return Method(
        "The curse of dimensionality",
        lines,
        (2, 3, 4) if is_noisy else (0,),
        "The rows needed grow exponentially",
        [Formula(["cells = ", (Var("b"), Sup(Var("d")))])],
        "A grid with b steps along each of d features has that many cells to put a row in. Here a number has 5 steps.",
        f"O(n²·d) for the distances, with {_SIZES}",
    )
