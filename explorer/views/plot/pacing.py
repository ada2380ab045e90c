"""In a drag among the points, their plots follow every move, and the rest of the window as time allows."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer

from explorer.controller.controller import Controller

_LONGEST_SECONDS = 0.1
# Longer than the time between two moves of a mouse.
_REST_MILLISECONDS = 40


class Pacer(QObject):
    """Keeps `work` to this `share` of a drag's time. If it was put off, it is called once the hand rests."""

    def __init__(self, controller: Controller, share: float, work: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._share, self._due = controller, share, 0.0
        self._timer = QTimer(self, interval=_REST_MILLISECONDS, singleShot=True)
        self._timer.timeout.connect(self.catch_up)
        self._work = work

    def catch_up(self) -> None:
        self._due = 0.0
        self._work()

    def puts_off(self) -> bool:
        if too_soon := self._controller.points_come_first and time.perf_counter() < self._due:
            self._timer.start()
        return too_soon

    @contextmanager
    def working(self) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._due = began + min((time.perf_counter() - began) / self._share, _LONGEST_SECONDS)
