"""Reading text a block of lines at a time, so that a large file needs little more room than its numbers."""

import re
from dataclasses import replace
from itertools import islice
from typing import TextIO

from explorer.core.progress import checkpoint
from explorer.io.tables.builder import Builder, with_second_try
from explorer.io.tables.contents import Contents
from explorer.io.tables.declared import Arff, is_arff, lrn_layout, orange_layout
from explorer.io.tables.headers import find_layout
from explorer.io.tables.layout import Row, is_blank, is_comment
from explorer.io.tables.limits import SPARE_LINES, check_shape
from explorer.io.tables.matrices import read_matrix
from explorer.io.tables.quick import QuickBlocks
from explorer.io.tables.records import is_json, read_json
from explorer.io.tables.rows import FOOTER_ROWS, not_a_table
from explorer.io.tables.separators import find_separator, split_rows
from explorer.model.reading import SEPARATORS, Reading

# A block takes a few milliseconds, which is as long as the window's thread may be kept waiting.
_BLOCK_CHARACTERS = 1 << 17
_HEAD_LINES = 1000
_TIGHT_COMMA = re.compile(r",\S")


class _Text:
    """One pass over the text. line_count: about how many lines are not empty, for progress, limits and samples."""

    def __init__(self, file: TextIO, line_count: int, reading: Reading, pasted: bool) -> None:
        self._file, self._line_count = file, line_count
        self._arff = Arff(self._rewound()) if is_arff(self._rewound()) else None
        if self._arff:
            self._separator, self._layout = "comma", self._arff.layout
            self._reading = replace(reading, decimal="point")
            self._next_line = self._layout.start
            self._head = self._split(self._block())
            return
        self._rewound()
        self._next_line = 1
        lines = self._head_lines()
        stated, lrn = _stated_separator(lines), lrn_layout(lines)
        if lrn:
            lines[: lrn.start - 1] = ["\n"] * (lrn.start - 1)
        self._separator = reading.separator or stated or find_separator(lines, pasted)
        self._reading = replace(reading, separator=self._separator)
        self._head = self._split(lines)
        declared = lrn or (None if reading.header is False else orange_layout(self._head))
        self._layout = declared or find_layout(self._head, reading.header, self._separator == "spaces")
        if not (declared or reading.separator or stated) and self._is_prose(lines):
            raise not_a_table(next(filter(None, map(str.strip, lines))))

    def _is_prose(self, lines: list[str]) -> bool:
        """It has no column of numbers, and its lines are ragged, or are sentences that fell apart at their commas."""
        rows = [cells for _, cells in self._head if not (is_blank(cells) or is_comment(cells))]
        if self._layout.numeric or self._separator == "tab":
            return False
        fitting = sum(len(cells) == self._layout.width for cells in rows)
        if 4 * fitting <= 3 * len(rows):
            return True
        if self._separator != "comma" or self._layout.width == 1 or any(map(_TIGHT_COMMA.search, lines)):
            return False
        lengths = [len(cell.split()) for cells in rows for cell in cells if cell]
        return sum(lengths) >= 3 * len(lengths)

    def _rewound(self) -> TextIO:
        self._file.seek(0)
        return self._file

    def _block(self, characters: int = _BLOCK_CHARACTERS) -> list[str]:
        lines = self._file.readlines(characters)
        return lines + list(islice(self._file, max(0, FOOTER_ROWS - len(lines))))

    def _head_lines(self) -> list[str]:
        lines: list[str] = []
        while len(lines) < _HEAD_LINES and sum(map(len, lines)) < _BLOCK_CHARACTERS and (more := self._block(4096)):
            lines += more
        return lines

    def _split(self, lines: list[str]) -> list[Row]:
        first = self._next_line
        rows = self._arff.rows(lines, first) if self._arff else split_rows(lines, first, self._separator, self._file)
        self._next_line += len(lines)
        return rows

    def read(self, words: set[int]) -> Contents:
        if not self._reading.sample:
            check_shape(self._line_count - self._layout.start - SPARE_LINES, self._layout.width)
        builder = Builder(self._layout, self._head, self._reading, words, self._line_count + 1)
        quick = QuickBlocks(builder, self._separator, "'%{" if self._arff else "")
        builder.add_rows(self._head)
        while lines := self._block():
            checkpoint(min(1, self._next_line / (self._line_count + 1)))
            # The last rows must go the slow way, which looks for totals and notes.
            body = lines[: max(0, self._line_count - FOOTER_ROWS - self._next_line)]
            if body and quick.add(body, self._next_line):
                self._next_line += len(body)
                lines = lines[len(body) :]
            builder.add_rows(self._split(lines))
        contents = builder.finish()
        if self._arff and self._arff.has_weights:
            contents = replace(contents, notes=(*contents.notes, "Left out the weights: every row counts once."))
        return replace(contents, found=Reading(sample=contents.found.sample)) if self._arff else contents


def _stated_separator(lines: list[str]) -> str | None:
    """Excel's first line, such as sep=; which is then blanked."""
    named = re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE) if lines else None
    stated = next((name for name, mark in SEPARATORS.items() if named and mark == named[1]), None)
    if stated:
        lines[0] = "\n"
    return stated


def read_text(file: TextIO, line_count: int, reading: Reading, *, pasted: bool = False) -> Contents:
    file.seek(0)
    if is_json(file.read(4096)):
        return read_json(file, reading)
    if matrix := read_matrix(file, line_count, reading):
        return matrix
    return with_second_try(lambda words: _Text(file, line_count, reading, pasted).read(words))
