"""Moving, adding and removing centers by hand, at any step."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, count_distinct, thinned
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.errors import InputError
from explorer.core.nearest import squared_distances
from explorer.labs.base.scene import Scene
from explorer.labs.shared.centers.run import CenterRun, CenterState, before, now
from explorer.labs.shared.centers.settings import Placement
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Gesture
from explorer.model.words import counted, listed

_MOST_SEARCHED = 2_000
_MOST_SNAPPED_TO = 30
_SNAP_PIXELS = 9


@dataclass(frozen=True, eq=False)
class EditedCenters:
    """A Placement while it is being changed. weights and covariances are None where they play no part."""

    ids: Ints
    centers: Floats
    weights: Floats | None = None
    covariances: Floats | None = None

    def index(self, center_id: int) -> int:
        return int(self.ids.searchsorted(center_id))

    def moved(self, center_id: int, to: Floats) -> Self:
        centers = self.centers.copy()
        centers[self.index(center_id)] = to
        return replace(self, centers=centers)

    def added(self, center: Floats, data: Dataset) -> Self:
        """The new center takes the lowest free number, an even share of the weight, and the average covariance."""
        k = len(self.ids) + 1
        if k > MOST_CLUSTERS:
            raise InputError(f"There can be at most {MOST_CLUSTERS} centers.")
        # Counting many points could stall the window; the run refuses those in its turn.
        if len(data) <= _MOST_SEARCHED and count_distinct(data.points, k) < k:
            raise InputError(f"There are only {counted(k - 1, 'distinct point')}. Add points before adding a center.")
        center_id = next(center_id for center_id in count() if center_id not in self.ids)
        index = self.index(center_id)
        grown = replace(
            self, ids=np.insert(self.ids, index, center_id), centers=np.insert(self.centers, index, center, 0)
        )
        if self.weights is None or self.covariances is None:
            return grown
        return replace(
            grown,
            weights=np.insert(self.weights * (1 - 1 / k), index, 1 / k),
            covariances=np.insert(self.covariances, index, np.tensordot(self.weights, self.covariances, 1), 0),
        )

    def removed(self, center_id: int) -> Self:
        if len(self.ids) == 1:
            raise InputError("The last center cannot be removed. Add another one first.")
        kept = self.ids != center_id
        smaller = replace(self, ids=self.ids[kept], centers=self.centers[kept])
        if self.weights is None or self.covariances is None:
            return smaller
        weights = self.weights[kept] if self.weights[kept].any() else np.ones(kept.sum())
        return replace(smaller, weights=weights / weights.sum(), covariances=self.covariances[kept])

    def placed(self, place: int) -> list[Any]:
        """As the `edits` setting stores it."""
        stored = [place, self.ids.tolist(), self.centers.tolist()]
        if self.weights is None or self.covariances is None:
            return stored
        return [*stored, self.weights.tolist(), self.covariances.reshape(len(self.ids), -1).tolist()]


def _point_under(data: Dataset, gesture: Gesture) -> Floats | None:
    if gesture.window is None:
        return None
    offsets = (data.plane - gesture.at) / gesture.window.pixel
    # On a line, the centers sit below the points.
    misses = np.abs(offsets[:, 0]) if data.projection.is_line else np.hypot(*offsets.T)
    point: Floats = data.points[misses.argmin()]
    return point if misses.min() <= _SNAP_PIXELS else None


def clicked_at(data: Dataset, gesture: Gesture) -> Floats:
    """Exactly on the point that the click was near, if any, as when a textbook starts from one."""
    point = _point_under(data, gesture)
    return data.projection.lift(gesture.at) if point is None else point


def dropped_at(data: Dataset, gesture: Gesture, center: Floats) -> Floats:
    """A dragged center snaps only among a few points. Among many, it would jump about under the pointer."""
    point = _point_under(data, gesture) if len(data) <= _MOST_SNAPPED_TO else None
    return data.projection.lift(gesture.at, center) if point is None else point


def loneliest_point(data: Dataset, centers: Floats) -> Floats:
    """Where a new center is most wanted: the point farthest from all the others."""
    points = thinned(data.points, _MOST_SEARCHED)
    point: Floats = points[squared_distances(points, centers).min(axis=0, initial=np.inf).argmax()]
    return point


def hand_edit(
    scene: Scene[Any, CenterRun[Any]], name: str, layout: EditedCenters, start: EditedCenters, **also: Any
) -> Edit:
    """Continue the run from `layout`. Hand edits later on the timeline are dropped, since their run is gone."""
    center_run, state = scene.record, now(scene)
    # Edits made one after another, with no step between them, are one state.
    step = scene.step if state.edit or not state.done else scene.step + 1
    place, past = step - center_run.opening, center_run.log[center_run.opening : step]
    edits: list[Placement | list[Any]] = [m.edit._replace(place=at) for at, m in enumerate(past) if m.edit]
    settings = dict(also)
    if not past and scene.settings.centers is not None:
        settings["centers"] = layout.centers.tolist()
    if not past or len(layout.ids) != scene.settings.k:
        settings["k"] = len(layout.ids)
        if past and not past[0].edit:
            # k now counts the centers after the edit, so the start can no longer be drawn from it.
            edits.insert(0, start.placed(0))
    return Edit(name, settings | {"edits": [*edits, layout.placed(place)]}, place=place)


def what_was_done(scene: Scene[Any, CenterRun[Any]], noun: str) -> str:
    """A hand edit in a few words, such as "You moved center 2"."""

    def positions(state: CenterState[Any]) -> dict[int, list[float]]:
        return dict(zip(state.ids.tolist(), state.centers.tolist(), strict=True))

    old, new = positions(before(scene)), positions(now(scene))
    changes = {
        "added": [center_id for center_id in new if center_id not in old],
        "removed": [center_id for center_id in old if center_id not in new],
        "moved": [center_id for center_id in new if old.get(center_id, new[center_id]) != new[center_id]],
    }
    done = [f"{verb} {named(noun, ids)}" for verb, ids in changes.items() if ids]
    return f"You {listed(done) or f'changed the {noun}s'}"


def named(noun: str, ids: Ints | list[int]) -> str:
    """Such as "center 2" or "centers 1 and 3"."""
    nouns = f"{noun}s" if len(ids) > 1 else noun
    return f"{nouns} {listed([str(center_id + 1) for center_id in ids], 4)}"
