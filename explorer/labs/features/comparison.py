"""A filter against a wrapper, on the same rows with the same learner."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.filters import rank
from explorer.core.selection.problem import TIE, Subset
from explorer.core.selection.scoring import FOLDS
from explorer.labs.features.activity import Activity, FeatureScene, Run, gap, spelled
from explorer.labs.features.outcome import Outcome, kept_by_filter, rounds
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import SCORES, SEARCHES, Settings
from explorer.labs.features.task import Task, check_keep
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Frame, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Labels
from explorer.model.prose import Cell, Sheet
from explorer.model.trace import Trace
from explorer.model.words import counted, number, percent, shortened

_SIDES = ("Filter", "Wrapper")
_INKS: tuple[Ink, Ink] = ("warn", "accent")


@dataclass(frozen=True)
class Entrant:
    """calls: how often the learner was trained to make the choice. seconds: how long the choice took."""

    outcome: Outcome
    calls: int
    seconds: float


Contest = tuple[Entrant, ...]
ContestScene = FeatureScene[Contest]


class Comparison(Activity[Contest]):
    def run(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[Run[Contest]]]:
        check_keep(task, settings.keep)
        # Each side gets its own copy of the rows, so that neither is timed on what the other left ready.
        first, second = (task.seen.take(np.arange(len(task.seen))) for _ in _SIDES)
        search, unseen = rounds(task, second, settings), task.unseen_score()
        yield Trace(Run(task, ()), 1)

        began = time.perf_counter()
        selected = rank(first, settings.score, data.standardize).order[: kept_by_filter(task, settings)]
        seconds = time.perf_counter() - began
        outcome = Outcome(selected, task.score(first)(selected), 0, unseen(selected) if unseen else None)
        by_filter = Entrant(outcome, 0, seconds)
        yield Trace(Run(task, (by_filter,)), 2)

        began = time.perf_counter()
        last = last_of(search)
        seconds = time.perf_counter() - began
        outcome = Outcome(*last.answer, last.evaluations, unseen(last.answer.subset) if unseen else None)
        trainings = 1 if task.is_population or settings.learner == "bayes" else min(FOLDS, len(second))
        yield Trace(Run(task, (by_filter, Entrant(outcome, last.evaluations * trainings, seconds))), 3)

    def frame(self, scene: ContestScene) -> Frame:
        task, shown = scene.record.task, scene.record.work[: scene.step]
        outcomes = [entrant.outcome for entrant in shown]
        own = "Accuracy" if task.aside is None else "Own estimate"
        races = [_race(own, [(o.accuracy, percent(o.accuracy)) for o in outcomes], 1)]
        if task.aside is not None:
            races.append(_race("On unseen rows", [(o.unseen or 0, percent(o.unseen or 0)) for o in outcomes], 1))
        races.append(_race("Learner calls", [(entrant.calls, f"{entrant.calls:,}") for entrant in shown]))
        races.append(_race("Time to choose", [(entrant.seconds, _duration(entrant.seconds)) for entrant in shown]))
        stage = Split("row", [_choices(scene), Split("column", races)])
        next_step = "Run the wrapper" if scene.step else "Run the filter"
        return Frame(stage, _caption(scene), next_step, class_plot(scene, self.chosen(scene)[::-1]))

    def chosen(self, scene: ContestScene) -> Subset:
        return scene.record.work[scene.step - 1].outcome.selected if scene.step else ()

    def facts(self, scene: ContestScene) -> dict[str, Any]:
        return {
            f"{side.lower()}_{name}": fact
            for side, entrant in zip(_SIDES, scene.record.work[: scene.step], strict=False)
            for name, fact in {
                "selected": scene.record.task.names(entrant.outcome.selected),
                "accuracy": entrant.outcome.accuracy,
                "unseen_accuracy": entrant.outcome.unseen,
                "evaluations": entrant.outcome.evaluations,
                "calls": entrant.calls,
            }.items()
        }


def _duration(seconds: float) -> str:
    return f"{number(seconds, 2)} s" if seconds >= 1 else f"{number(1000 * seconds, 2)} ms"


def _race(title: str, results: Sequence[tuple[float, str]], top: float = 0) -> Plot:
    lengths = np.zeros(2)
    lengths[: len(results)] = [value for value, _ in results]
    lengths, rows = lengths / (top or lengths.max() or 1), np.array([0.0, -1.0])
    ends = np.column_stack([lengths, rows])[: len(results)]
    marks = [
        Boxes(np.column_stack([np.zeros(2), rows - 0.34, np.ones(2), rows + 0.34]), "faint", 0.1 * bool(top)),
        Boxes(np.column_stack([np.zeros(2), rows - 0.34, lengths, rows + 0.34]), _INKS, 0.85, name="bars"),
        Labels(ends, [text for _, text in results], side="right", bold=True, name="values"),
    ]
    return Plot(marks, Bounds(0, -1.8, 1.45, 0.6), NO_AXIS, Axis(ticks=[(0, _SIDES[0]), (-1, _SIDES[1])]), title)


def _choices(scene: ContestScene) -> Page:
    task, chosen = scene.record.task, [entrant.outcome.selected for entrant in scene.record.work[: scene.step]]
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


def _caption(scene: ContestScene) -> str:
    task, settings, contest = scene.record.task, scene.settings, scene.record.work
    search = SEARCHES["forward" if settings.search == "filter" else settings.search]
    if not scene.step:
        return (
            f"Start · {SCORES[settings.score]} judges the features without a learner. "
            f"{search} asks the learner about every subset that it tries."
        )
    first = contest[0].outcome
    if scene.step == 1:
        return (
            f"Filter · It keeps {spelled(task, first.selected)} with no learner calls. "
            f"The accuracy is {percent(first.accuracy)}."
        )
    second = contest[1].outcome
    lead = second.accuracy - first.accuracy if first.unseen is None else (second.unseen or 0) - first.unseen
    standing = f"is {gap(lead)} {'ahead of' if lead > 0 else 'behind'}" if abs(lead) > TIE else "ties with"
    judge = "It" if first.unseen is None else "On unseen rows it"
    cost = counted(contest[1].calls, "learner call")
    return f"Wrapper · It keeps {spelled(task, second.selected)} after {cost}. {judge} {standing} the filter."
