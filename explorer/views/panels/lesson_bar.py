"""A lesson's words and question, above the plot."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QPushButton

from explorer.teaching.player import LessonPlayer
from explorer.teaching.staging import Slide
from explorer.views.theme import TYPE_SIZES, Style
from explorer.views.widgets.controls import Growing, Spacer, box, button, flow, icon_button, label, literal

CHOICE_KEYS = "123456"


class LessonBar:
    """on_close: None on the projector, which shows no buttons but the choices, and no notes."""

    def __init__(self, player: Callable[[], LessonPlayer | None], on_close: Callable[[], None] | None) -> None:
        self._player, self._on_laptop = player, on_close is not None
        self._style: Style | None = None
        self._slide: Slide | None = None
        self._heading = label(look="heading")
        self._heading.setMinimumWidth(100)
        self._position = label(look="muted")
        self.text = label(look="words", wrap=True)
        self._prompt, self.verdict = label(look="prompt", wrap=True), label(look="prompt", wrap=True)
        self._notes = label(look="muted", wrap=True)
        self._choices = [
            button(key, partial(self._choose, index), look="choice") for index, key in enumerate(CHOICE_KEYS)
        ]
        self._choice_row = flow(*self._choices)
        self._resume = button("Back to the lesson", partial(self._do, LessonPlayer.resume), look="link")
        self._next = button("Next", partial(self._do, LessonPlayer.advance), "Page Down")
        controls = [
            self._resume,
            icon_button("back", "Previous (Page Up)", partial(self._do, LessonPlayer.retreat)),
            self._next,
        ]
        top = box(
            Growing(self._heading),
            self._position,
            *([*controls, icon_button("close", "Leave the lesson", on_close)] if on_close else ()),
        )
        parts = top, self.verdict, self.text, self._prompt, self._choice_row, self._notes
        self.widget = box(*parts, Spacer(), upright=True, look="lesson", margins=(14, 8), gap=5)
        if on_close is None:
            # Without a parent they would outlive the projector, and keep the whole window alive.
            for control in controls:
                control.setParent(self.widget)
                control.hide()
        self.widget.setAccessibleName("Lesson")
        self.widget.hide()

    @property
    def wants_plot_alone(self) -> bool:
        player = self._player()
        return player is not None and player.on_script and player.slide.alone

    def _do(self, action: Callable[[LessonPlayer], None]) -> None:
        if player := self._player():
            action(player)

    def _choose(self, index: int) -> None:
        self._do(lambda player: player.choose(index))

    def restyle(self, style: Style) -> None:
        if style == self._style:
            return
        self._style, theme = style, style.theme
        small, title = (round(TYPE_SIZES[size] * style.scale) for size in ("body", "title"))
        wash = theme.color("accent", 0.16).name(QColor.NameFormat.HexArgb)
        self.widget.setStyleSheet(f"""
            [look="lesson"] {{ background: {theme.panel}; border-bottom: 1px solid {theme.line}; }}
            QLabel {{ font-size: {title}px; }}
            QLabel[look="muted"] {{ font-size: {small}px; }}
            QLabel[look="heading"] {{ font-weight: 600; color: {theme.accent}; }}
            QLabel[look="prompt"] {{ font-weight: 600; }}
            QLabel[state="good"] {{ color: {theme.good}; }}
            QLabel[state="bad"] {{ color: {theme.bad}; }}
            QPushButton[look="choice"] {{ font-size: {small}px; padding: {small // 4}px {small}px; }}
            QPushButton[state="accent"] {{ background: {wash}; border-color: {theme.accent}; }}
        """)

    def refresh(self, *, presenting: bool = False) -> None:
        player = self._player()
        self.widget.setVisible(player is not None)
        if player is None:
            return
        slide, script, question = player.slide, player.lesson.script, player.slide.question
        if slide is not self._slide:
            # An answer takes at least its question's room, so that the plot holds still while it is revealed.
            self.widget.setMinimumHeight(self.widget.height() if slide.reveals else 0)
            self._slide = slide
        self._heading.setText(slide.title or script.title)
        self._position.setText(
            f"{script.title + ' · ' if self._on_laptop else ''}{slide.step + 1} / {len(script.steps)}"
        )
        _say(self.text, slide.text)
        _say(self._prompt, question.ask if question and not (slide.reveals and slide.text) else "")
        _say(self.verdict, player.verdict)
        _set_state(self.verdict, {True: "good", False: "bad", None: ""}[player.correct])
        asking = question.choices if question and not slide.reveals else ()
        self._choice_row.setVisible(bool(asking))
        for index, choice in enumerate(self._choices):
            choice.setVisible(index < len(asking))
            if index < len(asking):
                choice.setText(literal(f"{ascii_uppercase[index]}.  {asking[index]}"))
                choice.setAccessibleName(asking[index])
                _set_state(choice, "accent" if index == player.choice else "")
        upcoming = player.upcoming
        ahead = (
            ""
            if upcoming is None
            else f"Next: {upcoming.text if upcoming.reveals else upcoming.title or upcoming.text}"
        )
        _say(self._notes, "\n".join(filter(None, (slide.notes, ahead))) if presenting else "")
        if self._on_laptop:
            self._resume.setVisible(not player.on_script)
            self._next.setText("Step" if player.walking else "Reveal" if upcoming and upcoming.reveals else "Next")
            self._next.setEnabled(player.walking or upcoming is not None)


def _say(line: QLabel, text: str) -> None:
    line.setText(text)
    line.setVisible(bool(text))


def _set_state(widget: QLabel | QPushButton, state: str) -> None:
    if widget.property("state") != state:
        widget.setProperty("state", state)
        widget.style().polish(widget)
