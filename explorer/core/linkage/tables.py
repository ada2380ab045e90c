"""The table of distances between clusters, kept up to date as they merge."""

from collections import defaultdict

import numpy as np

from explorer.core.arrays import Floats, Ints


def pooled(method: str, own: Floats, lost: Floats, share: float | Floats) -> Floats:
    """Complete or average distances from a union, given those from its parts and the second part's share of it."""
    return np.maximum(own, lost) if method == "complete" else own * (1 - share) + lost * share


class DistanceTable:
    """For complete and average linkage. cells: the upper triangle, row after row; it is overwritten."""

    def __init__(self, cells: Floats, sizes: Floats, method: str) -> None:
        self.cells, self.sizes, self.method = cells, sizes.copy(), method
        rows = np.arange(len(sizes))
        # The distance between i and j > i is in cell starts[i] + j.
        self.starts = rows * (2 * len(sizes) - rows - 3) // 2 - 1
        self.alive = np.ones(len(sizes), dtype=bool)

    def after(self, cluster: int) -> Floats:
        start = self.starts[cluster]
        return self.cells[start + cluster + 1 : start + len(self.sizes)]

    def _cells_of(self, cluster: int, others: Ints) -> Ints:
        split = others.searchsorted(cluster)
        return np.concatenate([self.starts[others[:split]] + cluster, self.starts[cluster] + others[split:]])

    def merge(self, kept: int, absorbed: int) -> Floats:
        self.alive[kept] = self.alive[absorbed] = False
        others = np.flatnonzero(self.alive)
        self.alive[kept] = True
        own, lost = self._cells_of(kept, others), self._cells_of(absorbed, others)
        self.cells[own] = new = self._joined(kept, absorbed, others, self.cells[own], self.cells[lost])
        self.cells[lost] = self.cells[self.starts[kept] + absorbed] = np.inf
        self.sizes[kept] += self.sizes[absorbed]
        row = np.full(len(self.sizes), np.inf)
        row[others] = new
        return row[:kept]

    def _joined(self, kept: int, absorbed: int, others: Ints, own: Floats, lost: Floats) -> Floats:
        """The distances to `others` from the union of two clusters, given those from each."""
        return pooled(self.method, own, lost, self.sizes[absorbed] / (self.sizes[kept] + self.sizes[absorbed]))


class MedianTable(DistanceTable):
    """A median does not follow from the medians of the parts, so this goes back to the points."""

    def __init__(self, distances: Floats) -> None:
        super().__init__(upper_triangle(distances), np.ones(len(distances)), "median")
        self.distances = distances
        self.members = [[row] for row in range(len(distances))]

    def _joined(self, kept: int, absorbed: int, others: Ints, own: Floats, lost: Floats) -> Floats:
        self.members[kept] += self.members[absorbed]
        to_union = np.ascontiguousarray(self.distances[self.members[kept]].T)
        by_size = defaultdict(list)
        for other in others.tolist():
            by_size[len(self.members[other])].append(other)
        medians = np.empty(len(self.sizes))
        for clusters in by_size.values():
            pairs = to_union[[row for cluster in clusters for row in self.members[cluster]]].reshape(len(clusters), -1)
            middle = (pairs.shape[1] - 1) // 2
            pairs.partition(middle, axis=1)
            medians[clusters] = pairs[:, middle]
        return medians[others]


def upper_triangle(distances: Floats) -> Floats:
    return np.concatenate([row[index + 1 :] for index, row in enumerate(distances)], dtype=np.float64)
