"""A table as it was read or drawn: every row and column, gaps included."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen
from explorer.core.errors import InputError
from explorer.model.picture import CHANNELS, Picture
from explorer.model.reading import ColumnKind, Origin
from explorer.model.words import number

# Squared distances are summed over millions of points and multiplied together, and must still fit in a float.
LARGEST = 1e100

_lineages = count()


@dataclass(frozen=True, eq=False)
class Column:
    """values: (rows,) with NaN for a missing cell. In a column of words they index `levels`.

    spellings: a column of words with the cells that their values do not give back, such as 00501, a 17-digit id or a
    word that counts as missing. It has a gap in every other row.
    """

    name: str
    kind: ColumnKind
    values: Floats
    levels: tuple[str, ...] | None = None
    spellings: "Column | None" = None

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
        if self.levels is not None:
            return self.levels[int(value)]
        return (self.spellings and self.spellings.text(row)) or repr(value).removesuffix(".0")

    def written(self, rows: slice) -> list[str]:
        """These cells as they went in, except that a number which is no code has its shortest spelling."""
        values: list[float] = self.values[rows].tolist()
        if (levels := self.levels) is None:
            cells = ["" if value != value else repr(value).removesuffix(".0") for value in values]
        else:
            cells = ["" if value != value else levels[int(value)] for value in values]
        if self.spellings is None:
            return cells
        return [spelling or cell for spelling, cell in zip(self.spellings.written(rows), cells, strict=True)]

    def rearranged(self, change: Callable[[Floats], Floats]) -> Self:
        """With its rows picked, repeated or extended by `change`."""
        spellings = self.spellings and self.spellings.rearranged(change)
        return replace(self, values=change(self.values), spellings=spellings)

    def extended(self, new: Floats) -> Self:
        spellings = self.spellings and self.spellings.rearranged(lambda old: np.append(old, np.full(len(new), np.nan)))
        return replace(self, values=np.append(self.values, new), spellings=spellings)

    def with_values(self, rows: Ints, new: Floats | float) -> Self:
        values = self.values.copy()
        values[rows] = new
        return replace(self, values=values, spellings=self.spellings and self.spellings.with_values(rows, np.nan))

    def without_unused_words(self) -> Self:
        """The words and spellings of cells that were erased or typed over are otherwise still among its levels."""
        column = replace(self, spellings=self.spellings.without_unused_words()) if self.spellings else self
        if not self.levels:
            return column
        codes = np.nan_to_num(self.values, nan=-1).astype(np.intp)
        used = np.bincount(codes + 1, minlength=len(self.levels) + 1)[1:] > 0
        if used.all():
            return column
        new_codes = np.append(np.cumsum(used) - 1, np.nan)
        return replace(column, values=new_codes[codes], levels=tuple(compress(self.levels, used.tolist())))

    @cached_property
    def range_fault(self) -> str | None:
        """Why these numbers cannot be clustered, if they cannot."""
        size = max(np.fmax.reduce(self.values, initial=0), -np.fmin.reduce(self.values, initial=0))
        if size == 0 or 1 / LARGEST <= size <= LARGEST:
            return None
        row = int(np.nanargmax(np.abs(self.values)))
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
    picture: where its rows lie, if they are pixels. It is dropped once they or the channels no longer fit it.
    """

    columns: tuple[Column, ...]
    title: str = "Untitled"
    credit: str = ""
    lineage: int = field(default_factory=lambda: next(_lineages))
    origin: Origin | None = None
    picture: Picture | None = None

    def __post_init__(self) -> None:
        if picture := self.picture:
            fits = len(self) == picture.pixels + picture.added and set(CHANNELS) <= set(self.names("number"))
            object.__setattr__(self, "picture", picture if fits else None)

    @classmethod
    def of_points(cls, points: Floats, names: Sequence[str] = ("x", "y"), title: str = "Untitled") -> Self:
        pairs = zip(names, points.T, strict=True)
        return cls(tuple(Column(name, "number", np.array(values, dtype=float)) for name, values in pairs), title)

    @classmethod
    def blank(cls) -> Self:
        return cls.of_points(np.zeros((0, 2)))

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
        changed = {name: self[name].with_values(rows, new) for name, new in cells.items()}
        return replace(self, columns=tuple((self._by_name | changed).values()))

    def with_rows(self, cells: Mapping[str, Floats]) -> Self:
        """Append rows, which are missing in every column not given."""
        gaps = np.full(len(next(iter(cells.values()))), np.nan)
        longer = (column.extended(cells.get(column.name, gaps)) for column in self.columns)
        picture = self.picture and replace(self.picture, added=self.picture.added + len(gaps))
        return replace(self, columns=tuple(longer), picture=picture)

    def without_rows(self, rows: Ints) -> Self:
        shorter = (column.rearranged(lambda values: np.delete(values, rows)) for column in self.columns)
        return replace(self, columns=tuple(shorter), picture=self.picture and self.picture.without_rows(rows))
