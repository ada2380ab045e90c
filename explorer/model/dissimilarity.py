"""Distances that need not come from points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, frozen
from explorer.core.errors import InputError
from explorer.core.layout import classical_layout
from explorer.model.table import Table
from explorer.model.words import counted, number


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    """values: (n, n) and finite, but not yet known to be symmetric or positive."""

    values: Floats
    names: tuple[str, ...]

    @classmethod
    def of_table(cls, table: Table) -> Self:
        columns = table.columns
        first = columns[0]
        named = first.levels is not None or (len(columns) == len(table) + 1 and first.kind == "id")
        if named:
            columns = columns[1:]
        if len(columns) != len(table):
            raise InputError(
                f"A distance matrix must be square, and this one has {counted(len(table), 'row')} "
                f"and {counted(len(columns), 'column')} of distances."
            )
        if words := next((column.name for column in columns if column.levels is not None), None):
            raise InputError(f'Column "{words}" of the distance matrix holds words, not numbers.')
        names = tuple(first.text(row) if named else column.name for row, column in enumerate(columns))
        matrix = cls(frozen(np.column_stack([column.values for column in columns])), names)
        for row, column in np.argwhere(np.isnan(matrix.values))[:1]:
            raise InputError(f"The distance {matrix._pair(row, column)} is missing.")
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
