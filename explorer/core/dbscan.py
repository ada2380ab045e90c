"""DBSCAN: clusters grow outward from points that have enough neighbors within reach."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, frozen, ranges
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.progress import checkpoint
from explorer.core.rounding import rounded

MOST_POINTS = 100_000
MOST_PAIRS = 10_000_000


@dataclass(frozen=True, eq=False)
class Growth:
    """All (n,). Clusters grow one at a time, each from the lowest core row that is left.

    neighbors: points within reach, the point itself included. labels: -1 for noise.
    wave: when the point joined, counting every cluster's waves in turn from 0; `waves` for noise.
    parent: the core point that reached it; itself for a cluster's first point and for noise.
    """

    neighbors: Ints
    core: Bools
    labels: Ints
    wave: Ints
    parent: Ints
    waves: int


def reach_needed(points: Floats, min_points: int) -> Floats:
    """For each point, the least reach that makes it a core point."""
    from scipy.spatial import KDTree

    if len(points) > MOST_POINTS:
        raise TooManyPoints("DBSCAN", len(points), MOST_POINTS)
    return np.asarray(KDTree(points).query(points, [min(min_points, len(points))])[0])[:, 0]


def knee(needed: Floats) -> float:
    """A reach that suits most points: where their sorted needs lie farthest below a straight line."""
    # The neediest twentieth is left out, or a few outliers would tilt the line and the reach would join everything.
    ordered = np.sort(needed)[: len(needed) - len(needed) // 20]
    sag = np.linspace(ordered[0], ordered[-1], len(ordered)) - ordered
    reach = ordered[sag == sag.max()][-1]
    # Half as much again, since the knee itself tends to break thin shapes into pieces.
    return rounded(1.5 * (reach or needed.max() or 1), 2)


def _neighborhoods(points: Floats, reach: float) -> tuple[Ints, Ints]:
    """Point i's neighbors are `others[starts[i]:starts[i + 1]]`."""
    from scipy.spatial import KDTree

    tree = KDTree(points)
    if (tree.count_neighbors(tree, reach) - len(points)) // 2 > MOST_PAIRS:
        sample = min(4_000, len(points))
        raise InputError(
            f"DBSCAN has a limit of {MOST_PAIRS:,} pairs of points within reach. Lower the reach, or use fewer points.",
            Cure(f"Use a sample of {sample:,}", sample=sample),
        )
    pairs = tree.query_pairs(reach, output_type="ndarray").astype(np.int32)
    checkpoint()
    owners = pairs.ravel()
    starts = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=len(points)))])
    return starts, pairs[:, ::-1].ravel()[np.argsort(owners)].astype(np.intp)


def dbscan(points: Floats, reach: float, min_points: int) -> Growth:
    """A border point within reach of two clusters stays in the first that reaches it."""
    starts, others = _neighborhoods(points, reach)
    counts = np.diff(starts)
    core = counts + 1 >= min_points
    labels, wave, parent = np.full(len(points), -1), np.zeros(len(points), dtype=np.intp), np.arange(len(points))
    cluster = waves = 0
    for seed in np.flatnonzero(core).tolist():
        if labels[seed] >= 0:
            continue
        joined = np.array([seed])
        while len(joined):
            checkpoint()
            labels[joined], wave[joined] = cluster, waves
            waves += 1
            frontier = joined[core[joined]]
            sizes = counts[frontier]
            reached = others[ranges(starts[frontier], sizes)]
            new = labels[reached] < 0
            joined, first = np.unique(reached[new], return_index=True)
            parent[joined] = np.repeat(frontier, sizes)[new][first]
        cluster += 1
    wave[labels < 0] = waves
    return Growth(frozen(counts + 1), frozen(core), frozen(labels), frozen(wave), frozen(parent), waves)
