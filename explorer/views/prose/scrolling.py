"""A laid-out page in a rectangle that may be too small for it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from explorer.views.prose.laid_out import LaidOut
from explorer.views.targets import Target
from explorer.views.theme import Style

_THUMB, _THUMB_GAP = 4, 4
# Room beside the rectangle for the scrollbars, and for a pointer that aims at one.
BAR_ROOM = 12


@dataclass(frozen=True, eq=False)
class Scrolled:
    """wanted: how far it is scrolled, if it can be scrolled that far."""

    laid: LaidOut
    rect: QRectF
    style: Style
    wanted: QPointF

    @property
    def spare(self) -> QPointF:
        return QPointF(
            max(0, self.laid.width - self.rect.width() - 1), max(0, self.laid.height - self.rect.height() - 1)
        )

    @property
    def offset(self) -> QPointF:
        return QPointF(min(max(self.wanted.x(), 0), self.spare.x()), min(max(self.wanted.y(), 0), self.spare.y()))

    def scrolled_to(self, offset: QPointF) -> "Scrolled":
        return replace(self, wanted=offset)

    def targets(self) -> list[Target]:
        corner = self.rect.topLeft() - self.offset
        return [replace(target, rect=target.rect.translated(corner) & self.rect) for target in self.laid.targets()]

    def thumbs(self) -> dict[Qt.Orientation, QRectF]:
        rect, laid, offset, thumbs = self.rect, self.laid, self.offset, {}
        if self.spare.y():
            share = rect.height() / laid.height
            top = rect.top() + offset.y() * share
            thumbs[Qt.Orientation.Vertical] = QRectF(rect.right() + _THUMB_GAP, top, _THUMB, rect.height() * share)
        if self.spare.x():
            share = rect.width() / laid.width
            left = rect.left() + offset.x() * share
            thumbs[Qt.Orientation.Horizontal] = QRectF(left, rect.bottom() + _THUMB_GAP, rect.width() * share, _THUMB)
        return thumbs

    def paint(self, painter: QPainter) -> None:
        corner = self.rect.topLeft() - self.offset
        painter.save()
        painter.setClipRect(self.rect.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
        self.laid.draw(painter, corner.x(), corner.y())
        painter.restore()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.style.theme.color("faint", 0.7))
        for thumb in self.thumbs().values():
            painter.drawRoundedRect(thumb, 2, 2)
