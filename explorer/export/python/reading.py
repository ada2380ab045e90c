"""The pandas call that gives a table's columns from its file.

Our reader understands more files than pandas does, and a table may have been edited since. So the file is split into
cells as pandas would split it, and a call is offered only if those cells are the table's.
"""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import checkpoint
from explorer.labs.shared.code import Code, Raw, assignment, call, literal
from explorer.model.picture import CHANNELS, Picture
from explorer.model.reading import DECIMALS, SEPARATORS, Reading
from explorer.model.table import Column, Table

_PANDAS_GAPS = {
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA",
    "NULL", "NaN", "None", "n/a", "nan", "null",
}  # fmt: skip
_NUMBER = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *", re.ASCII)
_PLAIN_SIGNS = re.compile(r"[-+.0-9eE ]*")
_CELLS_AT_ONCE = 50_000
_MOST_GAP_SPELLINGS = 10
# Titles, notes and declarations may stand above the rows.
_MOST_ROWS_ABOVE, _MOST_CELLS_ABOVE = 2_000, 1_000_000
_PROBED_ROWS = 20
# The usual parser of pandas is exact up to this many digits.
_SURE_DIGITS = 15


class FileReading(NamedTuple):
    """columns: those that `table` has after `code`."""

    code: Code
    columns: tuple[str, ...]


@dataclass(frozen=True)
class _Source:
    """function, options: the pandas call that splits the file as `rows` does.

    strips: a column of numbers may be read as text, and stripped of signs such as € and %.
    """

    path: Path
    found: Reading
    function: str
    options: dict[str, Any]
    strips: bool = False

    @property
    def dressing(self) -> str:
        """A pattern for whatever in a cell is not its number."""
        return f"[^-0-9{self.options.get('decimal', '.')}]"

    def rows(self) -> Iterator[list[str]]:
        """A blank line is an empty list."""
        if self.function == "pd.read_excel":
            yield from _sheet_rows(self.path, self.options["sheet_name"], DECIMALS[self.found.decimal or "point"])
            return
        encoding, separator = self.options.get("encoding", "utf-8-sig"), self.options.get("sep", ",")
        with self.path.open(encoding=encoding, newline="") as file:
            if separator == r"\s+":
                lines = (line.replace("\t", " ").strip(" \r\n") for line in file)
                yield from csv.reader(lines, delimiter=" ", skipinitialspace=True)
            else:
                yield from csv.reader(file, delimiter=separator, skipinitialspace="skipinitialspace" in self.options)


def _sheet_rows(path: Path, sheet: str, decimal: str) -> Iterator[list[str]]:
    from python_calamine import CalamineWorkbook

    def text(cell: object) -> str:
        return repr(cell).removesuffix(".0").replace(".", decimal) if isinstance(cell, float) else str(cell)

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
    return (list(map(text, row)) for row in cells)


def _sources(path: Path, found: Reading) -> Iterator[_Source]:
    """The ways to try, the plainest first."""
    options: dict[str, Any] = {"decimal": ","} if found.decimal == "comma" else {}
    ways: list[dict[str, Any]] = [{}, {"thousands": "." if found.decimal == "comma" else ","}]
    if found.sheet and found.header is not None:
        function, options = "pd.read_excel", {"sheet_name": found.sheet, "engine": "calamine"} | options
    elif found.encoding:
        function, separator = "pd.read_csv", SEPARATORS[found.separator or "comma"]
        options |= {} if separator == "," else {"sep": r"\s+" if separator.startswith(" ") else separator}
        options |= {} if found.encoding == "utf-8" else {"encoding": found.encoding}
        ways.append({"skipinitialspace": True})
    else:
        return
    for way in ways:
        yield _Source(path, found, function, options | way)
    if function == "pd.read_csv":
        yield _Source(path, found, function, options, strips=True)


@dataclass
class _Comparison:
    """Of one column with the file's cells. gaps: how the file spells them. is_long: a number has many digits.

    fits_plain, fits_stripped: every number so far is right as it is written, and when it is stripped.
    """

    column: Column
    source: _Source
    gaps: set[str] = field(default_factory=set)
    is_long: bool = False
    fits_plain: bool = True
    fits_stripped: bool = True

    def _number(self, cell: str) -> float | None:
        options = self.source.options
        decimal, plain = options.get("decimal", "."), cell.replace(options.get("thousands", ""), "")
        if (decimal != "." and "." in plain) or not _NUMBER.fullmatch(plain := plain.replace(decimal, ".")):
            return None
        self.is_long |= len(plain) > _SURE_DIGITS
        return float(plain)

    def matches(self, row: int, cell: str) -> bool:
        value, levels = float(self.column.values[row]), self.column.levels
        if math.isnan(value):
            self.gaps.add(cell)
            return len(self.gaps) <= _MOST_GAP_SPELLINGS and cell not in (levels or ())
        if levels is not None:
            return cell == levels[int(value)]
        source = self.source
        self.fits_plain &= self._number(cell) == value
        self.fits_stripped &= source.strips and self._number(re.sub(source.dressing, "", cell)) == value
        return self.fits_plain or self.fits_stripped

    def matches_all(self, first: int, cells: Sequence[str]) -> bool:
        """The cells from row `first` on. Plain numbers, which nearly all are, are compared together."""
        values = self.column.values[first : first + len(cells)]
        doubtful: Sequence[int] = range(len(cells))
        has_signs = self.source.strips or self.source.options.keys() & {"decimal", "thousands"}
        if self.column.levels is None and not has_signs:
            present = ~np.isnan(values)
            numbers = list(compress(cells, present.tolist()))
            if _are_plainly(numbers, values[present]):
                self.is_long |= max(map(len, numbers), default=0) > _SURE_DIGITS
                doubtful = np.flatnonzero(~present).tolist()
        return all(self.matches(first + place, cells[place]) for place in doubtful)


def _are_plainly(cells: list[str], values: Floats) -> bool:
    # float() takes more spellings than pandas does, such as 1_2.
    if not _PLAIN_SIGNS.fullmatch("".join(cells)):
        return False
    try:
        return np.array_equal(np.array(cells, dtype=float), values)
    except ValueError:
        return False


def _places(source: _Source, table: Table, own: dict[str, int], rows: list[list[str]]) -> dict[str, int] | None:
    """Where each column is in the file, if these are its first rows. The reader may have left out empty columns.

    own: where each is in the table, in that order.
    """
    width, extra, after, places = len(rows[0]), len(rows[0]) - len(table.columns), 0, {}
    for name in own:
        for place in range(max(after, own[name] + min(extra, 0)), min(width, own[name] + max(extra, 0) + 1)):
            comparison = _Comparison(table[name], source)
            if all(len(cells) == width and comparison.matches(row, cells[place]) for row, cells in enumerate(rows)):
                places[name], after = place, place + 1
                break
        else:
            return None
    return places


def _first_row(source: _Source, table: Table, names: Sequence[str]) -> tuple[list[list[str]], dict[str, int]] | None:
    """The file's rows above the table's first, and the place of each column."""
    wanted = set(names)
    own = {name: place for place, name in enumerate(table.names()) if name in wanted}
    top = list(islice(source.rows(), min(_MOST_ROWS_ABOVE, _MOST_CELLS_ABOVE // len(table.columns))))
    for start in range(1 if source.found.header else 0, len(top)):
        checkpoint()
        rows = list(islice(filter(None, top[start:]), min(len(table), _PROBED_ROWS)))
        if top[start] and (places := _places(source, table, own, rows)):
            return top[:start], places
    return None


def _compared(
    source: _Source, table: Table, start: int, places: dict[str, int]
) -> tuple[list[_Comparison], bool] | None:
    """Every cell. Also says whether more rows follow, such as totals or notes."""
    comparisons = [_Comparison(table[name], source) for name in places]
    rows, count, width = filter(None, islice(source.rows(), start, None)), 0, 0
    while block := list(islice(rows, min(len(table) - count, 64 + _CELLS_AT_ONCE // len(table.columns)))):
        checkpoint(count / len(table))
        width = width or len(block[0])
        if any(len(cells) != width for cells in block):
            return None
        pairs = zip(comparisons, places.values(), strict=True)
        if not all(comparison.matches_all(count, [cells[place] for cells in block]) for comparison, place in pairs):
            return None
        count += len(block)
    return (comparisons, next(rows, None) is not None) if count == len(table) else None


def _cell_options(source: _Source, comparisons: list[_Comparison]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    categories = [each.column for each in comparisons if each.column.levels is not None]
    if texts := [each.column.name for each in comparisons if each.column.levels is not None or not each.fits_plain]:
        options["dtype"] = dict.fromkeys(texts, Raw("str"))
    has_odd_gaps = any(each.gaps - _PANDAS_GAPS for each in comparisons)
    if has_odd_gaps or any(_PANDAS_GAPS.intersection(column.levels or ()) for column in categories):
        options["na_values"] = {each.column.name: sorted(each.gaps) for each in comparisons if each.gaps}
        options["keep_default_na"] = False
    if source.function == "pd.read_csv" and any(each.is_long for each in comparisons):
        options["float_precision"] = "round_trip"
    return options


def _stripping(source: _Source, comparisons: list[_Comparison]) -> str:
    names = [each.column.name for each in comparisons if not each.fits_plain]
    if not names:
        return ""
    points = ".str.replace(',', '.')" if "decimal" in source.options else ""
    return (
        "# These numbers are written with signs or spaces.\n"
        f"for name in {literal(names)}:\n"
        f"    digits = table[name].str.replace({literal(source.dressing)}, '', regex=True)\n"
        f"    table[name] = digits{points}.astype(float)"
    )


def _reading_from(source: _Source, table: Table, names: Sequence[str]) -> FileReading | None:
    if not (first := _first_row(source, table, names)):
        return None
    above, places = first
    if not (compared := _compared(source, table, len(above), places)):
        return None
    comparisons, has_more = compared
    columns, options = table.names(), dict(source.options)
    options |= {"nrows": len(table)} if has_more else {}
    is_plain = above == [list(columns)] and all(columns[place] == name for name, place in places.items())
    if not is_plain or len(next(filter(None, islice(source.rows(), 1, None)))) != len(columns):
        columns = tuple(places)
        options |= {"skiprows": len(above)} if above else {}
        options |= {"header": None, "usecols": list(places.values()), "names": columns}
    read = call(source.function, str(source.path), **options, **_cell_options(source, comparisons))
    needs = "# Reading a workbook needs the package python-calamine." if "engine" in options else ""
    return FileReading(Code.of(needs, assignment("table", read), _stripping(source, comparisons)), columns)


def _array_reading(path: Path, table: Table, names: Sequence[str]) -> FileReading | None:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    if array.dtype.kind not in "biuf" or array.size != len(table) * len(table.columns):
        return None
    values = dict(zip(table.names(), array.reshape(len(table), -1).T, strict=True))
    if not all(table[n].levels is None and np.array_equal(values[n], table[n].values, equal_nan=True) for n in names):
        return None
    read = call("pd.DataFrame", call("np.load", str(path)), columns=table.names(), dtype=Raw("float"))
    return FileReading(Code.of(assignment("table", read)), table.names())


def _picture_reading(path: Path, table: Table, picture: Picture) -> FileReading | None:
    from PIL import Image, ImageOps

    if picture.size != picture.original or table.names() != CHANNELS:
        return None
    with Image.open(path) as image:
        pixels = np.reshape(np.asarray(ImageOps.exif_transpose(image).convert("RGBA")), (-1, 4))
    if not np.array_equal(pixels[pixels[:, 3] > 0, :3].T, [column.values for column in table.columns]):
        return None
    code = Code.of(
        f"with {call('Image.open', str(path))} as image:\n"
        "    pixels = np.reshape(ImageOps.exif_transpose(image).convert('RGBA'), (-1, 4))",
        assignment(
            "table", call("pd.DataFrame", Raw("pixels[pixels[:, 3] > 0, :3]"), columns=CHANNELS, dtype=Raw("float"))
        ),
        imports=["from PIL import Image, ImageOps"],
    )
    return FileReading(code, CHANNELS)


def reading_of(table: Table, names: Sequence[str]) -> FileReading | None:
    """None if no call gives these columns as they now are."""
    from python_calamine import CalamineError

    if table.origin is None or not isinstance(table.origin.source, Path):
        return None
    path = table.origin.source.absolute()
    try:
        if table.picture:
            return _picture_reading(path, table, table.picture)
        if path.suffix.lower() == ".npy":
            return _array_reading(path, table, names)
        readings = (_reading_from(source, table, names) for source in _sources(path, table.origin.found))
        return next(filter(None, readings), None)
    except (OSError, ValueError, EOFError, csv.Error, CalamineError):
        # The file has gone, or has changed since it was opened.
        return None
