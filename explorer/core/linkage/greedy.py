"""One merge at a time, remembering each cluster's nearest neighbor in place of looking at every pair again."""

from typing import Protocol

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.ties import rounded
from explorer.core.progress import checkpoint


class Distances(Protocol):
    """Between clusters numbered in the order of their lowest rows. One that has been absorbed is infinitely far."""

    sizes: Floats

    def after(self, cluster: int) -> Floats:
        """To each cluster with a higher number."""

    def merge(self, kept: int, absorbed: int) -> Floats:
        """Join two clusters, and give the new distances to each cluster with a lower number than `kept`."""


def merge_greedily(distances: Distances) -> tuple[Ints, Floats]:
    """The (m − 1, 2) pairs of clusters in the order in which they merge, and their heights."""
    count = len(distances.sizes)
    pairs, heights = np.empty((count - 1, 2), dtype=np.intp), np.empty(count - 1)
    # For a stale cluster, `least` is only a lower bound. It is looked at again if that ever comes first.
    nearest, least, exact = np.zeros(count, dtype=np.intp), np.zeros(count), np.zeros(count)
    stale = np.ones(count, dtype=bool)
    least[-1] = np.inf
    for step in range(count - 1):
        while stale[kept := int(least.argmin())]:
            checkpoint(step / count)
            row = distances.after(kept)
            tied = rounded(row)
            best = int(tied.argmin())
            nearest[kept], least[kept], exact[kept], stale[kept] = kept + 1 + best, tied[best], row[best], False
        absorbed = int(nearest[kept])
        pairs[step], heights[step] = (kept, absorbed), exact[kept]
        row = distances.merge(kept, absorbed)
        stale[:absorbed] |= (nearest[:absorbed] == kept) | (nearest[:absorbed] == absorbed)
        least[kept], least[absorbed] = 0, np.inf
        tied = rounded(row)
        rivals = np.flatnonzero((tied <= least[:kept]) & (tied < np.inf))
        if len(rivals):
            won = rivals[(tied[rivals] < least[rivals]) | (kept <= nearest[rivals])]
            nearest[won], least[won], exact[won], stale[won] = kept, tied[won], row[won], False
    return pairs, heights
