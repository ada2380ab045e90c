"""The condensed tree: as ε falls, a cluster only loses points, until it splits into two clusters or vanishes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.linkage.cuts import roots


@dataclass(frozen=True, eq=False)
class CondensedTree:
    """Branch 0 is the root, and is its own parent. Branches 2i + 1 and 2i + 2 come of the i-th split, the larger first.

    node, size, top: (b,) the node of the tree that each branch starts as, its points, and the ε at which it splits off.
    branch_of, leaves_at, copies: (m,) for each site, the last branch that holds it, down to which ε, and its points.
    """

    node: Ints
    parent: Ints
    size: Ints
    top: Floats
    branch_of: Ints
    leaves_at: Floats
    copies: Ints

    @classmethod
    def of(cls, tree: ReachabilityTree, is_cluster: Bools, least_reach: float) -> Self:
        """is_cluster: for each node of the tree; true also of all above such a node.

        Whatever happens below `least_reach` counts as happening there.
        """
        nodes, above, heights = np.arange(len(tree.sizes)), tree.parents, np.maximum(tree.heights, least_reach)
        parts = tree.children[is_cluster[tree.children].all(axis=1)][::-1]
        firsts = np.append(nodes[-1], parts)
        branch = np.full(len(nodes), -1)
        branch[firsts] = np.arange(len(firsts))
        branch = branch[roots(np.where(branch >= 0, nodes, above))]
        sites = slice(len(tree.edges) + 1)
        last_cluster = roots(np.where(is_cluster, nodes, above))[sites]
        top = np.append(np.inf, heights[above[firsts[1:]]])
        return cls(
            firsts,
            branch[above[firsts]],
            tree.sizes[firsts],
            top,
            branch[sites],
            heights[last_cluster],
            tree.sizes[sites],
        )

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def first_child(self) -> Ints:
        """Of each branch, or 0 if it never splits. The second is the next."""
        first = np.zeros(len(self), dtype=np.intp)
        first[self.parent[1::2]] = np.arange(1, len(self), 2)
        return first

    def children(self, branch: int) -> tuple[int, ...]:
        first = int(self.first_child[branch])
        return (first, first + 1) if first else ()

    @cached_property
    def _by_branch(self) -> list[Ints]:
        order = np.lexsort((self.leaves_at, self.branch_of))
        return np.split(order, np.bincount(self.branch_of, minlength=len(self)).cumsum()[:-1])

    def growth(self, branch: int) -> tuple[Floats, Ints]:
        """In rising order each ε at which the branch gains points, and how many it then holds."""
        sites, children = self._by_branch[branch], list(self.children(branch))
        reaches = np.append(self.top[children], self.leaves_at[sites])
        return reaches, np.append(self.size[children], self.copies[sites]).cumsum()

    def within(self, chosen: Bools) -> Ints:
        """For each site, the nearest of the `chosen` branches that it descends from, or −1."""
        found = roots(np.where(chosen, np.arange(len(self)), self.parent))
        return np.where(chosen[found], found, -1)[self.branch_of]

    def at(self, reach: float) -> Ints:
        """Each site's branch at this ε, or −1."""
        return np.where(self.leaves_at <= reach, self.within(self.top > reach), -1)
