"""DBSCAN at every ε at once: its core points are single linkage on the mutual reachability distance."""

from dataclasses import dataclass
from functools import cached_property
from math import log, sqrt
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks, seeded_rows
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.linkage.points import join_points
from explorer.core.progress import checkpoint

_MOST_LINKED = 2_000
# A contrast is the mean logarithm of how much denser a group's points are than the place where it meets another.
# Chance gives a group of s points up to about this over √s, which is taken off first.
_BY_CHANCE = 2.2
# A faint contrast may be a chance gap, so a wider measure of density must confirm it.
_FAINT, _CONFIRMING = 0.15, 0.55
# Below this, a gap inside a cluster that lasts longer than its parts is taken for chance, as along a thin curve.
_BEYOND_DOUBT = 1.1


def reachability_tree(neighbors: Neighbors) -> tuple[Ints, Floats]:
    """The (m − 1, 2) edges between sites, and in rising order the ε at which each joins two core points.

    The candidates are the edges to the nearest neighbors, and a sample's spanning tree to bridge the wide gaps. So
    a length may be a little too high, and a stray group may lack its edge.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    count, listed = neighbors.nearest.shape
    sample = seeded_rows(count, _MOST_LINKED)
    bridges, bridge_lengths = join_points(neighbors.sites[sample], "single", "euclidean")
    first = np.concatenate([np.arange(count).repeat(listed), sample[bridges[:, 0]]])
    second = np.concatenate([neighbors.nearest.ravel(), sample[bridges[:, 1]]])
    lengths = np.concatenate([neighbors.distances.ravel(), bridge_lengths])
    lengths = np.maximum(lengths, np.maximum(neighbors.core_distance[first], neighbors.core_distance[second]))
    # A sparse matrix would add up an edge that is given twice.
    is_listed = (neighbors.nearest[sample[bridges[:, 0]]] == sample[bridges[:, 1:]]).any(axis=1)
    wanted = np.concatenate([first[: count * listed] != second[: count * listed], ~is_listed])
    ends = first[wanted].astype(np.int32), second[wanted].astype(np.int32)
    tree = minimum_spanning_tree(coo_array((lengths[wanted], ends), shape=(count, count))).tocoo()
    order = np.argsort(tree.data, kind="stable")
    return np.column_stack([tree.row, tree.col])[order].astype(np.intp), tree.data[order]


def _dimension(neighbors: Neighbors) -> float:
    """How fast the number of neighbors grows with ε, by Levina and Bickel's estimate: 1 on a curve, 2 on a surface."""
    lengths = neighbors.distances[:, 1:]
    spread = np.log(lengths[:, -1:] / lengths[:, :-1]).mean() if lengths.shape[1] > 1 else 1.0
    return float(np.clip(1 / max(spread, 1e-9), 1, neighbors.sites.shape[1]))


@dataclass(eq=False)
class Branch:
    """A group of core points as ε grows. It takes in lesser groups, and ends where it meets another cluster.

    gains: each ε at which it grew, and by how many points.
    log_reaches, log_radii: sums over its points, of ln ε as each joined and of the ln of its wide radius.
    parts: the two clusters that it is the union of, if it is. sharpest: the highest contrast of a gap inside it.
    """

    size: int
    log_reaches: float
    log_radii: float
    gains: list[tuple[float, int]]
    parts: tuple["Branch", ...] = ()
    sharpest: float = 0.0
    end: float = np.inf

    def take_in(self, lesser: "Branch", reach: float) -> None:
        self.size += lesser.size
        self.log_reaches += lesser.size * log(reach)
        self.log_radii += lesser.log_radii
        self.gains.append((reach, lesser.size))


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """births: (m,) the ε at which each site becomes a core point. edges, lengths: the reachability tree.

    radii: (m,) how far each site's list of neighbors reaches, which is the wider measure of density.
    """

    neighbors: Neighbors
    births: Floats
    radii: Floats
    edges: Ints
    lengths: Floats
    dimension: float

    @classmethod
    def of(cls, neighbors: Neighbors, least_reach: float) -> Self:
        """Whatever happens below `least_reach` counts as happening there."""
        edges, lengths = reachability_tree(neighbors)
        counts = neighbors.copies[neighbors.nearest].cumsum(axis=1)
        wide = (counts >= np.minimum(counts[:, -1:], neighbors.nearest.shape[1])).argmax(axis=1)
        radii = np.maximum(neighbors.distances[np.arange(len(wide)), wide], neighbors.core_distance)
        # Where the values are too coarse for so small a radius, the number of points within a step tells it.
        dimension = _dimension(neighbors)
        within = np.where(neighbors.distances <= 1.001 * least_reach, neighbors.copies[neighbors.nearest], 0).sum(
            axis=1
        )
        by_count = least_reach * np.minimum(1, neighbors.nearest.shape[1] / within) ** (1 / dimension)
        radii = np.where(radii <= 1.001 * least_reach, by_count, radii)
        births, lengths = np.maximum(neighbors.core_distance, least_reach), np.maximum(lengths, least_reach)
        return cls(neighbors, births, radii, edges, lengths, dimension)

    @cached_property
    def _sharp_contrast(self) -> float:
        """Enough by itself. More points leave more gaps by chance. Fitted on generated shapes, like the constants."""
        usual = float(np.clip(0.22 * log(len(self.neighbors.site_of) / 80), 0.1, 1))
        # On a line there is no way round a gap.
        return usual + 0.4 if self.neighbors.sites.shape[1] == 1 else usual

    def _contrast_if_cluster(self, branch: Branch, reach: float, radius: float) -> float | None:
        """reach, radius: at the place where it meets another group."""
        if branch.parts:
            return np.inf
        if branch.size < max(2, self.neighbors.min_points):
            return None
        contrast = self.dimension * (log(reach) - branch.log_reaches / branch.size)
        wide_contrast = self.dimension * (log(max(reach, radius)) - branch.log_radii / branch.size)
        beyond_chance = contrast - _BY_CHANCE / sqrt(branch.size)
        if beyond_chance >= self._sharp_contrast or (beyond_chance >= _FAINT and wide_contrast >= _CONFIRMING):
            return max(contrast, wide_contrast)
        return None

    def _joined(self, one: Branch, other: Branch, reach: float, radius: float) -> Branch:
        first, second = (self._contrast_if_cluster(branch, reach, radius) for branch in (one, other))
        if first is None or second is None:
            if (first is not None, one.size) < (second is not None, other.size):
                one, other = other, one
            one.take_in(other, reach)
            return one
        one.end = other.end = reach
        size = one.size + other.size
        sharpest = max(min(first, second), one.sharpest, other.sharpest)
        return Branch(size, 0, 0, [(reach, size)], (one, other), sharpest)

    def _tops(self) -> list[Branch]:
        """What is left once every edge is in: one branch, and any stray group that lacks its edge."""
        sites = zip(self.neighbors.copies.tolist(), self.births.tolist(), self.radii.tolist(), strict=True)
        branches = [Branch(size, size * log(born), size * log(radius), [(born, size)]) for size, born, radius in sites]
        parent = list(range(len(branches)))

        def root(site: int) -> int:
            while parent[site] != site:
                parent[site] = parent[parent[site]]
                site = parent[site]
            return site

        radii = self.radii[self.edges].mean(axis=1)
        for block in blocks(len(self.edges)):
            checkpoint()
            joins = (each[block].tolist() for each in (self.edges, self.lengths, radii))
            for ends, reach, radius in zip(*joins, strict=True):
                first, second = map(root, ends)
                parent[second] = first
                branches[first] = self._joined(branches[first], branches[second], reach, radius)
        return [branch for site, branch in enumerate(branches) if parent[site] == site]

    def clusters(self) -> list[Branch]:
        """The groups that are clusters at some ε, and not accidents of the sample."""
        tops = self._tops()
        found, waiting = [], [top for top in tops if top.size >= self.neighbors.min_points or len(tops) == 1]
        while waiting:
            branch = waiting.pop()
            found.append(branch)
            lifetime = self.dimension * log(branch.end / branch.gains[0][0])
            if branch.end == np.inf or branch.sharpest >= min(lifetime, _BEYOND_DOUBT):
                waiting += branch.parts
        return found
