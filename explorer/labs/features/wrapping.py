"""A wrapper search, round by round."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.core.selection.problem import Subset
from explorer.labs.features import diagrams, methods
from explorer.labs.features.activity import FeatureActivity, FeatureRun
from explorer.labs.features.outcome import rounds, telling_pair, wrapper_outcome
from explorer.labs.features.regions import peeked
from explorer.labs.features.search_plots import TO_BEAT, accuracy_curve, all_subsets, candidates, decision_regions
from explorer.labs.features.search_state import (
    STEPWISE,
    SearchHistory,
    SearchState,
    WrapperScene,
    searched,
    state_of,
)
from explorer.labs.features.search_words import caption, next_step
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, check_keep
from explorer.model.dataset import Dataset
from explorer.model.diagram import Diagram
from explorer.model.document import Edit
from explorer.model.frame import Frame, Gesture, Page, Split
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted


class Wrapping(FeatureActivity[SearchHistory]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[SearchHistory]]]:
        check_keep(task, settings.keep)
        problem = searched(task)
        is_blind = task.aside is not None and problem is task.seen
        unseen = task.method.tested(task.test_splits) if is_blind else None
        run = SearchHistory(1 if task.search == "annealing" else 2, telling_pair(data, task))
        for now in rounds(task, problem, settings):
            tested = (unseen(now.answer.subset),) if unseen else ()
            run = replace(run, rounds=(*run.rounds, now), unseen=run.unseen + tested)
            yield Trace(FeatureRun(task, run), run.length)
        run = replace(run, outcome=wrapper_outcome(task, problem, settings, now))
        yield Trace(FeatureRun(task, run), run.length)

    def frame(self, scene: WrapperScene) -> Frame:
        state, view = state_of(scene), scene.settings.search_view
        hint = ""
        if view == "regions":
            picture, chart = decision_regions(scene, state), accuracy_curve(scene, state)
        elif view == "subsets" or scene.record.task.search not in STEPWISE:
            picture = all_subsets(scene, state)
            chart = decision_regions(scene, state) if peeked(scene) else accuracy_curve(scene, state)
            hint = "Click a subset to see the data on it."
        else:
            picture, chart = candidates(scene, state), decision_regions(scene, state)
        stage = Split("column", [Page([_diagram(scene, state)]), picture], [0, 1], optional_top=True)
        return Frame(stage, caption(scene, state), next_step(scene, state), chart, hint=hint)

    def method(self, scene: WrapperScene) -> Method:
        task, state = scene.record.task, state_of(scene)
        lit = [methods.DECIDE if state.decided else methods.TRY]
        if state.outcome or not scene.step:
            lit = [methods.RETURN if state.outcome else methods.START]
        elif task.search == "annealing":
            lit = [methods.TRY, methods.DECIDE]
        return methods.search_method(task, scene.settings.keep, lit)

    def chosen(self, scene: WrapperScene) -> Subset:
        return state_of(scene).settled[-1].answer.subset

    def facts(self, scene: WrapperScene) -> dict[str, Any]:
        state, names = state_of(scene), scene.record.task.names
        now, held = state.history[-1], state.settled[-1].answer
        return {
            "round": len(state.history) - 1,
            "tried": len(now.tried),
            "best_tried": names(now.best.subset),
            "best_tried_accuracy": now.best.score,
            "held": names(held.subset),
            "held_accuracy": held.score,
            "evaluations_so_far": now.evaluations,
        }

    def react(self, scene: WrapperScene, gesture: Gesture) -> Edit | None:
        if (gesture.kind, gesture.key) != ("drag", TO_BEAT):
            return None
        lead = float(gesture.at[0]) - state_of(scene).before.held.score
        threshold = round(min(1, max(0, lead if scene.record.task.search == "forward" else -lead)), 3)
        return Edit("Move the Threshold", {"threshold": threshold})


def _diagram(scene: WrapperScene, state: SearchState) -> Diagram:
    task, now, held = scene.record.task, state.history[-1], state.settled[-1].answer.subset
    if state.outcome:
        return diagrams.wrapper_diagram(task, held, [diagrams.OUTPUT], f"tried {state.outcome.evaluations:,}")
    if not scene.step:
        return diagrams.wrapper_diagram(task, held, [diagrams.INPUT])
    if not state.decided or task.search == "annealing":
        move = f"tries {counted(len(now.tried), 'subset')}"
        return diagrams.wrapper_diagram(task, held, [diagrams.SEARCH, diagrams.EVALUATE], move)
    move = "takes the best" if now.accepted else "stops" if task.search in STEPWISE else "finds no better"
    return diagrams.wrapper_diagram(task, held, [diagrams.SEARCH], move)
