"""Algorithms yield their steps, for the timeline. This is for callers that want only the end."""

from collections import deque
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def last_of(steps: Iterable[T]) -> T:
    """Run to the end, without keeping the steps on the way."""
    return deque(steps, maxlen=1)[0]
