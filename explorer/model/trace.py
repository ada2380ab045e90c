"""What a run recorded."""

from dataclasses import dataclass
from typing import Generic, TypeVar

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Trace(Generic[R]):
    """A run so far. A lab yields longer and longer traces, and never changes one that it has yielded.

    record: the lab's own parameters for each step (centers, merges), never n labels per step.
    length: steps on the timeline.
    opening: the step shown first. Those before it, such as the seeding, are a step back.
    """

    record: R
    length: int
    opening: int = 0

    def step_at(self, place: int) -> int:
        return max(0, min(self.opening + place, self.length - 1))
