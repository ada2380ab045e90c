"""Choosing k: the best fit for each k, and how it does on points that it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil, floor, log10
from typing import Generic

import numpy as np

from explorer.core.arrays import Floats, count_distinct
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.progress import checkpoint
from explorer.core.restarts import StepT
from explorer.core.runs import last_of
from explorer.core.starts import Init, draw_start
from explorer.labs.centers.course import Solver
from explorer.labs.centers.restarts import Score
from explorer.model.frame import Axis, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Mark, Markers, Path
from explorer.model.prose import Text
from explorer.model.words import number

_STARTS = 4
_USUAL_KS = 8
# A rough run ends when an iteration gains less than this many times what tells two outcomes apart.
_PATIENCE = 10


@dataclass(frozen=True, eq=False)
class Trial(Generic[StepT]):
    """attempt, last: the best start for this k, and how it ended.

    held_out: the summed loss of all points, each under a fit to the half that it is not in. None if k is too large.
    """

    k: int
    attempt: int
    last: StepT
    held_out: float | None


@dataclass(frozen=True)
class Series:
    """values: one for each k tried. best: marks the k that it favors with a star. ratios: on a log scale."""

    name: str
    values: Sequence[float | None]
    ink: Ink = "accent"
    best: Callable[..., int] | None = None
    ratios: bool = False

    @property
    def heights(self) -> Floats:
        """Where the values are drawn; NaN for those that are not."""
        values = np.array(self.values, dtype=float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.ratios else values

    def favorite(self, ks: Sequence[int]) -> int | None:
        known = {k: value for k, value in zip(ks, self.values, strict=True) if value is not None}
        return self.best(known, key=known.get) if self.best and known else None


@dataclass(frozen=True, eq=False)
class Choices:
    """attempts: for each k tried, its best start. panels: the curves of each chart, from the top."""

    attempts: dict[int, int]
    panels: Sequence[Sequence[Series]]
    advice: str
    sampled: int | None

    @property
    def facts(self) -> dict[str, object]:
        ks, facts = list(self.attempts), dict[str, object]()
        for series in (series for panel in self.panels for series in panel):
            name = series.name.lower().replace("-", "_").replace(" ", "_")
            facts[f"{name}_by_k"] = list(series.values)
            if series.best:
                facts[f"best_k_by_{name}"] = series.favorite(ks)
        return {"ks": ks} | facts

    def figure(self, current: int) -> Split:
        sample = f" Fitted to a sample of {self.sampled:,}." if self.sampled else ""
        text = f"{self.advice} Click a k to take it.{sample}".replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        note = Page([Text(text, "muted", "small")])
        plots = [self._plot(panel, current) for panel in self.panels]
        return Split("column", [note, *plots], [0, *(1 for _ in plots)])

    def _plot(self, panel: Sequence[Series], current: int) -> Plot:
        ks = list(self.attempts)
        curves = [np.column_stack([ks, series.heights]) for series in panel]
        low, high = _range_of([series.heights for series in panel])
        columns = np.array([[k - 0.5, low, k + 0.5, high] for k in ks])
        tips = [
            f"k = {k}: " + ", ".join(f"{s.name} {number(v)}" for s in panel if (v := s.values[index]) is not None)
            for index, k in enumerate(ks)
        ]
        marks: list[Mark] = [Boxes(columns[np.equal(ks, current)], fill=0.12, name="current k")]
        for series, curve in zip(panel, curves, strict=True):
            curve[:, 1] = curve[:, 1].clip(low - 5 * (high - low), high + 5 * (high - low))
            marks.append(Path(curve, series.ink, 1.8))
            marks.append(Markers(curve[np.isfinite(curve[:, 1])], series.ink, radius=2.8))
            marks.append(Markers(curve[curve[:, 0] == series.favorite(ks)], series.ink, "star", 7))
        marks.append(Boxes(columns, fill=0, tips=tips, keys=[("k", k, self.attempts[k]) for k in ks]))
        y = _ratio_axis(low, high) if panel[0].ratios else Axis()
        legend = [LegendEntry(series.name, series.ink, "line") for series in panel]
        return Plot(marks, Bounds(ks[0] - 0.5, low, ks[-1] + 0.5, high), Axis(whole=True), y, legend=legend)


def _range_of(curves: Sequence[Floats]) -> tuple[float, float]:
    """Room for the first curve, and for the others where they come near it: overfitting can be astronomically bad."""
    first, known = (values[np.isfinite(values)] for values in (curves[0], np.concatenate(curves)))
    if len(first) > 1:
        known = known[np.abs(known - np.median(first)) <= 2.5 * np.ptp(first)]
    _, low, _, high = Bounds.around(np.column_stack([known, known]), 0.12)
    return low, high


def _ratio_axis(low: float, high: float) -> Axis:
    """Round values between two powers of ten, at most about four."""
    leading = (1, 2, 5) if high - low < 1.4 else (1, 3) if high - low < 2.2 else (1,)
    values = [digit * 10.0**power for power in range(floor(low), ceil(high) + 1) for digit in leading]
    ticks = [(log10(value), number(value)) for value in values if low <= log10(value) <= high]
    return Axis(ticks=ticks[:: len(ticks) // 5 + 1] or [((low + high) / 2, number(10 ** ((low + high) / 2), 3))])


def ks_around(k: int) -> range:
    """The values to try. They stay the same while k moves among the usual ones."""
    if k <= _USUAL_KS:
        return range(1, _USUAL_KS + 1)
    last = min(MOST_CLUSTERS, (k // 4 + 2) * 4)
    return range(max(1, last - 15), last + 1)


def _roughly(steps: Iterator[StepT], score: Score, count: int) -> StepT:
    """Take steps only while an iteration still gains much. The rest stay in `steps`."""
    step = next(steps)
    # Two half-steps at a time; a run may end after the first of them.
    while pair := list(islice(steps, 2)):
        before, step = step, pair[-1]
        if before.loss - step.loss <= _PATIENCE * score.slack(step.loss, count):
            break
    return step


def try_each_k(
    points: Floats,
    sample: Floats,
    ks: range,
    rule: Init,
    seed: int,
    solver_for: Callable[[Floats, int], Solver[StepT]],
    score: Score,
) -> list[Trial[StepT]]:
    """The starts for `sample` are drawn from all the points, so that a click opens the very same one."""

    def ranked(source: Floats, fitted: Floats, k: int) -> list[tuple[int, StepT, Iterator[StepT]]]:
        """Each start, where a rough run takes it, and the steps left; the most promising first."""
        solver = solver_for(fitted, k)
        runs = [solver.steps(draw_start(source, k, rule, seed, start).centers) for start in range(_STARTS)]
        entries = [(start, _roughly(steps, score, len(fitted)), steps) for start, steps in enumerate(runs)]
        # A collapse wins on likelihood without fitting anything, so it is the last resort.
        return sorted(entries, key=lambda entry: (entry[1].collapsed, entry[1].loss))

    def finished(k: int) -> tuple[int, StepT]:
        for start, rough, steps in ranked(points, sample, k):
            found = start, last_of(chain([rough], steps))
            if not found[1].collapsed:
                break
        return found

    order = np.random.default_rng(seed).permutation(len(sample))
    halves = [np.asfortranarray(sample[order[side::2]]) for side in (0, 1)]
    in_each_half = min(count_distinct(half, ks[-1]) for half in halves)
    trials = []
    for k in range(ks[0], count_distinct(points, ks[-1]) + 1):
        checkpoint((k - ks[0]) / len(ks))
        held_out = None
        if k <= in_each_half:
            held_out = sum(ranked(seen, seen, k)[0][1].loss_on(unseen) for seen, unseen in (halves, halves[::-1]))
        trials.append(Trial(k, *finished(k), held_out))
    return trials
