"""Moving, adding and removing centers by hand, at any step."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, count_distinct
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.errors import InputError
from explorer.core.nearest import squared_distances
from explorer.labs.base.lab import Scene
from explorer.labs.shared.centers.run import Course, Moment, before, now
from explorer.labs.shared.centers.settings import Placement
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.words import counted, listed

_MOST_SEARCHED = 2_000


@dataclass(frozen=True, eq=False)
class Layout:
    """A Placement while it is being changed. weights and covariances are None where they play no part."""

    inks: Ints
    centers: Floats
    weights: Floats | None = None
    covariances: Floats | None = None

    def index(self, ink: int) -> int:
        return int(self.inks.searchsorted(ink))

    def moved(self, ink: int, data: Dataset, at: Floats) -> Self:
        centers, index = self.centers.copy(), self.index(ink)
        centers[index] = data.projection.lift(at, centers[index])
        return replace(self, centers=centers)

    def added(self, center: Floats, data: Dataset) -> Self:
        """The new center takes the lowest free number, an even share of the weight, and the average covariance."""
        k = len(self.inks) + 1
        if k > MOST_CLUSTERS:
            raise InputError(f"There can be at most {MOST_CLUSTERS} centers.")
        # Counting many points could stall the window; the run refuses those in its turn.
        if len(data) <= _MOST_SEARCHED and count_distinct(data.points, k) < k:
            raise InputError(f"There are only {counted(k - 1, 'distinct point')}. Add points before adding a center.")
        ink = next(ink for ink in count() if ink not in self.inks)
        index = self.index(ink)
        grown = replace(self, inks=np.insert(self.inks, index, ink), centers=np.insert(self.centers, index, center, 0))
        if self.weights is None or self.covariances is None:
            return grown
        return replace(
            grown,
            weights=np.insert(self.weights * (1 - 1 / k), index, 1 / k),
            covariances=np.insert(self.covariances, index, np.tensordot(self.weights, self.covariances, 1), 0),
        )

    def removed(self, ink: int) -> Self:
        if len(self.inks) == 1:
            raise InputError("The last center cannot be removed. Add another one first.")
        kept = self.inks != ink
        smaller = replace(self, inks=self.inks[kept], centers=self.centers[kept])
        if self.weights is None or self.covariances is None:
            return smaller
        weights = self.weights[kept] if self.weights[kept].any() else np.ones(kept.sum())
        return replace(smaller, weights=weights / weights.sum(), covariances=self.covariances[kept])

    def placed(self, place: int) -> list[Any]:
        """As the `edits` setting stores it."""
        stored = [place, self.inks.tolist(), self.centers.tolist()]
        if self.weights is None or self.covariances is None:
            return stored
        return [*stored, self.weights.tolist(), self.covariances.reshape(len(self.inks), -1).tolist()]


def loneliest_point(data: Dataset, centers: Floats) -> Floats:
    """Where a new center is most wanted: the point farthest from all the others."""
    points = data.points[:: len(data) // _MOST_SEARCHED + 1]
    point: Floats = points[squared_distances(points, centers).min(axis=0, initial=np.inf).argmax()]
    return point


def hand_edit(scene: Scene[Any, Course[Any]], name: str, layout: Layout, start: Layout, **also: Any) -> Edit:
    """Continue the run from `layout`. Hand edits later on the timeline are dropped, since their run is gone."""
    course, moment = scene.record, now(scene)
    # Edits made one after another, with no step between them, are one moment.
    step = scene.step if moment.edit or not moment.done else scene.step + 1
    place, past = step - course.opening, course.log[course.opening : step]
    edits: list[Placement | list[Any]] = [m.edit._replace(place=at) for at, m in enumerate(past) if m.edit]
    settings = dict(also)
    if not past or len(layout.inks) != scene.settings.k:
        settings["k"] = len(layout.inks)
        if past and not past[0].edit:
            # k now counts the centers after the edit, so the start can no longer be drawn from it.
            edits.insert(0, start.placed(0))
    return Edit(name, settings | {"edits": [*edits, layout.placed(place)]}, place=place)


def what_was_done(scene: Scene[Any, Course[Any]], noun: str) -> str:
    """A hand edit in a few words, such as "You moved center 2"."""

    def positions(moment: Moment[Any]) -> dict[int, list[float]]:
        return dict(zip(moment.inks.tolist(), moment.centers.tolist(), strict=True))

    old, new = positions(before(scene)), positions(now(scene))
    deeds = {
        "added": [ink for ink in new if ink not in old],
        "removed": [ink for ink in old if ink not in new],
        "moved": [ink for ink in new if old.get(ink, new[ink]) != new[ink]],
    }
    done = [f"{verb} {named(noun, inks)}" for verb, inks in deeds.items() if inks]
    return f"You {listed(done) or f'changed the {noun}s'}"


def named(noun: str, inks: Ints | list[int]) -> str:
    """Such as "center 2" or "centers 1 and 3"."""
    return f"{noun}{'s' * (len(inks) > 1)} {listed([str(ink + 1) for ink in inks], 4)}"
