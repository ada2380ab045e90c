"""What a held mouse button does on a canvas."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication

from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import Stroke
from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.model.frame import Gesture
from explorer.model.geometry import Window
from explorer.model.marks import Key, Mark
from explorer.views.plot.viewport import Viewport

# An edit copies the table, which up to this size fits in one frame.
_MOST_LIVE_CELLS = 150_000


class Drag:
    """Reads positions through the viewport of the press, so that a plot that rescales stays still under the pointer."""

    def __init__(self, viewport: Viewport, origin: QPointF) -> None:
        self.viewport = viewport
        self.start = viewport.to_units(origin)

    def move(self, pixel: QPointF) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """The button went up."""

    @property
    def held(self) -> tuple[Key, Floats] | None:
        return None

    def guide(self) -> Sequence[Mark]:
        return ()


class Pan(Drag):
    """pan: moves the plot's range by so many pixels."""

    def __init__(self, viewport: Viewport, origin: QPointF, pan: Callable[[QPointF], None]) -> None:
        super().__init__(viewport, origin)
        self._pan, self._last = pan, origin

    def move(self, pixel: QPointF) -> None:
        self._pan(pixel - self._last)
        self._last = pixel


class HandleDrag(Drag):
    def __init__(
        self, viewport: Viewport, origin: QPointF, controller: Controller, key: Key, window: Window, among_points: bool
    ) -> None:
        super().__init__(viewport, origin)
        self._controller, self._key, self._window = controller, key, window
        self._path = [self.start]
        controller.begin_drag(among_points=among_points)

    def move(self, pixel: QPointF) -> None:
        self._path.append(self.viewport.to_units(pixel))
        if self._controller.dragging:
            self._controller.react(Gesture("drag", self._key, np.array(self._path), self._window))

    def finish(self) -> None:
        self._controller.end_drag()

    @property
    def held(self) -> tuple[Key, Floats] | None:
        return (self._key, self._path[-1]) if self._controller.run.stale else None


def _shift_held() -> bool:
    return bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)


class ToolDrag(Drag):
    """The data follows the pointer. If that would be slow, a preview follows it instead."""

    def __init__(self, viewport: Viewport, origin: QPointF, controller: Controller, stroke: Stroke) -> None:
        super().__init__(viewport, origin)
        self._controller, self._stroke = controller, stroke.meant(_shift_held())
        data = stroke.press.data
        self._live = len(data.table) * len(data.table.columns) <= _MOST_LIVE_CELLS
        self._applied = False
        controller.begin_drag(among_points=True)

    def move(self, pixel: QPointF) -> None:
        with self._reporting():
            if self._stroke.reach(self.viewport.to_units(pixel), _shift_held()) and self._live:
                self._apply()

    def finish(self) -> None:
        with self._reporting():
            if not self._applied:
                self._apply()
        self._controller.end_drag()

    def guide(self) -> Sequence[Mark]:
        return [*(() if self._live else self._stroke.preview()), *self._stroke.guide()]

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._controller.report(error)

    def _apply(self) -> None:
        # Data that finishes opening in mid-stroke ends the drag, and must not be drawn over.
        if self._controller.dragging and (edit := self._stroke.edit()):
            self._applied = True
            self._controller.edit(edit)
