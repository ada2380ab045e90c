"""Which columns can be a target or a feature."""

import re

import numpy as np

from explorer.core.progress import checkpoint
from explorer.core.selection.problem import MOST_DISCRETE_VALUES
from explorer.model.dataset import Dataset
from explorer.model.table import Column

MOST_CLASSES = 50
# In a table of a few rows, an ordinary category has several values that occur once.
_LEAST_NAMES = 6
# A column that is less filled is likelier to hold remarks.
_LEAST_FILLED = 0.75
_TARGET_WORDS = {"class", "classes", "label", "target", "outcome", "diagnosis", "species", "result", "group", "y"}


def holds_names(column: Column) -> bool:
    """Words that mostly occur once. They would tell each row's class, and nothing about any other row."""
    if column.levels is None:
        return False
    counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)[1]
    once = int((counts == 1).sum())
    return once >= _LEAST_NAMES and 2 * once > counts.sum()


def why_no_target(column: Column) -> str:
    """Why this column cannot be a target, if it cannot."""
    known = column.values[~np.isnan(column.values)]
    classes = np.unique(known)
    if len(classes) < 2:
        return "has only one class, so there is nothing to tell apart" if len(classes) else "is empty"
    if len(classes) > MOST_DISCRETE_VALUES and ((classes % 1).any() or 2 * len(classes) > len(known)):
        return f"has {len(classes):,} different values in {len(known):,} rows, so it does not hold classes"
    if len(classes) > MOST_CLASSES:
        return f"has {len(classes):,} classes, and the limit is {MOST_CLASSES}"
    return ""


def likely_target(data: Dataset, besides: str = "") -> str | None:
    """The known classes; or by its name; or words or two values at an end of the table; or words; or the rightmost."""
    columns = [column for column in data.table.columns if column.kind != "id" and column.name != data.names]
    if len(columns) < 2:
        return None
    likelihoods: dict[str, tuple[int, ...]] = {}
    for place, column in enumerate(columns):
        checkpoint()
        if column.name == besides or why_no_target(column) or holds_names(column):
            continue
        known = column.values[~np.isnan(column.values)]
        classes = len(np.unique(known))
        is_words, is_last = column.levels is not None, place == len(columns) - 1
        words = re.findall("[a-z]+", column.name.lower())
        # "Classes booked", with its many values, counts something.
        is_named = not _TARGET_WORDS.isdisjoint(words if is_words or classes <= MOST_DISCRETE_VALUES else words[-1:])
        is_code = not (known % 1).any() and (classes <= MOST_DISCRETE_VALUES or is_named or is_last)
        if column.name == data.truth or (classes < len(known) and (is_words or is_code)):
            is_at_end = (is_last or place == 0) and (is_words or classes == 2)
            is_named_so = is_named and (column.name.lower() != "y" or is_last)
            is_filled = len(known) >= _LEAST_FILLED * len(column.values)
            likelihoods[column.name] = column.name == data.truth, is_named_so, is_filled, is_at_end, is_words, place
    return max(likelihoods, key=likelihoods.__getitem__, default=None)
