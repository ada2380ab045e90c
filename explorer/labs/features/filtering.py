"""A filter: score, sort, cut, and only then ask a learner."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.selection.problem import TIE, Subset
from explorer.core.selection.small_tree import Node
from explorer.labs.features import diagrams, methods
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, spelled
from explorer.labs.features.filter_run import SCORED, FilterRun, moved_cut, redundancy_of
from explorer.labs.features.outcome import filter_outcome, luck_of, verdict_on
from explorer.labs.features.regions import class_plot, peeked
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, check_keep
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Figure, Frame, Gesture, Page, Plot, Split
from explorer.model.marks import Ink
from explorer.model.method import Method
from explorer.model.prose import Cell, Sheet, Text
from explorer.model.trace import Trace
from explorer.model.words import counted, number, shortened

FilterScene = FeatureScene[FilterRun]

_OPENINGS = {
    "gain": "by information gain (what it alone tells about the class)",
    "entropy": "by entropy (how varied it is, whatever the class)",
    "variance": "by variance (how spread out it is, whatever the class)",
    "mrmr": "by information gain, less its redundancy with those picked",
    "tree": "by its usefulness to a small decision tree",
}


class Filtering(FeatureActivity[FilterRun]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[FilterRun]]]:
        check_keep(task, settings.keep)
        filter_run = FilterRun.of(data, task, task.problem, settings)
        yield Trace(FeatureRun(task, filter_run), filter_run.ranked + 1)
        outcome = filter_outcome(data, task, task.problem, settings)
        yield Trace(FeatureRun(task, replace(filter_run, outcome=outcome)), filter_run.ranked + 2)

    def frame(self, scene: FilterScene) -> Frame:
        task, filter_run, box = scene.record.task, scene.record.work, _box(scene)
        outcome = filter_run.outcome if box == diagrams.TRAIN else None
        diagram = diagrams.filter_diagram(task, scene.settings.score, filter_run.keep, outcome, [box])
        lanes = filter_run.lanes(scene.step, scene.settings.score).plot(scene)
        stage = Split("column", [Page([diagram]), lanes], [0, 1], optional_top=True)
        hint = "Drag the cut to keep more or fewer." if scene.step == filter_run.ranked else ""
        values = {"keep": filter_run.keep}
        return Frame(stage, _caption(scene), _next_step(scene), _chart(scene), values=values, hint=hint)

    def method(self, scene: FilterScene) -> Method:
        return methods.filter_method(scene.settings.score, _box(scene) - diagrams.SCORE if scene.step else None)

    def chosen(self, scene: FilterScene) -> Subset:
        return scene.record.work.chosen(scene.step)

    def facts(self, scene: FilterScene) -> dict[str, Any]:
        task, (order, scores) = scene.record.task, scene.record.work.standing(scene.step)
        ranking = scene.record.work.ranking
        return {
            "ranking": task.names(ranking.order),
            "top": task.names(ranking.order)[0],
            "top_score": float(ranking.scores[ranking.order[0]]),
            "scores_now": dict(zip(task.names(order), (scores[feature] for feature in order), strict=True)),
        }

    def react(self, scene: FilterScene, gesture: Gesture) -> Edit | None:
        return moved_cut(scene.record.task, gesture)


def _box(scene: FilterScene) -> int:
    """The box of the diagram that is at work."""
    if scene.step <= SCORED:
        return diagrams.SCORE if scene.step else diagrams.INPUT
    return diagrams.TRAIN if scene.step > scene.record.work.ranked else diagrams.CUT


def _next_step(scene: FilterScene) -> str:
    filter_run = scene.record.work
    if scene.step >= filter_run.ranked:
        return "Drop and test"
    if not scene.step:
        return "Grow the tree" if filter_run.ranking.trees else "Score each"
    return "Sort and cut" if filter_run.ranking.shared is None else "Pick the best"


def _score_text(scene: FilterScene, score: float) -> str:
    return number(score, 3) + ("" if scene.settings.score == "variance" else " bit" if score == 1 else " bits")


def _caption(scene: FilterScene) -> str:
    task, filter_run, step = scene.record.task, scene.record.work, scene.step
    if not step:
        basis = _OPENINGS[scene.settings.score]
        return f"Start · A filter picks features before the learner runs. It scores each {basis}."
    if (outcome := filter_run.outcome) and step > filter_run.ranked:
        remark = luck_of(task, outcome, 20) or redundancy_of(task, filter_run)
        kept = spelled(task, outcome.selected, 24 if remark else 60)
        return f"Result · Kept {kept}. {verdict_on(task, outcome)} {remark}".rstrip()
    if step == filter_run.ranked:
        kept = spelled(task, filter_run.chosen(step), 48)
        cut = f"Sorted · The cut will keep {filter_run.keep} of {task.problem.width}: {kept}."
        if filter_run.ranking.is_lucky(scene.settings.keep):
            return f"{cut} Scores tie and the table's first columns win, so that choice is luck."
        return f"{cut} Nothing is dropped yet."
    return _scored_caption(scene) if step == SCORED else _pick_caption(scene)


def _scored_caption(scene: FilterScene) -> str:
    task, ranking = scene.record.task, scene.record.work.ranking
    if ranking.trees:
        if not ranking.trees[0].children:
            return "Scored · No split lowers the impurity enough, so the pruned tree uses no feature."
        return (
            f"Scored · The tree uses {spelled(task, ranking.kept(None), 48)}. "
            "A feature's importance is its share of the fall in Gini impurity (how mixed the classes are)."
        )
    top = float(ranking.alone.max())
    highest = tuple(np.flatnonzero(np.isclose(ranking.alone, top, 1e-9, 0)).tolist())
    if len(highest) == task.problem.width > 1:
        return f"Scored · Every feature gets {_score_text(scene, top)}, so the filter cannot tell them apart."
    lowest = int(ranking.alone.argmin())
    text = f"Scored · The highest score is {_score_text(scene, top)}, for {spelled(task, highest, 48)}."
    if lowest in highest:
        return text
    return f"{text} The lowest is {_score_text(scene, ranking.alone[lowest])}, for {spelled(task, (lowest,))}."


def _pick_caption(scene: FilterScene) -> str:
    ranking, picks = scene.record.work.ranking, scene.step - SCORED
    pick = ranking.order[picks - 1]
    name, score = spelled(scene.record.task, (pick,)), _score_text(scene, float(ranking.scores[pick]))
    standing = ranking.scores_after(picks - 1)
    is_tied = any(standing[other] >= standing[pick] - TIE for other in ranking.order[picks:])
    luck = " It wins a tie by luck, as the first in the table." if is_tied else ""
    if picks == 1:
        return (
            f"Pick 1 · {name} has the most information gain, {score}.{luck} "
            "The others lose their redundancy (the bits that they share with it)."
        )
    gain, shared = number(ranking.alone[pick], 3), number(ranking.alone[pick] - ranking.scores[pick], 3)
    return f"Pick {picks} · {name}: a gain of {gain}, less a mean redundancy of {shared}, is {score}.{luck}"


def _chart(scene: FilterScene) -> Figure:
    filter_run, step = scene.record.work, scene.step
    ranking, is_tested = filter_run.ranking, step > filter_run.ranked
    data = class_plot(scene, filter_run.chosen(step)[::-1] if is_tested else (), filter_run.pair, is_tested)
    if not step or is_tested or peeked(scene):
        return data
    if ranking.trees:
        rules = Sheet([["Rows with", "Class"], *_rules(scene, ranking.trees[0])], "l")
        return Split("column", [Page([Text("The decision tree", bold=True), rules]), data], [0, 1], optional=1)
    return data if ranking.shared is None else _redundancies(scene, ranking.shared)


def _redundancies(scene: FilterScene, shared: Floats) -> Plot:
    task, filter_run = scene.record.task, scene.record.work
    picked = filter_run.ranking.order[: scene.step - SCORED] if scene.step < filter_run.ranked else ()
    outlined: list[tuple[int, int, Ink]] = [(picked[-1], earlier, "warn") for earlier in picked[:-1]]
    # The diagonal, where each feature shares everything with itself, would wash out the rest.
    top = float(np.tril(shared, -1).max()) or None
    picture = MatrixPicture(shared, task.all_names, outlined=outlined, top=top, measure="bits")
    return picture.plot("Redundancy in bits")


def _rules(scene: FilterScene, node: Node, depth: int = 0) -> Iterator[list[Cell]]:
    """A line for each branch, indented by its depth. One that ends in a leaf gives its commonest class."""
    if not node.children:
        return
    task = scene.record.task
    column = task.source.columns[node.feature]
    name, signs, value = column.name, "≤>", number(node.value, 3)
    if levels := column.levels:
        signs, value = "≠=", "missing" if np.isnan(node.value) else shortened(levels[int(node.value)], 12)
    for sign, child in zip(signs, node.children, strict=True):
        # Unbroken spaces keep the indent when a line wraps.
        test = Cell("\N{NO-BREAK SPACE}" * 4 * depth + f"{shortened(name, 24)} {sign} {value}", tip=name)
        commonest = int(child.counts.argmax())
        label = task.source.class_names[commonest]
        tip = f"{label}: {child.counts[commonest]:,} of {counted(int(child.counts.sum()), 'row')}"
        yield [test, Cell("") if child.children else Cell(shortened(label, 12), swatch=commonest, tip=tip)]
        yield from _rules(scene, child, depth + 1)
