"""Chooses the quickest exact route for the method, the metric and the shape of the data."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats, Ints, column_spreads, first_copies
from explorer.core.distances import ANGULAR, pairwise, prepared
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.linkage.centroid_search import CentroidSearch
from explorer.core.linkage.clusters import Centroids
from explorer.core.linkage.cuts import roots
from explorer.core.linkage.greedy import merge_greedily
from explorer.core.linkage.listed import merge_listed
from explorer.core.linkage.matrix import join_by_distances, join_matrix
from explorer.core.linkage.members import Members
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.mutual import merge_mutual
from explorer.core.linkage.rounds import merge_along_chains, merge_round
from explorer.core.linkage.table import DistanceTable
from explorer.core.linkage.ties import in_order
from explorer.core.lower_bounds import product_bounds
from explorer.core.near_neighbors import suits_a_tree
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

METHOD_TITLES = {
    "single": "Single",
    "complete": "Complete",
    "average": "Average",
    "median": "Median",
    "centroid": "Centroid",
    "ward": "Ward",
}
NEED_CENTROIDS = ("centroid", "ward")

# Up to this many clusters, looking at every pair is quicker than a k-d tree.
FEW = 1_000
# After this many rounds that merged little, clusters are chained, and only the ends of a chain need looking at again.
_MOST_POOR_ROUNDS = 8
_MOST_WITHOUT_TREE = 20_000
_MOST_CENTROID_COLUMNS = 400
_FEWEST_FOR_LISTS, _MOST_IN_FULL_TABLE = 2_500, 8_000
# With no matrix product, listing neighbors in many columns is so slow that a table of 1.2 GB is the better cost.
_MOST_IN_TABLE_BY_DIFFERENCES = 12_000


def point_limit(method: str, metric: str, columns: int) -> int:
    if method in ("single", "ward") and columns <= 2 and metric == "euclidean":
        return 1_000_000
    return {"single": 100_000, "median": 2_000}.get(method, 20_000)


def link(points: Floats, method: str = "single", metric: str = "euclidean") -> Floats:
    """Cluster (n, d) points, and return the (n − 1, 4) merges in the form of SciPy's linkage matrix.

    method: single, complete, average, median (the lower median of all pairs), centroid or ward.
    metric: euclidean, manhattan, chebyshev, cosine or correlation. Centroid and Ward take only euclidean.
    Raises InputError for any other pairing, for too many points, and for a row that the metric cannot compare.
    """
    return numbered(*join_points(np.asarray(points, dtype=np.float64), method, metric))


def join_points(points: Floats, method: str, metric: str) -> tuple[Ints, Floats]:
    """For each merge, a row from each of its two clusters (under single linkage, the closest pair), and its height."""
    title = f"{METHOD_TITLES[method]} linkage"
    if method in NEED_CENTROIDS and metric != "euclidean":
        raise InputError(
            f"{title} needs Euclidean distance: it measures between means, which are centers only in that sense.",
            Cure("Use Euclidean distance", {"metric": "euclidean"}),
        )
    if len(points) > (limit := point_limit(method, metric, points.shape[1])):
        raise TooManyPoints(title, len(points), limit)
    ready, unit = (points, 1.0) if metric in ANGULAR else in_own_units(points, metric)
    if method == "median":
        pairs, heights = join_matrix(pairwise(ready, metric), method)
        return pairs, heights * unit
    distinct, weights, copies = _distinct(prepared(ready, metric))
    pairs, heights = _join(RowDistances(ready[distinct] if len(copies) else ready, metric), weights, method)
    pairs, heights = distinct[pairs], heights * unit
    if not len(copies):
        return pairs, heights
    # Under an angular metric distinct points can be at distance zero too, and all such join their lowest row in turn.
    at_zero = int(np.logical_and.accumulate(heights == 0).sum())
    parent = np.arange(len(points))
    np.minimum.at(parent, pairs[:at_zero, 1], pairs[:at_zero, 0])
    copies[:, 0] = roots(parent)[copies[:, 0]]
    first = np.concatenate([copies, pairs[:at_zero]])
    first = first[(first[:, 0] * len(points) + first[:, 1]).argsort()]
    return np.concatenate([first, pairs[at_zero:]]), np.concatenate([np.zeros(len(copies)), heights])


def in_own_units(points: Floats, metric: str) -> tuple[Floats, float]:
    """Points ready to be measured, and the unit of their distances: a power of two, so that no square overflows."""
    if metric in ANGULAR:
        return prepared(points, metric), 1.0
    spreads = column_spreads(points)
    unit = 2.0 ** int(np.frexp(spreads.max())[1] - 1)
    # Subtracting is exact only for a column that lies far from zero, which is also the only kind that needs it.
    return (points - np.where(np.abs(points[0]) > 2 * spreads, points[0], 0)) / unit, unit


def _distinct(points: Floats) -> tuple[Ints, Floats, Ints]:
    """The first row of each distinct point, how often it occurs, and the merges that gather its copies."""
    rows = np.arange(len(points))
    first = first_copies(points)
    distinct, copies = np.flatnonzero(first == rows), np.flatnonzero(first != rows)
    return distinct, np.bincount(first)[distinct].astype(np.float64), np.column_stack([first[copies], copies])


def _join(distances: RowDistances, weights: Floats, method: str) -> tuple[Ints, Floats]:
    points, count = distances.ready, len(distances)
    if method == "single":
        return join_by_distances(distances, weights, method)
    by_tree = count > FEW and suits_a_tree(points, distances.metric)
    if method == "centroid":
        return merge_greedily(Centroids(points, weights, method), by_tree=by_tree)
    if not (by_tree or (_centroids_pay if method == "ward" else _lists_pay)(distances)):
        return join_by_distances(distances, weights, method)

    clusters = Centroids(points, weights, method) if method == "ward" else Members(distances, weights, method)
    if by_tree:
        made = list(_rounds_by_tree(clusters))
    else:
        made = list(merge_listed(clusters)) if isinstance(clusters, Members) else []
    alive = np.delete(np.arange(count), np.concatenate([np.zeros(0, int), *(pairs[:, 1] for pairs, _ in made)]))
    if isinstance(clusters, Members):
        pairs, heights = merge_mutual(
            DistanceTable(clusters.above_diagonal(), clusters.sizes[alive], method), len(alive)
        )
    else:
        pairs, heights = merge_mutual(CentroidSearch(clusters, alive), len(alive))
    return in_order(*map(np.concatenate, zip(*made, (alive[pairs], heights), strict=True)))


def _centroids_pay(distances: RowDistances) -> bool:
    """Ward's rounds measure every centroid several times, which is slow in many columns, or where bounds are loose."""
    if not FEW < len(distances) <= _MOST_IN_FULL_TABLE:
        return True
    return distances.points.shape[1] <= _MOST_CENTROID_COLUMNS and product_bounds(distances).are_tight()


def _lists_pay(distances: RowDistances) -> bool:
    """Listing neighbors is one more pass over all pairs, which a smaller table has to repay in time or in memory."""
    count, width = len(distances), len(distances.points.T)
    if distances.is_by_squares:
        return count > (_FEWEST_FOR_LISTS if width <= 128 else _MOST_IN_FULL_TABLE)
    return count > (_FEWEST_FOR_LISTS if width <= 32 else _MOST_IN_TABLE_BY_DIFFERENCES)


def _rounds_by_tree(clusters: Centroids) -> Iterator[tuple[Ints, Floats]]:
    count = len(clusters.sizes)
    alive, poor_rounds = np.arange(count), 0
    while len(alive) > FEW and not (isinstance(clusters, Members) and _table_is_quicker(clusters)):
        if poor_rounds > _MOST_POOR_ROUNDS and len(alive) <= _MOST_WITHOUT_TREE and clusters.method == "ward":
            return
        checkpoint(1 - len(alive) / count)
        pairs, heights = (merge_along_chains if poor_rounds % 2 else merge_round)(clusters, alive)
        yield pairs, heights
        poor_rounds = poor_rounds + 1 if 8 * len(pairs) < len(alive) else 0
        alive = np.delete(alive, alive.searchsorted(pairs[:, 1]))


def _table_is_quicker(clusters: Members) -> bool:
    """A round measures all pairs of points in neighboring clusters, which grows slow as the clusters grow."""
    counts = clusters.counts
    return int(counts @ counts) * 800 > len(counts) ** 2
