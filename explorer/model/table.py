"""A table as it was read or drawn: every row and column, gaps included."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen
from explorer.core.errors import InputError
from explorer.model.reading import ColumnKind, Origin
from explorer.model.words import number

# Squared distances are summed over millions of points and multiplied together, and must still fit in a float.
LARGEST = 1e100

_lineages = count()


@dataclass(frozen=True, eq=False)
class Column:
    """values: (rows,) with NaN for a missing cell. In a column of words they index `levels`."""

    name: str
    kind: ColumnKind
    values: Floats
    levels: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        frozen(self.values)

    @classmethod
    def of_words(cls, name: str, words: Sequence[str | None], kind: ColumnKind = "category") -> Self:
        codes: dict[str, int] = {}
        values = [np.nan if word is None else codes.setdefault(word, len(codes)) for word in words]
        return cls(name, kind, np.array(values, dtype=float), tuple(codes))

    def text(self, row: int) -> str:
        value = float(self.values[row])
        if np.isnan(value):
            return ""
        return repr(value).removesuffix(".0") if self.levels is None else self.levels[int(value)]

    @cached_property
    def range_fault(self) -> str | None:
        """Why these numbers cannot be clustered, if they cannot."""
        sizes = np.abs(self.values)
        size = np.fmax.reduce(sizes, initial=0)
        if size == 0 or 1 / LARGEST <= size <= LARGEST:
            return None
        row = int(np.nanargmax(sizes))
        found = f'{number(self.values[row])} in row {row + 1:,} of column "{self.name}"'
        if size > 1:
            return f"{found} is too large: squared distances would overflow. Rescale it to within 10¹⁰⁰."
        return f"Even {found} is too small: squared distances would vanish. Rescale it to within 10⁻¹⁰⁰."

    def codes(self) -> Ints:
        """0, 1, … for the distinct values, and -1 for a missing one."""
        known = ~np.isnan(self.values)
        codes = np.full(len(known), -1)
        codes[known] = np.unique(self.values[known], return_inverse=True)[1]
        return codes


@dataclass(frozen=True, eq=False)
class Table:
    """lineage: shared by a table and its edited versions, so that the view stays put while drawing.
    origin: how it was read, if it came from a file or the clipboard.
    """

    columns: tuple[Column, ...]
    title: str = "Untitled"
    credit: str = ""
    lineage: int = field(default_factory=lambda: next(_lineages))
    origin: Origin | None = None

    @classmethod
    def of_points(cls, points: Floats, names: Sequence[str] = ("x", "y"), title: str = "Untitled") -> Self:
        pairs = zip(names, points.T, strict=True)
        return cls(tuple(Column(name, "number", np.array(values, dtype=float)) for name, values in pairs), title)

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def __getitem__(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        known = ", ".join(self.names()[:12]) + (", …" if len(self.columns) > 12 else "")
        raise InputError(f'There is no column "{name}". The columns are {known}.')

    def names(self, *kinds: ColumnKind) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if not kinds or column.kind in kinds)

    def with_column(self, column: Column) -> Self:
        """Replace the column of that name, or add it at the end."""
        return replace(self, columns=tuple((self._by_name | {column.name: column}).values()))

    def with_cells(self, rows: Ints, cells: Mapping[str, Floats]) -> Self:
        table = self
        for name, new in cells.items():
            values = self[name].values.copy()
            values[rows] = new
            table = table.with_column(replace(self[name], values=values))
        return table

    def with_rows(self, cells: Mapping[str, Floats]) -> Self:
        """Append rows, which are missing in every column not given."""
        gaps = np.full(len(next(iter(cells.values()))), np.nan)
        longer = (replace(c, values=np.concatenate([c.values, cells.get(c.name, gaps)])) for c in self.columns)
        return replace(self, columns=tuple(longer))

    def without_rows(self, rows: Ints) -> Self:
        return replace(self, columns=tuple(replace(c, values=np.delete(c.values, rows)) for c in self.columns))
