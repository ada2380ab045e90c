"""Checks of a clustering that need no known classes."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints, first_copies, seeded_rows
from explorer.core.linkage.tree import MergeTree
from explorer.core.near_neighbors import nearest_neighbors
from explorer.core.row_distances import RowDistances

_MOST_COORDINATES = 30
_NEIGHBORS = 5


def best_overlaps(labels: Ints, others: Ints, clusters: Ints) -> Floats:
    """For each of `clusters`, its greatest Jaccard overlap with a cluster of `others`. NaN if it has no rows here."""
    sizes = np.bincount(others + 1)[1:]
    overlaps = np.full(len(clusters), np.nan)
    for index, cluster in enumerate(clusters):
        found = others[labels == cluster]
        if len(found):
            matches, shared = np.unique_counts(found[found >= 0])
            overlaps[index] = (shared / (len(found) + sizes[matches] - shared)).max(initial=0)
    return overlaps


def crossing_share(distances: RowDistances, labels: Ints, most: int) -> float:
    """How many of a point's nearest neighbors lie outside its cluster, as a share, averaged over the clusters.

    It is 0 for clusters of any shape that have empty space between them. Of more than `most` rows a sample is used.
    """
    rows, matrix = seeded_rows(len(labels), most), distances.matrix
    # Copies of a point would be its only neighbors.
    rows = rows[np.unique(first_copies(distances.points[rows] if matrix is None else matrix[rows]))]
    if matrix is None:
        some = replace(distances, points=distances.points[rows])
    else:
        some = RowDistances(np.zeros((len(rows), 0)), matrix=matrix[np.ix_(rows, rows)])
    labels, shares = labels[rows], np.empty(len(rows))
    if len(rows) <= _NEIGHBORS or labels.max() < 0:
        return 1.0
    for own, _, nearest in nearest_neighbors(some, _NEIGHBORS + 1):
        shares[own] = (labels[nearest[:, 1:]] != labels[own, None]).mean(axis=1)
    clusters = np.unique(labels[labels >= 0], return_inverse=True)[1]
    return float(np.mean(np.bincount(clusters, shares[labels >= 0]) / np.bincount(clusters)))


class UniformBox:
    """The box around some points, along their columns or their principal components, whichever is smaller."""

    def __init__(self, points: Floats) -> None:
        self._middle = points.mean(axis=0)
        centered = points - self._middle
        turned = np.linalg.svd(centered, full_matrices=False).Vh
        # Points that lie in a plane have a box of no volume only when it is turned to lie along them.
        is_flat = len(turned) < points.shape[1]
        self._axes = turned if is_flat or _log_volume(centered @ turned.T) < _log_volume(centered) else None
        inside = centered if self._axes is None else centered @ self._axes.T
        self._low, self._high = inside.min(axis=0), inside.max(axis=0)

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        inside = rng.uniform(self._low, self._high, (count, len(self._low)))
        points: Floats = (inside if self._axes is None else inside @ self._axes) + self._middle
        return points


def _log_volume(points: Floats) -> float:
    sides = np.ptp(points, axis=0)
    return float(np.log(np.maximum(sides, 1e-9 * sides.max() or 1)).sum())


def principal_coordinates(distances: Floats) -> Floats:
    """Points whose distances are near these: classical scaling, in every dimension that matters."""
    squared = distances**2
    values, vectors = np.linalg.eigh((squared.mean(0) + squared.mean(1)[:, None] - squared - squared.mean()) / 2)
    points: Floats = vectors[:, -_MOST_COORDINATES:] * np.sqrt(values[-_MOST_COORDINATES:].clip(0))
    return points


def cophenetic_correlation(tree: MergeTree, distances: RowDistances, rows: Ints) -> float | None:
    """Over all pairs of `rows`, Pearson's correlation of their distance with the height at which they join.

    None if either is the same for every pair.
    """
    if len(rows) < 3:
        return None
    rows = rows[np.argsort(tree.start[rows])]
    places = tree.start[rows]
    # Two leaves join at the latest merge among the gaps between them.
    between_neighbors = np.maximum.reduceat(tree.closer[: places[-1]], places[:-1])
    unit = tree.heights.max() or 1.0
    sums, products, origin = np.zeros(2), np.zeros((2, 2)), None
    for some, block in distances.in_blocks(rows[:-1], rows):
        for place, lengths in enumerate(block, some.start):
            heights = tree.heights[np.maximum.accumulate(between_neighbors[place:])]
            pairs = np.stack([lengths[place + 1 :], heights]) / unit
            origin = pairs[:, :1].copy() if origin is None else origin
            pairs -= origin
            sums += pairs.sum(axis=1)
            products += pairs @ pairs.T
    covariance = products - np.outer(sums, sums) / (len(rows) * (len(rows) - 1) / 2)
    spreads = np.sqrt(covariance.diagonal().clip(0))
    return float(np.clip(covariance[0, 1] / spreads[0] / spreads[1], -1, 1)) if spreads.all() else None
