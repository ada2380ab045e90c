"""A table of points as a spreadsheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.controller.sheet.sheet import Block, Sheet, check_name
from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.io.tables.limits import check_shape
from explorer.io.tables.typed import is_typed_number, is_typed_word, with_typed_cells
from explorer.model.dataset import Dataset
from explorer.model.table import Column, Table
from explorer.model.words import free_name

# In a larger table the projection holds still, since finding it again would keep the typist waiting.
_MOST_CELLS_REFITTED = 20_000


def _count(column: Column) -> int:
    return int(np.count_nonzero(~np.isnan(column.values)))


def _is_empty(column: Column) -> bool:
    # The first cell nearly always tells, which spares a pass over every column of a large table.
    return bool(np.isnan(column.values[:1]).all()) and not _count(column)


def _empty(name: str, length: int, *, of_words: bool = True) -> Column:
    """An empty column counts as one of words, so that it is not offered for clustering."""
    values = np.full(length, np.nan)
    return Column(name, "category", values, ()) if of_words else Column(name, "number", values)


def _new_name(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    following = {"x": "y", "y": "z"}.get(names[-1], f"column {len(names) + 1}")
    return free_name(following, names.__contains__)


def _suiting(column: Column, rows: Ints, cells: Sequence[str]) -> Column:
    """A column with no other values takes the kind of what is typed into it."""
    if not any(cells) or column.kind == "id" or _count(column.with_values(rows, np.nan)):
        return column
    return _empty(column.name, len(column.values), of_words=any(map(is_typed_word, cells)))


def _without_blank_end(columns: Sequence[Column]) -> list[Column]:
    filled = np.zeros(len(columns[0].values), dtype=bool)
    for column in columns:
        filled |= ~np.isnan(column.values)
        if column.spellings:
            filled |= ~np.isnan(column.spellings.values)
        if filled[-1:].all():
            return list(columns)
    length = int(np.flatnonzero(filled).max(initial=-1)) + 1
    return [column.rearranged(lambda values: values[:length].copy()) for column in columns]


def _awaited(old: Dataset, table: Table) -> tuple[str, ...]:
    """Columns that have got their first numbers by typing, and that are to be clustered once they are filled."""
    had_numbers = {name for name in old.table.names("number") if not _is_empty(old.table[name])}
    takes_all = set(old.all_columns) <= {*old.columns, *old.awaited}
    numbers = (name for name in table.names("number") if name != old.truth and name not in old.columns)
    is_wanted = takes_all or len(old.columns) < 2
    return tuple(name for name in numbers if name in old.awaited or (is_wanted and name not in had_numbers))


def _clustered(old: Dataset, table: Table) -> tuple[str, ...]:
    """The old choice, with the typed columns that are ready and without those that were left empty."""
    numbers = [name for name in table.names("number") if name != old.truth]
    kinds = {column.name: column.kind for column in table.columns}
    chosen = [name for name in old.columns if kinds.get(name) in ("number", old.table[name].kind)]
    for name in _awaited(old, table):
        # A further column that is still being filled would take most points off the plot.
        if (count := _count(table[name])) and (len(chosen) < 2 or count == len(table)):
            chosen = sorted([*chosen, name], key=table.names().index)
    if any(_count(table[name]) > 1 for name in chosen):
        chosen = [name for name in chosen if not _is_empty(table[name])]
    return tuple(chosen or numbers[:2])


@dataclass(frozen=True, eq=False)
class PointSheet(Sheet):
    """offers_names: if the points have no names, an empty column for them comes first."""

    offers_names: bool = False

    @cached_property
    def _names(self) -> str | None:
        names = self.dataset.names
        return free_name("name", self.dataset.table.names().__contains__) if self.offers_names and not names else names

    @cached_property
    def columns(self) -> Sequence[Column]:
        table = self.dataset.table
        if self._names and not self.dataset.names:
            return _empty(self._names, len(table)), *table.columns
        return table.columns

    @cached_property
    def names_place(self) -> int | None:
        return next((place for place, column in enumerate(self.columns) if column.name == self._names), None)

    def _with_columns(self, columns: Sequence[Column]) -> Dataset:
        """The dataset with these columns, and with those of its choices that still fit them."""
        old = self.dataset
        columns = [column for column in columns if column.name != self._names or old.names or _count(column)]
        if not columns:
            raise InputError("A table needs at least one column.")
        table = replace(old.table, columns=tuple(columns))
        clustered = _clustered(old, table)
        for name in set(old.columns) & set(table.names()) - set(clustered):
            if _is_empty(table[name]):
                table = table.with_column(_empty(name, len(table)))
        truth, names = (name if name in table.names() else None for name in (old.truth, self._names))
        log = tuple(name for name in old.log if name in clustered)
        changed = replace(
            old, table=table, columns=clustered, truth=truth, names=names, log=log, axes=None, pinned=None
        )
        awaited = tuple(name for name in _awaited(old, table) if name not in clustered)
        changed = old.with_same_axes(replace(changed, awaited=awaited))
        holds_still = changed.space == old.space and len(table) * len(clustered) > _MOST_CELLS_REFITTED
        return replace(changed, pinned=old.projection) if holds_still else changed

    def typed(self, rows: Ints, first: int, block: Block) -> Dataset:
        length = max(len(self.dataset.table), int(rows.max()) + 1)
        width = max(len(self.columns), first + max(map(len, block)))
        check_shape(length, width)
        columns = list(self.columns)
        if len(gaps := np.full(length - len(self.dataset.table), np.nan)):
            columns = [column.rearranged(lambda values: np.concatenate([values, gaps])) for column in columns]
        while len(columns) < width:
            columns.append(_empty(_new_name(columns), length))
        for offset in range(max(map(len, block))):
            reached = [index for index, cells in enumerate(block) if offset < len(cells)]
            cells, column = [block[index][offset] for index in reached], columns[first + offset]
            if first + offset != self.names_place:
                column = _suiting(column, rows[reached], cells)
            columns[first + offset] = with_typed_cells(column, rows[reached], cells)
        return self._with_columns(_without_blank_end(columns))

    def with_name_moved_over(self, number: str) -> Dataset:
        """For a table of one row, whose name was meant as its first coordinate."""
        unnamed = PointSheet(self._with_columns(self.columns[1:]), offers_names=True)
        return unnamed.typed(np.array([0]), 1, [[number]])

    def cleared(self, rows: Ints, places: range) -> Dataset:
        columns = list(self.columns)
        for place in places:
            columns[place] = columns[place].with_values(rows, np.nan).without_unused_words()
        return self._with_columns(_without_blank_end(columns))

    def renamed(self, place: int, name: str) -> Dataset:
        check_name(name, [column.name for column in self.columns], "column")
        if place == len(self.columns):
            check_shape(len(self.dataset.table), place + 1)
            return self._with_columns([*self.columns, _empty(name, len(self.dataset.table))])
        return self._with_names({self.columns[place].name: name})

    def _with_names(self, new: Mapping[str, str]) -> Dataset:
        old = self.dataset

        def follow(names: Sequence[str]) -> tuple[str, ...]:
            return tuple(new.get(name, name) for name in names)

        columns = self.columns if self._names in new else old.table.columns
        table = replace(old.table, columns=tuple(replace(c, name=new.get(c.name, c.name)) for c in columns))
        truth, names = (name and new.get(name, name) for name in (old.truth, self._names))
        names = names if names in table.names() else None
        clustered, log = follow(old.columns), follow(old.log)
        renamed = replace(
            old, table=table, columns=clustered, log=log, truth=truth, names=names, axes=None, pinned=None
        )
        renamed = replace(renamed, awaited=follow(old.awaited))
        match old.axes:
            case str(across), str(up):
                coordinates = dict(zip(old.coordinates, renamed.coordinates, strict=True))
                return replace(renamed, axes=(coordinates[across], coordinates[up]))
        return replace(renamed, axes=old.axes)

    def is_under_header(self, row: int, place: int, text: str) -> bool:
        """Whether a first number is being typed under a row of words, which were then meant as the columns' names."""
        if row != 1 or len(self.dataset.table) > 2 or place == self.names_place or place >= len(self.columns):
            return False
        first_row = [column.text(0) for column in self.columns]
        is_first_number = is_typed_number(text) and _count(self.columns[place]) == 1
        return is_first_number and bool(first_row[place]) and not any(map(is_typed_number, first_row))

    def with_header_from(self, row: int) -> Dataset:
        """The row's cells become the columns' names."""
        names: list[str] = []
        for column in self.columns:
            names.append(free_name(column.text(row) or column.name, names.__contains__))
        new = {column.name: name for column, name in zip(self.columns, names, strict=True) if column.text(row)}
        sheet = replace(self, dataset=self._with_names(new))
        sheet = replace(self, dataset=sheet.without_rows(np.array([row])))
        if not len(sheet.dataset.table):
            return sheet.dataset
        # Without their titles, columns of words may turn out to hold numbers.
        rows, columns = np.arange(len(sheet.dataset.table)), list(sheet.columns)
        for place, column in enumerate(columns):
            if column.levels and place != sheet.names_place:
                cells = column.written(slice(None))
                columns[place] = with_typed_cells(_suiting(column, rows, cells), rows, cells)
        return sheet._with_columns(columns)

    def with_row_before(self, row: int) -> Dataset:
        check_shape(len(self.dataset.table) + 1, len(self.columns))

        def opened(values: Floats) -> Floats:
            return np.insert(values, row, np.nan)

        return self._with_columns([column.rearranged(opened) for column in self.columns])

    def without_rows(self, rows: Ints) -> Dataset:
        return self._with_columns(Table(tuple(self.columns)).without_rows(rows).columns)

    def without_columns(self, places: range) -> Dataset:
        return self._with_columns([column for place, column in enumerate(self.columns) if place not in places])

    def of_rows(self, rows: Ints, title: str) -> Dataset:
        table = self.dataset.table
        columns = (column.rearranged(lambda values: values[rows]).without_unused_words() for column in table.columns)
        own = replace(self.dataset, table=Table(tuple(columns), title, table.credit), axes=None, pinned=None)
        return self.dataset.with_same_axes(own)
