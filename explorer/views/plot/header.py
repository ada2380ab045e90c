"""The lines above a plot: its title, its legend and its notices."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from explorer.model.frame import LegendEntry, Notice, Plot
from explorer.views.pens import draw_symbol, pen, write
from explorer.views.prose.page_layout import LaidOut
from explorer.views.targets import Target
from explorer.views.theme import Style, text_width


def _draw_swatch(painter: QPainter, box: QRectF, entry: LegendEntry, style: Style) -> None:
    unit, color = style.scale, style.theme.color(entry.ink)
    x, y = box.left(), box.center().y()
    if entry.symbol in ("cluster", "box"):
        painter.setPen(pen(color, 0))
        painter.setBrush(color)
        draw_symbol(painter, x + 5 * unit, y, entry.ink if entry.symbol == "cluster" else 1, 4.2 * unit)
    elif entry.symbol == "hollow":
        painter.setPen(pen(color, style.stroke(1.4)))
        painter.setBrush(style.theme.color("paper"))
        draw_symbol(painter, x + 5 * unit, y, 0, 3.6 * unit)
    else:
        painter.setPen(pen(color, style.stroke(1.8), entry.symbol == "dashed"))
        painter.drawLine(QLineF(x + unit, y, box.right() - 5 * unit, y))


class _HeaderRows:
    """Fills the header from the top. top: that of the row being filled."""

    def __init__(self, width: float, style: Style) -> None:
        self._width, self._style = width, style
        self.top = 0.0
        self.drawings: list[Callable[[QPainter], None]] = []
        self.targets: list[Target] = []

    def _box(self, left: float, width: float | None = None) -> QRectF:
        return QRectF(left, self.top, self._width - left if width is None else width, self._style.line_height)

    def _write(self, box: QRectF, text: str, font: QFont, color: QColor | str) -> None:
        self.drawings.append(partial(write, rect=box, text=text, font=font, color=color))

    def _next_row(self) -> None:
        self.top += self._style.line_height

    def add_title(self, title: str) -> None:
        self._write(self._box(0), title, self._style.font("body", bold=True), self._style.theme.text)
        self.top += self._style.line_height + 2 * self._style.scale

    def add_legend(self, entries: Sequence[LegendEntry], spare_rows: int) -> None:
        style, unit, font, x = self._style, self._style.scale, self._style.font(), 0.0
        for index, entry in enumerate(entries):
            swatch = (22 if entry.symbol in ("line", "dashed") else 14) * unit
            width = swatch + text_width(entry.text, font)
            room_for_more = 0 if spare_rows or index == len(entries) - 1 else 64 * unit
            if index and x + width + room_for_more > self._width:
                if not spare_rows:
                    self._write(self._box(x), f"{len(entries) - index} more", font, style.theme.muted)
                    break
                x, spare_rows = 0, spare_rows - 1
                self._next_row()
            self.drawings.append(partial(_draw_swatch, box=self._box(x, swatch), entry=entry, style=style))
            self._write(self._box(x + swatch), entry.text, font, style.theme.muted)
            x += width + 14 * unit
        self._next_row()

    def add_notices(self, notices: Sequence[Notice]) -> None:
        style, x = self._style, 0.0
        font, bold = style.font(), style.font(bold=True)
        for notice in notices:
            link_width = text_width(notice.link, bold) + 5 * style.scale if notice.link else 0
            width = min(text_width(notice.text, font), self._width - link_width)
            if x and x + width + link_width > self._width:
                x = 0
                self._next_row()
            self._write(self._box(x, width), notice.text, font, style.theme.warn)
            if width < text_width(notice.text, font):
                self.targets.append(Target(self._box(x, width), tip=notice.text))
            if notice.link and not style.vector:
                link = self._box(x + width + 5 * style.scale, link_width)
                self._write(link, notice.link, bold, style.theme.accent)
                self.targets.append(Target(link, notice.key))
            x += width + link_width + 16 * style.scale
        self._next_row()


def lay_header(plot: Plot, width: float, style: Style) -> LaidOut:
    rows = _HeaderRows(width, style)
    if plot.title:
        rows.add_title(plot.title)
    if plot.legend is not None:
        rows.add_legend(plot.legend, spare_rows=0 if plot.holds_still else 2)
    if plot.notices:
        rows.add_notices(plot.notices)

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.translate(x, y)
        for drawing in rows.drawings:
            drawing(painter)
        painter.translate(-x, -y)

    return LaidOut(width, rows.top + 6 * style.scale if rows.top else 0, draw, lambda: rows.targets)
