"""Rows that are copies of others. They are no new evidence, and a test on one of them is no test on an unseen row."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.selection.problem import Feature

# A stray duplicate changes no verdict.
_LEAST_SHARE = 0.03
_MOST_BY_CHANCE = 0.05


def without_copies(features: Sequence[Feature], classes: Floats, rows: Ints) -> Ints:
    """The first of each set of identical rows, if measurements agree far more often than by chance; else all `rows`.

    Rows of categories alone repeat as a matter of course, so they are always kept.
    """
    measured = [feature for feature in features if feature.levels is None]
    if not measured:
        return rows
    groups, chance_pairs = np.unique(classes[rows], return_inverse=True)[1], len(rows) ** 2 / 2
    for feature in (*measured, *(feature for feature in features if feature.levels is not None)):
        checkpoint()
        _, codes, counts = np.unique(feature.values[rows], return_inverse=True, return_counts=True)
        _, firsts, groups = np.unique(groups * len(counts) + codes, return_index=True, return_inverse=True)
        if len(firsts) > (1 - _LEAST_SHARE) * len(rows):
            return rows
        if feature.levels is None:
            chance_pairs *= float(((counts / len(rows)) ** 2).sum())
    return rows[np.sort(firsts)] if chance_pairs < _MOST_BY_CHANCE * (len(rows) - len(firsts)) else rows
