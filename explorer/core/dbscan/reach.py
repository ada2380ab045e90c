"""Choosing ε from the data's own structure: the ε at which the most of its separate groups show at once."""

from dataclasses import dataclass, replace
from math import log2

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dbscan.condensed import CondensedTree
from explorer.core.dbscan.gaps import separate_groups
from explorer.core.dbscan.neighbors import MOST_MIN_POINTS, Neighbors, Sites
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.dbscan.repeats import (
    MANY_COPIES,
    copies_per_site,
    least_meaningful,
    rounding_step,
    stack_count,
    stop_short_of,
)
from explorer.core.rounding import rounded

USUAL_MIN_POINTS = 5

# What a point in any cluster is worth, beside what its cluster tells about it.
_WORTH_OF_MEMBERSHIP = 0.7
_CANDIDATES = 400
# As shares of all that the groups tell: the cost of a first fragment, and what a change of minPts must gain.
_FRAGMENT, _WORTH_A_CHANGE = 0.1, 0.03
# Up to this many stacks of repeats are each a cluster; up to the second number, if they form no groups.
_SURELY_STACKS, _PERHAPS_STACKS = 16, 50
_HIGHER_MIN_POINTS = (7, 10, 20, 50, 100)
# Among up to so many points, a group may be too small or sparse for the usual minPts.
_FEW_POINTS, _LOWER_MIN_POINTS = 300, 3


@dataclass(frozen=True, eq=False)
class Proposal:
    """clusters, fragments: the groups that show at this ε, and the small clusters that form by chance beside them.

    shown: how much of what the groups tell about the points those clusters do, from 0 to 1.
    """

    neighbors: Neighbors
    reach: float
    clusters: int
    fragments: int = 0
    shown: float = 1.0

    def beats(self, other: "Proposal") -> bool:
        cost = _FRAGMENT * log2((1 + self.fragments) / (1 + other.fragments))
        return self.shown - cost > other.shown + _WORTH_A_CHANGE


def _densest_sites(neighbors: Neighbors, group_of: Ints) -> Ints:
    order = np.lexsort((neighbors.core_distance, group_of))
    densest: Ints = order[group_of[order].searchsorted(np.arange(group_of.max() + 1))]
    return densest


def _worth(sizes: Floats, points: int) -> Floats:
    return _WORTH_OF_MEMBERSHIP + np.log(points / sizes)


def _sweep(condensed: CondensedTree, branch_of: Ints, joins_at: Floats, reaches: Floats) -> tuple[Floats, Ints]:
    """At each ε: the information that the clusters give about the points, and how many of them there are.

    branch_of, joins_at: (m,) the branch of each site's group, and the ε from which the site is in a cluster.
    """
    width = len(reaches) + 1
    cells = branch_of * width + reaches.searchsorted(joins_at)
    held = np.bincount(cells, condensed.copies, len(condensed) * width).reshape(-1, width).cumsum(axis=1)
    for branch in range(len(condensed) - 1, 0, -1):
        held[condensed.parent[branch]] += held[branch]
    bottom = np.where(condensed.first_child > 0, condensed.top[condensed.first_child], 0)
    showing = np.where((bottom[:, None] <= reaches) & (reaches < condensed.top[:, None]), held[:, :-1], 0)
    return _worth(held[:, -1], condensed.size[0]) @ showing, np.count_nonzero(showing, axis=0)


def _roundest(wanted: float, low: float, high: float) -> float:
    """Near `wanted`, with as few digits as fit between the two."""
    return next((value for digits in range(2, 7) if low <= (value := rounded(wanted, digits)) <= high), wanted)


def _showing(group_of: Ints, tree: ReachabilityTree, step: float) -> Proposal:
    """The ε that shows these groups of sites best."""
    neighbors, least = tree.neighbors, least_meaningful(tree.neighbors, step)
    densest = _densest_sites(neighbors, group_of)
    condensed = CondensedTree.of(tree, tree.above(densest), least)
    births, lengths = np.maximum(neighbors.core_distance, least), np.maximum(tree.lengths, least)
    branch_of = condensed.branch_of[densest][group_of]
    # A site is in a cluster as soon as a core point reaches it. It counts for nothing in another group's.
    reached_at = np.maximum(condensed.leaves_at[neighbors.nearest], neighbors.distances).min(axis=1)
    is_astray = (condensed.branch_of != branch_of) & (condensed.first_child[condensed.branch_of] == 0)
    joins_at = np.where(is_astray, np.inf, np.maximum(reached_at, births[densest][group_of]))

    ends = np.unique(condensed.top)
    reaches = np.union1d(np.geomspace(births.min(), 1.5 * lengths[-1], _CANDIDATES), ends[:-1] / 1.001)
    information, clusters = _sweep(condensed, branch_of, joins_at, reaches)
    fragments = np.sort(births).searchsorted(reaches, "right") - lengths.searchsorted(reaches, "right") - clusters

    # Between two ends, the same clusters only grow. Take the span that ends best.
    span = ends.searchsorted(reaches, "right")
    best = information.argmax()
    nearly_best = (span == span[best]) & (information >= 0.9 * information[best])
    fitting = np.flatnonzero(nearly_best & (fragments == fragments[nearly_best].min()))
    # Far enough to take in the clusters' edges, but not the outliers, nor to the brink of a merge.
    enough = fitting[information[fitting] >= 0.95 * information[fitting[-1]]][0]
    wanted = min(1.6 * reaches[enough], np.sqrt(reaches[enough]) * np.sqrt(ends[span[best]]))
    chosen = fitting[reaches[fitting] <= max(wanted, reaches[enough])][-1]
    run = next(run for run in np.split(fitting, np.flatnonzero(np.diff(fitting) > 1) + 1) if chosen in run)
    reach = _roundest(float(reaches[chosen]), reaches[max(run[0], enough)], reaches[run[-1]])
    sizes = np.bincount(group_of, condensed.copies).astype(float)
    shown = float(information[chosen] / (sizes @ _worth(sizes, condensed.size[0])))
    return Proposal(neighbors, reach, int(clusters[chosen]), max(0, int(fragments[chosen])), shown)


def _from_own_tree(neighbors: Neighbors, step: float) -> Proposal:
    tree = ReachabilityTree.of(neighbors)
    return _showing(separate_groups(tree, step), tree, step)


def _for_copied_rows(neighbors: Neighbors) -> Proposal:
    """Repeats of rounded values tell the density. Other repeats are copies of rows, and tell nothing."""
    sites = neighbors.sites
    stacks = stack_count(sites, neighbors.min_points)
    of_stacks = Proposal(neighbors, rounded(neighbors.distances[:, 1].min() / 2, 2), stacks)
    if 0 < stacks <= _SURELY_STACKS:
        return of_stacks
    least = min(neighbors.min_points, USUAL_MIN_POINTS)
    min_sites = max(least, round(neighbors.min_points / copies_per_site(sites)))
    of_sites = _from_own_tree(replace(neighbors, sites=Sites.of(sites.points)).with_min_points(min_sites), 0)
    if 0 < stacks <= _PERHAPS_STACKS and of_sites.clusters < 2:
        return of_stacks
    return replace(of_sites, neighbors=neighbors)


def automatic_reach(neighbors: Neighbors) -> Proposal:
    """For the minPts of these neighbors."""
    sites, step = neighbors.sites, rounding_step(neighbors)
    if len(sites) == 1:
        return Proposal(neighbors, 1.0, 1)
    return _from_own_tree(neighbors, step) if len(sites) == sites.rows or step else _for_copied_rows(neighbors)


def _is_worth_trying(min_points: int, best: Proposal) -> bool:
    return 4 * min_points * best.clusters <= best.neighbors.sites.rows


def _for_distinct_rows(usual: Neighbors, step: float) -> Proposal:
    """The groups are found once, and each minPts is judged by how well it shows them."""
    trees = [ReachabilityTree.of(usual)]
    if usual.sites.rows <= _FEW_POINTS:
        trees.append(ReachabilityTree.of(usual.with_min_points(_LOWER_MIN_POINTS)))
    group_of = separate_groups(trees[-1], step)
    best, *lower = (_showing(group_of, tree, step) for tree in trees)
    best = next((other for other in lower if other.beats(best)), best)
    for min_points in _HIGHER_MIN_POINTS:
        if not best.fragments or not _is_worth_trying(min_points, best):
            break
        other = _showing(group_of, ReachabilityTree.of(usual.with_min_points(min_points)), step)
        best = other if other.beats(best) else best
    return best


def _for_coarse_or_copied(usual: Neighbors, step: float) -> Proposal:
    """Here it may take a higher minPts to find the groups at all."""
    best, copies = automatic_reach(usual), 1.0
    are_stacks = best.reach < usual.distances[:, 1:].min(initial=np.inf)
    if not (are_stacks or step):
        copies = copies_per_site(usual.sites)
        best = replace(best, neighbors=usual.with_min_points(min(round(USUAL_MIN_POINTS * copies), MOST_MIN_POINTS)))
    for per_site in _HIGHER_MIN_POINTS:
        min_points = round(per_site * copies)
        # On a coarse scale, a few answers between two groups can join them at the least ε there is.
        may_be_joined = best.clusters == 1 and step > 0
        if min_points > MOST_MIN_POINTS or not _is_worth_trying(min_points, best):
            break
        if not (best.fragments or may_be_joined):
            break
        other = automatic_reach(usual.with_min_points(min_points))
        if may_be_joined and other.clusters > 1 and not other.fragments:
            return other
        if other.clusters >= best.clusters and other.fragments < best.fragments:
            best = other
    return best


def automatic_settings(sites: Sites) -> Proposal:
    """The usual minPts, unless rows are copied, or another shows the groups clearly better."""
    usual = Neighbors.of(sites, USUAL_MIN_POINTS)
    if len(sites) == 1:
        return automatic_reach(usual)
    step = rounding_step(usual)
    has_many_repeats = copies_per_site(sites) >= MANY_COPIES or stack_count(sites, USUAL_MIN_POINTS)
    if has_many_repeats or stop_short_of(step, usual.core_distance):
        return _for_coarse_or_copied(usual, step)
    return _for_distinct_rows(usual, step)


def knee_reach(neighbors: Neighbors) -> float:
    """Half as much again as the knee of the k-distance plot, where it lies farthest below a straight line."""
    needed = np.sort(neighbors.core_distance[neighbors.sites.of_row])
    # The last twentieth is left out, or a few outliers would tilt the line.
    kept = needed[: len(needed) - len(needed) // 20]
    sag = np.linspace(kept[0], kept[-1], len(kept)) - kept
    return rounded(1.5 * (kept[sag == sag.max()][-1] or needed[-1] or 1), 2)
