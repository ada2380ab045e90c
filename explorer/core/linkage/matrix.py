"""Linkage that needs only the distances, and no coordinates."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.median import merge_by_medians
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.mutual import merge_mutual
from explorer.core.linkage.spanning import spanning_tree
from explorer.core.linkage.table import DistanceTable
from explorer.core.linkage.ties import in_order
from explorer.core.row_distances import RowDistances


def join_by_distances(distances: RowDistances, weights: Floats, method: str) -> tuple[Ints, Floats]:
    """Any but median and centroid linkage. Ward needs Euclidean distances.

    weights: how many copies of a point each row stands for.
    """
    if method == "single":
        return in_order(*spanning_tree(distances))
    return in_order(*merge_mutual(DistanceTable(distances.above_diagonal(), weights, method), len(distances)))


def join_matrix(distances: Floats, method: str) -> tuple[Ints, Floats]:
    """For each merge, a row from each of its two clusters, and its height."""
    if method == "median":
        return merge_by_medians(distances)
    no_points = np.zeros((len(distances), 0))
    return join_by_distances(RowDistances(no_points, matrix=distances), np.ones(len(distances)), method)


def link_matrix(distances: Floats, method: str) -> Floats:
    """The (n − 1, 4) merges of a symmetric (n, n) matrix under single, complete, average or median linkage."""
    return numbered(*join_matrix(np.asarray(distances, dtype=np.float64), method))
