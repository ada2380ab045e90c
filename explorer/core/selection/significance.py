"""Tests of whether a feature tells anything about the class among rows that agree on other features.

Each compares the table with what shuffling the feature within those groups would give. The shuffles' moments are
computed, so nothing is random, and the order of rows and columns does not matter.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.selection.groups import Codes

# A cell that expects more rows than this is summed by a series, and any other count by count, up to _MOST_COUNTED.
_FEW_EXPECTED = 8
_MOST_COUNTED = 32


@dataclass(frozen=True)
class Evidence:
    """bits: the information about the class, less what a shuffled copy has on average. error: its standard deviation.

    z: how far it is beyond chance, as a standard normal score. tests: it is the best of so many.
    """

    bits: float = 0.0
    error: float = 0.0
    z: float = -math.inf
    tests: int = 1

    @property
    def p(self) -> float:
        """The chance that noise would do as well."""
        return min(1.0, self.tests * math.erfc(self.z / math.sqrt(2)) / 2)


def strongest(tests: Sequence[Evidence]) -> Evidence:
    """With Bonferroni's correction for having had the choice."""
    if not tests:
        return Evidence()
    best = min(tests, key=lambda test: (test.p, -test.z))
    return replace(best, tests=best.tests * len(tests))


def contingency(groups: Ints, codes: Codes, classes: Codes) -> Ints:
    """(groups, codes, classes) counts of rows."""
    checkpoint()
    shape = int(groups.max()) + 1, int(codes.max()) + 1, int(classes.max()) + 1
    cells = (groups * shape[1] + codes) * shape[2] + classes
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def g_test(counts: Ints) -> Evidence:
    """The likelihood-ratio test of conditional independence, scaled to its exact mean to suit sparse tables."""
    bits_per_unit = 1 / (2 * math.log(2) * int(counts.sum()))
    by_code, by_class = counts.sum(axis=2), counts.sum(axis=1)
    freedom = ((by_code > 0).sum(axis=1) - 1).clip(0) * ((by_class > 0).sum(axis=1) - 1)
    mixed = freedom > 0
    if not mixed.any():
        return Evidence()
    counts, by_code, by_class = counts[mixed], by_code[mixed], by_class[mixed]
    sizes = by_code.sum(axis=1)
    margins = _sum_n_log_n(by_code) + _sum_n_log_n(by_class) - _sum_n_log_n(sizes)
    group, code, kind = np.nonzero(by_code[:, :, None] * by_class[:, None, :])
    observed = max(0.0, 2 * (_sum_n_log_n(counts) - margins))
    mean = 2 * (_expected_n_log_n(sizes[group], by_code[group, code], by_class[group, kind]) - margins)
    # G is taken as `scale` times a chi-squared variable. A scale under 1 would make the tail too thin.
    scale = max(1.0, mean / int(freedom.sum()))
    degrees = max(1.0, mean / scale)
    # Wilson and Hilferty: the cube root of a chi-squared variable is nearly normal.
    variance = 2 / (9 * degrees)
    z = ((observed / scale / degrees) ** (1 / 3) - 1 + variance) / math.sqrt(variance)
    return Evidence((observed - mean) * bits_per_unit, scale * math.sqrt(2 * degrees) * bits_per_unit, z)


def trend_test(counts: Ints) -> Evidence:
    """Mantel's test that some class has higher or lower codes in all groups alike. Small groups cost it little."""
    counts = counts[counts.sum(axis=(1, 2)) > 1]
    by_code, by_class = counts.sum(axis=2), counts.sum(axis=1)
    sizes, totals = by_code.sum(axis=1, keepdims=True), by_code.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    centered = ranks - by_code @ ranks[:, None] / sizes
    squares = (by_code * centered**2).sum(axis=1, keepdims=True)
    variances = (squares * by_class * (sizes - by_class) / (sizes * (sizes - 1.0))).sum(axis=0)
    varies = variances > 1e-6
    if not varies.any():
        return Evidence()
    scores = np.einsum("gv,gvc->c", centered, counts)[varies] / np.sqrt(variances[varies])
    # Both tails of each class count, but two classes only mirror each other.
    return Evidence(z=float(np.abs(scores).max()), tests=2 if len(scores) == 2 else 2 * len(scores))


def _sum_n_log_n(counts: Ints) -> float:
    return float((counts * np.log(np.maximum(counts, 1))).sum())


def _expected_n_log_n(sizes: Ints, rows: Ints, columns: Ints) -> float:
    """Σ E[n log n] over cells whose counts n are hypergeometric, given each one's margins and its group's size."""
    few = rows * columns <= _FEW_EXPECTED * sizes
    return _counted(sizes[few], rows[few], columns[few]) + _by_series(sizes[~few], rows[~few], columns[~few])


def _counted(sizes: Ints, rows: Ints, columns: Ints) -> float:
    if not len(sizes):
        return 0.0
    log_factorial = _log_factorials(int(sizes.max()).bit_length())
    least = np.maximum(2, rows + columns - sizes)
    lengths = (np.minimum(np.minimum(rows, columns), _MOST_COUNTED) - least + 1).clip(0)
    cell = np.repeat(np.arange(len(sizes)), lengths)
    n = least[cell] + np.arange(len(cell)) - (lengths.cumsum() - lengths)[cell]
    margins = log_factorial[[rows, sizes - rows, columns, sizes - columns]].sum(axis=0) - log_factorial[sizes]
    corners = log_factorial[[n, rows[cell] - n, columns[cell] - n, (sizes - rows - columns)[cell] + n]].sum(axis=0)
    return float(np.exp(margins[cell] - corners) @ (n * np.log(n)))


def _by_series(sizes: Ints, rows: Ints, columns: Ints) -> float:
    """Taylor's series about the mean, to the fourth moment."""
    row_share, column_share = rows / sizes, columns / sizes
    mean = rows * column_share
    second = mean * (1 - row_share) * (1 - column_share) * sizes / (sizes - 1)
    third = second * (1 - 2 * row_share) * (1 - 2 * column_share)
    return float((mean * np.log(mean) + second / (2 * mean) - third / (6 * mean**2) + second**2 / (4 * mean**3)).sum())


@lru_cache(maxsize=32)
def _log_factorials(bits: int) -> Floats:
    """log n! for every n of up to so many bits."""
    return np.concatenate([[0.0], np.log(np.arange(1, 2**bits)).cumsum()])
