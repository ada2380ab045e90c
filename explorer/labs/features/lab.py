"""The Features lab: which columns are worth keeping, by filter and by wrapper."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.core.errors import InputError
from explorer.core.runs import last_of
from explorer.labs.base.lab import Lab, NoPoints
from explorer.labs.features import commands, notes
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, spelled
from explorer.labs.features.comparison import Comparison
from explorer.labs.features.curse import CurseOfDimensions
from explorer.labs.features.filtering import Filtering
from explorer.labs.features.outcome import Outcome, luck_of, ranking_of, verdict_on
from explorer.labs.features.relevance import Relevance
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import LEAST_TO_SET_ASIDE, OPEN_EXAMPLE
from explorer.labs.features.worked import calculation_of
from explorer.labs.features.wrapping import Wrapping
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit, Values
from explorer.model.frame import Frame, Gesture, Page, Split
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, listed

AnyScene = FeatureScene[Any]

_OTHERS: dict[str, FeatureActivity[Any]] = {
    "compare": Comparison(),
    "relevance": Relevance(),
    "curse": CurseOfDimensions(),
}


def _selector(settings: Settings) -> FeatureActivity[Any]:
    return Filtering() if settings.search == "filter" else Wrapping()


def _activity(settings: Settings) -> FeatureActivity[Any]:
    return _OTHERS.get(settings.activity) or _selector(settings)


def _outcome(scene: AnyScene) -> Outcome:
    """What the search comes to, whichever activity is on show."""
    settings, task, work = scene.settings, scene.record.task, scene.record.work
    if settings.activity != "select":
        search = _selector(settings).run_task(scene.data, task, settings)
        work = scene.later(("search", task, settings), lambda: last_of(search).record.work)
    outcome: Outcome = work.outcome
    return outcome


class FeaturesLab(Lab[Settings, FeatureRun[Any]]):
    settings_class = Settings
    about = "Feature selection: find the columns that are worth keeping for predicting the class"

    def settings(self, document: Document) -> Settings:
        """The comparison has a filter already, so that choice leaves its wrapper on automatic."""
        settings = super().settings(document)
        lacks_wrapper = (settings.activity, settings.search) == ("compare", "filter")
        return replace(settings, search=None) if lacks_wrapper else settings

    def uses_seed(self, settings: Settings) -> bool:
        return True

    def automatic(self, settings: Settings) -> Values:
        """The comparison's wrapper depends on the table."""
        return {} if settings.activity == "compare" else {"search": "forward"}

    def admit(self, data: Dataset) -> None:
        if data.is_matrix:
            raise InputError("This lab needs a table of features, and the data is a distance matrix.", OPEN_EXAMPLE)

    def traces(self, document: Document, earlier: object = None) -> Iterator[Trace[FeatureRun[Any]]]:
        """The lab reads the whole table, so gaps in the clustered columns do not count against it."""
        self.admit(document.data)
        if not len(document.data.table):
            raise NoPoints("There are no rows yet. Open a table that has a column of classes, or an example.")
        yield from self.run(document.data, self.settings(document), document.seed)

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[FeatureRun[Any]]]:
        return _activity(settings).run(data, settings, seed)

    def frame(self, scene: AnyScene) -> Frame:
        task, activity = scene.record.task, _activity(scene.settings)
        frame, chosen = activity.frame(scene), activity.chosen(scene)
        buttons = commands.column_buttons(task) if scene.settings.activity == "relevance" else ()
        if scene.settings.activity != "curse":
            buttons += (commands.cluster_button(scene, chosen),)
        automatic = {
            "target": task.source.target,
            "search": task.search,
            "holdout": task.holdout,
            "neighbors": task.method.tuning.neighbors,
            "depth": task.method.tuning.depth,
        }
        return replace(
            frame,
            stage=Split("column", [frame.stage, Page(notes.basis(scene, chosen))], [1, 0]),
            why=notes.why(scene, chosen) if scene.selection else None,
            buttons=buttons,
            hidden=("holdout",) if task.is_population or len(task.problem) < LEAST_TO_SET_ASIDE else (),
            values=automatic | dict(frame.values),
        )

    def method(self, scene: AnyScene) -> Method | None:
        return _activity(scene.settings).method(scene)

    def calculation(self, scene: AnyScene) -> Calculation | None:
        return calculation_of(scene)

    def react(self, scene: AnyScene, gesture: Gesture) -> Edit | None:
        activity = _activity(scene.settings)
        match gesture.kind, gesture.key:
            case "click", ("peek", *subset):
                names = scene.record.task.names(tuple(subset))
                return Edit("Look at Features", {"peek": (scene.step, names) if names else None})
            case "click", ("cluster",):
                return commands.to_clustering(scene, activity.chosen(scene))
            case "click", ("copy", name):
                return commands.add_copy(scene, name)
            case "click", ("noise",):
                return commands.add_noise(scene)
            case "click", ("population",):
                return Edit("Take the Table as the Population", {"table": "population"})
            case "click", ("constant",):
                return commands.add_constant(scene)
        return activity.react(scene, gesture)

    def stride(self, scene: AnyScene) -> int:
        """The first steps of a long run are worth watching one by one."""
        return 1 if scene.step < 20 else max(1, scene.trace.length // 40)

    def facts(self, scene: AnyScene) -> dict[str, Any]:
        return _activity(scene.settings).facts(scene)

    def report(self, scene: AnyScene) -> dict[str, Any]:
        task, outcome = scene.record.task, _outcome(scene)
        names, ranking = task.all_names, ranking_of(scene.data, task, task.problem, scene.settings.score)
        return {
            "n": len(task.problem),
            "skipped": task.source.skipped,
            "columns": names,
            "target": task.source.target,
            "selected": task.names(outcome.selected),
            "scores": dict(zip(names, ranking.scores.tolist(), strict=True)),
            "accuracy": outcome.accuracy,
            "unseen_accuracy": outcome.unseen,
            "evaluations": outcome.evaluations,
            "tied": outcome.from_right is not None,
            "estimated": not task.is_exact,
        } | ({} if scene.settings.activity == "select" else self.facts(scene))

    def summary(self, scene: AnyScene) -> str:
        task, outcome, activity = scene.record.task, _outcome(scene), scene.settings.activity
        names = listed(task.names(outcome.selected), len(outcome.selected)) or spelled(task, ())
        lines = [f"Selected {names}, after trying {counted(outcome.evaluations, 'subset')}.", verdict_on(task, outcome)]
        if outcome.from_right:
            lines.append(luck_of(task, outcome, 60))
        if activity == "relevance":
            lines += [f"{name}: {grade}" for name, grade in self.facts(scene)["relevance"].items()]
        elif activity != "select":
            lines = [_activity(scene.settings).frame(scene).caption]
        return "\n".join([*lines, *(text.text for text in notes.basis(scene, outcome.selected))])


LAB = FeaturesLab()
