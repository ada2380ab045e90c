"""What a sample shows about one feature beside a few others, in bins as fine as its rows allow."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.filters import entropy
from explorer.core.selection.groups import Codes, group_count, refine
from explorer.core.selection.learner import scaled
from explorer.core.selection.problem import Problem, Subset, quantile_edges
from explorer.core.selection.significance import Evidence, contingency, g_test, strongest, trend_test

# Each splits the bins of the one before, so a copy in coarser bins never tells more than its original.
_BINS = (2, 4, 8, 16, 32, 64)
_MOST_TESTED_BINS = 16
_ROWS_PER_CELL = 3
# Larger tables take long to test, and many are tested.
_MOST_COUNTS = 4_096
_MOST_COUNTS_IN_MEMORY = 4_000_000
_ROWS_PER_GROUP = 6
# With a larger share of the rows in one bin, the trend test is skewed and raises false alarms.
_LOPSIDED = 0.6
# Other features that leave more of a feature's variance than this are not worth subtracting from it.
_UNRELATED = 0.8
_ROUNDING = 1e-12


def _binned(values: Floats, edges: Floats) -> Codes:
    """Missing values come last."""
    codes = _without_gaps(np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values)))
    return codes.astype(np.min_scalar_type(codes.max()))


def _without_gaps(codes: Ints) -> Ints:
    numbers: Ints = np.cumsum(np.bincount(codes) > 0) - 1
    return numbers[codes]


class Dependence:
    """No answer depends on a feature that the question does not name."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._codes: dict[tuple[int, int], Codes] = {}
        self._evidence: dict[tuple[int, Subset], Evidence] = {}
        self._groups = lru_cache(maxsize=48)(self._grouped)

    def codes(self, feature: int, bins: int) -> Codes:
        if (feature, bins) not in self._codes:
            own, values = self.problem.features[feature], self.problem.column(feature)
            if own.levels is not None and (own.is_category or len(own.levels) <= bins):
                edges = own.levels[:-1]
            else:
                edges = quantile_edges(values, bins)
            self._codes[feature, bins] = _binned(values, edges)
        return self._codes[feature, bins]

    def _grouped(self, subset: Subset, bins: int) -> Ints:
        if not subset:
            return np.zeros(len(self.problem), dtype=np.intp)
        return _without_gaps(refine(self._groups(subset[:-1], bins), self.codes(subset[-1], bins)))

    def _is_whole(self, subset: Subset, bins: int) -> bool:
        """No bin holds two different values."""
        features = (self.problem.features[feature] for feature in subset)
        return all(own.levels is not None and (own.is_category or len(own.levels) <= bins) for own in features)

    def _resolutions(self, subset: Subset) -> Iterator[int]:
        for bins in _BINS:
            yield bins
            if self._is_whole(subset, bins):
                return

    def evidence(self, feature: int, beside: Subset) -> Evidence:
        """That the feature tells something about the class which coarse bins of `beside` do not."""
        key = feature, tuple(sorted(beside))
        if key not in self._evidence:
            tables = list(self._tables(*key))
            self._evidence[key] = self._tested(feature, tables) if tables else Evidence()
        return self._evidence[key]

    def _tested(self, feature: int, tables: list[Ints]) -> Evidence:
        """By any pattern in each table, and by a trend in the finest, if its values are in order and not lopsided."""
        tests = [g_test(counts) for counts in tables]
        size = max(tests, key=lambda test: test.bits - test.error)
        totals = tables[-1].sum(axis=(0, 2))
        is_ordered = not self.problem.features[feature].is_category or len(totals) == 2
        best = strongest(tests)
        if is_ordered and totals.max() <= _LOPSIDED * totals.sum():
            best = strongest([best, trend_test(tables[-1])])
        return replace(best, bits=size.bits, error=size.error)

    def _tables(self, feature: int, beside: Subset) -> Iterator[Ints]:
        rows = len(self.problem)
        most_cells = min(rows / _ROWS_PER_CELL, _MOST_COUNTS / self.problem.class_count)
        for bins in self._resolutions((feature, *beside)):
            if bins > _MOST_TESTED_BINS:
                return
            groups, codes = self._groups(beside, bins), self.codes(feature, bins)
            cells = group_count(groups) * (int(codes.max()) + 1)
            if cells > (rows if bins == _BINS[0] else most_cells):
                return
            yield contingency(groups, codes, self.problem.classes)

    def has_rows_for(self, subset: Subset, bins: int = _BINS[0]) -> bool:
        return group_count(self._groups(tuple(sorted(subset)), bins)) * _ROWS_PER_GROUP <= len(self.problem)

    def finest(self, subset: Subset) -> int:
        return max((bins for bins in _BINS if self.has_rows_for(subset, bins)), default=_BINS[0])

    def is_exact(self, subset: Subset) -> bool:
        """In the finest bins that the rows allow, each group has just one value of each of these features."""
        return self._is_whole(subset, self.finest(subset))

    def added(self, feature: int, beside: Subset, values: Floats | None = None) -> Evidence:
        """That the feature tells something which the finest bins of `beside` do not. values: stand in for its own."""
        finest = self.finest(beside)
        groups, tables = self._groups(tuple(sorted(beside)), finest), []
        for bins in self._resolutions((feature,)):
            if bins > min(finest, _MOST_TESTED_BINS):
                break
            codes = self.codes(feature, bins) if values is None else _binned(values, quantile_edges(values, bins))
            if group_count(groups) * group_count(codes) * self.problem.class_count <= _MOST_COUNTS_IN_MEMORY:
                tables.append(contingency(groups, codes, self.problem.classes))
        return self._tested(feature, tables) if tables else Evidence(error=math.inf)

    def shared(self, feature: int, others: Subset) -> Evidence:
        """That the others together tell something about the feature."""
        alone, codes, tests = self._groups((), _BINS[0]), self.codes(feature, 4), []
        for bins in self._resolutions(others):
            if bins == _BINS[0] or (bins <= _MOST_TESTED_BINS and self.has_rows_for(others, bins)):
                groups = self._groups(others, bins)
                if group_count(groups) * group_count(codes) <= _MOST_COUNTS_IN_MEMORY:
                    tests.append(g_test(contingency(alone, groups, codes)))
        return strongest(tests)

    def changes_a_guess(self, feature: int, beside: Subset) -> bool:
        """Whether some group's commonest class is not the commonest at each of the feature's values."""
        best, groups = BestPossible(self.problem), self._groups(tuple(sorted(beside)), _BINS[-1])
        return best.of_groups(refine(groups, self.codes(feature, _BINS[-1]))) > best.of_groups(groups)

    def overlap(self, feature: int, other: int) -> float:
        """The share of the feature's entropy that the other one holds too."""
        own, theirs = self.codes(feature, 4), self.codes(other, 4)
        shared = entropy(own) + entropy(theirs) - entropy(refine(own, theirs))
        return shared / (entropy(own) or 1)

    def residual(self, feature: int, others: Subset) -> Floats | None:
        """A number feature less its linear fit by the others; None if they explain little of it."""
        problem, rows = self.problem, len(self.problem)
        numbers = [other for other in others if not problem.features[other].is_category]
        if problem.features[feature].is_category or not numbers:
            return None
        own = scaled(problem.column(feature), rows)
        basis = np.column_stack([scaled(problem.column(other), rows) for other in numbers])
        left: Floats = own - basis @ np.linalg.lstsq(basis.T @ basis, basis.T @ own)[0]
        if left.var() < _ROUNDING:
            return np.zeros(rows)
        is_measured = problem.features[feature].levels is None
        return left if is_measured and left.var() < _UNRELATED else None
