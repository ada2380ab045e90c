"""Working a canvas by keys. They come to the same presses, drags and clicks as the mouse, so no lab knows of them."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QGraphicsView

from explorer.model.words import shortened
from explorer.views.plot.accessible import Outline
from explorer.views.plot.arrangement import Address
from explorer.views.plot.content import ViewState
from explorer.views.plot.focus_mark import paint_outline, paint_reminder, paint_ring
from explorer.views.plot.groups import Crosshair, Group, Stop
from explorer.views.plot.pointer import Pointer
from explorer.views.widgets.focus import give_back_focus, say, scroll_area_around

_KEY, _MODIFIER, _LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
_ARROWS: dict[int, QPointF] = {
    _KEY.Key_Left: QPointF(-1, 0),
    _KEY.Key_Right: QPointF(1, 0),
    _KEY.Key_Up: QPointF(0, -1),
    _KEY.Key_Down: QPointF(0, 1),
}
_ZOOMS: dict[int, float] = {_KEY.Key_Plus: 1.3, _KEY.Key_Equal: 1.3, _KEY.Key_Minus: 1 / 1.3}
_SPACE_OR_ENTER = _KEY.Key_Space, _KEY.Key_Return, _KEY.Key_Enter
_HELD_WITH_OTHERS = _KEY.Key_Shift, _KEY.Key_Control, _KEY.Key_Alt, _KEY.Key_Meta, _KEY.Key_CapsLock, _KEY.Key_Insert
# In pixels at the normal scale.
_STEP, _FINE_STEP, _PAN_STEP = 10, 1, 40
# Among more members than this, an arrow goes a whole step, or crossing the plot would take hundreds of presses.
_CROWD = 2_000
_LONGEST_NAME = 160


def _inside(rect: QRectF, pixel: QPointF) -> QPointF:
    return QPointF(min(max(pixel.x(), rect.left()), rect.right()), min(max(pixel.y(), rect.top()), rect.bottom()))


class Keyboard(QObject):
    """groups: those of the frame on show. on_move: the focus has gone to another mark."""

    def __init__(
        self,
        view: QGraphicsView,
        pointer: Pointer,
        state: ViewState,
        groups: Callable[[], list[Group]],
        on_move: Callable[[], None],
    ) -> None:
        super().__init__(view)
        self._view, self._pointer, self._state, self._groups, self._on_move = view, pointer, state, groups, on_move
        self._place: tuple[Address, str] = (), ""
        # For each group that has had the focus, which of its members had it.
        self._members: dict[tuple[Address, str], Hashable] = {}
        # Where the crosshair is, or whatever is being carried.
        self._pixel: QPointF | None = None
        self._carried: Stop | None = None

    # Where the focus is

    def _group(self) -> Group | None:
        """If the frame has lost it, then another of the same plot, or else the first."""
        address, kind = self._place
        ranked = sorted(self._groups(), key=lambda group: (group.address != address, group.kind != kind))
        return next(filter(len, ranked), None)

    def _index(self, group: Group) -> int:
        return group.find(self._members.get((group.address, group.kind)))

    def _stop(self, group: Group) -> Stop:
        if isinstance(group, Crosshair):
            return group.stop_at(group.rect.center() if self._pixel is None else _inside(group.rect, self._pixel))
        return group.stop(self._index(group))

    @property
    def focused(self) -> Stop | None:
        return None if (group := self._group()) is None else self._stop(group)

    @property
    def carries(self) -> bool:
        return self._carried is not None and self._pointer.is_down

    def outline(self) -> Outline:
        current = self._group() if self._view.hasFocus() else None
        focused = None if current is None else self._stop(current).target
        entries = (group.outline(focused if group is current else None) for group in self._groups())
        return Outline([entry for entry in entries if entry.parts], focused, self._reminder(current))

    def _go_to(self, group: Group, index: int) -> None:
        if group.address != self._place[0]:
            self._pixel = None
        self._place = group.address, group.kind
        self._members[self._place] = group.identity(index)
        group.bring_into_view(index)
        self._pointer.redraw()
        if stop := self.focused:
            self._pixel = stop.hit.pixel
            self._pointer.move(stop.hit)
            if area := scroll_area_around(self._view):
                spot = self._view.mapTo(area.widget() or self._view, stop.hit.pixel.toPoint())
                area.ensureVisible(spot.x(), spot.y(), 0, round(stop.target.rect.height() / 2) + 8)
        self._on_move()

    def enter(self, reason: Qt.FocusReason) -> None:
        self._view.installEventFilter(self)
        if reason in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            group = next(filter(len, self._groups()[:: 1 if reason == Qt.FocusReason.TabFocusReason else -1]), None)
        else:
            group = self._group()
        if group is not None:
            self._go_to(group, self._index(group))
        self._pointer.redraw()

    def leave(self) -> None:
        self._view.removeEventFilter(self)
        self._drop()
        self._pointer.leave()
        self._pointer.redraw()

    def give_back(self) -> None:
        """The arrow keys and Space work the timeline again."""
        give_back_focus(self._view)

    # What the keys do

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        command = self._command_while_carrying(event) if self.carries else self._command(event)
        if command is None:
            # Any other key may be a shortcut, such as Undo, that cannot work in the middle of a move.
            if event.key() not in _HELD_WITH_OTHERS:
                self._drop()
            return False
        if event.type() == QEvent.Type.KeyPress:
            command()
        event.accept()
        return True

    def _step(self, event: QKeyEvent) -> float:
        return (_FINE_STEP if event.modifiers() & _MODIFIER.ShiftModifier else _STEP) * self._state.style.scale

    def _command_while_carrying(self, event: QKeyEvent) -> Callable[[], object] | None:
        key = event.key()
        if key in _ARROWS:
            return partial(self._carry, _ARROWS[key] * self._step(event))
        if key in _SPACE_OR_ENTER:
            return (lambda: None) if event.isAutoRepeat() else self._drop
        return self._put_back if key == _KEY.Key_Escape else None

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        key, group = event.key(), self._group()
        control = bool(event.modifiers() & _MODIFIER.ControlModifier)
        shift = bool(event.modifiers() & _MODIFIER.ShiftModifier)
        if key == _KEY.Key_Escape:
            return self.give_back
        if key in (_KEY.Key_Tab, _KEY.Key_Backtab):
            return partial(self._tab, group, forward=key == _KEY.Key_Tab and not shift)
        if group is None or event.modifiers() & _MODIFIER.AltModifier:
            return None
        if key in _ARROWS and control:
            return partial(self._pan, group, _ARROWS[key])
        if key in _ARROWS and isinstance(group, Crosshair):
            return partial(self._move_crosshair, group, _ARROWS[key] * self._step(event))
        if key in _ARROWS:
            return partial(self._choose_in_order if shift else self._choose_nearest, group, _ARROWS[key])
        if key in _ZOOMS and group.pane and not control:
            return partial(group.pane.box.zoom, _ZOOMS[key], self._stop(group).hit.pixel)
        if key in _SPACE_OR_ENTER and event.isAutoRepeat():
            return lambda: None
        if key == _KEY.Key_Space and self._pointer.can_drag(self._stop(group).hit):
            return partial(self._pick_up, group)
        if key in _SPACE_OR_ENTER:
            return partial(self._click, group, double=control, adding=shift)
        if key in (_KEY.Key_Home, _KEY.Key_End):
            return partial(self._go_to, group, 0 if key == _KEY.Key_Home else len(group) - 1)
        return None

    def _tab(self, group: Group | None, *, forward: bool) -> None:
        order = self._groups()[:: 1 if forward else -1]
        later = [] if group is None else order[order.index(group) + 1 :]
        if (following := next(filter(len, later), None)) is not None:
            self._go_to(following, self._index(following))
        else:
            self._view.window().focusNextPrevChild(forward)

    def _move_crosshair(self, group: Crosshair, pixels: QPointF) -> None:
        self._place, self._pixel = (group.address, group.kind), self._stop(group).hit.pixel + pixels
        self._go_to(group, 0)

    def _choose_nearest(self, group: Group, direction: QPointF) -> None:
        least = _STEP * self._state.style.scale if len(group) > _CROWD else 0
        self._go_to(group, group.beside(self._index(group), direction, least))

    def _choose_in_order(self, group: Group, direction: QPointF) -> None:
        """This reaches every member, even one that lies on another."""
        self._go_to(group, (self._index(group) + round(direction.x() + direction.y())) % len(group))

    def _pan(self, group: Group, direction: QPointF) -> None:
        if group.pane:
            group.pane.box.pan(direction * -_PAN_STEP * self._state.style.scale)

    def _click(self, group: Group, *, double: bool, adding: bool) -> None:
        self._pointer.press(self._stop(group).hit, _LEFT)
        self._pointer.click(_LEFT, double=double, adding=adding)

    def _pick_up(self, group: Group) -> None:
        self._carried = stop = self._stop(group)
        self._pixel = stop.hit.pixel
        self._pointer.press(stop.hit, _LEFT)
        self._pointer.redraw()
        say(self._view, f"Holding. {self._reminder(group)}")

    def _carry(self, pixels: QPointF) -> None:
        assert self._carried and self._carried.hit.viewport and self._pixel is not None
        self._pixel = _inside(self._carried.hit.viewport.rect, self._pixel + pixels)
        self._pointer.drag_to(self._pixel, _LEFT)

    def _drop(self) -> None:
        if self.carries:
            self._pointer.release(_LEFT)
            say(self._view, "Dropped.")
        self._carried = None

    def _put_back(self) -> None:
        self._pointer.cancel()
        say(self._view, "Put back.")

    # What shows

    def _reminder(self, group: Group | None) -> str:
        if self.carries:
            return "Arrows: move · with Shift: finely · Space: drop · Esc: put back"
        keys = []
        if group is not None:
            hit = self._stop(group).hit
            if isinstance(group, Crosshair) or len(group) > 1:
                keys.append("Arrows: move" if isinstance(group, Crosshair) else "Arrows: choose")
            if self._pointer.draws_on(hit.plot):
                keys += ["Enter: draw", "Space: start a stroke"]
            else:
                keys += ["Enter: click"] if hit.key or hit.point or isinstance(group, Crosshair) else []
                keys += ["Space: pick up"] if self._pointer.can_drag(hit) else []
        return " · ".join([*keys, "Tab: next", "Esc: leave"])

    def paint(self) -> None:
        group, style, viewport = self._group(), self._state.style, self._view.viewport()
        seen, ring, name = QRectF(viewport.visibleRegion().boundingRect()), QRectF(), ""
        with QPainter(viewport) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_outline(painter, seen, style)
            if group is not None:
                target = self._stop(group).target
                # What a page says is on screen already, unlike its tooltips.
                ring, name = target.rect, target.words if group.pane else " ".join(target.tip.splitlines())
                paint_ring(painter, ring, style, crosshair=isinstance(group, Crosshair), carried=self.carries)
            paint_reminder(painter, seen, ring, shortened(name, _LONGEST_NAME), self._reminder(group), style)
