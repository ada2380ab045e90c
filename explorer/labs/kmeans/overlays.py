"""What the k-means lab draws with the points: regions, spokes, rings, and the map of the error."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, blocks
from explorer.core.kmeans.steps import HalfStep
from explorer.core.nearest import squared_distances
from explorer.core.sampling import sampled_points
from explorer.core.voronoi import regions
from explorer.labs.kmeans.settings import KMeansScene
from explorer.labs.shared.centers.pictures import MANY, relief, spots
from explorer.labs.shared.centers.run import Moment, before, focused, now
from explorer.model.dataset import Dataset
from explorer.model.geometry import Window
from explorer.model.marks import Adaptive, Labels, Lines, Mark, Markers, Path
from explorer.model.words import number

MOST_SPOKES = 1_000
MOST_MAPPED = 1_000
# Points times places: the map must keep up with a pan.
_MOST_COSTS = 2_000_000
_ANGLES = np.linspace(0, 2 * np.pi, 181) + 0.01
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def just_changed(scene: KMeansScene, rows: Ints) -> Bools:
    points = scene.data.points[rows]
    changed: Bools = now(scene).clusters(points) != before(scene).clusters(points)
    return changed


def region_marks(data: Dataset, moment: Moment[HalfStep]) -> Adaptive:
    """For one or two columns."""
    flat = data.projection.to_plane(moment.centers)
    glides = len(flat) <= MANY

    def build(window: Window) -> list[Mark]:
        frame = window.bounds.corners()
        # A little larger than the view, so that no outline runs along its edge.
        frame += 0.02 * (frame - frame.mean(axis=0))
        marks: list[Mark] = []
        for ink, corners in zip(moment.inks.tolist(), regions(flat, frame), strict=True):
            if len(corners):
                order = np.array([*range(len(corners)), 0])
                if glides:
                    # The farthest corner in each of the same directions: then one region can glide into the next.
                    farthest = (((corners - corners[0]) / window.pixel) @ _DIRECTIONS).argmax(axis=0)
                    order = farthest if len(set(farthest.tolist())) == len(corners) else order
                name = f"region {ink} {len(order)}" * glides
                marks.append(Path(corners[order], ink, 1, 0.17, name=name, opacity=0.5))
        return marks

    return Adaptive(build)


def spoke_marks(data: Dataset, moment: Moment[HalfStep]) -> Lines:
    rows = np.arange(0, len(data), -(-len(data) // MOST_SPOKES))
    inks = moment.clusters(data.points[rows])
    hubs = spots(data, moment.centers)[moment.inks.searchsorted(inks)]
    return Lines(np.stack([data.plane[rows], hubs], axis=1), inks, name="spokes", opacity=0.4)


@dataclass(frozen=True, eq=False)
class ErrorMap:
    """The error after reassigning, as one center moves over the plot and the others stay.

    A point costs the less of `others`, its squared distance to the nearest other center, and its squared distance to
    the moving one, of which `hidden` is the part that the plot does not show. weight: the points that each stands for.
    """

    plane: Floats
    hidden: Floats
    others: Floats
    weight: float
    is_line: bool

    @classmethod
    def of(cls, scene: KMeansScene) -> Self:
        data, moment, index = scene.data, now(scene), focused(scene)
        points = data.memo("mapped points", lambda: sampled_points(data.points, MOST_MAPPED))
        plane = data.projection.to_plane(points)
        hidden = ((points - data.projection.lift(plane, moment.centers[index])) ** 2).sum(axis=1)
        others = squared_distances(points, np.delete(moment.centers, index, axis=0)).min(axis=0, initial=np.inf)
        return cls(plane, hidden * (len(data.columns) > 2), others, len(data) / len(points), data.projection.is_line)

    def errors(self, xs: Floats, ys: Floats) -> Floats:
        """(len(ys), len(xs)) with the center at each place of a grid."""
        across = (xs[:, None] - self.plane[:, 0]) ** 2 + self.hidden
        down = (ys[:, None] - self.plane[:, 1]) ** 2
        errors = np.empty((len(ys), len(xs)))
        for rows in blocks(len(ys), max(1, 50_000 // across.size)):
            costs = across + down[rows, None]
            errors[rows] = np.minimum(costs, self.others, out=costs).sum(axis=2)
        return self.weight * errors

    def _settled(self, place: Floats) -> Floats:
        """The floor of the valley that `place` is in, which a grid would just miss."""
        for _ in range(5):
            won = squared_distances(self.plane, place) + self.hidden < self.others
            place = self.plane[won].mean(axis=0) if won.any() else place
        return place

    def marks(self) -> tuple[Adaptive, Adaptive]:
        """The map, to go under the points, and its lowest place, to go over them."""
        layers = lru_cache(maxsize=1)(self._layers)
        return Adaptive(lambda window: layers(window)[0]), Adaptive(lambda window: layers(window)[1])

    def _layers(self, window: Window) -> tuple[list[Mark], list[Mark]]:
        places = min(5_000, _MOST_COSTS / len(self.plane))
        grid = window.grid(3 if self.is_line else np.sqrt(window.width * window.height / places))
        xs, ys = grid[0, :, 0], np.zeros(1) if self.is_line else grid[:, 0, 1]
        errors = self.errors(xs, ys)
        if not np.ptp(errors):
            return [], []
        depth = (errors.max() - errors) / np.ptp(errors)
        row, column = np.unravel_index(errors.argmin(), errors.shape)
        lowest = self._settled(np.array([xs[column], ys[row]]))[None]
        least = number(self.errors(*lowest.T).item(), 4 if self.weight == 1 else 2)
        if self.is_line:
            marks: list[Mark] = [Path(np.column_stack([xs, 1.04 - 0.24 * depth[0]]), "accent")]
            lowest[0, 1] = 0.8
        else:
            marks = relief(depth, window, "accent", 10)
        label = Labels(lowest, [f"lowest: {'about ' * (self.weight > 1)}{least}"], "text", "below", 19, backed=True)
        return marks, [Markers(lowest, "text", "star", 8), label]
