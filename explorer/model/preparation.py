"""From a table's cells to numbers that can be clustered, and back: gaps, logarithms and categories."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, frozen
from explorer.core.errors import InputError
from explorer.model.table import LARGEST, Column, Table
from explorer.model.words import counted, number

Fill = Literal["mean", "median"]
FILLS: tuple[Fill, ...] = get_args(Fill)
MOST_LEVELS = 100
# As many as the largest table has.
_MOST_LEVEL_CELLS = 62_500_000
_SPARE_ROWS = 65_536
_LARGEST_LOGARITHM = np.log(LARGEST) - 1


class Coordinate(NamedTuple):
    """One column of the points. level: for a category's 0/1 column, the index of the word that it stands for."""

    name: str
    column: str
    level: int | None = None


def level_counts(column: Column, rows: Ints | slice = slice(None)) -> Ints:
    """How often each of a category's words occurs."""
    codes = column.values[rows]
    return np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(column.levels or ()))


def logarithm_fault(column: Column) -> str | None:
    """Why this column has no logarithm, if it has none."""
    if column.levels is not None:
        return f'Column "{column.name}" holds categories, so it has no logarithm.'
    rows = np.flatnonzero(column.values <= 0)
    if not len(rows):
        return None
    others = f", and {counted(len(rows) - 1, 'more value')} of 0 or less" if len(rows) > 1 else ""
    found = f"{number(column.values[rows[0]])} in row {rows[0] + 1:,}{others}"
    return f'Column "{column.name}" cannot take a logarithm, which needs values above 0. It has {found}.'


def _filler(column: Column, known: Floats, fill: Fill) -> float:
    if column.levels is not None:
        return float(level_counts(column).argmax())
    return float(known.mean() if fill == "mean" else np.median(known))


@lru_cache(maxsize=2)
def _row_numbers(count: int) -> Ints:
    """Shared by the versions of a table, each of which would otherwise fill megabytes of fresh memory."""
    return frozen(np.arange(count))


@dataclass(frozen=True, eq=False)
class Preparation:
    """The fields are those of a Dataset. Rows here are the table's."""

    table: Table
    columns: tuple[str, ...]
    fill: Fill | None
    log: tuple[str, ...]

    def check(self) -> None:
        if self.fill not in (None, *FILLS):
            raise InputError(f"Gaps can be filled with the {' or the '.join(FILLS)}.")
        times_chosen = Counter(self.columns)
        for name, times in times_chosen.items():
            if fault := self.table[name].range_fault:
                raise InputError(fault)
            if times > 1:
                raise InputError(f'Column "{name}" is chosen twice.')
        for name in self.log:
            if fault := logarithm_fault(self.table[name]):
                raise InputError(fault)
            if name not in times_chosen:
                raise InputError(f'Column "{name}" is not clustered, so there is no use for its logarithm.')
        self._check_levels()

    def _check_levels(self) -> None:
        cells = 0
        for name, levels in self.levels.items():
            if len(levels) > MOST_LEVELS:
                raise InputError(
                    f'Column "{name}" has {len(levels):,} different values. '
                    f"A category becomes a 0/1 column for each, and the limit is {MOST_LEVELS}."
                )
            cells += len(levels) * len(self.table)
            if cells > _MOST_LEVEL_CELLS:
                raise InputError(
                    f'With column "{name}", the 0/1 columns would have {cells:,} cells, '
                    f"and the limit is {_MOST_LEVEL_CELLS:,}."
                )

    @cached_property
    def fillers(self) -> dict[str, float]:
        """For each column whose gaps are filled, the value that they get. A category's is its commonest level."""
        if self.fill is None:
            return {}
        fillers = {}
        for name in self.columns:
            column = self.table[name]
            gaps = np.isnan(column.values)
            if gaps.any() and not gaps.all():
                fillers[name] = _filler(column, column.values[~gaps], self.fill)
        return fillers

    @cached_property
    def complete_rows(self) -> Ints:
        gaps = np.zeros(len(self.table), dtype=bool)
        for name in self.columns:
            if name not in self.fillers:
                gaps |= np.isnan(self.table[name].values)
        if gaps.any() or len(gaps) < _SPARE_ROWS:
            return frozen(np.flatnonzero(~gaps))
        return _row_numbers((len(gaps) // _SPARE_ROWS + 1) * _SPARE_ROWS)[: len(gaps)]

    @cached_property
    def levels(self) -> dict[str, list[int]]:
        """For each category, the levels that the complete rows have. With no rows it keeps one, to draw points in."""
        categories = (column for column in map(self.table.__getitem__, self.columns) if column.levels is not None)
        return {c.name: np.flatnonzero(level_counts(c, self.complete_rows)).tolist() or [0] for c in categories}

    @cached_property
    def coordinates(self) -> tuple[Coordinate, ...]:
        coordinates = []
        for name in self.columns:
            if name in self.levels:
                words = self.table[name].levels or ("",)
                coordinates += [Coordinate(f"{name} = {words[level]}", name, level) for level in self.levels[name]]
            else:
                coordinates.append(Coordinate(name, name))
        return tuple(coordinates)

    @cached_property
    def is_number(self) -> Bools:
        """(d,) false for the 0/1 coordinates."""
        return np.array([coordinate.level is None for coordinate in self.coordinates], dtype=bool)

    @cached_property
    def _logged(self) -> set[str]:
        return set(self.log)

    def _prepared(self, name: str, cells: Floats) -> Floats:
        if name in self.fillers:
            cells = np.where(np.isnan(cells), self.fillers[name], cells)
        return np.log(cells) if name in self._logged else cells

    def column(self, name: str) -> Column:
        """With its gaps filled and its logarithm taken, if so chosen. A logarithm is called "ln" and the name."""
        column = self.table[name]
        values = self._prepared(name, column.values)
        return Column(f"ln {name}", column.kind, values) if name in self._logged else replace(column, values=values)

    def values(self, rows: Ints) -> Floats:
        """(m, d) the coordinates of these complete rows, which are in ascending order."""
        # Column by column in memory, since the algorithms sweep whole columns.
        values = np.empty((len(rows), len(self.coordinates)), order="F")
        for axis, (_, name, level) in enumerate(self.coordinates):
            cells = self.table[name].values
            cells = self._prepared(name, cells if len(cells) == len(rows) else cells[rows])
            values[:, axis] = cells if level is None else cells == level
        return values

    def cells(self, values: Floats) -> dict[str, Floats]:
        """The inverse of `values`, by column. A category takes the level whose coordinate is largest."""
        cells, start = {}, 0
        for name in self.columns:
            levels = self.levels.get(name)
            if levels:
                cells[name] = np.array(levels, dtype=float)[values[:, start : start + len(levels)].argmax(axis=1)]
            elif name in self._logged:
                cells[name] = np.exp(values[:, start].clip(-_LARGEST_LOGARITHM, _LARGEST_LOGARITHM))
            else:
                cells[name] = values[:, start]
            start += len(levels) if levels else 1
        return cells

    def with_whole_levels(self, values: Floats) -> Floats:
        """The same (m, d) values, with 1 for each category's largest coordinate and 0 for its others."""
        cells, whole = self.cells(values), values.copy()
        for axis, (_, name, level) in enumerate(self.coordinates):
            if level is not None:
                whole[:, axis] = cells[name] == level
        return whole
