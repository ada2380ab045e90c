"""Running a filter or a wrapper, and what comes of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.core.selection import searches
from explorer.core.selection.problem import Problem, Subset
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, too_wide
from explorer.model.words import percent

MOST_FOR_ALL_SUBSETS = 16


@dataclass(frozen=True)
class Outcome:
    """unseen: the accuracy on the rows set aside. rehearsed: for that, the choice was made again without them."""

    selected: Subset
    accuracy: float
    evaluations: int
    unseen: float | None = None
    rehearsed: bool = False


def kept_by_filter(task: Task, settings: Settings) -> int:
    return settings.keep or (task.problem.width + 1) // 2


def rounds(task: Task, problem: Problem, settings: Settings) -> Iterator[searches.Round]:
    """Refuses at once, and works only as it is read."""
    score, width, keep = task.score(problem), problem.width, settings.keep
    match settings.search:
        case "backward":
            return searches.backward(score, width, keep, settings.threshold)
        case "annealing":
            return searches.annealing(score, width, keep, np.random.default_rng(task.seed))
        case "exhaustive" if width > MOST_FOR_ALL_SUBSETS:
            raise too_wide("Exhaustive search", task.names(task.everything), MOST_FOR_ALL_SUBSETS)
        case "exhaustive":
            return searches.exhaustive(score, width, keep)
    return searches.forward(score, width, keep, settings.threshold)


def verdict_on(task: Task, outcome: Outcome) -> str:
    """The accuracy, and how far to trust it."""
    own = percent(outcome.accuracy)
    if task.aside is None or outcome.unseen is None:
        return f"The {'exact' if task.is_exact else 'estimated'} accuracy is {own}."
    rows = f"{len(task.aside):,} rows"
    if outcome.rehearsed:
        return (
            f"The estimate is {own}; choosing again without {rows} and testing on those gives "
            f"{percent(outcome.unseen)}."
        )
    return f"The search's own estimate is {own}; on {rows} that it never saw, the score is {percent(outcome.unseen)}."
