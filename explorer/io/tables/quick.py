"""The fast way through a large text file: numpy's parser, for every block of lines with nothing odd in it."""

import re
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from explorer.io.tables.builder import Builder
from explorer.io.tables.columns import Numbers
from explorer.model.reading import SEPARATORS


def _count_codes(text: str) -> int:
    """How many cells start like 007 or +44."""
    codes = np.frombuffer(f"\n{text}\n".encode(errors="replace"), np.uint8)
    starts = np.flatnonzero(((codes[1:-1] == ord("0")) | (codes[1:-1] == ord("+"))) & (codes[2:] - ord("0") < 10))
    return int(np.isin(codes[starts], list(b'\n\t ,;|"')).sum())


def _loses_spellings(columns: Sequence[Any], text: str) -> bool:
    """Whether a cell that was parsed as a number may be a code."""
    numbers = [cells for cells in columns if not isinstance(cells, list)]
    if numbers and (np.abs(numbers) >= 1e15).any():
        return True
    codes = _count_codes(text) if numbers else 0
    return codes > 0 and codes > sum(_count_codes("\n".join(cells)) for cells in columns if isinstance(cells, list))


class QuickBlocks:
    """Gives the builder the same columns as its rows would. odd: characters that only the slow way understands."""

    def __init__(self, builder: Builder, separator: str, odd: str) -> None:
        self._builder, self._odd = builder, odd
        self._usable = separator != "aligned"
        self._delimiter = None if separator == "spaces" else SEPARATORS[separator]
        self._spaced_quote = re.compile(rf'[\n{re.escape(SEPARATORS[separator])}] +"')
        self._places = range(builder.layout.width)
        self._as_text = {
            place
            for place, column in enumerate(builder.columns)
            if not isinstance(column, Numbers) or column.decimal == "comma" or column.verbatim
        }

    def _parse(self, lines: list[str], as_text: Container[int]) -> list[Any] | None:
        """For each column, an array of numbers or a list of cells."""
        types = [(str(place), object if place in as_text else float) for place in self._places]
        try:
            table = np.loadtxt(lines, types, comments=None, delimiter=self._delimiter, quotechar='"', ndmin=1)
        except ValueError:
            return None
        if len(table) != len(lines):
            return None
        return [table[str(place)].tolist() if place in as_text else table[str(place)] for place in self._places]

    def _has_other_rows(self, columns: Sequence[Any], text: str) -> bool:
        """Whether a row is blank, a comment or the header again. Those start with a cell that is no number."""
        first, header = columns[0], self._builder.layout.header or [""]
        if not isinstance(first, list):
            return False
        starts = {"", " ", header[0]}
        suspects = [row for row, cell in enumerate(first) if cell in starts]
        if "#" in text or "//" in text or "---" in text:
            # A name such as #7 is data wherever there are numbers beside it.
            named = 0 not in self._builder.layout.numeric and not all(isinstance(cells, list) for cells in columns)
            opening = ("# ", "#\t", "#\n") if named else ("#", "//", "---")
            suspects += [row for row, cell in enumerate(first) if (cell.lstrip() + "\n").startswith(opening)]
        rows = ([str(cells[row]).strip() for cells in columns] for row in suspects)
        return any(cells == header or not self._builder.is_data(cells) for cells in rows)

    def add(self, lines: list[str], first: int) -> bool:
        """Whether it could. If not, nothing was added."""
        text = "".join(lines)
        if not self._usable or text.isspace() or any(mark in text for mark in self._odd) or lines[-1].count('"') % 2:
            return False
        # csv skips the spaces before a quotation, and numpy does not.
        if self._delimiter and '"' in text and self._spaced_quote.search("\n" + text):
            return False
        self._as_text |= {
            place
            for place, column in enumerate(self._builder.columns)
            if isinstance(column, Numbers) and column.spelled_rows
        }
        plain = self._parse(lines, self._as_text)
        if plain and _loses_spellings(plain, text):
            plain = None
        columns = plain or self._parse(lines, self._places)
        if columns is None or self._has_other_rows(columns, text):
            return False
        self._builder.add_columns(columns, range(first, first + len(lines)))
        if plain is None:
            # A column with gaps will have more, and trying it as plain numbers each time would be wasted.
            added = (column.values[-len(lines) :] for column in self._builder.columns)
            self._as_text |= {place for place, values in enumerate(added) if np.isnan(values).any()}
        return True
