"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.builder import Builder, with_second_try
from explorer.io.tables.contents import Contents
from explorer.io.tables.doubts import quoted
from explorer.io.tables.layout import Row, find_layout
from explorer.io.tables.limits import MOST_BYTES, check_bytes, check_shape
from explorer.io.tables.numbers import is_number
from explorer.model.reading import Reading
from explorer.model.words import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_DAMAGED = "It is not a table, or it is a workbook that is damaged or locked with a password."
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_CHUNK = 1 << 18
_BLOCK_CELLS = 20_000


def _unpacked_size(letters: bytes, row: bytes) -> int:
    """Of a sheet that reaches this cell. The parser takes 32 bytes for every cell, empty or not."""
    columns: int = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    return 32 * columns * int(row)


def _check_sheet(sheet: IO[bytes]) -> None:
    text = sheet.read(_CHUNK)
    if (extent := _EXTENT.search(text)) and _unpacked_size(*extent.groups()) <= MOST_BYTES:
        return
    # The stated extent is optional, and includes cells that are only formatted.
    letters, row = b"A", b"1"
    while text:
        checkpoint()
        if cells := _FILLED_CELL.findall(text):
            letters = max({letters, *(cell[0] for cell in cells)}, key=lambda name: (len(name), name))
            row = max(row, cells[-1][1], key=int)
            check_bytes(_unpacked_size(letters, row))
        more = sheet.read(_CHUNK)
        text = more and text[-200:] + more


def _check_unpacked(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(entry.file_size for entry in archive.infolist()))
            for name in archive.namelist():
                if "worksheets/" in name and name.endswith(".xml"):
                    with archive.open(name) as sheet:
                        _check_sheet(sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, OSError):
        raise InputError(_DAMAGED) from None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:
        # The parser is written in Rust, whose panics are no Exception.
        raise InputError(_DAMAGED) from None


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).strip()
    text = repr(cell).removesuffix(".0")
    # A stored 1.234 is certain, so it must not look like a thousand.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _blocks(sheet: "CalamineSheet") -> Iterator[list[Row]]:
    if not sheet.height:
        return
    rows = enumerate(sheet.iter_rows(), 1)
    while block := list(islice(rows, max(200, _BLOCK_CELLS // sheet.width))):
        checkpoint(min(1, block[0][0] / sheet.height))
        yield [Row(line, [_text(cell) for cell in cells]) for line, cells in block]


def _head(sheet: "CalamineSheet") -> list[Row]:
    return next((rows for rows in _blocks(sheet) if any(any(row.cells) for row in rows)), [])


def _chosen(book: "CalamineWorkbook", names: list[str], asked: str | None) -> "CalamineSheet":
    """The sheet of that name or number; by default the first with a table of numbers, since covers come first."""
    if asked is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        if asked not in names and asked not in by_number:
            raise InputError(f"There is no sheet {quoted(asked)}. The sheets are {listed(names, 12)}.")
        names = [asked if asked in names else by_number[asked]]
    best = None
    for name in names:
        with _refusing_damage():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        counts = [sum(map(is_number, row.cells)) for row in _head(sheet)]
        merit = (sum(count > 1 for count in counts) > 1, sum(counts), len(counts))
        if merit[0]:
            return sheet
        if best is None or merit > best[0]:
            best = merit, sheet
    if best is None:
        raise InputError("It is empty: there are no sheets.")
    return best[1]


def _read_sheet(sheet: "CalamineSheet", reading: Reading, words: set[int]) -> Contents:
    head = _head(sheet)
    builder = Builder(find_layout(head, reading.header), head, replace(reading, separator=None), words, sheet.height)
    for rows in _blocks(sheet):
        builder.add_rows(rows)
    return builder.finish()


def read_workbook(path: Path, reading: Reading, *, zipped: bool) -> Contents:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if zipped:
        _check_unpacked(path)
    # Given a path, the parser would go by its extension, which may be wrong.
    with path.open("rb") as file, _refusing_damage():
        book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    sheet = _chosen(book, names, reading.sheet)
    check_shape(sheet.height, sheet.width)
    contents = with_second_try(partial(_read_sheet, sheet, reading))
    return replace(contents, found=replace(contents.found, sheet=sheet.name), sheets=tuple(names))
