"""Finding the sites that one wave of DBSCAN reaches, where the pairs within ε are too many to list."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, blocks, column_spreads, ranges, true_cells
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.lower_bounds import lower_bounds
from explorer.core.near_neighbors import suits_a_tree
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

# (frontier, free) → the free sites within ε of the frontier, and for each a frontier site that reaches it.
Spreader = Callable[[Ints, Bools], tuple[Ints, Ints]]


class _ByLists:
    """targets: the sites within ε of each site in turn, whose lists begin at `starts`."""

    def __init__(self, starts: Ints, targets: Ints) -> None:
        self._starts, self._counts, self._targets = starts, np.diff(starts), targets

    def __call__(self, frontier: Ints, free: Bools) -> tuple[Ints, Ints]:
        counts = self._counts[frontier]
        targets = self._targets[ranges(self._starts[frontier], counts)]
        places = np.flatnonzero(free[targets])
        joined, first = np.unique(targets[places], return_index=True)
        return joined, frontier.repeat(counts)[places[first]]


class _ByBounds:
    def __init__(self, sites: Floats, reach: float) -> None:
        self._bounds, self._reach = lower_bounds(RowDistances(sites)), reach

    def __call__(self, frontier: Ints, free: Bools) -> tuple[Ints, Ints]:
        bounds, candidates = self._bounds, np.flatnonzero(free)
        limit, sources = bounds.limit(np.array([self._reach])), np.full(len(candidates), -1)
        for some, block in bounds.in_blocks(candidates, frontier):
            likely = block.argmin(axis=1)
            near = np.flatnonzero(block[np.arange(len(block)), likely] <= limit)
            within = bounds.distances.pairs(candidates[some][near], frontier[likely[near]]) <= self._reach
            sources[some][near[within]] = frontier[likely[near[within]]]
            # The least bound need not be that of the least distance.
            rows, columns = true_cells(block[missed := near[~within]] <= limit)
            within = bounds.distances.pairs(candidates[some][missed[rows]], frontier[columns]) <= self._reach
            sources[some][missed[rows[within]]] = frontier[columns[within]]
        return candidates[sources >= 0], sources[sources >= 0]


class _ByTree:
    def __init__(self, sites: Floats, reach: float) -> None:
        self._sites, self._reach = sites, reach
        self._axis = int(column_spreads(sites).argmax())
        self._order = np.argsort(sites[:, self._axis])
        self._sorted = sites[self._order, self._axis]

    def __call__(self, frontier: Ints, free: Bools) -> tuple[Ints, Ints]:
        from scipy.spatial import KDTree

        sites, tree = self._sites, KDTree(self._sites[frontier], balanced_tree=False)
        low, high = tree.mins - 2 * self._reach, tree.maxes + 2 * self._reach
        start, stop = self._sorted.searchsorted(low[self._axis]), self._sorted.searchsorted(high[self._axis], "right")
        slab = self._order[start:stop]
        near = slab[free[slab]]
        near = near[((low <= sites[near]) & (sites[near] <= high)).all(axis=1)]
        lengths, sources = np.empty(len(near)), np.empty(len(near), dtype=np.intp)
        for block in blocks(len(near), max(16, 65_536 // sites.shape[1] ** 2)):
            checkpoint()
            lengths[block], sources[block] = tree.query(sites[near[block]], distance_upper_bound=1.001 * self._reach)
        within = lengths <= self._reach
        return near[within], frontier[sources[within]]


def spreader_for(neighbors: Neighbors, reach: float) -> Spreader:
    sites, within = neighbors.sites.points, neighbors.distances <= reach
    # The list of such a site's nearest neighbors ends before ε does.
    crowded = within[:, -1] & (neighbors.nearest.shape[1] < len(sites))
    by_lists = _ByLists(np.append(0, within.sum(axis=1).cumsum()), neighbors.nearest[within])
    search = _ByTree(sites, reach) if suits_a_tree(sites, "euclidean") else _ByBounds(sites, reach)
    return lambda frontier, free: (search if crowded[frontier].any() else by_lists)(frontier, free)
