"""The Kleinberg lab, which switches between five activities."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from explorer.core.arrays import Ints
from explorer.core.axioms.functions import CENTER_METHODS
from explorer.core.errors import Cure, InputError
from explorer.core.runs import last_of
from explorer.labs.axioms import stage
from explorer.labs.axioms.claims import TWO_RULES
from explorer.labs.axioms.demonstration import ConsistencyDemonstration, ScaleDemonstration
from explorer.labs.axioms.objects import objects_of
from explorer.labs.axioms.proof import Impossibility
from explorer.labs.axioms.richness import palette
from explorer.labs.axioms.richness_demonstration import RichnessDemonstration
from explorer.labs.axioms.scorecard import Scorecard
from explorer.labs.axioms.scores import EXPERIMENTS
from explorer.labs.axioms.settings import ACTIVITIES, CHANGES, METHODS, Settings
from explorer.labs.axioms.short_proof import ShortProof
from explorer.labs.axioms.witnesses import preset
from explorer.labs.base.activity import Activity
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import Setting, declarations
from explorer.labs.shared.plots import data_points
from explorer.labs.shared.stopping import Stopping
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit
from explorer.model.frame import Button, Figure, Frame, Gesture
from explorer.model.method import Method
from explorer.model.prose import Text
from explorer.model.trace import Trace

_ACTIVITIES: dict[str, Activity[Settings, Any]] = {**EXPERIMENTS, "scorecard": Scorecard(), "proof": Impossibility()}
# What an activity opens with. It changes the picture only: the report is always the activity's own.
_OPENINGS: dict[str, Activity[Settings, Any]] = {
    "scale": ScaleDemonstration(),
    "richness": RichnessDemonstration(),
    "consistency": ConsistencyDemonstration(),
    "proof": ShortProof(),
}
_SEQUELS = {name: Button(f"Next: {ACTIVITIES[after]}", ("activity", after)) for name, after in pairwise(ACTIVITIES)}
_STOPPING = tuple(entry.name for entry in fields(Stopping))

_HIDDEN_IN_OPENING = "method", "rule", "shrink", "stretch", "brush", "show_matrices"
_DEMONSTRATE = dict.fromkeys((*CHANGES, "target")) | {
    "method": "single",
    "rule": "k",
    "challenge": False,
    "demonstrate": True,
}

AxiomsScene = Scene[Settings, Any]


def _opening(data: Dataset, settings: Settings) -> Activity[Settings, Any] | None:
    if settings.axiom == "proof":
        return None if settings.general else _OPENINGS["proof"]
    if not settings.demonstrates:
        return None
    # No rule can be caught out without one cluster to move and two others to join.
    if settings.axiom == "consistency" and (settings.k == 1 or len(objects_of(data)) < 3):
        return None
    return _OPENINGS.get(settings.axiom)


def _on_show(data: Dataset, settings: Settings) -> Activity[Settings, Any]:
    return _opening(data, settings) or _ACTIVITIES[settings.axiom]


def _reported(scene: AxiomsScene) -> AxiomsScene:
    """The scene of the activity itself, which is run only now if its opening is on show."""
    if not _opening(scene.data, scene.settings):
        return scene
    trace = last_of(_ACTIVITIES[scene.settings.axiom].run(scene.data, scene.settings, scene.seed))
    return replace(scene, trace=trace, step=trace.length - 1)


class AxiomsLab(Lab[Settings, Any]):
    settings_class = Settings
    about = "Test a clustering function against Kleinberg's three axioms"
    takes_matrix = True

    @cached_property
    def declared(self) -> Mapping[str, Setting]:
        # Here the stopping rule is part of the function under test, not a way to look at a finished tree.
        declared = declarations(Settings)
        return {name: replace(s, reruns=True) if name in _STOPPING else s for name, s in declared.items()}

    def uses_seed(self, settings: Settings) -> bool:
        return settings.method == "kmeans" and settings.axiom in EXPERIMENTS

    def plots_the_data(self, document: Document) -> bool:
        return self.settings(document).axiom in EXPERIMENTS

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Any]]:
        if data.is_matrix and settings.method == "kmeans" and settings.axiom in EXPERIMENTS:
            cure = Cure("Use single linkage", {"method": "single"})
            raise InputError("k-means needs points with coordinates, and the data is a distance matrix.", cure)
        return _on_show(data, settings).run(data, settings, seed)

    def frame(self, scene: AxiomsScene) -> Frame:
        frame, settings = self._own_frame(scene), scene.settings
        if settings.axiom == "scorecard" or settings.demonstrates:
            frame = replace(frame, sequel=_SEQUELS.get(settings.axiom))
        uses_data = settings.axiom in EXPERIMENTS or (settings.axiom == "scorecard" and settings.here)
        return replace(frame, buttons=(*frame.buttons, *stage.data_menu(scene.data))) if uses_data else frame

    def _own_frame(self, scene: AxiomsScene) -> Frame:
        settings = scene.settings
        frame = _on_show(scene.data, settings).frame(scene)
        if settings.axiom == "scorecard":
            return replace(frame, hidden=_STOPPING)
        if _opening(scene.data, settings):
            return replace(frame, hidden=(*_HIDDEN_IN_OPENING, *(_STOPPING if settings.axiom == "proof" else ())))
        if settings.axiom in EXPERIMENTS:
            values = {**frame.values, "distance": settings.threshold(objects_of(scene.data).largest)}
            back = () if settings.demonstrates or settings.challenge else (TWO_RULES,)
            frame = replace(frame, values=values, buttons=(*frame.buttons, *back))
        return replace(frame, hidden=("rule",) if settings.method in CENTER_METHODS else ())

    def waiting_stage(self, data: Dataset, settings: Settings) -> Figure | None:
        """The same two plots, so that the sheet stays put while there are too few points or too many."""
        if settings.axiom not in EXPERIMENTS:
            return None
        left, right = stage.views(data, settings)
        plots = [
            stage.sheet(data, [data_points(data)], "Before", left),
            replace(stage.sheet(data, (), "After", right), editable=False),
        ]
        paints = settings.axiom == "richness" and not settings.demonstrates
        above = palette(settings.brush) if paints else Text(METHODS[settings.method], size="title", bold=True)
        figure = stage.stage(settings, above, plots)
        return stage.with_matrices(figure, ()) if settings.show_matrices and not settings.demonstrates else figure

    def method(self, scene: AxiomsScene) -> Method | None:
        return _on_show(scene.data, scene.settings).method(scene)

    def react(self, scene: AxiomsScene, gesture: Gesture) -> Edit | None:
        match gesture.key:
            case ("witness", name):
                return preset(name).replay()
            case ("activity", name):
                return Edit(f"Go to {ACTIVITIES[name]}", {"axiom": name}, place=0)
            case ("own function",):
                return Edit("Test Your Own Function", {"demonstrate": False}, place=0)
            case ("demonstrate",):
                return Edit("Demonstrate", _DEMONSTRATE, place=0)
            case ("other distances",):
                return Edit("Try Other Distances", {"matrices": scene.settings.matrices % 10**6 + 1})
        return _on_show(scene.data, scene.settings).react(scene, gesture)

    def labels(self, scene: AxiomsScene) -> Ints | None:
        if scene.settings.axiom == "richness":
            return _ACTIVITIES["richness"].labels(_reported(scene))
        return _on_show(scene.data, scene.settings).labels(scene)

    def summary(self, scene: AxiomsScene) -> str:
        return _ACTIVITIES[scene.settings.axiom].summary(_reported(scene))

    def report(self, scene: AxiomsScene) -> dict[str, Any]:
        return _ACTIVITIES[scene.settings.axiom].report(_reported(scene))

    def facts(self, scene: AxiomsScene) -> dict[str, Any]:
        return _on_show(scene.data, scene.settings).facts(scene)


LAB = AxiomsLab()
