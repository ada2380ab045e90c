"""Background work whose stale results never arrive."""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Generic, TypeVar

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled, watcher

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.1
_NAP_SECONDS, _SECONDS_BETWEEN_NAPS = 0.0005, 0.025
_LONGEST_PAUSE = 0.02


@dataclass(eq=False)
class Job(Generic[T]):
    """work: runs on a worker and yields ever more complete results.
    deliver: gets the newest on the GUI thread, and whether it is the last.
    urgent: the first result that satisfies it is delivered without waiting for the next report.
    """

    title: str
    work: Callable[[], Iterable[T]]
    deliver: Callable[[T, bool], None]
    refuse: Callable[[InputError], None]
    urgent: Callable[[T], bool] | None = None
    fraction: float | None = None
    cancelled: bool = False
    has_urgent_result: bool = False
    ended: Event = field(default_factory=Event)
    reported_at: float = field(default_factory=time.monotonic)
    results: list[T] = field(default_factory=list)
    delivered: T | None = None
    error: Exception | None = None


class Runner:
    """Each channel has one thread and one current job: a new job cancels the one before and drops its results.

    `wake` is called from workers, and must arrange for `drain` to be called on the GUI thread.
    """

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._threads: dict[Hashable, ThreadPoolExecutor] = {}
        # Many channels are used once, such as that of an exported file, so their threads are passed on.
        self._idle: list[ThreadPoolExecutor] = []
        self.jobs: dict[Hashable, Job[Any]] = {}
        self._may_work = Event()
        self._may_work.set()
        self._paused_seconds = 0.0

    def submit(self, channel: Hashable, job: Job[Any], patience: float = 0.0) -> None:
        """With `patience`, wait that many seconds, so that a quick job is shown finished and never half done."""
        self.cancel(channel)
        self.jobs[channel] = job
        if channel not in self._threads:
            self._threads[channel] = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "explorer")
        self._threads[channel].submit(self._work, job)
        if patience:
            self.wait(channel, patience)

    def wait(self, channel: Hashable, seconds: float) -> None:
        """Deliver the channel's job now, if it ends within this time."""
        if (job := self.jobs.get(channel)) and job.ended.wait(seconds):
            self._hand_over(channel, job)

    def give_way(self, channel: Hashable, until: float) -> None:
        """Deliver its urgent or last result, if one comes before this `time.perf_counter`.

        It naps, since the timeout of a wait may be 15 ms late on Windows.
        """
        job = self.jobs[channel]
        while not (ready := job.ended.is_set() or job.has_urgent_result) and time.perf_counter() < until:
            time.sleep(_NAP_SECONDS)
        if ready:
            self._hand_over(channel, job)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Workers stop at their next checkpoint. Two threads of many small calls take longer together than in turn."""
        began = time.perf_counter()
        self._may_work.clear()
        try:
            yield
        finally:
            self._may_work.set()
            self._paused_seconds += time.perf_counter() - began

    def take_paused_seconds(self) -> float:
        """Since the last call."""
        seconds, self._paused_seconds = self._paused_seconds, 0.0
        return seconds

    def cancel(self, channel: Hashable) -> None:
        if job := self.jobs.pop(channel, None):
            job.cancelled = True

    def drain(self) -> None:
        for channel, job in list(self.jobs.items()):
            if not job.cancelled:
                self._hand_over(channel, job)

    def close(self) -> None:
        for channel in list(self.jobs):
            self.cancel(channel)
        for thread in (*self._threads.values(), *self._idle):
            thread.shutdown()
        self._threads.clear()
        self._idle.clear()

    def _hand_over(self, channel: Hashable, job: Job[Any]) -> None:
        # Read before the results, or the last one could slip in unseen.
        ended = job.ended.is_set()
        if ended:
            del self.jobs[channel]
            self._idle.append(self._threads.pop(channel))
        if ended and job.error:
            if not isinstance(job.error, InputError):
                raise job.error
            job.refuse(job.error)
        elif job.results and (ended or job.results[0] is not job.delivered):
            job.delivered = job.results[0]
            job.deliver(job.delivered, ended)

    def _work(self, job: Job[Any]) -> None:
        napped_at = time.perf_counter()

        def watch(fraction: float | None, hurry: bool = False) -> None:
            nonlocal napped_at
            if time.perf_counter() - napped_at > _SECONDS_BETWEEN_NAPS:
                # A thread that lets go of the interpreter only for instants, as in reading a file, never loses it.
                time.sleep(_NAP_SECONDS / 2)
                napped_at = time.perf_counter()
            if not self._may_work.is_set():
                self._may_work.wait(_LONGEST_PAUSE)
            if job.cancelled:
                raise Cancelled
            if fraction is not None:
                job.fraction = fraction
            if hurry or time.monotonic() - job.reported_at > _SECONDS_BETWEEN_REPORTS:
                job.reported_at = time.monotonic()
                self._wake()

        token = watcher.set(watch)
        try:
            watch(None)
            for result in job.work():
                job.results = [result]
                hurry = job.urgent is not None and job.urgent(result)
                if hurry:
                    job.urgent, job.has_urgent_result = None, True
                watch(None, hurry)
        except Cancelled:
            return
        except Exception as error:
            job.error = error
        finally:
            watcher.reset(token)
            job.ended.set()
        self._wake()
