"""The two steps of k-means."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.kmeans.plain import move_plainly
from explorer.core.nearest import nearest_centers
from explorer.labs.shared.worked.notation import (
    added,
    cluster_cell,
    coordinate,
    names_of,
    operand,
    place,
    point_cell,
    sum_terms,
)
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Formula, Math, Row, Sheet, Sub, Sup, Text, Var, note
from explorer.model.words import listed, number


def centroids_sheet(data: Dataset, centers: Floats, ids: Ints) -> Sheet:
    rows: list[Row] = [
        [Cell(str(cluster + 1), bold=True, swatch=cluster), *(coordinate(data, value) for value in center)]
        for cluster, center in zip(ids.tolist(), centers, strict=True)
    ]
    return Sheet([["centroid", *data.coordinates], *rows])


def sse_formula(terms: Floats) -> Formula:
    return Formula(["SSE = ", *sum_terms(terms), f" = {number(terms.sum(), 5)}"])


@dataclass(frozen=True, eq=False)
class Assignment(Calculation):
    """ids: each centroid's number. earlier: where the centroids stood at the assignment before, if there was one."""

    data: Dataset
    centers: Floats
    ids: Ints
    iteration: int = 1
    earlier: Floats | None = None

    @property
    def title(self) -> str:
        return f"Iteration {self.iteration}: assignment step"

    @cached_property
    def squared(self) -> Floats:
        """(n, k)"""
        squared: Floats = ((self.data.points[:, None] - self.centers) ** 2).sum(axis=2)
        return squared

    @cached_property
    def labels(self) -> Ints:
        return nearest_centers(self.data.points, self.centers)

    @property
    def least(self) -> Floats:
        return self.squared[np.arange(len(self.data)), self.labels]

    def working(self) -> list[Block]:
        rule = Text("Find the squared distance from each point to each centroid, and mark the least.")
        return [rule, self._example(), self._table(), sse_formula(self.least), *map(note, self._remarks())]

    def _example(self) -> Formula:
        """The first point that does not lie on the first centroid."""
        data, row = self.data, int((self.squared[:, 0] > 0).argmax())
        squares: list[Math] = [
            (" + " if axis else "", f"({coordinate(data, value)} − {operand(coordinate(data, center))})", Sup("2"))
            for axis, (value, center) in enumerate(zip(data.points[row], self.centers[0], strict=True))
        ]
        left = (Var("d"), f"({data.name_of(row)}, ", Var("c"), Sub(str(self.ids[0] + 1)), ")", Sup("2"), " = ")
        return Formula([left, *squares, f" = {number(self.squared[row, 0], 5)}"])

    def _table(self) -> Sheet:
        data, ids = self.data, self.ids.tolist()

        def heading(cluster: int, center: Floats) -> Cell:
            where = f"\n{place(data, center)}" if len(center) <= 2 else ""
            return cluster_cell(f"c{cluster + 1}{where}", cluster)

        def cell(row: int, index: int) -> Cell:
            is_least = index == self.labels[row]
            tint = ids[index] if is_least else None
            return Cell(number(self.squared[row, index], 5), bold=bool(is_least), tint=tint, rows=[row])

        rows: list[Row] = [["point", *map(heading, ids, self.centers), "cluster"]]
        for row, label in enumerate(self.labels):
            cluster = Cell(str(ids[label] + 1), ids[label], bold=True, rows=[row])
            rows.append([point_cell(data, row), *(cell(row, index) for index in range(len(ids))), cluster])
        return Sheet(rows)

    def _remarks(self) -> list[str]:
        remarks = []
        tied = np.flatnonzero(np.isclose(self.squared, self.least[:, None], 1e-12, 0).sum(axis=1) > 1)
        if len(tied):
            remarks.append(f"A tie goes to the lowest-numbered centroid: {names_of(self.data, tied)}.")
        if self.earlier is not None:
            changed = np.flatnonzero(nearest_centers(self.data.points, self.earlier) != self.labels)
            names = listed([self.data.name_of(row) for row in changed.tolist()], len(changed))
            remarks.append(
                f"Changed cluster: {names}." if names else "No point changed cluster: k-means has converged."
            )
        return remarks


@dataclass(frozen=True, eq=False)
class Update(Calculation):
    """centers: where they stand before it. labels: each point's index into them."""

    data: Dataset
    centers: Floats
    ids: Ints
    labels: Ints
    iteration: int = 1

    @property
    def title(self) -> str:
        return f"Iteration {self.iteration}: update step"

    @cached_property
    def means(self) -> Floats:
        return move_plainly(self.data.points, self.centers, self.labels)

    @property
    def squared(self) -> Floats:
        """(n,) from each point to its new centroid."""
        squared: Floats = ((self.data.points - self.means[self.labels]) ** 2).sum(axis=1)
        return squared

    def working(self) -> list[Block]:
        rows: list[Row] = [["centroid", "mean of its points", "new"]]
        for index in range(len(self.ids)):
            rows += self._sums(index)
        return [
            Text("Move each centroid to the mean of its points."),
            Sheet(rows, "llr"),
            Text("Add the squared distances from the points to their new centroids."),
            sse_formula(self.squared),
        ]

    def _sums(self, index: int) -> list[Row]:
        data, cluster, members = self.data, int(self.ids[index]), np.flatnonzero(self.labels == index).tolist()
        heading: Row = [
            Cell(f"c{cluster + 1}", bold=True, swatch=cluster, rows=members),
            Cell(names_of(data, members) or "no points, so it stays", bold=True, rows=members),
            Cell(place(data, self.means[index]) if len(data.coordinates) <= 2 else "", bold=True, rows=members),
        ]
        sums: list[Row] = []
        for column, values, mean in zip(data.coordinates, data.points[members].T, self.means[index], strict=True):
            total = f"({added(coordinate(data, value) for value in values)}) ÷ {len(members)}"
            sums.append([Cell(text, rows=members) for text in (column, total, coordinate(data, mean))])
        return [heading, *sums] if members else [heading]
