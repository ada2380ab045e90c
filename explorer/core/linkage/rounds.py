"""Many merges at once in few columns, where a k-d tree finds the clusters that are each other's nearest.

`mutual` gives the reason why they may merge.
"""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import repeat

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.shortest import Shortest
from explorer.core.linkage.ties import CLEARLY, rounded, rounded_one
from explorer.core.near_neighbors import nearest_in_tree
from explorer.core.progress import checkpoint

_FIRST_NEIGHBORS = 6
# Every pair up to this many times the least distance is found, so that each round gains some height.
_GAIN = 1.2


@dataclass(frozen=True)
class _Survey:
    """nearest: each cluster's. close: (m, 2) all the pairs with `heights` up to `horizon`."""

    nearest: Ints
    close: Ints
    heights: Floats
    horizon: float


def _survey(clusters: Centroids, alive: Ints) -> _Survey:
    """Find neighbors by their centroids, and widen the search until those not seen are certainly farther."""
    from scipy.spatial import KDTree

    centers, sizes = clusters.centers(alive), clusters.sizes[alive]
    rounding = clusters.rounding(centers)
    # A small cluster can be near in Ward's sense from far away, so each order of size is searched apart.
    scales = np.frexp(sizes / sizes.min())[1] // 4 * (clusters.method == "ward")
    groups = sorted((np.flatnonzero(scales == scale) for scale in np.unique(scales)), key=len, reverse=True)
    shortest, least = Shortest(len(alive), alive), np.inf
    found: list[tuple[Ints, Ints, Floats]] = []
    trees = [KDTree(centers[group], balanced_tree=False, compact_nodes=False) for group in groups]
    # In the trees' order, one query finds the memory that the last one left in the cache.
    everyone = np.concatenate([group[tree.indices] for group, tree in zip(groups, trees, strict=True)])
    searches = [(group, tree, everyone, 0, _FIRST_NEIGHBORS) for group, tree in zip(groups, trees, strict=True)]
    for group, tree, asking, seen, wanted in searches:
        wanted = min(wanted, len(group))
        beyond, smallest = np.empty(len(asking)), sizes[group].min()
        for block in blocks(len(asking), 1 + 49_152 // wanted):
            checkpoint()
            own = asking[block]
            gaps, others = nearest_in_tree(tree, centers[own], wanted, clusters.metric)
            bounds = (gaps - rounding[own, None]) * np.reshape(clusters.floor(sizes[own], smallest), (-1, 1)) / CLEARLY
            beyond[block], others = bounds[:, -1], group[others]
            # A wider search may break ties at the edge of the last one differently.
            fresh = gaps * CLEARLY >= gaps[:, seen - 1, None] if seen else True
            needed = np.maximum(shortest.length[own], _GAIN * least)
            worth = fresh & (others != own[:, None]) & (bounds <= needed[:, None])
            first, second = own.repeat(worth.sum(axis=1)), others[worth]
            heights = clusters.height(alive[first], alive[second])
            shortest.offer(first, first, second, tied := rounded(heights))
            least = min(least, tied.min(initial=np.inf))
            close = np.flatnonzero((first < second) & (tied <= _GAIN * least))
            found.append((first[close], second[close], heights[close]))
        unsure = beyond <= np.maximum(shortest.length[asking], _GAIN * least)
        if wanted < len(group) and unsure.any():
            searches.append((group, tree, asking[unsure], wanted, 3 * wanted))
    horizon = _GAIN * least
    first, second, heights = map(np.concatenate, zip(*found, strict=True))
    close = np.flatnonzero(rounded(heights) <= horizon)
    return _Survey(shortest.second, alive[np.column_stack([first[close], second[close]])], heights[close], horizon)


def nearest_by_tree(clusters: Centroids, alive: Ints) -> tuple[Ints, Floats]:
    """For each, the place in `alive` of its nearest, and the height at which they would merge."""
    nearest = _survey(clusters, alive).nearest
    return nearest, clusters.height(alive, alive[nearest])


def _sweep(clusters: Centroids, close: Ints, exact: Floats, limits: dict[int, float]) -> tuple[Ints, Floats]:
    """Merge one by one for as long as that is certain. On a grid or a chain, each merge decides the next.

    close, exact: pairs and their heights. limits: for each cluster, the height up to which no pair is missing.
    """
    order = np.lexsort((*close.T[::-1], rounded(exact)))
    close, exact = close[order], exact[order]
    pairs: list[tuple[int, int]] = []
    heights = []
    parent: dict[int, int] = {}
    # The number of merges that had been made when a cluster last grew, and when a pair was last measured.
    grew: dict[int, int] = {}
    measured: dict[tuple[int, int], int] = {}
    # A pair whose clusters have changed keeps its place, which is now only a lower bound, until it comes first.
    queue: list[tuple[float, int, int, int, float]] = []
    for block in blocks(len(close), 256):
        checkpoint()
        for entry in zip(rounded(exact[block]).tolist(), *close[block].T.tolist(), repeat(0), exact[block].tolist()):
            heappush(queue, entry)
        while queue and (queue[0] < entry or block.stop == len(close)):
            tied, a, b, when, height = heappop(queue)
            while a in parent:
                a = parent[a]
            while b in parent:
                b = parent[b]
            if a == b:
                continue
            a, b, changed = min(a, b), max(a, b), max(grew.get(a, 0), grew.get(b, 0))
            if tied > max(limits[a], limits[b]):
                continue
            if changed > when:
                if measured.get((a, b), 0) < changed:
                    measured[a, b], height = len(pairs), clusters.height(a, b)
                    if height <= max(limits[a], limits[b]) * CLEARLY:
                        heappush(queue, (rounded_one(height), a, b, len(pairs), height))
            elif tied > (limit := min(limits[a], limits[b])):
                # One of them may have a nearer cluster elsewhere, and the other must wait to see.
                limits[a] = limits[b] = -1.0
            else:
                pairs.append((a, b))
                heights.append(height)
                clusters.join(a, b)
                parent[b], grew[a], limits[a] = a, len(pairs), limit
    return np.array(pairs, dtype=np.intp).reshape(-1, 2), np.array(heights)


def merge_along_chains(clusters: Centroids, alive: Ints) -> tuple[Ints, Floats]:
    """For when few clusters are each other's nearest: sweep all pairs of near neighbors. It may make no merge."""
    from scipy.spatial import KDTree

    centers, sizes, count = clusters.centers(alive), clusters.sizes[alive], min(_FIRST_NEIGHBORS, len(alive))
    gaps, found = nearest_in_tree(KDTree(centers), centers, count, clusters.metric)
    limits = (gaps[:, -1] - clusters.rounding(centers)) * clusters.floor(sizes, sizes.min()) / CLEARLY**2
    own, others = np.arange(len(alive)).repeat(count), found.ravel()
    codes = np.unique((np.minimum(own, others) * len(alive) + np.maximum(own, others))[own != others])
    close = alive[np.column_stack(np.divmod(codes, len(alive)))]
    return _sweep(clusters, close, clusters.height(*close.T), dict(zip(alive.tolist(), limits.tolist(), strict=True)))


def merge_round(clusters: Centroids, alive: Ints) -> tuple[Ints, Floats]:
    """Make at least one merge among the `alive` clusters. Returns the (kept, absorbed) pairs and their heights."""
    survey = _survey(clusters, alive)
    own, partner = np.arange(len(alive)), survey.nearest
    mutual = np.flatnonzero((partner[partner] == own) & (own < partner))
    pairs = alive[np.column_stack([mutual, partner[mutual]])]
    heights = clusters.height(*pairs.T)
    if len(survey.close) < 4 * len(pairs):
        clusters.join(*pairs.T)
        return pairs, heights
    limits = dict.fromkeys(np.unique(survey.close).tolist(), float(survey.horizon))
    swept, swept_heights = _sweep(clusters, survey.close, survey.heights, limits)
    above = rounded(heights) > survey.horizon
    clusters.join(*pairs[above].T)
    return np.concatenate([swept, pairs[above]]), np.concatenate([swept_heights, heights[above]])
