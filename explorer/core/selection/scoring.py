"""How well a learner does with a subset of the features."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.selection.bayes import BestPossible, Lookup, NaiveBayes
from explorer.core.selection.learner import Learner, Tuning
from explorer.core.selection.linear import Discriminant, Perceptron
from explorer.core.selection.neighbors import Neighbors
from explorer.core.selection.problem import Problem, Subset
from explorer.core.selection.tree import Tree

Score = Callable[[Subset], float]

FOLDS = 5
LEARNERS: Mapping[str, type[Learner[Any]]] = {
    "bayes": Lookup,
    "knn": Neighbors,
    "tree": Tree,
    "linear": Discriminant,
    "naive-bayes": NaiveBayes,
    "perceptron": Perceptron,
}


def stratified_order(classes: Ints, seed: int) -> Ints:
    """The rows class by class, shuffled within each. Dealing from this gives every hand its share of each class."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return shuffled[np.argsort(classes[shuffled], kind="stable")]


def folds(classes: Ints, seed: int) -> list[tuple[Ints, Ints]]:
    """The training and test rows of each fold."""
    hands = np.empty(len(classes), dtype=np.intp)
    hands[stratified_order(classes, seed)] = np.arange(len(classes)) % FOLDS
    return [(np.flatnonzero(hands != hand), np.flatnonzero(hands == hand)) for hand in range(min(FOLDS, len(classes)))]


def set_aside(problem: Problem, share: float, seed: int) -> tuple[Problem, Problem]:
    """The rest, and that share of each class."""
    aside = np.zeros(len(problem), dtype=bool)
    aside[stratified_order(problem.classes, seed)] = np.diff(np.floor(np.arange(len(problem) + 1) * share)) > 0
    return problem.take(np.flatnonzero(~aside)), problem.take(np.flatnonzero(aside))


@dataclass(frozen=True)
class Method:
    """A learner and its settings."""

    learner: str
    tuning: Tuning

    def predict(self, training: Problem, questions: Mapping[int, Floats], count: int) -> Ints:
        """The classes of `count` rows, given their values of some features."""
        return LEARNERS[self.learner](training, questions.__getitem__, count, self.tuning).predict(tuple(questions))

    def tested(self, trials: Sequence[tuple[Problem, Problem]]) -> Score:
        """The share of test rows guessed right, over all the pairs of training and test rows."""
        kind, total = LEARNERS[self.learner], sum(len(test) for _, test in trials)
        learners = [(kind(training, test.column, len(test), self.tuning), test.classes) for training, test in trials]
        known: dict[frozenset[int], float] = {}

        def score(subset: Subset) -> float:
            if (key := frozenset(subset)) not in known:
                right = 0
                for learner, classes in learners:
                    checkpoint()
                    right += int(np.count_nonzero(learner.predict(subset) == classes))
                known[key] = right / total
            return known[key]

        return score

    def cross_validated(self, problem: Problem, seed: int) -> Score:
        return self.tested([(problem.take(rest), problem.take(fold)) for rest, fold in folds(problem.classes, seed)])

    def score(self, problem: Problem, is_population: bool, seed: int) -> Score:
        """The score that a search goes by."""
        if self.learner == "bayes":
            return BestPossible(problem)
        return self.tested([(problem, problem)]) if is_population else self.cross_validated(problem, seed)
