"""Strong, weak or irrelevant, one feature at a time, beside what each is worth to the learner."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.problem import TIE, Subset
from explorer.core.selection.relevance import MOST_SAMPLED_COMPANY, Grade, Verdict, verdicts
from explorer.core.selection.searches import backward, forward, without
from explorer.labs.features.activity import Activity, FeatureScene, Run, spelled
from explorer.labs.features.outcome import MOST_FOR_ALL_SUBSETS
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, too_wide
from explorer.model.dataset import Dataset
from explorer.model.frame import Frame, Page, Plot, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Mark
from explorer.model.prose import Cell, Formula, Inked, Sheet, Text, Var
from explorer.model.trace import Trace
from explorer.model.words import out_of_100, percent, shortened

_GRADES: tuple[Grade, ...] = get_args(Grade)
_INKS: dict[Grade, Ink] = {"strong": "good", "weak": "warn", "irrelevant": "muted"}
_A, _S, _X = Var("A"), Var("S"), Var("x")
_RULES = Page(
    [
        Text("A is the best accuracy that any learner could reach with some features.", "muted"),
        Formula([Inked("good", "Strong: "), (_A, "(all) > ", _A, "(all − ", _X, ")")]),
        Formula(
            [
                Inked("warn", "Weak: "),
                "not strong, but ",
                (_A, "(", _S, " + ", _X, ") > ", _A, "(", _S, ") "),
                ("for some ", _S),
            ]
        ),
        Formula([Inked("muted", "Irrelevant: "), "neither"]),
        Text("Relevance is about information. Whether a feature is useful depends on the learner.", "muted"),
    ]
)


@dataclass(frozen=True)
class Finding:
    """before, after: the learner's accuracy on the features `core`, without and with this one."""

    verdict: Verdict
    core: Subset
    before: float
    after: float

    @property
    def is_useful(self) -> bool:
        return self.after > self.before + TIE


Findings = tuple[Finding, ...]
FindingsScene = FeatureScene[Findings]


def allows_for_chance(task: Task, settings: Settings) -> bool:
    """Not in a discrete table that shows no noise, where a dozen rows may be all there is and could beat no shuffle."""
    if task.is_population:
        return False
    return settings.table == "sample" or not task.source.is_discrete or task.problem.is_noisy


class Relevance(Activity[Findings]):
    def run(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[Run[Findings]]]:
        problem, sampled = task.problem, allows_for_chance(task, settings)
        if problem.width > MOST_FOR_ALL_SUBSETS:
            raise too_wide("Relevance", task.names(task.everything), MOST_FOR_ALL_SUBSETS)
        findings: Findings = ()
        yield Trace(Run(task, findings), 1)
        # Usefulness is judged beside a few features that hold the information, where spare ones cannot hide it.
        best = BestPossible(problem)
        search = forward(best, problem.width, min(2, problem.width)) if sampled else backward(best, problem.width)
        core, score = tuple(sorted(last_of(search).answer.subset)), task.score(problem)
        for feature, verdict in enumerate(verdicts(problem, np.random.default_rng(task.seed) if sampled else None)):
            company = without(core, feature)
            findings += (Finding(verdict, core, score(company), score((*company, feature))),)
            yield Trace(Run(task, findings), len(findings) + 1)

    def frame(self, scene: FindingsScene) -> Frame:
        task, step = scene.record.task, scene.step
        subset = (*scene.record.work[step - 1].verdict.beside[:1], step - 1) if step else ()
        upcoming = task.names(task.everything)[min(step, task.problem.width - 1)]
        board, data = _board(scene), class_plot(scene, subset)
        # A long table of evidence leaves no room for the data, which then moves to the side.
        top, chart = (Split("row", [board, data], [3, 2]), _RULES) if task.problem.width <= 8 else (board, data)
        stage = Split("column", [top, _evidence(scene)], [1, 0])
        return Frame(stage, _caption(scene), f"Judge {shortened(upcoming, 14)}", chart)

    def chosen(self, scene: FindingsScene) -> Subset:
        findings = scene.record.work[: scene.step]
        return tuple(index for index, finding in enumerate(findings) if finding.verdict.grade != "irrelevant")

    def facts(self, scene: FindingsScene) -> dict[str, Any]:
        task = scene.record.task
        found = dict(zip(task.names(task.everything), scene.record.work[: scene.step], strict=False))
        return {
            "relevance": {name: finding.verdict.grade for name, finding in found.items()},
            "shown_by": {name: task.names(finding.verdict.beside) for name, finding in found.items()},
            "learner_without": {name: finding.before for name, finding in found.items()},
            "learner_with": {name: finding.after for name, finding in found.items()},
        } | {grade: [name for name, finding in found.items() if finding.verdict.grade == grade] for grade in _GRADES}


def _caption(scene: FindingsScene) -> str:
    task = scene.record.task
    if not scene.step:
        return (
            "Start · A feature is strongly relevant if the best possible accuracy falls without it, "
            "and weakly relevant if it helps only when some others are missing."
        )
    finding, name = scene.record.work[scene.step - 1], shortened(task.names((scene.step - 1,))[0])
    verdict, seems = finding.verdict, "is" if task.is_exact else "seems"
    before, after = percent(verdict.before), percent(verdict.after)
    if verdict.grade == "strong":
        return (
            f"{name} {seems} strongly relevant · Without it, "
            f"the best possible accuracy falls from {after} to {before}, whatever the others do."
        )
    if verdict.grade == "weak":
        beside = f"beside {spelled(task, verdict.beside, 36)}" if verdict.beside else "alone"
        return (
            f"{name} {seems} weakly relevant · The others can do without it, "
            f"but {beside} it raises the best possible accuracy from {before} to {after}."
        )
    reason = "No subset's best possible accuracy rises with it."
    if allows_for_chance(task, scene.settings):
        reason = (
            f"Beside up to {MOST_SAMPLED_COMPANY} others, or all, it does not clearly beat shuffled copies of itself."
        )
    rescue = f" Yet it lifts this learner from {percent(finding.before)} to {percent(finding.after)}."
    return f"{name} {seems} irrelevant · {reason}{rescue * finding.is_useful}"


def _board(scene: FindingsScene) -> Plot:
    """Each feature is a card that moves to its verdict's lane."""
    task = scene.record.task
    grades = [finding.verdict.grade for finding in scene.record.work[: scene.step]]
    lanes = [1 + _GRADES.index(grade) for grade in grades] + [0] * (task.problem.width - len(grades))
    slots = np.array([lanes[:feature].count(lane) for feature, lane in enumerate(lanes)])
    inks: list[Ink] = ["faint", *_INKS.values()]
    names = task.names(task.everything)

    def build(window: Window) -> list[Mark]:
        head, tall = 30 * window.pixel[1], window.pixel[1] * min(36, max(19, (window.height - 34) / len(names)))
        down = max(1, int((1 - head) / tall))
        # A lane is as wide as its columns of cards, and an empty one makes room for the others.
        widths = np.maximum(np.ceil(np.bincount(lanes, minlength=4) / down), 0.8)
        card, rights, margin = 1 / widths.sum(), np.cumsum(widths) / widths.sum(), 2 * window.pixel[0]
        lefts = rights - card * widths
        spots = np.column_stack([lefts[lanes] + card * (slots // down + 0.5), 1 - head - tall * (slots % down + 0.5)])
        reach = np.array([card / 2 - 2 * margin, 0.42 * tall])
        texts = [shortened(name, max(2, int((card * window.width - 8) / 6.9))) for name in names]
        keys = [("peek", feature) for feature in task.everything]
        return [
            Boxes(np.column_stack([lefts + margin, np.zeros(4), rights - margin, np.ones(4)]), inks, 0.08),
            Labels(
                np.column_stack([(lefts + rights) / 2, np.full(4, 1 - head / 2)]),
                ["To judge", "Strong", "Weak", "Irrelevant"],
                ["muted", *inks[1:]],
                bold=True,
            ),
            Boxes(
                np.hstack([spots - reach, spots + reach]), [inks[n] for n in lanes], 0.2, 1.2, names, keys, name="cards"
            ),
            Labels(spots, texts, name="names"),
        ]

    return Plot([Adaptive(build)], Bounds(0, 0, 1, 1), title=f"Relevance, {'exact' if task.is_exact else 'estimated'}")


def _evidence(scene: FindingsScene) -> Page:
    task, findings = scene.record.task, scene.record.work[: scene.step]
    core = scene.record.work[0].core if scene.record.work else ()
    learner = f"This learner, %\nbeside {spelled(task, core, 24)}"
    rows: list[list[Cell | str]] = [["Feature", "Verdict", "Added to", "Best A, %", learner]]
    for feature, name in enumerate(task.names(task.everything)):
        if feature >= len(findings):
            rows.append([Cell(shortened(name), "muted", tip=name), *[""] * 4])
            continue
        finding, verdict = findings[feature], findings[feature].verdict
        beside = spelled(task, verdict.beside, 26) if verdict.grade == "weak" else "the rest"
        use = "useful" if finding.is_useful else "no use"
        rows.append(
            [
                Cell(shortened(name), bold=feature == scene.step - 1, tip=name),
                Cell(verdict.grade, _INKS[verdict.grade], tint=_INKS[verdict.grade]),
                Cell(beside, key=("peek", *verdict.beside[:1], feature), tip=spelled(task, verdict.beside, 200)),
                f"{out_of_100(verdict.before)} → {out_of_100(verdict.after)}",
                Cell(
                    f"{use}: {out_of_100(finding.before)} → {out_of_100(finding.after)}",
                    "accent" if finding.is_useful else "muted",
                    tip=f"Its accuracy on {spelled(task, without(core, feature), 200)}, and then with {name} too",
                ),
            ]
        )
    return Page([Sheet(rows, "lclr")])
