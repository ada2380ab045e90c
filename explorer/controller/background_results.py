"""Slow things that a frame asks for through `Scene.later`, such as a gallery of restarts."""

import math
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from explorer.controller.runner import Job, Runner
from explorer.core.errors import InputError
from explorer.core.lru import LruCache
from explorer.core.progress import checkpoint
from explorer.labs.base.scene import RESULTS_KEPT

T = TypeVar("T")

_PATIENCE, _QUICK_SECONDS = 0.004, 0.0025
# The hand counts as resting after so many of these naps.
_NAPS, _NAP_SECONDS = 12, 0.01


class BackgroundResults:
    """Works on the first thing that the latest frame asked for and lacks. When it is ready, that frame is rebuilt.

    While points are dragged, slow things wait for the hand to rest, since the run needs the time. In any other drag or
    a scrub, so do those that the next move would only cancel.
    """

    def __init__(
        self, runner: Runner, channel: Hashable, on_result: Callable[[], None], kept: int = RESULTS_KEPT
    ) -> None:
        self._runner, self.channel, self._on_result = runner, (channel, "study"), on_result
        self._results: LruCache[Hashable, Any] = LruCache(kept)
        self._working_on: Hashable = None
        self._lacking = False
        self._building = False
        self.error: InputError | None = None
        self.paused = False
        self.points_are_moving = self.hand_is_moving = False
        # How many things this frame has begun, and how many of a frame's were quick before one was slow.
        self._begun, self._quick = 0, math.inf

    def __call__(self, key: Hashable, compute: Callable[[], T], /) -> T | None:
        if key not in self._results and self._building and not (self._lacking or self.paused):
            if key != self._working_on or self.channel not in self._runner.jobs:
                self._start(key, compute)
            self._lacking = key not in self._results
        if key not in self._results:
            return None
        if isinstance(self._results[key], InputError):
            self.error = self._results[key]
            return None
        result: T = self._results[key]
        return result

    def serve(self, build: Callable[[], T]) -> T:
        """Build a frame, and stop any work that it no longer asks for."""
        self._building, self._lacking, self._begun, self.error = True, False, 0, None
        self._quick = self._quick if self.hand_is_moving else math.inf
        try:
            return build()
        finally:
            self._building = False
            if not self._lacking:
                self.cancel()

    def cancel(self) -> None:
        self._runner.cancel(self.channel)

    def pause(self) -> None:
        self.cancel()
        self.paused = True

    def resume(self) -> None:
        self.paused = False

    def clear(self) -> None:
        self.cancel()
        self._results.clear()

    def _start(self, key: Hashable, compute: Callable[[], Any]) -> None:
        turn, waits = self._begun, self._begun >= self._quick
        seconds = 0.0

        def work() -> list[Any]:
            nonlocal seconds
            for _ in range(_NAPS if waits else 0):
                time.sleep(_NAP_SECONDS)
                checkpoint()
            began = time.perf_counter()
            result = compute()
            seconds = time.perf_counter() - began
            return [result]

        def keep(result: Any, last: bool = True) -> None:
            if last:
                self._results[key] = result
                if self.points_are_moving and seconds > _QUICK_SECONDS:
                    self._quick = min(self._quick, turn)
                elif waits or not self.points_are_moving:
                    self._quick = math.inf
                if not self._building:
                    self._on_result()

        self._working_on, self._begun = key, turn + 1
        self._runner.submit(self.channel, Job("Computing", work, keep, keep), 0 if waits else _PATIENCE)
        if key not in self._results:
            self._quick = min(self._quick, turn)
