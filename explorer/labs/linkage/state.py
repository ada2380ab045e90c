"""One step of the timeline. Step s follows merge s, and one more step after the last merge shows the cut."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.tree import MergeTree, Partition
from explorer.labs.base.scene import Scene
from explorer.labs.linkage.record import Record
from explorer.labs.linkage.settings import Settings
from explorer.model.words import shortened

LinkageScene = Scene[Settings, Record]

_LONGEST_NAME = 18
_MOST_LISTED = 30


@dataclass(frozen=True, eq=False)
class LinkageState:
    scene: LinkageScene

    @property
    def tree(self) -> MergeTree:
        return self.scene.record.tree

    @property
    def at_cut(self) -> bool:
        return self.scene.step == len(self.tree)

    @property
    def largest_if_needed(self) -> float:
        """The largest distance is slow to find in many columns, and stopping at k clusters has no use for it."""
        return np.nan if self.scene.settings.rule == "k" else self.scene.record.largest

    @cached_property
    def kept(self) -> int:
        """How many merges the stopping rule makes."""
        return self.scene.settings.merges_made(self.tree.merges, self.largest_if_needed)

    @property
    def grown(self) -> int:
        """How many merges the dendrogram shows."""
        return min(self.scene.step, len(self.tree) - 1)

    @property
    def merge(self) -> int | None:
        """The merge that this step made."""
        return None if self.at_cut or not self.scene.step else self.scene.step - 1

    @cached_property
    def clusters(self) -> Partition:
        made = self.kept if self.at_cut else self.scene.step
        return Partition(self.tree, made) if made else self.scene.record.all_apart

    def run_colors(self, runs: Ints) -> Ints:
        """Of these clusters, counted from left to right in the dendrogram. A point alone is gray."""
        firsts = self.clusters.edges[runs]
        return np.where(self.clusters.edges[runs + 1] > firsts + 1, self.scene.record.colors[firsts], -1)

    def colors(self, nodes: Ints) -> Ints:
        """The colors of the clusters that these points or nodes are now in."""
        return self.run_colors(self.clusters.runs_at(self.tree.start[nodes]))

    def centroids(self, nodes: Ints) -> Floats:
        """Where the means of these nodes are on the plot."""
        start, size, sums = self.tree.start[nodes], self.tree.size[nodes], self.scene.record.sums
        means: Floats = (sums[start + size] - sums[start]) / size[..., None] + self.scene.data.plane[self.tree.order[0]]
        return means

    def name(self, row: int) -> str:
        return shortened(self.scene.data.name_of(int(row)), _LONGEST_NAME)

    @property
    def numbered(self) -> bool:
        """The points have only their row numbers for names."""
        return self.name(0) == f"#{self.scene.data.rows[0] + 1}"

    def listing(self, rows: Ints) -> str | None:
        """A few points by name, as "a" or "{a, b}"; None if that would be long."""
        if len(rows) == 1:
            return f"point {self.name(rows[0])}" if self.numbered else self.name(rows[0])
        names = ", ".join(map(self.name, np.sort(rows[:_MOST_LISTED])))
        return "{" + names + "}" if len(names) <= _MOST_LISTED and not self.numbered else None

    def called(self, node: int) -> str:
        return self.listing(self.tree.rows(node)) or f"a cluster of {self.tree.size[node]:,} points"

    def called_parts(self, merge: int) -> list[str]:
        """The two clusters of a merge, the one with the lowest row first."""
        return [self.called(node) for node in sorted(self.tree.parts[merge], key=lambda n: self.tree.rows(n).min())]
