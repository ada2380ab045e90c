"""Which columns are clustered when nobody has chosen."""

import re

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.picture import CHANNELS
from explorer.model.table import Column, Table

_MOST_CODES = 12
# So that the choice takes no time in a table of any size.
_ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 1000, 300
_GROUPING_NAME = re.compile(r"(?i)(class|label|target|cluster|group|category|species|type|year)(es|s)?")

# An example makes these up for the Features lab to weed out, so no other lab offers to cluster them.
NEEDLESS_COLUMNS = "noise", "copy of x"

MEASUREMENT, CODES, _GROUPS, _MOSTLY_MISSING, _CONSTANT = range(5)


def glimpse(column: Column) -> Floats:
    """Its values, or some spread evenly over a long table."""
    values = column.values
    if len(values) <= _ROWS_LOOKED_AT:
        return values
    return values[np.linspace(0, len(values) - 1, _ROWS_LOOKED_AT).astype(np.intp)]


def axis_rank(column: Column) -> int:
    """How poor an axis these numbers would make: from MEASUREMENT up."""
    values = glimpse(column)
    known = values[~np.isnan(values)]
    # Plain `unique` would load numpy.ma, which slows start-up.
    distinct = np.unique_counts(known).values
    if 2 * len(known) < len(values):
        return _MOSTLY_MISSING
    if column.name.lower() in ("x", "y") and len(distinct) > 3:
        return MEASUREMENT
    if len(distinct) < 2:
        return _CONSTANT
    if (distinct % 1).any() or 3 * len(distinct) > len(known):
        return MEASUREMENT
    if _GROUPING_NAME.fullmatch(column.name):
        return _GROUPS
    return CODES if len(distinct) <= _MOST_CODES else MEASUREMENT


def usable_columns(table: Table, truth: str | None) -> tuple[str, ...]:
    """What "all columns" means: the numbers, without the known classes."""
    return tuple(name for name in table.names("number") if name != truth)


def default_columns(table: Table, truth: str | None) -> tuple[str, ...]:
    """The first two measurements, or else the two best columns of numbers, in the table's order.

    A picture's three channels are one color, so they go together.
    """
    if table.picture:
        return tuple(name for name in CHANNELS if name != truth)
    ranks: dict[str, int] = {}
    for name in usable_columns(table, truth)[:_COLUMNS_LOOKED_AT]:
        ranks[name] = axis_rank(table[name])
        if list(ranks.values()).count(MEASUREMENT) == 2:
            break
    best = sorted(ranks, key=ranks.__getitem__)[:2]
    return tuple(name for name in ranks if name in best)
