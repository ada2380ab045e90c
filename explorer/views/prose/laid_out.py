"""Something that has been given a size and can be drawn anywhere, and several of them put together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from explorer.views.targets import Target


@dataclass(frozen=True)
class LaidOut:
    """width: what it needs, which exceeds what it was given if it cannot wrap.

    draw: is given the top left corner. targets: where it can be pointed at, counted from that corner.
    outline: all that it says, in reading order.
    """

    width: float
    height: float
    draw: Callable[[QPainter, float, float], None]
    targets: Callable[[], Sequence[Target]] = tuple
    outline: Callable[[], Sequence[Target]] = tuple


def placed(parts: Sequence[tuple[LaidOut, float, float]]) -> LaidOut:
    """parts: each with its left and top."""

    def draw(painter: QPainter, x: float, y: float) -> None:
        for part, left, top in parts:
            part.draw(painter, x + left, y + top)

    def targets() -> list[Target]:
        return [each.moved(QPointF(left, top)) for part, left, top in parts for each in part.targets()]

    def outline() -> list[Target]:
        return [each.moved(QPointF(left, top)) for part, left, top in parts for each in part.outline()]

    width = max((left + part.width for part, left, _ in parts), default=0)
    height = max((top + part.height for part, _, top in parts), default=0)
    return LaidOut(width, height, draw, targets, outline)


def stacked(parts: Iterable[LaidOut], gap: float) -> LaidOut:
    column, top = [], 0.0
    for part in parts:
        column.append((part, 0.0, top))
        top += part.height + gap
    return placed(column)
