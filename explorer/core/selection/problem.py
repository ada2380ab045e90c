"""Rows of features, each with the class to be guessed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.selection.groups import Codes, group_count, refine

# Feature numbers, counted from the left.
Subset = tuple[int, ...]

TIE = 1e-12
MOST_DISCRETE_VALUES = 12
MOST_TRUTH_TABLE_ROWS = 4_096


@dataclass(frozen=True, eq=False)
class Feature:
    """values: one for each row of the table, NaN where missing. A category's values only number its levels."""

    name: str
    values: Floats
    is_category: bool = False

    @cached_property
    def levels(self) -> Floats | None:
        """Its distinct values; None for a continuous feature."""
        known = self.values[~np.isnan(self.values)]
        # The first few rows nearly always give a continuous feature away, which spares a sort.
        for values in (known[:64], known):
            levels = np.unique(values)
            if len(levels) > MOST_DISCRETE_VALUES and not self.is_category:
                return None
        return levels

    def coded(self, values: Floats, training: Floats) -> Codes:
        """Each value's level, or its quintile among `training`. Missing values get the next code."""
        edges = quantile_edges(training, 5) if self.levels is None else self.levels[:-1]
        codes = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
        return codes.astype(np.min_scalar_type(len(edges) + 1))


def quantiles(ordered: Floats, bins: int) -> Floats:
    """The bins − 1 cuts of sorted values. One that falls on a value is exactly that value."""
    below, part = np.divmod(np.arange(1, bins) * (len(ordered) - 1), bins)
    cuts: Floats = ordered[below] + (ordered[below + (part > 0)] - ordered[below]) * (part / bins)
    return cuts


def quantile_edges(values: Floats, bins: int) -> Floats:
    """The tops of bins of about equal size, which hold the same rows for a column and for its mirror image.

    A value on a cut goes to the side where most of its copies lie, or failing that toward the middle. One that fills a
    bin by itself, or lies evenly across the middle cut, gets a bin of its own.
    """
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return known
    steps = np.arange(1, bins)
    cuts = quantiles(known, bins)
    first, past = np.searchsorted(known, cuts, "left"), np.searchsorted(known, cuts, "right")
    # The middle rank of the value's copies less the rank of the cut, times 2·bins so that it is a whole number.
    offset = bins * (first + past - 1) - 2 * steps * (len(known) - 1)
    side = np.where(offset == 0, bins - 2 * steps, offset)
    fills_a_bin = (past - first) * bins >= len(known)
    under_value = (past > first) & ((side >= 0) | fills_a_bin)
    over_value = (past == first) | (side <= 0) | fills_a_bin
    edges: Floats = np.unique(np.concatenate([np.nextafter(cuts[under_value], -np.inf), cuts[over_value]]))
    return edges


@dataclass(frozen=True, eq=False)
class Problem:
    """rows: the rows of the table that take part. classes: one for each of them, below `class_count`."""

    features: tuple[Feature, ...]
    rows: Ints
    classes: Ints
    class_count: int
    _codes: dict[int, Codes] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.features)

    def take(self, places: Ints) -> Self:
        return replace(self, rows=self.rows[places], classes=self.classes[places])

    def column(self, feature: int) -> Floats:
        return self.features[feature].values[self.rows]

    def codes(self, feature: int) -> Codes:
        if feature not in self._codes:
            values = self.column(feature)
            self._codes[feature] = self.features[feature].coded(values, values)
        return self._codes[feature]

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.classes, minlength=self.class_count)

    @cached_property
    def is_truth_table(self) -> bool:
        """One class for every combination of values, apart from features that follow from earlier ones."""
        groups = np.zeros(len(self), dtype=np.intp)
        for index, feature in enumerate(self.features):
            # A few measurements are not a truth table just because no two are alike.
            if feature.levels is None or (feature.levels % 1).any() or len(feature.levels) == len(self) > 2:
                return False
            before, groups = group_count(groups), refine(groups, self.codes(index))
            if group_count(groups) not in (before, before * group_count(self.codes(index))):
                return False
        # A survey with few questions holds every combination too, but each as often as chance has it.
        repeats = np.unique(np.unique(groups, return_counts=True)[1])
        if len(self) > MOST_TRUTH_TABLE_ROWS and repeats[-1] > 1:
            return False
        is_regular = not (repeats[1:] % repeats[:-1]).any()
        return is_regular and group_count(refine(groups, self.classes)) == group_count(groups)
