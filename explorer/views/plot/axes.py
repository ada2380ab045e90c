"""Quiet axes: round ticks, a faint grid and titles."""

import math

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds
from explorer.model.words import number
from explorer.views.pens import CENTER, RIGHT, write
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import Style, text_width


def ticks(axis: Axis, low: float, high: float, most: float) -> list[tuple[float, str]]:
    if axis.ticks is not None:
        return [(value, text) for value, text in axis.ticks if low <= value <= high]
    rough = (high - low) / max(most, 2.5)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * m for m in (1, 2, 5, 10) if power * m >= rough), 1 if axis.whole else 0)
    digits = math.floor(math.log10(max(abs(low), abs(high)))) - math.floor(math.log10(step)) + 2
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(index * step, number(index * step, digits)) for index in multiples]


def fit_axes(rect: QRectF, plot: Plot, bounds: Bounds, style: Style) -> Viewport:
    """The part of `rect` that is left for the marks."""
    unit, line = style.scale, style.line_height
    bottom = line * ((plot.x.ticks != ()) + bool(plot.x.title)) + 2 * unit
    rect = rect.adjusted(line * bool(plot.y.title), 0, 0, -bottom)
    rough = Viewport.fit(rect, bounds, plot.equal)
    texts = [text for _, text in _y_ticks(plot, rough, style)]
    if texts:
        widest = max(text_width(text, style.font()) for text in texts) + 8 * unit
        # In coarse steps, so that the plot does not twitch as the numbers change.
        rect.setLeft(rect.left() + min(math.ceil(widest / (16 * unit)) * 16 * unit, 0.45 * rect.width()))
    return Viewport.fit(QRectF(rect.toRect()), bounds, plot.equal)


def _y_ticks(plot: Plot, viewport: Viewport, style: Style) -> list[tuple[float, str]]:
    spacing = (64 if plot.equal else 40) * style.scale
    return ticks(plot.y, viewport.bounds.bottom, viewport.bounds.top, viewport.rect.height() / spacing)


def paint_axes(painter: QPainter, outer: QRectF, plot: Plot, viewport: Viewport, style: Style) -> None:
    rect, bounds, theme, font, line = viewport.rect, viewport.bounds, style.theme, style.font(), style.line_height
    grid = []
    covered = -math.inf
    for value, text in ticks(plot.x, bounds.left, bounds.right, rect.width() / (64 * style.scale)):
        x, width = rect.left() + (value - bounds.left) / bounds.width * rect.width(), text_width(text, font)
        if plot.x.ticks is None:
            grid.append(QLineF(round(x) + 0.5, rect.top(), round(x) + 0.5, rect.bottom()))
        if x - width / 2 > covered and x + width / 2 < outer.right() + 8 * style.scale:
            write(painter, QRectF(x - width / 2, rect.bottom() + 2, width, line), text, font, theme.muted, CENTER)
            covered = x + width / 2 + 7 * style.scale
    left = outer.left() + line * bool(plot.y.title)
    last = math.inf
    for value, text in _y_ticks(plot, viewport, style):
        y = rect.top() + (bounds.top - value) / bounds.height * rect.height()
        if plot.y.ticks is None:
            grid.append(QLineF(rect.left(), round(y) + 0.5, rect.right(), round(y) + 0.5))
        if abs(y - last) >= font.pixelSize():
            box = QRectF(left, y - line / 2, rect.left() - left - 6 * style.scale, line)
            # A name may be cut short, but never a number.
            box.setLeft(box.left() - (0 if plot.y.ticks else 3 * line))
            write(painter, box, text, font, theme.muted, RIGHT)
            last = y
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(theme.grid))
    painter.drawLines(grid)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if plot.x.title:
        box = QRectF(rect.left(), outer.bottom() - line, rect.width(), line)
        write(painter, box, plot.x.title, font, theme.muted, CENTER)
    if plot.y.title:
        painter.save()
        painter.translate(outer.left(), rect.bottom())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, rect.height(), line), plot.y.title, font, theme.muted, CENTER)
        painter.restore()
