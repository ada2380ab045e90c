"""Distances that need not come from points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, blocks, first_true, frozen
from explorer.core.errors import InputError
from explorer.core.layout import classical_layout
from explorer.core.progress import checkpoint
from explorer.model.table import Column, Table
from explorer.model.words import counted, number

# Distances that differ by less than this share are the same: a float32 keeps seven digits.
ROUNDING = 2e-6
_CORNER = 30


def _has_zero_diagonal(columns: Sequence[Column]) -> bool:
    if not columns or any(column.levels for column in columns):
        return False
    edges = np.abs([*columns[0].values, *columns[-1].values])
    diagonal = np.abs([column.values[row] for row, column in enumerate(columns)])
    return not (diagonal > ROUNDING * np.fmax.reduce(edges, initial=0)).any()


def _labels_and_distances(table: Table) -> tuple[tuple[str, ...], tuple[Column, ...]]:
    """The rows' names if the first column holds them, and the other columns in the rows' order."""
    first, *rest = table.columns
    if len(rest) != len(table):
        return (), tuple(rest) if first.levels else table.columns
    labels = tuple(first.text(row) for row in range(len(table)))
    by_name = {column.name: column for column in rest}
    if by_name.keys() == set(labels):
        return labels, tuple(by_name[label] for label in labels)
    named = first.levels or first.kind == "id" or _has_zero_diagonal(rest)
    return (labels, tuple(rest)) if named else ((), table.columns)


def _is_blank(rows: list[Floats]) -> bool:
    """Empty, or all zeros as numpy.triu leaves it. One zero beside one distance is a matrix that is not symmetric."""
    return all(np.isnan(row).all() for row in rows) or (len(rows) > 1 and not any(row.any() for row in rows))


def _strips(values: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Some rows at a time, from the diagonal on, and the mirror image of those cells. A large matrix is not copied."""
    for rows in blocks(len(values), 64):
        checkpoint()
        yield values[rows, rows.start :], values[rows.start :, rows].T


def _completed(values: Floats) -> Floats:
    for upper in (values.T, values):
        if _is_blank([upper[row, row + 1 :] for row in range(len(values) - 1)]):
            np.copyto(upper, upper.T, where=~np.tri(len(values), dtype=bool) & ~np.isnan(upper.T))
    if np.isnan(values.diagonal()).all():
        np.fill_diagonal(values, 0)
    return values


def _without_rounding(values: Floats) -> Floats:
    """In place: zeros where only rounding left something else, and one value where only rounding left two."""
    sizes = np.abs(np.nan_to_num(values[:: len(values) // 100 + 1]))
    largest = max(np.fmax.reduce(values, axis=None, initial=0), -np.fmin.reduce(values, axis=None, initial=0))
    noise = max(ROUNDING * float(np.median(sizes)), 1e-12 * largest)
    for upper, lower in _strips(values):
        same = np.abs(upper - lower) <= np.maximum(ROUNDING * np.abs(lower), noise)
        for half in (upper, lower):
            half[(half < 0) & (half >= -noise)] = 0
        np.copyto(lower, upper, where=np.triu(same))
    diagonal = values.diagonal()
    np.fill_diagonal(values, np.where(np.abs(diagonal) > noise, diagonal, 0))
    return values


def _corner(columns: Sequence[Column]) -> Floats:
    """A corner is enough to tell, however large the table."""
    return _completed(np.column_stack([column.values[:_CORNER] for column in columns[:_CORNER]]))


def looks_like_matrix(table: Table) -> bool:
    """Square, with zeros on the diagonal, and named alike on both sides, symmetric, or with one half left blank."""
    if len(table) < 3 or len(table.columns) - len(table) not in (0, 1):
        return False
    labels, columns = _labels_and_distances(table)
    if len(columns) != len(table) or not _has_zero_diagonal(columns):
        return False
    if labels == tuple(column.name for column in columns):
        return True
    corner = _corner(columns)
    return bool(np.allclose(corner, corner.T, rtol=1e-3, atol=ROUNDING * np.abs(np.nan_to_num(corner)).max()))


def is_surely_matrix(table: Table) -> bool:
    """It looks like one, and is symmetric and positive off the diagonal, as a table of flows or links seldom is."""
    if not looks_like_matrix(table):
        return False
    corner = _corner(_labels_and_distances(table)[1])
    return bool(np.allclose(corner, corner.T, rtol=1e-3) and (corner[np.triu_indices(len(corner), 1)] > 0).all())


@dataclass(frozen=True, eq=False)
class Dissimilarity:
    """values: (n, n), not yet known to be symmetric or positive. While one is being typed, it has gaps as NaN."""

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
        values = _completed(np.column_stack([column.values for column in columns]))
        return cls(frozen(_without_rounding(values)), names)

    @cached_property
    def gap(self) -> str | None:
        """Which distance is missing, if any is."""
        found = first_true(np.isnan(self.values))
        return f"The distance {self._pair(*found)} is missing." if found else None

    @cached_property
    def layout(self) -> tuple[Floats, bool]:
        """The best (n, 2) picture, and whether it is exact. With gaps there is none, so the points stand in a ring."""
        if self.gap:
            angles = np.linspace(0, 2 * np.pi, len(self.names), endpoint=False)
            return frozen(np.column_stack([np.sin(angles), np.cos(angles)])), False
        return classical_layout(self.values)

    def _pair(self, row: int, column: int) -> str:
        return f"from {self.names[row]} to {self.names[column]} (row {row + 1}, column {column + 1})"

    def checked(self) -> Floats:
        """The values, if they can be clustered. Otherwise an error names the first cell at fault."""
        values = self.values
        if self.gap:
            raise InputError(self.gap)
        if found := first_true(values < 0):
            row, column = found
            raise InputError(f"The distance {self._pair(row, column)} is negative: {number(values[row, column])}.")
        rounding = 1e-9 * values.max()
        is_mirrored = all(np.array_equal(upper, lower) for upper, lower in _strips(values))
        if not is_mirrored and (found := first_true(np.abs(values - values.T) > rounding)):
            row, column = found
            raise InputError(
                f"The matrix is not symmetric: the distance {self._pair(row, column)} is "
                f"{values[row, column]:.10g}, and the way back is {values[column, row]:.10g}."
            )
        if found := first_true(values.diagonal() > rounding):
            (row,) = found
            raise InputError(f"The distance {self._pair(row, row)} must be zero, not {number(values[row, row])}.")
        if is_mirrored and not values.diagonal().any():
            return frozen(values.view())
        upper = np.triu(values, 1)
        return frozen(upper + upper.T)
