"""Running a filter or a wrapper, and what comes of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Bools
from explorer.core.progress import checkpoint
from explorer.core.runs import last_of
from explorer.core.selection import searches
from explorer.core.selection.filters import Ranking, rank, shared_bits
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.labs.features.activity import spelled
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, too_wide
from explorer.model.dataset import Dataset
from explorer.model.words import counted, percent

MOST_FOR_ALL_SUBSETS = 16


@dataclass(frozen=True, eq=False)
class Outcome:
    """accuracy: the score on the rows that the choice was made on.

    hits: in a sample, which of the rows that the choice never saw are guessed right.
    rehearsed: for those, the choice was made again without them.
    from_right: what a filter comes to if ties go to the rightmost column, where that keeps other features.
    """

    selected: Subset
    accuracy: float
    evaluations: int
    hits: Bools | None = None
    rehearsed: bool = False
    from_right: "Outcome | None" = None

    @property
    def unseen(self) -> float | None:
        return None if self.hits is None else float(self.hits.mean())

    @property
    def headline(self) -> float:
        """The accuracy to show."""
        return self.accuracy if self.unseen is None else self.unseen


def ranking_of(data: Dataset, task: Task, problem: Problem, score: str) -> Ranking:
    """Kept with the data, so that the line can be dragged without scoring again."""
    rows = None if problem is task.problem else hash(problem.rows.tobytes())
    return data.memo((task.source, score, rows), lambda: rank(problem, score, data.standardize))


def telling_pair(data: Dataset, task: Task) -> Subset:
    """Two features to draw the classes on: the one with the most gain, and the one that adds the most to it."""
    ranking = ranking_of(data, task, task.problem, "gain")
    first, *others = ranking.order

    def added(other: int) -> float:
        checkpoint()
        return float(ranking.scores[other]) - shared_bits(task.problem, first, other)

    second = data.memo((task.source, "second feature"), lambda: max(others, key=added, default=first))
    return tuple(sorted({first, second}))


def _tested(task: Task, problem: Problem, outcome: Outcome, choose: Callable[[Problem], Subset]) -> Outcome:
    """outcome: of choosing on `problem`. If that held the test rows, the choice is made again without them."""
    if not (splits := task.test_splits):
        return outcome
    if splits[0][0] is problem:
        return replace(outcome, hits=task.method.hits(splits)(outcome.selected))
    return replace(outcome, hits=task.method.hits_after_choosing(splits, choose), rehearsed=True)


def filter_outcome(data: Dataset, task: Task, problem: Problem, settings: Settings) -> Outcome:
    keep, score = settings.keep, task.score(problem)

    def outcome_of(from_right: bool) -> Outcome:
        def choose(rows: Problem) -> Subset:
            return ranking_of(data, task, rows, settings.score).kept(keep, from_right)

        selected = choose(problem)
        return _tested(task, problem, Outcome(selected, score(selected), 0), choose)

    is_lucky = ranking_of(data, task, problem, settings.score).is_lucky(keep)
    return replace(outcome_of(from_right=False), from_right=outcome_of(from_right=True) if is_lucky else None)


def wrapper_outcome(task: Task, problem: Problem, settings: Settings, last: searches.Round) -> Outcome:
    """last: the final round of the search on `problem`."""
    outcome = Outcome(last.answer.subset, last.answer.score, last.evaluations)
    return _tested(task, problem, outcome, lambda rows: last_of(rounds(task, rows, settings)).answer.subset)


def rounds(task: Task, problem: Problem, settings: Settings) -> Iterator[searches.Round]:
    """Refuses at once, and works only as it is read."""
    score, width, keep = task.score(problem), problem.width, settings.keep
    match task.search:
        case "backward":
            return searches.backward(score, width, keep, settings.threshold)
        case "annealing":
            return searches.annealing(score, width, keep, np.random.default_rng(task.seed))
        case "exhaustive" if width > MOST_FOR_ALL_SUBSETS:
            raise too_wide("Exhaustive search", task.all_names, MOST_FOR_ALL_SUBSETS)
        case "exhaustive":
            return searches.exhaustive(score, width, keep)
    return searches.forward(score, width, keep, settings.threshold)


def verdict_on(task: Task, outcome: Outcome) -> str:
    """The accuracy, and where it comes from."""
    headline = percent(outcome.headline)
    if outcome.unseen is None:
        return f"The {'exact' if task.is_exact else 'estimated'} accuracy is {headline}."
    if task.aside is None:
        return f"The test accuracy is {headline}, by nested cross-validation."
    return f"The test accuracy is {headline}, on {counted(len(task.aside), 'held-out row')}."


def luck_of(task: Task, outcome: Outcome, letters: int = 24) -> str:
    """What a filter owes to the order of the columns, if anything."""
    if not (other := outcome.from_right):
        return ""
    result = "does as well" if abs(other.headline - outcome.headline) <= TIE else f"gets {percent(other.headline)}"
    names = spelled(task, other.selected, letters)
    if len(names) > letters or names == spelled(task, outcome.selected, letters):
        names = "others"
    return f"That choice is luck: with ties broken the other way, it keeps {names}, and {result}."
