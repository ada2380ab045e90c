"""Reading a table from text, a block of lines at a time, so that a large file needs little more room than its numbers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TextIO

import numpy as np

from explorer.core.progress import checkpoint
from explorer.io.tables.builder import Builder, FoundWords
from explorer.io.tables.columns import Numbers
from explorer.io.tables.contents import Contents, sampled_rows
from explorer.io.tables.declared import Arff, is_arff, orange_layout
from explorer.io.tables.layout import Layout, Row, find_layout
from explorer.io.tables.limits import MOST_ROWS, check_shape
from explorer.io.tables.separators import find_separator, split_rows
from explorer.model.reading import SEPARATORS, Reading

# A block takes a few milliseconds, which is as long as the window's thread may be kept waiting.
_BLOCK_CHARACTERS = 1 << 17
_LEAST_LINES = 32
# Titles, notes and blank lines that a count of lines may include.
SPARE_LINES = 1000


def _next_lines(file: TextIO) -> list[str]:
    lines = file.readlines(_BLOCK_CHARACTERS)
    return lines + list(islice(file, max(0, _LEAST_LINES - len(lines))))


class _QuickBlocks:
    """Hands blocks with nothing odd in them to numpy's parser, which gives the same columns several times faster."""

    def __init__(self, builder: Builder, separator: str, odd: str) -> None:
        self._builder = builder
        self._delimiter = None if separator == "spaces" else SEPARATORS[separator]
        self._odd = odd
        self._as_text = {
            place
            for place, column in enumerate(builder.columns)
            if not isinstance(column, Numbers) or column.decimal == "comma"
        }

    def _parse(self, lines: list[str], as_text: set[int] | range) -> np.ndarray | None:
        types = [(str(place), object if place in as_text else float) for place in range(self._builder.layout.width)]
        try:
            table = np.loadtxt(lines, types, comments=None, delimiter=self._delimiter, quotechar='"', ndmin=1)
        except ValueError:
            return None
        return table if len(table) == len(lines) else None

    def add(self, lines: list[str], first: int) -> bool:
        """Whether it could. If not, nothing was added."""
        text, width = "".join(lines), self._builder.layout.width
        if any(mark in text for mark in self._odd) or lines[-1].count('"') % 2 or not lines[0].strip():
            return False
        # csv skips the spaces before a quotation, and numpy does not.
        if self._delimiter and '"' in text and ' "' in text:
            return False
        table = self._parse(lines, self._as_text)
        as_text = self._as_text if table is not None else range(width)
        if table is None and (table := self._parse(lines, as_text)) is None:
            return False
        columns = [table[str(place)].tolist() if place in as_text else table[str(place)] for place in range(width)]
        if len(as_text) == width and self._builder.has_other_rows(columns):
            return False
        self._builder.add_columns(columns, range(first, first + len(lines)))
        # A column with gaps will have more, and trying it as plain numbers each time would be wasted.
        self._as_text |= {
            place for place in as_text if np.isnan(self._builder.columns[place].values[-len(lines) :]).any()
        }
        return True


class _Text:
    """line_count: about how many lines there are, for progress, limits and samples."""

    def __init__(self, file: TextIO, line_count: int, reading: Reading, pasted: bool) -> None:
        self._file, self._line_count, self._reading = file, line_count, reading
        self._arff = Arff(self._rewound()) if is_arff(self._rewound()) else None
        self._first = self._arff.layout.start if self._arff else 1
        if self._arff:
            self._separator = "comma"
            self._reading = replace(reading, decimal="point")
            self._lines = _next_lines(file)
            self._head = self._split(self._lines, self._first)
            self._layout = self._arff.layout
            return
        self._lines = _next_lines(self._rewound())
        named = re.fullmatch(r'"?sep=(.)"?\W*', self._lines[0], re.IGNORECASE) if self._lines else None
        stated = next((name for name, mark in SEPARATORS.items() if named and mark == named[1]), None)
        if stated:
            self._lines[0] = "\n"
        self._separator = reading.separator or stated or find_separator(self._lines, pasted)
        self._reading = replace(reading, separator=self._separator)
        self._head = self._split(self._lines, 1)
        self._layout = self._find_layout()

    def _rewound(self) -> TextIO:
        self._file.seek(0)
        return self._file

    def _find_layout(self) -> Layout:
        declared = None if self._reading.header is False else orange_layout(self._head)
        return declared or find_layout(self._head, self._reading.header, self._separator == "spaces")

    def _split(self, lines: list[str], first: int) -> list[Row]:
        return self._arff.rows(lines, first) if self._arff else split_rows(lines, first, self._separator, self._file)

    def _blocks(self) -> Iterator[tuple[list[str], int]]:
        first = self._first + len(self._lines)
        while lines := _next_lines(self._file):
            checkpoint(min(1, first / (self._line_count + 1)))
            yield lines, first
            first += len(lines)

    def _sampler(self) -> Callable[[int, int], list[int]]:
        """Says which of `count` lines from `first` are in the sample."""
        chosen = sampled_rows(self._line_count + 1, self._layout.width) + 1
        return lambda first, count: (chosen[slice(*np.searchsorted(chosen, [first, first + count]))]).tolist()

    def read(self, words: set[int]) -> Contents:
        sampling = self._reading.sample and self._line_count > MOST_ROWS
        if not sampling:
            check_shape(self._line_count - self._layout.start - SPARE_LINES, self._layout.width)
        builder = Builder(self._layout, self._head, self._reading, words)
        chosen = self._sampler() if sampling else None
        quick = _QuickBlocks(builder, self._separator, "'%{#" if self._arff else "#")
        # The rows at the end are held back, since only they can be totals and notes.
        held = self._head
        for lines, first in self._blocks():
            near_end = first + len(lines) > self._line_count - _LEAST_LINES
            if chosen is None and not near_end and self._separator != "aligned":
                builder.add_rows(held, last=False)
                held = [] if quick.add(lines, first) else self._split(lines, first)
                continue
            builder.add_rows(_among(held[:-_LEAST_LINES], chosen), last=False)
            held = held[-_LEAST_LINES:] + self._split(lines, first)
        builder.add_rows(_among(held, chosen), last=True)
        columns = builder.finish()
        found = Reading(self._separator, builder.decimal, self._layout.header is not None, sample=sampling)
        return Contents(columns, Reading(sample=sampling) if self._arff else found, tuple(builder.notes))


def _among(rows: list[Row], chosen: Callable[[int, int], list[int]] | None) -> list[Row]:
    if chosen is None or not rows:
        return rows
    lines = set(chosen(rows[0].line, rows[-1].line - rows[0].line + 1))
    return [row for row in rows if row.line in lines]


def read_text(file: TextIO, line_count: int, reading: Reading, *, pasted: bool = False) -> Contents:
    try:
        return _Text(file, line_count, reading, pasted).read(set())
    except FoundWords as found:
        words = found.places
    return _Text(file, line_count, reading, pasted).read(words)
