"""Filters: scores that rank features without asking a learner."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, frozen
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.core.selection.groups import Codes, refine
from explorer.core.selection.problem import TIE, Problem, Subset


@dataclass(frozen=True, eq=False)
class Ranking:
    """scores: (p,) in column order. order: the features, best first.

    shared: (p, p) for mRMR, the mutual information of each pair, with entropies on the diagonal.
    alone: (p,) the scores before any feature is marked down for what it shares.
    """

    scores: Floats
    order: Subset
    alone: Floats
    shared: Floats | None = None

    def scores_after(self, picks: int) -> Floats:
        """As they stand once so many features are picked. Those keep the score that they were picked with."""
        if self.shared is None or not picks:
            return self.alone
        picked = list(self.order[:picks])
        scores: Floats = self.alone - self.shared[picked].mean(axis=0)
        scores[picked] = self.scores[picked]
        return scores


def entropy(codes: Codes) -> float:
    """In bits."""
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(shares @ np.log2(1 / shares))


def _information(first: Codes, second: Codes, entropies: float) -> float:
    """I(X;Y) = H(X) + H(Y) − H(X,Y), given the sum of the first two."""
    bits = entropies - entropy(refine(first, second))
    return bits if bits > TIE else 0.0


def gain(problem: Problem, feature: int) -> float:
    codes = problem.codes(feature)
    return _information(codes, problem.classes, entropy(codes) + entropy(problem.classes))


def variance(problem: Problem, feature: int, standardized: bool = False) -> float:
    """Of the known values. A category gets half its Gini impurity, so that yes/no scores the same as 1/0."""
    values = problem.column(feature)
    values = values[~np.isnan(values)]
    if not len(values) or values.min() == values.max():
        return 0.0
    if problem.features[feature].is_category:
        return float(1 - ((np.unique(values, return_counts=True)[1] / len(values)) ** 2).sum()) / 2
    if standardized:
        return 1.0
    with np.errstate(over="ignore", invalid="ignore"):
        spread = float((values - values[0]).var())
    if not np.isfinite(spread):
        raise InputError(f'The variance of "{problem.features[feature].name}" is too large to compute. Standardize it.')
    return spread


def _best(scores: Floats, among: Iterable[int], relative: bool = False) -> int:
    """The leftmost of the highest. Variances have units, so they tie by ratio."""
    features = np.array(sorted(among))
    top = scores[features].max()
    return int(features[np.argmax(scores[features] >= top - TIE * (top if relative else 1))])


def rank(problem: Problem, score: str, standardized: bool = False) -> Ranking:
    """score: gain, entropy, variance or mrmr."""
    alone = np.zeros(problem.width)
    for feature in range(problem.width):
        checkpoint()
        if score == "variance":
            alone[feature] = variance(problem, feature, standardized)
        else:
            alone[feature] = entropy(problem.codes(feature)) if score == "entropy" else gain(problem, feature)
    shared = _shared_information(problem) if score == "mrmr" else None
    scores, left = alone.copy(), list(range(problem.width))
    order: list[int] = []
    while left:
        if shared is not None and order:
            scores[left] = (alone - shared[order].mean(axis=0))[left]
        order.append(_best(scores, left, relative=score == "variance"))
        left.remove(order[-1])
    return Ranking(frozen(scores), tuple(order), frozen(alone), shared)


def _shared_information(problem: Problem) -> Floats:
    entropies = [entropy(problem.codes(feature)) for feature in range(problem.width)]
    shared = np.diag(entropies)
    for first in range(problem.width):
        for second in range(first):
            checkpoint((first / problem.width) ** 2)
            bits = _information(problem.codes(first), problem.codes(second), entropies[first] + entropies[second])
            shared[first, second] = shared[second, first] = bits
    return frozen(shared)
