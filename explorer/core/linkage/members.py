"""Clusters as lists of their points, from which complete and average linkage can measure without a table."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks, ranges
from explorer.core.distances import ANGULAR, COSINE_ZERO, by_differences
from explorer.core.linkage.clusters import Centroids
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances


class Members(Centroids):
    """Under any of the metrics, neither linkage's distance is less than that between the centroids."""

    def __init__(self, distances: RowDistances, weights: Floats, method: str) -> None:
        points = distances.ready
        super().__init__(points, weights, method, distances.metric)
        self.distances, self.weights = distances, weights
        self._members = [[row] for row in range(len(points))]
        self.counts = np.ones(len(points), dtype=np.intp)
        self._order: Ints | None = None

    def join(self, kept: Any, absorbed: Any) -> None:
        super().join(kept, absorbed)
        for a, b in [(kept, absorbed)] if isinstance(kept, int) else zip(kept.tolist(), absorbed.tolist(), strict=True):
            self._members[a] += self._members[b]
            self._members[b] = []
        self.counts[kept] += self.counts[absorbed]
        self.counts[absorbed], self._order = 0, None

    def rounding(self, centers: Floats) -> Floats:
        return super().rounding(centers) + (2 * COSINE_ZERO if self.metric in ANGULAR else 0)

    def _grouped(self) -> tuple[Ints, Ints]:
        """The points cluster by cluster, and where each cluster starts."""
        if self._order is None:
            self._order = np.fromiter(chain.from_iterable(self._members), np.intp, len(self.counts))
        return self._order, np.cumsum(self.counts) - self.counts

    def _at(self, rows: Any) -> Floats:
        points: Floats = self.distances.ready.take(rows, axis=0)
        return points

    def height(self, a: Any, b: Any) -> Any:
        if isinstance(a, int):
            totals = self._totals(self._members[a], self._at(self._members[b]))
            if self.method == "complete":
                return totals[totals.argmax()]
            return totals.dot(self.weights.take(self._members[b])) / (self.sizes[a] * self.sizes[b])
        order, starts = self._grouped()
        heights, work = np.empty(len(a)), self.counts[a] * self.counts[b]
        for block in blocks(len(a), 1 + 32_768 * len(a) // (1 + int(work.sum()))):
            checkpoint()
            first, second = a[block], b[block]
            rows = order[ranges(starts[first], self.counts[first])]
            spans = self.counts[second].repeat(self.counts[first])
            own, others = rows.repeat(spans), order[ranges(starts[second].repeat(self.counts[first]), spans)]
            distances = self.distances.pairs(own, others)
            if self.method == "average":
                distances *= self.weights[own] * self.weights[others]
            begins = np.cumsum(work[block]) - work[block]
            heights[block] = self._pooled(distances, begins, self.sizes[first] * self.sizes[second])
        return heights

    def _pooled(self, values: Floats, begins: Ints, pairs: Floats) -> Floats:
        if self.method == "complete":
            return np.maximum.reduceat(values, begins)
        return np.add.reduceat(values, begins) / pairs

    def _totals(self, rows: list[int], others: Floats) -> Floats:
        """For each of `others`, the largest or the weighted sum of its distances to the points in `rows`."""
        most = 1 + 32_768 // len(others)
        if len(rows) > most:
            checkpoint()
            halves = self._totals(rows[: len(rows) // 2], others), self._totals(rows[len(rows) // 2 :], others)
            return np.maximum(*halves) if self.method == "complete" else np.add(*halves)
        distances = by_differences(self._at(rows), others, self.metric)
        totals: Floats = distances.max(axis=0) if self.method == "complete" else self.weights.take(rows).dot(distances)
        return totals

    def above_diagonal(self) -> Iterator[tuple[int, Floats]]:
        """The distances from each of the clusters that are left, with its place, to those after it."""
        (order, starts), alive = self._grouped(), np.flatnonzero(self.counts)
        weights, starts, sizes = self.weights[order], starts[alive], self.sizes[alive]
        has_copies, ends = bool((weights > 1).any()), [*starts[1:].tolist(), len(order)]
        combine = np.maximum if self.method == "complete" else np.add
        place, begun = 0, None
        for first, block in RowDistances(self.distances.points[order], self.metric).above_diagonal():
            if has_copies and self.method == "average":
                block *= np.outer(weights[first : first + len(block)], weights[first:])
            row = 0
            while row < len(block) and place < len(alive) - 1:
                end = ends[place] - first
                part, row = block[row:end, end:], end
                totals = combine.reduce(part) if len(part) > 1 else part[0]
                totals = totals if begun is None else combine(totals, begun)
                # A cluster's points may go on in the next block.
                begun = totals if end > len(block) else None
                if begun is None:
                    later = slice(place + 1, None)
                    yield place, self._pooled(totals, starts[later] - ends[place], sizes[place] * sizes[later])[None]
                    place += 1
