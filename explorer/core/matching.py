"""Pairing the clusters of two partitions of the same points."""

import numpy as np

from explorer.core.arrays import Bools, Ints

# Pairing is cubic in the number of clusters, so smaller clusters than these count as unpaired.
_MOST_CLUSTERS = 200


def _ranked(labels: Ints) -> Ints:
    """Clusters renumbered from the largest. No cluster, and every one past the limit, is -1."""
    sizes = np.bincount(labels + 1)[1:]
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.append(np.where(rank < _MOST_CLUSTERS, rank, -1), -1)[labels]


def disagreeing(first: Ints, second: Ints) -> Bools:
    """The points left over when clusters are paired one to one so as to share as many points as possible."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    first, second = _ranked(first), _ranked(second)
    shared = np.zeros((first.max() + 2, second.max() + 2))
    np.add.at(shared, (first, second), 1)
    partner = np.full(len(shared), -2)
    # One is added because a zero would mean that two clusters cannot be paired.
    rows, columns = min_weight_full_bipartite_matching(csr_array(shared[:-1, :-1] + 1), maximize=True)
    partner[rows], partner[-1] = columns, -1
    differs: Bools = partner[first] != second
    return differs
