"""The cells of a small table of words, as they were typed. The table reader goes by numbers, which it may lack."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from explorer.core.errors import InputError
from explorer.io.tables.files import whole_text
from explorer.io.tables.foreign import WORKBOOK_SIGNATURES, refuse_foreign
from explorer.io.tables.workbooks import cells_of_sheets

_MOST_BYTES = 10_000_000
_LINES_LOOKED_AT = 50


def _separator(lines: list[str]) -> str:
    """A comma can be part of a name, so it parts cells only where most lines have no other mark."""
    lines = [line for line in lines if line.strip()]
    if lines and "\t" in lines[0]:
        return "\t"
    return next((mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ",")


def cells_of_text(text: str) -> Iterator[list[str]]:
    """Spaces around the cells are kept."""
    separator = _separator(text.split("\n", _LINES_LOOKED_AT)[:_LINES_LOOKED_AT])
    try:
        yield from list(csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True))
    except csv.Error:
        # The quotation marks are then part of the words, as around a nickname.
        yield from (line.split(separator) for line in text.splitlines())


def tables_in(path: Path, sheet: str | None = None, encoding: str | None = None) -> Iterable[Iterable[list[str]]]:
    """The rows of each sheet of a workbook, or those of a text file."""
    if path.exists() and not path.is_file():
        raise InputError("It is not a file.")
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"It is larger than the limit of {_MOST_BYTES // 10**6} MB.")
    with path.open("rb") as file:
        start = file.read(32)
    refuse_foreign(path, start)
    if start.startswith(WORKBOOK_SIGNATURES):
        return cells_of_sheets(path, sheet, zipped=start.startswith(b"PK"))
    return [cells_of_text(whole_text(path, encoding))]
