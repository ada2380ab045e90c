"""One lab's run and frame, kept up to date with a document."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from explorer.controller.runner import Job, Runner
from explorer.controller.studies import Studies
from explorer.core.errors import InputError
from explorer.labs.base.lab import NoPoints, Scene
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import data_plot, data_points, with_current_points
from explorer.model.dataset import Dataset
from explorer.model.document import Document
from explorer.model.frame import Frame
from explorer.model.trace import Trace

# A run this quick is waited for, so that on classroom-sized data the result follows the hand.
_PATIENCE = 0.006
_SHORT = 0.25


class LiveRun:
    """scene: what `frame` shows. It is None, or from an earlier document, while `stale`."""

    def __init__(self, runner: Runner, channel: Hashable, on_news: Callable[[], None]) -> None:
        self._runner, self._channel, self._on_news = runner, channel, on_news
        self._studies = Studies(runner, channel, on_news)
        self._inputs: Hashable = None
        self._data: Dataset | None = None
        self._showing = False
        self._behind = False
        self._quick = True
        self._began = 0.0
        # How long the last run took to give its first picture.
        self._seconds = 0.0
        self._run_error: InputError | None = None
        self._frame: Frame | None = None
        self.trace: Trace[Any] | None = None
        self.finished = False
        self.scene: Scene[Any, Any] | None = None
        self.error: InputError | None = None

    @property
    def stale(self) -> bool:
        return self.trace is None or self._behind

    @property
    def running(self) -> bool:
        return self._channel in self._runner.jobs

    @property
    def stopped(self) -> bool:
        return self._studies.paused

    def owns(self, channel: Hashable) -> bool:
        return channel in (self._channel, self._studies.channel)

    def show(self, document: Document, place: int, selection: tuple[int, ...] = ()) -> Frame:
        """The frame for this place, or the best stand-in while the run is on its way."""
        lab, data = lab_named(document.lab), document.data
        settings = lab.settings(document)
        deciding = tuple(getattr(settings, name) for name, setting in lab.declared.items() if setting.reruns)
        inputs = document.lab, data, deciding, document.seed
        self._behind = inputs != self._inputs and self._worth_finishing(data)
        if inputs != self._inputs and not self._behind:
            self._inputs = inputs
            self._start(document, place)
        self.error = self._run_error
        return (None if self._behind else self._build(document, place, selection)) or self._stand_in(data)

    def _worth_finishing(self, data: Dataset) -> bool:
        """A moving hand would cancel every run before its end, so a short run may reach the screen first."""
        same_space = self._data is not None and self._data.space == data.space
        unseen = self.running and self.trace is None
        return unseen and same_space and max(self._seconds, time.monotonic() - self._began) < _SHORT

    def _build(self, document: Document, place: int, selection: tuple[int, ...]) -> Frame | None:
        if (trace := self.trace) is None:
            return None
        lab, step = lab_named(document.lab), trace.step_at(place)
        settings = lab.settings(document)
        scene = Scene(document.data, settings, document.seed, trace, step, self.finished, self._studies, selection)
        try:
            self._frame, self.scene = self._studies.serve(lambda: lab.frame(scene)), scene
        except InputError as error:
            self.error = error
            return None
        self.error = self._studies.error
        return self._frame

    def stop(self) -> None:
        """Cancel at the user's wish, keeping the steps so far."""
        self._runner.cancel(self._channel)
        self._studies.cancel()
        self._studies.paused = True

    def suspend(self) -> None:
        """Drop unfinished work. The next `show` takes it up again."""
        self.stop()
        self._studies.paused = False
        if not self.finished:
            self._inputs = None

    def _start(self, document: Document, place: int) -> None:
        lab, self._began = lab_named(document.lab), time.monotonic()
        if document.data is not self._data:
            self._data = document.data
            self._studies.clear()
        self._studies.paused = False
        self.trace, self.finished, self._run_error = None, False, None

        def deliver(trace: Trace[Any], last: bool) -> None:
            seconds = time.monotonic() - self._began
            # An early part of the trace would flash an earlier step than the one that the user stands on.
            if last or reaches_place(trace) or seconds > _SHORT:
                self._seconds = seconds if self.trace is None else self._seconds
                self.trace, self.finished = trace, last
                self._quick = last and seconds < _PATIENCE
                if self._behind:
                    self._build(
                        document, place, self.scene.selection if self.scene and self.scene.data is document.data else ()
                    )
                self._announce()

        def refuse(error: InputError) -> None:
            self.trace, self._run_error = None, error
            self._announce()

        def reaches_place(trace: Trace[Any]) -> bool:
            return trace.opening + place < trace.length

        job = Job("Computing", lambda: lab.traces(document), deliver, refuse, reaches_place)
        self._showing = True
        try:
            self._runner.submit(self._channel, job, _PATIENCE if self._quick else 0)
        finally:
            self._showing = False

    def _announce(self) -> None:
        if not self._showing:
            self._on_news()

    def _stand_in(self, data: Dataset) -> Frame:
        before, frame = self.scene, self._frame
        if self.error is None and not self.stopped and before and frame and before.data.space == data.space:
            if before.data is not data:
                frame = replace(frame, stage=with_current_points(frame.stage, data))
            caption = frame.caption if self._seconds < _SHORT else "Computing…"
            return replace(frame, caption=caption, why=frame.why if len(data) == len(before.data) else None)
        self.scene = self._frame = None
        if isinstance(self.error, NoPoints):
            caption = str(self.error)
        else:
            caption = "Nothing to step through yet." if self.error or self.stopped else "Computing…"
        return Frame(data_plot(data, [data_points(data)]), caption)
