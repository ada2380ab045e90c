"""The splitter that holds the plot and the side panel, and on their left the data panel when it is open."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

_SIDE_SHARE = 5 / 14
# The side panel takes this much for its tabs to stand in one row, if that leaves the plot its least.
_WIDTH_FOR_TABS, _LEAST_PLOT_WIDTH = 400, 570


class Panes(QSplitter):
    def __init__(self, plot: QWidget, side: QWidget) -> None:
        super().__init__(handleWidth=1)
        self.addWidget(plot)
        self.addWidget(side)
        self.setCollapsible(0, False)
        self.setStretchFactor(0, 7)
        self.setStretchFactor(1, 3)
        self._was_dragged = False
        self.splitterMoved.connect(self._note_drag)

    def _note_drag(self) -> None:
        self._was_dragged = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        *data_panel, _, _ = self.sizes()
        if not (self._was_dragged or any(data_panel)):
            room = self.width() - self.handleWidth()
            side = max(round(_SIDE_SHARE * room), min(_WIDTH_FOR_TABS, room - _LEAST_PLOT_WIDTH))
            self.setSizes([*data_panel, room - side, side])
