"""Strong, weak and irrelevant features of a whole population, by what they do for the best possible accuracy A."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.groups import group_count, refine
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.core.selection.searches import without

Grade = Literal["strong", "weak", "irrelevant", "undecided"]


@dataclass(frozen=True)
class RelevanceVerdict:
    """beside: the subset that shows it, and all the other features if none does. before, after: A without and with."""

    grade: Grade
    beside: Subset
    before: float
    after: float

    @property
    def is_relevant(self) -> bool:
        return self.grade != "irrelevant"


def verdicts(problem: Problem) -> Iterator[RelevanceVerdict]:
    """One for each feature. A weak one is shown by a smallest subset."""
    best = BestPossible(problem)
    everything = tuple(range(problem.width))
    involved = tuple(feature for feature in everything if not _is_independent(best, feature))

    def raises(beside: Subset, feature: int) -> bool:
        return best((*beside, feature)) > best(beside) + TIE

    def verdict(grade: Grade, beside: Subset, feature: int) -> RelevanceVerdict:
        return RelevanceVerdict(grade, beside, best(beside), best((*beside, feature)))

    for feature in everything:
        rest, others = without(everything, feature), without(involved, feature)
        sizes = range(len(others) + 1) if feature in involved else ()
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


def rows_per_group(problem: Problem, subset: Subset) -> float:
    """When this is small, A is mostly memory, and says little about new rows."""
    return len(problem) / group_count(BestPossible(problem).groups(subset))
