"""The n × d points that the labs cluster: a table and the choices made about it."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen, seeded_rows
from explorer.core.errors import InputError
from explorer.model.default_columns import default_columns, usable_columns
from explorer.model.dissimilarity import Dissimilarity
from explorer.model.projection import Projection
from explorer.model.table import Table
from explorer.model.wide_projection import fit_wide

T = TypeVar("T")

# With fewer columns than this, their square is small whatever the number of rows.
_WIDE = 200


@dataclass(frozen=True, eq=False)
class Dataset:
    """Outside this class, a "row" is an index into `points`; `rows` maps it to the table.

    truth, names: the columns of known classes and of point names.
    axes: the pair of columns to plot when more than two are clustered; None for principal components.
    is_matrix: the table is a square of distances, and `points` is only its picture.
    sample: use no more rows than this.
    pinned: the projection from before a hand edit, kept so that the plot holds still.
    """

    table: Table
    columns: tuple[str, ...]
    standardize: bool = False
    truth: str | None = None
    names: str | None = None
    axes: tuple[str, str] | None = None
    is_matrix: bool = False
    sample: int | None = None
    pinned: Projection | None = None
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        for name, times in Counter(self.columns).items():
            if self.table[name].levels is not None:
                raise InputError(f'Column "{name}" holds categories, not numbers, so it cannot be an axis.')
            if times > 1:
                raise InputError(f'Column "{name}" is chosen twice.')
            if fault := self.table[name].range_fault:
                raise InputError(fault)
        for name in filter(None, (self.truth, self.names)):
            self.table[name]
        if self.axes and not (len(set(self.axes)) == 2 and set(self.axes) <= set(self.columns)):
            raise InputError("The plot's axes must be two of the clustered columns.")
        if self.is_matrix:
            self.memo("whole matrix", lambda: Dissimilarity.of_table(self.table))

    @classmethod
    def of(cls, table: Table) -> Self:
        """The default reading: two measurements, the classes that the file declares, and distinct words as names."""
        distinct = (c.name for c in table.columns if c.levels is not None and len(c.levels) == len(table))
        truth = table.origin.classes if table.origin else None
        return cls(table, default_columns(table, truth), truth=truth, names=next(distinct, None))

    def choose(self, **choices: Any) -> Self:
        """Change what is clustered or shown, and let the plot adapt.

        New known classes stop being clustered, unless `columns` names them too.
        """
        truth = choices.get("truth")
        if truth != self.truth and truth in self.columns and "columns" not in choices:
            choices = self._without_column(truth) | choices
        if "columns" in choices:
            choices = {"axes": None} | choices
        return replace(self, pinned=None, **choices)

    def _without_column(self, name: str) -> dict[str, Any]:
        rest = tuple(other for other in self.columns if other != name)
        if not rest or self.has_default_columns:
            return {"columns": default_columns(self.table, name)}
        still_shown = self.axes and name not in self.axes and len(rest) > 2
        return {"columns": rest, "axes": self.axes if still_shown else None}

    @property
    def has_default_columns(self) -> bool:
        return self.columns == default_columns(self.table, self.truth)

    @cached_property
    def all_columns(self) -> tuple[str, ...]:
        """Every column of numbers except the known classes."""
        return usable_columns(self.table, self.truth)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep something derived from these points for as long as they live."""
        if key not in self._memo:
            self._memo[key] = compute()
        kept: T = self._memo[key]
        return kept

    def sampled(self, size: int | None) -> Self:
        if size is None or size >= (self.sample or len(self.table)):
            return self
        return self.memo(size, lambda: replace(self, sample=size))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def space(self) -> Hashable:
        """Equal for datasets whose coordinates mean the same thing."""
        return self.table.lineage, self.columns, self.standardize, self.is_matrix

    @cached_property
    def complete_rows(self) -> Ints:
        gaps = np.zeros(len(self.table), dtype=bool)
        for name in () if self.is_matrix else self.columns:
            gaps |= np.isnan(self.table[name].values)
        return frozen(np.flatnonzero(~gaps))

    @property
    def skipped(self) -> int:
        return len(self.table) - len(self.complete_rows)

    @cached_property
    def rows(self) -> Ints:
        rows = self.complete_rows
        if self.sample is None or self.sample >= len(rows):
            return rows
        return frozen(rows[seeded_rows(len(rows), self.sample)])

    @cached_property
    def matrix(self) -> Dissimilarity | None:
        if not self.is_matrix:
            return None
        whole: Dissimilarity = self._memo["whole matrix"]
        return Dissimilarity(whole.values[np.ix_(self.rows, self.rows)], tuple(whole.names[row] for row in self.rows))

    @cached_property
    def _raw(self) -> Floats:
        # Column by column in memory, since the algorithms sweep whole columns.
        raw = np.empty((len(self), len(self.columns)), order="F")
        for axis, name in enumerate(self.columns):
            values = self.table[name].values
            raw[:, axis] = values if len(values) == len(self) else values[self.rows]
        return frozen(raw)

    @cached_property
    def _units(self) -> tuple[Floats, Floats]:
        """What standardizing subtracts and divides by. A constant column becomes zeros."""
        raw = self._raw
        if not (self.standardize and len(raw)):
            return np.zeros(raw.shape[1]), np.ones(raw.shape[1])
        varies = np.ptp(raw, axis=0) > 0
        return np.where(varies, raw.mean(axis=0), raw[0]), np.where(varies, raw.std(axis=0), 1.0)

    @cached_property
    def points(self) -> Floats:
        """(n, d) in the units clustered."""
        if self.matrix:
            return self.matrix.layout[0]
        mean, spread = self._units
        return frozen((self._raw - mean) / spread) if self.standardize else self._raw

    @cached_property
    def projection(self) -> Projection:
        if self.is_matrix or not self.columns:
            return Projection(np.zeros(2), np.eye(2), np.zeros(2), ("", ""))
        fit = fit_wide if len(self.columns) > max(len(self), _WIDE) and len(self) > 1 else Projection.fit
        return self.pinned or fit(self.points, self.columns, self.axes)

    @cached_property
    def plane(self) -> Floats:
        """(n, 2) where the points are drawn."""
        return frozen(self.projection.to_plane(self.points)) if self.points.size else np.zeros((0, 2))

    @cached_property
    def classes(self) -> Ints | None:
        return None if self.truth is None else frozen(self.table[self.truth].codes()[self.rows])

    def name_of(self, row: int) -> str:
        """A point's own name; failing that a letter among a few points, or its row number among many."""
        if self.matrix:
            return self.matrix.names[row]
        place = int(self.rows[row])
        if self.names and (name := self.table[self.names].text(place)):
            return name
        return chr(ord("a") + place) if len(self.table) <= 26 else f"#{place + 1}"

    def _cells(self, points: Floats) -> dict[str, Floats]:
        mean, spread = self._units
        return dict(zip(self.columns, (points * spread + mean).T, strict=True))

    def edited(self, table: Table) -> Self:
        return replace(self, table=table, pinned=self.projection, sample=None)

    def with_points(self, plane: Floats) -> Self:
        return self.edited(self.table.with_rows(self._cells(self.projection.lift(plane))))

    def with_moved(self, rows: Ints, plane: Floats) -> Self:
        cells = self._cells(self.projection.lift(plane, self.points[rows]))
        # A hidden column is left alone, since a round trip through the plot's units would round it.
        shown = {name: cells[name] for name, axis in zip(self.columns, self.projection.basis, strict=True) if any(axis)}
        return self.edited(self.table.with_cells(self.rows[rows], shown))

    def without(self, rows: Ints) -> Self:
        return self.edited(self.table.without_rows(self.rows[rows]))
