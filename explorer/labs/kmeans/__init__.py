"""The k-means lab: assign and move, half a step at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.kmeans import HalfStep, kmeans_plus_plus, lloyd
from explorer.core.nearest import nearest_centers, squared_distances
from explorer.labs.kinds import Flag, Rows, Whole
from explorer.labs.lab import Lab, Scene
from explorer.labs.plots import cluster_legend, data_plot, data_points
from explorer.labs.settings import setting
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Axis, Frame, Gesture, Page, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Lines, Mark, Markers, Path
from explorer.model.prose import Cell, Formula, Root, Sheet, Sub, Sup, Text, Var
from explorer.model.trace import Trace
from explorer.model.words import counted, number, told_apart


@dataclass(frozen=True)
class Settings:
    k: int = setting(3, Whole(1, 100), "Clusters k", "How many centers", resets=("centers",))
    centers: tuple[tuple[float, ...], ...] | None = setting(
        None,
        Rows(),
        "Centers",
        "Starting centers, which also set k",
        place="command",
        implies=lambda centers: {"k": len(centers)},
        lost_with=("source", "seed"),
    )
    spokes: bool = setting(False, Flag(), "Spokes", "Join each point to its center", place="chips", reruns=False)
    max_iter: int = setting(300, Whole(1, 100_000), "Most iterations", "Stop after this many moves", place="more")


@dataclass(frozen=True, eq=False)
class Run:
    start: Floats
    steps: tuple[HalfStep, ...]


KMeansScene = Scene[Settings, Run]


def _centers(scene: KMeansScene) -> Floats:
    return scene.record.steps[scene.step - 1].centers if scene.step else scene.record.start


def _labels(scene: KMeansScene, rows: Ints) -> Ints:
    if not scene.step:
        return np.full(len(rows), -1)
    return nearest_centers(scene.data.points[rows], scene.record.steps[scene.step - 1].assigned_to)[0]


def _caption(scene: KMeansScene) -> str:
    if not scene.step:
        return f"Start · {counted(len(scene.record.start), 'center')} in place. Drag one, or take the first step."
    steps = scene.record.steps[: scene.step]
    now, heading = steps[-1], f"Iteration {(scene.step + 1) // 2}"
    if scene.step == 1:
        return f"{heading} · Each point joined its nearest center. The error is {number(now.sse)}."
    if not now.changed:
        return f"{heading} · Nothing changed, so the error stays at {number(now.sse)}."
    before, after = told_apart(steps[-2].sse, now.sse)
    what = f"{counted(now.changed, 'point')} changed cluster" if now.kind == "assign" else "The centers moved"
    return f"{heading} · {what}. The error fell from {before} to {after}."


def _error_curve(scene: KMeansScene) -> Plot:
    errors = [step.sse for step in scene.record.steps]
    curve = np.column_stack([np.arange(1, len(errors) + 1) / 2, errors])[: scene.step]
    marks = [Path(curve, name="curve"), Markers(curve[-1:], radius=5, name="now")]
    bounds = Bounds(0, 0, len(errors) / 2 + 0.5, 1.08 * max(errors) or 1)
    return Plot(marks, bounds, Axis("iteration", whole=True), Axis(), "Error: sum of squared distances")


def _why(scene: KMeansScene) -> Page:
    row = scene.selection[-1]
    distances = np.sqrt(squared_distances(_centers(scene), scene.data.points[row]))
    gap = ("Σ(", Var("x"), Sub(Var("i")), " − ", Var("c"), Sub(Var("i")), ")", Sup("2"))
    rows = [[Cell(f"Center {j + 1}", swatch=int(j)), Cell(number(distances[j]))] for j in np.argsort(distances)[:4]]
    title = Text(f"Why point {scene.data.name_of(row)}?", bold=True)
    return Page([title, Formula([(Var("d"), " = "), Root(gap)]), Sheet([["", "distance"], *rows])])


class KMeansLab(Lab[Settings, Run]):
    settings_class = Settings
    about = "Assign points to centers, and move the centers to their means"

    def uses_seed(self, settings: Settings) -> bool:
        return True

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Run]]:
        if settings.centers is None:
            start = kmeans_plus_plus(data.points, settings.k, np.random.default_rng(seed))
        elif len(settings.centers[0]) == len(data.columns):
            start = np.array(settings.centers)
        else:
            raise InputError(f"Each center needs {counted(len(data.columns), 'coordinate')}, one for each column.")
        run = Run(start, ())
        for step in lloyd(data.points, start, settings.max_iter):
            run = replace(run, steps=(*run.steps, step))
            yield Trace(run, len(run.steps) + 1)

    def frame(self, scene: KMeansScene) -> Frame:
        data = scene.data
        centers = data.projection.to_plane(_centers(scene))
        clusters = np.arange(len(centers))
        marks: list[Mark] = []
        if scene.settings.spokes and scene.step:
            rows = np.arange(0, len(data), len(data) // 1000 + 1)
            labels = _labels(scene, rows)
            marks.append(Lines(np.stack([data.plane[rows], centers[labels]], 1), labels, name="spokes", opacity=0.3))
        marks.append(data_points(data, lambda rows: _labels(scene, rows)))
        texts, keys = [str(j + 1) for j in clusters], [("center", int(j)) for j in clusters]
        marks.append(Markers(centers, clusters, "center", 12, texts=texts, keys=keys, draggable=True, name="centers"))
        legend = cluster_legend(scene.record.steps[scene.step - 1].sizes) if scene.step else ()
        return Frame(
            data_plot(data, marks, legend),
            _caption(scene),
            "Move centers" if scene.step % 2 else "Assign points",
            _error_curve(scene),
            _why(scene) if scene.selection else None,
        )

    def react(self, scene: KMeansScene, gesture: Gesture) -> Edit | None:
        match gesture.kind, gesture.key:
            case "drag", ("center", index):
                centers = _centers(scene).copy()
                centers[index] = scene.data.projection.lift(gesture.at, centers[index])
                return Edit("Move Center", {"centers": centers.tolist()}, place=min(scene.step, 1))
        return None

    def labels(self, scene: KMeansScene) -> Ints:
        return _labels(scene, np.arange(len(scene.data)))

    def report(self, scene: KMeansScene) -> dict[str, Any]:
        steps = scene.record.steps
        return {
            "labels": self.labels(scene),
            "centers": steps[-1].centers,
            "sse": steps[-1].sse,
            "history": [step.sse for step in steps],
            "iterations": len(steps) // 2,
            "converged": not steps[-1].changed,
        }


LAB = KMeansLab()
