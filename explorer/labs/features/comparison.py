"""A filter against a wrapper, on the same rows with the same learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.problem import TIE, Subset
from explorer.core.selection.scoring import FOLDS, lead_in_errors
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, gap, spelled
from explorer.labs.features.outcome import Outcome, filter_outcome, luck_of, rounds, wrapper_outcome
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import SCORES, SEARCHES, Settings
from explorer.labs.features.task import Task, check_keep
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Frame, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Labels
from explorer.model.prose import Cell, Sheet
from explorer.model.trace import Trace
from explorer.model.words import counted, percent, shortened

# In standard errors.
_CLEAR_LEAD = 2
_SIDES = ("Filter", "Wrapper")
_INKS: tuple[Ink, Ink] = ("warn", "accent")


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


MethodResults = tuple[MethodResult, ...]
ComparisonScene = FeatureScene[MethodResults]


class Comparison(FeatureActivity[MethodResults]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[MethodResults]]]:
        check_keep(task, settings.keep)
        search = rounds(task, task.seen, settings)
        yield Trace(FeatureRun(task, ()), 1)
        by_filter = MethodResult(filter_outcome(data, task, task.seen, settings), 0)
        yield Trace(FeatureRun(task, (by_filter,)), 2)
        outcome = wrapper_outcome(task, task.seen, settings, last_of(search))
        trainings = 1 if task.is_population or settings.learner == "bayes" else min(FOLDS, len(task.seen))
        yield Trace(FeatureRun(task, (by_filter, MethodResult(outcome, outcome.evaluations * trainings))), 3)

    def frame(self, scene: ComparisonScene) -> Frame:
        task, shown = scene.record.task, scene.record.work[: scene.step]
        outcomes = [result.outcome for result in shown]
        accuracies = _bars([outcome.headline for outcome in outcomes])
        if outcomes and (other := outcomes[0].from_right):
            accuracies.insert(1, _Bar("Filter, ties right", "faint", other.headline))
        charts = [_bar_chart("Accuracy" if task.is_population else "Accuracy on unseen rows", accuracies)]
        if not task.is_population:
            charts.append(_bar_chart("On the rows it chose by", _bars([outcome.accuracy for outcome in outcomes])))
        charts.append(_bar_chart("Learner calls", _bars([result.calls for result in shown]), are_shares=False))
        stage = Split("row", [_choices(scene), Split("column", charts)])
        next_step = "Run the wrapper" if scene.step else "Run the filter"
        return Frame(stage, _caption(scene), next_step, class_plot(scene, self.chosen(scene)[::-1]))

    def chosen(self, scene: ComparisonScene) -> Subset:
        return scene.record.work[scene.step - 1].outcome.selected if scene.step else ()

    def facts(self, scene: ComparisonScene) -> dict[str, Any]:
        facts: dict[str, Any] = {}
        for side, result in zip(("filter", "wrapper"), scene.record.work[: scene.step], strict=False):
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


def _bars(lengths: Sequence[float]) -> list[_Bar]:
    return [_Bar(name, _INKS[side], lengths[side] if side < len(lengths) else None) for side, name in enumerate(_SIDES)]


def _bar_chart(title: str, bars: Sequence[_Bar], are_shares: bool = True) -> Plot:
    lengths, rows = np.array([bar.length or 0.0 for bar in bars]), -np.arange(len(bars), dtype=float)
    if not are_shares:
        lengths = lengths / (lengths.max() or 1)
    known = [bar.length for bar in bars if bar.length is not None]
    texts = [percent(length) if are_shares else f"{length:,}" for length in known]
    zeros = np.zeros(len(bars))
    marks = [
        Boxes(np.column_stack([zeros, rows - 0.34, zeros + 1, rows + 0.34]), "faint", 0.1 if are_shares else 0),
        Boxes(np.column_stack([zeros, rows - 0.34, lengths, rows + 0.34]), [b.ink for b in bars], 0.85, name="bars"),
        Labels(np.column_stack([lengths, rows])[: len(known)], texts, side="right", bold=True, name="values"),
    ]
    names = Axis(ticks=[(-row, bar.name) for row, bar in enumerate(bars)])
    return Plot(marks, Bounds(0, 0.2 - len(bars), 1.45, 0.6), NO_AXIS, names, title)


def _choices(scene: ComparisonScene) -> Page:
    task, chosen = scene.record.task, [result.outcome.selected for result in scene.record.work[: scene.step]]
    rows: list[list[Cell | str]] = [
        ["Feature", *(Cell(s, ink, bold=True) for s, ink in zip(_SIDES, _INKS, strict=True))]
    ]
    features = task.everything
    if len(features) > 20:
        features = tuple(sorted(features, key=lambda feature: -sum(feature in subset for subset in chosen)))
    for feature, name in zip(features, task.names(features), strict=True):
        marks = [
            Cell("kept", ink, tint=ink) if side < len(chosen) and feature in chosen[side] else Cell("")
            for side, ink in enumerate(_INKS)
        ]
        rows.append([Cell(shortened(name, 24), key=("peek", feature), tip=name), *marks])
    return Page([Sheet(rows, "lc")])


def _caption(scene: ComparisonScene) -> str:
    task, settings, results = scene.record.task, scene.settings, scene.record.work
    search = SEARCHES[task.search]
    if not scene.step:
        return (
            f"Start · {SCORES[settings.score]} judges the features without a learner. "
            f"{search} asks the learner about every subset that it tries."
        )
    first, where = results[0].outcome, "" if task.is_population else " on unseen rows"
    if scene.step == 1:
        kept = f"It keeps {spelled(task, first.selected, 44)} with no learner calls"
        return f"Filter · {kept}, and gets {percent(first.headline)}{where}. {luck_of(task, first)}".rstrip()
    second, cost = results[1].outcome, counted(results[1].calls, "learner call")
    kept = f"It keeps {spelled(task, second.selected, 36)} after {cost}"
    return f"Wrapper · {kept}, and gets {percent(second.headline)}{where}. {_standing(first, second)}"


def _standing(by_filter: Outcome, by_wrapper: Outcome) -> str:
    lead, other = by_wrapper.headline - by_filter.headline, by_filter.from_right
    if lead <= TIE and other and other.headline < by_filter.headline - TIE:
        verb = "matches" if lead >= -TIE else "beats"
        return f"The filter {verb} that only by luck: with tied scores going right, it gets {percent(other.headline)}."
    if abs(lead) <= TIE:
        return "The filter does as well here, with no learner calls."
    standing = f"That is {gap(lead)} {'ahead of' if lead > 0 else 'behind'} the filter"
    hits, their_hits = by_wrapper.hits, by_filter.hits
    if hits is not None and their_hits is not None and abs(lead_in_errors(hits, their_hits)) < _CLEAR_LEAD:
        return f"{standing}, which on {counted(len(hits), 'row')} may be luck."
    return f"{standing}."
