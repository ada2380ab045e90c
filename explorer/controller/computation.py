"""One run of a lab, from its start until the document changes."""

import math
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from explorer.core.errors import InputError
from explorer.model.dataset import Dataset
from explorer.model.trace import Trace


@dataclass(eq=False)
class Computation:
    """One run of the lab. inputs: all that decides it; None once it was dropped unfinished.

    seconds_to_show: how long it took to give its first picture. Until it has one, that of the run before.
    seconds_of_work: the processor's time for all of it, which painting does not lengthen. Infinite until it ends.
    superseded: the document has changed since, but this run may still reach the screen first.
    is_of_a_drag: it began while a button was down.
    is_held: it took a shortcut that lasts only as long as a drag. See `Lab.held`.
    """

    inputs: Hashable = None
    data: Dataset | None = None
    began: float = field(default_factory=time.monotonic)
    trace: Trace[Any] | None = None
    finished: bool = False
    error: InputError | None = None
    seconds_to_show: float = 0.0
    seconds_of_work: float = math.inf
    superseded: bool = False
    is_held: bool = False
    is_of_a_drag: bool = False

    @property
    def least_seconds_to_show(self) -> float:
        waited = time.monotonic() - self.began if self.inputs and not (self.trace or self.error) else 0
        return max(self.seconds_to_show, waited)
