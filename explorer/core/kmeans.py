"""Lloyd's algorithm for k-means, one half-step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats, Ints, count_distinct, frozen
from explorer.core.errors import TooFewPoints
from explorer.core.nearest import nearest_centers, squared_distances


@dataclass(frozen=True, slots=True, eq=False)
class HalfStep:
    """The state after one half-step. Labels follow from `assigned_to`, so they are not kept.

    centers, assigned_to: (k, d) the centers now, and where they stood at the last assignment.
    sizes: (k,) points in each cluster.
    changed: points that changed cluster, or centers that moved.
    """

    kind: Literal["assign", "move"]
    centers: Floats
    assigned_to: Floats
    sizes: Ints
    sse: float
    changed: int


def kmeans_plus_plus(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Draw each center with probability proportional to its squared distance from those already drawn."""
    if (distinct := count_distinct(points, k)) < k:
        raise TooFewPoints(k, distinct)
    chosen = [int(rng.integers(len(points)))]
    least = np.full(len(points), np.inf)
    while len(chosen) < k:
        least = np.minimum(least, squared_distances(points, points[chosen[-1]]))
        chosen.append(int(rng.choice(len(points), p=least / least.sum())))
    return frozen(points[chosen])


def lloyd(points: Floats, centers: Floats, max_iter: int = 300) -> Iterator[HalfStep]:
    """Alternate assigning and moving until an assignment changes no label."""
    labels = np.full(len(points), -1)
    for _ in range(max_iter):
        previous, (labels, squared) = labels, nearest_centers(points, centers)
        sizes = frozen(np.bincount(labels, minlength=len(centers)))
        sse, changed = float(squared.sum()), int((labels != previous).sum())
        yield HalfStep("assign", centers, centers, sizes, sse, changed)
        if not changed:
            return
        offsets = points - centers[labels]
        shifts = np.column_stack([np.bincount(labels, axis, len(centers)) for axis in offsets.T])
        means = frozen(centers + shifts / np.maximum(sizes, 1)[:, None])
        sse = float(((points - means[labels]) ** 2).sum())
        yield HalfStep("move", means, centers, sizes, sse, int((means != centers).any(axis=1).sum()))
        centers = means
