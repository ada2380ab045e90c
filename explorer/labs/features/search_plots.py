"""The pictures of a wrapper's search."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer.core.selection.problem import TIE
from explorer.core.selection.searches import ScoredSubset
from explorer.labs.features.activity import flipped, score_name, spelled
from explorer.labs.features.grid import grid
from explorer.labs.features.lanes import Lane, Lanes
from explorer.labs.features.lattice import lattice
from explorer.labs.features.regions import class_plot, peeked
from explorer.labs.features.search_state import (
    MOST_IN_LATTICE,
    STEPWISE,
    SearchState,
    WrapperScene,
    missed_subset,
    searched,
)
from explorer.model.frame import Axis, LegendEntry, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Ink, Mark, Markers, Path, Rule
from explorer.model.words import out_of_100, percent

_MOST_DOTS = 40
TO_BEAT = ("threshold",)


def _bar_to_clear(scene: WrapperScene, state: SearchState) -> float | None:
    """What the best subset of a round must score, if the search may stop."""
    search, settings = scene.record.task.search, scene.settings
    if search not in STEPWISE or settings.keep or state.outcome:
        return None
    lead = settings.threshold if search == "forward" else -settings.threshold
    return min(1, max(0, state.before.held.score + lead))


def _signed(change: float) -> str:
    """In percentage points."""
    return f"{'+' if change > 0 else '−'}{out_of_100(abs(change), 2)}" if abs(change) > TIE else "same"


def candidates(scene: WrapperScene, state: SearchState) -> Plot:
    """For forward or backward search, each feature's score when it was last tried."""
    task, adding = scene.record.task, scene.record.task.search == "forward"
    trials = {
        flipped(before.held.subset, trial.subset): (index, trial.score, trial.score - before.held.score)
        for index, (before, now) in enumerate(pairwise(state.history), start=1)
        for trial in now.tried
    }
    held = state.settled[-1].held.subset

    def lane(feature: int) -> Lane:
        if feature not in trials:
            return Lane("selected" if state.outcome else "not tried yet")
        index, score, change = trials[feature]
        text = f"{percent(score)} ({_signed(change)})"
        if feature in held and (adding or state.decided):
            return Lane(text, score, "accent", [f"added in round {index}" if adding else "kept"])
        if feature not in held and (not adding or state.outcome):
            return Lane(text, score, notes=["never added" if adding else f"dropped in round {index}"], dropped=True)
        return Lane(text, score, "faint" if state.decided else "warn")

    subject = "the accuracy without it"
    if adding:
        subject = "its accuracy alone"
        if before := state.before.held.subset:
            subject = f"the accuracy when added to {spelled(task, before, 16)}"
    if state.outcome and adding:
        subject = "the accuracy when it was last tried"
    lanes = Lanes([lane(feature) for feature in task.everything], task.everything, subject)
    if (bar := _bar_to_clear(scene, state)) is not None:
        entry = LegendEntry(f"to {'beat' if adding else 'match'}: {percent(bar)}", "text", "dashed")
        lanes = replace(lanes, rule=Rule("x", bar, ink="text", key=TO_BEAT, name="bar"), legend=[entry])
    return lanes.plot(scene)


def all_subsets(scene: WrapperScene, state: SearchState) -> Plot:
    task = scene.record.task
    return grid(task, state) if task.problem.width > MOST_IN_LATTICE else lattice(task, state, _pointed(scene, state))


def _pointed(scene: WrapperScene, state: SearchState) -> dict[Ink, ScoredSubset]:
    task, clicked = scene.record.task, tuple(sorted(peeked(scene)))
    pointed: dict[Ink, ScoredSubset] = {"good": missed} if (missed := missed_subset(scene, state)) else {}
    if clicked:
        score = scene.later(("score", task.key, clicked), lambda: task.score(searched(task))(clicked))
        pointed |= {} if score is None else {"text": ScoredSubset(clicked, score)}
    return pointed


def decision_regions(scene: WrapperScene, state: SearchState) -> Plot:
    now = state.history[-1]
    # The plot takes the last two: the newest in a round, and the first chosen in the result.
    subset = (now.held if state.decided else now.best).subset
    newest = sorted(subset, key=lambda feature: feature not in state.before.held.subset)
    subset = state.outcome.selected[::-1] if state.outcome else tuple(newest)
    return class_plot(scene, subset, scene.record.work.pair)


def accuracy_curve(scene: WrapperScene, state: SearchState) -> Plot:
    task, run, settled = scene.record.task, scene.record.work, state.settled
    annealing, last = task.search == "annealing", len(state.history) - 1
    own = np.array([(index, 100 * past.held.score) for index, past in enumerate(settled)])
    marks: list[Mark] = [Path(own, width=1.2 if annealing else 2, name="own")]
    called = "current subset" if task.is_population else score_name(task).removesuffix(" accuracy")
    legend = [LegendEntry(called, "accent", "line")]
    if annealing:
        marks.append(Path(np.array([(i, 100 * past.answer.score) for i, past in enumerate(settled)]), "text", 1.5))
        legend.append(LegendEntry("best so far", "text", "line"))
    elif last and not state.outcome:
        tried = np.unique([100 * trial.score for trial in state.history[-1].tried])
        tried = tried[:: -(len(tried) // _MOST_DOTS + 1)]
        marks.append(Markers(np.column_stack([np.full(len(tried), last), tried]), "warn", radius=3, opacity=0.7))
    unseen = np.array([(index, 100 * score) for index, score in enumerate(run.unseen[: len(settled)])])
    if state.outcome and state.outcome.unseen is not None and state.outcome.rehearsed:
        unseen = np.array([(last, 100 * state.outcome.unseen)])
    if len(unseen):
        marks += [Path(unseen, "good", dashed=True, name="unseen"), Markers(unseen[-1:], "good", name="unseen now")]
        legend.append(LegendEntry("test", "good", "dashed"))
    marks.append(Markers(own[-1:], radius=5, name="now"))
    scores = [*run.unseen, *(past.best.score for past in run.rounds)]
    if run.outcome and run.outcome.unseen is not None:
        scores.append(run.outcome.unseen)
    low = max(0, 10 * ((100 * min(scores) - 8) // 10))
    end = max(2, min(len(run.rounds) - 1, 50 * (last // 50 + 1)))
    bounds = Bounds(-0.04 * end, low - 1, 1.06 * end, 100 + 0.1 * (100 - low))
    return Plot(marks, bounds, Axis("flip" if annealing else "round", whole=True), Axis(), "Accuracy in %", legend)
