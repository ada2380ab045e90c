"""Pictures of points and their nearest neighbors."""

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced
from explorer.core.dbscan.neighbors import Neighbors
from explorer.labs.shared.plots import cluster_legend, data_bounds
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, Gesture, LegendEntry, Plot
from explorer.model.geometry import Bounds, ellipse
from explorer.model.marks import Ink, Labels, Lines, Mark, Markers, Path, Rule

RIM = "rim"
_MOST_CROSSES = 300
_MOST_IN_LEGEND = 100


def has_circles(data: Dataset) -> bool:
    """A neighborhood is a circle only on the plane in which the distances are measured."""
    return len(data.coordinates) == 2


def circles(centers: Floats, radii: Floats) -> Floats:
    """The corners of a Path with one piece for each."""
    circle = np.vstack([ellipse(np.zeros(2), np.eye(2), 40), [np.nan, np.nan]])
    corners: Floats = (centers[:, None] + radii[:, None, None] * circle).reshape(-1, 2)[:-1]
    return corners


def neighborhood(data: Dataset, row: int, others: Ints, radius: float, ink: Ink, tip: str = "") -> list[Mark]:
    """Lines from a point to the `others`, and the circle of this radius. With a tip, its rim has a handle."""
    spot = data.plane[[row]]
    marks: list[Mark] = [Lines(np.stack(np.broadcast_arrays(spot, data.plane[others]), axis=1), ink, 1.5)]
    if has_circles(data):
        marks.append(Path(circles(spot, np.array([radius])), ink, 1.5, 0.1))
    marks.append(Markers(spot, ink, radius=4))
    if tip and has_circles(data):
        inward = 1 if spot[0, 0] < data.plane[:, 0].mean() else -1
        rim = spot + np.array([inward * radius, 0])
        marks.append(Markers(rim, ink, "grip", 6, tips=[tip], keys=[(RIM, row)], draggable=True))
    return marks


def rim_label(data: Dataset, row: int, radius: float, text: str, ink: Ink) -> Labels:
    """Outside a point's circle, on the side that faces the middle of the plot."""
    spot, bounds, rise = data.plane[[row]], data_bounds(data), radius if has_circles(data) else 0
    below = spot[0, 1] > (bounds.bottom + bounds.top) / 2
    edge = spot + np.array([0, -rise if below else rise])
    return Labels(edge, [text], ink, "below" if below else "above", bold=True, backed=True)


def sites_in_rim(data: Dataset, neighbors: Neighbors, gesture: Gesture) -> Ints:
    """Those inside the circle whose rim was dragged."""
    center = data.plane[gesture.key[1]]
    lengths = np.linalg.norm(data.plane[neighbors.sites.first_row] - center, axis=1)
    return np.flatnonzero(lengths <= np.linalg.norm(gesture.at - center))


def tally(labels: Ints) -> dict[str, int]:
    """How many clusters and noise points there are, under their keys in a report."""
    noise, *sizes = np.bincount(labels + 1).tolist()
    return {"clusters": int(np.count_nonzero(sizes)), "noise": noise}


def density_legend(labels: Ints, *, with_noise: bool) -> list[LegendEntry]:
    counts = np.bincount(labels + 1)
    noise, sizes = counts[0], counts[1:]
    clusters = np.flatnonzero(sizes)[:_MOST_IN_LEGEND]
    entries = cluster_legend(sizes[clusters], clusters)
    return [LegendEntry(f"noise: {noise:,}", -1), *entries] if with_noise and noise else entries


def noise_marks(data: Dataset, labels: Ints) -> list[Mark]:
    noise = data.plane[labels < 0]
    return [Markers(noise, "muted", "cross", 4, name="noise")] if len(noise) <= _MOST_CROSSES else []


def k_distance_plot(core_distances: Floats, min_points: int, called: str, rule: Rule | None = None) -> Plot:
    """core_distances: (n,), sorted."""
    ranks = evenly_spaced(len(core_distances), 400)
    curve = Path(np.column_stack([ranks + 1, core_distances[ranks]]), "muted")
    top = max(core_distances[-1], rule.value if rule else 0) or 1
    bounds, axes = Bounds(0, 0, len(core_distances) + 1, 1.15 * top), (Axis("points, sorted", whole=True), Axis(called))
    return Plot([curve, rule] if rule else [curve], bounds, *axes, f"k-distance plot (k = minPts = {min_points:,})")
