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


def suits_a_tree(points: Floats, metric: str) -> bool:
    """points: `prepared`. Each further column about doubles the number that a k-d tree needs to rule out enough."""
    count, width = points.shape
    if metric not in _POWERS or (width > 3 and count <= 2 ** (width + 9)):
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


def limits_for(block: Bounds, count: int) -> Bounds:
    """For each row, a value that at least `count` of its cells do not exceed, and few more than that."""
    # The least of each group of columns stand for the rest, which is far quicker than to partition whole rows.
    groups = min(block.shape[1], max(_GROUPS, 4 * count, block.shape[1] // 24))
    least = block[:, : block.shape[1] // groups * groups].reshape(len(block), -1, groups).min(axis=1)
    count = min(count, groups)
    least.partition(count - 1, axis=1)
    limits: Bounds = least[:, count - 1]
    return limits


def likely_neighbors(bounds: LowerBounds, count: int) -> tuple[Floats, Ints, Ints, Floats]:
    """About `count` for each point, unmeasured: a reach for each point, within which no other is left out; then the
    pairs, row by row, and the least that their distances can be.
    """
    everyone = np.arange(len(bounds.distances))
    found = []
    for some, block in bounds.in_blocks(everyone):
        limits = limits_for(block, count + 2)
        # Only those under the limit, since any number may be tied at it.
        rows, others = true_cells(block < limits[:, None])
        found.append((limits, rows + some.start, others, block[rows, others]))
    limits, first, second, least = map(np.concatenate, zip(*found, strict=True))
    apart = first != second
    return bounds.least_length(limits), first[apart], second[apart], bounds.least_length(least[apart])


def _nearest_by_bounds(bounds: LowerBounds, count: int) -> Iterator[tuple[Ints, Floats, Ints]]:
    everyone = np.arange(len(bounds.distances))
    for some, block in bounds.in_blocks(everyone):
        limits, starts = limits_for(block, count + 1), np.arange(len(block))
        for _ in range(2):
            rows, others = true_cells(block <= limits[:, None])
            lengths = bounds.distances.pairs(rows + some.start, others)
            # A point is its own nearest, even beside a copy of itself.
            order = np.lexsort((np.where(rows + some.start == others, -1, lengths), rows))
            chosen = order[rows.searchsorted(starts)[:, None] + np.arange(count)]
            # A nearer point may have had a bound above the limit. If so, the second look finds it.
            needed = bounds.limit(lengths[chosen[:, -1]])
            if (needed <= limits).all():
                break
            limits = np.maximum(limits, needed)
        yield everyone[some], lengths[chosen], others[chosen]


def nearest_neighbors(distances: RowDistances, count: int) -> Iterator[tuple[Ints, Floats, Ints]]:
    """For some of the rows at a time, (m, count) their least distances in order, from their own 0, and to whom."""
    points, metric = distances.ready, distances.metric
    if distances.matrix is not None or not suits_a_tree(points, metric):
        yield from _nearest_by_bounds(lower_bounds(distances), count)
        return
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False)
    for some in blocks(len(points), 1 + 262_144 // (count * points.shape[1] ** 2)):
        checkpoint(some.start / len(points))
        # In the tree's order, one query finds the memory that the last one left in the cache.
        rows = np.asarray(tree.indices[some], dtype=np.intp)
        yield rows, *nearest_in_tree(tree, points[rows], count, metric)
