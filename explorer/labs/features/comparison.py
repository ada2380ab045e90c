"""A filter against a wrapper, on the same rows with the same learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.problem import TIE, Subset
from explorer.core.selection.scoring import FOLDS, lead_in_errors
from explorer.labs.features import diagrams, methods
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, gap, spelled
from explorer.labs.features.filter_run import FilterRun, moved_cut, redundancy_of
from explorer.labs.features.lanes import Lane, Lanes
from explorer.labs.features.outcome import Outcome, filter_outcome, luck_of, rounds, wrapper_outcome
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, check_keep
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import NO_AXIS, Axis, Frame, Gesture, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Labels
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, percent

# In standard errors.
_CLEAR_LEAD = 2
_SIDES = ("Filter", "Wrapper")
_INKS: tuple[Ink, Ink] = (diagrams.FILTER_INK, diagrams.WRAPPER_INK)
_KEPT_BY: dict[tuple[bool, ...], Lane] = {
    (True, True): Lane("Kept by both", ink="good"),
    (True, False): Lane("Kept by the filter only", ink=diagrams.FILTER_INK),
    (False, True): Lane("Kept by the wrapper only", ink=diagrams.WRAPPER_INK),
    (False, False): Lane("Dropped by both", dropped=True),
}


@dataclass(frozen=True)
class MethodResult:
    """calls: how often the learner was trained to make the choice."""

    outcome: Outcome
    calls: int


class _Bar(NamedTuple):
    """length: None until that side has run."""

    name: str
    ink: Ink
    length: float | None


@dataclass(frozen=True, eq=False)
class Results:
    """sides: the filter's and then the wrapper's, as far as they have run."""

    filter_run: FilterRun
    sides: tuple[MethodResult, ...] = ()


ComparisonScene = FeatureScene[Results]


class Comparison(FeatureActivity[Results]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[Results]]]:
        check_keep(task, settings.keep)
        search = rounds(task, task.seen, settings)
        results = Results(FilterRun.of(data, task, task.seen, settings))
        yield Trace(FeatureRun(task, results), 1)
        by_filter = MethodResult(filter_outcome(data, task, task.seen, settings), 0)
        yield Trace(FeatureRun(task, replace(results, sides=(by_filter,))), 2)
        outcome = wrapper_outcome(task, task.seen, settings, last_of(search))
        trainings = 1 if task.is_population or settings.learner == "bayes" else min(FOLDS, len(task.seen))
        by_wrapper = MethodResult(outcome, outcome.evaluations * trainings)
        yield Trace(FeatureRun(task, replace(results, sides=(by_filter, by_wrapper))), 3)

    def frame(self, scene: ComparisonScene) -> Frame:
        task, filter_run, shown = scene.record.task, scene.record.work.filter_run, _shown(scene)
        chart = class_plot(scene, self.chosen(scene)[::-1], filter_run.pair, with_learner=bool(shown))
        blocks, lanes = _diagrams(scene), _lanes(scene).plot(scene)
        stage = Split("column", [blocks, lanes], [0, 1], optional_top=True)
        if shown:
            stage = Split("column", [blocks, _results(task, shown), lanes], [0, 2, 5], optional=1)
        next_step = "Run the wrapper" if scene.step else "Drop and test"
        return Frame(stage, _caption(scene), next_step, chart)

    def method(self, scene: ComparisonScene) -> Method:
        return methods.comparison_method(scene.step)

    def react(self, scene: ComparisonScene, gesture: Gesture) -> Edit | None:
        return moved_cut(scene.record.task, gesture)

    def chosen(self, scene: ComparisonScene) -> Subset:
        return _shown(scene)[-1].outcome.selected if scene.step else ()

    def facts(self, scene: ComparisonScene) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        for side, result in zip(("filter", "wrapper"), _shown(scene), strict=False):
            outcome = result.outcome
            facts |= {
                f"{side}_selected": scene.record.task.names(outcome.selected),
                f"{side}_accuracy": outcome.accuracy,
                f"{side}_unseen_accuracy": outcome.unseen,
                f"{side}_evaluations": outcome.evaluations,
                f"{side}_calls": result.calls,
            }
            if side == "filter":
                facts["filter_accuracy_from_right"] = (outcome.from_right or outcome).headline
        return facts


def _shown(scene: ComparisonScene) -> tuple[MethodResult, ...]:
    return scene.record.work.sides[: scene.step]


def _diagrams(scene: ComparisonScene) -> Page:
    """The wrapper's comes once the filter's scores have made room."""
    task, keep = scene.record.task, scene.record.work.filter_run.keep
    outcomes = (result.outcome for result in _shown(scene))
    by_filter, by_wrapper = next(outcomes, None), next(outcomes, None)
    lit = ([diagrams.SCORE, diagrams.CUT], [diagrams.TRAIN], [])[scene.step]
    blocks = [diagrams.filter_diagram(task, scene.settings.score, keep, by_filter, lit)]
    if by_wrapper:
        loop = [diagrams.SEARCH, diagrams.EVALUATE, diagrams.OUTPUT]
        blocks.append(diagrams.wrapper_diagram(task, by_wrapper.selected, loop, f"tried {by_wrapper.evaluations:,}"))
    elif by_filter:
        blocks.append(diagrams.wrapper_diagram(task, None, []))
    return Page(blocks)


def _lanes(scene: ComparisonScene) -> Lanes:
    """The filter's scores and cut, until the wrapper has made its choice too."""
    filter_run, shown = scene.record.work.filter_run, _shown(scene)
    if len(shown) < len(_SIDES):
        return filter_run.lanes(filter_run.ranked + scene.step, scene.settings.score)
    lanes = [
        _KEPT_BY[tuple(feature in result.outcome.selected for result in shown)]
        for feature in scene.record.task.everything
    ]
    return Lanes(lanes, filter_run.ranking.order, "which method keeps it")


def _results(task: Task, shown: Sequence[MethodResult]) -> Split:
    accuracies = _bars([result.outcome.headline for result in shown])
    other = shown[0].outcome.from_right
    if other and abs(other.headline - shown[0].outcome.headline) > TIE:
        accuracies.insert(1, _Bar("Filter, other tie", "faint", other.headline))
    charts = [
        _bar_chart("Accuracy" if task.is_population else "Test accuracy", accuracies),
        _bar_chart("Cost in learner calls", _bars([result.calls for result in shown]), are_shares=False),
    ]
    return Split("row", charts)


def _bars(lengths: Sequence[float]) -> list[_Bar]:
    return [_Bar(name, _INKS[side], lengths[side] if side < len(lengths) else None) for side, name in enumerate(_SIDES)]


def _bar_chart(title: str, bars: Sequence[_Bar], are_shares: bool = True) -> Plot:
    lengths, rows = np.array([bar.length or 0.0 for bar in bars]), -np.arange(len(bars), dtype=float)
    if not are_shares:
        lengths = lengths / (lengths.max() or 1)
    texts = [
        "not run yet" if bar.length is None else percent(bar.length) if are_shares else f"{bar.length:,}"
        for bar in bars
    ]
    zeros, inks = np.zeros(len(bars)), [bar.ink for bar in bars]
    marks = [
        Boxes(np.column_stack([zeros, rows - 0.4, zeros + 1, rows + 0.4]), "faint", 0.1),
        Boxes(np.column_stack([zeros, rows - 0.4, lengths, rows + 0.4]), inks, 0.85, name="bars"),
        Labels(np.column_stack([lengths, rows]), texts, side="right", bold=True, name="values"),
    ]
    names = Axis(ticks=[(-row, bar.name) for row, bar in enumerate(bars)])
    return Plot(marks, Bounds(0, 0.5 - len(bars), 1.35, 0.5), NO_AXIS, names, title, least=17 * len(bars))


def _caption(scene: ComparisonScene) -> str:
    task, filter_run, results = scene.record.task, scene.record.work.filter_run, scene.record.work.sides
    if not scene.step:
        kept = spelled(task, filter_run.chosen(filter_run.ranked), 44)
        return (
            f"Start · The filter goes first. It scores the features with no learner, and its cut will keep {kept}. "
            "Then a wrapper chooses by trying subsets on the learner."
        )
    first, measure = results[0].outcome, "an accuracy" if task.is_population else "a test accuracy"
    if scene.step == 1:
        kept = f"It keeps {spelled(task, first.selected, 36)} with no learner calls"
        remark = luck_of(task, first) or redundancy_of(task, filter_run)
        return f"Filter · {kept}, for {measure} of {percent(first.headline)}. {remark}".rstrip()
    second, cost = results[1].outcome, counted(results[1].calls, "learner call")
    kept = f"It keeps {spelled(task, second.selected, 36)} after {cost}"
    return f"Wrapper · {kept}, for {measure} of {percent(second.headline)}. {_standing(first, second)}"


def _standing(by_filter: Outcome, by_wrapper: Outcome) -> str:
    lead, other = by_wrapper.headline - by_filter.headline, by_filter.from_right
    if lead <= TIE and other and other.headline < by_filter.headline - TIE:
        verb = "matches" if lead >= -TIE else "beats"
        return (
            f"The filter {verb} that only by luck: with ties broken the other way, it gets {percent(other.headline)}."
        )
    if abs(lead) <= TIE:
        return "The filter does as well here, with no learner calls."
    standing = f"That is {gap(lead)} {'ahead of' if lead > 0 else 'behind'} the filter"
    hits, their_hits = by_wrapper.hits, by_filter.hits
    if hits is not None and their_hits is not None and abs(lead_in_errors(hits, their_hits)) < _CLEAR_LEAD:
        return f"{standing}, which on {counted(len(hits), 'row')} may be luck."
    return f"{standing}."
