"""Strong, weak or irrelevant, one feature at a time, beside what each is worth to the learner."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.selection.problem import Subset
from explorer.core.selection.relevance import Grade, RelevanceVerdict
from explorer.core.selection.searches import without
from explorer.labs.features import verdict_words
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, spelled
from explorer.labs.features.findings import Finding, findings_of
from explorer.labs.features.outcome import MOST_FOR_ALL_SUBSETS
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, too_wide
from explorer.labs.features.verdict_words import INKS
from explorer.model.dataset import Dataset
from explorer.model.frame import Frame, Notice, Page, Plot, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Mark
from explorer.model.prose import Cell, Sheet
from explorer.model.trace import Trace
from explorer.model.words import out_of_100, shortened

_MOST_TEXTBOOK_ROWS = 25

Findings = tuple[Finding, ...]
FindingsScene = FeatureScene[Findings]


class Relevance(FeatureActivity[Findings]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[Findings]]]:
        if task.problem.width > MOST_FOR_ALL_SUBSETS:
            raise too_wide("Relevance", task.names(task.everything), MOST_FOR_ALL_SUBSETS)
        findings: Findings = ()
        yield Trace(FeatureRun(task, findings), 1)
        for finding in findings_of(task):
            findings += (finding,)
            yield Trace(FeatureRun(task, findings), len(findings) + 1)

    def frame(self, scene: FindingsScene) -> Frame:
        task, step = scene.record.task, scene.step
        subset = (*scene.record.work[step - 1].verdict.beside[:1], step - 1) if step else ()
        upcoming = task.names(task.everything)[min(step, task.problem.width - 1)]
        board, data = _board(scene), class_plot(scene, subset)
        # A long table of evidence leaves no room for the data, which then moves to the side.
        rules = verdict_words.rules(task)
        top, chart = (Split("row", [board, data], [3, 2]), rules) if task.problem.width <= 8 else (board, data)
        stage = Split("column", [top, _evidence(scene)], [1, 0])
        return Frame(stage, _caption(scene), f"Judge {shortened(upcoming, 14)}", chart)

    def chosen(self, scene: FindingsScene) -> Subset:
        findings = scene.record.work[: scene.step]
        return tuple(index for index, finding in enumerate(findings) if finding.verdict.is_relevant)

    def facts(self, scene: FindingsScene) -> dict[str, Any]:
        task = scene.record.task
        found = dict(zip(task.names(task.everything), scene.record.work[: scene.step], strict=False))
        return {
            "relevance": {name: finding.verdict.grade for name, finding in found.items()},
            "shown_by": {name: task.names(finding.verdict.beside) for name, finding in found.items()},
            "learner_without": {name: finding.before for name, finding in found.items()},
            "useful": [name for name, finding in found.items() if finding.is_useful],
            "learner_with": {name: finding.after for name, finding in found.items()},
        } | {grade: [name for name, finding in found.items() if finding.verdict.grade == grade] for grade in INKS}


def _caption(scene: FindingsScene) -> str:
    task, feature = scene.record.task, scene.step - 1
    return (
        verdict_words.caption(task, feature, scene.record.work[feature]) if scene.step else verdict_words.opening(task)
    )


def _notices(scene: FindingsScene) -> list[Notice]:
    """A textbook's table of a dozen rows proves nothing as a sample, and is often meant as all that there is."""
    task, findings = scene.record.task, scene.record.work[: scene.step]
    is_stuck = len(findings) == task.problem.width and all(f.verdict.grade == "undecided" for f in findings)
    is_textbook = task.source.is_discrete and len(task.problem) <= _MOST_TEXTBOOK_ROWS
    if is_stuck and is_textbook and scene.settings.table == "auto":
        return [Notice("Not a sample?", "Take it as the population", ("population",))]
    return []


def _board(scene: FindingsScene) -> Plot:
    """Each feature is a card that moves to its verdict's lane."""
    task = scene.record.task
    grades = [finding.verdict.grade for finding in scene.record.work[: scene.step]]
    possible: list[Grade] = [grade for grade in INKS if grade != "undecided" or not task.is_population]
    titles = ["To judge", *(grade.capitalize() for grade in possible)]
    count = len(titles)
    lanes = [1 + possible.index(grade) for grade in grades] + [0] * (task.problem.width - len(grades))
    slots = np.array([lanes[:feature].count(lane) for feature, lane in enumerate(lanes)])
    colors: list[Ink] = ["faint", *(INKS[grade] for grade in possible)]
    names = task.names(task.everything)

    def build(window: Window) -> list[Mark]:
        head, tall = 30 * window.pixel[1], window.pixel[1] * min(36, max(19, (window.height - 34) / len(names)))
        down = max(1, int((1 - head) / tall))
        # A lane is as wide as its columns of cards, and an empty one makes room for the others.
        widths = np.maximum(np.ceil(np.bincount(lanes, minlength=count) / down), 0.8 if task.is_population else 1)
        card, rights, margin = 1 / widths.sum(), np.cumsum(widths) / widths.sum(), 2 * window.pixel[0]
        lefts = rights - card * widths
        spots = np.column_stack([lefts[lanes] + card * (slots // down + 0.5), 1 - head - tall * (slots % down + 0.5)])
        reach = np.array([card / 2 - 2 * margin, 0.42 * tall])
        texts = [shortened(name, max(2, int((card * window.width - 8) / 6.9))) for name in names]
        keys = [("peek", feature) for feature in task.everything]
        return [
            Boxes(np.column_stack([lefts + margin, np.zeros(count), rights - margin, np.ones(count)]), colors, 0.08),
            Labels(
                np.column_stack([(lefts + rights) / 2, np.full(count, 1 - head / 2)]),
                titles,
                ["muted", *colors[1:]],
                bold=True,
            ),
            Boxes(
                np.hstack([spots - reach, spots + reach]),
                [colors[n] for n in lanes],
                0.2,
                1.2,
                names,
                keys,
                name="cards",
            ),
            Labels(spots, texts, name="names"),
        ]

    title = f"Relevance, {'exact' if task.is_exact else 'estimated'}"
    return Plot([Adaptive(build)], Bounds(0, 0, 1, 1), title=title, notices=_notices(scene))


def _evidence(scene: FindingsScene) -> Page:
    task, findings = scene.record.task, scene.record.work[: scene.step]
    core = scene.record.work[0].core if scene.record.work else ()
    learner = f"This learner, %\nbeside {spelled(task, core, 24)}" if core else "This learner, %\nalone"
    measures = ["A, %"] if task.is_population else ["Bits", "p-value"]
    rows: list[list[Cell | str]] = [["Feature", "Verdict", "Added to", *measures, learner]]
    for feature, name in enumerate(task.names(task.everything)):
        if feature >= len(findings):
            rows.append([Cell(shortened(name), "muted", tip=name), *[""] * (len(rows[0]) - 1)])
            continue
        finding, verdict = findings[feature], findings[feature].verdict
        beside = spelled(task, verdict.beside, 22)
        if isinstance(verdict, RelevanceVerdict):
            beside = beside if verdict.grade == "weak" else "the rest"
            figures = [f"{out_of_100(verdict.before)} → {out_of_100(verdict.after)}"]
        else:
            figures = [verdict_words.bits(verdict.evidence), verdict_words.p_value(verdict.evidence)]
        rows.append(
            [
                Cell(shortened(name), bold=feature == scene.step - 1, tip=name),
                Cell(verdict.grade, INKS[verdict.grade], tint=INKS[verdict.grade]),
                Cell(beside, key=("peek", *verdict.beside[:1], feature), tip=spelled(task, verdict.beside, 200)),
                *figures,
                _usefulness(task, feature, finding),
            ]
        )
    return Page([Sheet(rows, "lclr")])


def _usefulness(task: Task, feature: int, finding: Finding) -> Cell:
    use = "useful"
    if not finding.is_useful:
        use = "maybe luck" if finding.after > finding.before and not task.is_population else "no use"
    company, name = spelled(task, without(finding.core, feature), 200), task.names((feature,))[0]
    return Cell(
        f"{use}: {out_of_100(finding.before)} → {out_of_100(finding.after)}",
        "accent" if finding.is_useful else "muted",
        tip=f"Its accuracy on {company}, and then with {name} too",
    )
