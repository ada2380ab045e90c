"""Finding the table among the first rows of a file: its header, its width and its columns of numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from explorer.core.errors import InputError
from explorer.io.tables.contents import NO_ROWS
from explorer.io.tables.diagonal import crossed_out_diagonal, with_zeros
from explorer.io.tables.layout import (
    Row,
    TableLayout,
    column_of,
    filled,
    is_blank,
    is_comment,
    is_year,
    number_columns,
    usual_width,
)
from explorer.io.tables.limits import check_shape
from explorer.io.tables.numbers import is_gap, is_number, is_word, read_number

_UNIT = re.compile(
    r"|[(\[].*[)\]]|[kcmµμn]?(?:m|g|s|l|L|V|A|W|Hz|Pa)[23²³]?(?:/\w+)?|%|-|°\w?|[$€£]|min|h|years?|units?"
)
_LOOKED_AT = 200


def _rises_evenly(years: Sequence[str]) -> bool:
    return len({int(later) - int(earlier) for earlier, later in pairwise(years)}) <= 1


class _Head:
    """The first rows, and the questions that find the header among them."""

    def __init__(self, rows: Sequence[Row], spaced: bool) -> None:
        rows = [row for row in rows[: 10 * _LOOKED_AT] if not is_blank(row.cells)]
        self.comments = [row for row in rows if is_comment(row.cells)]
        plain = [row for row in rows if not is_comment(row.cells)]
        # A first column of colors or ranks makes every row look like a comment.
        self.rows = (plain if any(any(map(is_number, row.cells)) for row in plain) else rows)[:_LOOKED_AT]
        if not self.rows:
            raise InputError(NO_ROWS)
        self.spaced = spaced
        self.width = usual_width([row.cells for row in self.rows])
        check_shape(0, self.width)
        self.numeric = number_columns([row for row in self.rows if 2 * len(row.cells) > self.width], self.width)

    def _among_numbers(self, cells: Sequence[str]) -> list[str]:
        return [cell for place, cell in enumerate(cells) if place in self.numeric and not is_gap(cell)]

    def could_name(self, cells: Sequence[str]) -> bool:
        """It has words where the numbers go, and is more than a title in one cell."""
        over = self._among_numbers(cells if len(cells) >= self.width else ["", *cells])
        words = sum(map(is_word, over))
        wide = filled(cells) >= min(2, self.width) or (len(cells) == self.width == 2 and not cells[0])
        return wide and words > 0 and (2 * words > len(over) or all(c.isdecimal() or is_word(c) for c in over))

    def _is_full_header(self, cells: Sequence[str]) -> bool:
        full = len(cells) == self.width and all(cells[1:])
        return full and self.could_name(cells) and not any(map(is_number, cells))

    def _is_fact(self, index: int) -> bool:
        """A row such as "Points,150" comes before the header, and is narrower or set off by a blank line."""
        cells = self.rows[index].cells
        narrow = filled(cells) <= min(2, self.width - 1)
        # The very last row cannot be a header, since nothing follows it.
        for before, row in pairwise(self.rows[:-1][index : index + 12]):
            set_off = row.line > before.line + 1 and is_word(cells[0])
            names = filled(row.cells) >= max(2, self.width - 1) and all(is_word(cell) for cell in row.cells if cell)
            if names and (narrow or set_off):
                return True
        return False

    def first_data(self) -> int:
        named = False
        for index, (_, cells) in enumerate(self.rows):
            named = named or self._is_full_header(cells)
            if not any(map(is_number, self._among_numbers(cells))) or (self.spaced and len(cells) != self.width):
                continue
            # Under a header, a row of numbers and words is data with a slip in it.
            if (named or not self.could_name(cells)) and not (self._is_fact(index) and not (named and self.width > 2)):
                return index
        return len(self.rows)

    def names_are_numbers(self, index: int) -> bool:
        """The 0, 1, 2 that pandas writes, or the numbered points of a distance matrix."""
        cells, below = self.rows[index].cells, self.rows[index + 1 :]
        labeled = not cells[0].isdecimal()
        names = cells[labeled:]
        if cells == ["", "0"]:
            return all(column_of(below, 0))
        if len(names) < 2 or not below or not all(name.isdecimal() and len(name) < 10 for name in names):
            return False
        diagonal = [row.cells[labeled + place :][:1] for place, row in enumerate(below)]
        # Of a large matrix, only the first rows have been read.
        square = min(len(names), 30) <= len(below) <= len(names)
        if square and all(cell and abs(read_number(cell[0]) or 0) < 1e-6 and not is_word(cell[0]) for cell in diagonal):
            return not labeled or not cells[0] or names == column_of(below, 0)
        values = [int(name) for name in names]
        body = [cell for row in below for cell in row.cells[labeled:] if is_number(cell)]
        if values != list(range(len(values))):
            return False
        return not cells[0] or (len(below) >= 5 and not any(cell.lstrip("-").isdecimal() for cell in body))

    def names_are_years(self, index: int) -> bool:
        """Its only numbers are years, and the columns under them hold something else."""
        cells = self.rows[index].cells
        places = [place for place, cell in enumerate(cells) if is_number(cell)]
        if not places or not all(is_year(cells[place]) for place in places):
            return False
        years = [int(year) for year in dict.fromkeys(cells[place] for place in places)]
        steps = [later - earlier for earlier, later in pairwise(years)]
        in_order = all(0 < step <= 100 for step in steps) or all(-100 <= step < 0 for step in steps)
        body = [cell for place in places[:50] for cell in column_of(self.rows[index + 1 :], place) if not is_gap(cell)]
        alike = sum(map(is_year, body))
        if len(years) == 1 or not in_order:
            return len(body) >= 5 and not any(1000 <= (read_number(cell) or 0) <= 3000 for cell in body)
        # Incomes can look like years, but no row of them rises in even steps.
        even = len(years) > 3 and len(set(steps)) == 1
        below = [row.cells for row in self.rows[index + 1 : index + 4]]
        also_even = all(_rises_evenly([cell for cell in cells if is_year(cell)]) for cells in below)
        return 2 * alike < len(body) or (even and (alike < len(body) or not also_even))

    def numbered_names(self) -> Row | None:
        """R's header is one cell short. Numbers in it are years, or the first column again in a distance matrix."""
        first, *below = self.rows
        labels = column_of(below, 0)
        short = len(first.cells) == self.width - 1 >= 2 and len(labels) >= 2
        return first if short and (first.cells[: len(labels)] == labels or all(map(is_year, first.cells))) else None

    def names_count_columns(self, index: int) -> bool:
        """Its only numbers are 1, 2, 3…, as over samples or weeks, and too many or too unlike the data for chance."""
        rows = self.rows[index : index + 6]
        own, *below = ([cell for cell in row.cells if is_number(cell)] for row in rows)
        counting = {str(number) for number in range(1, len(own) + 1)}
        if len(own) < 3 or set(own) != counting or len(below) < 2 or set(below[0]) == counting:
            return False
        fractions = not any(cell.lstrip("-").isdecimal() for cells in below for cell in cells)
        return len(own) >= 8 or (fractions and is_word(rows[0].cells[0]))

    def joined_with_row_above(self, names: Row) -> tuple[Row, list[int]]:
        """Headings merged over two rows name their columns together. Also returns the lines that they take."""
        by_line = {row.line: row for row in self.rows}
        under = by_line.get(names.line + 1)
        if under and filled(under.cells) < filled(names.cells) and self.could_name(under.cells):
            is_units = all(map(_UNIT.fullmatch, under.cells))
            names = names if is_units or any(map(is_number, under.cells)) else under
        upper = by_line.get(names.line - 1)
        if upper is None or filled(upper.cells) < 2 or len(upper.cells) > len(names.cells):
            return names, [names.line]
        repeats, group, cells = Counter(names.cells), "", []
        for above, own in zip_longest(upper.cells, names.cells, fillvalue=""):
            group = above or group
            cells.append(f"{group} {own}".strip() if own and repeats[own] > 1 else own or above)
        return Row(names.line, cells), [names.line] if cells == names.cells else [upper.line, names.line]

    def header_above(self, index: int) -> tuple[Row | None, int]:
        """The row of names above the first row of data, and the last line before the data."""
        above = [row for row in self.rows[:index] if self.could_name(row.cells)]
        if self.spaced:
            # Any sentence of the right length looks like names, so only the nearest rows count.
            near = [row for row in self.rows[max(0, index - 2) : index - 1] if not any(map(is_number, row.cells))]
            near += self.rows[index - 1 : index]
            fitting = [row for row in above if row in near and self.width - 1 <= len(row.cells) <= self.width]
        else:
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
        return last, last.line if self.spaced else above[-1].line

    def _commented_header(self, index: int) -> tuple[Row | None, int]:
        """numpy.savetxt writes the names after a #, and a column of ranks may be called #."""
        line = self.rows[index].line
        if above := [row for row in self.comments if row.line < line]:
            row = above[-1]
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


def _find_header(head: _Head, wanted: bool | None) -> tuple[Row | None, int]:
    """The row of names, and the last line before the data."""
    index = head.first_data()
    if names := head.numbered_names():
        last = names.line
    elif index == len(head.rows):
        names = head.header_of_words()
        last = names.line if names else 0
    else:
        names, last = head.header_above(index)
        # A title, or a heading over several years, is not their header.
        outnamed = names is None or filled(names.cells) < filled(head.rows[index].cells)
        numbered = names is None and (head.names_are_numbers(index) or head.names_count_columns(index))
        if numbered or (outnamed and head.names_are_years(index)):
            names, last = head.rows[index], head.rows[index].line
    if wanted and names is None:
        first = next(row for row in head.rows if row.line > last)
        return first, first.line
    return (None, names.line - 1) if names and wanted is False else (names, last)


def find_layout(rows: Sequence[Row], header: bool | None, spaced: bool = False) -> TableLayout:
    """header: whether there is one, if the user has said. spaced: titles, too, fall into cells at their spaces."""
    diagonal = crossed_out_diagonal(rows)
    head = _Head(with_zeros(rows, diagonal), spaced)
    names, last = _find_header(head, header)
    header_lines = [names.line] if names else []
    if names and not spaced:
        names, header_lines = head.joined_with_row_above(names)
        last = max(last, names.line)
    cells = None
    if names:
        cells = ["", *names.cells] if head.lacks_corner(names) else names.cells
    if cells and not spaced and not cells[0] and not cells[-1]:
        cells += [""] * (head.width - len(cells))
    width = len(cells) if cells else head.width
    check_shape(0, width)
    above = tuple(row.line for row in head.rows if row.line <= last and row.line not in header_lines)
    numeric = number_columns([row for row in head.rows if row.line > last], width)
    return TableLayout(cells, width, last + 1, numeric, above, diagonal=diagonal)
