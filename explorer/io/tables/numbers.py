"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from explorer.core.arrays import Floats


def _in_any_case(*words: str) -> frozenset[str]:
    return frozenset(form for word in words for form in (word, word.lower(), word.upper(), word.title()))


MISSING = _in_any_case("", "NA", "N/A", "NaN", "?", "#N/A", "<NA>", "Inf", "-Inf", "+Inf", "Infinity", "-Infinity")
# Among numbers these mean "no value" too, but among words they may be real answers.
NO_NUMBER = MISSING | _in_any_case(
    "null", "none", "nil", "missing", "n.a.", "n.a", "n.d.", "\\N", "-nan", ".", "..", "...", "-", "--", "–", "—",
    "∞", "-∞", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!",
)  # fmt: skip

_AS_NAN = dict.fromkeys(NO_NUMBER, "nan")
_PLAIN_SIGNS = str.maketrans(
    "−–‐‑－\xa0\u202f\u2009’０１２３４５６７８９．，＋", "-----   '0123456789.,+", "\u200b\u200e\ufeff"
)
_UNIT = r"(?:[$€£¥₹%]|US\$|R\$|USD|EUR|GBP|CHF)"
_DRESSED = re.compile(rf"'?([-+]?) ?(?:{_UNIT} ?)?([-+]?)([\d.,][\d.,' ]*?)([eEdD][-+]?\d+)?(-?) ?{_UNIT}?", re.ASCII)
_MARKS = (("point", ".", ","), ("comma", ",", "."))
_DIGITS = {
    # Thousands come in threes, or in twos and then three as in India.
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{group}' ])(?:\d{{2,3}}\2)*\d{{3}})(?:[{point}](\d*))?")
    for mark, point, group in _MARKS
}
# For each decimal mark, the mark that groups thousands, and any use of it that is not the plainest.
_GROUPING = {
    mark: (
        group,
        re.compile(rf"[{group}](?:(?!\d{{3}}(?!\d))|(?<!\d.)|(?<=\d{{4}}.)|(?<=0.)(?<!\d0.))|[{point}]\d*[{group}]"),
    )
    for mark, point, group in _MARKS
}


def _read_as(cell: str, decimal: str) -> float | None:
    cell = cell.translate(_PLAIN_SIGNS)
    owed = cell.startswith("(") and cell.endswith(")")
    dressed = _DRESSED.fullmatch(cell[1:-1] if owed else cell) if len(cell) < 400 else None
    if not dressed or not (digits := _DIGITS[decimal].fullmatch(dressed[3])):
        return None
    whole, fraction = digits[1].replace(digits[2] or " ", ""), digits[3] or ""
    signs = dressed[1] + dressed[2] + dressed[5] + "-" * owed
    if len(signs) > 1 or not (whole or fraction) or (dressed[4] and dressed[4][0] in "dD" and not fraction):
        return None
    return float(f"{signs}{whole}.{fraction}e{(dressed[4] or 'e0')[1:]}")


def read_number(cell: str, decimal: str = "point") -> float | None:
    """None for a word. `decimal` only decides a cell such as 1,234, which can be read both ways."""
    value = _read_as(cell, decimal)
    return _read_as(cell, "comma" if decimal == "point" else "point") if value is None else value


def is_number(cell: str) -> bool:
    return (cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdecimal()) or read_number(cell) is not None


def is_word(cell: str) -> bool:
    return cell not in NO_NUMBER and not is_number(cell)


def marks_shown(cells: Iterable[str]) -> tuple[set[str], list[str]]:
    """The decimal marks that these cells prove, and the cells that could have either."""
    proved, either = set(), []
    for cell in cells:
        if "," in cell or "." in cell:
            point, comma = _read_as(cell, "point"), _read_as(cell, "comma")
            if point is not None and comma is not None:
                either.append(cell)
            elif point is not None or comma is not None:
                proved.add("point" if comma is None else "comma")
    return proved, either


def read_numbers(cells: Sequence[str], decimal: str) -> tuple[Floats, list[int]]:
    """The values, with NaN for gaps and words, and the places of the words."""
    text = "\n".join(map(_AS_NAN.get, cells, cells))
    group, irregular = _GROUPING[decimal]
    # float() would take 1_2 for 12.
    if "_" not in text and not (group in text and irregular.search(text)):
        with suppress(ValueError):
            plain = text.replace(group, "").replace(",", ".").split("\n")
            return np.array(plain, dtype=float).reshape(len(cells)), []
    known = {cell: math.nan if cell.strip() in NO_NUMBER else read_number(cell.strip(), decimal) for cell in set(cells)}
    words = [place for place, cell in enumerate(cells) if known[cell] is None]
    return np.array([known[cell] for cell in cells], dtype=float), words
