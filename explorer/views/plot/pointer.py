"""What the clicks and drags that pyqtgraph reports come to: a gesture, a selection, a stroke of a tool, or a pan."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QGraphicsSceneMouseEvent

from explorer.controller.controller import Controller
from explorer.controller.tools.stroke import Press
from explorer.controller.tools.toolbar import TOOLS
from explorer.core.arrays import Floats, Ints
from explorer.model.document import Document
from explorer.model.frame import Gesture, Plot
from explorer.model.marks import Key, Mark, Points
from explorer.views.plot.content import ViewState
from explorer.views.plot.drags import Drag, HandleDrag, Pan, ToolDrag
from explorer.views.plot.header import WHOLE_LEGEND
from explorer.views.plot.viewport import Viewport
from explorer.views.targets import Target

_LEFT = Qt.MouseButton.LeftButton


def top_target(targets: Sequence[Target], pixel: QPointF) -> Target | None:
    """The last one there, but one that can be clicked rather than one that has only a tooltip."""
    under = [target for target in reversed(targets) if target.rect.contains(pixel)]
    return next((target for target in under if target.key), under[0] if under else None)


@dataclass(frozen=True, eq=False)
class Hit:
    """Everything under the pointer. pan: moves that plot's range by so many pixels."""

    pixel: QPointF
    target: Target | None = None
    plot: Plot | None = None
    viewport: Viewport | None = None
    point: tuple[Points, int] | None = None
    pan: Callable[[QPointF], None] | None = None

    @property
    def key(self) -> Key | None:
        return self.target.key if self.target else None


@dataclass(frozen=True, eq=False)
class _Pressed:
    """subject: what the picture was of. The hit's keys and rows mean nothing once that has changed."""

    hit: Hit
    button: Qt.MouseButton
    subject: object
    document: Document


class Pointer:
    """redraw: asks the canvas to lay out and paint again. resting: where the pointer is, if over the canvas."""

    def __init__(self, controller: Controller, state: ViewState, redraw: Callable[[], None]) -> None:
        self._controller, self._state, self.redraw = controller, state, redraw
        self._pressed: _Pressed | None = None
        self._drag: Drag | None = None
        self._rng = np.random.default_rng()
        self._resting: Hit | None = None

    @property
    def is_down(self) -> bool:
        return self._pressed is not None

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    @property
    def held(self) -> tuple[Key, Floats] | None:
        return self._drag.held if self._drag else None

    def guides(self, on_blank_sheet: Hit | None) -> list[Mark]:
        """What the drawing tool shows. A blank sheet says how to draw before the pointer gets there."""
        controller, hit = self._controller, self._resting or on_blank_sheet
        guides = list(self._drag.guide() if self._drag else ())
        if hit and hit.viewport and self.draws_on(hit.plot):
            press = self._press_at(hit, hit.viewport, None)
            if self._resting:
                guides += controller.tool.stroke.cursor(press.at, press.window)
            if not self._drag:
                guides += controller.tool.guides(press)
        return guides

    def press(self, hit: Hit, button: Qt.MouseButton) -> None:
        if self._pressed:
            return
        self._pressed = _Pressed(hit, button, self._controller.subject, self._controller.document)
        # A tool marks the sheet at once, where anything else waits to see whether the pointer moves.
        if button == _LEFT and self.draws_on(hit.plot):
            self._resting = hit
            self.drag_to(hit.pixel, button)

    def drag_to(self, pixel: QPointF, button: Qt.MouseButton) -> None:
        if self._pressed and self._pressed.button == button:
            self._drag = self._drag or self._begin_drag(self._pressed)
            if self._drag:
                self._drag.move(pixel)
                self.redraw()

    def release(self, button: Qt.MouseButton) -> None:
        if self._pressed and self._pressed.button == button:
            self.let_go()

    def click(self, button: Qt.MouseButton, *, double: bool, adding: bool) -> None:
        pressed, was_drawing = self._pressed, self.dragging
        if pressed is None or pressed.button != button:
            return
        self.let_go()
        if button != _LEFT or was_drawing:
            return
        hit = pressed.hit
        key = hit.key or (hit.plot.key if hit.plot else None)
        if double and key and hit.plot:
            self._send("double", key, pressed)
        else:
            self._single_click(pressed, adding)

    def let_go(self) -> None:
        drag, self._drag, self._pressed = self._drag, None, None
        if drag:
            drag.finish()
        self.redraw()

    def cancel(self) -> None:
        """Let go, and take back what the drag has done."""
        controller, pressed = self._controller, self._pressed
        self._drag = self._pressed = None
        if pressed and controller.dragging:
            controller.end_drag()
            if controller.document is not pressed.document:
                controller.undo()
        self.redraw()

    def can_drag(self, hit: Hit) -> bool:
        """Whether a drag from here would do more than pan."""
        plot = hit.plot
        if plot is None:
            return False
        moves_a_point = plot.editable and hit.point is not None and hit.point[0].linked
        return moves_a_point or self.draws_on(plot) or self._handle_at(hit, plot) is not None

    def move(self, hit: Hit) -> Qt.CursorShape | None:
        """Lights what is under the pointer, and returns the cursor to show unless a button is down."""
        self._resting, cursors = hit, Qt.CursorShape
        if self._pressed:
            return None
        rows = np.zeros(0, dtype=np.intp) if self.draws_on(hit.plot) else self._rows(hit)
        if not np.array_equal(rows, self._controller.hovered):
            self._controller.hover(rows)
        if self.draws_on(hit.plot):
            self.redraw()
            return cursors.CrossCursor
        if hit.target and hit.target.draggable:
            return cursors.OpenHandCursor
        return cursors.PointingHandCursor if hit.key or hit.point else cursors.ArrowCursor

    def leave(self) -> None:
        self._resting = None
        self._controller.hover(())

    def draws_on(self, plot: Plot | None) -> bool:
        return self._controller.tool is not TOOLS[0] and plot is not None and plot.editable

    def _press_at(self, hit: Hit, viewport: Viewport, row: int | None) -> Press:
        controller, window = self._controller, viewport.window(self._state.style.scale)
        at = viewport.to_units(hit.pixel)
        return Press(controller.document.data, at, window, row, controller.selected, self._rng, controller.snaps)

    def _rows(self, hit: Hit) -> Ints:
        if hit.point and hit.point[0].linked:
            return np.array([hit.point[1]])
        if hit.plot and hit.plot.rows_at and hit.viewport:
            return hit.plot.rows_at(hit.viewport.to_units(hit.pixel), hit.viewport.window(self._state.style.scale))
        return np.array(hit.target.rows if hit.target else (), dtype=np.intp)

    def _handle_at(self, hit: Hit, plot: Plot) -> Key | None:
        """The key under which the lab hears a drag from here, if it does."""
        if self.draws_on(hit.plot):
            return None
        if hit.target and hit.target.draggable:
            return hit.key
        if hit.point and hit.point[0].key:
            return (*hit.point[0].key, hit.point[1])
        return plot.key if plot.takes_drags else None

    def _begin_drag(self, pressed: _Pressed) -> Drag | None:
        hit, controller = pressed.hit, self._controller
        plot, viewport = hit.plot, hit.viewport
        if plot is None or viewport is None or hit.pan is None:
            return None
        if pressed.button == _LEFT:
            if key := self._handle_at(hit, plot):
                if pressed.subject != controller.subject:
                    return None
                window = viewport.window(self._state.style.scale)
                return HandleDrag(viewport, hit.pixel, controller, key, window, among_points=plot.editable)
            row = hit.point[1] if hit.point and hit.point[0].linked else None
            # A point of an outdated frame may no longer exist.
            row = row if row is not None and row < len(controller.document.data) else None
            if plot.editable and (self.draws_on(hit.plot) or row is not None):
                stroke = controller.tool.stroke(self._press_at(hit, viewport, row))
                return ToolDrag(viewport, hit.pixel, controller, stroke)
        return Pan(viewport, hit.pixel, hit.pan)

    def _send(self, kind: Literal["click", "double"], key: Key, pressed: _Pressed) -> None:
        viewport = pressed.hit.viewport
        path = viewport.to_units(pressed.hit.pixel)[None] if viewport else None
        window = viewport.window(self._state.style.scale) if viewport else None
        if pressed.subject == self._controller.subject:
            self._controller.react(Gesture(kind, key, path, window))

    def _single_click(self, pressed: _Pressed, adding: bool) -> None:
        hit, controller = pressed.hit, self._controller
        if hit.key == WHOLE_LEGEND:
            self._state.whole_legends = not self._state.whole_legends
            controller.announce()
            return
        if controller.on_pick and hit.plot and hit.plot.editable and hit.viewport:
            if pressed.subject == controller.subject:
                controller.on_pick(hit.viewport.to_units(hit.pixel), hit.point[1] if hit.point else None)
            return
        if hit.key:
            self._send("click", hit.key, pressed)
            if not hit.point:
                return
        rows = tuple(row for row in self._rows(hit).tolist() if row < len(controller.document.data))
        if adding:
            controller.toggle_selected(rows)
        else:
            controller.select(rows)
        if hit.plot and hit.plot.key and not hit.key:
            self._send("click", hit.plot.key, pressed)


@contextmanager
def _reporting_errors() -> Iterator[None]:
    """pyqtgraph would print an error in a handler and go on. The window must report it, and autosave."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


class ReportsToPointer:
    """For an item that takes the mouse: passes on Qt's press, and pyqtgraph's clicks and drags."""

    pointer: Pointer

    def hit_at(self, pixel: QPointF, *, with_points: bool = True) -> Hit:
        raise NotImplementedError

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self.pointer.press(self.hit_at(event.scenePos()), event.button())
        # pyqtgraph makes clicks and drags only of a press that no item has accepted.
        event.ignore()

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        with _reporting_errors():
            self.pointer.click(event.button(), double=event.double(), adding=bool(event.modifiers()))

    def mouseDragEvent(self, event: Any) -> None:
        event.accept()
        with _reporting_errors():
            if event.isFinish():
                self.pointer.release(event.button())
            else:
                self.pointer.drag_to(QPointF(event.scenePos()), event.button())
