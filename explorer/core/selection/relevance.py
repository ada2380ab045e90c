"""Strong, weak and irrelevant features, by what they do for the best possible accuracy A."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.groups import group_count, refine
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.core.selection.searches import without

Grade = Literal["strong", "weak", "irrelevant"]

MOST_SAMPLED_COMPANY = 2
_SHUFFLES = 30
# In standard deviations of the shuffles. It is high because each feature is tried beside many subsets.
_CLEAR_LEAD = 4.5


@dataclass(frozen=True)
class Verdict:
    """beside: the subset that shows it, and all the other features if none does. before, after: A without and with."""

    grade: Grade
    beside: Subset
    before: float
    after: float


def verdicts(problem: Problem, rng: np.random.Generator | None = None) -> Iterator[Verdict]:
    """One for each feature. A weak one is shown by a smallest subset.

    rng: the rows are a sample, in which any column raises A a little. A rise then counts only if it clearly beats
    shuffled copies of the feature, and only small subsets are tried, since large ones leave too few rows in a group.
    """
    best = BestPossible(problem)
    everything = tuple(range(problem.width))
    involved = tuple(feature for feature in everything if not _is_independent(best, feature))

    def raises(beside: Subset, feature: int) -> bool:
        after = best((*beside, feature))
        return after > best(beside) + TIE and (rng is None or _beats_chance(best, beside, feature, after, rng))

    def verdict(grade: Grade, beside: Subset, feature: int) -> Verdict:
        return Verdict(grade, beside, best(beside), best((*beside, feature)))

    for feature in everything:
        rest, others = without(everything, feature), without(involved, feature)
        sizes = range(len(others) + 1 if rng is None else MOST_SAMPLED_COMPANY + 1) if feature in involved else ()
        company = (beside for size in sizes for beside in combinations(others, size))
        if raises(rest, feature):
            yield verdict("strong", rest, feature)
        elif (beside := next((beside for beside in company if raises(beside, feature)), None)) is not None:
            yield verdict("weak", beside, feature)
        else:
            yield verdict("irrelevant", rest, feature)


def _is_independent(best: BestPossible, feature: int) -> bool:
    """Of the class and all other features together. It then changes no A, which halves the subsets to try."""
    problem = best.problem
    codes = problem.codes(feature)
    rest = refine(best.groups(without(range(problem.width), feature)), problem.classes)
    both = refine(rest, codes)
    return bool((np.bincount(both)[both] * len(problem) == np.bincount(rest)[rest] * np.bincount(codes)[codes]).all())


def _beats_chance(best: BestPossible, beside: Subset, feature: int, after: float, rng: np.random.Generator) -> bool:
    groups, codes = best.groups(beside), best.problem.codes(feature)
    chance = []
    for _ in range(_SHUFFLES):
        chance.append(best.of_groups(refine(groups, rng.permutation(codes))))
        if chance[-1] >= after:
            return False
    # Where shuffles hardly vary, one lucky row must not pass for a lead.
    return bool(after > np.mean(chance) + _CLEAR_LEAD * max(float(np.std(chance)), 1 / len(codes)))


def rows_per_group(problem: Problem, subset: Subset) -> float:
    """When this is small, A is mostly memory, and says little about new rows."""
    return len(problem) / group_count(BestPossible(problem).groups(subset))
