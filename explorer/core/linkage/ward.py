"""Ward's nearest clusters without a table or a tree, from lower bounds on the distances between the centroids."""

import numpy as np

from explorer.core.arrays import Floats, Ints, true_cells
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.ties import CLEARLY, rounded
from explorer.core.lower_bounds import product_bounds
from explorer.core.row_distances import RowDistances


class WardClusters:
    """Those of `centroids` that are `alive`, numbered from 0."""

    def __init__(self, centroids: Centroids, alive: Ints) -> None:
        self._centroids, self._names = centroids, alive
        centers = centroids.centers(alive)
        self._bounds = product_bounds(RowDistances(centers))
        self._rounding = self._centroids.rounding(centers)
        self._left = np.arange(len(alive))

    def nearest(self, clusters: Ints) -> tuple[Ints, Floats]:
        names, left = self._names, self._left
        nearest, heights = np.empty(len(clusters), dtype=np.intp), np.empty(len(clusters))
        # The squared height is the squared distance over the sum of these two.
        halves = (0.5 / self._centroids.sizes[names]).astype(self._bounds.products.factors.dtype)
        halves_left = halves[left]
        for some, bounds in self._bounds.in_blocks(clusters, left):
            own = clusters[some]
            bounds /= halves[own, None] + halves_left
            bounds[np.arange(len(own)), left.searchsorted(own)] = np.inf
            likely = self._centroids.height(names[own], names[left[bounds.argmin(axis=1)]])
            limits = self._bounds.limit(likely * CLEARLY + self._rounding[own] / np.sqrt(halves[own]))
            rows, columns = true_cells(bounds <= limits[:, None])
            if len(rows) == len(own):
                nearest[some], heights[some] = left[columns], likely
                continue
            exact = self._centroids.height(names[own[rows]], names[left[columns]])
            best = np.lexsort((rounded(exact), rows))[rows.searchsorted(np.arange(len(own)))]
            nearest[some], heights[some] = left[columns[best]], exact[best]
        return nearest, heights

    def join(self, kept: Ints, absorbed: Ints) -> None:
        self._centroids.join(self._names[kept], self._names[absorbed])
        centers = self._centroids.centers(self._names[kept])
        self._bounds.products.move(kept, centers)
        self._rounding[kept] = self._centroids.rounding(centers)
        self._left = np.delete(self._left, self._left.searchsorted(absorbed))
