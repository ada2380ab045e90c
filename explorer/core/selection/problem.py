"""Rows of features, each with the class to be guessed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.selection.groups import Codes, group_by, group_count, refine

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


def quantile_edges(values: Floats, bins: int) -> Floats:
    """Cuts into bins of about equal size. A value on an edge belongs to the bin below."""
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return known
    below, part = np.divmod(np.arange(1, bins) * (len(known) - 1), bins)
    edges: Floats = np.unique(known[below] + (known[below + (part > 0)] - known[below]) * (part / bins))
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
    def is_noisy(self) -> bool:
        """Some rows agree in every feature, yet differ in class."""
        groups = group_by(map(self.codes, range(self.width)), len(self))
        return group_count(refine(groups, self.classes)) > group_count(groups)

    @cached_property
    def is_truth_table(self) -> bool:
        """Small, with one class for every combination of values, apart from features that follow from earlier ones."""
        if len(self) > MOST_TRUTH_TABLE_ROWS:
            return False
        groups = np.zeros(len(self), dtype=np.intp)
        for index, feature in enumerate(self.features):
            # A few measurements are not a truth table just because no two are alike.
            if feature.levels is None or (feature.levels % 1).any() or len(feature.levels) == len(self) > 2:
                return False
            before, groups = group_count(groups), refine(groups, self.codes(index))
            if group_count(groups) not in (before, before * group_count(self.codes(index))):
                return False
        # A survey with few questions holds every combination too.
        return not self.is_noisy
