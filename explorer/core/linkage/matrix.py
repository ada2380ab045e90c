"""Linkage on a square matrix of distances."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.greedy import merge_greedily
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.prim import in_order, prim
from explorer.core.linkage.tables import DistanceTable, MedianTable, pooled, upper_triangle
from explorer.core.linkage.ties import rounded
from explorer.core.progress import checkpoint

_MOST_IN_SQUARE = 1_500


def join_matrix(distances: Floats, method: str) -> tuple[Ints, Floats]:
    """For each merge, a row from each of its two clusters, and its height."""
    if method == "single":
        return in_order(*prim(np.arange(len(distances)), lambda row, others: distances[row][others]))
    if method == "median":
        return merge_greedily(MedianTable(distances))
    return join_table(upper_triangle(distances), np.ones(len(distances)), method)


def join_table(cells: Floats, sizes: Floats, method: str) -> tuple[Ints, Floats]:
    """Complete or average linkage, from the upper triangle of the distances between clusters of these sizes.

    While many clusters are each other's nearest, they all merge at once, for the reason given in `rounds`.
    """
    names, made = np.arange(len(sizes)), []
    if len(sizes) <= _MOST_IN_SQUARE:
        square, above = np.full((len(sizes), len(sizes)), np.inf), names[:, None] < names
        square[above] = square.T[above] = cells
        sizes = sizes.copy()
        while True:
            checkpoint()
            own, nearest = np.arange(len(names)), rounded(square).argmin(axis=1)
            kept = np.flatnonzero((nearest[nearest] == own) & (own < nearest))
            if 12 * len(kept) < len(names):
                break
            absorbed, left = nearest[kept], np.delete(own, nearest[kept])
            made.append((names[np.column_stack([kept, absorbed])], square[kept, absorbed]))
            sizes[kept] += sizes[absorbed]
            # First the rows and then, turned over, the columns.
            for _ in range(2):
                square[kept] = pooled(method, square[kept], square[absorbed], (sizes[absorbed] / sizes[kept])[:, None])
                square = np.ascontiguousarray(square[left].T)
            names, sizes = names[left], sizes[left]
        cells = upper_triangle(square)
    pairs, heights = merge_greedily(DistanceTable(cells, sizes, method))
    return in_order(*map(np.concatenate, zip(*made, (names[pairs], heights), strict=True)))


def link_matrix(distances: Floats, method: str) -> Floats:
    """The (n − 1, 4) merges of a symmetric (n, n) matrix under single, complete, average or median linkage."""
    return numbered(*join_matrix(np.asarray(distances, dtype=np.float64), method))
