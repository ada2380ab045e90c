"""Single linkage by Borůvka's algorithm: in each round, every cluster takes its shortest edge out.

That edge is nearly always among its points' few nearest neighbors. Where it may not be, a k-d tree is searched, or
in many columns the lower bounds on all distances.

With core distances, an edge's length is the mutual reachability distance: the greatest of its two ends' core distances
and the distance between them. Many such edges tie, and the one whose ends are nearer comes first.
"""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks, true_cells
from explorer.core.distances import measure
from explorer.core.linkage.boxes import box_order, by_level
from explorer.core.linkage.cuts import roots
from explorer.core.linkage.shortest import Shortest
from explorer.core.linkage.ties import CLEARLY, highest_tie, rounded
from explorer.core.lower_bounds import for_several_passes, lower_bounds
from explorer.core.near_neighbors import likely_neighbors, nearest_in_tree, suits_a_tree
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

_NEIGHBORS = 6
_PAIRS_AT_ONCE = 16_384
# Up to this many points, looking at every pair is quicker than a tree.
_FEW = 1_000
_SURELY_LESS = 1 - 1e-5


Edges = tuple[Ints, Ints, Floats]


class Cores(NamedTuple):
    """distances: (n,) core distances. nearest, lengths: (n, m) the nearest points that gave them, itself first."""

    distances: Floats
    nearest: Ints
    lengths: Floats


def ranked(lengths: Floats, apart: Floats) -> Floats:
    """Rounded lengths, whose spare digits order the ties by how far `apart` their ends are."""
    level = rounded(lengths)
    share = np.divide(apart, level, out=np.zeros(len(level)), where=level > 0)
    return level + share * (highest_tie(level) - level)


class _Forest:
    """rows: where each point came from. cluster: 0, 1, … for each. core: their core distances, if they have any.

    reach: no edge from a point to another cluster is shorter, except those to its listed neighbors.
    """

    def __init__(self, rows: Ints, cores: Cores | None) -> None:
        self.rows, self.cluster, self.reach = rows, np.arange(len(rows)), np.empty(len(rows))
        self.core = None if cores is None else cores.distances[rows]

    def apart(self, first: Ints, second: Ints) -> Floats:
        raise NotImplementedError

    def _raised(self, first: Ints, second: Ints, apart: Floats) -> Floats:
        return apart if self.core is None else np.maximum(apart, np.maximum(self.core[first], self.core[second]))

    def lengths(self, first: Ints, second: Ints) -> Floats:
        return self._raised(first, second, self.apart(first, second))

    def ranks(self, first: Ints, second: Ints, apart: Floats) -> Floats:
        """The lengths as they are compared."""
        return rounded(apart) if self.core is None else ranked(self._raised(first, second, apart), apart)

    def edges(self, first: Ints, second: Ints) -> Edges:
        return first, second, self.ranks(first, second, self.apart(first, second))

    def least_unlisted(self) -> Floats:
        """For each point, a rank that none of its unlisted edges is below."""
        reach = np.maximum(self.reach, 0) / CLEARLY
        return reach if self.core is None else ranked(np.maximum(reach, self.core), reach)

    def known_neighbors(self, cores: Cores) -> list[Edges]:
        self.reach, place = cores.lengths[self.rows, -1], self.rows.argsort()
        batches = []
        for block in blocks(len(self.rows), 8192):
            checkpoint()
            first = np.arange(block.start, block.stop).repeat(cores.nearest.shape[1] - 1)
            second = place[cores.nearest[self.rows[block], 1:].ravel()]
            batches.append((first, second, self.ranks(first, second, cores.lengths[self.rows[block], 1:].ravel())))
        return batches


class _TreeForest(_Forest):
    """Distinct points in the order of a k-d tree."""

    def __init__(self, points: Floats, metric: str, cores: Cores | None) -> None:
        super().__init__(box_order(points), cores)
        self.metric = metric
        self.columns = points.T.take(self.rows, axis=1)
        self.lows, self.highs = by_level(self.columns, np.minimum), by_level(self.columns, np.maximum)
        self.least_cores = None if self.core is None else by_level(self.core, np.minimum)

    def apart(self, first: Ints, second: Ints) -> Floats:
        return measure(self.columns.take(first, axis=1).T, self.columns.take(second, axis=1).T, self.metric)

    def neighbors(self) -> list[Edges]:
        """Batches of edges to each point's nearest neighbors."""
        from scipy.spatial import KDTree

        tree = KDTree(self.columns.T, balanced_tree=False)
        # Among few points, a search costs more than a longer list does.
        batches, count = [], min(tree.n - 1, 2 * _NEIGHBORS if tree.n < 4 * _FEW else _NEIGHBORS)
        for block in blocks(tree.n, min(8192, 131_072 // tree.m)):
            checkpoint()
            distances, found = nearest_in_tree(tree, tree.data[block], count + 1, self.metric)
            self.reach[block] = distances[:, -1]
            first, second = np.arange(block.start, block.stop).repeat(count), found[:, 1:].ravel()
            batches.append(self.edges(first, second))
        return batches

    def search(self, unsure: Ints, shortest: Shortest) -> None:
        """Offer every edge from the `unsure` points that could beat their cluster's best, by descending both ends."""
        cluster, owners = self.cluster, self.cluster[unsure]
        # The one cluster that a node's points are in, or −1.
        pure = by_level(cluster, lambda left, right: np.where(left == right, left, -1))
        limits: dict[int, Floats] = {}
        # Points that follow each other in the tree's order are near, which gives every cluster a first bound.
        bound, seams = shortest.length.copy(), np.flatnonzero(cluster[1:] != cluster[:-1])
        for ends in (seams, seams + 1):
            np.minimum.at(bound, cluster[ends], self.lengths(seams, seams + 1))
        looked = 0
        pending: list[tuple[int, Ints, Ints]] = [
            (len(pure) - 1, np.zeros(1, dtype=np.intp), np.zeros(1, dtype=np.intp))
        ]
        while pending:
            checkpoint()
            level, a, b = pending.pop()
            # The bounds keep falling, so the nodes' limits are renewed as often as that stays cheap.
            if (looked := looked + len(a)) > 2 * len(unsure):
                limits, looked = {}, 0
            if level not in limits:
                limits[level] = np.full(len(pure[level]), -1.0)
                np.maximum.at(limits[level], unsure >> level, bound[owners])
            own = pure[level][a]
            limit = np.minimum(limits[level][a], np.where(own < 0, np.inf, bound[own])) * CLEARLY
            apart = np.flatnonzero((limit >= 0) & ((own < 0) | (own != pure[level][b])))
            a, b = a[apart], b[apart]
            near = np.flatnonzero(self._box_gaps(level, a, b) <= limit[apart])
            a, b = a[near], b[near]
            # Any real edge between the two boxes tightens the bound.
            first, second = a << level, b << level
            across = np.flatnonzero(cluster[first] != cluster[second])
            first, second = first[across], second[across]
            between = self.apart(first, second)
            np.minimum.at(bound, cluster[first], self._raised(first, second, between))
            if level == 0:
                shortest.offer(cluster[first], first, second, self.ranks(first, second, between))
                continue
            a, b = np.add.outer(2 * a, [0, 0, 1, 1]).ravel(), np.add.outer(2 * b, [0, 1, 0, 1]).ravel()
            exists = np.maximum(a, b) < len(pure[level - 1])
            a, b = a[exists], b[exists]
            pending += [(level - 1, a[block], b[block]) for block in blocks(len(a), _PAIRS_AT_ONCE)]

    def _box_gaps(self, level: int, a: Ints, b: Ints) -> Floats:
        lows, highs = self.lows[level], self.highs[level]
        gaps = np.maximum(lows.take(a, axis=1) - highs.take(b, axis=1), lows.take(b, axis=1) - highs.take(a, axis=1))
        between = measure(np.maximum(gaps, 0).T, np.zeros(len(lows)), self.metric)
        if self.least_cores is None:
            return between
        cores = self.least_cores[level]
        raised: Floats = np.maximum(between, np.maximum(cores[a], cores[b]))
        return raised


class _BoundedForest(_Forest):
    """The same for any distances, with the points in their own order."""

    def __init__(self, distances: RowDistances, cores: Cores | None) -> None:
        super().__init__(np.arange(len(distances)), cores)
        self._bounds = for_several_passes(lower_bounds(distances))

    def apart(self, first: Ints, second: Ints) -> Floats:
        return self._bounds.distances.pairs(first, second)

    def neighbors(self) -> list[Edges]:
        self.reach, first, second, _ = likely_neighbors(self._bounds, _NEIGHBORS)
        return [self.edges(first, second)]

    def search(self, unsure: Ints, shortest: Shortest) -> None:
        bounds, cluster = self._bounds, self.cluster
        others = cluster.argsort(kind="stable")
        starts = np.append(0, np.bincount(cluster).cumsum()).tolist()
        unsure = unsure[cluster[unsure].argsort(kind="stable")]
        floors = None if self.core is None else bounds.limit(self.core[others])
        for some, block in bounds.in_blocks(unsure, others):
            if floors is not None:
                np.maximum(block, floors, out=block)
            own, owners = unsure[some], cluster[unsure[some]]
            present, firsts = np.unique(owners, return_index=True)
            for owner, part in zip(present.tolist(), np.split(block, firsts[1:]), strict=True):
                part[:, starts[owner] : starts[owner + 1]] = bounds.never
            places = block.argmin(axis=1)
            least, likely = block[np.arange(len(own)), places], others[places]
            reach = bounds.least_length(least)
            if self.core is not None:
                # The floors were rounded up. Within its own core distance, they say nothing of a point's ties.
                reach = np.where(reach * _SURELY_LESS > self.core[own], reach * _SURELY_LESS, 0)
            self.reach[own] = np.maximum(self.reach[own], reach)
            shortest.offer(owners, *self.edges(own, likely))
            limits = bounds.limit(shortest.length[owners] * CLEARLY)
            close = np.flatnonzero(least <= limits)
            rows, columns = true_cells(block[close] <= limits[close, None])
            first, second = own[close[rows]], others[columns]
            shortest.offer(cluster[first], *self.edges(first, second))


def spanning_tree(distances: RowDistances, cores: Cores | None = None) -> tuple[Ints, Floats]:
    """The (n − 1, 2) edges of the minimum spanning tree, lower row first, and their lengths.

    Many points in few columns must be distinct. Core distances go with the Euclidean metric.
    """
    points, count = distances.ready, len(distances)
    has_many_points = distances.matrix is None and count > _FEW
    by_tree = has_many_points and suits_a_tree(points, distances.metric, searched_once=True)
    forest = _TreeForest(points, distances.metric, cores) if by_tree else _BoundedForest(distances, cores)
    batches = forest.neighbors() if cores is None else forest.known_neighbors(cores)
    edges = [np.zeros((0, 2), dtype=np.intp)]
    while count > 1:
        checkpoint(1 - np.log(count) / np.log(len(distances)))
        cluster, shortest = forest.cluster, Shortest(count, forest.rows)
        for index, (first, second, lengths) in enumerate(batches):
            leaving = np.flatnonzero(cluster[first] != cluster[second])
            first, second, lengths = batches[index] = first[leaving], second[leaving], lengths[leaving]
            shortest.offer(cluster[first], first, second, lengths)
        # The largest cluster would be the slowest to search, and it may as well wait for the others to join it.
        largest = np.bincount(cluster).argmax()
        shortest.length[largest] = -1
        if len(unsure := np.flatnonzero((forest.least_unlisted() <= shortest.length[cluster]) & (cluster != largest))):
            forest.search(unsure, shortest)
        own, target = np.arange(count), cluster[shortest.second]
        target[largest] = largest
        # Two clusters that chose each other chose the same edge.
        joins = (target[target] != own) | (target < own)
        edges.append(np.column_stack([shortest.first[joins], shortest.second[joins]]))
        forest.cluster = (np.cumsum(~joins) - 1)[roots(np.where(joins, target, own))][cluster]
        count -= len(edges[-1])
    first, second = np.concatenate(edges).T
    return np.sort(forest.rows[np.column_stack([first, second])], axis=1), forest.lengths(first, second)
