"""The widget that shows a figure and turns the mouse into gestures."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QNativeGestureEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import TOOLS, Press
from explorer.core.arrays import Ints
from explorer.model.frame import Figure, Frame, Gesture, Plot, Split
from explorer.model.marks import Key, Points
from explorer.views.plot.drags import Drag, HandleDrag, Pan, ToolDrag
from explorer.views.plot.figure_painter import FigurePainter
from explorer.views.plot.plot_painter import Surface
from explorer.views.plot.viewport import Viewport
from explorer.views.targets import Target
from explorer.views.theme import Style

_DRAG_THRESHOLD = 4
_MARGIN = 12


def stage_of(frame: Frame) -> Figure:
    return frame.stage


def side_of(frame: Frame) -> Figure | None:
    if frame.chart and frame.why:
        return Split("column", [frame.chart, frame.why], [1, 0])
    return frame.chart or frame.why


@dataclass(frozen=True, eq=False)
class _Hit:
    """Everything under the pointer. subject: that of the picture that was on screen."""

    pixel: QPointF
    subject: object
    target: Target | None = None
    plot: Plot | None = None
    viewport: Viewport | None = None
    point: tuple[Points, int] | None = None

    @property
    def key(self) -> Key | None:
        return self.target.key if self.target else None


class Canvas(QWidget):
    """part: picks this canvas's figure out of the controller's frame."""

    def __init__(self, controller: Controller, part: Callable[[Frame], Figure | None], style: Style, name: str) -> None:
        super().__init__()
        self.controller, self._part = controller, part
        self.surface = Surface(style)
        self.figures = FigurePainter()
        self._frame: Frame | None = None
        self._painted: object = None
        self._beat = 0
        self._pressed: _Hit | None = None
        self._drag: Drag | None = None
        self._pointer: _Hit | None = None
        self._rng = np.random.default_rng()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(120, 100)

    def refresh(self) -> None:
        controller = self.controller
        if controller.frame is not self._frame:
            self._frame = controller.frame
            self.figures.show(self._part(self._frame), new_step=controller.playback.beat != self._beat)
            self._beat = controller.playback.beat
            self.setAccessibleDescription(self._frame.caption)
            self.update()
        elif not len(controller.document.data):
            self.update()

    def restyle(self, style: Style) -> None:
        self.surface.style = style
        self.update()

    def fit(self) -> None:
        for painter in self.figures.plots.values():
            self.surface.views.pop(painter.plot.view, None)
        self.update()

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        """About `pixel`, or the middle of the first plot."""
        for painter in self.figures.plots.values():
            plot, viewport = painter.plot, painter.viewport
            if viewport and plot.view is not None and (pixel is None or viewport.rect.contains(pixel)):
                about = viewport.rect.center() if pixel is None else pixel
                self.surface.views[plot.view] = viewport.moved(
                    viewport.to_units(about), about, factor, plot.zooms == "xy"
                )
                # The next turn of the wheel may come before the next paint.
                painter.viewport = Viewport(viewport.rect, self.surface.views[plot.view])
                self.update()
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        controller, surface = self.controller, self.surface
        self._painted = controller.subject
        surface.progress = controller.playback.eased
        surface.selected = controller.selected
        surface.hovered = np.asarray(controller.hovered, dtype=np.intp)
        surface.held = self._drag.held if self._drag else None
        surface.guides = [*controller.overlay, *(self._drag.guide() if self._drag else ())]
        # A blank sheet says how to draw before the pointer gets there.
        blank = None if len(controller.document.data) else self._middle()
        pointer = self._pointer or blank
        if pointer and pointer.viewport and self._draws_on(pointer):
            at, window = pointer.viewport.to_units(pointer.pixel), pointer.viewport.window(surface.style.scale)
            if self._pointer:
                surface.guides = [*surface.guides, *controller.tool.stroke.cursor(at, window)]
            if not self._drag:
                press = Press(controller.document.data, at, window, None, surface.selected, self._rng)
                surface.guides = [*surface.guides, *controller.tool.guides(press)]
        margin = _MARGIN * surface.style.scale
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), surface.style.theme.color("paper"))
            self.figures.paint(painter, QRectF(self.rect()).adjusted(margin, margin, -margin, -margin / 2), surface)
        if blank and blank.viewport != self._middle().viewport:
            self.update()

    def _middle(self) -> _Hit:
        return self._hit(QRectF(self.rect()).center(), with_points=False)

    def _hit(self, pixel: QPointF, *, with_points: bool = True) -> _Hit:
        under = [target for target in reversed(self.surface.targets) if target.rect.contains(pixel)]
        target = next((target for target in under if target.key), under[0] if under else None)
        for painter in self.figures.plots.values():
            if painter.viewport and painter.viewport.rect.contains(pixel):
                point = painter.point_near(pixel, under_handle=bool(target and target.key)) if with_points else None
                return _Hit(pixel, self._painted, target, painter.plot, painter.viewport, point)
        return _Hit(pixel, self._painted, target)

    def _draws_on(self, hit: _Hit) -> bool:
        return self.controller.tool is not TOOLS[0] and hit.plot is not None and hit.plot.editable

    def _rows(self, hit: _Hit) -> Ints:
        if hit.point and hit.point[0].linked:
            return np.array([hit.point[1]])
        if hit.plot and hit.plot.rows_at and hit.viewport:
            return hit.plot.rows_at(hit.viewport.to_units(hit.pixel), hit.viewport.window(self.surface.style.scale))
        return np.array(hit.target.rows if hit.target else (), dtype=np.intp)

    def _begin_drag(self, hit: _Hit, button: Qt.MouseButton) -> Drag | None:
        plot, viewport, controller = hit.plot, hit.viewport, self.controller
        if plot is None or viewport is None:
            return None
        if button == Qt.MouseButton.LeftButton:
            window, key = viewport.window(self.surface.style.scale), None
            if not self._draws_on(hit):
                if hit.target and hit.target.draggable:
                    key = hit.key
                elif hit.point and hit.point[0].key:
                    key = (*hit.point[0].key, hit.point[1])
                elif plot.takes_drags:
                    key = plot.key
            if key:
                current = hit.subject == controller.subject
                return HandleDrag(viewport, hit.pixel, controller, key, window) if current else None
            row = hit.point[1] if hit.point and hit.point[0].linked else None
            # A point of an outdated frame may no longer exist.
            row = row if row is not None and row < len(controller.document.data) else None
            if plot.editable and (self._draws_on(hit) or row is not None):
                at = viewport.to_units(hit.pixel)
                press = Press(controller.document.data, at, window, row, controller.selected, self._rng)
                return ToolDrag(viewport, hit.pixel, controller, controller.tool.stroke(press))
        return Pan(viewport, hit.pixel, plot, self.surface.views)

    def _send(self, kind: Literal["click", "double"], key: Key, hit: _Hit) -> None:
        path = hit.viewport.to_units(hit.pixel)[None] if hit.viewport else None
        window = hit.viewport.window(self.surface.style.scale) if hit.viewport else None
        if hit.subject == self.controller.subject:
            self.controller.react(Gesture(kind, key, path, window))

    def _click(self, hit: _Hit, adding: bool) -> None:
        if self.controller.on_pick and hit.plot and hit.plot.editable and hit.viewport:
            if hit.subject == self.controller.subject:
                self.controller.on_pick(hit.viewport.to_units(hit.pixel), hit.point[1] if hit.point else None)
            self.update()
            return
        if hit.key:
            self._send("click", hit.key, hit)
            if not hit.point:
                return
        rows = tuple(row for row in self._rows(hit).tolist() if row < len(self.controller.document.data))
        if adding:
            kept, new = set(self.controller.selection), set(rows)
            rows = (*(r for r in self.controller.selection if r not in new), *(r for r in rows if r not in kept))
        self.controller.select(rows)
        if hit.plot and hit.plot.key and not hit.key:
            self._send("click", hit.plot.key, hit)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            return
        self._pressed = hit = self._hit(event.position())
        if event.button() == Qt.MouseButton.LeftButton and self._draws_on(hit):
            self._drag = self._begin_drag(hit, event.button())
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit = self._hit(event.position())
        key = hit.key or (hit.plot.key if hit.plot else None)
        if key and hit.plot and event.button() == Qt.MouseButton.LeftButton and not self._draws_on(hit):
            self._send("double", key, hit)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not event.buttons():
            self._let_go()
        pixel, pressed = event.position(), self._pressed
        if pressed and not self._drag and (pixel - pressed.pixel).manhattanLength() >= _DRAG_THRESHOLD:
            left = Qt.MouseButton.LeftButton
            self._drag = self._begin_drag(pressed, left if event.buttons() & left else Qt.MouseButton.RightButton)
        self._pointer = hit = self._hit(pixel, with_points=pressed is None)
        if self._drag:
            self._drag.move(pixel)
            self.update()
        elif not pressed:
            self._hover(hit)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            return
        clicked = None if self._drag else self._pressed
        self._let_go()
        if clicked and event.button() == Qt.MouseButton.LeftButton:
            self._click(clicked, adding=bool(event.modifiers()))

    def _let_go(self) -> None:
        drag, self._drag, self._pressed = self._drag, None, None
        if drag:
            drag.finish()
        self.update()

    def _loses_the_mouse(self, event: QEvent) -> bool:
        """A dialog or another window has come up, and would be the one to hear the button go up."""
        hidden = event.type() == QEvent.Type.Hide and not self.window().isVisible()
        return hidden or event.type() in (QEvent.Type.WindowBlocked, QEvent.Type.WindowDeactivate)

    def _hover(self, hit: _Hit) -> None:
        cursors = Qt.CursorShape
        if self._draws_on(hit):
            self.setCursor(cursors.CrossCursor)
            self.update()
        elif hit.target and hit.target.draggable:
            self.setCursor(cursors.OpenHandCursor)
        else:
            self.setCursor(cursors.PointingHandCursor if hit.key or hit.point else cursors.ArrowCursor)
        rows = np.zeros(0, dtype=np.intp) if self._draws_on(hit) else self._rows(hit)
        if not np.array_equal(rows, self.controller.hovered):
            self.controller.hover(rows)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.controller.hover(())

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        for scroller in self.figures.scrollers.values():
            if scroller.rect.contains(event.position()):
                scroller.offset -= QPointF(turn) / 2
                self.update()
                return
        if not self._drag:
            self.zoom(1.0015 ** turn.y(), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position())
        elif isinstance(event, QHelpEvent):
            target = self._hit(QPointF(event.pos()), with_points=False).target
            # A tooltip guesses whether it is markup, so a user's text is always escaped.
            QToolTip.showText(event.globalPos(), f"<p>{escape(target.tip)}</p>" if target and target.tip else "", self)
        elif (self._pressed or self.controller.dragging) and self._loses_the_mouse(event):
            self._let_go()
            # The drag may be a slider's.
            self.controller.end_drag()
        else:
            return super().event(event)
        return True
