"""While points are dragged, their plots are painted for every move, and the charts and words as time allows."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer

# A canvas spends at most about this share of a drag on painting itself whole.
_SHARE = 0.2
_LONGEST_SECONDS = 0.1
# Longer than the time between two moves of a mouse.
_REST_MILLISECONDS = 40


class Pacer(QObject):
    """paint_whole: called once the hand rests, if anything was put off."""

    def __init__(self, paint_whole: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._due = 0.0
        self._timer = QTimer(self, interval=_REST_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(paint_whole)

    def puts_off(self) -> bool:
        """Whether a whole paint should wait."""
        if too_soon := time.perf_counter() < self._due:
            self._timer.start()
        return too_soon

    @contextmanager
    def painting_whole(self) -> Iterator[None]:
        began = time.perf_counter()
        self._timer.stop()
        yield
        self._due = began + min((time.perf_counter() - began) / _SHARE, _LONGEST_SECONDS)
