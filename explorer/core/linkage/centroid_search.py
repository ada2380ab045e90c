"""The nearest clusters under Ward and centroid linkage, from lower bounds on the distances between the centroids."""

import numpy as np

from explorer.core.arrays import Floats, Ints, true_cells
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.ties import CLEARLY, rounded
from explorer.core.lower_bounds import product_bounds
from explorer.core.row_distances import RowDistances

# A product with one vector is several times quicker down long columns than along short rows.
_MOST_BY_COLUMNS = 32


class CentroidSearch:
    """Those of `centroids` that are `alive`, numbered from 0."""

    def __init__(self, centroids: Centroids, alive: Ints) -> None:
        self._centroids, self._names = centroids, alive
        centers = centroids.centers(alive)
        self._bounds = product_bounds(RowDistances(centers), by_columns=centers.shape[1] <= _MOST_BY_COLUMNS)
        # A centroid lies among these, so it is rounded no more than they are.
        self._rounding = centroids.rounding(centers)
        self._gone = np.zeros(len(alive), dtype=self._bounds.products.factors.dtype)

    def nearest(self, clusters: Ints) -> tuple[Ints, Floats]:
        names, left, is_ward = self._names, np.flatnonzero(self._gone == 0), self._centroids.method == "ward"
        nearest, heights = np.empty(len(clusters), dtype=np.intp), np.empty(len(clusters))
        # The squared height is the squared distance over the sum of these two.
        halves = (0.5 / (self._centroids.sizes[names] if is_ward else np.ones(len(names)))).astype(self._gone.dtype)
        halves_left = halves[left]
        for some, bounds in self._bounds.in_blocks(clusters, left):
            own = clusters[some]
            if is_ward:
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
        self._bounds.products.move(kept, self._centroids.centers(self._names[kept]))
        self._rounding[kept] = np.maximum(self._rounding[kept], self._rounding[absorbed])
        self._gone[absorbed] = np.inf

    # The same for one cluster under centroid linkage, with far fewer calls.

    def nearest_to_one(self, cluster: int) -> tuple[int, float]:
        bounds, name = self._bounds.products.from_one(cluster), self._names.item(cluster)
        bounds += self._gone
        bounds[cluster] = np.inf
        likely = int(bounds.argmin())
        height = float(self._centroids.height(name, self._names.item(likely)))
        bounds[likely] = np.inf
        limit = self._bounds.square_limit(height * CLEARLY + 2 * self._rounding.item(cluster))
        if bounds.item(bounds.argmin()) > limit:
            return likely, height
        bounds[likely] = 0
        close = np.flatnonzero(bounds <= limit)
        exact = self._centroids.height(np.full(len(close), name), self._names[close])
        best = rounded(exact).argmin()
        return int(close[best]), float(exact[best])

    def join_two(self, kept: int, absorbed: int) -> None:
        name = self._names.item(kept)
        self._centroids.join(name, self._names.item(absorbed))
        self._bounds.products.move_one(kept, self._centroids.centers(name))
        self._rounding[kept] = max(self._rounding[kept], self._rounding[absorbed])
        self._gone[absorbed] = np.inf
