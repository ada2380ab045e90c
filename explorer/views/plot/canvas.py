"""The pyqtgraph view that shows one figure of the controller's frame."""

import math
import sys
from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from functools import cached_property, partial
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QTouchEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QToolTip

from explorer.controller.controller import Controller
from explorer.model.frame import Figure, Frame
from explorer.model.geometry import Bounds
from explorer.views.plot.accessible import AccessibleCanvas
from explorer.views.plot.arrangement import Arranger
from explorer.views.plot.content import ViewState
from explorer.views.plot.figure_items import FigureItems
from explorer.views.plot.items import Backdrop, PageItem
from explorer.views.plot.pacing import Pacer
from explorer.views.plot.pane import PlotPane
from explorer.views.plot.pointer import Hit, Pointer
from explorer.views.targets import Target
from explorer.views.theme import Style
from explorer.views.widgets.focus import scroll_area_around

if TYPE_CHECKING:
    from explorer.views.plot.groups import Group
    from explorer.views.plot.keyboard import Keyboard
    from explorer.views.plot.touch import Fingers

_DRAG_THRESHOLD = 4
_MARGIN = 12
# For painting all of it, and not only the plots of the points.
_SHARE_OF_A_DRAG = 0.1

# pyqtgraph would drop moves that come quickly, and with them the last of a stroke.
pg.setConfigOption("mouseRateLimit", 0)


class Canvas(pg.GraphicsView):
    """part: picks this canvas's figure out of a frame. views: the zoom, if it is shared with another canvas."""

    def __init__(
        self,
        controller: Controller,
        part: Callable[[Frame], Figure | None],
        style: Style,
        name: str,
        views: dict[Hashable, Bounds] | None = None,
    ) -> None:
        super().__init__(background=style.theme.paper)
        self.controller, self._part = controller, part
        self.state = ViewState(style, {} if views is None else views)
        self._pointer = Pointer(controller, self.state, self.redraw)
        self._arranger = Arranger(style, whole_legends=False)
        self._backdrop = Backdrop(self._pointer)
        self._items = FigureItems(self.scene(), self._pointer, self.state)
        self._frame: Frame | None = None
        self._figure: Figure | None = None
        self._beat = self._laid_out_beat = 0
        self._place = controller.timeline.place
        self._outdated = True
        self._groups: list[Group] | None = None
        self._set_up_view()
        self._pacer = Pacer(controller, _SHARE_OF_A_DRAG, self.viewport().update, self)
        self._accessible = AccessibleCanvas(self, lambda: self.keyboard.outline())
        self.setAccessibleName(name)

    def _set_up_view(self) -> None:
        self.setMinimumSize(120, 60)
        # A click must leave the arrow keys with the timeline.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # A Mac has no touch screen, and its trackpad would be reported as one.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents, sys.platform != "darwin")
        # Two fingers are followed here, and Qt's own panning would compete for them.
        self.viewport().ungrabGesture(Qt.GestureType.PanGesture)
        # A dropped file is the window's business.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # The items are brought up to date just before a paint, which must not ask for another.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        scene = self.scene()
        scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        scene.setClickRadius(0)
        scene.setMoveDistance(_DRAG_THRESHOLD)
        scene.minDragTime = math.inf
        scene.addItem(self._backdrop)
        scene.sigMouseMoved.connect(self._follow_pointer)

    # What the window asks for

    def refresh(self) -> None:
        controller = self.controller
        stepped, self._place = controller.timeline.place != self._place, controller.timeline.place
        if stepped and self.state.has_grown and not controller.dragging:
            # The drawing is done, so the plots can share one scale again.
            self.fit()
        if controller.frame is not self._frame:
            self._frame, self._beat = controller.frame, controller.playback.beat
            self._figure = self._part(self._frame)
            self.setAccessibleDescription(self._frame.caption)
            self.redraw()
        elif not len(controller.document.data):
            self.redraw()

    def show_part(self, part: Callable[[Frame], Figure | None]) -> None:
        if part is not self._part:
            self._part, self._frame = part, None

    def least_height(self) -> float:
        """That its figure needs at its present width."""
        room = self.room()
        margins = self.height() - room.height()
        return self._current_arranger().least_height(self._figure, room.width()) + margins if self._figure else 0

    def redraw(self) -> None:
        self._outdated = True
        if self._pacer.puts_off():
            self.viewport().update(self._items.editable_region())
        else:
            self.viewport().update()

    def restyle(self, style: Style) -> None:
        if style != self.state.style:
            self.state.style = style
            self.setBackground(style.theme.paper)
            self.redraw()

    def fit(self) -> None:
        for pane in self.panes:
            self.state.views.pop(pane.content.plot.view, None)
        self.state.has_grown = False
        self.redraw()

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        """About `pixel`, or the middle of the first plot that zooms."""
        for pane in self.panes:
            rect = pane.viewport.rect
            if pane.content.plot.view is not None and (pixel is None or rect.contains(pixel)):
                pane.box.zoom(factor, rect.center() if pixel is None else pixel)
                return

    # What is where

    @property
    def panes(self) -> list[PlotPane]:
        self._catch_up()
        return list(self._items.panes.values())

    def targets(self) -> list[Target]:
        in_plots = [target for pane in self.panes for target in pane.box.targets()]
        return [*in_plots, *(target for page in self._items.pages.values() for target in page.targets())]

    def _hit_at(self, pixel: QPointF, *, with_points: bool) -> Hit:
        for pane in self._items.panes.values():
            if pane.viewport.rect.contains(pixel):
                return pane.box.hit_at(pixel, with_points=with_points)
        under = (page for page in self._items.pages.values() if page.page.rect.contains(pixel))
        return next(under, self._backdrop).hit_at(pixel)

    def groups(self) -> "list[Group]":
        """What the keys move among, in reading order."""
        from explorer.views.plot.groups import groups_in

        self._catch_up()
        if self._groups is None:
            self._groups = groups_in(self._items.panes, self._items.pages, self._pointer, self.controller.document.data)
        return self._groups

    # These are loaded at their first use, to keep start-up short.

    @cached_property
    def keyboard(self) -> "Keyboard":
        from explorer.views.plot.keyboard import Keyboard

        return Keyboard(self, self._pointer, self.state, self.groups, self._accessible.tell_focus)

    @cached_property
    def _fingers(self) -> "Fingers":
        from explorer.views.plot.touch import Fingers

        return Fingers(self._pointer, partial(self._hit_at, with_points=True), self.zoom, self._scroll)

    def _scroll(self, start: QPointF, pixels: QPointF) -> None:
        """The page at `start`, or else whatever the canvas itself scrolls in."""
        if page := self._scrolling_page(start):
            page.scroll_by(pixels)
        elif area := scroll_area_around(self):
            bar = area.verticalScrollBar()
            bar.setValue(bar.value() + round(pixels.y()))

    def _scrolling_page(self, pixel: QPointF) -> PageItem | None:
        scrolling = (item for item in self._items.pages.values() if item.page.thumbs())
        return next((item for item in scrolling if item.boundingRect().contains(pixel)), None)

    # Bringing the items up to date

    def _catch_up(self) -> None:
        if self._outdated:
            self._lay_out()

    def _lay_out(self) -> None:
        self._outdated, self._groups = False, None
        self._place_parts()
        self._show_marks(self._items.panes.values())

    def _show_marks(self, panes: Iterable[PlotPane]) -> None:
        controller, state = self.controller, self.state
        state.selected, state.hovered = controller.selected, np.asarray(controller.hovered, dtype=np.intp)
        is_blank = not len(controller.document.data)
        middle = self._hit_at(QRectF(self.rect()).center(), with_points=False) if is_blank else None
        state.held, state.guides = self._pointer.held, [*controller.overlay, *self._pointer.guides(middle)]
        for pane in panes:
            pane.show_marks(self.devicePixelRatioF())

    def room(self) -> QRectF:
        margin = _MARGIN * self.state.style.scale
        return QRectF(self.rect()).adjusted(margin, margin / 2, -margin, -margin / 2)

    def _current_arranger(self) -> Arranger:
        self._arranger.style, self._arranger.whole_legends = self.state.style, self.state.whole_legends
        return self._arranger

    def _place_parts(self) -> None:
        self.state.progress = self.controller.playback.eased
        parts = self._current_arranger().arrange(self._figure, self.room())
        new_step, self._laid_out_beat = self._beat != self._laid_out_beat, self._beat
        self._backdrop.set_box(QRectF(self.rect()))
        self._items.show(parts, new_step=new_step)

    # Events

    def paintEvent(self, event: QPaintEvent) -> None:
        with self.controller.runner.paused() if self.controller.dragging else nullcontext():
            self._paint(event)

    def _paint(self, event: QPaintEvent) -> None:
        only_editable = self.controller.dragging and event.region() == self._items.editable_region()
        if only_editable and (panes := self._items.show_editable(self._figure)):
            self._show_marks(panes)
            super().paintEvent(event)
        else:
            with self._pacer.working():
                self._lay_out()
                super().paintEvent(event)
        if self.hasFocus():
            self.keyboard.paint()
        self._accessible.note_change()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.keyboard.enter(event.reason())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.keyboard.leave()

    def _prepare_for_pointer(self) -> None:
        if self.hasFocus():
            self.keyboard.give_back()
        self._catch_up()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._prepare_for_pointer()
        # A press may draw, and the item that it is being handed to must not be put away meanwhile.
        with self.controller.one_announcement():
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        # pyqtgraph reports a click only if some item still lies where the button went down.
        if self._pointer.is_down and not (self.hasFocus() and self.keyboard.carries):
            self._pointer.release(event.button())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Where nothing zooms or scrolls, the wheel is left to whatever the canvas itself scrolls in."""
        pixel = event.position()
        zooms = any(pane.content.plot.view is not None and pane.viewport.rect.contains(pixel) for pane in self.panes)
        if zooms or self._scrolling_page(pixel):
            super().wheelEvent(event)
            event.accept()
        else:
            event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._catch_up()
        with self.controller.one_announcement():
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus() and self.keyboard.carries:
            return
        if self._pointer.is_down and not event.buttons():
            self._abandon_press()
        super().mouseMoveEvent(event)

    def _follow_pointer(self, pixel: QPointF) -> None:
        if not self._pointer.is_down:
            self._catch_up()
        cursor = self._pointer.move(self._hit_at(pixel, with_points=not self._pointer.is_down))
        if cursor is not None:
            self.viewport().setCursor(cursor)

    def _abandon_press(self) -> None:
        """The button went up elsewhere, or will. The scene must hear of it too."""
        self._pointer.let_go()
        nowhere, buttons = QPointF(-1, -1), Qt.MouseButton
        release = QEvent.Type.MouseButtonRelease
        plain = Qt.KeyboardModifier.NoModifier
        self.mouseReleaseEvent(QMouseEvent(release, nowhere, nowhere, buttons.LeftButton, buttons.NoButton, plain))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._pointer.leave()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position())
        elif isinstance(event, QTouchEvent) and event.deviceType() == QInputDevice.DeviceType.TouchScreen:
            self._prepare_for_pointer()
            self._fingers.follow(event)
            event.accept()
        elif isinstance(event, QHelpEvent):
            hit = self._hit_at(QPointF(event.pos()), with_points=True)
            tip = hit.target.tip if hit.target else ""
            if not tip and hit.point and (tip_of := hit.point[0].tip):
                tip = tip_of(hit.point[1])
            # A tooltip guesses whether it is markup, so a user's text is always escaped.
            lines = "<br>".join(map(escape, tip.splitlines()))
            QToolTip.showText(event.globalPos(), f"<p>{lines}</p>" if tip else "", self)
        else:
            if self._loses_the_mouse(event) and (self._pointer.is_down or self.controller.dragging):
                self._abandon_press()
                # The drag may be a slider's.
                self.controller.end_drag()
            return bool(super().viewportEvent(event))
        return True

    def _loses_the_mouse(self, event: QEvent) -> bool:
        """A dialog, a menu or another window has come up, and would be the one to hear the button go up."""
        hidden = event.type() == QEvent.Type.Hide and not self.window().isVisible()
        to_a_menu = event.type() == QEvent.Type.Leave and QApplication.activePopupWidget() is not None
        return hidden or to_a_menu or event.type() in (QEvent.Type.WindowBlocked, QEvent.Type.WindowDeactivate)
