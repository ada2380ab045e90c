"""A small typesetter for formulas, quick enough to follow a drag."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter

from explorer.model.prose import Fraction, Inked, Math, Root, Sub, Sup, Var
from explorer.views.pens import pen
from explorer.views.theme import Theme, sized_font, text_width


@dataclass(frozen=True)
class Box:
    """draw: is given the left end of the baseline."""

    width: float
    ascent: float
    descent: float
    draw: Callable[[QPainter, float, float], None]


def typeset(math: Math, size: float, color: QColor, theme: Theme) -> Box:
    match math:
        case str():
            return _letters(math, size, color, italic=False)
        case Var():
            return _letters(math.letters, size, color, italic=True)
        case Inked():
            return typeset(math.body, size, theme.readable(math.ink), theme)
        case Sub():
            return _lowered(typeset(math.body, 0.74 * size, color, theme), 0.22 * size)
        case Sup():
            return _lowered(typeset(math.body, 0.74 * size, color, theme), -0.38 * size)
        case Fraction():
            above, below = typeset(math.above, size, color, theme), typeset(math.below, size, color, theme)
            return _fraction(above, below, size, color)
        case Root():
            return _root(typeset(math.body, size, color, theme), size, color)
    return in_a_row([typeset(part, size, color, theme) for part in math])


def in_a_row(boxes: list[Box]) -> Box:
    def draw(painter: QPainter, x: float, y: float) -> None:
        for box in boxes:
            box.draw(painter, x, y)
            x += box.width

    ascent, descent = max((b.ascent for b in boxes), default=0), max((b.descent for b in boxes), default=0)
    return Box(sum(box.width for box in boxes), ascent, descent, draw)


def _letters(text: str, size: float, color: QColor, italic: bool) -> Box:
    font = sized_font(max(1, round(size)), italic=italic)

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.setFont(font)
        painter.setPen(color)
        painter.drawText(QPointF(x, y), text)

    return Box(text_width(text, font) + 0.05 * size * italic, 0.84 * size, 0.26 * size, draw)


def _lowered(box: Box, drop: float) -> Box:
    return Box(box.width, box.ascent - drop, box.descent + drop, lambda painter, x, y: box.draw(painter, x, y + drop))


def _fraction(above: Box, below: Box, size: float, color: QColor) -> Box:
    width, bar, gap = max(above.width, below.width) + 0.5 * size, 0.3 * size, 0.16 * size

    def draw(painter: QPainter, x: float, y: float) -> None:
        above.draw(painter, x + (width - above.width) / 2, y - bar - gap - above.descent)
        below.draw(painter, x + (width - below.width) / 2, y - bar + gap + below.ascent)
        painter.setPen(pen(color, size / 14))
        painter.drawLine(QLineF(x + 0.1 * size, y - bar, x + width - 0.1 * size, y - bar))

    return Box(width, bar + gap + above.ascent + above.descent, gap - bar + below.ascent + below.descent, draw)


def _root(body: Box, size: float, color: QColor) -> Box:
    hook, top = 0.7 * size, body.ascent + 0.12 * size

    def draw(painter: QPainter, x: float, y: float) -> None:
        body.draw(painter, x + hook, y)
        corners = [(0, -0.25 * size), (0.14 * size, -0.33 * size), (0.34 * size, body.descent), (0.6 * size, -top)]
        painter.setPen(pen(color, size / 14))
        painter.drawPolyline([QPointF(x + dx, y + dy) for dx, dy in (*corners, (hook + body.width, -top))])

    return Box(hook + body.width + 0.1 * size, top + 0.1 * size, body.descent, draw)
