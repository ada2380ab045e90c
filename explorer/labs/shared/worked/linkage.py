"""One merge of agglomerative clustering."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.linkage.plain import cluster_distance
from explorer.labs.shared.worked.notation import distance_sheet, group_name, place, singletons
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Row, Sheet, Text, note
from explorer.model.words import number

# The rows of one cluster, in order.
Group = tuple[int, ...]

RULES = {
    "single": "The distance between two clusters is the least distance between a point of one and a point of the "
    "other.",
    "complete": "The distance between two clusters is the greatest distance between a point of one and a point of the "
    "other.",
    "average": "The distance between two clusters is the mean of all distances between a point of one and a point of "
    "the other.",
    "median": "The distance between two clusters is the median of all distances between a point of one and a point of "
    "the other. Of two middle values, take the lower.",
    "centroid": "The distance between two clusters is the Euclidean distance between their centroids.",
    "ward": "The distance between clusters of m and n points is the Euclidean distance between their centroids, times "
    "√(2mn / (m + n)).",
}


def joined(first: Group, second: Group) -> Group:
    return tuple(sorted(first + second))


@dataclass(frozen=True, eq=False)
class Clusters:
    """The clusters after some merges. distances: (n, n) between the points."""

    data: Dataset
    distances: Floats
    method: str
    merges: tuple[tuple[Group, Group], ...] = ()

    @cached_property
    def groups(self) -> list[Group]:
        """In the order of their lowest rows."""
        groups = set(singletons(self.data))
        for first, second in self.merges:
            groups = (groups - {first, second}) | {joined(first, second)}
        return sorted(groups)

    def between(self, first: Group, second: Group) -> float:
        return cluster_distance(self.method, list(first), list(second), self.distances, self.data.points)

    @cached_property
    def table(self) -> Floats:
        table = np.zeros((len(self.groups),) * 2)
        for row, column in combinations(range(len(self.groups)), 2):
            table[row, column] = table[column, row] = self.between(self.groups[row], self.groups[column])
        return table

    def by_distance(self) -> list[tuple[float, Group, Group]]:
        """Every pair of clusters, the closest first."""
        pairs = combinations(enumerate(self.groups), 2)
        return sorted((float(self.table[row, column]), first, second) for (row, first), (column, second) in pairs)

    def after(self, first: Group, second: Group) -> "Clusters":
        return Clusters(self.data, self.distances, self.method, (*self.merges, (first, second)))

    def sheet(self) -> Sheet:
        return distance_sheet(self.data, self.groups, self.table)


@dataclass(frozen=True, eq=False)
class Merge(Calculation):
    """first, second: the closest two of the clusters `before`."""

    before: Clusters
    first: Group
    second: Group

    @property
    def title(self) -> str:
        return f"Merge {len(self.before.merges) + 1}"

    @property
    def height(self) -> float:
        return self.before.between(self.first, self.second)

    @property
    def members(self) -> Group:
        return joined(self.first, self.second)

    @property
    def others(self) -> list[Group]:
        return [group for group in self.before.groups if group not in (self.first, self.second)]

    def tied(self) -> list[Group]:
        """The other clusters that could as well form next."""
        closest = (joined(*pair) for gap, *pair in self.before.by_distance() if gap <= self.height * (1 + 1e-9))
        return [members for members in closest if members != self.members]

    def working(self) -> list[Block]:
        before, data = self.before, self.before.data
        lit = np.zeros(before.table.shape, dtype=bool)
        pair = before.groups.index(self.first), before.groups.index(self.second)
        lit[max(pair), min(pair)] = True
        outcome = f"{self._called(self.first)} and {self._called(self.second)} merge at {number(self.height)}."
        blocks: list[Block] = [
            Text("Find the least distance between two clusters."),
            distance_sheet(data, before.groups, before.table, lit),
            Text(outcome, bold=True),
        ]
        if self.tied():
            blocks.append(note("Another pair is as close. The pair that comes first in the table of points merges."))
        if self.others:
            blocks += [Text(f"Measure from the new cluster to each of the others. {RULES[before.method]}")]
            blocks += [*self._centroid_note(), self._new_distances()]
        return blocks

    def _called(self, group: Group) -> str:
        name = group_name(self.before.data, group)
        return f"{{{name}}}" if "," in name and len(group) > 1 else name

    def _centroid(self, group: Group) -> str:
        return place(self.before.data, self.before.data.points[list(group)].mean(axis=0))

    def _centroid_note(self) -> Sequence[Block]:
        if self.before.method not in ("centroid", "ward"):
            return ()
        return [Text(f"The centroid of {self._called(self.members)} is {self._centroid(self.members)}.")]

    def _new_distances(self) -> Sheet:
        data = self.before.data
        rows: list[Row] = [["to", f"from {self._called(self.members)}", "distance"]]
        for other in self.others:
            both, distance = [*self.members, *other], number(self.before.between(self.members, other))
            name = Cell(group_name(data, other), bold=True, rows=both)
            rows.append([name, Cell(self._expression(other), rows=both), Cell(distance, bold=True, rows=both)])
        return Sheet(rows, "llr")

    def _expression(self, other: Group) -> str:
        before, members = self.before, self.members
        first, second = (number(before.between(part, other)) for part in (self.first, self.second))
        match before.method:
            case "single":
                return f"min({first}, {second})"
            case "complete":
                return f"max({first}, {second})"
            case "average":
                return f"({len(self.first)} × {first} + {len(self.second)} × {second}) ÷ {len(members)}"
            case "median":
                ordered = np.sort(before.distances[np.ix_(members, other)], axis=None)
                return f"median({', '.join(map(number, ordered))})"
        gap = f"‖{self._centroid(members)} − {self._centroid(other)}‖"
        if before.method == "centroid":
            return gap
        return f"{gap} × √(2 × {len(members)} × {len(other)} ÷ {len(members) + len(other)})"


@dataclass(frozen=True, eq=False)
class Cut(Calculation):
    """whole: after every merge. kept: how many of them the stopping rule makes."""

    whole: Clusters
    kept: int

    @property
    def title(self) -> str:
        return "Cut the dendrogram"

    def working(self) -> list[Block]:
        whole, data = self.whole, self.whole.data
        rows: list[Row] = [["merge", "new cluster", "height", "made"]]
        for index, (first, second) in enumerate(whole.merges):
            members, is_made = joined(first, second), index < self.kept
            texts = str(index + 1), group_name(data, members), number(whole.between(first, second))
            verdict = "yes" if is_made else "no"
            rows.append([Cell(text, "text" if is_made else "muted", rows=members) for text in (*texts, verdict)])
        left = Clusters(data, whole.distances, whole.method, whole.merges[: self.kept]).groups
        clusters = " ".join(f"{{{group_name(data, group)}}}" for group in left)
        return [Sheet(rows, "llr"), Text(f"The clusters are {clusters}.", bold=True)]
