"""What all learners share: they are made for one training set and one set of questions, and then tried on subsets."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.lru import LruCache
from explorer.core.progress import checkpoint
from explorer.core.selection.problem import Feature, Problem, Subset

E = TypeVar("E")

MOST_INDICATORS = 32
_CACHED_VALUES = 3_000_000
# Standardized values are cut off here, so that their squares fit in single precision.
_FARTHEST = 1e12


@dataclass(frozen=True)
class Tuning:
    """neighbors: of k-nearest neighbors. depth: of the tree. updates: of the perceptron."""

    neighbors: int = 5
    depth: int = 5
    updates: int = 100


class Learner(ABC, Generic[E]):
    """asked: feature → its values in the `questions` rows whose class is to be guessed.

    Each feature is prepared once, from the training rows alone, and serves every subset that holds it.
    """

    def __init__(self, training: Problem, asked: Callable[[int], Floats], questions: int, tuning: Tuning) -> None:
        self.training, self.questions, self.tuning = training, questions, tuning
        self._asked = asked
        self._prepared: LruCache[int, E] = LruCache(_CACHED_VALUES // (len(training) + questions), self._columns)

    @abstractmethod
    def prepare(self, feature: Feature, values: Floats) -> E:
        """values: those of the training rows, then those of the questions."""

    @abstractmethod
    def guess(self, features: list[E]) -> Ints:
        """A class for each question. Ties go to the first class."""

    def predict(self, subset: Subset) -> Ints:
        if not subset:
            return np.full(self.questions, self.training.class_sizes.argmax())
        return self.guess([self._feature(feature) for feature in sorted(subset)])

    def _feature(self, feature: int) -> E:
        if feature not in self._prepared:
            checkpoint()
            values = np.concatenate([self.training.column(feature), self._asked(feature)])
            self._prepared[feature] = self.prepare(self.training.features[feature], values)
        return self._prepared[feature]

    def _columns(self, feature: int) -> int:
        own = self.training.features[feature]
        return min(len(own.levels) + 1, MOST_INDICATORS) if own.is_category and own.levels is not None else 1


def scaled(values: Floats, training: int, center: bool = True) -> Floats:
    """Standardized by the first `training` values, whose mean also fills the gaps."""
    gaps = np.isnan(values)
    known = values[:training][~gaps[:training]]
    if not len(known) or known.min() == known.max() == (known[0] if center else 0):
        return np.zeros(len(values))
    # Shrinking first keeps the squares of huge and tiny numbers in range. A power of two rounds nothing.
    exponent = -np.frexp(np.abs(known).max())[1]
    known = np.ldexp(known, exponent)
    mean = known.mean()
    origin = mean if center else 0.0
    with np.errstate(over="ignore"):
        result = (np.where(gaps, mean, np.ldexp(values, exponent)) - origin) / np.sqrt(((known - origin) ** 2).mean())
    clipped: Floats = result.clip(-_FARTHEST, _FARTHEST)
    return clipped


def as_numbers(feature: Feature, values: Floats, training: int, center: bool = True) -> Floats:
    """(columns, rows) a scaled number, or a 0/1 column for each of a category's commonest levels."""
    if not feature.is_category:
        return scaled(values, training, center)[None]
    codes = feature.coded(values, values)
    counts = np.bincount(codes[:training])
    commonest = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_INDICATORS, np.count_nonzero(counts))])
    indicators: Floats = (codes == commonest[:, None]).astype(float)
    return indicators


def first_best(scores: Floats | Ints) -> Ints:
    """For (classes, …) scores, the first class with the highest. Much quicker than argmax across a few long rows."""
    best, top = np.zeros(scores.shape[1:], dtype=np.int16), scores[0]
    for index in range(1, len(scores)):
        np.maximum(best, (scores[index] > top) * np.int16(index), out=best)
        top = np.maximum(top, scores[index])
    return best.astype(np.intp)
