"""What the k-means lab draws with the points: regions, spokes and rings."""

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.kmeans.steps import HalfStep
from explorer.core.voronoi import regions
from explorer.labs.kmeans.settings import KMeansScene
from explorer.labs.shared.centers.pictures import MANY, spots
from explorer.labs.shared.centers.run import CenterState, before, now
from explorer.model.dataset import Dataset
from explorer.model.geometry import Window
from explorer.model.marks import Adaptive, Lines, Mark, Path

MOST_SPOKES = 1_000
_ANGLES = np.linspace(0, 2 * np.pi, 181) + 0.01
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def just_changed(scene: KMeansScene, rows: Ints) -> Bools:
    points = scene.data.points[rows]
    changed: Bools = now(scene).clusters(points) != before(scene).clusters(points)
    return changed


def region_marks(data: Dataset, state: CenterState[HalfStep]) -> Adaptive:
    """For one or two columns."""
    flat = data.projection.to_plane(state.centers)
    glides = len(flat) <= MANY

    def build(window: Window) -> list[Mark]:
        frame = window.bounds.corners()
        # A little larger than the view, so that no outline runs along its edge.
        frame += 0.02 * (frame - frame.mean(axis=0))
        marks: list[Mark] = []
        for center_id, corners in zip(state.ids.tolist(), regions(flat, frame), strict=True):
            if len(corners):
                order = np.array([*range(len(corners)), 0])
                if glides:
                    # The farthest corner in each of the same directions: then one region can glide into the next.
                    farthest = (((corners - corners[0]) / window.pixel) @ _DIRECTIONS).argmax(axis=0)
                    order = farthest if len(set(farthest.tolist())) == len(corners) else order
                name = f"region {center_id} {len(order)}" if glides else ""
                marks.append(Path(corners[order], center_id, 1, 0.17, name=name, opacity=0.5))
        return marks

    return Adaptive(build)


def spoke_marks(data: Dataset, state: CenterState[HalfStep]) -> Lines:
    rows = np.arange(0, len(data), -(-len(data) // MOST_SPOKES))
    ids = state.clusters(data.points[rows])
    hubs = spots(data, state.centers)[state.ids.searchsorted(ids)]
    return Lines(np.stack([data.plane[rows], hubs], axis=1), ids, name="spokes", opacity=0.4)
