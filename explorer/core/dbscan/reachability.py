"""DBSCAN at every ε at once: its core points are single linkage on the mutual reachability distance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.spanning import Cores, ranked, spanning_tree
from explorer.core.row_distances import RowDistances


@dataclass(frozen=True, eq=False)
class ReachabilityTree:
    """The minimum spanning tree of m sites, and its dendrogram: nodes below m are sites, and merge s makes m + s.

    edges, children: (m − 1, 2) the sites that each merge links, and the nodes that it joins, the larger first.
    heights, sizes: (2m − 1,) the ε at which each node forms, which for a site is its core distance, and its points.
    """

    neighbors: Neighbors
    edges: Ints
    children: Ints
    heights: Floats
    sizes: Ints

    @classmethod
    def of(cls, neighbors: Neighbors) -> Self:
        distances = RowDistances(neighbors.sites.points)
        edges, lengths = spanning_tree(
            distances, Cores(neighbors.core_distance, neighbors.nearest, neighbors.distances)
        )
        # So a point that ties between two clusters goes with the nearer.
        order = ranked(lengths, distances.pairs(*edges.T)).argsort(kind="stable")
        merges = numbered(edges[order], lengths[order])
        children, sizes = merges[:, :2].astype(np.intp), neighbors.sites.copies.tolist()
        for first, second in children.tolist():
            sizes.append(sizes[first] + sizes[second])
        held = np.array(sizes)
        children = np.where(held[children[:, :1]] < held[children[:, 1:]], children[:, ::-1], children)
        return cls(neighbors, edges[order], children, np.append(neighbors.core_distance, merges[:, 2]), held)

    @property
    def lengths(self) -> Floats:
        return self.heights[len(self.edges) + 1 :]

    def above(self, sites: Ints) -> Bools:
        """For each node, whether it holds any of these sites."""
        parents, holds = self.parents.tolist(), bytearray(len(self.sizes))
        for site in sites.tolist():
            node = site
            while not holds[node]:
                holds[node], node = True, parents[node]
        return np.frombuffer(holds, dtype=bool)

    @cached_property
    def parents(self) -> Ints:
        """Of each node. The root is its own."""
        parents = np.arange(len(self.sizes))
        parents[self.children] = np.arange(len(self.edges) + 1, len(parents))[:, None]
        return parents
