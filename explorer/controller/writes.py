"""Background writing that nothing cancels."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from explorer.controller.controller import Controller
from explorer.core.errors import InputError


@dataclass
class _Write:
    work: Callable[[], object]
    then: Callable[[InputError | None], None]
    error: Exception | None = None
    done: bool = False
    lock: Lock = field(default_factory=Lock)

    def do(self) -> None:
        with self.lock:
            if not self.done:
                self.done = True
                try:
                    self.work()
                except Exception as error:
                    self.error = error

    def conclude(self) -> None:
        if self.error and not isinstance(self.error, InputError):
            raise self.error
        self.then(self.error if isinstance(self.error, InputError) else None)


class Writes:
    """One at a time and in order, where the runner alone would drop a job for the next one."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._queue: deque[_Write] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def add(self, work: Callable[[], object], then: Callable[[InputError | None], None]) -> None:
        """`then` hears on the GUI thread what went wrong, if anything did."""
        self._queue.append(_Write(work, then))
        if len(self._queue) == 1:
            self._start()

    def finish(self) -> None:
        """Do what remains on this thread, since the runner is about to close."""
        self._controller.runner.cancel(self)
        while self._queue:
            self._queue[0].do()
            self._queue.popleft().conclude()

    def _start(self) -> None:
        # A task with no title has no Cancel button.
        self._controller.task(self, "", self._queue[0].do, self._next)

    def _next(self, _: None) -> None:
        ended = self._queue.popleft()
        try:
            if self._queue:
                self._start()
        finally:
            ended.conclude()
