"""The dashes or crosses that a printed table of distances has in place of its zeros."""

from collections.abc import Mapping, Sequence

from explorer.io.tables.layout import Row, is_blank
from explorer.io.tables.numbers import is_number

_MOST_TITLES, _ROWS_LOOKED_AT = 3, 30


def crossed_out_diagonal(rows: Sequence[Row]) -> dict[str, int]:
    """The column of each name, if the rows are named as the columns are, and one sign stands wherever they meet."""
    table = [row.cells for row in rows[: _MOST_TITLES + 2 * _ROWS_LOOKED_AT] if not is_blank(row.cells)]
    for index, header in enumerate(table[: _MOST_TITLES + 1]):
        places = {name: place for place, name in enumerate(header) if place and name}
        below = table[index + 1 :][: min(len(places), _ROWS_LOOKED_AT)]
        if len(below) < 3 or not all(places.get(cells[0], len(cells)) < len(cells) for cells in below):
            continue
        sign, *others = {cells[places[cells[0]]] for cells in below}
        if not others and not is_number(sign) and any(is_number(cell) for cells in below for cell in cells[1:]):
            return places
    return {}


def with_zeros(rows: Sequence[Row], diagonal: Mapping[str, int]) -> Sequence[Row]:
    def zeroed(cells: list[str]) -> list[str]:
        place = diagonal.get(cells[0], len(cells)) if cells else 0
        if place >= len(cells) or is_number(cells[place]) or cells[place] in diagonal:
            return cells
        return [*cells[:place], "0", *cells[place + 1 :]]

    return [Row(line, zeroed(cells)) for line, cells in rows] if diagonal else rows
