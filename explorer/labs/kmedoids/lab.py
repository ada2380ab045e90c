"""The k-medoids lab: BUILD k medoids, then SWAP them for other points while the cost falls."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.distances import ANGULAR, between
from explorer.core.kmedoids.pam import nearest_medoids
from explorer.labs.base.lab import Lab
from explorer.labs.kmedoids import plots, words
from explorer.labs.kmedoids.method import pam_method
from explorer.labs.kmedoids.run import MedoidScene, PamRun, assignment, now, runs
from explorer.labs.kmedoids.settings import Settings
from explorer.labs.shared.picture_stage import with_picture
from explorer.labs.shared.redrawing import Redrawing, Redraws
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit
from explorer.model.frame import Button, Frame, Gesture, Split
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted

# Among fewer points, weighing all of them is quick enough for a drag.
_FEWEST_SHORTLISTED = 500
_OUTLIER = Button("Try an outlier", ("outlier",), "Open two groups and one far point, beside k-means")


def _hint(scene: MedoidScene) -> str:
    if scene.settings.centroids and scene.at_end and not scene.data.is_matrix:
        return "Drag a point far away, and watch which centers follow."
    return "Drag a medoid onto another point to start from there." if scene.at_end else ""


def _moved(scene: MedoidScene, cluster: int, gesture: Gesture) -> Edit:
    """Onto the point that is drawn nearest to the pointer, among those that differ from the other medoids."""
    medoids, plane = now(scene).medoids.tolist(), scene.data.plane
    gaps = np.hypot(*((plane - gesture.at) / (gesture.window.pixel if gesture.window else 1)).T)
    assigned = assignment(scene)
    gaps[(assigned.nearest == 0) & (assigned.labels != cluster)] = np.inf
    medoids[cluster] = int(gaps.argmin())
    return Edit("Move Medoid", {"initial_medoids": medoids}, place=0)


class KMedoidsLab(Lab[Settings, PamRun], Redraws):
    settings_class = Settings
    about = "Partitioning Around Medoids (PAM): the centers are k of the points, so any distance will do"
    takes_matrix = True
    uses_scipy = False

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[PamRun]]:
        return (Trace(run, len(run.steps)) for run in runs(data, settings))

    def run_again(self, data: Dataset, settings: Settings, seed: int, earlier: PamRun) -> Iterator[Trace[PamRun]]:
        return (Trace(run, len(run.steps)) for run in runs(data, settings, earlier.anchors))

    def held(self, document: Document, shown: MedoidScene) -> PamRun | None:
        if len(document.data) < _FEWEST_SHORTLISTED or not self.only_points_changed(document, shown):
            return None
        rows = np.unique(np.concatenate([step.medoids for step in shown.record.steps]))
        return replace(shown.record, anchors=shown.data.points[rows])

    def frame(self, scene: MedoidScene) -> Frame:
        curve, why = plots.cost_plot(scene), words.why(scene) if scene.selection else None
        hidden = ["metric", "centroids"] if scene.data.is_matrix else []
        hidden += [] if plots.has_room_for_spokes(scene) else ["spokes"]
        return Frame(
            with_picture(plots.stage(scene), scene.data, self.redrawing(scene)),
            words.caption(scene),
            words.next_step(scene),
            Split("column", [curve]) if why else Split("column", [curve, words.candidates_page(scene)], [1, 0]),
            why,
            (_OUTLIER,),
            hidden=tuple(hidden),
            hint=_hint(scene),
        )

    def method(self, scene: MedoidScene) -> Method:
        return pam_method(now(scene).kind)

    def react(self, scene: MedoidScene, gesture: Gesture) -> Edit | None:
        match gesture.kind, gesture.key:
            case "drag", ("medoid", cluster):
                return _moved(scene, cluster, gesture)
            case "click", ("medoid", cluster):
                return Edit("Select Medoid", selection=(int(now(scene).medoids[cluster]),))
            case _, ("step", step):
                return Edit("Go to Step", place=step)
            case _, ("outlier",):
                return Edit("Try an Outlier", source="example:far-point")
        return None

    def stride(self, scene: MedoidScene) -> int:
        return 1 + scene.trace.length // 60

    def labels(self, scene: MedoidScene) -> Ints:
        return assignment(scene).labels

    def centers(self, scene: MedoidScene) -> Floats | None:
        return None if scene.data.is_matrix else scene.data.points[now(scene).medoids]

    def redrawing(self, scene: MedoidScene) -> Redrawing | None:
        data, medoids, metric = scene.data, now(scene).medoids, scene.settings.metric
        # A pixel outside the sample may be black or gray, and have no direction to compare.
        if data.table.picture is None or (metric in ANGULAR and data.sample):
            return None
        centers = data.points[medoids]

        def nearest(points: Floats) -> Ints:
            return nearest_medoids(between(centers, points, metric), medoids)

        return Redrawing(data, data.table.picture, centers, np.arange(len(medoids)), nearest)

    def report(self, scene: MedoidScene) -> dict[str, Any]:
        steps = scene.record.steps
        return {
            "labels": self.labels(scene),
            "medoids": now(scene).medoids,
            "cost": now(scene).cost,
            "history": np.array([step.cost for step in steps if step.kind != "end"]),
            "swaps": sum(step.kind == "swap" for step in steps),
        }

    def summary(self, scene: MedoidScene) -> str:
        sizes = np.bincount(self.labels(scene)).tolist()
        lines = (
            f"Medoid {cluster + 1} is {words.called(scene, row)}: {counted(sizes[cluster], 'point')}"
            for cluster, row in enumerate(now(scene).medoids)
        )
        return "\n".join([words.caption(scene), *lines])

    def facts(self, scene: MedoidScene) -> dict[str, Any]:
        return {"cost_now": now(scene).cost, "medoids_now": now(scene).medoids.tolist()}


LAB = KMedoidsLab()
