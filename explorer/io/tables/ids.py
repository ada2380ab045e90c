"""Telling the columns that name or number the rows from those that measure them."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.table import Column

_ID = re.compile(
    r"(?i:(.*[ _.(-])?id(entifier)?( ?#|[.)])?|id([ _.-].*|no|nr|num(ber)?)|row[ _.]?(names?|id)|unnamed: 0(\.\d+)?)"
    r"|(?i:(user|cust(omer)?|client|patient|student|emp(loyee)?|order|product|item|person|subject|case|record)id|seqn)"
    r"|.*[a-z]I[Dd]#?|\.\.\.1"
)
_COUNTER = re.compile(
    r"(?i)#|(row|index|idx|no|nr|num|number|obs|observation|case|record|sample|subject|respondent|s\.?no)\.?"
)
_CODE = re.compile(
    r"(?i)(.*[ _.-])?(code|zip|(zip|post|bar)code|plz|fips|(tele)?phone|tel|mobile|isbn|ean|sku|serial|key|version"
    r"|icd\d*|dewey|section|.*nummer)"
    r"([ _.-]?(no|nr|number|#)\.?)?"
    r"|(account|case|customer|order|patient|record|roll|student|subject)[ _.]?(no\.?|number|#)"
)
# Few different ones do not make these a quantity.
_POSTCODE = re.compile(r"(?i)(.*[ _.-])?((zip|post|postal)[ _.-]?code|zip|plz|fips)")
_AXIS = re.compile(r"(?i)[xyzt]\d?|time")
# Spelled so, a whole number is no count or measurement.
_CODE_SPELLING = re.compile(r"0\d{3,}|\+[\d ]{8,}|\d{16,}")


def suggests_codes(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _CODE.fullmatch(name))


def _is_whole(values: Floats) -> bool:
    return not (values % 1 > 0).any()


def _typical_size(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(np.abs(known))) if len(known) else 0.0


def _is_record_number(values: Floats, others: Sequence[Column]) -> bool:
    """Nearly distinct, not rounded, and of a size that dwarfs every measurement beside it."""
    values = values[:1000]
    size = _typical_size(values)
    if size < 1e5 or len(np.unique(values)) < 0.8 * len(values) or (values % 10 == 0).mean() > 0.5:
        return False
    return all(100 * _typical_size(other.values[:1000]) < size for other in others[:100])


def _counts_rows(column: Column, named: bool) -> bool:
    steps = np.diff(column.values)
    if len(steps) < 7 or (column.name != "X" and _AXIS.fullmatch(column.name)):
        # R calls the row names X when it reads its own file back.
        return False
    start = column.values[0]
    # Years count up too.
    if not (steps > 0).all() or 1500 < start < 2200:
        return False
    # Some records may have been taken out.
    mostly_by_one = bool((steps == 1).mean() > 0.7)
    if not named:
        return mostly_by_one
    # A measurement that the table is sorted by, such as an age, starts low or spreads wide.
    from_a_high_start = start >= 1000 and column.values[-1] < 2 * start and np.median(steps) <= 10
    return bool((start in (0, 1) and mostly_by_one) or from_a_high_start)


def is_id(column: Column, others: Sequence[Column], *, first: bool, named: bool) -> bool:
    """others: some of the other columns of numbers. named: the table has a header."""
    values = column.values
    if _ID.fullmatch(column.name):
        return column.levels is not None or _is_whole(values)
    if column.levels is None and column.name.lower().endswith("code") and len(others) >= 2 and not _is_whole(values):
        return True
    if column.levels is not None or values[0] % 1 > 0 or not _is_whole(values):
        return False
    if _COUNTER.fullmatch(column.name) and (np.diff(values) > 0).all():
        return True
    # The weaker signs count only where two columns of numbers remain.
    if len(others) < 2:
        return False
    spellings = (column.spellings and column.spellings.levels) or ()
    if any(map(_CODE_SPELLING.fullmatch, spellings[:100])) and not _AXIS.fullmatch(column.name):
        return True
    if _POSTCODE.fullmatch(column.name):
        return True
    if _CODE.fullmatch(column.name):
        return 2 * len(np.unique(values[:100])) > len(values[:100])
    return first and (_counts_rows(column, named) or (not named and _is_record_number(values, others)))
