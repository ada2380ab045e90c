"""From rows of cells to columns, each of the right kind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from shlex import quote
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.ambiguity import Ambiguity, quoted
from explorer.io.tables.columns import Numbers, Words, near_twins
from explorer.io.tables.contents import Contents
from explorer.io.tables.decimals import find_decimals
from explorer.io.tables.diagonal import with_zeros
from explorer.io.tables.ids import is_id, suggests_codes
from explorer.io.tables.layout import Row, TableLayout, column_of, is_year
from explorer.io.tables.limits import MOST_ROWS, Sampler, check_shape
from explorer.io.tables.numbers import is_word, unabbreviated
from explorer.io.tables.rows import FOOTER_ROWS, RowFilter
from explorer.model.default_columns import MEASUREMENT, axis_rank
from explorer.model.reading import ColumnKind, Reading
from explorer.model.table import Column
from explorer.model.words import counted, listed


class _FoundWords(Exception):
    def __init__(self, places: set[int]) -> None:
        self.places = places


def with_second_try(read: Callable[[set[int]], Contents]) -> Contents:
    """A column that began with numbers may hold categories after all. Then `read` is told its place."""
    try:
        return read(set())
    except _FoundWords as found:
        words = found.places
    return read(words)


class Builder:
    """Takes a table's rows block by block.

    head: its first rows. words: the places of columns known to hold categories. most_rows: it has no more than these.
    """

    def __init__(
        self, layout: TableLayout, head: Sequence[Row], reading: Reading, words: set[int], most_rows: int
    ) -> None:
        self.layout, self._reading, self._names = layout, reading, layout.names()
        if unknown := reading.kinds.keys() - self._names:
            raise InputError(f"There is no column {quoted(min(unknown))}. The columns are {listed(self._names, 12)}.")
        asked = {place: reading.kinds[name] for place, name in enumerate(self._names) if name in reading.kinds}
        self._kinds: dict[int, ColumnKind] = layout.declared | asked
        self._row_filter = RowFilter(layout, reading)
        self.is_data = self._row_filter.is_data
        self._sampler = Sampler(most_rows, layout.width) if reading.sample and most_rows > MOST_ROWS else None
        self._held: list[Row] = []
        self._notes: list[str] = []
        body = [row for row in self._data(head) if len(row.cells) >= layout.width - 1]
        numeric = {p: name for p, name in enumerate(self._names) if p not in words and self._takes_numbers(p, body)}
        # If no number ever follows, their NA and None are words.
        self._worded_gaps = {place for place in numeric.keys() - layout.numeric if any(column_of(body, place))}
        self._worded_gaps -= self._kinds.keys()
        if reading.decimal:
            self._marks: Mapping[int, str] = dict.fromkeys(numeric, reading.decimal)
        else:
            self._marks = find_decimals(body, numeric, reading.separator)
        self.columns = [self._numbers(place) if place in numeric else Words() for place in range(layout.width)]

    def _numbers(self, place: int) -> Numbers:
        name = self._names[place]
        verbatim = self._kinds.get(place) == "id" or suggests_codes(name)
        return Numbers(self._marks[place], verbatim=verbatim, abbreviated=is_year(name))

    def _data(self, rows: Sequence[Row]) -> list[Row]:
        rows = with_zeros(rows, self.layout.diagonal)
        return [row for row in rows if row.line >= self.layout.start and self.is_data(row.cells)]

    def _takes_numbers(self, place: int, body: Sequence[Row]) -> bool:
        if (kind := self._kinds.get(place)) in ("number", "category"):
            return kind == "number"
        if place in self.layout.numeric:
            return True
        cells = column_of(body, place)
        return not any(map(is_word, map(unabbreviated, cells) if is_year(self._names[place]) else cells))

    def add_rows(self, rows: Sequence[Row]) -> None:
        """The last few are held back, since only the end of the table can be totals and notes."""
        self._held += self._data(rows)
        self._release(len(self._held) - FOOTER_ROWS)

    def _release(self, count: int) -> None:
        if count > 0:
            rows, self._held = self._held[:count], self._held[count:]
            if kept := [Row(row.line, cells) for row in rows if (cells := self._row_filter.fitted(row))]:
                self._add(list(zip(*(row.cells for row in kept), strict=True)), [row.line for row in kept])

    def add_columns(self, columns: Sequence[Any], lines: Sequence[int]) -> None:
        """Rows that are known to be data: for each column, a sequence of cells or an array of numbers."""
        self._release(len(self._held))
        self._add(columns, lines)

    def _add(self, columns: Sequence[Any], lines: Sequence[int]) -> None:
        if self._sampler:
            chosen = self._sampler.among(len(lines)).tolist()
            lines, columns = _at_rows(lines, chosen), [_at_rows(cells, chosen) for cells in columns]
        check_shape(len(self.columns[0].values) + len(lines), self.layout.width)
        for column, cells in zip(self.columns, columns, strict=True):
            checkpoint()
            column.add(cells, lines)

    def _judge_strays(self, columns: Sequence[Column]) -> None:
        """Words among numbers are slips or categories. It matters enough to ask if the column would be an axis."""
        words, numbers_before, measurements_before = set(), 0, 0
        for place, (column, gathered) in enumerate(zip(columns, self.columns, strict=True)):
            if isinstance(gathered, Words):
                continue
            if place in self._worded_gaps and np.isnan(column.values).all():
                words.add(place)
            if not (gathered.strays or measurements_before < 2):
                continue
            checkpoint()
            name, numbers = column.name, int(np.isfinite(column.values).sum())
            usable = numbers > 0 and column.kind == "number"
            measures = usable and axis_rank(column) == MEASUREMENT
            # Further along, many words show a column of codes, such as tickets, that would never be an axis.
            measures = measures and (numbers_before < 2 or 20 * gathered.strays < numbers)
            axis = (usable and numbers_before < 2) or (measures and measurements_before < 2)
            line, cell = gathered.first_stray
            stray = f"{quoted(cell)} on {self.layout.line_word} {line}, in column {quoted(name)}, is not a number"
            if gathered.strays and self._reading.kinds.get(name) == "number":
                self._notes.append(f"{stray}. {counted(gathered.strays, 'such cell')} counted as missing.")
            elif gathered.strays and axis and numbers > gathered.strays:
                raise self._doubt(name, f"{stray}, unlike the {numbers:,} others.")
            elif gathered.strays:
                words.add(place)
                continue
            numbers_before += usable
            measurements_before += measures
        if words:
            raise _FoundWords(words)

    def _doubt(self, name: str, question: str) -> Ambiguity:
        number, category = (f"--kind {quote(f'{name}={kind}')}" for kind in ("number", "category"))
        answers = {"Count it as missing": "number", "Read as categories": "category"}
        return Ambiguity(
            question,
            f"Mend it, count it as missing with {number}, or use {category}.",
            {label: {"kinds": {**self._reading.kinds, name: kind}} for label, kind in answers.items()},
        )

    def _kind(self, place: int, column: Column, numeric: Sequence[Column]) -> ColumnKind:
        if (kind := self._kinds.get(place)) and (kind != "number" or column.levels is None):
            return kind
        header = self.layout.header
        if not place and header is not None and not header[0] and len(header) > 1:
            return "id"
        others = [other for other in numeric if other is not column]
        return "id" if is_id(column, others, first=not place, named=header is not None) else column.kind

    def _gathered(self) -> list[Column]:
        columns = []
        for name, gathered in zip(self._names, self.columns, strict=True):
            checkpoint()
            columns.append(gathered.column(name))
        numeric = [columns[place] for place in sorted(self.layout.numeric)[:100] if columns[place].levels is None]
        return [replace(column, kind=self._kind(place, column, numeric)) for place, column in enumerate(columns)]

    def _classes(self, columns: Sequence[Column]) -> str | None:
        """The file's class, unless it is a quantity to predict."""
        name = None if self.layout.classes is None else self._names[self.layout.classes]
        column = next((column for column in columns if column.name == name), None)
        return name if column and (column.levels or axis_rank(column) != MEASUREMENT) else None

    def _is_sum_of_the_rest(self, row: Row) -> bool:
        """A row of totals may have any label, or none. One column, or two alike, could add up by chance."""
        pairs = zip(self.columns, row.cells, strict=False)
        sums = {cell for column, cell in pairs if isinstance(column, Numbers) and column.adds_up_to(cell)}
        return len(sums) >= 2 and not self.layout.only_data

    def finish(self) -> Contents:
        self._held = self._row_filter.without_footer(self._held)
        self._release(len(self._held) - 1)
        if self._held and self._is_sum_of_the_rest(self._held[0]):
            self._row_filter.leave_out_summary(self._held.pop())
        self._release(len(self._held))
        self._row_filter.check_fit()
        if not self.columns[0].values:
            raise InputError("It has no rows of data.")
        gathered, columns, spoiled = self._gathered(), [], []
        self._judge_strays(gathered)
        for place, column in enumerate(gathered):
            name = column.name
            if not np.isnan(column.values).all():
                columns.append(column)
            elif self.layout.header and self.layout.header[place]:
                # An empty column must not become an axis, which would skip every row.
                columns.append(replace(column, kind="category", levels=()))
            if twins := near_twins(column.levels or ()):
                both = " and ".join(map(quoted, twins))
                self._notes.append(f"In column {quoted(name)}, {both} look alike but count as different categories.")
            if column.levels and (word := _lone_word(column.levels)):
                self._notes.append(f"Column {quoted(name)} is read as categories because of {quoted(word)}.")
                if place not in self._kinds and _is_nearly_numbers(column):
                    spoiled.append(name)
        if not columns:
            raise InputError("It has no data: every cell is empty or missing.")
        decimal = self._reading.decimal or ("comma" if "comma" in self._marks.values() else "point")
        found = Reading(self._reading.separator, decimal, bool(self.layout.header), sample=self._sampler is not None)
        notes = (*self._row_filter.notes(), *self._notes)
        return Contents(tuple(columns), found, notes, classes=self._classes(columns), spoiled=tuple(spoiled))


def _at_rows(cells: Any, rows: list[int]) -> Any:
    return cells[rows] if isinstance(cells, np.ndarray) else [cells[row] for row in rows]


def _lone_word(levels: Sequence[str]) -> str | None:
    """The first of a few words among many numbers."""
    if len(levels) < 5 or 4 * sum(map(is_word, levels[:20])) > len(levels[:20]):
        return None
    return next(filter(is_word, levels), None)


def _is_nearly_numbers(column: Column) -> bool:
    """More words than one in twenty show a column of codes, such as tickets."""
    cells = [column.text(row) for row in range(min(len(column.values), 1000))]
    return column.kind == "category" and sum(map(is_word, cells)) <= max(1, len(cells) / 20)
