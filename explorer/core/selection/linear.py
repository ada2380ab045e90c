"""Learners with straight boundaries: linear discriminant analysis, and a perceptron with no bias."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.progress import in_parts
from explorer.core.selection.learner import Learner, as_numbers, first_best
from explorer.core.selection.problem import Feature

# Added to the variances, so that a copy, a constant or a feature that gives the class away can still be solved for.
_RIDGE = 1e-9
_BATCH = 256
_JUDGES = 512


@dataclass(frozen=True, eq=False)
class _Centered:
    """means: (columns, classes). within: (columns, training rows) less their class's mean. asked: the questions."""

    means: Floats
    within: Floats
    asked: Floats


class Discriminant(Learner[_Centered]):
    """Each class is a Gaussian, and all have the same covariance."""

    def prepare(self, feature: Feature, values: Floats) -> _Centered:
        training, size = self.training, len(self.training)
        numbers = as_numbers(feature, values, size)
        sums = np.array([np.bincount(training.classes, column[:size], training.class_count) for column in numbers])
        means = sums / np.maximum(training.class_sizes, 1)
        return _Centered(means, numbers[:, :size] - means[:, training.classes], numbers[:, size:].copy())

    def guess(self, features: list[_Centered]) -> Ints:
        return self._guess(*_pooled(features))

    def guess_without_each(self, features: list[_Centered]) -> Ints:
        """A subset's covariance is a part of the whole one."""
        means, covariance, asked = _pooled(features)
        feature_of = np.repeat(range(len(features)), [len(feature.means) for feature in features])
        return np.array(
            [self._guess(means, covariance, asked, feature_of != place) for place in in_parts(range(len(features)))]
        )

    def _guess(self, means: Floats, covariance: Floats, asked: Floats, kept: Bools | slice = slice(None)) -> Ints:
        weights = np.zeros_like(means)
        weights[kept] = np.linalg.solve(covariance[kept][:, kept], means[kept])
        with np.errstate(divide="ignore"):
            bias = np.log(self.training.class_sizes) - (means * weights).sum(axis=0) / 2
        return first_best(weights.T @ asked + bias[:, None])


def _pooled(features: list[_Centered]) -> tuple[Floats, Floats, Floats]:
    """The class means, the covariance within the classes, and the questions."""
    within = np.concatenate([feature.within for feature in features])
    covariance = within @ within.T / within.shape[1] + _RIDGE * np.eye(len(within))
    means = np.concatenate([feature.means for feature in features])
    return means, covariance, np.concatenate([feature.asked for feature in features])


class Perceptron(Learner[Floats]):
    """One weight vector for each class, so with two it says the second when w·x > 0.

    Nothing is centered, since that would be a bias. The best weights met are the ones kept.
    """

    def prepare(self, feature: Feature, values: Floats) -> Floats:
        return as_numbers(feature, values, len(self.training), center=False)

    def guess(self, features: list[Floats]) -> Ints:
        points, size, classes = np.concatenate(features), len(self.training), self.training.classes
        indicators = np.eye(self.training.class_count)
        # Batches take every so-manyth row, since tables are often sorted by class.
        stride = -(-size // _BATCH)
        starts = range(min(stride, self.tuning.updates))
        batches = [(points[:, i:size:stride].T.copy(), indicators.take(classes[i::stride], axis=0)) for i in starts]
        met = np.zeros((self.tuning.updates + 1, len(points), len(indicators)))
        for update in range(self.tuning.updates):
            rows, wanted = batches[update % stride]
            mistakes = wanted - indicators.take(rows.dot(met[update]).argmax(axis=1), axis=0)
            np.add(met[update], rows.T.dot(mistakes), out=met[update + 1])
        judges = slice(0, size, -(-size // _JUDGES))
        right = (first_best(met.transpose(2, 0, 1) @ points[:, judges].copy()) == classes[judges]).sum(axis=1)
        weights = met[right.argmax()]
        # Zero weights always guess the first class and draw no line. A line with all rows on that side does the same.
        if not weights.any() and not first_best(-met[1].T @ points[:, :size]).any():
            weights = -met[1]
        return first_best(weights.T @ points[:, size:])
