"""Change the distances, cluster again, and give the verdict."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.functions import Clustering, Function
from explorer.core.axioms.least_error import relative_error
from explorer.core.axioms.partitions import together

Verdict = Literal["proved", "violated", "not-found", "not-applicable"]

# Distances computed by two routes, or written to a file, differ in their last digits.
ROUNDING = 1e-9


def is_scale_invariant(function: Function) -> bool:
    """By a theorem, not by trying."""
    return function.rule != "distance"


def is_consistent(function: Function) -> bool:
    """By a theorem, not by trying."""
    return function.method == "single" and function.rule != "fraction"


@dataclass(frozen=True, eq=False)
class Audit:
    """Every pair, checked against consistency's rule.

    tally: (2, 3) how many pairs within and between clusters shrank, stayed and grew.
    offenders: (m, 2) the pairs that break the rule, the worst first.
    """

    tally: Ints
    offenders: Ints

    @property
    def legal(self) -> bool:
        return not len(self.offenders)

    @property
    def changed(self) -> int:
        return int(self.tally[:, [0, 2]].sum())


def audit(before: Clustering, changed: Floats) -> Audit:
    old, within = before.distances, together(before.labels)
    shrank, grew = changed < old * (1 - ROUNDING), changed > old * (1 + ROUNDING)
    stayed = ~(shrank | grew | np.eye(len(old), dtype=bool))
    tally = [[np.count_nonzero(kind & way) // 2 for way in (shrank, stayed, grew)] for kind in (within, ~within)]
    # A distance of zero between two objects is no distance function at all.
    rows, columns = np.nonzero(within & grew | shrank & (~within | (changed == 0)))
    rows, columns = rows[rows < columns], columns[rows < columns]
    worst = np.argsort(-np.abs(changed[rows, columns] - old[rows, columns]), kind="stable")
    return Audit(np.array(tally), np.column_stack([rows, columns])[worst])


@dataclass(frozen=True, eq=False)
class Trial:
    """fluke: the restarts of k-means came upon clusters that were the better ones before the change, too."""

    after: Clustering
    verdict: Verdict
    audit: Audit | None = None
    fluke: bool = False


def _judge(function: Function, before: Clustering, changed: Floats, proved: bool, checked: Audit | None) -> Trial:
    after = function(changed, before.labels)
    if checked and not checked.legal:
        return Trial(after, "not-applicable", checked)
    if proved or np.array_equal(before.labels, after.labels):
        return Trial(after, "proved" if proved else "not-found", checked)
    old = before.distances
    fluke = function.is_estimated(len(old)) and relative_error(old, after.labels) < relative_error(old, before.labels)
    return Trial(after, "not-found" if fluke else "violated", checked, fluke)


def try_scale(function: Function, before: Clustering, factor: float) -> Trial:
    return _judge(function, before, factor * before.distances, is_scale_invariant(function), None)


def try_change(function: Function, before: Clustering, changed: Floats) -> Trial:
    checked, old = audit(before, changed), before.distances
    if checked.legal:
        # What the audit forgave as rounding could still tip a tie.
        changed = np.where(together(before.labels), np.minimum(changed, old), np.maximum(changed, old))
    return _judge(function, before, changed, is_consistent(function), checked)


def breaking_factor(function: Function, before: Clustering) -> float | None:
    """The power of two nearest to 1 that changes the number of clusters, if there is one."""
    factors = np.array([2.0 ** (sign * power) for power in range(1, 100) for sign in (1, -1)])
    differs = function.clusters_when_scaled(before, factors) != before.labels.max() + 1
    return float(factors[differs.argmax()]) if differs.any() else None
