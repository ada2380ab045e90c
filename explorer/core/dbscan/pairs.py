"""All the pairs of points within ε of each other, if they are few enough to list."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, seeded_rows, true_cells
from explorer.core.lower_bounds import Bounds, LowerBounds, ProductBounds, lower_bounds
from explorer.core.near_neighbors import suits_a_tree
from explorer.core.products import product_error
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

_MOST_LISTED = 6_000_000
# Past this many neighbors for each point and column, a search from each wave is quicker than the list.
_MOST_PER_COLUMN = 30
_SAMPLE = 128


def _are_too_many(per_point: float, points: Floats) -> bool:
    return per_point > min(_MOST_PER_COLUMN * points.shape[1], _MOST_LISTED / len(points))


def _by_tree(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    from scipy.spatial import KDTree

    tree, sample = KDTree(points, balanced_tree=False), points[seeded_rows(len(points), _SAMPLE)]
    if _are_too_many(float(np.mean(tree.query_ball_point(sample, reach, return_length=True))), points):
        return None
    checkpoint()
    first, second = tree.query_pairs(reach, output_type="ndarray").T
    return first, second


def _are_surely_within(bounds: LowerBounds, lows: Bounds, first: Ints, second: Ints, reach: float) -> Bools:
    """A product's bound was lowered by the most that it can be off, so it is short by no more than twice that."""
    if not isinstance(bounds, ProductBounds):
        return np.zeros(len(lows), dtype=bool)
    factors = bounds.products.factors
    squares, error = factors[:, -1], product_error(factors.shape[1], factors.dtype.type)
    highs = lows + 3 * error * (squares[first] + squares[second]) + 1e15 * np.finfo(factors.dtype).tiny
    return bounds.least_length(highs) < (1 - 1e-5) * reach


def _by_bounds(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    bounds, count = lower_bounds(RowDistances(points)), len(points)
    limit, sample = bounds.limit(np.array([reach])), seeded_rows(count, _SAMPLE)
    near = sum(np.count_nonzero(block <= limit) for _, block in bounds.in_blocks(sample))
    if _are_too_many(near / len(sample), points):
        return None
    start, firsts, seconds = 0, [], []
    while start < count:
        checkpoint(1 - (1 - start / count) ** 2)
        _, block = next(bounds.in_blocks(np.arange(start, count), slice(start, None)))
        rows, others = true_cells(block <= limit)
        rows, others = rows[rows < others], others[rows < others]
        first, second = start + rows, start + others
        within = _are_surely_within(bounds, block[rows, others], first, second, reach)
        doubtful = np.flatnonzero(~within)
        within[doubtful] = bounds.distances.pairs(first[doubtful], second[doubtful]) <= reach
        firsts.append(first[within])
        seconds.append(second[within])
        start += len(block)
    return np.concatenate(firsts), np.concatenate(seconds)


def pairs_within(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    """Each pair once. None if a sample shows them to be too many."""
    return (_by_tree if suits_a_tree(points, "euclidean") else _by_bounds)(points, reach)
