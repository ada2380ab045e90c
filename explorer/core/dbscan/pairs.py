"""All the pairs of points within ε of each other, if they are few enough to list."""

import numpy as np

from explorer.core.arrays import Floats, Ints, seeded_rows, true_cells
from explorer.core.lower_bounds import lower_bounds
from explorer.core.near_neighbors import suits_a_tree
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

_MOST_LISTED = 6_000_000
_MOST_PER_POINT = 100
_SAMPLE = 128


def _are_too_many(per_point: float, count: int) -> bool:
    return per_point > min(_MOST_PER_POINT, _MOST_LISTED / count)


def _by_tree(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    from scipy.spatial import KDTree

    tree, sample = KDTree(points, balanced_tree=False), points[seeded_rows(len(points), _SAMPLE)]
    if _are_too_many(float(np.mean(tree.query_ball_point(sample, reach, return_length=True))), len(points)):
        return None
    checkpoint()
    first, second = tree.query_pairs(reach, output_type="ndarray").T
    return first, second


def _by_bounds(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    bounds, count = lower_bounds(RowDistances(points)), len(points)
    limit, sample = bounds.limit(np.array([reach])), seeded_rows(count, _SAMPLE)
    near = sum(np.count_nonzero(block <= limit) for _, block in bounds.in_blocks(sample))
    if _are_too_many(near / len(sample), count):
        return None
    start, firsts, seconds = 0, [], []
    while start < count:
        checkpoint(1 - (1 - start / count) ** 2)
        _, block = next(bounds.in_blocks(np.arange(start, count), slice(start, None)))
        rows, others = true_cells(block <= limit)
        firsts.append(start + rows[rows < others])
        seconds.append(start + others[rows < others])
        start += len(block)
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    within = bounds.distances.pairs(first, second) <= reach
    return first[within], second[within]


def pairs_within(points: Floats, reach: float) -> tuple[Ints, Ints] | None:
    """Each pair once. None if a sample shows them to be too many."""
    return (_by_tree if suits_a_tree(points, "euclidean") else _by_bounds)(points, reach)
