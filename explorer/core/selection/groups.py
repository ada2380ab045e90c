"""Grouping rows that agree on some features."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Ints

# Small whole numbers from 0, one for each row, in whatever type holds them.
Codes = NDArray[np.integer[Any]]


def refine(groups: Codes, codes: Codes) -> Ints:
    """Split each group by `codes`. The new numbers may have gaps, but stay below the number of rows."""
    keys = groups.astype(np.intp) * (int(codes.max()) + 1) + codes
    span = int(keys.max()) + 1
    if span <= len(keys):
        return keys
    if span > 16 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    used = np.zeros(span, dtype=bool)
    used[keys] = True
    renumbered: Ints = np.empty(span, dtype=np.intp)
    renumbered[used] = np.arange(np.count_nonzero(used))
    return renumbered.take(keys)


def group_by(columns: Iterable[Codes], rows: int) -> Ints:
    groups = np.zeros(rows, dtype=np.intp)
    for codes in columns:
        groups = refine(groups, codes)
    return groups


def group_count(groups: Codes) -> int:
    return int(np.count_nonzero(np.bincount(groups)))


def tally(groups: Codes, classes: Ints, class_count: int, size: int = 0) -> Ints:
    """(classes, groups) how many rows of each class each group holds, for at least `size` groups."""
    size = max(size, int(groups.max()) + 1)
    return np.bincount(classes * size + groups, minlength=class_count * size).reshape(class_count, size)
