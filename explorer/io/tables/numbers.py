"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from explorer.core.arrays import Floats


def _in_any_case(*words: str) -> frozenset[str]:
    return frozenset(form for word in words for form in (word, word.lower(), word.upper(), word.title()))


# Na is an element, and Nan a name.
MISSING = _in_any_case(
    "", "NA", "N/A", "NaN", "?", "~", "#N/A", "<NA>", "Inf", "-Inf", "+Inf", "Infinity", "-Infinity"
) - {"Na", "Nan"}  # fmt: skip
# Among numbers these mean "no value" too, but among words they may be real answers.
_NO_NUMBER = MISSING | _in_any_case(
    "null", "none", "nil", "missing", "n.a.", "n.a", "n.d.", "\\N", "-nan", ".", "..", "...", "-", "--", "–", "—",
    ":", "∞", "-∞", "na", "nan", "#NV", "#YOK", "#PUUTTUU", "#HIÁNYZIK", "#NENÍ_K_DISPOZICI",
)  # fmt: skip
# A spreadsheet's errors in any language, such as #DIV/0!, #WERT!, #¿NOMBRE? and #N/D, and a cell that was too narrow.
_ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^a-z]{1,20}[!?]|#[^\W\d]/[^\W\d]|#{3,}|(?:Err|Fehler):5\d\d")

_AS_NAN = dict.fromkeys(_NO_NUMBER, "nan")
_PLAIN_SIGNS = str.maketrans(
    "−–‐‑－\xa0\u202f\u2009’０１２３４５６７８９．，＋", "-----   '0123456789.,+", "\u200b\u200e\ufeff"
)
_UNIT = r"(?:[$€£¥₹₽₺%]|US\$|R\$|USD|EUR|GBP|CHF|zł|Kč|kr\.?)"
_DRESSED = re.compile(rf"'?([-+]?) ?(?:{_UNIT} *)?([-+]?)([\d.,][\d.,' ]*?)([eEdD][-+]?\d+)?(-?) ?{_UNIT}?", re.ASCII)
_LOSS = re.compile(rf"(?:{_UNIT} *)?\((.*)\)")
# The accounting format shows zero as a dash beside the currency.
_ACCOUNTING_ZERO = re.compile(rf"{_UNIT} *-+|-+ *{_UNIT}")
_ABBREVIATED = re.compile(r"([-−]?\d+(?:\.\d+)?)(µ|k|M|B|TR)")
_POWERS = {"µ": -6, "k": 3, "M": 6, "B": 9, "TR": 12}
_PLAIN_FRACTION = re.compile(r"-?(?:\d+\.(?:\d\d?|\d{4,})|0\.\d{3})", re.ASCII)
_FRACTION_OR_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}", re.ASCII)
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


class Stored(str):
    """The text of a number that its file holds as a number, so that its point is certainly decimal."""

    __slots__ = ()


def is_gap(cell: str) -> bool:
    """Whether it means "no value" among numbers."""
    return cell in _NO_NUMBER or (cell.startswith(("#", "Err", "Fehler")) and bool(_ERROR.fullmatch(cell)))


def unabbreviated(cell: str) -> str:
    """Gapminder writes 3.28M and 407k. Elsewhere such cells may be codes."""
    found = _ABBREVIATED.fullmatch(cell)
    return f"{found[1]}e{_POWERS[found[2]]}" if found else cell


def _read_as(cell: str, decimal: str) -> float | None:
    if isinstance(cell, Stored):
        return float(cell) if decimal == "point" else None
    cell = cell.translate(_PLAIN_SIGNS)
    if _ACCOUNTING_ZERO.fullmatch(cell):
        return 0.0
    loss = _LOSS.fullmatch(cell)
    owed = loss is not None
    dressed = _DRESSED.fullmatch(loss[1] if loss else cell) if len(cell) < 400 else None
    if not dressed or not (digits := _DIGITS[decimal].fullmatch(dressed[3])):
        return None
    whole, fraction = digits[1].replace(digits[2] or " ", ""), digits[3] or ""
    signs = dressed[1] + dressed[2] + dressed[5] + ("-" if owed else "")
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
    return not is_gap(cell) and not is_number(cell)


def marks_shown(cells: Iterable[str]) -> tuple[set[str], list[str]]:
    """The decimal marks that these cells prove, and the cells that could have either."""
    proved, either = set(), []
    for cell in cells:
        if _PLAIN_FRACTION.fullmatch(cell):
            proved.add("point")
        elif _FRACTION_OR_THOUSANDS.fullmatch(cell) and not isinstance(cell, Stored):
            either.append(cell)
        elif "," in cell or "." in cell:
            point, comma = _read_as(cell, "point"), _read_as(cell, "comma")
            if point is not None and comma is not None:
                either.append(cell)
            elif point is not None or comma is not None:
                proved.add("point" if comma is None else "comma")
    return proved, either


def read_numbers(cells: Sequence[str], decimal: str) -> tuple[Floats, list[int]]:
    """The values, with NaN for gaps and words, and the places of the words."""
    if decimal == "comma":
        cells = [cell.replace(".", ",") if isinstance(cell, Stored) else cell for cell in cells]
    text = "\n".join(map(_AS_NAN.get, cells, cells))
    group, irregular = _GROUPING[decimal]
    # float() would take 1_2 for 12.
    if "_" not in text and not (group in text and irregular.search(text)):
        with suppress(ValueError):
            plain = text.replace(group, "").replace(",", ".").split("\n")
            return np.array(plain, dtype=float).reshape(len(cells)), []
    known = {cell: math.nan if is_gap(cell.strip()) else read_number(cell.strip(), decimal) for cell in set(cells)}
    words = [place for place, cell in enumerate(cells) if known[cell] is None]
    return np.array([known[cell] for cell in cells], dtype=float), words
