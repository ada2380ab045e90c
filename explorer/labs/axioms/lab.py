"""The Kleinberg lab, which switches between five activities."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from explorer.core.arrays import Ints
from explorer.core.errors import Cure, InputError
from explorer.labs.axioms.objects import objects_of
from explorer.labs.axioms.proof import Impossibility
from explorer.labs.axioms.scorecard import Scorecard
from explorer.labs.axioms.scores import EXPERIMENTS
from explorer.labs.axioms.settings import Settings
from explorer.labs.axioms.witnesses import preset
from explorer.labs.base.activity import Activity
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import Setting, declarations
from explorer.labs.shared.stopping import Stopping
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Frame, Gesture
from explorer.model.trace import Trace

_ACTIVITIES: dict[str, Activity[Settings, Any]] = {**EXPERIMENTS, "scorecard": Scorecard(), "proof": Impossibility()}
_STOPPING = tuple(entry.name for entry in fields(Stopping))

AxiomsScene = Scene[Settings, Any]


class AxiomsLab(Lab[Settings, Any]):
    settings_class = Settings
    about = "Test a clustering function against Kleinberg's three axioms"
    takes_matrix = True

    @cached_property
    def declared(self) -> Mapping[str, Setting]:
        # Here the stopping rule is part of the function on trial, not a way to look at a finished tree.
        declared = declarations(Settings)
        return {name: replace(s, reruns=True) if name in _STOPPING else s for name, s in declared.items()}

    def uses_seed(self, settings: Settings) -> bool:
        return settings.method == "kmeans" and settings.axiom in EXPERIMENTS

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Any]]:
        if data.is_matrix and settings.method == "kmeans" and settings.axiom in EXPERIMENTS:
            cure = Cure("Use single linkage", {"method": "single"})
            raise InputError("k-means needs points with coordinates, and the data is a distance matrix.", cure)
        return _ACTIVITIES[settings.axiom].run(data, settings, seed)

    def frame(self, scene: AxiomsScene) -> Frame:
        settings = scene.settings
        frame = _ACTIVITIES[settings.axiom].frame(scene)
        if settings.axiom == "scorecard":
            return replace(frame, hidden=_STOPPING)
        if settings.axiom in EXPERIMENTS:
            frame = replace(
                frame, values={**frame.values, "distance": settings.threshold(objects_of(scene.data).largest)}
            )
        return replace(frame, hidden=("rule",) if settings.method == "kmeans" else ())

    def react(self, scene: AxiomsScene, gesture: Gesture) -> Edit | None:
        if gesture.key[:1] == ("witness",):
            return preset(gesture.key[1]).replay()
        return _ACTIVITIES[scene.settings.axiom].react(scene, gesture)

    def labels(self, scene: AxiomsScene) -> Ints | None:
        return _ACTIVITIES[scene.settings.axiom].labels(scene)

    def summary(self, scene: AxiomsScene) -> str:
        return _ACTIVITIES[scene.settings.axiom].summary(scene)

    def report(self, scene: AxiomsScene) -> dict[str, Any]:
        return _ACTIVITIES[scene.settings.axiom].report(scene)

    def facts(self, scene: AxiomsScene) -> dict[str, Any]:
        return _ACTIVITIES[scene.settings.axiom].facts(scene)


LAB = AxiomsLab()
