"""The neighbor graph. Copies of a point share one node."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.linkage.points import join_points
from explorer.core.progress import checkpoint

# An outlier keeps a hold on its neighbors, however far they are.
LEAST_WEIGHT = 1e-3
# What an edge in a sparse place keeps of the weight that it has at that place's own scale.
LOCAL_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Graph:
    """weights: (m, m) sparse. Each node is linked to its `count` nearest, of which the farthest is at its radius r.

    An edge of length d weighs exp(−2d² / σ²), where σ is the median r, and half of that if only one end chose the
    other. One scale for all weakens the sparse places, where cuts belong. It would also take sparse clusters apart, so
    an edge keeps at least a share of exp(−2d² / (rᵢ·rⱼ)). It counts once for each pair of the two ends' copies.
    """

    neighbors: Neighbors
    count: int
    weights: Any

    @classmethod
    def of(cls, neighbors: Neighbors, count: int) -> Self:
        from scipy.sparse import csr_array

        copies, others = neighbors.sites.copies, neighbors.nearest[:, 1 : count + 1]
        nodes, count = others.shape
        lengths, radii = neighbors.distances[:, 1 : count + 1], neighbors.distances[:, count]
        local = np.exp(-2 * (lengths / radii[:, None]) * (lengths / radii[others])).clip(LEAST_WEIGHT)
        # Farther out the weight is nothing anyway, and the square might overflow.
        scaled = np.minimum(lengths / np.median(radii), 10)
        closeness = np.maximum(np.exp(-2 * scaled**2), LOCAL_SHARE * local)
        halves = (closeness * copies[:, None] * copies[others] / 2).ravel()
        starts = np.arange(nodes + 1, dtype=np.int32) * count
        one_way = csr_array((halves, others.ravel().astype(np.int32), starts), shape=(nodes, nodes))
        checkpoint()
        return cls(neighbors, count, one_way + one_way.T)

    def __len__(self) -> int:
        return len(self.neighbors.sites)

    @property
    def radii(self) -> Floats:
        return self.neighbors.distances[:, self.count]

    @cached_property
    def degrees(self) -> Floats:
        degrees: Floats = self.weights.sum(axis=1)
        return degrees

    @cached_property
    def piece_of(self) -> Ints:
        """Each node's connected component."""
        from scipy.sparse.csgraph import connected_components

        checkpoint()
        pieces: Ints = connected_components(self.weights, connection="strong")[1].astype(np.intp)
        return pieces

    @property
    def pieces(self) -> int:
        return int(self.piece_of.max()) + 1

    @cached_property
    def edges(self) -> Ints:
        """(e, 2), the lower node first."""
        cells = self.weights.tocoo()
        ends: Ints = np.column_stack([cells.row, cells.col])[cells.row < cells.col].astype(np.intp)
        return ends

    def linked_to(self, node: int) -> Ints:
        return np.asarray(self.weights.indices[slice(*self.weights.indptr[node : node + 2])], dtype=np.intp)

    def in_groups(self, most: int) -> Ints:
        """Each node's piece, once the nearest pieces have been joined until no more than `most` are left."""
        if self.pieces <= most:
            return self.piece_of
        from scipy.cluster.hierarchy import DisjointSet

        links = self.piece_of[join_points(self.neighbors.sites.points, "single", "euclidean")[0]]
        groups = DisjointSet(range(self.pieces))
        for first, second in links[links[:, 0] != links[:, 1]].tolist():
            if groups.n_subsets > most:
                groups.merge(first, second)
        group_of: Ints = np.unique([groups[piece] for piece in range(self.pieces)], return_inverse=True)[1]
        return group_of[self.piece_of]
