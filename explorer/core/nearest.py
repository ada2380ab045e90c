"""Which center is nearest to each point."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Bools, Floats, Ints, blocks, sum_of_squares
from explorer.core.progress import checkpoint

# Squared distances within this ratio are a tie, so that rounding cannot break one differently in other units.
TIE = 1 + 1e-12
# From this many columns on, a matrix product is quicker than differences.
_WIDE = 4
_MANY_CELLS, _MOST_CANCELLED = 20_000, 100

# Cluster numbers at a byte each, which the limit on k allows.
Labels = NDArray[np.uint8]


@dataclass(frozen=True, slots=True, eq=False)
class Assignment:
    """pulls: (k, d) the summed offsets of each cluster's points from its center. ties: points with no one nearest."""

    labels: Labels
    sizes: Ints
    pulls: Floats
    sse: float
    ties: int = 0


def row_blocks(count: int, k: int) -> Iterator[slice]:
    """Blocks of rows whose (k, rows) arrays stay in the processor's cache."""
    return blocks(count, max(512, 49_152 // k))


def squared_distances(points: Floats, centers: Floats) -> Floats:
    """(k, n) to (k, d) centers, or (n,) to one. By differences, so that large offsets cost no digits."""
    if points.shape[1] > len(points):
        gaps = points - centers[..., None, :]
        return np.asarray(np.vecdot(gaps, gaps))
    total: Floats = points[:, 0] - centers[..., 0, None]
    total *= total
    for axis in range(1, points.shape[1]):
        gaps = points[:, axis] - centers[..., axis, None]
        total += np.square(gaps, out=gaps)
    return total


def first_true(flags: Bools) -> Labels:
    """The first true row in each column: `argmax(axis=0)`, several times quicker."""
    countdown = np.arange(len(flags), 0, -1, dtype=np.uint8)
    first: Labels = len(flags) - (flags.view(np.uint8) * countdown[:, None]).max(axis=0)
    return first


def _several_true(flags: Bools) -> Bools:
    several: Bools = flags.view(np.uint8).sum(axis=0, dtype=np.uint8) > 1
    return several


def _nearest(points: Floats, centers: Floats) -> Bools:
    """(k, n) true for each point's nearest center, or for all that tie."""
    squared = squared_distances(points, centers)
    nearest: Bools = squared <= TIE * squared.min(axis=0)
    return nearest


def _screened(points: Floats, centers: Floats, scores: Floats, doubt: Floats) -> Bools:
    """The same as `_nearest`, which is asked only about the points that quickly found `scores` leave in doubt.

    scores: (k, n) |c|² − 2 c·x about some origin. doubt: (n,) |x|² + the largest |c|², to which their rounding is due.
    """
    nearest: Bools = scores <= scores.min(axis=0) + 1e-10 * doubt
    if np.count_nonzero(nearest) > len(points):
        unsure = np.flatnonzero(_several_true(nearest))
        nearest[:, unsure] = _nearest(points[unsure], centers)
    return nearest


def _nearest_when_wide(points: Floats, centers: Floats) -> Bools:
    offsets, arms = points - centers[0], centers - centers[0]
    lengths = (arms**2).sum(axis=1)
    scores = -2 * arms @ offsets.T + lengths[:, None]
    return _screened(points, centers, scores, np.einsum("ij,ij->i", offsets, offsets) + lengths.max())


def _count_ties(nearest: Bools) -> int:
    return 0 if np.count_nonzero(nearest) == nearest.shape[1] else int(np.count_nonzero(_several_true(nearest)))


def nearest_with_ties(points: Floats, centers: Floats) -> tuple[Labels, int]:
    """Each point's nearest center, the lowest-numbered on a tie, and how many points were tied."""
    is_wide = points.shape[1] >= _WIDE
    find = _nearest_when_wide if is_wide else _nearest
    labels, ties = np.empty(len(points), dtype=np.uint8), 0
    for rows in row_blocks(len(points), max(centers.shape)):
        checkpoint()
        block = points[rows]
        nearest = find(block if is_wide or block.strides[0] == block.itemsize else np.asfortranarray(block), centers)
        labels[rows] = first_true(nearest)
        ties += _count_ties(nearest)
    return labels, ties


def nearest_centers(points: Floats, centers: Floats) -> Ints:
    return nearest_with_ties(points, centers)[0].astype(np.intp)


def sums_by_cluster(columns: Floats, labels: Labels, k: int) -> Floats:
    """(k, d) from (d, n) values."""
    if k <= 4 * len(columns):
        # With few clusters, a product with 0s and 1s is quicker.
        sums: Floats = (labels == np.arange(k, dtype=np.uint8)[:, None]).astype(float) @ columns.T
        return sums
    clusters = labels.astype(np.intp)
    return np.array([np.bincount(clusters, column, k) for column in columns], dtype=float).T


def _tally_about_zero(points: Floats, centers: Floats, labels: Labels, squares: float) -> Assignment | None:
    """From the sums of the points themselves, which spares taking offsets. None where that cancels too many digits."""
    likely_sse = len(points) * np.square(points[:16] - centers[labels[:16]]).sum(axis=1).mean()
    if squares > _MOST_CANCELLED * likely_sse:
        return None
    sizes, sums = np.bincount(labels, minlength=len(centers)), np.zeros(centers.shape)
    for rows in blocks(len(points), 4_096):
        checkpoint()
        sums += sums_by_cluster(points[rows].T, labels[rows], len(centers))
    pulls = sums - sizes[:, None] * centers
    sse = squares - float(np.vdot(centers, sums + pulls))
    return Assignment(labels, sizes, pulls, sse) if squares < _MOST_CANCELLED * sse else None


def tally(points: Floats, centers: Floats, labels: Labels, ties: int = 0, squares: float | None = None) -> Assignment:
    """Add up each cluster. squares: the points' `sum_of_squares`, if it is known."""
    is_large = points.shape[1] >= _WIDE and points.size > _MANY_CELLS
    if is_large and (found := _tally_about_zero(points, centers, labels, squares or sum_of_squares(points))):
        return replace(found, ties=ties)
    k = len(centers)
    sizes, pulls, sse = np.zeros(k, dtype=np.intp), np.zeros(centers.shape), 0.0
    for rows in row_blocks(len(points), 3 * points.shape[1]):
        checkpoint()
        own = labels[rows].astype(np.intp)
        sizes += np.bincount(own, minlength=k)
        # In the points' own layout, since mixing the two is slow.
        own_centers = centers.take(own, axis=0).T if points.flags.c_contiguous else centers.T.take(own, axis=1)
        offsets = points[rows].T - own_centers
        pulls += sums_by_cluster(offsets, labels[rows], k)
        sse += float(np.einsum("ij,ij->", offsets, offsets))
    return Assignment(labels, sizes, pulls, sse, ties)


def assign(points: Floats, centers: Floats) -> Assignment:
    """Give each point to its nearest center."""
    return tally(points, centers, *nearest_with_ties(points, centers))


class Assigner:
    """Assigns `points` again and again. They are the points given, perhaps in another order."""

    def __init__(self, points: Floats) -> None:
        self.points = np.asfortranarray(points)

    def __call__(self, centers: Floats) -> Assignment:
        return assign(self.points, centers)

    def for_run(self, k: int) -> "Assigner":
        """One for the centers of a single run in turn, which may carry over what it knows from one to the next."""
        return self
