"""A slide's words as a widget. They shrink to fit their room, and then scroll."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.model.markdown import to_plain
from explorer.teaching.script import MOST_CHOICES, WORDS_ALONE
from explorer.teaching.slide_words import SlideWords
from explorer.views.prose.laid_out import LaidOut
from explorer.views.prose.slide_layout import lay_slide
from explorer.views.theme import Theme
from explorer.views.widgets.controls import button

_SCROLLBAR = 10


@dataclass(frozen=True)
class Room:
    """height: the most that the words may take. sizes: of the type, from the best to the least.

    corner: is left free at the top right.
    """

    width: int
    height: int
    sizes: Sequence[int]
    theme: Theme
    corner: QSizeF = field(default_factory=lambda: QSizeF(0, 0))

    @property
    def margins(self) -> QPointF:
        return QPointF(self.sizes[0], round(0.4 * self.sizes[0]))


class _Sheet(QWidget):
    laid: LaidOut | None = None
    origin = QPointF()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.laid:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.laid.draw(painter, self.origin.x(), self.origin.y())


class SlideText(QScrollArea):
    """choose: hears a click on a choice. needed: the height that the words have taken."""

    def __init__(self, name: str, choose: Callable[[int], None]) -> None:
        super().__init__()
        self.words, self.needed = SlideWords(), 0
        self._shown: object = None
        self._sheet = _Sheet()
        self._choices = [button(" ", partial(choose, index)) for index in range(MOST_CHOICES)]
        for choice in self._choices:
            choice.setParent(self._sheet)
            choice.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._sheet)
        self._sheet.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        # The sheet draws the choices, so their buttons only take the clicks and show the focus.
        self._sheet.setStyleSheet(
            "QPushButton { background: transparent; padding: 0; } QPushButton:!focus { border: none; }"
        )

    def show_words(self, words: SlideWords, room: Room, siblings: Sequence[SlideWords] = ()) -> None:
        """siblings: other words that must fit at the same size and height, so that the plot below holds still."""
        if (words, room, siblings) == self._shown:
            return
        if (words.title, words.text) != (self.words.title, self.words.text):
            self.verticalScrollBar().setValue(0)
        self._shown, self.words = (words, room, siblings), words
        margins = room.margins
        for size in room.sizes:
            laid = [
                lay_slide(each, room.width - 2 * margins.x(), size, room.theme, room.corner)
                for each in (words, *siblings)
            ]
            tallest = max(each.height for each in laid)
            if tallest + 2 * margins.y() <= room.height:
                break
        self.needed = min(room.height, math.ceil(tallest + 2 * margins.y())) if tallest else 0
        self._place(laid[0], room)
        self.setAccessibleDescription(words.plain())

    def _place(self, laid: LaidOut, room: Room) -> None:
        sheet, words, margins = self._sheet, self.words, room.margins
        height = math.ceil(laid.height + 2 * margins.y()) if laid.height else 0
        # A little above the middle, where the eye expects it.
        drop = int(0.42 * (room.height - self.needed)) if words.show in WORDS_ALONE else 0
        sheet.laid, sheet.origin = laid, margins + QPointF(0, drop)
        sheet.resize(room.width - (_SCROLLBAR if height > room.height else 0), height + drop)
        sheet.update()
        for index, choice in enumerate(self._choices):
            choice.setVisible(index < len(words.choices) and not words.reveals)
        for choice, target, text in zip(self._choices, laid.targets(), words.choices, strict=False):
            choice.setGeometry(target.rect.translated(sheet.origin).toAlignedRect())
            choice.setAccessibleName(to_plain(text, inline=True))
