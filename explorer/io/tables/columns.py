"""Gathering cells into columns, a block of rows at a time."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, blocks
from explorer.core.progress import checkpoint
from explorer.io.tables.numbers import MISSING, read_number, read_numbers, unabbreviated
from explorer.model.reading import ColumnKind
from explorer.model.table import Column

# What reads as a number, but is no quantity's usual spelling: 00501, +4412345, 12E3, or more digits than a float has.
_CODE = re.compile(r"^ *(?:0\d[\d.]*|\+\d+|\+\d[\d ]{8,}|-?\d{16,}|\d+[eE]\d+) *$", re.MULTILINE)
_NOT_PLAIN = re.compile(r"^(?!(?:0|[1-9]\d{0,14})$).+", re.MULTILINE | re.ASCII)
_SHORT_CODE = re.compile(r"[A-Z][A-Z\d]")
_FEWEST_SUMMED = 10


def _picked(values: Floats, codes: Floats) -> Floats:
    """The value at each code, with the gaps left as they are."""
    picked: Floats = np.append(values, np.nan)[np.nan_to_num(codes, nan=-1).astype(np.intp)]
    return picked


def gaps_among(words: Sequence[str]) -> frozenset[str]:
    """Among two-letter codes, NA is Namibia or North America."""
    others = [word for word in words[:1000] if word not in MISSING]
    codes = sum(1 for word in others if _SHORT_CODE.fullmatch(word))
    return MISSING - {"NA"} if others and codes >= 0.9 * len(others) else MISSING


class Words:
    def __init__(self) -> None:
        self.values = array("d")
        self._codes: dict[str, int] = defaultdict(count().__next__)

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        codes = map(self._codes.__getitem__, map(str.strip, cells))
        self.values.frombytes(np.fromiter(codes, float, len(cells)).tobytes())

    def column(self, name: str) -> Column:
        cells, codes = list(self._codes), np.frombuffer(self.values)
        gaps = gaps_among(cells)
        # An accented letter may be stored as one character or two.
        if gaps.isdisjoint(cells) and all(map(str.isascii, cells)):
            return Column(name, "category", codes, tuple(cells))
        words = [None if cell in gaps else normalize("NFC", cell) for cell in cells]
        changed = [cell if cell and cell != word else None for cell, word in zip(cells, words, strict=True)]
        column = Column.of_words(name, words)
        if any(changed):
            column = replace(column, spellings=Column.of_words(name, changed))
        return column.rearranged(lambda values: _picked(values, codes))


class Numbers:
    """verbatim: its cells are names, so every spelling is kept. abbreviated: 3k is 3000.

    strays: how many cells held a word. first_stray: the line and text of the first.
    """

    def __init__(self, decimal: str, *, verbatim: bool = False, abbreviated: bool = False) -> None:
        self.values = array("d")
        self.decimal, self.verbatim, self._abbreviated = decimal, verbatim, abbreviated
        self.strays = 0
        self.first_stray = (0, "")
        self.spelled_rows = array("q")
        self._spelled: list[str | None] = []

    def add(self, cells: Sequence[str] | Floats, lines: Sequence[int]) -> None:
        values = cells if isinstance(cells, np.ndarray) else self._read(cells, lines)
        self.values.frombytes(values.tobytes())

    def adds_up_to(self, cell: str) -> bool:
        """Give or take rounding. A few numbers, such as 1, 2 and 3, can do that by chance."""
        total, values = read_number(cell, self.decimal), np.frombuffer(self.values)
        if not total or len(values) < _FEWEST_SUMMED or abs(total) <= 2 * np.fmax.reduce(np.abs(values)):
            return False
        with np.errstate(all="ignore"):
            return math.isclose(total, np.nansum(values), rel_tol=1e-3)

    def _read(self, cells: Sequence[str], lines: Sequence[int]) -> Floats:
        values, words = read_numbers(list(map(unabbreviated, cells)) if self._abbreviated else cells, self.decimal)
        if words and not self.strays:
            self.first_stray = lines[words[0]], cells[words[0]].strip()
        self.strays += len(words)
        odd = set((_NOT_PLAIN if self.verbatim else _CODE).findall("\n".join(cells)))
        if odd := odd.union(cells[place] for place in words):
            places = [place for place, cell in enumerate(cells) if cell in odd]
            self.spelled_rows.extend(len(self.values) + place for place in places)
            self._spelled += (cells[place].strip() or None for place in places)
        return values

    def column(self, name: str) -> Column:
        column = Column(name, "number", finite(np.frombuffer(self.values)))
        if not self._spelled:
            return column
        spelled, codes = Column.of_words(name, self._spelled), np.full(len(self.values), np.nan)
        codes[np.frombuffer(self.spelled_rows, np.int64)] = spelled.values
        return replace(column, spellings=replace(spelled, values=codes))


def finite(values: Floats) -> Floats:
    """An infinite value cannot be placed, so it counts as missing."""
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def number_column(name: str, values: NDArray[Any]) -> Column:
    """A copy of an array of any real type. Whole numbers too long for a float keep their digits."""
    with np.errstate(all="ignore"):
        column = Column(name, "number", finite(np.array(values, dtype=float)))
    if values.dtype.kind == "f" or not (np.abs(column.values) >= 2**53).any():
        return column
    digits = [str(value) if isinstance(value, int | np.integer) else None for value in values.tolist()]
    return replace(column, spellings=Column.of_words(name, digits))


def near_twins(levels: Sequence[str]) -> tuple[str, str] | None:
    """Two of a few categories that differ only in case, width or a final period."""
    if len(levels) > 100:
        return None
    seen: dict[str, str] = {}
    for level in levels:
        if (twin := seen.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)) != level:
            return twin, level
    return None


def as_kind(column: Column, kind: ColumnKind, decimal: str = "point") -> Column:
    """The same cells as another kind of column. A word that is no number becomes a gap."""
    to_numbers = kind == "number" and column.levels is not None
    to_words = kind == "category" and column.levels is None
    if not (to_numbers or to_words):
        return replace(column, kind=kind)
    gathered = Numbers(decimal) if to_numbers else Words()
    for block in blocks(len(column.values)):
        checkpoint()
        gathered.add(column.written(block), range(block.start, block.stop))
    return gathered.column(column.name)
