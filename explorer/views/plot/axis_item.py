"""pyqtgraph's AxisItem, in the theme's quiet look."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from explorer.model.frame import Axis
from explorer.views.pens import elided, pen
from explorer.views.plot.axes import LABEL_GAP, Ticks
from explorer.views.plot.items import NOWHERE
from explorer.views.theme import Style

# A tick's text may overhang the axis by this much before pyqtgraph drops it.
_OVERHANG = 60


class QuietAxis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        self._look: tuple[Style, bool] | None = None
        self._title: tuple[Style, str] | None = None
        self._ticks: Ticks | None = None
        super().__init__(orientation, pen=pen("black", 0))
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, autoExpandTextSpace=False, autoReduceTextSpace=False)

    def show_axis(self, axis: Axis, ticks: Ticks, length: float, style: Style) -> None:
        """Only what has changed is set, since each change makes pyqtgraph lay the axis out again."""
        has_grid = axis.ticks is None
        if self._look != (style, has_grid):
            self._look = style, has_grid
            gap = LABEL_GAP if self.orientation == "left" else 4
            self.setStyle(tickFont=style.font(), tickTextOffset=round(gap * style.scale))
            self.setTextPen(style.theme.muted)
            self.setTickPen(pen(style.theme.grid, 1))
            self.setStyle(tickAlpha=255 if has_grid else 0)
            self.setGrid(255 if has_grid else False)
        title = elided(axis.title, style.font(), length)
        if self._title != (style, title):
            self._title = style, title
            self.label.setFont(style.font())
            # A label is HTML, and a title may be any column's name.
            self.setLabel(escape(title), color=style.theme.muted)
            self.resizeEvent()
        if self._ticks != ticks:
            self._ticks = ticks
            self.setTicks([ticks])

    def resizeEvent(self, event: Any = None) -> None:
        """The title goes in the middle of the outermost line."""
        super().resizeEvent(event)
        if self._look and self.label:
            line, box, size = self._look[0].line_height, self.label.boundingRect(), self.size()
            if self.orientation == "left":
                self.label.setPos((line - box.height()) / 2, (size.height() + box.width()) / 2)
            else:
                self.label.setPos((size.width() - box.width()) / 2, size.height() - (line + box.height()) / 2)

    def boundingRect(self) -> QRectF:
        box: QRectF = super().boundingRect()
        return box.adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)

    def shape(self) -> QPainterPath:
        return NOWHERE
