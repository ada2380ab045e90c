"""Distances that need not come from points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, frozen
from explorer.core.errors import InputError
from explorer.core.layout import classical_layout
from explorer.model.table import Column, Table
from explorer.model.words import counted, number


def _labels_and_distances(table: Table) -> tuple[tuple[str, ...], tuple[Column, ...]]:
    """The rows' names if the first column holds them, and the other columns in the rows' order."""
    first, *rest = table.columns
    if len(rest) != len(table):
        return (), tuple(rest) if first.levels else table.columns
    labels = tuple(first.text(row) for row in range(len(table)))
    by_name = {column.name: column for column in rest}
    if by_name.keys() == set(labels):
        return labels, tuple(by_name[label] for label in labels)
    return (labels, tuple(rest)) if first.levels or first.kind == "id" else ((), table.columns)


def distance_columns(table: Table) -> list[str]:
    """For each row, the name of the column that holds the distances to it."""
    return [column.name for column in _labels_and_distances(table)[1]]


def _completed(values: Floats) -> Floats:
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    above = ~np.tri(len(values), dtype=bool)
    if gaps[above].all() or gaps.T[above].all():
        values = np.where(gaps, values.T, values)
    if gaps.diagonal().all():
        np.fill_diagonal(values, 0)
    return values


def looks_like_matrix(table: Table) -> bool:
    """Square, with nothing but zeros on the diagonal, and either named alike on both sides or symmetric."""
    if len(table) < 3 or len(table.columns) - len(table) not in (0, 1):
        return False
    labels, columns = _labels_and_distances(table)
    if len(columns) != len(table) or any(c.levels or abs(c.values[row]) > 0 for row, c in enumerate(columns)):
        return False
    first_row = [column.values[0] for column in columns]
    return labels == tuple(column.name for column in columns) or np.array_equal(first_row, columns[0].values)


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    """values: (n, n) and finite, but not yet known to be symmetric or positive."""

    values: Floats
    names: tuple[str, ...]

    @classmethod
    def of_table(cls, table: Table) -> Self:
        """One half may be left empty, with or without the diagonal."""
        labels, columns = _labels_and_distances(table)
        if len(columns) != len(table):
            raise InputError(
                f"A distance matrix must be square, and this one has {counted(len(table), 'row')} "
                f"and {counted(len(columns), 'column')} of distances."
            )
        for column in columns:
            if column.levels:
                raise InputError(f'Column "{column.name}" of the distance matrix holds words, not numbers.')
            if column.range_fault:
                raise InputError(column.range_fault)
        names = labels or tuple(column.name for column in columns)
        matrix = cls(frozen(_completed(np.column_stack([column.values for column in columns]))), names)
        for row, place in np.argwhere(np.isnan(matrix.values))[:1]:
            raise InputError(f"The distance {matrix._pair(row, place)} is missing.")
        return matrix

    @cached_property
    def layout(self) -> tuple[Floats, bool]:
        """The best (n, 2) picture, and whether it is exact."""
        return classical_layout(self.values)

    def _pair(self, row: int, column: int) -> str:
        return f"from {self.names[row]} to {self.names[column]} (row {row + 1}, column {column + 1})"

    def checked(self) -> Floats:
        """The values, if they can be clustered. Otherwise an error names the first cell at fault."""
        values = self.values
        for row, column in np.argwhere(values < 0)[:1]:
            raise InputError(f"The distance {self._pair(row, column)} is negative: {number(values[row, column])}.")
        rounding = 1e-9 * values.max()
        for row, column in np.argwhere(np.abs(values - values.T) > rounding)[:1]:
            raise InputError(
                f"The matrix is not symmetric: the distance {self._pair(row, column)} is "
                f"{values[row, column]:.10g}, and the way back is {values[column, row]:.10g}."
            )
        for row in np.flatnonzero(values.diagonal() > rounding)[:1]:
            raise InputError(f"The distance {self._pair(row, row)} must be zero, not {number(values[row, row])}.")
        upper = np.triu(values, 1)
        return frozen(upper + upper.T)
