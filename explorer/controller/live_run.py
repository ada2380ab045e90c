"""One lab's run and frame, kept up to date with a document."""

import math
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer.controller.background_results import BackgroundResults
from explorer.controller.computation import Computation
from explorer.controller.runner import Job, Runner
from explorer.controller.slow_colors import is_slow_to_color, with_colors_from_worker
from explorer.core.errors import InputError
from explorer.description.annotating import annotated_frame
from explorer.labs.base.lab import NoPoints
from explorer.labs.base.scene import Scene
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import data_plot, data_points, remark, with_current_points
from explorer.model.dataset import Dataset
from explorer.model.document import Document
from explorer.model.frame import Frame
from explorer.model.trace import Trace

# A run this quick is waited for, so that an edit of classroom-sized data is painted once, with its result.
_WAIT_SECONDS = 0.006
_SHORT_SECONDS = 0.25
# Steps that follow each other sooner are a scrub.
_SCRUB_SECONDS = 0.05
# In a drag, the run gets what building and painting leave of this: a sixtieth of a second, less the edit itself.
# A mouse may report far more often than a screen shows, and painting every move would starve the run.
_FRAME_SECONDS = 0.0115
# Among up to so many points, a run may have been slow only for its restarts or for loading a library.
_MOST_LIKELY_SHORT = 5_000


@dataclass(frozen=True, eq=False)
class _Shown:
    scene: Scene[Any, Any]
    frame: Frame
    names: Mapping[int, str]
    is_held: bool


class LiveRun:
    """on_result: called when something arrives from a worker. error: why the last `show` had no frame of its own.

    is_short_of_time: the last move of a drag used up nearly all of its frame.
    """

    def __init__(self, runner: Runner, channel: Hashable, on_result: Callable[[], None]) -> None:
        self._runner, self._channel, self._on_result = runner, channel, on_result
        self._later = BackgroundResults(runner, channel, on_result)
        self._computation = Computation(seconds_of_work=0)
        self._shown: _Shown | None = None
        self._latest: Document | None = None
        self._seconds_to_build, self._is_showing = 0.0, False
        self._place, self._placed_at = 0, -math.inf
        self.is_short_of_time = False
        self.error: InputError | None = None

    @property
    def scene(self) -> Scene[Any, Any] | None:
        """What the frame shows. It is None, or from an earlier document, while `stale`."""
        return self._shown.scene if self._shown else None

    @property
    def names(self) -> Mapping[int, str]:
        """What the user calls the clusters of `scene`, by their numbers from 0."""
        return self._shown.names if self._shown else {}

    @property
    def trace(self) -> Trace[Any] | None:
        return self._computation.trace

    @property
    def finished(self) -> bool:
        return self._computation.finished

    @property
    def stale(self) -> bool:
        return self._computation.trace is None or self._computation.superseded

    @property
    def is_held(self) -> bool:
        return self._computation.is_held

    @property
    def running(self) -> bool:
        return self._channel in self._runner.jobs

    @property
    def stopped(self) -> bool:
        return self._later.paused

    def owns(self, channel: Hashable) -> bool:
        return channel in (self._channel, self._later.channel)

    def show(self, document: Document, place: int, selection: tuple[int, ...] = (), dragging: bool = False) -> Frame:
        """The frame for this place, or the best stand-in while the run is on its way."""
        moved = document.data is not self._computation.data
        self._later.points_are_moving = dragging and (moved or self._later.points_are_moving)
        self._later.hand_is_moving = self._is_scrubbed_to(place) or dragging
        # A result that arrives meanwhile needs no news, since the frame is about to be built.
        self._is_showing = True
        try:
            self._catch_up(document, place, dragging)
        finally:
            self._is_showing = False
        self.error = self._computation.error
        began = time.perf_counter()
        frame = None if self._computation.superseded else self._build(document, place, selection)
        self._seconds_to_build = time.perf_counter() - began
        return frame or self._stand_in(document)

    def _is_scrubbed_to(self, place: int) -> bool:
        if place == self._place:
            return False
        before, self._place, self._placed_at = self._placed_at, place, time.perf_counter()
        return self._placed_at - before < _SCRUB_SECONDS

    def _catch_up(self, document: Document, place: int, dragging: bool) -> None:
        is_move, self._latest = dragging and document is not self._latest, document
        self._start_if_outdated(document, place, dragging)
        if is_move:
            until = time.perf_counter() + _FRAME_SECONDS - self._runner.take_paused_seconds() - self._seconds_to_build
            while self._worth_finishing(document.data) and time.perf_counter() < until:
                self._runner.give_way(self._channel, until)
                self._start_if_outdated(document, place, dragging)
            self.is_short_of_time = until - time.perf_counter() < _FRAME_SECONDS / 4

    def _start_if_outdated(self, document: Document, place: int, dragging: bool) -> None:
        computation = self._computation
        # Before the opening step, the search itself is on show.
        may_hold = dragging and place >= 0
        has_changed = lab_named(document.lab).inputs(document) != computation.inputs
        outdated = has_changed or (computation.is_held and not may_hold)
        computation.superseded = outdated and self._worth_finishing(document.data)
        if outdated and not computation.superseded:
            self._start(document, place, may_hold)
            self._computation.is_of_a_drag = dragging
            if dragging and not computation.is_of_a_drag and len(document.data) <= _MOST_LIKELY_SHORT:
                self._computation.seconds_to_show = 0
            if not dragging and computation.seconds_of_work < _WAIT_SECONDS:
                self.wait(_WAIT_SECONDS)

    def _tell(self) -> None:
        if not self._is_showing:
            self._on_result()

    def stop(self) -> None:
        """Cancel at the user's wish, keeping the steps so far."""
        self._runner.cancel(self._channel)
        self._later.pause()

    def suspend(self) -> None:
        """Drop unfinished work. The next `show` takes it up again."""
        self.stop()
        self._later.resume()
        if not self.finished:
            self._computation.inputs = None

    def _worth_finishing(self, data: Dataset) -> bool:
        """Each move of a drag would cancel the run before its end, so a short run may reach the screen first."""
        computation = self._computation
        same_space = computation.data is not None and computation.data.space == data.space
        unseen = self.running and computation.trace is None
        return unseen and same_space and computation.least_seconds_to_show < _SHORT_SECONDS

    def _build(self, document: Document, place: int, selection: tuple[int, ...]) -> Frame | None:
        if (trace := self._computation.trace) is None:
            return None
        lab, step = lab_named(document.lab), trace.step_at(place)
        settings = lab.settings(document)
        scene = Scene(document.data, settings, document.seed, trace, step, self.finished, self._later, selection)
        try:
            frame, names = self._later.serve(lambda: self._frame_of(document, scene))
        except InputError as error:
            self.error = error
            return None
        self._shown, self.error = _Shown(scene, frame, names, self._computation.is_held), self._later.error
        return frame

    def _frame_of(self, document: Document, scene: Scene[Any, Any]) -> tuple[Frame, Mapping[int, str]]:
        frame, names = annotated_frame(document.lab, scene, document.annotations)
        if is_slow_to_color(scene.data):
            shown = self._shown
            before = shown.frame.stage if shown and shown.scene.data is scene.data else None
            frame = replace(frame, stage=with_colors_from_worker(frame.stage, scene, before))
        return frame, names

    def _start(self, document: Document, place: int, may_hold: bool) -> None:
        lab, before = lab_named(document.lab), self._computation
        if document.data is not before.data:
            self._later.clear()
        self._later.resume()
        shown = self._shown
        held = lab.held(document, shown.scene) if may_hold and shown else None
        self._computation = computation = Computation(lab.inputs(document), document.data, is_held=held is not None)
        computation.seconds_to_show = before.least_seconds_to_show
        same_points = shown is not None and shown.scene.data is document.data
        earlier = held or (shown.scene.record if shown and same_points and not shown.is_held else None)

        def reaches_place(trace: Trace[Any]) -> bool:
            return trace.opening + place < trace.length

        def deliver(trace: Trace[Any], last: bool) -> None:
            seconds = time.monotonic() - computation.began
            # An early part of the trace would flash an earlier step than the one that the user stands on.
            if not (last or reaches_place(trace) or seconds > _SHORT_SECONDS):
                return
            if computation.trace is None:
                computation.seconds_to_show = seconds
            computation.trace, computation.finished = trace, last
            if computation.superseded:
                self._build(document, place, self.scene.selection if self.scene and same_points else ())
            self._tell()

        def refuse(error: InputError) -> None:
            computation.trace, computation.error = None, error
            self._tell()

        def work() -> Iterator[Trace[Any]]:
            began = time.thread_time()
            if document.data.is_slow_to_draw:
                # The picture is kept once it is computed, which spares the window's thread.
                _ = document.data.plane
            for trace in lab.traces(document, earlier):
                lab.prepare_to_draw(trace.record)
                yield trace
            computation.seconds_of_work = time.thread_time() - began

        self._runner.submit(self._channel, Job("Computing", work, deliver, refuse, reaches_place))

    def wait(self, seconds: float) -> None:
        self._runner.wait(self._channel, seconds)

    def _stand_in(self, document: Document) -> Frame:
        shown, data = self._shown, document.data
        if data.is_slow_to_draw and self.running:
            if shown and shown.scene.data.space == data.space and len(shown.scene.data) == len(data):
                return replace(shown.frame, caption="Computing…")
            self._shown = None
            return Frame(remark("Computing…"), "Computing…")
        if self.error is None and not self.stopped and shown and shown.scene.data.space == data.space:
            frame, before = shown.frame, shown.scene.data
            if before is not data:
                frame = replace(frame, stage=with_current_points(frame.stage, before, data))
            caption = frame.caption if self._computation.seconds_to_show < _SHORT_SECONDS else "Computing…"
            return replace(frame, caption=caption, why=frame.why if len(data) == len(before) else None)
        self._shown = None
        if isinstance(self.error, NoPoints):
            caption = str(self.error)
        else:
            caption = "Nothing to step through yet." if self.error or self.stopped else "Computing…"
        lab = lab_named(document.lab)
        return Frame(lab.waiting_stage(data, lab.settings(document)) or data_plot(data, [data_points(data)]), caption)
