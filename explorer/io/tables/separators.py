"""Splitting lines into cells, and finding out what separates them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import Ambiguity
from explorer.io.tables.layout import Row, is_blank, is_comment, usual_width
from explorer.io.tables.numbers import is_gap, is_number, is_word
from explorer.model.reading import SEPARATORS

_REMARK = re.compile(r'(?<=\d)[ \t]+# [^"]*$')
_WIDE_GAP = re.compile(r"[ \t]{2,}")


def _records(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    # A quotation mark in a comment opens nothing.
    lines = (line.replace('"', "") if line.startswith("# ") else line for line in lines)
    mark = SEPARATORS[separator]
    if separator == "spaces":
        lines = (_REMARK.sub("", line).replace("\t", " ").strip() for line in lines)
    elif separator == "aligned":
        lines, mark = (_WIDE_GAP.sub("\t", line.strip()) for line in lines), "\t"
    return csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)


def split_rows(lines: list[str], first: int, separator: str, rest: Iterable[str] = ()) -> list[Row]:
    """The rows that start in `lines`, which are numbered from `first`.

    If the last one has a quoted line break, `lines` grows from `rest` until it ends.
    """
    if not lines:
        return []
    count, taken, rows = len(lines), 0, []

    def counted_lines() -> Iterator[str]:
        nonlocal taken
        for taken, line in enumerate(chain(islice(lines, count), rest), 1):
            if taken > count:
                lines.append(line)
            yield line

    start = 0
    try:
        for cells in _records(counted_lines(), separator):
            if taken > start + 1:
                # Only a well-formed quotation may run over a line's end; a stray mark would swallow rows.
                list(_records(lines[start:taken], separator, strict=True))
            rows.append(Row(first + start, [cell.strip() for cell in cells]))
            if (start := taken) >= count:
                break
    except csv.Error:
        fault = "a quotation mark that is not closed" if '"' in lines[start] else "a cell too long for a table"
        raise InputError(f"There is {fault} on line {first + start}.") from None
    return rows


def _fit(lines: Sequence[str], separator: str) -> tuple[float, float]:
    """The share of rows that it splits alike, and the share of their cells that are numbers."""
    rows = []
    with suppress(csv.Error):
        for record in _records(lines, separator):
            if not is_blank(cells := [cell.strip() for cell in record]):
                rows.append(cells)
    rows = [cells for cells in rows if not is_comment(cells)] or rows
    if not rows or (width := usual_width(rows)) < 2:
        return 0, 0
    alike = [cells for cells in rows if len(cells) == width]
    known = [cell for cells in alike[-20:] for cell in cells[:50] if not is_gap(cell)]
    return len(alike) / len(rows), sum(map(is_number, known)) / max(1, len(known))


def _is_one_column(lines: Sequence[str], pasted: bool) -> bool:
    """Lines such as 1,5 are one number under a single name, and usually two without."""
    (_, top), *body = [(number, text) for number, line in enumerate(lines, 1) if (text := line.strip())]
    cells = [text for _, text in body if not is_gap(text)]
    if not cells or not all(map(is_number, cells)) or not any("," in cell for cell in cells):
        return False
    if is_word(top):
        return not any(mark in top for mark in ",;\t")
    if pasted or not all("," in cell for cell in cells):
        line, cell = next((number, text) for number, text in body if "," in text)
        raise Ambiguity(
            f'"{cell}" on line {line} could be one number or two.',
            "Use --separator tab for one, or --separator comma for two.",
            {"One number": {"separator": "tab"}, "Two numbers": {"separator": "comma"}},
        )
    return False


def find_separator(lines: Sequence[str], pasted: bool) -> str:
    """The one that gives rows of equal length with the most numbers. A single column is said to have tabs."""
    lines = lines[:200]
    text = "".join(lines)
    if not text.strip() or _is_one_column(lines, pasted):
        return "tab"
    fits = {name: _fit(lines, name) for name, mark in SEPARATORS.items() if mark in text or name == "spaces"}
    if "\t\t" in text and 0 < fits["tab"][0] < _fit(lines, "aligned")[0] == 1:
        return "aligned"
    tabbed = "tab" in fits and fits["tab"][0] >= min(0.8, fits["spaces"][0]) and fits["tab"][1]
    if tabbed or any(fits.get(name, (0, 0))[0] == 1 > fits["spaces"][0] for name in ("tab", "semicolon", "comma")):
        # The spaces are then inside cells. They would also split at tabs, and close up the empty cells.
        fits = {name: fit for name, fit in fits.items() if name not in ("spaces", "aligned")}
    # Numbers count for more than even rows, which titles and notes upset. A tie goes to the earlier separator.
    best = max(fits, key=lambda name: fits[name][0] * (0.2 + fits[name][1]))
    if fits.get("aligned", (0, 0))[0] > fits[best][0] and best == "spaces":
        return "aligned"
    return best if fits[best][0] else "tab"
