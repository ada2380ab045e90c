"""Distance matrices that are no rectangle of cells: triangles, PHYLIP's files, and what R prints."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, TextIO

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.progress import checkpoint
from explorer.io.tables.columns import number_column
from explorer.io.tables.contents import Contents
from explorer.io.tables.decimals import find_decimals
from explorer.io.tables.layout import Row, TableLayout
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import is_number, read_numbers
from explorer.model.dissimilarity import ROUNDING
from explorer.model.reading import SEPARATORS, Reading
from explorer.model.table import Column

_MOST_LINES = 200_000
_MOST_TITLES = 3
_PHYLIP_NAME_WIDTH = 10
_WIDEST_NAME = 60
_QUOTED_OR_BARE = re.compile(r'"[^"]*"|\S+')
# R's names for the rows and columns of a matrix that has none: [1,] and [,1].
_R_INDEX = re.compile(r" *\[(\d+),\]|\[,(\d+)\]")


class _MatrixRows(NamedTuple):
    """names: of the rows, if they have any. header: the cells above them.

    counted: the file states that there are as many points as rows.
    """

    names: list[str]
    distances: list[Floats]
    header: Sequence[str] = ()
    counted: bool = False


def _lines(file: TextIO) -> Iterator[str]:
    """Without blank lines, comments, R's prompts and the marks that R Markdown puts before output."""
    file.seek(0)
    lines = (line.removeprefix("## ").removeprefix("#> ") for line in file)
    return (line.rstrip() for line in lines if line.strip().strip(",;") and not line.startswith(("#", "> ")))


def _separator(lines: Sequence[str]) -> str | None:
    text = "\n".join(lines)
    return next((mark for mark in "\t;," if mark in _R_INDEX.sub("", text)), None)


def _cells(line: str, separator: str | None) -> list[str]:
    """Those that are not empty."""
    if separator is None:
        return [cell.strip('"') for cell in _QUOTED_OR_BARE.findall(line)] if '"' in line else line.split()
    return [text for cell in next(csv.reader([line], delimiter=separator)) if (text := cell.strip())]


def _numbers(cells: Sequence[str], decimal: str) -> Floats | None:
    checkpoint()
    values, words = read_numbers(cells, decimal)
    return None if words else values


def _split_at_words(line: str, separator: str | None) -> tuple[str, list[str]]:
    """The name is the first cell, and between spaces, all up to the last word."""
    first, *rest = _cells(line, separator) or [""]
    words = [place + 1 for place, cell in enumerate(rest[:8]) if separator is None and not is_number(cell)]
    end = max(words, default=0)
    return " ".join([first, *rest[:end]]), rest[end:]


def _splittings(lines: Sequence[str], separator: str | None) -> Iterator[Iterable[tuple[str, list[str]]]]:
    """Ways to part each line into a name and cells. Only its alignment shows that "Fiat 128" is a name."""
    yield (_split_at_words(line, separator) for line in lines)
    if separator is None:
        for width in range(1, _WIDEST_NAME):
            if width == _PHYLIP_NAME_WIDTH or not any(line[width : width + 1].strip() for line in lines):
                yield ((line[:width].strip(), line[width:].split()) for line in lines)


def _named_rows(
    lines: Sequence[str], separator: str | None, decimal: str, count: int | None = None
) -> Iterator[_MatrixRows]:
    """A name that comes again continues its row, as in each block that R prints."""
    for splitting in _splittings(lines, separator):
        rows: dict[str, list[Floats]] = {}
        for name, cells in splitting:
            only_numbers = " " in name and all(map(is_number, name.split()))
            if not name or only_numbers or (values := _numbers(cells, decimal)) is None:
                break
            rows.setdefault(name, []).append(values)
        else:
            if count in (None, len(rows)):
                yield _MatrixRows(list(rows), [np.concatenate(parts) for parts in rows.values()])


def _as_phylip(lines: list[str], decimal: str) -> Iterator[_MatrixRows]:
    """The number of points, and then a row for each, which may go on over more lines."""
    count, *body = lines
    separator = "\t" if any("\t" in line for line in body) else None
    named = [not is_number(line.split()[0]) for line in body]
    if sum(named) != int(count):
        named = [len(body) == int(count) or not line[0].isspace() for line in body]
    starts = [place for place, is_start in enumerate(named) if is_start]
    rows = [(separator or " ").join(body[start:end]) for start, end in pairwise([*starts, len(body)])]
    for found in _named_rows(rows, separator, decimal, int(count)):
        yield found._replace(counted=True)


def _as_printed_by_r(lines: list[str], decimal: str) -> Iterator[_MatrixRows]:
    """Blocks of columns, each under an indented line of their names."""
    lines = [_R_INDEX.sub(lambda found: (found[1] or found[2]).ljust(len(found[0])), line) for line in lines]
    header = [cell for line in lines if line[0].isspace() for cell in line.split()]
    for rows in _named_rows([line for line in lines if not line[0].isspace()], None, decimal):
        yield rows._replace(header=header)


def _as_triangle(lines: list[str], separator: str | None, decimal: str) -> Iterator[_MatrixRows]:
    """With or without a header, and with or without names for the rows."""
    for header, body in (([], lines), (_cells(lines[0], separator), lines[1:])):
        distances = []
        for line in body:
            if (values := _numbers(_cells(line, separator), decimal)) is None:
                break
            distances.append(values)
        else:
            yield _MatrixRows([], distances, header)
        for rows in _named_rows(body, separator, decimal, len(body)):
            yield rows._replace(header=header)


def _before(names: Sequence[str], header: Sequence[str]) -> str | None:
    """The header's words before these names, or None if it does not end with them."""
    words, own = " ".join(header).split(), " ".join(names).split()
    return " ".join(words[: -len(own)]) if words[-len(own) :] == own else None


def _with_empty_row(rows: _MatrixRows, *, lower: bool) -> _MatrixRows | None:
    """Without its diagonal, a triangle has no row for its first or last point, whose name only the header gives."""
    names, header = rows.names, rows.header
    name: str | None = "1" if lower else str(len(rows.distances) + 1)
    if header and names:
        words, own = " ".join(header).split(), " ".join(names[1:]).split()
        last = " ".join(words[len(own) :]) if words[: len(own)] == own else None
        name = (_before(names, header) or _before(names[:-1], header)) if lower else last
    if not name or (header and not names and len(header) != len(rows.distances) + 1):
        return None
    distances = [np.zeros(0), *rows.distances] if lower else [*rows.distances, np.zeros(0)]
    if not names:
        return _MatrixRows([], distances, header)
    return _MatrixRows([name, *names] if lower else [*names, name], distances)


def _square(rows: _MatrixRows, *, certain: bool) -> tuple[Sequence[str], Floats] | None:
    """The names and the (n, n) distances, if the rows' lengths are those of a matrix or of one half of it.

    certain: the file is no ordinary table with gaps, so it needs no zeros or matching names to prove it.
    """
    count, lengths = len(rows.distances), [len(values) for values in rows.distances]
    # Any matrix has a row nearly as long as it has rows.
    if count < 2 or max(lengths) < count - 1:
        return None
    check_shape(count, count)
    lower, upper = np.tri(count, dtype=bool), np.tri(count, dtype=bool).T
    diagonal = np.eye(count, dtype=bool)
    below, above, off_diagonal = ~upper, ~lower, ~diagonal
    shapes = (lower, upper, lower | upper, below, above, off_diagonal)
    given = next((shape for shape in shapes if shape.sum(axis=1).tolist() == lengths), None)
    if given is None:
        return None
    values = np.full((count, count), np.nan)
    values[given] = np.concatenate(rows.distances)
    if given is below and count > 2 and not values.diagonal(-1).any():
        # Those zeros are the diagonal, and the empty first row is a title.
        return None
    named_alike = bool(rows.names and rows.header) and _before(rows.names, rows.header) is not None
    if (np.abs(values.diagonal()) > ROUNDING * np.nan_to_num(values).max()).any():
        lacks_diagonal = (given is lower or given is upper) and not rows.counted
        longer = _with_empty_row(rows, lower=given is lower) if lacks_diagonal else None
        return _square(longer, certain=True) if longer and (certain or rows.header) else None
    if rows.header and not (named_alike or (not rows.names and len(rows.header) == count)):
        return None
    if not (certain or named_alike or given[0, 0]):
        return None
    np.fill_diagonal(values, 0)
    if given is off_diagonal and not np.allclose(values, values.T):
        return None
    names = rows.names or rows.header or [str(number) for number in range(1, count + 1)]
    return names, np.where(given | diagonal, values, values.T)


def _is_staircase(head: Sequence[str], separator: str | None) -> bool:
    """Each line has one more cell than the one before, or one less. A header may come first."""
    if len(head) < 3:
        return False
    for counts in (
        [len(_cells(line, separator)) for line in head],
        [len(_split_at_words(line, separator)[1]) for line in head],
    ):
        if {later - earlier for earlier, later in pairwise(counts[1:])} in ({1}, {-1}):
            return True
    return False


def _candidates(file: TextIO, decimal: str) -> Iterator[tuple[_MatrixRows, bool]]:
    """The first lines tell which forms are worth trying, so an ordinary table is not read twice."""
    head = list(islice(_lines(file), 6))
    if len(head) < 3:
        return
    separator = _separator(head[1:])
    if head[0].strip().isdecimal() and len(head[0]) < 20 and not all(is_number(line.strip()) for line in head):
        yield from ((rows, True) for rows in _as_phylip(list(_lines(file)), decimal))
    if separator is None and head[0][0] == " " and (head[1][0] != " " or _R_INDEX.match(head[1])):
        yield from ((rows, False) for rows in _as_printed_by_r(list(_lines(file)), decimal))
    for titles in range(_MOST_TITLES + 1):
        if _is_staircase(list(islice(_lines(file), titles, titles + 6)), separator):
            lines = list(_lines(file))[titles:]
            # Among a few lines of equal length, gaps can make a staircase by chance.
            striking = separator is None or len(lines) > 4 or len({ln.count(separator) for ln in lines}) == len(lines)
            for rows in _as_triangle(lines, separator, decimal):
                yield rows, striking and not (rows.header or titles)


def _find(file: TextIO, decimal: str) -> tuple[Sequence[str], Floats] | None:
    squares = (_square(rows, certain=certain) for rows, certain in _candidates(file, decimal))
    try:
        return next(filter(None, squares), None)
    except csv.Error:
        return None


def _decimal(file: TextIO) -> str:
    """All the distances share one decimal mark, as the cells of a column do."""
    separator = _separator(list(islice(_lines(file), 1, 6)))
    file.seek(0)
    lines = enumerate(islice(file, 50), 1)
    cells = [Row(number, [cell]) for number, line in lines for cell in _cells(line.strip(), separator)[:50]]
    separator_name = next((name for name, mark in SEPARATORS.items() if mark == separator), None)
    return find_decimals([row for row in cells if is_number(row.cells[0])], {0: "distances"}, separator_name)[0]


def read_matrix(file: TextIO, line_count: int, reading: Reading) -> Contents | None:
    """A table of the points' names and a full square of distances. None if the text is in none of these forms."""
    found = _find(file, "point") if line_count <= _MOST_LINES else None
    if found and (reading.decimal or _decimal(file)) == "comma":
        found = _find(file, "comma")
    if found is None:
        return None
    points, values = found
    corner, *names = TableLayout(["", *points], len(points) + 1, 1, frozenset()).names()
    columns = [number_column(name, distances) for name, distances in zip(names, values.T, strict=True)]
    return Contents((Column.of_words(corner, names, "id"), *columns), Reading())
