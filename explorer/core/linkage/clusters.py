"""Clusters of weighted points, for the methods that never need a table of all the distances between points.

A cluster is known by the number of its first point.
"""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints

_FEW_COLUMNS = 6


class Centroids:
    """For centroid and Ward. A centroid is kept as an offset from the first point, so that it loses no digits.

    `height` and `join` take two clusters, or two arrays of them.
    """

    def __init__(self, points: Floats, weights: Floats, method: str, metric: str = "euclidean") -> None:
        self.method, self.metric, self.sizes = method, metric, weights.copy()
        is_wide = points.shape[1] > _FEW_COLUMNS
        self._firsts = np.asarray(points, order="C" if is_wide else "F")
        self._offsets = np.zeros_like(self._firsts)
        # A few columns are quicker one by one.
        self._axes = [] if is_wide else list(zip(self._firsts.T, self._offsets.T, strict=True))

    def centers(self, clusters: Ints | int) -> Floats:
        return self._firsts[clusters] + self._offsets[clusters]

    def rounding(self, centers: Floats) -> Floats:
        """By how much a distance may be off when it is measured from these, each taken as one set of numbers."""
        return np.asarray(8 * np.finfo(float).eps * np.abs(centers).sum(axis=1))

    def _gaps(self, a: Any, b: Any) -> Floats:
        gaps: Floats = self._firsts[a] - self._firsts[b] + (self._offsets[a] - self._offsets[b])
        return gaps

    def floor(self, sizes: Any, others: Any) -> Any:
        """Clusters of at least these sizes are at least this many times as far apart as their centroids."""
        return (2 * sizes * others / (sizes + others)) ** 0.5 if self.method == "ward" else 1.0

    def height(self, a: Any, b: Any) -> Any:
        squared = 0.0 if self._axes else np.vecdot(gaps := self._gaps(a, b), gaps)
        for first, offset in self._axes:
            gap = first[a] - first[b] + (offset[a] - offset[b])
            squared += gap * gap
        return squared**0.5 * self.floor(self.sizes[a], self.sizes[b])

    def join(self, kept: Any, absorbed: Any) -> None:
        self.sizes[kept] += self.sizes[absorbed]
        share = self.sizes[absorbed] / self.sizes[kept]
        if not self._axes:
            self._offsets[kept] += self._gaps(absorbed, kept) * share[..., None]
        for first, offset in self._axes:
            offset[kept] += (first[absorbed] - first[kept] + (offset[absorbed] - offset[kept])) * share
