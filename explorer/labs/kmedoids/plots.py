"""The points around their medoids, and the cost after each step."""

import numpy as np

from explorer.labs.kmedoids.run import MedoidScene, assignment, kmeans_centroids, now
from explorer.labs.kmedoids.words import called, replaced_by
from explorer.labs.shared.centers.pictures import MANY, histogram, spots, step_dots
from explorer.labs.shared.mds_map import mds_notices
from explorer.labs.shared.plots import cluster_legend, data_bounds, data_plot, data_points
from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Labels, Lines, Mark, Markers, Path, Rule
from explorer.model.words import number

_MOST_SPOKES = 1_000
# As a share of the plot.
_NAME_ROOM = 0.07


def _medoid_marks(scene: MedoidScene) -> list[Mark]:
    """A mark each, so that a new medoid fades in and a swapped one glides."""
    data, medoids = scene.data, now(scene).medoids
    radius = 10 if len(medoids) <= MANY else 7
    places, bounds = spots(data, data.points[medoids]), data_bounds(data)
    # The name of a selected point would be written across the number.
    gaps = np.abs(places[:, None] - data.plane[list(scene.selection[-1:])]) / (bounds.width, bounds.height)
    is_covered = gaps.max(axis=2).min(axis=1, initial=1) < _NAME_ROOM
    return [
        Markers(
            place[None],
            cluster,
            "center",
            radius,
            texts=[] if is_covered[cluster] else [str(cluster + 1)],
            tips=[f"Medoid {cluster + 1} is {called(scene, row)}. Drag it onto another point to start from there."],
            keys=[("medoid", cluster)],
            draggable=True,
            name=f"medoid {cluster}",
        )
        for cluster, (row, place) in enumerate(zip(medoids, places, strict=True))
    ]


def _swap_marks(scene: MedoidScene) -> list[Mark]:
    swap, data = now(scene).candidates[0], scene.data
    ends = spots(data, data.points[[replaced_by(scene, swap), swap.row]])
    name = f"swap {scene.step}"
    return [
        Lines(ends[None], "text", 1.8, dashed=True, grows=True, name=name),
        Markers(ends[:1], "text", radius=9, hollow=True),
        Labels(ends[:1], ["swapped out"], side="below" if ends[0, 1] < ends[1, 1] else "above", gap=12, backed=True),
    ]


def _centroid_marks(scene: MedoidScene) -> list[Mark]:
    if (centroids := kmeans_centroids(scene)) is None:
        return []
    places = spots(scene.data, centroids)
    labels = Labels(places, ["k-means"] * len(places), side="below", gap=16, bold=True, backed=True)
    return [Markers(places, "text", "cross", 11, hollow=True), *([labels] if len(places) <= MANY else [])]


def stage(scene: MedoidScene) -> Plot:
    data, step, labels = scene.data, now(scene), assignment(scene).labels
    marks: list[Mark] = [histogram(data).mark] if data.projection.is_line else []
    if scene.settings.spokes and has_room_for_spokes(scene):
        ends = np.stack([data.plane, data.plane[step.medoids[labels]]], axis=1)
        marks.append(Lines(ends, labels, opacity=0.35, name="spokes"))
    marks.append(data_points(data, labels.__getitem__))
    marks += _swap_marks(scene) if step.kind == "swap" else []
    marks += [*_centroid_marks(scene), *_medoid_marks(scene)]
    return data_plot(data, marks, cluster_legend(np.bincount(labels)), mds_notices(scene))


def has_room_for_spokes(scene: MedoidScene) -> bool:
    return len(scene.data) <= _MOST_SPOKES and not scene.data.projection.is_line


def cost_plot(scene: MedoidScene) -> Plot:
    steps = scene.record.steps
    costs = np.array([step.cost for step in steps])
    dots = np.column_stack([np.arange(len(steps)), costs])[: scene.step + 1]
    marks = [Path(dots, name="curve"), *step_dots(0, dots, lambda index: f"Cost: {number(costs[index])}")]
    built = sum(step.kind in ("given", "build") for step in steps)
    marks += [Rule("x", built - 0.5, "SWAP", "muted")] if scene.step >= built else []
    bounds = Bounds(-0.4, 0, max(len(steps), built + 2) - 0.6, 1.1 * costs[0] or 1)
    return Plot(marks, bounds, Axis("step", whole=True), Axis(), "Cost: total distance to the medoids", least=80)
