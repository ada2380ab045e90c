"""The caption, and the one timeline that drives every lab."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from explorer.controller.controller import Controller
from explorer.controller.playback import SPEEDS
from explorer.views.theme import Theme
from explorer.views.widgets.caption import Caption
from explorer.views.widgets.controls import Dropdown, Growing, Slider, action_button, box, button, label, literal
from explorer.views.widgets.icons import icon


class TimelineBar:
    def __init__(self, controller: Controller, actions: Mapping[str, QAction], progress: QWidget) -> None:
        self._controller = controller
        self.caption = Caption()
        self._next = button("Next step", actions["forward"].trigger, actions["forward"].toolTip(), "primary")
        self._next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._next.setMinimumWidth(200)
        self._scrubber = Slider("Timeline")
        self._scrubber.valueChanged.connect(self._scrub)
        self._position = label(look="muted")
        self._position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._speed = Dropdown("Speed", "Playback speed")
        self._speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self._speed.setFixedWidth(76)
        self._speed.activated.connect(self._choose_speed)
        first, back, play, last = (action_button(actions[name]) for name in ("first", "back", "play", "last"))
        transport = box(first, back, play, self._next, last, gap=4)
        row = box(transport, Growing(self._scrubber), self._position, self._speed, gap=12)
        self.widget = box(
            box(Growing(self.caption), progress), row, upright=True, look="bottom", margins=(14, 7), gap=3
        )

    def _scrub(self, step: int) -> None:
        self._controller.playback.playing = False
        self._controller.timeline.go_to(step, animate=False)

    def _choose_speed(self, index: int) -> None:
        self._controller.playback.speed = SPEEDS[index]

    def restyle(self, theme: Theme) -> None:
        self._next.setIcon(icon("forward", theme.paper))

    def refresh(self) -> None:
        controller, timeline = self._controller, self._controller.timeline
        self.caption.say(controller.frame.caption, controller.frame.hint)
        # In a drag, runs begin and end many times a second, and the button would flash.
        if not (controller.dragging and controller.run.running):
            self._refresh_next()
        last = timeline.length - 1
        self._scrubber.show_value(timeline.step, last)
        self._scrubber.setEnabled(last > 0)
        self._position.setText(f"{timeline.step:,} / {last:,}")
        self._position.setMinimumWidth(18 * max(2, len(f"{last:,}")) + 20)
        self._speed.setCurrentIndex(SPEEDS.index(controller.playback.speed))

    def _refresh_next(self) -> None:
        controller = self._controller
        leads_on = controller.timeline.has_next or controller.sequel is not None
        step = "Finished" if controller.run.finished and not leads_on else controller.frame.next_step
        self._next.setText(literal(controller.sequel.text if controller.sequel else step) + " ")
        self._next.setEnabled(leads_on)
        self._next.setIconSize(QSize(16 if leads_on else 0, 16))
