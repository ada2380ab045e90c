"""Partitions as labels. Clusters are numbered in the order of their lowest rows, so equal partitions are equal."""

from functools import cache

import numpy as np

from explorer.core.arrays import Bools, Ints, frozen


def canonical(labels: Ints) -> Ints:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def cluster_count(labels: Ints) -> int:
    return len(np.unique(labels))


def together(labels: Ints) -> Bools:
    """(n, n) which pairs share a cluster."""
    same: Bools = labels[:, None] == labels
    return same


@cache
def all_partitions(count: int) -> Ints:
    """One row for each partition, those with fewer clusters first."""
    rows = [[0]]
    for _ in range(count - 1):
        rows = [[*row, cluster] for row in rows for cluster in range(max(row) + 2)]
    return frozen(np.array(sorted(rows, key=max)))


@cache
def partition_counts(count: int) -> tuple[int, ...]:
    """How many partitions have 0, 1, …, `count` clusters: Stirling's numbers, which add up to Bell's."""
    ways = [1]
    for _ in range(count):
        # The next object joins one of k clusters, or starts the k-th.
        ways = [
            k * joining + starting for k, (joining, starting) in enumerate(zip([*ways, 0], [0, *ways], strict=True))
        ]
    return tuple(ways)


def recolored(labels: Ints, like: Ints) -> Ints:
    """`labels` renumbered so that each cluster keeps the number of the one in `like` that it overlaps most."""
    width = int(like.max()) + 1
    codes, overlaps = np.unique(labels * width + like, return_counts=True)
    numbers = np.full(labels.max() + 1, -1)
    taken = set()
    for code in codes[np.argsort(-overlaps, kind="stable")].tolist():
        own, other = divmod(code, width)
        if numbers[own] < 0 and other not in taken:
            numbers[own] = other
            taken.add(other)
    new = numbers < 0
    numbers[new] = width + np.arange(new.sum())
    return numbers[labels]
