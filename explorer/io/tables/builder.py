"""From rows of cells to columns, each of the right kind."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from shlex import quote
from typing import Any

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.columns import Numbers, Words, is_id, near_twins
from explorer.io.tables.contents import Contents
from explorer.io.tables.decimals import find_decimals
from explorer.io.tables.doubts import Doubt, quoted
from explorer.io.tables.layout import Layout, Row, column_of
from explorer.io.tables.limits import MOST_ROWS, Sampler, check_shape
from explorer.io.tables.numbers import is_word
from explorer.io.tables.rows import FOOTER_ROWS, Sieve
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

    def __init__(self, layout: Layout, head: Sequence[Row], reading: Reading, words: set[int], most_rows: int) -> None:
        self.layout, self._reading, self._names = layout, reading, layout.names()
        for name in reading.kinds.keys() - self._names:
            raise InputError(f"There is no column {quoted(name)}. The columns are {listed(self._names, 12)}.")
        asked = {place: reading.kinds[name] for place, name in enumerate(self._names) if name in reading.kinds}
        self._kinds: dict[int, ColumnKind] = layout.declared | asked
        self._sieve = Sieve(layout, reading)
        self.is_data = self._sieve.is_data
        self._sampler = Sampler(most_rows, layout.width) if reading.sample and most_rows > MOST_ROWS else None
        self._held: list[Row] = []
        self._notes: list[str] = []
        body = [row for row in self._data(head) if len(row.cells) >= layout.width - 1]
        numeric = {p: name for p, name in enumerate(self._names) if p not in words and self._takes_numbers(p, body)}
        marks = dict.fromkeys(numeric, reading.decimal) if reading.decimal else None
        self._marks = marks or find_decimals(body, numeric, reading.separator)
        self.columns = [Numbers(self._marks[place]) if place in numeric else Words() for place in range(layout.width)]

    def _data(self, rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if row.line >= self.layout.start and self.is_data(row.cells)]

    def _takes_numbers(self, place: int, body: Sequence[Row]) -> bool:
        if (kind := self._kinds.get(place)) in ("number", "category"):
            return kind == "number"
        return place in self.layout.numeric or not any(map(is_word, column_of(body, place)))

    def add_rows(self, rows: Sequence[Row]) -> None:
        """The last few are held back, since only the end of the table can be totals and notes."""
        self._held += self._data(rows)
        self._release(len(self._held) - FOOTER_ROWS)

    def _release(self, count: int) -> None:
        if count > 0:
            rows, self._held = self._held[:count], self._held[count:]
            if kept := [Row(row.line, cells) for row in rows if (cells := self._sieve.fitted(row))]:
                self._add(list(zip(*(row.cells for row in kept), strict=True)), [row.line for row in kept])

    def add_columns(self, columns: Sequence[Any], lines: Sequence[int]) -> None:
        """Rows that are known to be data: for each column, a sequence of cells or an array of numbers."""
        self._release(len(self._held))
        self._add(columns, lines)

    def _add(self, columns: Sequence[Any], lines: Sequence[int]) -> None:
        if self._sampler:
            chosen = self._sampler.among(len(lines)).tolist()
            lines, *columns = (
                c[chosen] if isinstance(c, np.ndarray) else [c[r] for r in chosen] for c in (lines, *columns)
            )
        check_shape(len(self.columns[0].values) + len(lines), self.layout.width)
        for column, cells in zip(self.columns, columns, strict=True):
            checkpoint()
            column.add(cells, lines)

    def _judge_strays(self) -> None:
        """Words among numbers are slips or categories. It matters enough to ask if the column would be an axis."""
        words, axes = set(), 0
        for place, (name, column) in enumerate(zip(self._names, self.columns, strict=True)):
            if isinstance(column, Words) or not (column.strays or axes < 2):
                continue
            checkpoint()
            numbers = int(np.isfinite(column.values).sum())
            axis = axes < 2 and numbers > 0 and self._kind(place, column.column(name)) == "number"
            line, cell = column.first_stray
            stray = f"{quoted(cell)} on line {line}, in column {quoted(name)}, is not a number"
            if not column.strays:
                axes += axis
            elif self._reading.kinds.get(name) == "number":
                self._notes.append(f"{stray}. {counted(column.strays, 'such cell')} counted as missing.")
                axes += axis
            elif axis and numbers > column.strays:
                raise self._doubt(name, f"{stray}, unlike the {numbers:,} others.")
            else:
                words.add(place)
        if words:
            raise _FoundWords(words)

    def _doubt(self, name: str, question: str) -> Doubt:
        number, category = (f"--kind {quote(f'{name}={kind}')}" for kind in ("number", "category"))
        answers = {"Count it as missing": "number", "Read as categories": "category"}
        return Doubt(
            question,
            f"Mend it, count it as missing with {number}, or use {category}.",
            {label: {"kinds": {**self._reading.kinds, name: kind}} for label, kind in answers.items()},
        )

    def _kind(self, place: int, column: Column) -> ColumnKind:
        if (kind := self._kinds.get(place)) and (kind != "number" or column.levels is None):
            return kind
        header = self.layout.header
        unnamed = not place and header is not None and not header[0] and len(header) > 1
        counts = not place and len(self.layout.numeric) > 2
        return "id" if is_id(column, unnamed_first=unnamed, may_count_rows=counts) else column.kind

    def finish(self) -> Contents:
        self._held = self._sieve.without_footer(self._held)
        self._release(len(self._held))
        if not self.columns[0].values:
            raise InputError("It has no rows of data.")
        self._judge_strays()
        columns = []
        for place, (name, gathered) in enumerate(zip(self._names, self.columns, strict=True)):
            checkpoint()
            column = gathered.column(name)
            if not np.isnan(column.values).all():
                columns.append(replace(column, kind=self._kind(place, column)))
            elif self.layout.header and self.layout.header[place]:
                # An empty column must not become an axis, which would skip every row.
                columns.append(replace(column, kind="category", levels=()))
            if twins := near_twins(column.levels or ()):
                both = " and ".join(map(quoted, twins))
                self._notes.append(f"In column {quoted(name)}, {both} look alike but count as different categories.")
            if column.levels and (word := _lone_word(column.levels)):
                self._notes.append(f"Column {quoted(name)} is read as categories because of {quoted(word)}.")
        if not columns:
            raise InputError("It has no data: every cell is empty or missing.")
        decimal = self._reading.decimal or ("comma" if "comma" in self._marks.values() else "point")
        found = Reading(self._reading.separator, decimal, bool(self.layout.header), sample=self._sampler is not None)
        return Contents(tuple(columns), found, (*self._sieve.notes(), *self._notes))


def _lone_word(levels: Sequence[str]) -> str | None:
    """The first of a few words among many numbers."""
    if len(levels) < 5 or 4 * sum(map(is_word, levels[:20])) > len(levels[:20]):
        return None
    return next(filter(is_word, levels), None)
