"""What a lab is given to show: one step of one run, and a way to ask for slow results."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, Self, TypeVar

from explorer.core.lru import LruCache
from explorer.model.dataset import Dataset
from explorer.model.trace import Trace

S = TypeVar("S")
R = TypeVar("R")
T = TypeVar("T")

RESULTS_KEPT = 24


class Later(Protocol):
    def __call__(self, key: Hashable, compute: Callable[[], T], /) -> T | None: ...


class AtOnce:
    """A `Later` for callers that can wait, such as the command line."""

    def __init__(self) -> None:
        self._results: LruCache[Hashable, Any] = LruCache(RESULTS_KEPT)

    def __call__(self, key: Hashable, compute: Callable[[], T], /) -> T | None:
        result: T = self._results.get_or_compute(key, compute)
        return result


@dataclass(frozen=True, eq=False)
class Scene(Generic[S, R]):
    """One step of one run.

    finished: the trace has all its steps.
    later: `later(key, compute)` is None until `compute` has run in the background; then the frame is built again.
        Results are kept for this data and lab, so `key` names whatever else `compute` depends on.
    selection: the selected rows, the latest last.
    """

    data: Dataset
    settings: S
    seed: int
    trace: Trace[R]
    step: int
    finished: bool
    later: Later
    selection: tuple[int, ...] = ()

    @property
    def record(self) -> R:
        return self.trace.record

    @property
    def at_end(self) -> bool:
        return self.finished and self.step == self.trace.length - 1

    def now_or_later(self, key: Hashable, compute: Callable[[], T], *, is_quick: bool) -> T | None:
        """What is quick is computed with the frame, so that it does not flicker during a drag."""
        return compute() if is_quick else self.later(key, compute)

    def at_last_step(self) -> Self:
        return replace(self, step=self.trace.length - 1)

    def place_of(self, step: int) -> int:
        return step - self.trace.opening
