"""Cells that are typed or pasted into a table."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.core.typed_numbers import parse_number, split_numbers, typed_number
from explorer.io.tables.ambiguity import quoted
from explorer.io.tables.columns import Numbers, gaps_among
from explorer.io.tables.numbers import Stored, is_gap, is_number, is_word, marks_shown
from explorer.model.table import Column

# Spreadsheets, and copies from the table, put an apostrophe before text that would be taken for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


class NotANumber(InputError):
    def __init__(self, text: str, column: str) -> None:
        super().__init__(f"{quoted(text)} is not a number, and column {quoted(column)} holds numbers.")
        self.column = column


def is_typed_number(cell: str) -> bool:
    return is_number(cell) or parse_number(cell) is not None


def is_typed_word(cell: str) -> bool:
    return is_word(cell) and parse_number(cell) is None


def _numbers(column: Column, cells: Sequence[str]) -> Column:
    """A column of only these cells. They are read as a file's are, and may also be fractions or roots."""
    distinct = dict.fromkeys(cells)
    fractions = {cell: parse_number(cell) for cell in distinct if is_word(cell)}
    if word := next((cell for cell, value in fractions.items() if value is None), None):
        raise NotANumber(word, column.name)
    checkpoint()
    proved, either = marks_shown(distinct)
    if len(proved) != 1:
        for cell in either:
            # This refuses 1,234, since no other cell tells what its comma means.
            typed_number(re.sub(r"[^\d.,]", "", cell))
    numbers = Numbers("comma" if proved == {"comma"} else "point", verbatim=column.kind == "id")
    numbers.add([Stored(repr(fractions[cell])) if cell in fractions else cell for cell in cells], range(len(cells)))
    read = numbers.column(column.name)
    for place in np.flatnonzero(np.isnan(read.values)).tolist():
        if not is_gap(cells[place]):
            raise InputError(f"{quoted(cells[place])} is too large a number.")
    return read


def _with_words(column: Column, rows: Ints, words: Sequence[str]) -> Column:
    codes = {word: code for code, word in enumerate(column.levels or ())}
    values = np.array([codes.setdefault(word, len(codes)) if word else np.nan for word in words], dtype=float)
    return replace(column, levels=tuple(codes)).with_values(rows, values).without_unused_words()


def _with_spellings(column: Column, rows: Ints, texts: Sequence[str]) -> Column:
    if not any(texts):
        return column
    spellings = column.spellings or Column(column.name, "category", np.full(len(column.values), np.nan), ())
    return replace(column, spellings=_with_words(spellings, rows, texts))


def with_typed_cells(column: Column, rows: Ints, cells: Sequence[str]) -> Column:
    if column.levels is None:
        read = _numbers(column, cells)
        spellings = read.spellings.written(slice(None)) if read.spellings else ()
        return _with_spellings(column.with_values(rows, read.values), rows, spellings)
    gaps = gaps_among(column.levels)
    column = _with_words(column, rows, ["" if cell in gaps else cell for cell in cells])
    return _with_spellings(column, rows, [cell if cell in gaps else "" for cell in cells])


def _split_line(line: str) -> list[str] | None:
    """Numbers, perhaps after a name. None for anything else, which may be a phrase."""
    cells = [line] if is_typed_number(line) else split_numbers(line)
    return cells if all(map(is_typed_number, cells[1:])) else None


def pasted_block(text: str) -> list[list[str]]:
    """Rows of cells, parted by tabs as a spreadsheet copies them, or else lines of numbers parted in any usual way."""
    try:
        rows = list(csv.reader(io.StringIO(text.rstrip("\r\n"), newline=""), csv.excel_tab))
    except csv.Error as error:
        raise InputError(f"Cannot read the pasted cells: {error}.") from None
    rows = [[_FORMULA_GUARD.sub("", cell.strip()) for cell in row] or [""] for row in rows]
    if any(len(row) > 1 for row in rows):
        return rows
    checkpoint()
    split = [_split_line(cell) for (cell,) in rows]
    # With one number after each word, the lines may be names such as "Store 12".
    if all(split) and any(len(row) > 2 or (len(row) == 2 and is_typed_number(row[0])) for row in split if row):
        return [row for row in split if row]
    return rows
