"""The controller's links to Qt's event loop: results from workers, animation ticks and garbage collection."""

import gc
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.controller.controller import Controller


class Waker(QObject):
    """The one queued signal that carries news from worker threads to the GUI thread."""

    woken = Signal()


class Clock(QObject):
    """Its timers run only while something is happening, so that an idle window uses no processor time."""

    def __init__(self, controller: Controller, waker: Waker, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._ticked_at = 0.0
        self._ticker = QTimer(self, interval=12, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self._sweeper = QTimer(self, interval=500, singleShot=True)
        self._sweeper.timeout.connect(self._sweep)
        self._sweeps = 0
        # Left to itself, the collector could run on a worker and free Qt objects there, which crashes.
        gc.disable()
        waker.woken.connect(self._collect_results, Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(0, self, self._collect_results)

    def refresh(self) -> None:
        if self._controller.playback.ticking and not self._ticker.isActive():
            self._ticked_at = time.monotonic()
            self._ticker.start()
        if not self._sweeper.isActive():
            self._sweeper.start()

    def stop(self) -> None:
        self._ticker.stop()
        self._sweeper.stop()

    def _collect_results(self) -> None:
        self._controller.collect_results()

    def _tick(self) -> None:
        before, self._ticked_at = self._ticked_at, time.monotonic()
        self._controller.advance(self._ticked_at - before)
        if not self._controller.playback.ticking:
            self._ticker.stop()

    def _sweep(self) -> None:
        self._sweeps += 1
        gc.collect(1 if self._sweeps % 20 else 2)
