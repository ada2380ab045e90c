"""The best of several runs of k-means or of EM."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.nearest import TIE
from explorer.core.progress import checkpoint
from explorer.core.runs import last_of


class Step(Protocol):
    """A half-step of k-means or of EM."""

    @property
    def centers(self) -> Floats: ...

    @property
    def loss(self) -> float:
        """What the algorithm lowers."""

    @property
    def collapsed(self) -> bool:
        """The loss reflects a floor on the variances more than the data."""

    def __hash__(self) -> int: ...

    def labels(self, points: Floats) -> Ints: ...

    def loss_on(self, points: Floats) -> float: ...


StepT = TypeVar("StepT", bound=Step)


def best_attempt(restarts: int, run: Callable[[int], Iterable[Step]]) -> int:
    """The first of `restarts` attempts to end with the lowest loss."""
    if restarts < 1:
        raise InputError(f"The number of restarts must be at least 1, not {restarts}.")
    if restarts == 1:
        return 0
    losses = np.empty(restarts)
    for attempt in range(restarts):
        checkpoint(attempt / restarts)
        losses[attempt] = last_of(run(attempt)).loss
    return int((losses <= losses.min() + (TIE - 1) * abs(losses.min())).argmax())
