"""Deciding whether 1,234 is a fraction or a thousand."""

from collections.abc import Mapping, Sequence

from explorer.io.tables.ambiguity import Ambiguity
from explorer.io.tables.layout import Row, column_of
from explorer.io.tables.numbers import marks_shown, read_number


def _looks_grouped(cells: Sequence[str], either: Sequence[str]) -> bool:
    """Whole numbers beside them, or mostly round values: fractions with three decimals show neither."""
    round_ones = sum(cell.endswith("00") for cell in either)
    return 2 * round_ones > len(either) or any(cell.lstrip("-").isdecimal() and len(cell) > 1 for cell in cells)


def _by_custom(cells: Sequence[str], either: Sequence[str], separator: str | None) -> set[str]:
    """The usual meaning where nothing in the table proves one; empty if both are usual."""
    grouped = _looks_grouped(cells, either)
    if not any("," in cell for cell in either):
        return set() if separator == "semicolon" else {"point"}
    if separator == "semicolon":
        return set() if grouped else {"comma"}
    return {"point"} if grouped else set()


def find_decimals(rows: Sequence[Row], names: Mapping[int, str], separator: str | None) -> dict[int, str]:
    """The decimal mark of each column of numbers: what its own cells prove, or else the other columns' cells."""
    columns = {place: column_of(rows, place) for place in names}
    shown = {place: marks_shown(dict.fromkeys(cells)) for place, cells in columns.items()}
    elsewhere = {mark for proved, _ in shown.values() for mark in proved}
    decided = {}
    for place, (proved, either) in shown.items():
        marks = proved or elsewhere or (_by_custom(columns[place], either, separator) if either else set())
        if not proved and separator == "comma" and marks == {"comma"} and any("." in cell for cell in either):
            # Between commas a point is nearly always decimal, whatever a quoted "1,5" elsewhere suggests.
            marks = set()
        if either and len(marks) != 1:
            cell = either[0]
            line = next(line for line, cells in rows if cells[place : place + 1] == [cell])
            point, comma = (f"{read_number(cell, mark):.15g}" for mark in ("point", "comma"))
            raise Ambiguity(
                f'"{cell}" on line {line}, in column "{names[place]}", could mean {point} or {comma}.',
                "Give the decimal mark with --decimal point or --decimal comma.",
                {f"It is {point}": {"decimal": "point"}, f"It is {comma}": {"decimal": "comma"}},
            )
        decided[place] = next(iter(marks)) if len(marks) == 1 else ""
    usual = "comma" if "comma" in decided.values() and "point" not in decided.values() else "point"
    return {place: mark or usual for place, mark in decided.items()}
