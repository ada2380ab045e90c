"""How well a learner does with a subset of the features."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.progress import checkpoint, stretch_of_task
from explorer.core.selection.bayes import BestPossible, Lookup, NaiveBayes
from explorer.core.selection.learner import Learner, Score, Tuning
from explorer.core.selection.linear import Discriminant, Perceptron
from explorer.core.selection.neighbors import NearestNeighbors
from explorer.core.selection.problem import Problem, Subset
from explorer.core.selection.tree import DecisionTree

# Pairs of training and test rows.
Splits = Sequence[tuple[Problem, Problem]]

FOLDS = 5
LEARNERS: Mapping[str, type[Learner[Any]]] = {
    "bayes": Lookup,
    "knn": NearestNeighbors,
    "tree": DecisionTree,
    "linear": Discriminant,
    "naive-bayes": NaiveBayes,
    "perceptron": Perceptron,
}


def stratified_order(classes: Ints, seed: int) -> Ints:
    """The rows class by class, shuffled within each. Taking turns gives every fold its share of each class."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return shuffled[np.argsort(classes[shuffled], kind="stable")]


def folds(classes: Ints, seed: int) -> list[tuple[Ints, Ints]]:
    """The training and test rows of each fold."""
    fold_of = np.empty(len(classes), dtype=np.intp)
    fold_of[stratified_order(classes, seed)] = np.arange(len(classes)) % FOLDS
    return [
        (np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(min(FOLDS, len(classes)))
    ]


def cross_validation(problem: Problem, seed: int) -> Splits:
    return [(problem.take(rest), problem.take(fold)) for rest, fold in folds(problem.classes, seed)]


def lead_in_errors(first: Bools, second: Bools) -> float:
    """McNemar's test: by how many standard errors the first guessed more of the same rows right than the second."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return (wins - losses) / math.sqrt(max(1, wins + losses))


def set_aside(problem: Problem, share: float, seed: int) -> tuple[Problem, Problem]:
    """The rest, and that share of each class."""
    aside = np.zeros(len(problem), dtype=bool)
    aside[stratified_order(problem.classes, seed)] = np.diff(np.floor(np.arange(len(problem) + 1) * share)) > 0
    return problem.take(np.flatnonzero(~aside)), problem.take(np.flatnonzero(aside))


class Accuracy(Score):
    """The share of test rows guessed right. learners: one for each split, with the classes of its test rows."""

    def __init__(self, learners: Sequence[tuple[Learner[Any], Ints]]) -> None:
        self._learners = learners
        self._known: dict[frozenset[int], float] = {}

    def hits(self, subset: Subset) -> Bools:
        """Which test rows are guessed right, split after split."""
        right = []
        for learner, classes in self._learners:
            checkpoint()
            right.append(learner.predict(subset) == classes)
        return np.concatenate(right)

    def __call__(self, subset: Subset) -> float:
        if (key := frozenset(subset)) not in self._known:
            self._known[key] = float(self.hits(subset).mean())
        return self._known[key]

    def without_each(self, subset: Subset) -> list[float]:
        right, count = [], len(self._learners)
        for index, (learner, classes) in enumerate(self._learners):
            with stretch_of_task(index / count, (index + 1) / count):
                right.append(learner.predict_without_each(subset) == classes)
        return list(map(float, np.hstack(right).mean(axis=1)))


@dataclass(frozen=True)
class Method:
    """A learner and its settings."""

    learner: str
    tuning: Tuning

    def predict(self, training: Problem, questions: Mapping[int, Floats], count: int) -> Ints:
        """The classes of `count` rows, given their values of some features."""
        return LEARNERS[self.learner](training, questions.__getitem__, count, self.tuning).predict(tuple(questions))

    def tested(self, splits: Splits) -> Accuracy:
        kind = LEARNERS[self.learner]
        return Accuracy(
            [(kind(training, test.column, len(test), self.tuning), test.classes) for training, test in splits]
        )

    def hits(self, splits: Splits) -> Callable[[Subset], Bools]:
        return self.tested(splits).hits

    def cross_validated(self, problem: Problem, seed: int) -> Score:
        return self.tested(cross_validation(problem, seed))

    def hits_after_choosing(self, splits: Splits, choose: Callable[[Problem], Subset]) -> Bools:
        """Which test rows are guessed right when the features, too, are chosen from the training rows alone."""
        return np.concatenate([self.hits([(training, test)])(choose(training)) for training, test in splits])

    def score(self, problem: Problem, is_population: bool, seed: int) -> Score:
        """The score that a search goes by."""
        if self.learner == "bayes":
            return BestPossible(problem)
        if is_population or len(problem) == 1:
            return self.tested([(problem, problem)])
        return self.cross_validated(problem, seed)
