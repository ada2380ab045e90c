"""The step that turns a distance into a similarity."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.rounding import rounded
from explorer.labs.distances.measures import tag
from explorer.labs.distances.nearness import SLICE
from explorer.labs.distances.probes import distances_from, pair_of, undefined_at
from explorer.labs.distances.stage import field, stage_plot, whole_matrix
from explorer.labs.distances.state import DistancesScene
from explorer.labs.shared.plots import data_points
from explorer.model.frame import Axis, Figure, Frame, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Mark, Markers, Path
from explorer.model.prose import Formula, Fraction, Math, Sup, Text, Var
from explorer.model.words import number


@dataclass(frozen=True)
class Similarity:
    """A decreasing map of distances. width: σ of the bell curve."""

    kind: str
    width: float

    def of(self, distances: Floats) -> Floats:
        # A negative distance is no distance, and counts as 0 rather than dividing by zero.
        distances = distances.clip(0)
        if self.kind == "bell":
            bell: Floats = np.exp(-((distances / self.width).clip(0, 40) ** 2) / 2)
            return bell
        return 1 / (1 + distances) if self.kind == "reciprocal" else 1 - distances

    def formula(self, distance: Math, width: Math) -> Math:
        if self.kind == "bell":
            return "exp(−", Fraction((distance, Sup("2")), ("2 × ", width, Sup("2"))), ")"
        return Fraction("1", ("1 + ", distance)) if self.kind == "reciprocal" else ("1 − ", distance)


def _typical(scene: DistancesScene) -> Floats:
    """The distances above 0 among a few dozen evenly spaced rows."""
    data, spaced = scene.data, slice(None, None, 1 + len(scene.data) // 40)
    if data.matrix:
        distances = data.matrix.values[spaced, spaced]
    else:
        distances = np.array(
            [distances_from(p, data.points[spaced], scene.settings.metric) for p in data.points[spaced]]
        )
    return distances[distances > 0] if (distances > 0).any() else np.ones(1)


def _curve(similarity: Similarity, distance: float, farthest: float) -> Plot:
    distances = np.linspace(0, 1, 120) ** 2 * max(farthest, 1.05 * distance)
    curve = np.column_stack([distances, similarity.of(distances)])
    here = np.array([distance, similarity.of(np.array(distance))])
    guide = Path(np.array([[0, here[1]], here, [distance, min(0, curve[-1, 1])]]), "muted", 1, dashed=True)
    bounds = Bounds(0, min(0, curve[-1, 1]), distances[-1], 1.08)
    marks = [Path(curve, name="similarity"), guide, Markers(here, "text", radius=5)]
    return Plot(marks, bounds, Axis("distance"), Axis("similarity"), "The farther, the less similar")


def similarity_of(scene: DistancesScene) -> Similarity:
    return Similarity(scene.settings.similarity, rounded(np.median(_typical(scene)) / 2, 2))


def similarity_step(scene: DistancesScene) -> Frame:
    data, pair, metric, similarity = scene.data, pair_of(scene), scene.settings.metric, similarity_of(scene)
    (first, second), distance = pair.names, max(float(pair.distances[0, 1]), 0.0)
    if np.isnan(distance):
        plot = stage_plot(scene, [data_points(data), *pair.marks()])
        return Frame(plot, f"Similarity · {undefined_at(metric)}, so it is not similar to anything.")
    near, alike = number(distance), number(float(similarity.of(np.array(distance))), 3)
    general, filled = similarity.formula(Var("d"), "σ"), similarity.formula(near, number(similarity.width))
    note = (
        "For cosine distance, 1 − d is the cosine itself: the usual cosine similarity."
        if metric == "cosine" and not data.matrix
        else "Any decreasing function of the distance is a similarity, and ranks the pairs alike."
    )
    page = Page([Formula([(Var("s"), " = ", general), (" = ", filled), f" = {alike}"]), Text(note, "muted")])
    marks: list[Mark] = [data_points(data), Path(pair.plane, "text", 1.5), *pair.marks()]
    marks.append(tag(pair.plane.mean(axis=0), f"d = {near},  s = {alike}", "text"))
    stage: Figure
    if not data.matrix:
        center = pair.points[0]
        glow = field(data, lambda xy: similarity.of(distances_from(center, xy, metric)), center, "accent", 0.7)
        legend = [LegendEntry(f"The stronger the color, the more similar to {first}", "accent", "box")]
        stage = stage_plot(scene, [glow, *marks], legend, SLICE)
    elif (matrix := scene.record.matrix) is not None:
        similarities = replace(whole_matrix(scene, similarity.of(matrix)), measure="similarity")
        stage = Split("row", [whole_matrix(scene, matrix).plot("Distance"), similarities.plot("Similarity")])
    else:
        stage = stage_plot(scene, marks)
    apart = f"are {near} apart" if pair.distances[0, 1] >= 0 else "have a negative distance, taken as 0"
    caption = (
        f"Similarity · {first} and {second} {apart}, which makes a similarity of {alike}. "
        "It is 1 for equal points, and falls as the distance grows."
    )
    return Frame(
        stage, caption, chart=Split("column", [_curve(similarity, distance, _typical(scene).max()), page], [1, 0])
    )
