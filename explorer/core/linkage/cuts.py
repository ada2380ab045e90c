"""Stopping rules. Each says how many of the merges are made."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import TooFewPoints

_ROUNDING = 1 + 1e-12


def made_for_k(merges: Floats, k: int) -> int:
    count = len(merges) + 1
    if k > count:
        raise TooFewPoints(k, count)
    return count - k


def made_within(merges: Floats, distance: float) -> int:
    """Merging stops at the first merge above `distance`, even if a later one is lower."""
    above = merges[:, 2] > distance * _ROUNDING
    return int(above.argmax()) if above.any() else len(merges)


def roots(parent: Ints) -> Ints:
    """Where each chain of parents ends. A root is its own parent."""
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    return parent


def labels_after(merges: Floats, made: int) -> Ints:
    """Each point's cluster after `made` merges. Clusters are numbered in the order of their lowest rows."""
    count = len(merges) + 1
    parent = np.arange(count + made)
    parent[merges[:made, :2].astype(np.intp)] = count + np.arange(made)[:, None]
    cluster = roots(parent)[:count]
    lowest = np.full(count + made, count)
    np.minimum.at(lowest, cluster, np.arange(count))
    name = lowest[cluster]
    return np.flatnonzero(name == np.arange(count)).searchsorted(name)
