"""Finding the table among the first rows of a file: its header, its width and its columns of numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import NO_NUMBER, is_number, is_word, read_number
from explorer.model.reading import ColumnKind

_RULE = re.compile(r"(?=.*[-=_]{3})[-=+|:_ ]*")
_UNIT = re.compile(
    r"|[(\[].*[)\]]|[kcmµμn]?(?:m|g|s|l|L|V|A|W|Hz|Pa)[23²³]?(?:/\w+)?|%|-|°\w?|[$€£]|min|h|years?|units?"
)
_LOOKED_AT = 200


class Row(NamedTuple):
    """line: where it starts in the file, from 1. cells: without the spaces around them."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Layout:
    """header: the cells that name the columns, if any do. start: the first line that may hold data.

    declared: the kinds that the file itself gives its columns, by their place.
    """

    header: list[str] | None
    width: int
    start: int
    numeric: frozenset[int]
    declared: dict[int, ColumnKind] = field(default_factory=dict)

    def names(self) -> list[str]:
        """Distinct, and never empty."""
        names: dict[str, None] = {}
        for place, cell in enumerate(self.header or [""] * self.width):
            name = stem = " ".join(cell.split()) or ("row" if self.header and not place else str(place + 1))
            copy = 1
            while name in names:
                copy += 1
                name = f"{stem} ({copy})"
            names[name] = None
        return list(names)


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a line drawn with dashes."""
    return not any(cells) or (cells[0][:1] in "-=+|:_" and bool(_RULE.fullmatch("|".join(cells))))


def is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "//")) and cells[0] not in NO_NUMBER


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
        cells = [is_number(cell) for cell in column_of(rows, place) if cell not in NO_NUMBER]
        if True in cells and 2 * sum(cells) >= len(cells) - cells.index(True):
            found.add(place)
    return frozenset(found)


class _Head:
    """The first rows, and the questions that find the header among them."""

    def __init__(self, rows: Sequence[Row], spaced: bool) -> None:
        rows = [row for row in rows[: 10 * _LOOKED_AT] if not is_blank(row.cells)]
        self.comments = [row for row in rows if is_comment(row.cells)]
        plain = [row for row in rows if not is_comment(row.cells)]
        # A first column of colors or ranks makes every row look like a comment.
        self.rows = (plain if any(any(map(is_number, row.cells)) for row in plain) else rows)[:_LOOKED_AT]
        if not self.rows:
            raise InputError("It is empty: there are no rows of data.")
        self.spaced = spaced
        self.width = usual_width([row.cells for row in self.rows])
        check_shape(0, self.width)
        self.numeric = number_columns([row for row in self.rows if 2 * len(row.cells) > self.width], self.width)

    def _among_numbers(self, cells: Sequence[str]) -> list[str]:
        return [cell for place, cell in enumerate(cells) if place in self.numeric and cell not in NO_NUMBER]

    def could_name(self, cells: Sequence[str]) -> bool:
        """It has words where the numbers go, and is more than a title in one cell."""
        over = self._among_numbers(cells if len(cells) >= self.width else ["", *cells])
        words = sum(map(is_word, over))
        wide = filled(cells) >= min(2, self.width) or (len(cells) == self.width == 2 and not cells[0])
        return wide and words > 0 and (2 * words > len(over) or all(c.isdecimal() or is_word(c) for c in over))

    def first_data(self) -> int:
        for index, (line, cells) in enumerate(self.rows):
            over = self._among_numbers(cells)
            if not any(map(is_number, over)) or self.could_name(cells) or (self.spaced and len(cells) != self.width):
                continue
            # Facts such as "Points,150" are followed by the header, and are narrower or set off by a blank line.
            later = pairwise(self.rows[index : index + 12])
            narrow = filled(cells) < self.width and filled(cells) <= 2
            if not any(
                (narrow or (row.line > before.line + 1 and row.line - line < 12 and is_word(cells[0])))
                and row.cells not in [above.cells for above in self.rows[:index]]
                and filled(row.cells) >= max(2, self.width - 1)
                and all(is_word(cell) for cell in row.cells if cell)
                and not any(self.could_name(above.cells) and len(above.cells) == filled(above.cells) == self.width
                            for above in self.rows[:index])
                for before, row in later
            ):  # fmt: skip
                return index
        return len(self.rows)

    def names_are_numbers(self, index: int) -> bool:
        """Years, the 0, 1, 2 that pandas writes, or the numbered points of a distance matrix."""
        cells, below = self.rows[index].cells, self.rows[index + 1 :]
        labeled = not cells[0].isdecimal()
        names = cells[labeled:]
        if cells == ["", "0"]:
            return all(column_of(below, 0))
        if len(names) < 2 or not below or not all(name.isdecimal() and len(name) < 10 for name in names):
            return False
        diagonal = [row.cells[labeled + place :][:1] for place, row in enumerate(below)]
        if min(len(names), _LOOKED_AT - 1) == len(below) and all(
            cell and read_number(cell[0]) == 0 for cell in diagonal
        ):
            return not labeled or not cells[0] or names == column_of(below, 0)
        values = [int(name) for name in names]
        body = [cell for row in below for cell in row.cells[labeled:] if is_number(cell)]
        if all(1900 <= a < b <= 2100 for a, b in pairwise(values)):
            return not any(1800 <= (read_number(cell) or 0) <= 2200 and cell.isdecimal() for cell in body)
        if values != list(range(len(values))):
            return False
        return not cells[0] or (len(below) >= 5 and not any(cell.lstrip("-").isdecimal() for cell in body))

    def header_above(self, index: int) -> tuple[Row | None, int]:
        """The row of names above the first row of data, and the last line before the data."""
        above = [row for row in self.rows[:index] if self.could_name(row.cells)]
        fitting = [row for row in above if self.width - 1 <= len(row.cells) <= self.width]
        if not self.spaced:
            fullest = min(self.width, max((filled(row.cells) for row in above), default=0))
            fitting = [row for row in above if filled(row.cells) >= fullest - 1]
        if not fitting:
            return self._commented_header(index)
        *earlier, last = fitting
        # A dash is the unit of a pure number.
        under = [row for row in self.rows[:index] if row.line == last.line + 1]
        if under and "-" in under[0].cells and all(map(_UNIT.fullmatch, under[0].cells)):
            return last, under[0].line
        if earlier and all(_UNIT.fullmatch(cell) for cell in self._among_numbers(last.cells)):
            twice = filled(earlier[-1].cells) >= filled(last.cells) and earlier[-1].line + 1 == last.line
            return (earlier[-1] if twice else last), last.line
        return last, above[-1].line if not self.spaced else last.line

    def _commented_header(self, index: int) -> tuple[Row | None, int]:
        """numpy.savetxt writes the names after a #, and a column of ranks may be called #."""
        line = self.rows[index].line
        for row in [row for row in self.comments if row.line < line][-1:]:
            bare = [row.cells[0].lstrip("#/ "), *row.cells[1:]]
            cells = bare[1:] if self.spaced and not bare[0] else [bare[0] or "#", *bare[1:]]
            if len(cells) == self.width > 1 and self.could_name(cells):
                return Row(row.line, cells), row.line
        return None, line - 1

    def header_of_words(self) -> Row | None:
        """Without numbers to go by, names are the first full row, unless they come again in their columns."""
        most = max(filled(row.cells) for row in self.rows)
        first, *rest = [row for row in self.rows if filled(row.cells) >= max(most - 1, min(most, 2))]
        again = sum(cell in column_of(rest, place) for place, cell in enumerate(first.cells))
        return None if 2 * again > len(first.cells) else first

    def lacks_corner(self, header: Row) -> bool:
        """R gives its row names no heading, which leaves the header one cell short."""
        below = [row for row in self.rows if row.line > header.line and len(row.cells) == self.width]
        first = column_of(below, 0)
        return (
            len(header.cells) == self.width - 1
            and len(set(first)) == len(first)
            and all(cell.isdecimal() or is_word(cell) for cell in first)
            and any(row.cells[-1] for row in below)
        )


def find_layout(rows: Sequence[Row], header: bool | None, spaced: bool = False) -> Layout:
    """header: whether there is one, if the user has said. spaced: titles, too, fall into cells at their spaces."""
    head = _Head(rows, spaced)
    index = head.first_data()
    names: Row | None
    if index == len(head.rows):
        names = head.header_of_words()
        last = names.line if names else 0
    elif head.names_are_numbers(index) and not head.header_above(index)[0]:
        names, last = head.rows[index], head.rows[index].line
    else:
        names, last = head.header_above(index)
    if header and names is None:
        first = next(row for row in head.rows if row.line > last)
        names, last = first, first.line
    elif header is False and names:
        names, last = None, names.line - 1
    cells = names and ([""] * head.lacks_corner(names) + names.cells)
    below = [row for row in head.rows if row.line > last]
    if cells and not spaced and not any(cells[:1]) and not cells[-1]:
        cells += [""] * (head.width - len(cells))
    width = len(cells) if cells else head.width
    check_shape(0, width)
    return Layout(cells, width, last + 1, number_columns(below, width))
