"""HDBSCAN: condense the reachability tree, and keep the branches of greatest stability (excess of mass)."""

from bisect import bisect
from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, frozen
from explorer.core.dbscan.condensed import CondensedTree
from explorer.core.dbscan.gaps import separate_groups
from explorer.core.dbscan.neighbors import MOST_MIN_POINTS, Neighbors, Sites
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.dbscan.repeats import MANY_COPIES, copies_per_site, rounding_step, stop_short_of

# The usual minPts is 2, and one more from each of these numbers of points on.
_MORE_MIN_POINTS_FROM = (10, 100, 2_000)
_LEAST_CLUSTER = 4
_APART = 1.5


def usual_neighbors(sites: Sites) -> Neighbors:
    """With a small minPts, which keeps thin shapes whole, unless the steps of rounded values would pass for gaps."""
    count = sites.rows
    neighbors = Neighbors.of(sites, 2 + bisect(_MORE_MIN_POINTS_FROM, count))
    step = rounding_step(neighbors)
    while 2 * neighbors.min_points <= min(count / 10, MOST_MIN_POINTS):
        if not stop_short_of(step, neighbors.core_distance[neighbors.sites.of_row]):
            break
        neighbors = neighbors.with_min_points(2 * neighbors.min_points)
    return neighbors


def _stabilities(condensed: CondensedTree) -> Floats:
    """For each branch, the sum over its points of the range of λ = 1/ε in which it holds them."""
    born = 1 / condensed.top
    stays = condensed.copies * (1 / condensed.leaves_at - born[condensed.branch_of])
    until_split = condensed.size * (born - born[condensed.parent])
    return np.bincount(np.append(condensed.branch_of, condensed.parent), np.append(stays, until_split)).astype(float)


def _selection(parents: list[int], stability: list[float]) -> tuple[Bools, Floats]:
    """Which branches to keep, and for each the greatest total stability that its descendants offer."""
    below = [0.0] * len(parents)
    for branch in range(len(parents) - 1, 0, -1):
        below[parents[branch]] += max(stability[branch], below[branch])
    selected, covered = [False] * len(parents), [False] * len(parents)
    for branch in range(1, len(parents)):
        selected[branch] = not covered[parents[branch]] and stability[branch] >= below[branch]
        covered[branch] = selected[branch] or covered[parents[branch]]
    return np.array(selected), np.array(below)


@dataclass(frozen=True, eq=False)
class Hdbscan:
    """stability, below: (b,) each branch's own, and the best total of its descendants. The root is never selected.

    clusters: the selected branches, in the order of their lowest rows. labels: (n,), −1 for noise.
    """

    tree: ReachabilityTree
    min_cluster_size: int
    condensed: CondensedTree
    stability: Floats
    below: Floats
    clusters: Ints
    labels: Ints

    @classmethod
    def of(cls, tree: ReachabilityTree, min_cluster_size: int) -> Self:
        condensed = CondensedTree.of(tree, tree.sizes >= min_cluster_size, _least_reach(tree.neighbors))
        stability = _stabilities(condensed)
        selected, below = _selection(condensed.parent.tolist(), stability.tolist())
        branch = condensed.within(selected)
        kept = branch[branch >= 0]
        clusters = kept[np.sort(np.unique(kept, return_index=True)[1])]
        # The extra last place is where noise looks.
        number = np.full(len(condensed) + 1, -1)
        number[clusters] = np.arange(len(clusters))
        labels = frozen(number[branch][tree.neighbors.sites.of_row])
        return cls(tree, min_cluster_size, condensed, stability, below, clusters, labels)


def with_usual_size(tree: ReachabilityTree) -> Hdbscan:
    """√n, since among more points larger groups form by chance, unless a smaller group lies clearly apart."""
    sites, step = tree.neighbors.sites, rounding_step(tree.neighbors)
    # A stack of rounded values is no cluster.
    least = max(2, min(int(sites.copies.max()) + 1, sites.rows // 10) if step else 0)
    usual = Hdbscan.of(tree, max(least, round(sites.rows**0.5)))
    if copies_per_site(sites) >= MANY_COPIES:
        return usual
    group_of = separate_groups(tree, step)
    first, second = group_of[tree.edges.T]
    lesser = tree.children[:, 1]
    # Scattered outliers form groups too, but hardly tighter ones than the gaps around them.
    stands_apart = (first != second) & (tree.lengths > _APART * tree.heights[lesser])
    smallest = tree.sizes[lesser[stands_apart]].min(initial=usual.min_cluster_size)
    if (size := max(least, _LEAST_CLUSTER, int(smallest))) >= usual.min_cluster_size:
        return usual
    # A lower size may also break up the large groups.
    groups = group_of[sites.of_row]
    return max(usual, Hdbscan.of(tree, size), key=lambda fit: _likeness(fit.labels, groups))


def _likeness(labels: Ints, groups: Ints) -> float:
    """The mean, over the groups, of the best Jaccard overlap with a cluster. A small group counts as a large one."""
    width = labels.max() + 2
    cells, shared = np.unique(groups * width + labels + 1, return_counts=True)
    group, cluster = np.divmod(cells, width)
    overlaps = shared / (np.bincount(groups)[group] + np.bincount(labels + 1)[cluster] - shared)
    best = np.zeros(groups.max() + 1)
    np.maximum.at(best, group[cluster > 0], overlaps[cluster > 0])
    return float(best.mean())


def _least_reach(neighbors: Neighbors) -> float:
    """A stack of repeats lasts until ε = 0, where λ is infinite. It ends at half the least core distance or gap."""
    spans = np.maximum(neighbors.core_distance, neighbors.distances[:, :2].max(axis=1))
    return float(spans[spans > 0].min()) / 2 if spans.any() else 1.0
