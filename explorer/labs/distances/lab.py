"""The Distances lab: what each measure means by "near", and whether it is a metric."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, seeded_rows
from explorer.core.distances import METRIC_TITLES, pairwise
from explorer.core.metric_properties import PROPERTIES, judge_matrix, judge_points
from explorer.labs.base.lab import Lab
from explorer.labs.distances.measures import every_measure, look_up, one_measure
from explorer.labs.distances.method import distances_method
from explorer.labs.distances.nearness import ball_counts, balls, regions, switching_count, why_neighbors
from explorer.labs.distances.probes import dragged, pair_of
from explorer.labs.distances.properties import conclusion, finding, property_step
from explorer.labs.distances.similarity import similarity_of, similarity_step
from explorer.labs.distances.state import MOST_IN_MATRIX, DistancesRun, DistancesScene, Settings
from explorer.labs.shared.directions import check_directions
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Frame, Gesture
from explorer.model.method import Method
from explorer.model.trace import Trace

# Each step's frame, and the words on the button that leads to it.
_STEPS: dict[str, tuple[Callable[[DistancesScene], Frame], str]] = {
    "table": (look_up, ""),
    "measures": (every_measure, ""),
    "formula": (one_measure, "Show formula"),
    "balls": (balls, "Show balls"),
    "regions": (regions, "Show regions"),
    "similarity": (similarity_step, "Show similarity"),
    "positive": (property_step, "Check sign"),
    "symmetric": (property_step, "Check symmetry"),
    "identity": (property_step, "Check identity"),
    "triangle": (property_step, "Check triangles"),
}
_MATRIX_STEPS = ("table", "similarity", *PROPERTIES)
_POINT_STEPS = tuple(name for name in _STEPS if name != "table")
_HANDLES = ("pair", "via", "centers")
_MOST_COUNTED = 20_000
_SURPRISES = Button(
    "Surprises",
    tip="Small examples in which a measure does the unexpected",
    menu=(
        Button("Three different nearest points", ("example", "three-nearest")),
        Button("Squaring makes a shortcut", ("example", "shortcut")),
        Button("Cosine fails twice", ("example", "directions")),
        Button("Uphill is farther than downhill", ("example", "uphill")),
    ),
)


def _defined(value: float | Floats) -> float | None:
    return None if np.isnan(value) else float(value)


class DistancesLab(Lab[Settings, DistancesRun]):
    settings_class = Settings
    about = "Euclidean, Manhattan, Chebyshev and cosine distance, and the four axioms of a metric"
    takes_matrix = True

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[DistancesRun]]:
        few = len(data) <= MOST_IN_MATRIX
        if data.matrix:
            run = DistancesRun(_MATRIX_STEPS, data.matrix.values if few else None, data.matrix.values[:0], {})
            verdicts = judge_matrix(data.matrix.values, seed)
        else:
            points = data.points
            check_directions(data, settings.metric)
            counted = points[seeded_rows(len(points), _MOST_COUNTED, seed)]
            run = DistancesRun(_POINT_STEPS, pairwise(points, settings.metric) if few else None, counted, {})
            verdicts = judge_points(points, settings.metric, seed)
        yield Trace(run, len(run.steps) - len(PROPERTIES))
        for name, verdict in zip(PROPERTIES, verdicts, strict=True):
            run = replace(run, verdicts={**run.verdicts, name: verdict})
            yield Trace(run, run.steps.index(name) + 1)

    def frame(self, scene: DistancesScene) -> Frame:
        steps = scene.record.steps
        moved = any(getattr(scene.settings, name) for name in _HANDLES)
        to_axioms = Button("Is it a metric?", ("step", PROPERTIES[0]), "Go to the four axioms of a metric")
        return replace(
            _STEPS[steps[scene.step]][0](scene),
            next_step=_STEPS[steps[min(scene.step + 1, len(steps) - 1)]][1],
            why=why_neighbors(scene) if len(scene.selection) == 1 and not scene.data.matrix else None,
            hidden=("metric", "regions") if scene.data.matrix else (),
            buttons=(to_axioms, _SURPRISES, Button("Reset", ("reset",), "Put P, Q, R and the centers back", moved)),
        )

    def method(self, scene: DistancesScene) -> Method:
        return distances_method(scene)

    def react(self, scene: DistancesScene, gesture: Gesture) -> Edit | None:
        match gesture.kind, gesture.key:
            case "drag", (name, _) if name in _HANDLES:
                return dragged(scene, gesture)
            case "click", ("measure", metric):
                return Edit("Change Measure", {"metric": metric})
            case "click", ("step", name):
                return Edit("Go to Property", place=scene.record.steps.index(name))
            case "click", ("reset",):
                return Edit("Reset Handles", dict.fromkeys(_HANDLES))
            case "click", ("example", name):
                return Edit("Open Example", source=f"example:{name}")
        return None

    def summary(self, scene: DistancesScene) -> str:
        return "\n".join([*(finding(scene, name) for name in PROPERTIES), conclusion(scene)])

    def report(self, scene: DistancesScene) -> dict[str, Any]:
        answer: dict[str, Any] = {"matrix": scene.record.matrix}
        for name, verdict in scene.record.verdicts.items():
            answer[name] = {"holds": verdict.witness is None, "witness": verdict.witness, "sampled": verdict.sampled}
        return answer | (self.facts(scene) if scene.settings.pair else {})

    def facts(self, scene: DistancesScene) -> dict[str, Any]:
        pair = pair_of(scene)
        distance = pair.distances[0, 1]
        facts: dict[str, Any] = {
            "pair_distance": _defined(distance),
            "similarity": _defined(similarity_of(scene).of(distance)),
        }
        if not scene.data.matrix:
            facts["measures"] = {metric: _defined(pair.under(metric)) for metric in METRIC_TITLES}
            facts["in_ball"] = ball_counts(scene)
            facts["switching"] = switching_count(scene)
        return facts


LAB = DistancesLab()
