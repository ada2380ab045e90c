"""The lines above a plot: its title, its legend and its notices."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from explorer.model.frame import LegendEntry, Notice, Plot
from explorer.views.pens import draw_symbol, pen, write
from explorer.views.targets import Target
from explorer.views.theme import Style, text_width


def paint_header(painter: QPainter, rect: QRectF, plot: Plot, style: Style, targets: list[Target]) -> float:
    """Returns the height taken."""
    row = QRectF(rect.left(), rect.top(), rect.width(), style.line_height)
    if plot.title:
        write(painter, row, plot.title, style.font("body", bold=True), style.theme.text)
        row.translate(0, row.height() + 2 * style.scale)
    if plot.legend is not None:
        _legend(painter, row, plot.legend, style, may_wrap=not plot.holds_still)
        row.translate(0, row.height())
    if plot.notices:
        _notices(painter, row, plot.notices, style, targets)
        row.translate(0, row.height())
    return row.top() - rect.top() + (6 * style.scale if row.top() > rect.top() else 0)


def _legend(painter: QPainter, row: QRectF, entries: Sequence[LegendEntry], style: Style, may_wrap: bool) -> None:
    theme, unit, font = style.theme, style.scale, style.font()
    x, spare_rows = row.left(), 2 * may_wrap
    for index, entry in enumerate(entries):
        swatch = (22 if entry.symbol in ("line", "dashed") else 14) * unit
        width = swatch + text_width(entry.text, font)
        reserve = 0 if spare_rows or index == len(entries) - 1 else 64 * unit
        if index and x + width + reserve > row.right():
            if not spare_rows:
                write(painter, _from(row, x), f"{len(entries) - index} more", font, theme.muted)
                return
            x, spare_rows = row.left(), spare_rows - 1
            row.translate(0, row.height())
        y, color = row.center().y(), theme.color(entry.ink)
        if entry.symbol in ("cluster", "box"):
            painter.setPen(pen(color, 0))
            painter.setBrush(color)
            draw_symbol(painter, x + 5 * unit, y, entry.ink if entry.symbol == "cluster" else 1, 4.2 * unit)
        elif entry.symbol == "hollow":
            painter.setPen(pen(color, style.stroke(1.4)))
            painter.setBrush(theme.color("paper"))
            draw_symbol(painter, x + 5 * unit, y, 0, 3.6 * unit)
        else:
            painter.setPen(pen(color, style.stroke(1.8), entry.symbol == "dashed"))
            painter.drawLine(QLineF(x + unit, y, x + swatch - 5 * unit, y))
        write(painter, _from(row, x + swatch), entry.text, font, theme.muted)
        x += width + 14 * unit


def _notices(painter: QPainter, row: QRectF, notices: Sequence[Notice], style: Style, targets: list[Target]) -> None:
    font, bold, x = style.font(), style.font(bold=True), row.left()
    for notice in notices:
        link_width = text_width(notice.link, bold) + 5 * style.scale if notice.link else 0
        width = min(text_width(notice.text, font), row.width() - link_width)
        if x > row.left() and x + width + link_width > row.right():
            x = row.left()
            row.translate(0, row.height())
        box = QRectF(x, row.top(), width, row.height())
        write(painter, box, notice.text, font, style.theme.warn)
        if width < text_width(notice.text, font):
            targets.append(Target(box, tip=notice.text))
        if notice.link and not style.vector:
            link = QRectF(x + width + 5 * style.scale, row.top(), link_width, row.height())
            write(painter, link, notice.link, bold, style.theme.accent)
            targets.append(Target(link, notice.key))
        x += width + link_width + 16 * style.scale


def _from(row: QRectF, x: float) -> QRectF:
    return QRectF(x, row.top(), row.right() - x, row.height())
