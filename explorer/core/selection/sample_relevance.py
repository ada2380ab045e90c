"""Relevance in a sample, where any column seems to help a little and only what beats chance counts.

First the relevant features are found, alone or in small sets. Each is then judged beside a small set of the others
that holds their information. Noise takes no part in that, and the bar does not depend on the number of columns, so
adding noise changes no verdict unless the noise itself passes for relevant.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from explorer.core.selection.dependence import Dependence
from explorer.core.selection.filters import entropy
from explorer.core.selection.groups import group_count
from explorer.core.selection.problem import Problem, Subset
from explorer.core.selection.relevance import Grade
from explorer.core.selection.searches import without
from explorer.core.selection.significance import Evidence, strongest

Reason = Literal["needed", "replaced", "strong or weak", "only odds", "no sign", "faint sign", "few rows"]

_GRADES: dict[Reason, Grade] = {
    "needed": "strong",
    "replaced": "weak",
    "strong or weak": "undecided",
    "only odds": "irrelevant",
    "no sign": "irrelevant",
    "faint sign": "undecided",
    "few rows": "undecided",
}

_WIDEST = 16
# For each size of set, the chance that noise passes in some set of that size, in the widest table.
_FALSE_ALARMS = {1: 0.01, 2: 0.008, 3: 0.003, 4: 0.001}
_P_BESIDE_CORE = 0.002 / _WIDEST
# For questions about a feature that is already known to be relevant.
_P_LENIENT = 0.002
# A sign too faint to go by, yet too large, as a share of the entropy of the class, to dismiss.
_P_FAINT = 0.02
_FAINT_SHARE = 0.008
_MOST_IN_CORE = 8
_NEAR_COPY = 0.3
# Bins hide a little of what their features tell. So a feature that only repeats them seems to add up to this number,
# divided by the number of bins, as a share of what it holds.
_HIDDEN_BY_BINS = 2.0
# A feature is weak if what it adds may be nothing, and is surely less than the first of these shares of what it holds;
# or if bins may explain what it adds, and that is less than the second.
_MOSTLY_REPLACED = 0.5
_NEARLY_REPLACED = 0.2
# Rows times the entropy of the class. With this many, a feature that holds a fifth of that entropy is rarely missed.
_LEAST_BITS = 140
_LEAST_ROWS_PER_CELL = 3


@dataclass(frozen=True)
class SampleVerdict:
    """beside, evidence: the subset that shows it, and what the feature adds to that subset.

    rivals: for a relevant feature, the set that holds the information of the others.
    """

    reason: Reason
    beside: Subset
    evidence: Evidence
    rivals: Subset = ()

    @property
    def grade(self) -> Grade:
        return _GRADES[self.reason]

    @property
    def is_relevant(self) -> bool:
        return self.reason in ("needed", "replaced", "strong or weak")


class SampleRelevance:
    """core: a small set of features that holds the information."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._tests = problem, Dependence(problem)
        # For each relevant feature, the subset beside which it beat chance.
        self._partners: dict[int, Subset] = {}
        self.core: Subset = ()
        while found := self._found_in_small_sets() or self._found_beside_core():
            self._partners |= found

    def _found_in_small_sets(self) -> dict[int, Subset]:
        """In the smallest sets that show any. Every new member must beat chance, so that noise is nobody's partner."""
        features = self._problem.features
        varying = [f for f in range(len(features)) if group_count(self._problem.codes(f)) > 1]
        two_valued = [f for f in varying if group_count(self._problem.codes(f)) == 2]
        for size, alarms in _FALSE_ALARMS.items():
            level = alarms / math.comb(_WIDEST, size)
            options: dict[int, list[Subset]] = {}
            for together in combinations(varying if size <= 3 else two_valued, size):
                new = {f: without(together, f) for f in reversed(together) if f not in self._partners}
                if all(self._tests.evidence(feature, beside).p < level for feature, beside in new.items()):
                    for feature, beside in new.items():
                        options.setdefault(feature, []).append(beside)
            if options:
                return {feature: self._clearest(feature, subsets) for feature, subsets in options.items()}
        return {}

    def _clearest(self, feature: int, subsets: list[Subset]) -> Subset:
        return max(subsets, key=lambda beside: self._tests.evidence(feature, beside).z)

    def _found_beside_core(self) -> dict[int, Subset]:
        self.core = self._grown((), tuple(self._partners))
        rest = (feature for feature in range(self._problem.width) if feature not in self._partners)
        return {f: self.core for f in rest if self._tests.evidence(f, self.core).p < _P_BESIDE_CORE}

    def _grown(self, start: Subset, pool: Subset) -> Subset:
        """Keep adding the feature that adds most, with its partners if it needs them, while the rows allow."""
        held = set(start)
        while True:
            options = []
            for feature in sorted(set(pool) - held):
                partners = held | set(self._partners[feature]).intersection(pool)
                for beside in dict.fromkeys([tuple(sorted(held)), tuple(sorted(partners))]):
                    evidence = self._tests.evidence(feature, beside)
                    if evidence.p < _P_LENIENT and self._has_room_for((*beside, feature)):
                        options.append((evidence.z, (*beside, feature)))
            if not options:
                return tuple(sorted(held))
            held = set(max(options, key=lambda option: option[0])[1])

    def _has_room_for(self, subset: Subset) -> bool:
        return len(subset) <= _MOST_IN_CORE and self._tests.has_rows_for(subset)

    def verdict(self, feature: int) -> SampleVerdict:
        return self._of_relevant(feature) if feature in self._partners else self._of_unproven(feature)

    def _of_unproven(self, feature: int) -> SampleVerdict:
        beside = self._clearest(feature, [(), self.core])
        evidence = self._tests.evidence(feature, beside)
        problem, values = self._problem, group_count(self._problem.codes(feature))
        class_bits = entropy(problem.classes)
        if evidence.p < _P_FAINT and evidence.bits - 2 * evidence.error > _FAINT_SHARE * class_bits:
            return SampleVerdict("faint sign", beside, evidence)
        has_bits = len(problem) * class_bits >= _LEAST_BITS
        has_rows = len(problem) >= _LEAST_ROWS_PER_CELL * values * problem.class_count
        return SampleVerdict("no sign" if values == 1 or (has_bits and has_rows) else "few rows", beside, evidence)

    def _of_relevant(self, feature: int) -> SampleVerdict:
        tests, partners = self._tests, self._partners[feature]
        others = without(sorted(self._partners), feature)
        rivals = self._grown((*partners, *self._near_copy(feature, others)), others)
        shown = tests.evidence(feature, partners)
        added, hidden = self._added(feature, rivals, others)
        is_exact = tests.is_exact(rivals)
        is_discrete = is_exact and self._problem.features[feature].levels is not None
        if is_discrete and not tests.changes_a_guess(feature, rivals):
            subsets = (partners, (), *((other,) for other in rivals), *(without(rivals, other) for other in rivals))
            if not any(tests.changes_a_guess(feature, beside) for beside in subsets):
                return SampleVerdict("only odds", partners, shown, rivals)
            if added.p < _P_LENIENT and not tests.changes_a_guess(feature, others):
                return SampleVerdict("replaced", partners, shown, rivals)
        if added.p < _P_LENIENT and (not hidden or added.bits > hidden * shown.bits):
            return SampleVerdict("needed", rivals, added, rivals)
        adds_nothing = added.p > _P_FAINT and added.bits + 2 * added.error < _MOSTLY_REPLACED * shown.bits
        if adds_nothing or added.bits + added.error < min(hidden, _NEARLY_REPLACED) * shown.bits:
            return SampleVerdict("replaced", partners, shown, rivals)
        return SampleVerdict("strong or weak", partners, shown, rivals)

    def _near_copy(self, feature: int, others: Subset) -> Subset:
        """The likeliest stand-in, which must be among the rivals however little it tells."""
        overlaps = {other: self._tests.overlap(feature, other) for other in others}
        closest = max(others, key=overlaps.__getitem__, default=None)
        return (closest,) if closest is not None and overlaps[closest] > _NEAR_COPY else ()

    def _added(self, feature: int, rivals: Subset, others: Subset) -> tuple[Evidence, float]:
        """What the feature adds to its rivals, and the share of its information that their bins may be hiding."""
        tests = self._tests
        tested = [tests.added(feature, rivals)]
        hidden = 0.0 if tests.is_exact(rivals) else _HIDDEN_BY_BINS / min(tests.finest(rivals), 32)
        if tests.shared(feature, rivals).p > _P_FAINT:
            # It does not repeat them, so coarse bins will do, and they need fewer rows.
            tested, hidden = [strongest([*tested, tests.evidence(feature, rivals)])], 0.0
        # A blurred copy or a sum of other features sees inside their bins. What is left of it without them does not.
        if (residual := tests.residual(feature, others)) is not None:
            tested.append(tests.added(feature, rivals, residual))
        return max(tested, key=lambda evidence: (evidence.p, -evidence.z)), hidden
