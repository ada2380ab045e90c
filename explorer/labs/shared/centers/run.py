"""One run on the timeline: its seeding, its start, and its half-steps between hand edits."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, Literal

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen
from explorer.core.center_checks import check_points, given_centers
from explorer.core.restarts import Solver, StepT, best_start
from explorer.core.starts import Start
from explorer.labs.base.scene import Scene
from explorer.labs.shared.centers.settings import CenterSettings, Placement
from explorer.model.dataset import Dataset
from explorer.model.trace import Trace


@dataclass(frozen=True, slots=True, eq=False)
class CenterState(Generic[StepT]):
    """One step of the timeline.

    ids: each center's number. step: None while seeding; at the start, the half-step to come.
    iteration, updates: assignments and updates so far. edit: the hand edit that this state shows.
    """

    kind: Literal["seed", "start", "assign", "update"]
    centers: Floats
    ids: Ints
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
        return self.ids[self.done.labels(points)] if self.done else np.full(len(points), -1)

    @property
    def time(self) -> float:
        """Where it lies on a chart's axis of iterations."""
        return self.iteration - 0.5 if self.kind == "assign" else self.iteration


@dataclass(frozen=True, eq=False)
class CenterRun(Generic[StepT]):
    """log: only ever grows, and is shared by the traces of one run; the first `count` states belong to this one.

    start, attempt: what was drawn, and which of the seed's starts it is. None for centers placed by hand.
    tried: how many starts it is the best of. recipe: all that decided the run, apart from hand edits.
    is_held: the start was chosen before a drag that is still going on.
    """

    log: list[CenterState[StepT]]
    count: int
    opening: int = 0
    start: Start | None = None
    attempt: int | None = None
    tried: int = 1
    recipe: Hashable = None
    is_held: bool = False

    @property
    def trace(self) -> "Trace[CenterRun[StepT]]":
        return Trace(self, self.count, self.opening)

    def until(self, step: int) -> list[CenterState[StepT]]:
        return self.log[: min(step + 1, self.count)]

    def half_steps(self) -> list[StepT]:
        return [state.done for state in self.log[: self.count] if state.done]


def now(scene: Scene[Any, CenterRun[StepT]]) -> CenterState[StepT]:
    return scene.record.log[min(scene.step, scene.record.count - 1)]


def before(scene: Scene[Any, CenterRun[StepT]]) -> CenterState[StepT]:
    return scene.record.log[max(0, min(scene.step, scene.record.count - 1) - 1)]


def own_centers(points: Floats, settings: CenterSettings) -> Floats | None:
    """The starting centers, if a person chose them."""
    centers = edit.centers if (edit := settings.start_edit) else settings.centers
    return None if centers is None else given_centers(points, centers)


def is_blank(settings: CenterSettings) -> bool:
    """The centers are to be placed by hand, and none is there yet."""
    return settings.init == "hand" and not settings.has_own_centers


def _seeding(data: Dataset, settings: CenterSettings, seed: int, solver: Solver[StepT]) -> CenterRun[StepT]:
    k, rule = settings.k, settings.rule
    check_points(data.points, k)
    if settings.attempt is None:
        attempt, drawn = best_start(solver, k, rule, settings.restarts, seed)
        tried = solver.restarts_for(k, rule, settings.restarts)
    else:
        attempt, drawn, tried = settings.attempt, solver.starts(k, rule, seed)(settings.attempt), 1
    placed = range(len(drawn.rows)) if drawn.groups is None else (0, 0)
    log: list[CenterState[StepT]] = [CenterState("seed", drawn.centers[:count], np.arange(count)) for count in placed]
    return CenterRun(log, len(log), len(log), drawn, attempt, tried)


def _start_by_hand(points: Floats, edit: Placement) -> Start:
    centers = given_centers(points, edit.centers)
    if not edit.weights:
        return Start(centers)
    covariances = np.reshape(edit.covariances, (*centers.shape, -1))
    return Start(centers, weights=np.array(edit.weights), covariances=covariances, resumed=True)


def _states_from(
    solver: Solver[StepT], start: Start, edit: Placement | None, last: CenterState[StepT] | None
) -> Iterator[CenterState[StepT]]:
    """The states from the start, or from a hand edit made after `last`, to the end."""
    ids = frozen(np.array(edit.ids) if edit else np.arange(len(start.centers)))
    iteration, updates = (last.iteration, last.updates) if last else (0, 0)
    for index, step in enumerate(solver.steps(start)):
        if not (index or last):
            yield CenterState("start", start.centers, ids, step, edit=edit)
        assigns = index % 2 == 0
        iteration, updates = (iteration + 1, updates) if assigns else (iteration, updates + 1)
        shown = edit if last and not index else None
        yield CenterState("assign" if assigns else "update", step.centers, ids, step, iteration, updates, shown)


def _kept(earlier: CenterRun[StepT], edits: tuple[Placement, ...]) -> CenterRun[StepT] | None:
    """What an earlier run shares with this one: everything before the last hand edit, if it got that far."""
    if not edits or not edits[-1].place:
        return None
    count = earlier.opening + edits[-1].place
    log = earlier.log[:count]
    if len(log) < count or tuple(state.edit for state in log if state.edit) != edits[:-1]:
        return None
    return replace(earlier, log=log, count=count)


def held_start(
    data: Dataset, settings: CenterSettings, seed: int, shown: Scene[Any, CenterRun[StepT]]
) -> CenterRun[StepT] | None:
    """The seeding of the run on screen, if it was the best of several and a drag has changed what they run on."""
    earlier, ignored = shown.record, ("edits", "sigma", "tol", "max_iter")
    if earlier.tried == 1 or (data.space, seed) != (shown.data.space, shown.seed):
        return None
    is_same_run = data is shown.data and settings.recipe("edits") == shown.settings.recipe("edits")
    if settings.recipe(*ignored) != shown.settings.recipe(*ignored) or settings.start_edit or is_same_run:
        return None
    return replace(earlier, log=earlier.log[: earlier.opening], count=earlier.opening, is_held=True)


def run_with_edits(
    data: Dataset, settings: CenterSettings, seed: int, solver: Solver[StepT], earlier: CenterRun[StepT] | None
) -> Iterator[CenterRun[StepT]]:
    """Run, making each hand edit at its place, or at the end if the run no longer lasts that long."""
    points = data.points
    recipe = settings.recipe("edits"), seed
    edits_in_order: list[Placement | None] = [settings.start_edit, *(edit for edit in settings.edits if edit.place)]
    center_run: CenterRun[StepT] | None
    if earlier and earlier.is_held:
        check_points(points, settings.k)
        center_run = earlier
    elif earlier and earlier.recipe == recipe and (center_run := _kept(earlier, settings.edits)):
        # While a center is dragged, only what follows the edit has to be computed again.
        edits_in_order = edits_in_order[-1:]
    elif not settings.has_own_centers:
        center_run = _seeding(data, settings, seed, solver)
    else:
        center_run = CenterRun([], 0)
    center_run = replace(center_run, recipe=recipe)
    log = center_run.log

    for edit, following in zip(edits_in_order, [*edits_in_order[1:], None], strict=True):
        if edit:
            start = _start_by_hand(points, edit)
        else:
            start = center_run.start or Start(given_centers(points, settings.centers or ()))
        states = _states_from(solver, start, edit, log[-1] if edit and edit.place else None)
        until_next_edit = center_run.opening + following.place - len(log) if following else None
        for state in islice(states, until_next_edit):
            log.append(state)
            yield replace(center_run, count=len(log))


def focused(scene: Scene[Any, CenterRun[StepT]]) -> int:
    """The index of the center last clicked, or of its neighbor if that one is gone."""
    ids = now(scene).ids
    return min(int(ids.searchsorted(scene.settings.focus)), len(ids) - 1)
