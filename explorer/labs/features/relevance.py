"""Strong, weak or irrelevant, one feature at a time, beside what each is worth to the learner."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.core.selection.problem import Subset
from explorer.core.selection.relevance import RelevanceVerdict
from explorer.core.selection.searches import without
from explorer.labs.features import methods, verdict_words
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, spelled
from explorer.labs.features.findings import Finding, findings_of, may_be_luck
from explorer.labs.features.lanes import Lane, Lanes
from explorer.labs.features.outcome import MOST_FOR_ALL_SUBSETS
from explorer.labs.features.regions import class_plot
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, too_wide
from explorer.labs.features.verdict_words import INKS
from explorer.model.dataset import Dataset
from explorer.model.frame import Figure, Frame, Notice, Page, Plot, Split
from explorer.model.method import Method
from explorer.model.prose import Cell, Row, Sheet
from explorer.model.trace import Trace
from explorer.model.words import out_of_100, shortened

_MOST_TEXTBOOK_ROWS = 25

Findings = tuple[Finding, ...]
FindingsScene = FeatureScene[Findings]


class Relevance(FeatureActivity[Findings]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[Findings]]]:
        if task.problem.width > MOST_FOR_ALL_SUBSETS:
            raise too_wide("Relevance", task.all_names, MOST_FOR_ALL_SUBSETS)
        findings: Findings = ()
        yield Trace(FeatureRun(task, findings), 1)
        for finding in findings_of(task):
            findings += (finding,)
            yield Trace(FeatureRun(task, findings), len(findings) + 1)

    def frame(self, scene: FindingsScene) -> Frame:
        task, step = scene.record.task, scene.step
        subset = (*scene.record.work[step - 1].verdict.beside[:1], step - 1) if step else ()
        upcoming = task.all_names[min(step, task.problem.width - 1)]
        stage: Figure = _verdicts(scene)
        if scene.settings.relevance_view == "evidence":
            stage = Split("column", [_evidence(scene), stage], [0, 1], optional=1)
        chart = class_plot(scene, subset, with_learner=bool(step))
        return Frame(stage, _caption(scene), f"Judge {shortened(upcoming, 14)}", chart)

    def method(self, scene: FindingsScene) -> Method:
        grade = scene.record.work[scene.step - 1].verdict.grade if scene.step else None
        return methods.relevance_method(scene.record.task, grade)

    def chosen(self, scene: FindingsScene) -> Subset:
        findings = scene.record.work[: scene.step]
        return tuple(index for index, finding in enumerate(findings) if finding.verdict.is_relevant)

    def facts(self, scene: FindingsScene) -> dict[str, Any]:
        task = scene.record.task
        found = dict(zip(task.all_names, scene.record.work[: scene.step], strict=False))
        return {
            "relevance": {name: finding.verdict.grade for name, finding in found.items()},
            "shown_by": {name: task.names(finding.verdict.beside) for name, finding in found.items()},
            "learner_without": {name: finding.before for name, finding in found.items()},
            "useful": [name for name, finding in found.items() if finding.is_useful],
            "learner_with": {name: finding.after for name, finding in found.items()},
        } | {grade: [name for name, finding in found.items() if finding.verdict.grade == grade] for grade in INKS}


def _caption(scene: FindingsScene) -> str:
    if not scene.step:
        return verdict_words.opening(scene.record.task)
    return verdict_words.caption(scene.record.task, scene.step - 1, scene.record.work[scene.step - 1])


def _notices(scene: FindingsScene) -> list[Notice]:
    """A textbook's table of a dozen rows proves nothing as a sample, and is often meant as all that there is."""
    task, findings = scene.record.task, scene.record.work[: scene.step]
    is_stuck = len(findings) == task.problem.width and all(f.verdict.grade == "undecided" for f in findings)
    is_textbook = task.source.is_discrete and len(task.problem) <= _MOST_TEXTBOOK_ROWS
    if is_stuck and is_textbook and scene.settings.table == "auto":
        return [Notice("Not a sample?", "Take it as the population", ("population",))]
    return []


def _verdicts(scene: FindingsScene) -> Plot:
    task = scene.record.task
    lanes = [
        Lane(
            verdict_words.NAMES[finding.verdict.grade].capitalize(),
            ink=INKS[finding.verdict.grade],
            notes=[verdict_words.gist(task, finding), verdict_words.usefulness(task, feature, finding)],
        )
        for feature, finding in enumerate(scene.record.work[: scene.step])
    ]
    lanes += [Lane("not judged yet")] * (task.problem.width - len(lanes))
    plot = Lanes(lanes, task.everything, "its relevance to the class").plot(scene)
    return replace(plot, notices=_notices(scene))


def _evidence(scene: FindingsScene) -> Page:
    task, findings = scene.record.task, scene.record.work[: scene.step]
    core = scene.record.work[0].core if scene.record.work else ()
    learner = f"Usefulness, %\nbeside {spelled(task, core, 24)}" if core else "Usefulness, %\nalone"
    measures = ["Accuracy, %"] if task.is_population else ["Bits", "p-value"]
    rows: list[Row] = [["Feature", "Relevance", "Added to", *measures, learner]]
    for feature, name in enumerate(task.all_names):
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
    use = "useful" if finding.is_useful else "not useful"
    if may_be_luck(task, finding):
        use = "maybe luck"
    company, name = spelled(task, without(finding.core, feature), 200), task.names((feature,))[0]
    return Cell(
        f"{use}: {out_of_100(finding.before)} → {out_of_100(finding.after)}",
        "accent" if finding.is_useful else "muted",
        tip=f"The learner's accuracy on {company}, and then with {name} too",
    )
