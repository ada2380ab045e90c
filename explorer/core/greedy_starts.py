"""Greedy k-means++: each next center is the best of a few k-means++ draws."""

from dataclasses import dataclass
from math import log
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen, seeded_rows
from explorer.core.nearest import TIE, nearest_with_ties, row_blocks
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances
from explorer.core.starts import Start, draw_rows, draw_start


def trial_size(k: int) -> int:
    """How many points are enough to try starts on."""
    return max(4_000, 100 * k)


def draws_per_center(k: int) -> int:
    return 2 + int(log(k))


def greedy_rows(distances: RowDistances, weights: Floats, k: int, rng: np.random.Generator) -> list[int]:
    """Fewer than k if the distinct points run out. weights: how many points each of these stands for."""
    rows: list[int] = draw_rows(weights, 1, rng).tolist()
    least = distances.squares_from(np.array(rows))[0]
    while len(rows) < k and least.any():
        checkpoint()
        drawn = draw_rows(weights * least, draws_per_center(k), rng)
        outcomes = np.minimum(distances.squares_from(drawn), least)
        errors = outcomes @ weights
        best = int((errors <= TIE * errors.min()).argmax())
        rows.append(int(drawn[best]))
        least = outcomes[best]
    return rows


def _importance(points: Floats, centers: Floats) -> Floats:
    """(n,) high for a point that is far from its nearest center, or that shares it with few others."""
    labels, squared = nearest_with_ties(points, centers)[0], np.empty(len(points))
    for rows in row_blocks(len(points), points.shape[1]):
        offsets = points[rows].T - centers.T.take(labels[rows], axis=1)
        squared[rows] = np.einsum("dn,dn->n", offsets, offsets)
    sizes = np.maximum(np.bincount(labels), 1)
    importance: Floats = squared / (squared.mean() or 1) + (0.5 + 0.5 * sizes.mean() / sizes)[labels]
    return importance


@dataclass(frozen=True, eq=False)
class WeightedSample:
    """Rows that stand for all the points: all of them, if there are few. weights: how many each stands for."""

    rows: Ints
    points: Floats
    weights: Floats

    @classmethod
    def of(cls, points: Floats, k: int) -> Self:
        """An even sample would miss a small, far cluster, so its points are drawn more often and weigh less."""
        count, size, rng = len(points), trial_size(k), np.random.default_rng(0)
        if count <= size:
            return cls(np.arange(count), points, np.ones(count))
        even = np.asfortranarray(points[seeded_rows(count, size)])
        odds = _importance(points, even[greedy_rows(RowDistances(even), np.ones(size), k, rng)])
        rows, times = np.unique(draw_rows(odds, size, rng), return_counts=True)
        weights = times / odds[rows]
        return cls(rows, np.asfortranarray(points[rows]), weights * count / weights.sum())


class GreedyStarts:
    """The numbered series of starts that a seed stands for."""

    def __init__(self, points: Floats, k: int, seed: int) -> None:
        self._points, self._k, self._seed = points, k, seed
        self.sample = WeightedSample.of(points, k)
        self._distances = RowDistances(self.sample.points)

    def __call__(self, attempt: int) -> Start:
        sample, rng = self.sample, np.random.default_rng([self._seed, attempt])
        chosen = greedy_rows(self._distances, sample.weights, self._k, rng)
        if len(chosen) < self._k:
            # The sample holds too few distinct points, so they must be looked for among all.
            return draw_start(self._points, self._k, "kmeans++", self._seed, attempt)
        rows = sample.rows[chosen]
        return Start(frozen(self._points[rows]), tuple(rows.tolist()))
