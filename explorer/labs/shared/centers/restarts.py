"""The restart gallery: where many starts end, best first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from explorer.core.arrays import seeded_rows
from explorer.core.local_optima import LocalOptimum
from explorer.core.restarts import StepT
from explorer.labs.shared.centers.settings import CenterSettings
from explorer.labs.shared.plots import data_bounds, has_equal_axes
from explorer.model.dataset import Dataset
from explorer.model.frame import Gallery, Page, Split, Tile
from explorer.model.marks import Mark, Points
from explorer.model.prose import note
from explorer.model.words import counted, number

_FEWEST_RUNS, _MOST_RUNS = 30, 200
_MOST_TILE_POINTS = 600


@dataclass(frozen=True)
class LossWording:
    """How a lab speaks of its loss. sign: −1 where the score is the loss negated, so that higher is better.

    agreement: two runs are one outcome if their losses are close and their adjusted Rand index is at least this.
    optimum: what a run that is stuck has reached.
    """

    name: str
    sign: int
    agreement: float
    optimum: str


def runs_wanted(settings: CenterSettings) -> int:
    return min(max(_FEWEST_RUNS, settings.restarts or 1), _MOST_RUNS)


@dataclass(frozen=True, eq=False)
class Restarts(Generic[StepT]):
    """sampled: how many points the runs used, if not all. sketch: a run's centers or ellipses, for its thumbnail."""

    data: Dataset
    outcomes: Sequence[LocalOptimum[StepT]]
    score: LossWording
    sampled: int | None
    sketch: Callable[[Dataset, StepT], Sequence[Mark]]
    _figures: dict[int | None, Split] = field(default_factory=dict)

    @property
    def facts(self) -> dict[str, Any]:
        return {
            "outcomes": len(self.outcomes),
            "outcome_counts": [len(outcome.ends) for outcome in self.outcomes],
            "outcome_scores": [self.score.sign * outcome.last.loss for outcome in self.outcomes],
        }

    def figure(self, attempt: int | None) -> Split:
        """With the outcome of `attempt` marked. It is the same object at every step, so it is painted only once."""
        if attempt not in self._figures:
            scores = [self.score.sign * outcome.last.loss for outcome in self.outcomes]
            digits = 4 if len({number(score) for score in scores}) == len(scores) else 5
            tiles = [self._tile(outcome, attempt, digits) for outcome in self.outcomes]
            self._figures[attempt] = Split("column", [Page([note(self._tally())]), Gallery(tiles)], [0, 1])
        return self._figures[attempt]

    def _tally(self) -> str:
        counts = [len(outcome.ends) for outcome in self.outcomes]
        sample = f" on a sample of {self.sampled:,}" if self.sampled else ""
        if len(counts) == 1:
            return f"All {counts[0]} restarts end in the same optimum, with the {self.score.name} shown{sample}."
        return (
            f"{sum(counts)} restarts end in {len(counts)} local optima, {counts[0]} of them in the best. "
            f"Under each is its {self.score.name}{sample}."
        )

    def _tile(self, outcome: LocalOptimum[StepT], current: int | None, digits: int) -> Tile:
        # The run on screen stands for its own outcome, so that the tile has the plot's colors.
        attempt = current if current is not None and current in outcome.ends else next(iter(outcome.ends))
        data, last, count = self.data, outcome.ends[attempt], len(outcome.ends)
        shown = seeded_rows(len(data), _MOST_TILE_POINTS)
        points = Points(data.plane[shown], lambda rows: last.labels(data.points[shown[rows]]), linked=False)
        score = number(self.score.sign * outcome.last.loss, digits)
        warning = " A component collapsed, so this score only reflects the variance floor." if last.collapsed else ""
        return Tile(
            [points, *self.sketch(data, last)],
            data_bounds(data),
            f"{'collapsed' if last.collapsed else score} ({count}×)",
            ("attempt", attempt),
            f"{counted(count, 'restart')} ended here, with {self.score.name} {score}.{warning}",
            "accent" if attempt == current else None,
            equal=has_equal_axes(data),
        )
