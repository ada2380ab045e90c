"""How points, sums and tables of distances are written in every worked step."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.model.calculation import MOST_CLUSTERS, MOST_COLUMNS, MOST_POINTS, Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Math, Row, Sheet
from explorer.model.words import number

_MOST_ACROSS = 8


@dataclass(frozen=True, eq=False)
class Start(Calculation):
    """What is known before the first step."""

    blocks: Sequence[Block]

    @property
    def title(self) -> str:
        return "Start"

    def working(self) -> list[Block]:
        return list(self.blocks)


def is_small(data: Dataset, clusters: int = 1) -> bool:
    is_narrow = data.is_matrix or len(data.coordinates) <= MOST_COLUMNS
    return len(data) <= MOST_POINTS and is_narrow and clusters <= MOST_CLUSTERS


def digits_for(data: Dataset) -> int:
    """Five, and more for values such as years, which differ only in their last digits."""

    def count() -> int:
        spans, sizes = np.ptp(data.points, axis=0), np.abs(data.points).max(axis=0)
        ratio = (sizes[spans > 0] / spans[spans > 0]).max(initial=1)
        return min(15, 5 + int(math.log10(ratio)))

    return data.memo("digits by hand", count)


def coordinate(data: Dataset, value: float) -> str:
    # Beside the commas of a position, a separator of thousands would be misread.
    return number(value, digits_for(data)).replace(",", "")


def place(data: Dataset, point: Floats) -> str:
    """Such as "(2, 10)", or "2" in one column."""
    if len(point) == 1:
        return coordinate(data, point[0])
    return f"({', '.join(coordinate(data, value) for value in point)})"


def operand(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def _summands(texts: Iterable[str]) -> list[str]:
    return [operand(text) if index else text for index, text in enumerate(texts)]


def added(texts: Iterable[str]) -> str:
    return " + ".join(_summands(texts))


def sum_terms(values: Iterable[float]) -> list[Math]:
    """A sum whose line may break after any plus sign."""
    *others, last = _summands(number(value, 5) for value in values)
    return [*(f"{text} + " for text in others), last]


def names_of(data: Dataset, rows: Iterable[int]) -> str:
    return ", ".join(data.name_of(int(row)) for row in rows)


def name_cell(data: Dataset, row: int) -> Cell:
    return Cell(data.name_of(row), bold=True, rows=[row])


def point_cell(data: Dataset, row: int) -> Cell:
    """The name, with the coordinates if they are few."""
    if len(data.coordinates) > 2:
        return name_cell(data, row)
    joint = " = " if len(data.coordinates) == 1 else " "
    return Cell(f"{data.name_of(row)}{joint}{place(data, data.points[row])}", rows=[row])


def cluster_cell(text: str, cluster: int) -> Cell:
    """A heading in its cluster's color."""
    return Cell(text, cluster, bold=True)


def marked(text: str, rows: Sequence[int] | Ints = ()) -> Cell:
    return Cell(text, "accent", bold=True, tint="accent", rows=list(rows))


def points_sheet(data: Dataset) -> Sheet:
    """A few values in one column are written across."""
    rows = point_rows(data)
    return Sheet(list(zip(*rows, strict=True)) if len(data.coordinates) == 1 and len(data) <= _MOST_ACROSS else rows)


def point_rows(data: Dataset) -> list[Row]:
    units = " (standardized)" if data.standardize else ""
    heading: Row = ["point", *(column + units for column in data.coordinates)]
    rows: list[Row] = [
        [name_cell(data, row), *(Cell(coordinate(data, value), rows=[row]) for value in point)]
        for row, point in enumerate(data.points)
    ]
    return [heading, *rows]


def distance_sheet(
    data: Dataset, groups: Sequence[Sequence[int]], distances: Floats, lit: Bools | None = None
) -> Sheet:
    """The lower half of a table of distances between groups of rows."""

    def heading(group: Sequence[int]) -> Cell:
        return Cell(group_name(data, group), bold=True, rows=group)

    def cell(row: int, column: int) -> Cell | str:
        if column >= row:
            return ""
        text, both = number(distances[row, column]), [*groups[row], *groups[column]]
        return marked(text, both) if lit is not None and lit[row, column] else Cell(text, rows=both)

    rows: list[Row] = [
        [heading(groups[row]), *(cell(row, column) for column in range(len(groups) - 1))]
        for row in range(1, len(groups))
    ]
    return Sheet([["", *map(heading, groups[:-1])], *rows])


def singletons(data: Dataset) -> list[tuple[int, ...]]:
    return [(row,) for row in range(len(data))]


def group_name(data: Dataset, rows: Sequence[int]) -> str:
    """Letters run together, as in "ABD"."""
    names = [data.name_of(row) for row in rows]
    are_letters = all(len(name) == 1 and name.isalpha() for name in map(data.name_of, range(len(data))))
    return "".join(names) if are_letters else ", ".join(names)
