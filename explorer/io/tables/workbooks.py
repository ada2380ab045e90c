"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING
from xml.parsers import expat

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.builder import Builder, with_second_try
from explorer.io.tables.contents import Contents, sheet_named
from explorer.io.tables.headers import find_layout
from explorer.io.tables.layout import Row
from explorer.io.tables.limits import MOST_BYTES, check_bytes, check_shape
from explorer.io.tables.numbers import Stored, is_number
from explorer.model.reading import Reading

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_DAMAGED = "It is not a table, or it is a workbook that is damaged or locked with a password."
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_CHUNK = 1 << 18
_BLOCK_CELLS = 20_000

# The first and last (row, column) of each merged range, from 0.
Merges = Sequence[tuple[tuple[int, int], tuple[int, int]]]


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


def _checked_members(path: Path) -> list[str]:
    """The names in the archive, unless it unpacks to too much."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(entry.file_size for entry in archive.infolist()))
            for name in archive.namelist():
                if "worksheets/" in name and name.endswith(".xml"):
                    with archive.open(name) as sheet:
                        _check_sheet(sheet)
            return archive.namelist()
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


def _open_document_merges(path: Path, sheet: str) -> Merges:
    """The parser gives those of Excel's formats only."""
    merges, on_sheet, row, next_row, column = [], False, 0, 0, 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal on_sheet, row, next_row, column
        if tag == "table:table":
            on_sheet, next_row = attributes.get("table:name") == sheet, 0
        elif tag == "table:table-row":
            row, next_row, column = next_row, next_row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if on_sheet and (rows := attributes.get("table:number-rows-spanned")):
                merges.append(((row, column), (row + int(rows) - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = visit
    with _refusing_damage(), zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).strip()
    # A long id is written out, as it was typed.
    return Stored(f"{Decimal(repr(cell)):f}" if 1e16 <= abs(cell) < 1e21 else repr(cell).removesuffix(".0"))


def _rows(sheet: "CalamineSheet", merges: Merges) -> Iterator[Row]:
    """A cell that is merged over several rows counts in each of them."""
    first_column = sheet.start[1] if sheet.start else 0
    last_rows: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in merges:
        if bottom > top and 0 <= left - first_column < sheet.width:
            last_rows[top][left - first_column] = bottom
    merged: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = [_text(value) for value in values]
        merged = {place: (bottom, text) for place, (bottom, text) in merged.items() if row <= bottom}
        if any(cells):
            for place, (_, text) in merged.items():
                cells[place] = cells[place] or text
        merged |= {place: (bottom, cells[place]) for place, bottom in last_rows.get(row, {}).items()}
        yield Row(row + 1, cells)


def _blocks(sheet: "CalamineSheet", merges: Merges) -> Iterator[list[Row]]:
    if not sheet.height:
        return
    rows = _rows(sheet, merges)
    while block := list(islice(rows, max(200, _BLOCK_CELLS // sheet.width))):
        checkpoint(min(1, block[0][0] / sheet.height))
        yield block


def _head(sheet: "CalamineSheet", merges: Merges = ()) -> list[Row]:
    return next((rows for rows in _blocks(sheet, merges) if any(any(row.cells) for row in rows)), [])


def _asked_for(names: list[str], asked: str | None) -> list[str]:
    return names if asked is None else [sheet_named(asked, names, "sheet")]


def _chosen(book: "CalamineWorkbook", names: list[str], *, load_merged_cells: bool) -> "CalamineSheet":
    """The first with a table of numbers, since covers come first."""
    best = None
    for name in names:
        with _refusing_damage():
            sheet = book.get_sheet_by_name(name, load_merged_cells=load_merged_cells)
        counts = [sum(map(is_number, row.cells)) for row in _head(sheet)]
        merit = (sum(count > 1 for count in counts) > 1, sum(counts), len(counts))
        if merit[0]:
            return sheet
        if best is None or merit > best[0]:
            best = merit, sheet
    if best is None:
        raise InputError("It is empty: there are no sheets.")
    return best[1]


def _read_sheet(sheet: "CalamineSheet", merges: Merges, reading: Reading, words: set[int]) -> Contents:
    head = _head(sheet, merges)
    layout = replace(find_layout(head, reading.header), line_word="sheet row")
    builder = Builder(layout, head, replace(reading, separator=None), words, sheet.height)
    for rows in _blocks(sheet, merges):
        builder.add_rows(rows)
    return builder.finish()


def _opened(path: Path, zipped: bool) -> tuple["CalamineWorkbook", list[str], bool]:
    """The book, the names of its sheets with the hidden ones last, and whether it is an OpenDocument."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    is_open_document = zipped and "content.xml" in _checked_members(path)
    # Given a path, the parser would go by its extension, which may be wrong.
    with path.open("rb") as file, _refusing_damage():
        book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    return book, names, is_open_document


def cells_of_sheets(path: Path, asked: str | None, *, zipped: bool) -> Iterator[Iterator[list[str]]]:
    """The rows of each sheet, as text."""
    book, names, _ = _opened(path, zipped)
    for name in _asked_for(names, asked):
        with _refusing_damage():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        yield (row.cells for rows in _blocks(sheet, ()) for row in rows)


def read_workbook(path: Path, reading: Reading, *, zipped: bool) -> Contents:
    book, names, is_open_document = _opened(path, zipped)
    sheet = _chosen(book, _asked_for(names, reading.sheet), load_merged_cells=not is_open_document)
    check_shape(sheet.height, sheet.width)
    merges = _open_document_merges(path, sheet.name) if is_open_document else sheet.merged_cell_ranges
    contents = with_second_try(partial(_read_sheet, sheet, merges, reading))
    return replace(contents, found=replace(contents.found, sheet=sheet.name), sheets=tuple(names))
