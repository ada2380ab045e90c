"""A filter: score, sort, cut, and only then ask a learner."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.selection.filters import Ranking
from explorer.core.selection.problem import TIE, Subset
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, spelled
from explorer.labs.features.grid import feature_axis
from explorer.labs.features.outcome import Outcome, filter_outcome, kept_by_filter, luck_of, ranking_of, verdict_on
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import LEARNERS, SCORES, Settings
from explorer.labs.features.task import Task, check_keep
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Axis, Frame, Gesture, Page, Plot, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Mark, Rule
from explorer.model.prose import Block, Formula, Fraction, Sheet, Sub, Sup, Text, Var
from explorer.model.trace import Trace
from explorer.model.words import counted, number, percent, shortened

_SCORED = 1
_X, _Y, _P = Var("X"), Var("Y"), Var("p")
_MEANINGS = {
    "gain": (
        Formula(
            [(Var("I"), "(", _X, "; ", _Y, ") = "), (Var("H"), "(", _Y, ") − ", Var("H"), "(", _Y, " | ", _X, ")")]
        ),
        "What the feature alone says about the class, in bits. It cannot see features that work only together.",
    ),
    "entropy": (
        Formula([(Var("H"), "(", _X, ") = "), ("−Σ ", _P, " log", Sub("2"), " ", _P)]),
        "How varied the feature is, in bits. It ignores the class, and favors features with many values.",
    ),
    "variance": (
        Formula([("Var(", _X, ") = "), (Fraction("1", Var("n")), " Σ(", Var("x"), " − ", Var("μ"), ")", Sup("2"))]),
        "How spread out the feature is. It ignores the class, and depends on the units.",
    ),
}


@dataclass(frozen=True, eq=False)
class FilterRun:
    """ranked: the step at which all features are in order. mRMR gets there one pick at a time."""

    ranking: Ranking
    keep: int
    outcome: Outcome | None = None

    @property
    def ranked(self) -> int:
        return _SCORED + (1 if self.ranking.shared is None else len(self.ranking.order))


FilterScene = FeatureScene[FilterRun]


def _standing(scene: FilterScene) -> tuple[Subset, list[float]]:
    """The features from the top down, and each one's score as it stands."""
    ranking, picks = scene.record.work.ranking, scene.step - _SCORED
    scores = ranking.scores_after(max(0, picks)).tolist()
    if picks <= 0:
        return scene.record.task.everything, scores
    if ranking.shared is None:
        return ranking.order, scores
    head = ranking.order[: picks + 1]
    return (*head, *sorted(ranking.order[picks + 1 :], key=lambda feature: -scores[feature])), scores


class Filtering(FeatureActivity[FilterRun]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[FilterRun]]]:
        check_keep(task, settings.keep)
        filter_run = FilterRun(ranking_of(data, task, task.problem, settings.score), kept_by_filter(task, settings))
        yield Trace(FeatureRun(task, filter_run), filter_run.ranked + 1)
        outcome = filter_outcome(data, task, task.problem, settings)
        yield Trace(FeatureRun(task, replace(filter_run, outcome=outcome)), filter_run.ranked + 2)

    def frame(self, scene: FilterScene) -> Frame:
        filter_run, step = scene.record.work, scene.step
        order = _standing(scene)[0]
        subset = order[: max(0, step - _SCORED)] if step < filter_run.ranked else order[: filter_run.keep][::-1]
        stage = Split("row", [_bars(scene), class_plot(scene, subset, filter_run.ranking.order if step else ())])
        if step >= filter_run.ranked:
            next_step = "Test the learner"
        else:
            next_step = "Score each" if not step else "Sort" if filter_run.ranking.shared is None else "Pick the best"
        return Frame(stage, _caption(scene), next_step, _chart(scene), values={"keep": filter_run.keep})

    def chosen(self, scene: FilterScene) -> Subset:
        filter_run = scene.record.work
        picks = (
            filter_run.keep if scene.step >= filter_run.ranked else min(filter_run.keep, max(0, scene.step - _SCORED))
        )
        return filter_run.ranking.order[:picks]

    def facts(self, scene: FilterScene) -> dict[str, Any]:
        task, (order, scores) = scene.record.task, _standing(scene)
        ranking = scene.record.work.ranking
        return {
            "ranking": task.names(ranking.order),
            "top": task.names(ranking.order)[0],
            "top_score": float(ranking.scores[ranking.order[0]]),
            "scores_now": dict(zip(task.names(order), (scores[feature] for feature in order), strict=True)),
        }

    def react(self, scene: FilterScene, gesture: Gesture) -> Edit | None:
        if (gesture.kind, gesture.key) != ("drag", ("keep",)):
            return None
        height = float(gesture.at[1])
        return Edit("Move the Line", {"keep": min(scene.record.task.problem.width, max(1, round(0.5 - height)))})


def _score_text(scene: FilterScene, score: float) -> str:
    return number(score, 3) + ("" if scene.settings.score == "variance" else " bit" if score == 1 else " bits")


def _caption(scene: FilterScene) -> str:
    task, filter_run, step = scene.record.task, scene.record.work, scene.step
    ranking, width = filter_run.ranking, task.problem.width
    if not step:
        return f"Start · A filter scores each of the {counted(width, 'feature')} without asking any learner."
    if filter_run.outcome and step > filter_run.ranked:
        outcome = filter_run.outcome
        if outcome.from_right:
            kept = spelled(task, outcome.selected, 24)
            return f"Result · {kept}. {verdict_on(task, outcome)} {luck_of(task, outcome, 20)}"
        return f"Result · {spelled(task, outcome.selected)}, with no subsets tried. {verdict_on(task, outcome)}"
    if step == filter_run.ranked:
        kept = spelled(task, ranking.order[: filter_run.keep])
        if ranking.is_lucky(filter_run.keep):
            return (
                f"Sorted · The line keeps {filter_run.keep} of {width}: {kept}. "
                "Scores tie across the line and the leftmost columns win, so that choice is luck."
            )
        return f"Sorted · The line keeps the best {filter_run.keep} of {width}: {kept}. Drag it to keep more or fewer."
    pick = ranking.order[max(0, step - _SCORED - 1)]
    name, score = shortened(task.names((pick,))[0], 28), _score_text(scene, float(ranking.scores[pick]))
    if step == _SCORED:
        if width > 1 and np.allclose(ranking.alone, ranking.alone[0], 1e-9, 0):
            return f"Scored · Every feature gets {score}, so the filter cannot tell them apart."
        highest = np.flatnonzero(np.isclose(ranking.alone, ranking.alone[pick], 1e-9, 0)).tolist()
        if len(highest) > 1:
            return f"Scored · The highest score is {score}, a tie between {spelled(task, tuple(highest))}."
        return f"Scored · The highest is {name}, with {score}."
    standing = ranking.scores_after(step - _SCORED - 1)
    is_tied = any(standing[other] >= standing[pick] - TIE for other in ranking.order[step - _SCORED :])
    luck = " It wins a tie by luck, as the leftmost." if is_tied else ""
    if step == _SCORED + 1:
        return (
            f"Pick 1 · {name} has the most gain, {score}.{luck} The others are marked down for what they share with it."
        )
    gain, shared = number(ranking.alone[pick], 3), number(ranking.alone[pick] - ranking.scores[pick], 3)
    return (
        f"Pick {step - _SCORED} · {name}: a gain of {gain}, less {shared} shared on average with those picked, "
        f"is {score}.{luck}"
    )


def _bars(scene: FilterScene) -> Plot:
    task, filter_run, step = scene.record.task, scene.record.work, scene.step
    (order, standing), ranking = _standing(scene), filter_run.ranking
    # In column order, so that each bar glides to its own new place.
    rows, scores = -np.argsort(order).astype(float), np.array(standing) * bool(step)
    kept = Filtering().chosen(scene)
    colors: list[Ink] = ["accent" if feature in kept else "faint" for feature in task.everything]
    texts = [number(score, 3) for score in scores.tolist()] if step else [""] * len(order)
    tips = [f"{name}: {text}".removesuffix(": ") for name, text in zip(task.names(task.everything), texts, strict=True)]
    low, high = min(0.0, float(ranking.scores_after(1).min()), float(ranking.scores.min())), float(ranking.alone.max())
    high = high if high > 0 else 1.0
    spare = max(0, 6 - len(order)) / 2
    bounds = Bounds(1.05 * low, 0.3 - len(order) - spare, high + 0.3 * (high - low), 0.6 + spare)
    zeros = np.zeros(len(order))
    lanes = np.column_stack([zeros + bounds.left, rows - 0.36, zeros + bounds.right, rows + 0.36])

    def values(window: Window) -> list[Mark]:
        if window.height / len(order) < 13:
            return []
        return [Labels(np.column_stack([scores.clip(0), rows]), texts, "muted", "right", 4, name="values")]

    marks = [
        Boxes(lanes, "faint", 0.1, tips=tips, keys=[("peek", feature) for feature in task.everything], name="lanes"),
        Boxes(np.column_stack([zeros, rows - 0.36, scores, rows + 0.36]), colors, 0.85, name="bars"),
        Adaptive(values),
    ]
    if step >= filter_run.ranked:
        marks.append(Rule("y", 0.5 - filter_run.keep, f"keep {filter_run.keep}", key=("keep",), name="line"))
    units = "standardized" if scene.data.standardize else ""
    across = Axis(units if scene.settings.score == "variance" else "bits")
    return Plot(
        marks,
        bounds,
        across,
        feature_axis(task, order, ranking.order[: filter_run.keep] if step else ()),
        SCORES[scene.settings.score],
    )


def _chart(scene: FilterScene) -> Plot | Page:
    task, filter_run = scene.record.task, scene.record.work
    if (shared := filter_run.ranking.shared) is not None:
        picked = filter_run.ranking.order[: max(0, scene.step - _SCORED)] if scene.step < filter_run.ranked else ()
        outlined: list[tuple[int, int, Ink]] = [(picked[-1], earlier, "warn") for earlier in picked[:-1]]
        # The diagonal, where each feature shares everything with itself, would wash out the rest.
        top = float(np.tril(shared, -1).max()) or None
        picture = MatrixPicture(shared, task.names(task.everything), outlined=outlined, top=top, measure="bits")
        return picture.plot("Bits that each pair shares")
    formula, meaning = _MEANINGS[scene.settings.score]
    blocks: list[Block] = [Text(SCORES[scene.settings.score], bold=True), formula, Text(meaning, "muted")]
    if (outcome := filter_run.outcome) and scene.step > filter_run.ranked:
        rows = [[LEARNERS[scene.settings.learner], "accuracy"]]
        if outcome.unseen is None:
            rows.append([f"On the {filter_run.keep} kept", percent(outcome.accuracy)])
        else:
            rows.append(["On unseen rows", percent(outcome.unseen)])
            rows.append(["On the rows it chose by", percent(outcome.accuracy)])
        blocks.append(Sheet(rows))
    return Page(blocks)
