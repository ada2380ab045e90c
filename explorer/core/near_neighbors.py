"""Each point's nearest neighbors: by a k-d tree in few columns, and by lower bounds on all distances in many."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks, true_cells
from explorer.core.distances import ANGULAR, by_differences, from_squares
from explorer.core.lower_bounds import Bounds, LowerBounds, lower_bounds
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

_GROUPS = 256
# The metrics that a k-d tree can search, by their power. An angle rises with the distance between unit vectors.
_POWERS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf} | dict.fromkeys(ANGULAR, 2)
_MOST_PARALLEL = 32
_FEWEST_SAMPLED, _MOST_TREE_COLUMNS = 3_000, 256
# A larger tree is built in steps so long that a cancelled run would not stop within a second.
_MOST_TREE_CELLS = 6_000_000


def _share_nearby(points: Floats) -> float:
    """Of all points, within twice a point's distance to its tenth nearest. That is about what a k-d tree looks at."""
    sample = by_differences(points[:: len(points) // 12 + 1], points, "euclidean")
    return float(np.mean(sample <= 2 * np.partition(sample, 10)[:, 10:11]))


def suits_a_tree(points: Floats, metric: str, *, searched_once: bool = False) -> bool:
    """points: `prepared`. Each further column about doubles the number that a k-d tree needs to rule out enough.

    Columns that are correlated, or small beside the others, hardly count.
    searched_once: only for nearest neighbors, which asks less of the tree than ranges or rounds of merging do.
    """
    count, width = points.shape
    if metric not in _POWERS:
        return False
    if width > 3 and count <= 2 ** (width + 9):
        most_nearby = 1 / (min(max(30, 3 * width), 110) if searched_once else 18 * width)
        is_sampled = count >= _FEWEST_SAMPLED and width <= _MOST_TREE_COLUMNS and points.size <= _MOST_TREE_CELLS
        if not is_sampled or _share_nearby(points) > most_nearby:
            return False
    if metric not in ANGULAR:
        return True
    # Tiny angles count as zero, and a tree cannot tell apart points that are all tied.
    sample = by_differences(points[:: count // 32 + 1], points, metric)
    return bool(np.count_nonzero(sample == 0, axis=1).max() <= _MOST_PARALLEL)


def nearest_in_tree(tree: Any, points: Floats, count: int, metric: str) -> tuple[Floats, Ints]:
    """(m, count) distances to each point's nearest in one of SciPy's k-d trees, and which those are."""
    distances, found = tree.query(points, range(1, count + 1), p=_POWERS[metric])
    return from_squares(distances**2, metric) if metric in ANGULAR else distances, found


class Grouped:
    """A block of bounds, and the least in each group of its columns. Those stand for the rest, so it is read only once.

    limits: for each row, a value that at least `count` of its cells do not exceed, and few more than that.
    """

    def __init__(self, block: Bounds, count: int) -> None:
        self._block, width = block, block.shape[1]
        groups = min(width, max(_GROUPS, 4 * count, width // 24))
        whole = width // groups * groups
        self._least = block[:, :whole].reshape(len(block), -1, groups).min(axis=1)
        fuller = self._least[:, : width - whole]
        np.minimum(fuller, block[:, whole:], out=fuller)
        place = min(count, groups) - 1
        self.limits: Bounds = np.partition(self._least, place, axis=1)[:, place]

    def within(self, limits: Bounds) -> tuple[Ints, Ints]:
        """The rows, in order, and the columns of the cells that do not exceed their row's limit."""
        width, step = self._block.shape[1], self._least.shape[1]
        rows, groups = true_cells(self._least <= limits[:, None])
        members = (rows * width + groups)[:, None] + np.arange(0, width, step)
        found, depths = true_cells(self._block.take(members, mode="clip") <= limits[rows, None])
        columns = groups[found] + step * depths
        return rows[found[columns < width]], columns[columns < width]


def likely_neighbors(bounds: LowerBounds, count: int) -> tuple[Floats, Ints, Ints, Floats]:
    """About `count` for each point, unmeasured: a reach for each point, within which no other is left out; then the
    pairs, row by row, and the least that their distances can be.
    """
    everyone = np.arange(len(bounds.distances))
    found = []
    for some, block in bounds.in_blocks(everyone):
        limits = Grouped(block, count + 2).limits
        # Only those under the limit, since any number may be tied at it.
        rows, others = true_cells(block < limits[:, None])
        found.append((limits, rows + some.start, others, block[rows, others]))
    limits, first, second, least = map(np.concatenate, zip(*found, strict=True))
    apart = first != second
    return bounds.least_length(limits), first[apart], second[apart], bounds.least_length(least[apart])


def nearest_by_bounds(bounds: LowerBounds, rows: Ints, among: int, count: int) -> Iterator[tuple[Ints, Floats, Ints]]:
    """For some of `rows` at a time, (m, count) their least distances to the first `among` rows, and to whom."""
    for some, block in bounds.in_blocks(rows, slice(among)):
        grouped, starts = Grouped(block, count + 1), np.arange(len(block))
        limits = grouped.limits
        for _ in range(2):
            places, others = grouped.within(limits)
            own = rows[some][places]
            lengths = bounds.distances.pairs(own, others)
            # A point is its own nearest, even beside a copy of itself.
            order = np.lexsort((others, np.where(own == others, -1, lengths), places))
            chosen = order[places.searchsorted(starts)[:, None] + np.arange(count)]
            # A nearer point may have had a bound above the limit. If so, the second look finds it.
            needed = bounds.limit(lengths[chosen[:, -1]])
            if (needed <= limits).all():
                break
            limits = np.maximum(limits, needed)
        yield rows[some], lengths[chosen], others[chosen]


def nearest_neighbors(distances: RowDistances, count: int) -> Iterator[tuple[Ints, Floats, Ints]]:
    """For some of the rows at a time, (m, count) their least distances in order, from their own 0, and to whom."""
    points, metric = distances.ready, distances.metric
    if distances.matrix is not None or not suits_a_tree(points, metric, searched_once=True):
        yield from nearest_by_bounds(lower_bounds(distances), np.arange(len(distances)), len(distances), count)
        return
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False)
    for some in blocks(len(points), 1 + 262_144 // (count * points.shape[1] ** 2)):
        checkpoint(some.start / len(points))
        # In the tree's order, one query finds the memory that the last one left in the cache.
        rows = np.asarray(tree.indices[some], dtype=np.intp)
        yield rows, *nearest_in_tree(tree, points[rows], count, metric)
