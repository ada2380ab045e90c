"""Linkage on a square matrix of distances."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.greedy import merge_greedily
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.prim import in_order, prim
from explorer.core.linkage.tables import MedianTable, Table, upper_triangle


def join_matrix(distances: Floats, method: str) -> tuple[Ints, Floats]:
    """For each merge, a row from each of its two clusters, and its height."""
    if method == "single":
        return in_order(*prim(np.arange(len(distances)), lambda row, others: distances[row][others]))
    if method == "median":
        return merge_greedily(MedianTable(distances))
    return merge_greedily(Table(upper_triangle(distances), np.ones(len(distances)), method))


def link_matrix(distances: Floats, method: str) -> Floats:
    """The (n − 1, 4) merges of a symmetric (n, n) matrix under single, complete, average or median linkage."""
    return numbered(*join_matrix(np.asarray(distances, dtype=np.float64), method))
