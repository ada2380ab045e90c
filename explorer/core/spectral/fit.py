"""Spectral clustering from start to end, after Ng, Jordan and Weiss: k-means on the eigenvectors' unit rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.core.agreement import adjusted_rand_index
from explorer.core.arrays import Floats, Ints, frozen
from explorer.core.center_checks import check_points
from explorer.core.dbscan.neighbors import Neighbors, Sites
from explorer.core.dbscan.repeats import rounding_step, stop_short_of
from explorer.core.errors import TooManyPoints
from explorer.core.kmeans.fit import kmeans
from explorer.core.progress import in_parts, part_of_task
from explorer.core.spectral.graph import Graph
from explorer.core.spectral.spectrum import positive_spectrum, zero_vectors

MOST_POINTS, MOST_NEIGHBORS = 100_000, 100
# Enough eigenvalues after the k-th to show a gap.
_FURTHER = 3
_RESTARTS = 5
# Among up to so many points, these numbers of neighbors are compared.
_FEW_POINTS, _TRIED = 1_000, (3, 5, 7, 10, 15, 25)
# Only these are compared by their clusters, each with a factor on its error: with 3, chance gaps make tight ones too.
_FITTED = {3: 5, 5: 1, 10: 1}
# Among more, the usual number will do, unless it leaves more pieces than k, or parts rounded values.
_USUAL = 10
_MOST_EDGES = 2_000_000
# With few neighbors, a handful of points may come loose by chance. This is their share of an average cluster.
_LOOSE = 0.1
_ALIKE = 0.98


@dataclass(frozen=True, eq=False)
class Spectral:
    """eigenvalues: the least few more than k. vectors: (m, k) eigenvectors, scaled so that the first is 1.

    places: (m, k) their rows at length 1, or weakly linked outliers would lie far out and take every center.
    centers: (k, k) of k-means on those. sse: its error. labels: (n,), numbered in the order of their lowest rows.
    """

    graph: Graph
    eigenvalues: Floats
    vectors: Floats
    places: Floats
    centers: Floats
    sse: float
    labels: Ints

    @classmethod
    def of(cls, graph: Graph, k: int, seed: int) -> Self:
        eigenvalues, vectors = _embedded(graph, k)
        places = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        rows = places[graph.neighbors.sites.of_row]
        # With k pieces there are only k different rows, which any start finds.
        fit = kmeans(rows, k, seed=seed, restarts=1 if graph.pieces >= k else _RESTARTS)
        order = np.array(list(dict.fromkeys([*fit.labels.tolist(), *range(k)])))
        return cls(
            graph,
            eigenvalues,
            frozen(vectors),
            frozen(places),
            fit.centers[order],
            fit.sse,
            frozen(order.argsort()[fit.labels]),
        )


def _embedded(graph: Graph, k: int) -> tuple[Floats, Floats]:
    if len(graph) == 1:
        return np.zeros(1), np.ones((1, 1))
    count = min(k + _FURTHER, len(graph))
    values, vectors = positive_spectrum(graph, count - graph.pieces)
    vectors = np.hstack([zero_vectors(graph, graph.in_groups(k)), vectors])[:, :k] * np.sqrt(graph.degrees.sum())
    # The sign is arbitrary. Fixing it keeps the picture from flipping when a point moves.
    vectors *= np.where((vectors * vectors * vectors).sum(axis=0) < 0, -1, 1)
    return np.append(np.zeros(count - len(values)), values), vectors


def _graph(points: Floats, count: int) -> Graph:
    return Graph.of(Neighbors.of(Sites.of(points), 1, count + 1), count)


def _parts_rounded_values(graph: Graph) -> bool:
    """An edge at the rim of a neighborhood is weak, so the rim must lie well past the next value."""
    return stop_short_of(1.4 * rounding_step(graph.neighbors), graph.radii)


def _has_loose_points(graph: Graph, labels: Ints, k: int) -> bool:
    return graph.count < _USUAL and np.bincount(labels, minlength=k).min() < _LOOSE * len(labels) / k


def _error(fit: Spectral) -> float:
    return fit.sse * _FITTED.get(fit.graph.count, 1)


def _best_of(points: Floats, k: int, seed: int) -> Spectral:
    """The most neighbors that leave exactly k pieces or, failing that, the number whose clusters come out tightest."""
    neighbors = Neighbors.of(Sites.of(points), 1, max(_TRIED) + 1)
    # More than this would link the clusters to each other whatever their shape.
    most = max(min(_TRIED), len(neighbors.sites) // k)
    graphs = [Graph.of(neighbors, count) for count in reversed(_TRIED) if count <= most]
    graphs = [graph for graph in graphs if not _parts_rounded_values(graph)] or graphs[:1]
    for graph in graphs:
        if graph.pieces == k and not _has_loose_points(graph, graph.piece_of[neighbors.sites.of_row], k):
            return Spectral.of(graph, k, seed)
    linked = [graph for graph in graphs if graph.pieces <= k] or graphs[:1]
    compared, fits = [graph for graph in linked if graph.count in _FITTED] or linked[-1:], []
    for done, graph in enumerate(in_parts(compared)):
        with part_of_task(done / len(compared)):
            fits.append(Spectral.of(graph, k, seed))
    best = min(fits, key=lambda fit: (_has_loose_points(fit.graph, fit.labels, k), _error(fit)))
    # Where the number hardly matters, a threadbare graph would only be harder to read.
    sturdier = (fit for fit in fits if best.graph.count < fit.graph.count <= _USUAL)
    return next((fit for fit in sturdier if adjusted_rand_index(fit.labels, best.labels) >= _ALIKE), best)


def spectral(points: Floats, k: int, neighbors: int | None = None, seed: int = 0) -> Spectral:
    """Cluster (n, d) points. neighbors: how many each point is linked to, itself not counted; chosen if left out."""
    if len(points) > MOST_POINTS:
        raise TooManyPoints("Spectral clustering", len(points), MOST_POINTS)
    check_points(points, k)
    if neighbors is None and len(points) <= _FEW_POINTS:
        return _best_of(points, k, seed)
    graph = _graph(points, neighbors or _USUAL)
    if neighbors is None:
        if graph.pieces > k or _parts_rounded_values(graph):
            graph = _graph(points, max(_TRIED))
        if _parts_rounded_values(graph) and len(graph) * MOST_NEIGHBORS <= _MOST_EDGES:
            graph = _graph(points, MOST_NEIGHBORS)
    return Spectral.of(graph, k, seed)
