"""Rows of cells, and where the table lies among them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.core.progress import checkpoint
from explorer.io.tables.numbers import is_gap, is_number
from explorer.model.reading import ColumnKind
from explorer.model.words import free_name

_RULE = re.compile(r"(?=.*[-=_]{3})[-=+|:_ ]*")


class Row(NamedTuple):
    """line: where it starts in the file, from 1. cells: without the spaces around them."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class TableLayout:
    """header: the cells that name the columns, if any do. start: the first line that may hold data.

    numeric: the places of the columns of numbers. above: the lines of titles, units and the like.
    declared: the kinds that the file itself gives its columns, by their place. classes: the place of its class.
    only_data: the format leaves no room for comments, totals or notes among the rows.
    diagonal: in a matrix of distances whose diagonal is crossed out, its place in the row of each name.
    line_word: what messages call a line.
    """

    header: list[str] | None
    width: int
    start: int
    numeric: frozenset[int]
    above: tuple[int, ...] = ()
    declared: dict[int, ColumnKind] = field(default_factory=dict)
    classes: int | None = None
    only_data: bool = False
    diagonal: Mapping[str, int] = field(default_factory=dict)
    line_word: str = "line"

    def names(self) -> list[str]:
        """Distinct, and never empty."""
        names: dict[str, None] = {}
        copies: Counter[str] = Counter()
        for place, cell in enumerate(self.header or [""] * self.width):
            stem = " ".join(cell.split()) or ("row" if self.header and not place else str(place + 1))
            # Counted, or thousands of equal headings would each try all the numbers before theirs.
            copies[stem] += 1
            names[free_name(stem, names.__contains__, first=max(2, copies[stem]))] = None
        return list(names)


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a line drawn with dashes."""
    return not any(cells) or (cells[0][:1] in "-=+|:_" and bool(_RULE.fullmatch("|".join(cells))))


def is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "//")) and not is_gap(cells[0])


def is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and 1500 <= int(cell) <= 2200


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest length among the rows that hold a number, since titles and notes seldom do."""
    counts = Counter(map(len, [cells for cells in rows if any(map(is_number, cells))] or rows))
    return max(counts, key=lambda width: counts[width] * min(width, 2))


def column_of(rows: Sequence[Row], place: int) -> list[str]:
    return [cells[place] for _, cells in rows if place < len(cells)]


def number_columns(rows: Sequence[Row], width: int) -> frozenset[int]:
    """Those with a number, and no more words than numbers after the first."""
    found = set()
    for place in range(width):
        checkpoint()
        cells = [is_number(cell) for cell in column_of(rows, place) if not is_gap(cell)]
        if True in cells and 2 * sum(cells) >= len(cells) - cells.index(True):
            found.add(place)
    return frozenset(found)
