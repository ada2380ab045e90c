"""Gathering cells into columns, a block of rows at a time."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice
from unicodedata import normalize

import numpy as np

from explorer.core.arrays import Floats, blocks
from explorer.core.progress import checkpoint
from explorer.io.tables.numbers import MISSING, read_numbers
from explorer.model.reading import ColumnKind
from explorer.model.table import Column

_ID = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|row[ _.]?(names?|id)|unnamed: 0(\.\d+)?)|.*[a-z]I[Dd]|\.\.\.1")
_COUNTER = re.compile(r"(?i)#|(row|index|idx|no|nr|num|number|obs|observation|case|record|sample|subject|s\.?no)\.?")
_AXIS = re.compile(r"(?i)[xyzt]\d?|time")


class Words:
    def __init__(self) -> None:
        self.values = array("d")
        self._codes: dict[str, float] = defaultdict(count().__next__, dict.fromkeys(MISSING, np.nan))

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        # An accented letter may be stored as one character or two.
        codes = map(self._codes.__getitem__, map(partial(normalize, "NFC"), map(str.strip, cells)))
        self.values.frombytes(np.fromiter(codes, float, len(cells)).tobytes())

    def column(self, name: str) -> Column:
        return Column(name, "category", np.frombuffer(self.values), tuple(islice(self._codes, len(MISSING), None)))


class Numbers:
    """strays: how many cells held a word. first_stray: the line and text of the first."""

    def __init__(self, decimal: str) -> None:
        self.values = array("d")
        self.decimal = decimal
        self.strays = 0
        self.first_stray = (0, "")

    def add(self, cells: Sequence[str] | Floats, lines: Sequence[int]) -> None:
        values, words = (cells, []) if isinstance(cells, np.ndarray) else read_numbers(cells, self.decimal)
        if words and not self.strays:
            self.first_stray = lines[words[0]], cells[words[0]].strip()
        self.strays += len(words)
        self.values.frombytes(finite(values).tobytes())

    def column(self, name: str) -> Column:
        return Column(name, "number", np.frombuffer(self.values))


def finite(values: Floats) -> Floats:
    """An infinite value cannot be placed, so it counts as missing."""
    return np.where(np.isinf(values), np.nan, values)


def near_twins(levels: Sequence[str]) -> tuple[str, str] | None:
    """Two of a few categories that differ only in case, width or a final period."""
    seen: dict[str, str] = {}
    for level in levels if len(levels) <= 100 else ():
        if (twin := seen.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)) != level:
            return twin, level
    return None


def is_id(column: Column, *, unnamed_first: bool, may_count_rows: bool) -> bool:
    """may_count_rows: it comes first, and two columns of numbers remain without it."""
    values = column.values
    if unnamed_first or _ID.fullmatch(column.name):
        return unnamed_first or column.levels is not None or not (values % 1 > 0).any()
    if column.levels is not None or values[0] % 1:
        return False
    if _COUNTER.fullmatch(column.name):
        return bool((np.diff(values) > 0).all() and not (values % 1).any())
    counts = may_count_rows and len(values) >= 8 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    # R calls the row names X when it reads its own file back.
    return bool(counts and (column.name == "X" or not _AXIS.fullmatch(column.name)))


def as_kind(column: Column, kind: ColumnKind, decimal: str = "point") -> Column:
    """The same cells as another kind of column. A word that is no number becomes a gap."""
    known = ~np.isnan(column.values)
    if kind == "number" and (levels := column.levels) is not None:
        numbers = Numbers(decimal)
        for block in blocks(len(levels)):
            checkpoint()
            numbers.add(levels[block], range(block.start, block.stop))
        values = column.values.copy()
        values[known] = np.array(numbers.values)[column.values[known].astype(np.intp)]
        return Column(column.name, kind, values)
    if kind == "category" and column.levels is None:
        distinct = Column(column.name, "number", np.unique(column.values[known]))
        words = tuple(distinct.text(row) for row in range(len(distinct.values)))
        return Column(column.name, kind, np.where(known, column.codes(), np.nan), words)
    return replace(column, kind=kind)
