"""k-means from distances alone, since changed distances need not have coordinates.

A cluster's sum of squared distances to its mean equals the sum of its squared pairwise distances over its size.
"""

from functools import cache

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.partitions import canonical, together
from explorer.core.progress import checkpoint

MOST_EXACT = 12
RESTARTS = 20
_MOST_ITERATIONS = 30
# Errors this close are tied, so that a change of units cannot pick another winner.
_TIED = 1 + 1e-11


def _squared(distances: Floats) -> Floats:
    squared: Floats = (distances / distances.max()) ** 2
    return squared


def relative_error(distances: Floats, labels: Ints) -> float:
    """The k-means error, in units of the largest distance."""
    return float(((_squared(distances) * together(labels)).sum(axis=1) / np.bincount(labels)[labels]).sum() / 2)


def _first_least(errors: Floats) -> int:
    return int((errors <= errors.min() * _TIED).argmax())


@cache
def _splits(count: int) -> tuple[Ints, Ints, Ints]:
    """Every way to take from a non-empty set a part that holds its lowest member. Sets are bit masks.

    Returns the parts, what is left of each, and where each set's ways begin.
    """
    parts = rests = np.zeros(1, dtype=np.intp)
    for bit in 1 << np.arange(count):
        begun = parts > 0
        parts, rests = np.r_[parts, parts | bit, parts[begun]], np.r_[rests, rests, rests[begun] | bit]
    order = np.argsort(parts | rests, kind="stable")[1:]
    parts, rests = parts[order], rests[order]
    return parts, rests, np.searchsorted(parts | rests, np.arange(1, 2**count + 1))


def optimum(distances: Floats, k: int) -> Ints:
    """The best of all partitions into k clusters: the best first cluster, plus the best k − 1 for what is left."""
    count = len(distances)
    members = np.arange(2**count)[:, None] >> np.arange(count) & 1
    cost = (members @ _squared(distances) * members).sum(axis=1) / (2 * members.sum(axis=1).clip(1))
    parts, rests, starts = _splits(count)
    # least[j][set] is the least error of that set in j clusters.
    least, of_parts = [np.r_[0, np.full(2**count - 1, np.inf)]], cost[parts]
    for _ in range(k - 1):
        checkpoint()
        least.append(np.r_[np.inf, np.minimum.reduceat(of_parts + least[-1][rests], starts[:-1])])
    labels, left = np.zeros(count, dtype=np.intp), 2**count - 1
    for cluster, of_rests in enumerate(reversed(least)):
        ways = slice(starts[left - 1], starts[left])
        way = ways.start + _first_least(of_parts[ways] + of_rests[rests[ways]])
        labels[members[parts[way]] > 0], left = cluster, rests[way]
    return labels


def _spread_starts(squared: Floats, k: int, rng: np.random.Generator) -> Ints:
    """(restarts, n) labels around k-means++ seeds."""
    restarts, count = np.arange(RESTARTS), len(squared)
    labels, least = np.zeros((RESTARTS, count), dtype=np.intp), np.full((RESTARTS, count), 2.0)
    for cluster in range(k):
        weights = least.cumsum(axis=1)
        seeds = (weights > rng.random((RESTARTS, 1)) * weights[:, -1:]).argmax(axis=1)
        labels[squared[seeds] < least] = labels[restarts, seeds] = cluster
        least = np.minimum(least, squared[seeds])
    return labels


def best_of_restarts(distances: Floats, k: int, seed: int, rival: Ints | None = None) -> Ints:
    """Lloyd's algorithm from many starts at once. `rival` is one more start, and wins a tie."""
    squared = _squared(distances)
    labels = _spread_starts(squared, k, np.random.default_rng(seed))
    if rival is not None:
        labels = np.vstack([rival, labels])
    best, least = labels[0], np.inf
    for _ in range(_MOST_ITERATIONS):
        checkpoint()
        members = labels[:, None, :] == np.arange(k)[:, None]
        whole = members.any(axis=2).all(axis=1)
        labels, members = labels[whole], members[whole]
        if not len(labels):
            break
        sizes = members.sum(axis=2, keepdims=True)
        shares = members / sizes
        to_members = (shares.reshape(-1, len(squared)) @ squared).reshape(shares.shape)
        scatter = (to_members * shares).sum(axis=2, keepdims=True) / 2
        errors = (scatter * sizes).sum(axis=(1, 2))
        # Without coordinates an iteration can raise the error, so the best is kept along the way.
        if errors.min() * _TIED < least:
            best, least = labels[_first_least(errors)], errors.min()
        nearest = (to_members - scatter).round(13).argmin(axis=1)
        labels = nearest[(nearest != labels).any(axis=1)]
    return canonical(best)
