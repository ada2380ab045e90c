"""A list of merges laid out as a dendrogram, so that any step's clusters can be read off at once.

The leaves stand in a row with the larger part of each merge first. Every cluster is then an unbroken run of places,
and each merge closes one gap between neighboring places.
"""

from array import array
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.progress import checkpoint


@dataclass(frozen=True, eq=False)
class MergeTree:
    """Nodes 0…n−1 are the points, and merge s makes node n + s.

    parts: (n − 1, 2) each merge's nodes, the larger first.
    size, start, x, height: for each node; `start` is its first place, and `x` is halfway between its parts.
    order: the row at each place. closer: for each gap, the merge that closes it.
    """

    merges: Floats
    parts: Ints
    size: Ints
    start: Ints
    x: Floats
    height: Floats
    order: Ints
    closer: Ints

    @classmethod
    def of(cls, merges: Floats) -> Self:
        count = len(merges) + 1
        size = np.append(np.ones(count), merges[:, 3]).astype(np.intp)
        parts = merges[:, :2].astype(np.intp)
        parts = np.where(size[parts[:, :1]] < size[parts[:, 1:]], parts[:, ::-1], parts)
        places = array("q", [0]) * len(size)
        for block in reversed(list(blocks(count - 1, 4096))):
            checkpoint()
            first, second = parts[block][::-1].T
            nodes = range(count + block.stop - 1, count + block.start - 1, -1)
            for node, a, b, width in zip(nodes, first.tolist(), second.tolist(), size[first].tolist(), strict=True):
                places[a] = places[node]
                places[b] = places[node] + width
        start = np.asarray(places, dtype=np.intp)
        x = array("d", start[:count].astype(np.float64).tobytes())
        for block in blocks(count - 1, 4096):
            checkpoint()
            for a, b in zip(*parts[block].T.tolist(), strict=True):
                x.append((x[a] + x[b]) / 2)
        order, closer = np.empty(count, dtype=np.intp), np.empty(count - 1, dtype=np.intp)
        order[start[:count]], closer[start[parts[:, 1]] - 1] = np.arange(count), np.arange(count - 1)
        return cls(merges, parts, size, start, np.asarray(x), np.append(np.zeros(count), merges[:, 2]), order, closer)

    def __len__(self) -> int:
        return len(self.order)

    @property
    def heights(self) -> Floats:
        """Of each merge."""
        return self.height[len(self) :]

    def rows(self, node: int) -> Ints:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def joining(self, rows: Ints) -> int:
        """The first merge after which two or more rows are all in one cluster."""
        places = self.start[rows]
        return int(self.closer[places.min() : places.max()].max())

    def merges_of(self, row: int) -> Ints:
        """Every merge that the row's cluster takes part in, in order."""
        place = self.start[row]
        sides = self.closer[:place][::-1], self.closer[place:]
        return np.sort(np.concatenate([side[side == np.maximum.accumulate(side)] for side in sides]))

    def number_at(self, firsts: Ints) -> Ints:
        """The numbers of the clusters that begin at these places.

        The larger part of a merge keeps its number, and the smaller gives up the highest. So k clusters are 0…k−1.
        """
        if len(self) == 1:
            return np.zeros_like(firsts)
        return np.where(firsts > 0, len(self) - 1 - self.closer[firsts - 1], 0)

    def new_in(self, other: "MergeTree") -> Ints:
        """The merges whose clusters never form in another tree of the same points."""
        own = range(len(self), len(self.size))
        known = {(other.start[node], other.size[node]) for node in own}
        places = (other.start[self.rows(node)] for node in own)
        kept = [np.ptp(run) + 1 == len(run) and (run.min(), len(run)) in known for run in places]
        return np.flatnonzero(np.logical_not(kept))


@dataclass(frozen=True, eq=False)
class Partition:
    """The clusters after `made` merges, as runs of places from left to right."""

    tree: MergeTree
    made: int

    def __len__(self) -> int:
        return len(self.tree) - self.made

    @cached_property
    def edges(self) -> Ints:
        """Run j covers the places from edges[j] up to edges[j + 1]."""
        return np.flatnonzero(np.concatenate([[True], self.tree.closer >= self.made, [True]]))

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.edges)

    @cached_property
    def run_at(self) -> Ints:
        """For each place, its run."""
        runs = np.zeros(len(self.tree), dtype=np.intp)
        np.cumsum(self.tree.closer >= self.made, out=runs[1:])
        return runs

    def runs_at(self, places: Ints) -> Ints:
        """The same for some places. For a few it does not make the whole list."""
        is_few = 64 * places.size < len(self.tree) and "run_at" not in vars(self)
        return self.edges.searchsorted(places, "right") - 1 if is_few else self.run_at[places]

    def rows(self, run: int) -> Ints:
        return self.tree.order[self.edges[run] : self.edges[run + 1]]

    def labels(self) -> Ints:
        return self.tree.number_at(self.edges[:-1])[self.run_at][self.tree.start[: len(self.tree)]]
