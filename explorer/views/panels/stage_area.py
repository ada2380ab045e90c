"""The large part of the window: rows of choices, and under them the plot or whatever has taken its place."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from explorer.views.panels.status import Banner
from explorer.views.widgets.controls import column_in


class StageArea(QWidget):
    """banner: lies over the picture, which must not move when a message comes or goes.

    header_height: of the titles, legend and notices at the top of the picture, which the banner leaves in sight.
    """

    def __init__(self, rows: list[QWidget], banner: Banner, header_height: Callable[[], float]) -> None:
        super().__init__()
        self._banner, self._header_height = banner, header_height
        self._slot = QWidget()
        self._in_slot = column_in(self._slot)
        layout = column_in(self)
        for row in rows:
            layout.addWidget(row)
        layout.addWidget(self._slot, 1)
        banner.widget.setParent(self._slot)
        self._slot.installEventFilter(self)

    def hold(self, widget: QWidget) -> None:
        if widget.parent() is not self._slot:
            self._in_slot.addWidget(widget)

    def place_banner(self) -> None:
        if not self._banner.widget.isHidden():
            top = min(round(self._header_height()), self._slot.height() // 3)
            self._banner.place(top, self._slot.width())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            # Once the picture has its new size, at which its notices may take another line.
            QTimer.singleShot(0, self, self.place_banner)
        return False
