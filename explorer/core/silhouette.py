"""How much nearer each point is to its own cluster than to the next."""

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.nearest import squared_distances
from explorer.core.progress import checkpoint

MOST_EXACT = 20_000


def silhouette(points: Floats, labels: Ints) -> float | None:
    """The mean silhouette, from −1 to 1. A point alone in its cluster counts 0. None for fewer than two clusters."""
    _, clusters, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return None
    order = np.argsort(clusters, kind="stable")
    points, clusters, starts = np.asfortranarray(points[order]), clusters[order], np.cumsum(sizes) - sizes
    total = 0.0
    for rows in blocks(len(points), max(1, 65_536 // len(points))):
        checkpoint()
        sums = np.add.reduceat(np.sqrt(squared_distances(points, points[rows])), starts, axis=1)
        own = np.arange(len(sums)), clusters[rows]
        others = sizes[clusters[rows]] - 1
        inside = sums[own] / np.maximum(others, 1)
        sums[own] = np.inf
        outside = (sums / sizes).min(axis=1)
        larger = np.maximum(inside, outside)
        total += np.divide(outside - inside, larger, out=np.zeros(len(sums)), where=(others > 0) & (larger > 0)).sum()
    return float(total / len(points))
