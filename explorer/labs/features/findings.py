"""Each feature's verdict of relevance, and what it is worth to the learner."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.core.arrays import seeded_rows
from explorer.core.runs import last_of
from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.filters import are_redundant
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.core.selection.relevance import RelevanceVerdict, verdicts
from explorer.core.selection.sample_relevance import SampleRelevance, SampleVerdict
from explorer.core.selection.scoring import cross_validation, lead_in_errors
from explorer.core.selection.searches import backward, without
from explorer.labs.features.task import Task

# In standard errors. It is high because every feature gets a try.
_CLEAR_LEAD = 3.2
_MOST_ROWS_FOR_LEARNER = 3_000


@dataclass(frozen=True)
class Finding:
    """before, after: the learner's accuracy on the features `core`, without and with this one.

    core: a few features that hold the information, beside which spare ones cannot hide a feature's use.
    is_useful: the accuracy rises, and in a sample by more than luck. twins: the features that repeat this one.
    """

    verdict: RelevanceVerdict | SampleVerdict
    core: Subset
    before: float
    after: float
    is_useful: bool
    twins: Subset


def may_be_luck(task: Task, finding: Finding) -> bool:
    """The accuracy rises in a sample, but not clearly."""
    return finding.after > finding.before and not (finding.is_useful or task.is_population)


def findings_of(task: Task) -> Iterator[Finding]:
    return _in_population(task) if task.is_population else _in_sample(task)


def _in_population(task: Task) -> Iterator[Finding]:
    problem, score = task.problem, task.score(task.problem)
    core = tuple(sorted(last_of(backward(BestPossible(problem), problem.width)).answer.subset))
    for feature, verdict in enumerate(verdicts(problem)):
        before, after = score(without(core, feature)), score((*without(core, feature), feature))
        yield Finding(verdict, core, before, after, after > before + TIE, _twins(problem, feature))


def _in_sample(task: Task) -> Iterator[Finding]:
    problem = task.problem
    relevance = SampleRelevance(problem)
    if len(problem) > _MOST_ROWS_FOR_LEARNER:
        problem = problem.take(seeded_rows(len(problem), _MOST_ROWS_FOR_LEARNER))
    core, hits = relevance.core, task.method.hits(cross_validation(problem, task.seed))
    on_core = hits(core)
    for feature in task.everything:
        before, after = (
            (hits(without(core, feature)), on_core) if feature in core else (on_core, hits((*core, feature)))
        )
        is_useful = lead_in_errors(after, before) > _CLEAR_LEAD
        twins = _twins(task.problem, feature)
        yield Finding(relevance.verdict(feature), core, float(before.mean()), float(after.mean()), is_useful, twins)


def _twins(problem: Problem, feature: int) -> Subset:
    return tuple(other for other in without(range(problem.width), feature) if are_redundant(problem, feature, other))
