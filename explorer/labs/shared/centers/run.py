"""The course of one run on the timeline: its seeding, its start, and its half-steps between hand edits."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, Literal

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen
from explorer.core.center_checks import check_points, given_centers
from explorer.core.restarts import Solver, StepT, best_start
from explorer.core.starts import Start
from explorer.labs.base.lab import Scene
from explorer.labs.shared.centers.settings import CenterSettings, Placement
from explorer.model.dataset import Dataset
from explorer.model.trace import Trace


@dataclass(frozen=True, slots=True, eq=False)
class Moment(Generic[StepT]):
    """One step of the timeline.

    inks: each center's number. step: None while seeding; at the start, the half-step to come.
    iteration, updates: assignments and updates so far. edit: the hand edit that this moment shows.
    """

    kind: Literal["seed", "start", "assign", "update"]
    centers: Floats
    inks: Ints
    step: StepT | None = None
    iteration: int = 0
    updates: int = 0
    edit: Placement | None = None

    @property
    def done(self) -> StepT | None:
        """The half-step just taken."""
        return None if self.kind == "start" else self.step

    def clusters(self, points: Floats) -> Ints:
        """Each point's cluster by the number on its center, or -1 before the first assignment."""
        return self.inks[self.done.labels(points)] if self.done else np.full(len(points), -1)

    @property
    def time(self) -> float:
        """Where it lies on a chart's axis of iterations."""
        return self.iteration - 0.5 * (self.kind == "assign")


@dataclass(frozen=True, eq=False)
class Course(Generic[StepT]):
    """log: only ever grows, and is shared by the traces of one run; the first `count` moments belong to this one.

    start, attempt: what was drawn, and which of the seed's starts it is. None for centers placed by hand.
    tried: how many starts it is the best of. recipe: all that decided the run, apart from hand edits.
    """

    log: list[Moment[StepT]]
    count: int
    opening: int = 0
    start: Start | None = None
    attempt: int | None = None
    tried: int = 1
    recipe: Hashable = None

    @property
    def trace(self) -> "Trace[Course[StepT]]":
        return Trace(self, self.count, self.opening)

    def until(self, step: int) -> list[Moment[StepT]]:
        return self.log[: min(step + 1, self.count)]

    def half_steps(self) -> list[StepT]:
        return [moment.done for moment in self.log[: self.count] if moment.done]


def now(scene: Scene[Any, Course[StepT]]) -> Moment[StepT]:
    return scene.record.log[min(scene.step, scene.record.count - 1)]


def before(scene: Scene[Any, Course[StepT]]) -> Moment[StepT]:
    return scene.record.log[max(0, min(scene.step, scene.record.count - 1) - 1)]


def _start_edit(settings: CenterSettings) -> Placement | None:
    return settings.edits[0] if settings.edits and not settings.edits[0].place else None


def own_centers(points: Floats, settings: CenterSettings) -> Floats | None:
    """The starting centers, if a person chose them."""
    centers = edit.centers if (edit := _start_edit(settings)) else settings.centers
    return None if centers is None else given_centers(points, centers)


def is_blank(settings: CenterSettings) -> bool:
    """The centers are to be placed by hand, and none is there yet."""
    return settings.init == "hand" and settings.centers is None and not _start_edit(settings)


def _seeding(data: Dataset, settings: CenterSettings, seed: int, solver: Solver[StepT]) -> Course[StepT]:
    k, rule = settings.k, settings.rule
    check_points(data.points, k)
    if settings.attempt is None:
        attempt, drawn = best_start(solver, k, rule, settings.restarts, seed)
        tried = solver.restarts_for(k, rule, settings.restarts)
    else:
        attempt, drawn, tried = settings.attempt, solver.starts(k, rule, seed)(settings.attempt), 1
    placed = range(len(drawn.rows)) if drawn.groups is None else (0, 0)
    log: list[Moment[StepT]] = [Moment("seed", drawn.centers[:count], np.arange(count)) for count in placed]
    return Course(log, len(log), len(log), drawn, attempt, tried)


def _start_by_hand(points: Floats, edit: Placement) -> Start:
    centers = given_centers(points, edit.centers)
    if not edit.weights:
        return Start(centers)
    covariances = np.reshape(edit.covariances, (*centers.shape, -1))
    return Start(centers, weights=np.array(edit.weights), covariances=covariances)


def _stretch(
    solver: Solver[StepT], start: Start, edit: Placement | None, last: Moment[StepT] | None
) -> Iterator[Moment[StepT]]:
    """The moments from the start, or from a hand edit made after `last`, to the end."""
    inks = frozen(np.array(edit.inks) if edit else np.arange(len(start.centers)))
    iteration, updates = (last.iteration, last.updates) if last else (0, 0)
    for index, step in enumerate(solver.steps(start)):
        if not (index or last):
            yield Moment("start", start.centers, inks, step, edit=edit)
        assigns = index % 2 == 0
        iteration, updates = (iteration + 1, updates) if assigns else (iteration, updates + 1)
        shown = edit if last and not index else None
        yield Moment("assign" if assigns else "update", step.centers, inks, step, iteration, updates, shown)


def _kept(earlier: Course[StepT], edits: tuple[Placement, ...]) -> Course[StepT] | None:
    """What an earlier run shares with this one: everything before the last hand edit, if it got that far."""
    if not edits or not edits[-1].place:
        return None
    count = earlier.opening + edits[-1].place
    log = earlier.log[:count]
    if len(log) < count or tuple(moment.edit for moment in log if moment.edit) != edits[:-1]:
        return None
    return replace(earlier, log=log, count=count)


def follow(
    data: Dataset, settings: CenterSettings, seed: int, solver: Solver[StepT], earlier: Course[StepT] | None
) -> Iterator[Course[StepT]]:
    """Run, making each hand edit at its place, or at the end if the run no longer lasts that long."""
    points = data.points
    recipe = settings.recipe("edits"), seed
    stretches: list[Placement | None] = [_start_edit(settings), *(edit for edit in settings.edits if edit.place)]
    # While a center is dragged, only what follows the edit has to be computed again.
    if earlier and earlier.recipe == recipe and (course := _kept(earlier, settings.edits)):
        stretches = stretches[-1:]
    elif own_centers(points, settings) is None:
        course = _seeding(data, settings, seed, solver)
    else:
        course = Course([], 0)
    course = replace(course, recipe=recipe)
    log = course.log

    for edit, following in zip(stretches, [*stretches[1:], None], strict=True):
        if edit:
            start = _start_by_hand(points, edit)
        else:
            start = course.start or Start(given_centers(points, settings.centers or ()))
        moments = _stretch(solver, start, edit, log[-1] if edit and edit.place else None)
        until_next_edit = course.opening + following.place - len(log) if following else None
        for moment in islice(moments, until_next_edit):
            log.append(moment)
            yield replace(course, count=len(log))


def focused(scene: Scene[Any, Course[StepT]]) -> int:
    """The index of the center last clicked, or of its neighbor if that one is gone."""
    inks = now(scene).inks
    return min(int(inks.searchsorted(scene.settings.focus)), len(inks) - 1)
