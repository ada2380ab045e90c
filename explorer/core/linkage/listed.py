"""The first merges of complete and average linkage in many columns, from a list of each point's near neighbors.

They leave a third to a half of the clusters, so that the table of all distances is several times smaller.
"""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.members import Members
from explorer.core.linkage.shortest import Shortest
from explorer.core.linkage.ties import CLEARLY, rounded
from explorer.core.lower_bounds import lower_bounds
from explorer.core.near_neighbors import likely_neighbors
from explorer.core.progress import checkpoint

# Longer lists leave a smaller table, which matters more as the points grow many.
_FEWEST_LISTED, _POINTS_PER_LISTED = 14, 330
# A round that merges less than this share of the clusters is the last.
_LEAST_GAIN = 1 / 40


class _Lists:
    """reach: no point that is not listed is nearer. savings: sparse, by how much a listed point may be nearer."""

    def __init__(self, clusters: Members) -> None:
        from scipy.sparse import csr_array

        self._clusters, bounds = clusters, lower_bounds(clusters.distances)
        listed = max(_FEWEST_LISTED, len(clusters.sizes) // _POINTS_PER_LISTED)
        self._reach, first, second, least = likely_neighbors(bounds, listed)
        self._savings = csr_array((self._reach[first] - least, (first, second)), shape=(len(self._reach),) * 2)

    def nearest(self, asked: Ints, owners: Ints) -> tuple[Ints, Floats]:
        """For each, its nearest cluster and the distance, or −1 where the lists cannot tell. owners: of the points.

        The bounds are on the average distance, which the greatest is never below.
        """
        from scipy.sparse import csr_array

        clusters, count = self._clusters, len(owners)
        shares = csr_array((clusters.weights / clusters.sizes[owners], owners, np.arange(count + 1)), (count, count))
        members = shares.T.tocsr()[asked]
        reach, savings = np.asarray(members @ self._reach), members @ self._savings @ shares
        rows, others = np.arange(len(asked)).repeat(np.diff(savings.indptr)), savings.indices
        bounds = reach[rows] - savings.data - (CLEARLY - 1) * reach[rows]
        bounds[others == asked[rows]] = np.inf
        least = reach.copy()
        np.minimum.at(least, rows, bounds)

        shortest, heights = Shortest(len(asked), np.arange(count)), np.zeros(len(asked))
        # The likeliest is measured first, and then only those that could still beat it.
        likeliest = bounds == least[rows]
        for is_first_look in (True, False):
            worth = likeliest if is_first_look else ~likeliest & (bounds <= np.minimum(shortest.length, reach)[rows])
            own, other = rows[worth], others[worth]
            exact = clusters.height(asked[own], other)
            shortest.offer(own, asked[own], other, rounded(exact))
            is_best = shortest.second[own] == other
            heights[own[is_best]] = exact[is_best]
        return np.where(shortest.length * CLEARLY**2 < reach, shortest.second, -1), heights


def merge_listed(clusters: Members) -> Iterator[tuple[Ints, Floats]]:
    """Rounds of merges, as (kept, absorbed) pairs and their heights. `mutual` gives the reason why they may merge."""
    lists, count = _Lists(clusters), len(clusters.sizes)
    owners, asked = np.arange(count), np.arange(count)
    nearest, heights = np.empty(count, dtype=np.intp), np.empty(count)
    while True:
        checkpoint()
        nearest[asked], heights[asked] = lists.nearest(asked, owners)
        alive = np.flatnonzero(clusters.counts)
        kept = alive[(nearest[alive] > alive) & (nearest[nearest[alive]] == alive)]
        absorbed = nearest[kept]
        clusters.join(kept, absorbed)
        yield np.column_stack([kept, absorbed]), heights[kept]
        if len(kept) <= _LEAST_GAIN * len(alive):
            return
        parent = np.arange(count)
        parent[absorbed] = kept
        owners = parent[owners]
        asked = np.flatnonzero(np.isin(nearest, [kept, absorbed]) & (clusters.counts > 0))
