"""Centroid linkage, one merge at a time, since a merged cluster may be nearer to a third than its parts were.

Each cluster remembers its nearest among those that existed when it last looked. A new cluster always looks, so the
closest pair is known to the one of them that looked later.
"""

from heapq import heapify, heappop, heappush

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.centroid_search import CentroidSearch
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.rounds import nearest_by_tree
from explorer.core.linkage.ties import rounded, rounded_one
from explorer.core.progress import checkpoint

# A search among fewer clusters is not worth making afresh when a third of them are gone.
_WORTH_SHRINKING = 500


def merge_greedily(centroids: Centroids, *, by_tree: bool) -> tuple[Ints, Floats]:
    """The (m − 1, 2) pairs of clusters in the order in which they merge, and their heights."""
    count = len(centroids.sizes)
    if count == 1:
        return np.zeros((0, 2), dtype=np.intp), np.zeros(0)
    everyone = np.arange(count)
    search, names, places = CentroidSearch(centroids, everyone), everyone.tolist(), everyone.tolist()
    nearest, exact = nearest_by_tree(centroids, everyone) if by_tree else search.nearest(everyone)
    columns = rounded(exact), np.minimum(everyone, nearest), np.maximum(everyone, nearest), everyone, exact
    # The pair, which of the two looked, its height, and how many merges had been made by then.
    queue = list(zip(*(column.tolist() for column in columns), [0] * count, strict=True))
    heapify(queue)
    changed_at = [0] * count
    pairs: list[tuple[int, int]] = []
    heights = []
    while True:
        _, kept, absorbed, looking, height, when = heappop(queue)
        if changed_at[looking] > when:
            continue
        if max(changed_at[kept], changed_at[absorbed]) <= when:
            pairs.append((kept, absorbed))
            heights.append(height)
            if len(pairs) == count - 1:
                return np.array(pairs, dtype=np.intp), np.array(heights)
            search.join_two(places[kept], places[absorbed])
            changed_at[kept], changed_at[absorbed], looking = len(pairs), count, kept
        checkpoint(len(pairs) / count)
        if _WORTH_SHRINKING < 1.5 * (count - len(pairs)) < len(names):
            alive = np.flatnonzero(np.less(changed_at, count))
            search, names = CentroidSearch(centroids, alive), alive.tolist()
            places = alive.searchsorted(everyone).tolist()
        place, height = search.nearest_to_one(places[looking])
        other, tied = names[place], rounded_one(height)
        heappush(queue, (tied, min(looking, other), max(looking, other), looking, height, len(pairs)))
