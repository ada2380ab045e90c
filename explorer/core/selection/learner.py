"""What all learners share: they are made for one training set and one set of questions, and then tried on subsets."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.lru import LruCache
from explorer.core.progress import checkpoint, in_parts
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


class Score(ABC):
    """What a search goes by."""

    @abstractmethod
    def __call__(self, subset: Subset) -> float: ...

    def without_each(self, subset: Subset) -> list[float]:
        """The score with each feature dropped in turn."""
        return [self(subset[:place] + subset[place + 1 :]) for place in in_parts(range(len(subset)))]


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

    def guess_without_each(self, features: list[E]) -> Ints:
        """(features, questions) the guesses with each of two or more features dropped in turn."""
        places = in_parts(range(len(features)))
        return np.array([self.guess(features[:place] + features[place + 1 :]) for place in places])

    def predict_without_each(self, subset: Subset) -> Ints:
        """The same for a sorted subset. Its features are prepared once, even if they do not all fit in the cache."""
        return self.guess_without_each([self._feature(feature) for feature in subset])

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
    known = values[:training][~gaps[:training]] if gaps.any() else values[:training]
    low, high = float(known.min(initial=np.inf)), float(known.max(initial=-np.inf))
    if not len(known) or (low == high and (center or not low)):
        return np.zeros(len(values))
    # Shrinking first keeps the squares of huge and tiny numbers in range. A power of two rounds nothing.
    factor = 2.0 ** min(1_000, -math.frexp(max(high, -low))[1])
    known = known * factor
    mean = known.sum() / len(known)
    origin = mean if center else 0.0
    known -= origin
    with np.errstate(over="ignore"):
        result = values * factor
        result[gaps] = mean
        result -= origin
        result /= math.sqrt(np.square(known, out=known).sum() / len(known))
    return result.clip(-_FARTHEST, _FARTHEST, out=result)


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
