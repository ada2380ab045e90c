"""A lesson's words and question above the plot, or in its place on a slide of words alone."""

from dataclasses import replace
from functools import partial
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, QSize, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from explorer.model.markdown import escaped
from explorer.model.words import shortened
from explorer.teaching.player import LessonPlayer
from explorer.teaching.script import WORDS_ALONE
from explorer.teaching.slide_words import SlideWords, summary_of
from explorer.views.theme import TYPE_SIZES, Style
from explorer.views.widgets.controls import box, button, icon_button, ink_icons, label, literal
from explorer.views.widgets.slide_text import Room, SlideText

# Of the main window's height, this much is not the plot's to share.
_WINDOW_CHROME = 140
_MOST_OF_THE_HEIGHT = 0.4
# Tried in turn until the words fit.
_SHRINKS = (1, 0.93, 0.87, 0.8)
_PROJECTED_SHRINKS = (*_SHRINKS, 0.7, 0.6)
# In a window lower than this, a question or a longer text would leave the plot a strip.
_LOW_WINDOW, _SHORT_TEXT = 560, 160
_NO_LIMIT = 16_777_215


class LessonUnderWay(Protocol):
    player: LessonPlayer | None

    @property
    def next_lesson(self) -> str:
        """The title of the bundled lesson that follows this one, if any does."""

    def advance(self) -> None: ...

    def retreat(self) -> None: ...

    def choose(self, index: int) -> None: ...

    def resume(self) -> None: ...

    def open_next(self) -> None: ...

    def leave(self) -> None: ...


def list_slides(menu: QMenu, lesson: LessonUnderWay) -> None:
    """The overview to jump by."""
    menu.clear()
    if (player := lesson.player) is None:
        return
    for index, slide in enumerate(player.lesson.slides):
        if not slide.reveals:
            action = menu.addAction(literal(f"{slide.step + 1}. {summary_of(slide)}"), partial(player.show, index))
            action.setCheckable(True)
            action.setChecked(slide.step == player.slide.step)
    if lesson.next_lesson:
        menu.addSeparator()
        menu.addAction(literal(f"Next lesson: {lesson.next_lesson}"), lesson.open_next)


def next_in_words(lesson: LessonUnderWay) -> str:
    """What the forward button will do, or "" if nothing."""
    if (player := lesson.player) is None or player.walking:
        return "Step"
    if player.upcoming:
        return "Reveal" if player.upcoming.reveals else "Next"
    return "Next lesson" if lesson.next_lesson else ""


class LessonBar(QFrame):
    """projected: it is the projector's, which has a bar of its own for moving on, and shows no notes."""

    def __init__(self, lesson: LessonUnderWay, *, projected: bool) -> None:
        super().__init__()
        self._lesson, self._projected = lesson, projected
        self._style: Style | None = None
        self._with_notes = self._was_cramped = self._under_banner = False
        self.text = SlideText("Lesson text", lesson.choose)
        self.text.setParent(self)
        self._detour = label("Detour", "detour")
        self._detour.setToolTip("This view is not the slide’s, so its words may no longer hold")
        self._resume = button("Back to the lesson", lesson.resume, look="link")
        self._onward = button("", lesson.open_next, look="link")
        self._position = button("", tip="All the slides", look="position")
        self._position.setAccessibleName("Slides")
        self._overview = QMenu(self)
        self._overview.aboutToShow.connect(partial(list_slides, self._overview, lesson))
        self._position.setMenu(self._overview)
        self._next = button("Next", lesson.advance, "Page Down")
        previous = icon_button("back", "Previous (Page Up)", lesson.retreat)
        moves = previous, self._next, icon_button("close", "Leave the lesson", lesson.leave)
        self._controls = box(self._detour, self._resume, self._onward, self._position, *moves, gap=5)
        self._controls.setParent(self)
        self._next.setMinimumWidth(66)
        for move in moves:
            move.setVisible(not projected)
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @property
    def fills(self) -> bool:
        """Whether the slide is words alone, and so takes the plot's place."""
        player = self._lesson.player
        return player is not None and player.on_script and not (player.slide.has_picture or self._under_banner)

    @property
    def is_cramped(self) -> bool:
        """Whether it keeps only the heading, and leaves the rest to a `LessonPane` beside the plot."""
        player = self._lesson.player
        if player is None or self._projected or self.window().height() >= _LOW_WINDOW:
            return False
        slide = player.slide
        is_long = slide.question is not None or len(slide.text) > _SHORT_TEXT or "$$" in slide.text
        return is_long and slide.show in ("both", "plot")

    def restyle(self, style: Style) -> None:
        if style == self._style:
            return
        self._style, theme = style, style.theme
        size = round(TYPE_SIZES["small" if self._projected else "body"] * style.scale)
        self.setStyleSheet(f"""
            LessonBar {{ background: {theme.panel}; border-bottom: 1px solid {theme.line}; }}
            LessonBar[fills="true"] {{ background: {theme.paper}; border: none; }}
            QScrollArea {{ background: transparent; }}
            QLabel, QPushButton, QPushButton[look="link"], QMenu {{ font-size: {size}px; }}
            QPushButton {{ padding-top: 2px; padding-bottom: 2px; }}
            QPushButton[look="position"] {{
                color: {theme.muted}; background: transparent; border-color: transparent; padding-right: 22px;
            }}
            QLabel[look="detour"] {{
                color: {theme.paper}; background: {theme.warn}; font-weight: 600;
                border-radius: {size // 3}px; padding: 0 {size // 2}px;
            }}
        """)
        ink_icons(self, theme)

    def refresh(self, *, with_notes: bool = False, under_banner: bool = False) -> None:
        """under_banner: there is a message over the plot, which must then stay in sight."""
        self._with_notes, self._under_banner, player = with_notes, under_banner, self._lesson.player
        self.setVisible(player is not None)
        if player is None:
            return
        self.window().installEventFilter(self)
        self._was_cramped = self.is_cramped
        self._detour.setVisible(player.on_detour)
        self._resume.setVisible(player.on_detour)
        forward = next_in_words(self._lesson)
        self._next.setText(forward or "Next")
        self._next.setEnabled(bool(forward))
        self._onward.setText(literal(f"Next lesson: {self._lesson.next_lesson} →"))
        self._onward.setAccessibleName("Next lesson")
        self._onward.setVisible(self._projected and forward == "Next lesson" and not player.on_detour)
        self._position.setText(f"{player.slide.step + 1} / {len(player.lesson.script.steps)}")
        if self.property("fills") != self.fills:
            self.setProperty("fills", self.fills)
            self.style().polish(self)
        self._arrange()

    def _words(self, player: LessonPlayer) -> list[SlideWords]:
        """Those on show, and then those of the step's slides."""
        all_words = [player.words, *player.step_words]
        if not self.fills and player.slide.show in WORDS_ALONE:
            all_words = [replace(words, show="both") for words in all_words]
        if not (self._projected or all_words[0].title):
            all_words[0] = replace(all_words[0], title=escaped(shortened(player.lesson.script.title, 200)))
        if self._with_notes:
            all_words[0] = replace(all_words[0], notes=player.notes)
        title_alone = self.is_cramped or player.on_other_data
        return [SlideWords(all_words[0].title, notes=all_words[0].notes)] if title_alone else all_words

    def _room(self, style: Style, corner: QSize) -> Room:
        size = TYPE_SIZES["title"] * style.scale
        shrinks = _PROJECTED_SHRINKS if self._projected else _SHRINKS
        if not self.fills:
            shared = self.window().height() - (0 if self._projected else _WINDOW_CHROME)
            sizes = [round(size * shrink) for shrink in shrinks]
            return Room(self.width(), round(_MOST_OF_THE_HEIGHT * shared), sizes, style.theme, QSizeF(corner))
        largest = max(size, min(self.width() / 46, self.height() / 24))
        sizes = sorted({round(base * shrink) for base in (largest, size) for shrink in shrinks}, reverse=True)
        return Room(self.width(), self.height() - corner.height(), sizes, style.theme)

    def _arrange(self) -> None:
        player, style = self._lesson.player, self._style
        if player is None or style is None:
            return
        words, *siblings = self._words(player)
        # A picture alone has the whole projector.
        is_bare = not words.title and self._onward.isHidden() and self._detour.isHidden()
        corner = QSize(0, 0) if is_bare else self._controls.sizeHint()
        room = self._room(style, corner + QSize(8, 8 if self.fills else 0))
        self.text.show_words(words, room, siblings)
        if self.fills:
            self.setMinimumHeight(0)
            self.setMaximumHeight(_NO_LIMIT)
            self.text.setGeometry(0, self.height() - room.height, self.width(), room.height)
        else:
            self.setFixedHeight(self.text.needed + 1 if self.text.needed else 0)
            self.text.setGeometry(0, 0, self.width(), self.text.needed)
        inset = round(TYPE_SIZES["title"] * style.scale)
        self._controls.setGeometry(
            self.width() - corner.width() - inset, round(0.4 * inset), corner.width(), corner.height()
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Installed on the window, whose height limits this one's."""
        if event.type() == QEvent.Type.Resize:
            self._arrange()
            if self._lesson.player and self.is_cramped != self._was_cramped:
                self._lesson.player.controller.announce()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """It has the focus on a slide of words alone, where there is no run for the arrow keys to step."""
        if event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Space):
            self._lesson.advance()
        elif event.key() == Qt.Key.Key_Left:
            self._lesson.retreat()
        else:
            super().keyPressEvent(event)


class LessonPane(SlideText):
    """The words of a cramped bar, as a view beside the plot."""

    def __init__(self, lesson: LessonUnderWay, style: Style) -> None:
        super().__init__("Lesson text", lesson.choose)
        self._lesson, self._style = lesson, style

    def restyle(self, style: Style) -> None:
        self._style = style

    def refresh(self) -> None:
        if player := self._lesson.player:
            room = Room(self.width(), self.height(), (TYPE_SIZES["body"], TYPE_SIZES["small"]), self._style.theme)
            self.show_words(replace(player.words, title=""), room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()
