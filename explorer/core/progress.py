"""Lets a long loop report progress and be cancelled, without knowing who runs it."""

from collections.abc import Callable
from contextvars import ContextVar

watcher: ContextVar[Callable[[float | None], None] | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Unwinds a computation whose result is no longer wanted."""


def checkpoint(fraction: float | None = None) -> None:
    """Call every few milliseconds of work, with the share done if it is known. May raise Cancelled."""
    if watch := watcher.get():
        watch(fraction)
