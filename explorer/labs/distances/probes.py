"""What is being measured: the handles P, Q and R, the selected points, or the regions' centers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Bools, Floats
from explorer.core.distances import ANGULAR, measure, prepared
from explorer.core.errors import Cure, InputError
from explorer.labs.distances.state import DistancesScene
from explorer.labs.shared.plots import data_bounds
from explorer.model.document import Edit
from explorer.model.frame import Gesture
from explorer.model.marks import Ink, Labels, Mark, Markers
from explorer.model.words import counted, percent

# Where each handle starts, as shares of the plot's width and height.
_HOMES = {
    "pair": [(0.44, 0.52), (0.72, 0.3)],
    "via": [(0.7, 0.7)],
    "centers": [
        (0.25, 0.3),
        (0.78, 0.42),
        (0.42, 0.75),
        (0.6, 0.15),
        (0.85, 0.8),
        (0.12, 0.62),
        (0.53, 0.5),
        (0.9, 0.2),
    ],
}


def _units(points: Floats, metric: str) -> tuple[Floats, Bools]:
    """The prepared points, and which of them the measure is defined for. The others get a stand-in."""
    defined = np.asarray((points != (points[..., :1] if metric == "correlation" else 0)).any(axis=-1))
    return prepared(np.where(defined[..., None], points, np.arange(1.0, points.shape[-1] + 1)), metric), defined


def distances_from(origin: Floats, points: Floats, metric: str) -> Floats:
    """From one point to (…, d) others. It is NaN where the measure is undefined, since a handle may be put there."""
    if metric not in ANGULAR:
        return measure(points, origin, metric)
    (own, is_defined), (others, are_defined) = _units(origin, metric), _units(points, metric)
    return np.where(is_defined & are_defined, measure(others, own, metric), np.nan)


def undefined_at(metric: str) -> str:
    if metric == "correlation":
        return "A point that is the same in every column has no correlation"
    return "A point at the origin has no direction"


@dataclass(frozen=True, eq=False)
class Group:
    """Two or three things and the distances among them. rows: theirs in the dataset; None for a handle."""

    names: Sequence[str]
    points: Floats
    plane: Floats
    distances: Floats
    rows: Sequence[int | None]

    def under(self, metric: str) -> float:
        return float(distances_from(self.points[0], self.points[1], metric))

    def marks(self, ink: Ink = "text") -> list[Mark]:
        fixed = [index for index, row in enumerate(self.rows) if row is not None]
        free = [index for index, row in enumerate(self.rows) if row is None]
        texts = [self.names[index] for index in free]
        return [
            Markers(self.plane[fixed], ink, radius=6),
            Labels(self.plane[fixed], [self.names[i] for i in fixed], ink, "above", 14, bold=True, backed=True),
            Markers(self.plane[free], ink, "center", 11, texts=texts, keys=[_KEYS[t] for t in texts], draggable=True),
        ]


_KEYS = {"P": ("pair", 0), "Q": ("pair", 1), "R": ("via", 0)}


def _tidy(plane: Floats, step: Floats) -> Floats:
    """Rounded to the next power of ten above `step`, so that the formulas show short, exact numbers."""
    digits = -np.ceil(np.log10(step)).astype(int)
    return np.stack([plane[..., axis].round(digits[axis]) for axis in (0, 1)], axis=-1)


def placed(scene: DistancesScene, name: str) -> Floats:
    """The handles of the setting `name`, in the units clustered."""
    data, given = scene.data, getattr(scene.settings, name)
    homes = np.array(_HOMES[name][: scene.settings.regions if name == "centers" else None])
    if given is None:
        bounds = data_bounds(data)
        size = np.array([bounds.width, bounds.height])
        return data.projection.lift(_tidy(bounds[:2] + homes * size, size / 80))
    if np.shape(given) != (len(homes), len(data.coordinates)):
        wanted = f"{counted(len(homes), 'point')} of {counted(len(data.coordinates), 'coordinate')}"
        cure = Cure("Put the handles back", {name: None})
        raise InputError(
            f"The handles do not fit this data: it needs {wanted}.", cure, command_line=f"--{name} needs {wanted}."
        )
    return np.array(given)


def _group(scene: DistancesScene, names: Sequence[str], points: Floats, rows: Sequence[int | None]) -> Group:
    distances = np.array([distances_from(point, points, scene.settings.metric) for point in points])
    return Group(names, points, scene.data.projection.to_plane(points), distances, rows)


def of_rows(scene: DistancesScene, rows: Sequence[int]) -> Group:
    data, listed = scene.data, list(rows)
    group = _group(scene, [data.name_of(row) for row in rows], data.points[listed], rows)
    return replace(group, distances=data.matrix.values[np.ix_(listed, listed)]) if data.matrix else group


def pair_of(scene: DistancesScene) -> Group:
    """The two selected points. Failing that, P and Q; in a matrix, the first rows."""
    if len(scene.selection) == 2:
        return of_rows(scene, scene.selection)
    if scene.data.matrix:
        first = scene.selection[-1] if scene.selection else 0
        second = 1 if first == 0 and len(scene.data) > 1 else 0
        return of_rows(scene, (first, second))
    return _group(scene, "PQ", placed(scene, "pair"), (None, None))


def detour_of(scene: DistancesScene) -> Group:
    """The pair with a stop between them: the handle R, or in a matrix the row that makes the shortest detour."""
    pair = pair_of(scene)
    (first, last), matrix = pair.rows, scene.data.matrix
    if matrix:
        assert first is not None and last is not None
        detours = matrix.values[first] + matrix.values[:, last]
        detours[[first, last]] = np.inf
        return of_rows(scene, (first, int(detours.argmin()), last))
    points = np.insert(pair.points, 1, placed(scene, "via"), axis=0)
    return _group(scene, (pair.names[0], "R", pair.names[1]), points, (first, None, last))


def dragged(scene: DistancesScene, gesture: Gesture) -> Edit:
    name, index = gesture.key
    assert gesture.window
    points = placed(scene, name)
    points[index] = scene.data.projection.lift(_tidy(gesture.at, gesture.window.pixel / 3), points[index])
    return Edit("Move Center" if name == "centers" else "Move Handle", {name: points.tolist()})


def share_of(scene: DistancesScene, count: int) -> str:
    """So many of the counted points, in words that admit to a sample."""
    total = len(scene.record.counted)
    return (
        f"{count:,} of {counted(total, 'point')}"
        if total == len(scene.data)
        else f"about {percent(count / total, 2)} of the points"
    )
