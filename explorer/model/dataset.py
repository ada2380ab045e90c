"""The n × d points that the labs cluster: a table and the choices made about it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self, TypeVar

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen, seeded_rows
from explorer.core.errors import InputError
from explorer.model.default_columns import default_columns, usable_columns
from explorer.model.dissimilarity import Dissimilarity
from explorer.model.preparation import Fill, Preparation
from explorer.model.projection import Axes, Projection, Separating, axes_fit
from explorer.model.table import Table

T = TypeVar("T")

# A direction of the plot that number columns hold less of than this is a category's, and no drag moves along it.
_LEAST_REACH = 0.2
# Principal components that take more multiplications than this are found in the background.
QUICK_PRODUCTS = 5_000_000
# So is the picture of more values than this, even along known directions.
_QUICK_VALUES = 1_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """Outside this class, a "row" is an index into `points`; `rows` maps it to the table.

    columns: the table's columns that are clustered. `coordinates` names the columns of `points`.
    fill, log, standardize: gaps are filled, then these columns' logarithms taken, then all standardized.
    own_units: the plot's axes are numbered as the table is, whatever was done to the columns.
    truth, names: the columns of known classes and of point names.
    axes: what to plot when there are more than two coordinates; None for the first two principal components.
    is_matrix: the table is a square of distances, and `points` is only its picture.
    sample: use no more rows than this.
    edited_sample: a sample's size, and the table rows that an example or a hand edit has fixed for it.
    awaited: columns that are being typed, and join `columns` with their last number.
    pinned: the projection from before a hand edit, kept so that the plot holds still.
    """

    table: Table
    columns: tuple[str, ...]
    standardize: bool = False
    truth: str | None = None
    names: str | None = None
    axes: Axes | None = None
    is_matrix: bool = False
    sample: int | None = None
    pinned: Projection | None = None
    fill: Fill | None = None
    log: tuple[str, ...] = ()
    own_units: bool = False
    edited_sample: tuple[int, tuple[int, ...]] | None = None
    awaited: tuple[str, ...] = ()
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        self.preparation.check()
        for name in filter(None, (self.truth, self.names)):
            self.table[name]
        if self.axes and not axes_fit(self.axes, self.coordinates):
            raise InputError("The plot's axes must be two of the clustered columns, or two of their components.")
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
        Logarithms and axes that are not named stay for as long as they fit.
        """
        truth = choices.get("truth")
        if truth != self.truth and truth in self.columns and "columns" not in choices:
            rest = tuple(other for other in self.columns if other != truth)
            choices["columns"] = rest if rest and not self.has_default_columns else default_columns(self.table, truth)
        if "columns" in choices:
            choices["awaited"] = ()
        clustered = set(choices.get("columns", self.columns))
        choices.setdefault("log", tuple(name for name in self.log if name in clustered))
        if "axes" in choices:
            return replace(self, pinned=None, **choices)
        return self.with_same_axes(replace(self, pinned=None, axes=None, **choices))

    def with_same_axes(self, other: Self) -> Self:
        """`other`, with this dataset's axes if they still mean the same there."""
        if self.axes is None or len(other.coordinates) <= 2 or not axes_fit(self.axes, other.coordinates):
            return other
        if isinstance(self.axes, Separating) and other.space != self.space:
            return other
        return replace(other, axes=self.axes)

    @property
    def has_default_columns(self) -> bool:
        return self.columns == default_columns(self.table, self.truth)

    @cached_property
    def all_columns(self) -> tuple[str, ...]:
        """Every column of numbers except the known classes."""
        return usable_columns(self.table, self.truth)

    @property
    def all_columns_with_categories(self) -> tuple[str, ...]:
        """Those, and the categories that are clustered already."""
        wanted = {*self.all_columns, *self.preparation.levels} - {self.truth}
        return tuple(name for name in self.table.names() if name in wanted)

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
        return self.table.lineage, self.coordinates, self.fill, self.log, self.standardize, self.is_matrix

    @cached_property
    def preparation(self) -> Preparation:
        return Preparation(self.table, () if self.is_matrix else self.columns, self.fill, self.log)

    @cached_property
    def coordinates(self) -> tuple[str, ...]:
        """A name for each column of `points`: a number column's own, and "region = north" for a category's level."""
        return tuple(coordinate.name for coordinate in self.preparation.coordinates)

    @property
    def complete_rows(self) -> Ints:
        return self.preparation.complete_rows

    @property
    def skipped(self) -> int:
        return len(self.table) - len(self.complete_rows)

    @cached_property
    def rows(self) -> Ints:
        rows = self.complete_rows
        if self.edited_sample and self.edited_sample[0] == self.sample:
            return frozen(np.intersect1d(rows, np.array(self.edited_sample[1], dtype=np.intp)))
        if self.sample is None or self.sample >= len(rows):
            return rows
        return frozen(rows[seeded_rows(len(rows), self.sample)])

    @cached_property
    def matrix(self) -> Dissimilarity | None:
        if not self.is_matrix:
            return None
        whole: Dissimilarity = self._memo["whole matrix"]
        if len(self.rows) == len(whole.names):
            return whole
        return Dissimilarity(whole.values[np.ix_(self.rows, self.rows)], tuple(whole.names[row] for row in self.rows))

    @cached_property
    def _unscaled(self) -> Floats:
        return frozen(self.preparation.values(self.rows))

    @cached_property
    def scaling(self) -> tuple[Floats, Floats]:
        """What standardizing subtracts and divides by. A constant column becomes zeros."""
        raw = self._unscaled
        if not (self.standardize and len(raw)):
            return np.zeros(raw.shape[1]), np.ones(raw.shape[1])
        varies = np.ptp(raw, axis=0) > 0
        return np.where(varies, raw.mean(axis=0), raw[0]), np.where(varies, raw.std(axis=0), 1.0)

    @cached_property
    def points(self) -> Floats:
        """(n, d) in the units clustered."""
        if self.matrix:
            return self.matrix.layout[0]
        mean, spread = self.scaling
        return frozen((self._unscaled - mean) / spread) if self.standardize else self._unscaled

    @cached_property
    def projection(self) -> Projection:
        if self.is_matrix or not self.columns:
            return Projection(np.zeros(2), np.eye(2), np.zeros(2), ("", ""))
        return self.pinned or Projection.fit(self.points, self.coordinates, self.axes)

    @property
    def is_slow_to_draw(self) -> bool:
        """Its picture is still to be found, and that is work for a background thread."""
        rows, width = len(self), len(self.coordinates)
        if "plane" in vars(self) or width <= 2:
            return False
        return rows * width > _QUICK_VALUES or (not self.pinned and rows * width * min(rows, width) > QUICK_PRODUCTS)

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
        if self.sample is not None and len(self) <= 26 < len(self.table):
            return chr(ord("a") + row)
        return chr(ord("a") + place) if len(self.table) <= 26 else f"#{place + 1}"

    def _cells(self, points: Floats) -> dict[str, Floats]:
        mean, spread = self.scaling
        return self.preparation.cells(points * spread + mean)

    def _placed(self, plane: Floats, like: Floats) -> Floats:
        """Points that appear at `plane`, or as near to it as they can with the categories of `like`."""
        projection, is_number = self.projection, self.preparation.is_number
        if is_number.all():
            return projection.lift(plane, like)
        directions, reaches, turns = np.linalg.svd(projection.basis * is_number[:, None], full_matrices=False)
        free = reaches > _LEAST_REACH
        shifts: Floats = (plane - projection.to_plane(like)) @ turns[free].T / reaches[free] @ directions[:, free].T
        return like + shifts

    def edited(self, table: Table, rows: Ints | None = None) -> Self:
        """With changed cells or rows, and the plot held still unless a category's levels have changed.

        rows: those of the new table that stand for `self.rows`.
        """
        held = self.edited_sample if len(table) >= len(self.table) else None
        if self.sample and rows is not None:
            held = self.sample, tuple(rows.tolist())
        after = self.with_same_axes(replace(self, table=table, axes=None, pinned=None, sample=None, edited_sample=held))
        return replace(after, pinned=self.projection) if after.coordinates == self.coordinates else after

    def with_points(self, plane: Floats) -> Self:
        """A new point takes the levels that are nearest to where it is put."""
        points = self.projection.lift(plane)
        if not self.preparation.is_number.all():
            mean, spread = self.scaling
            points = self._placed(plane, (self.preparation.with_whole_levels(points * spread + mean) - mean) / spread)
        rows = np.append(self.rows, len(self.table) + np.arange(len(points))) if self.sample else None
        return self.edited(self.table.with_rows(self._cells(points)), rows)

    def with_moved(self, rows: Ints, plane: Floats) -> Self:
        """A point keeps its categories."""
        cells = self._cells(self._placed(plane, self.points[rows]))
        # A hidden column is left alone, since a round trip through the plot's units would round it or fill its gaps.
        is_shown = self.projection.basis.any(axis=1) & self.preparation.is_number
        shown = {name: cells[name] for name in compress(self.coordinates, is_shown)}
        return self.edited(self.table.with_cells(self.rows[rows], shown), self.rows)

    def without(self, rows: Ints) -> Self:
        gone, left = np.sort(self.rows[rows]), np.delete(self.rows, rows)
        after = self.edited(self.table.without_rows(gone), left - np.searchsorted(gone, left))
        after._memo["survivors"] = self.rows, left
        return after

    def rows_in(self, earlier: Self) -> Ints | None:
        """Which of its points these are, if these and those were left by erasing from the same ones."""
        original, left = self._memo.get("survivors", (None, None))
        if earlier.rows is original:
            theirs = original
        elif original is not None and earlier._memo.get("survivors", [None])[0] is original:
            theirs = earlier._memo["survivors"][1]
        else:
            return None
        places: Ints = theirs.searchsorted(left)
        return places if len(places) == len(self) else None
