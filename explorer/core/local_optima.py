"""Sorting the runs from many starts by where they end."""

from dataclasses import dataclass
from typing import Generic

from explorer.core.agreement import adjusted_rand_index
from explorer.core.arrays import Ints
from explorer.core.progress import in_parts
from explorer.core.restarts import Solver, Starts, StepT, standing
from explorer.core.runs import last_of


@dataclass(frozen=True, eq=False)
class LocalOptimum(Generic[StepT]):
    """ends: the last step of each start that ends this way, by its number, the best first."""

    ends: dict[int, StepT]

    @property
    def last(self) -> StepT:
        return next(iter(self.ends.values()))


def local_optima(solver: Solver[StepT], starts: Starts, count: int, agreement: float) -> list[LocalOptimum[StepT]]:
    """Best first. Two runs share one if their losses are close and their adjusted Rand index reaches `agreement`."""
    ends = [last_of(solver.steps(starts(attempt))) for attempt in in_parts(range(count))]
    groups: list[tuple[LocalOptimum[StepT], Ints]] = []
    for attempt, end in sorted(enumerate(ends), key=lambda entry: standing(entry[1])):
        labels = end.labels(solver.points)
        for outcome, known in groups:
            if not solver.beats(outcome.last, end) and adjusted_rand_index(labels, known) >= agreement:
                outcome.ends[attempt] = end
                break
        else:
            groups.append((LocalOptimum({attempt: end}), labels))
    return [outcome for outcome, _ in groups]
