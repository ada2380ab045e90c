"""The steps of DBSCAN: count the neighbors, then expand one cluster after another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.labs.shared.worked.notation import distance_sheet, marked, name_cell, names_of, singletons
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Row, Sheet, Text
from explorer.model.words import number


@dataclass(frozen=True, eq=False)
class Neighborhoods(Calculation):
    """distances, within: (n, n), and which of them are at most ε, give or take rounding."""

    data: Dataset
    epsilon: float
    min_points: int
    distances: Floats
    within: Bools

    @property
    def title(self) -> str:
        return "Core points"

    @cached_property
    def counts(self) -> Ints:
        counts: Ints = self.within.sum(axis=1)
        return counts

    @cached_property
    def core(self) -> Bools:
        return self.counts >= self.min_points

    @cached_property
    def kinds(self) -> list[str]:
        reached = self.within[self.core].sum(axis=0) > 0
        return [
            "core" if core else "border" if near else "noise" for core, near in zip(self.core, reached, strict=True)
        ]

    @property
    def rule(self) -> str:
        return (
            f"A point's neighbors are the points at a Euclidean distance of at most ε = {number(self.epsilon, 6)}, "
            f"itself included. A core point has at least minPts = {self.min_points} neighbors."
        )

    def _distance_blocks(self) -> list[Block]:
        if len(self.data) < 2:
            return []
        table = distance_sheet(self.data, singletons(self.data), self.distances, self.within)
        return [Text("The distances, with those of at most ε marked:"), table]

    def working(self) -> list[Block]:
        rows: list[Row] = [["point", "neighbors", "count", "core"]]
        for row, within in enumerate(self.within):
            near = np.flatnonzero(within).tolist()
            verdict = marked("yes", [row]) if self.core[row] else Cell("no", "muted", rows=[row])
            cells = (Cell(text, rows=near) for text in (names_of(self.data, near), str(len(near))))
            rows.append([name_cell(self.data, row), *cells, verdict])
        return [Text(self.rule), Sheet(rows, "llr"), *self._distance_blocks()]

    def kinds_blocks(self) -> list[Block]:
        rows: list[Row] = [["point", "count", "core points within ε", "kind"]]
        for row, kind in enumerate(self.kinds):
            near = np.flatnonzero(self.within[row] & self.core).tolist()
            reason = Cell(names_of(self.data, near) or "none", rows=near)
            rows.append([name_cell(self.data, row), str(self.counts[row]), reason, Cell(kind, bold=True, rows=[row])])
        rule = "A point that is no core point is a border point if a core point is within ε. Otherwise it is noise."
        return [Text(rule), Sheet(rows, "lllr")]


@dataclass(frozen=True, eq=False)
class Expansion(Calculation):
    """labels: each point's cluster so far, or -1."""

    neighborhoods: Neighborhoods
    labels: Ints

    @cached_property
    def _spreading(self) -> Ints:
        """The core points of the latest cluster that still have neighbors in no cluster."""
        hoods = self.neighborhoods
        latest = (self.labels >= 0) & (self.labels == self.labels.max())
        return np.flatnonzero(latest & hoods.core & hoods.within[:, self.labels < 0].any(axis=1))

    @cached_property
    def kind(self) -> Literal["expand", "start", "noise"]:
        if len(self._spreading):
            return "expand"
        return "start" if (self.neighborhoods.core & (self.labels < 0)).any() else "noise"

    @property
    def cluster(self) -> int:
        latest = int(self.labels.max())
        return latest + 1 if self.kind == "start" else latest

    @cached_property
    def rows(self) -> Ints:
        """The points that join the cluster, or that are noise."""
        hoods, free = self.neighborhoods, self.labels < 0
        if self.kind == "expand":
            return np.flatnonzero(free & hoods.within[self._spreading].any(axis=0))
        return np.flatnonzero(free & hoods.core)[:1] if self.kind == "start" else np.flatnonzero(free)

    def following(self) -> "Expansion":
        labels = self.labels.copy()
        labels[self.rows] = self.cluster
        return Expansion(self.neighborhoods, labels)

    @property
    def title(self) -> str:
        return "Noise" if self.kind == "noise" else f"{self.kind.capitalize()} cluster {self.cluster + 1}"

    def working(self) -> list[Block]:
        hoods, data = self.neighborhoods, self.neighborhoods.data
        names = names_of(data, self.rows)
        if self.kind == "noise":
            return [*hoods.kinds_blocks(), Text(f"Noise: {names or 'none'}.", bold=True)]
        if self.kind == "start":
            waiting = np.flatnonzero(hoods.core & (self.labels < 0)).tolist()
            rows: list[Row] = [[name_cell(data, row), Cell(str(hoods.counts[row]), rows=[row])] for row in waiting]
            return [
                Text("Take the first core point that is in no cluster yet."),
                Sheet([["core point", "neighbors"], *rows]),
                Text(f"{names} starts cluster {self.cluster + 1}.", bold=True),
            ]
        rule = Text("Each core point of the cluster brings in its neighbors that are in no cluster yet.")
        return [rule, self._reached(), Text(f"New in cluster {self.cluster + 1}: {names}.", bold=True)]

    def _reached(self) -> Sheet:
        hoods, data = self.neighborhoods, self.neighborhoods.data
        rows: list[Row] = [["core point", "neighbors", "in no cluster yet"]]
        for row in self._spreading.tolist():
            near, new = (np.flatnonzero(hoods.within[row] & among).tolist() for among in (True, self.labels < 0))
            rows.append([name_cell(data, row), Cell(names_of(data, near), rows=near), marked(names_of(data, new), new)])
        return Sheet(rows, "l")
