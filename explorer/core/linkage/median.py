"""Median linkage. A median does not follow from the medians of the parts, so each merge looks at the pairs again."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.ties import rounded
from explorer.core.progress import checkpoint


def _ranked(distances: Floats) -> tuple[Ints, Floats]:
    """(n, n) the rank of each distance, which ties share, and a distance of each rank."""
    above = np.triu(np.ones(distances.shape, dtype=bool), 1)
    pairs = distances[above] + 0.0
    tied, rank_of_pair = np.unique(rounded(pairs), return_inverse=True)
    values, ranks = np.full(len(tied), np.inf), np.zeros(distances.shape, dtype=np.intp)
    np.minimum.at(values, rank_of_pair, pairs)
    ranks[above] = rank_of_pair
    return ranks + ranks.T, values


def merge_by_medians(distances: Floats) -> tuple[Ints, Floats]:
    """The (n − 1, 2) pairs of clusters in the order in which they merge, and their heights."""
    count, (ranks, values) = len(distances), _ranked(distances)
    never = len(values)
    # Short numbers sort twice as quickly.
    ranks = ranks.astype(np.int32 if (count + 1) * never < 2**31 else np.int64)
    table = ranks.copy()
    np.fill_diagonal(table, never)
    least, members = table.min(axis=1), [[row] for row in range(count)]
    # Added to the ranks, a point's base makes one sort put each cluster's pairs together and in order.
    bases = np.arange(count, dtype=ranks.dtype) * never
    base_of_point, sizes = bases.copy(), np.ones(count, dtype=np.intp)
    pairs, heights = [], []
    for step in range(count - 1):
        checkpoint(step / count)
        kept = int(least.argmin())
        absorbed = int(table[kept].argmin())
        pairs.append((kept, absorbed))
        heights.append(least[kept])
        if step == count - 2:
            break
        own = members[kept] = members[kept] + members[absorbed]
        base_of_point[members[absorbed]] = bases[kept]
        sizes[kept] = sizes[absorbed] = 0
        keys = (ranks.take(own, axis=0) + base_of_point).compress(base_of_point != bases[kept], axis=1).ravel()
        keys.sort()
        spans = sizes * len(own)
        middles = spans.cumsum() - spans // 2 - 1
        row = np.where(sizes, keys.take(middles) - bases, never)
        sizes[kept] = len(own)
        # The union is no nearer to any cluster than its nearer part was.
        stale = np.flatnonzero((np.minimum(table[kept], table[absorbed]) == least) & (least < never))
        table[kept] = table[:, kept] = row
        table[absorbed] = table[:, absorbed] = never
        least[stale] = table.take(stale, axis=0).min(axis=1)
    return np.array(pairs, dtype=np.intp).reshape(-1, 2), values[np.array(heights, dtype=np.intp)]
