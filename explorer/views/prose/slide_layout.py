"""Where a slide's heading, text, question and choices go."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from explorer.model.marks import Ink
from explorer.teaching.script import WORDS_ALONE
from explorer.teaching.slide_words import SlideWords
from explorer.views.pens import pen
from explorer.views.prose.laid_out import LaidOut, placed, stacked
from explorer.views.prose.markdown_layout import Lettering, lay_markdown
from explorer.views.targets import Target
from explorer.views.theme import Theme

# In ems. From this width, the question stands beside the text.
_TWO_COLUMNS = 44
_GUTTER = 1.6
_LONGEST_LINE = 40
_VERDICT_INKS: dict[bool | None, Ink] = {True: "good", False: "bad", None: "text"}


def _column(parts: Sequence[LaidOut], gap: float) -> LaidOut:
    return stacked((part for part in parts if part.height), gap)


def _choice_frame(size: QSizeF, ink: Ink | None, lettering: Lettering) -> LaidOut:
    theme = lettering.theme

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.setPen(pen(theme.color(ink or "faint"), max(1, lettering.size / (10 if ink else 20))))
        painter.setBrush(theme.color(ink, 0.14) if ink else theme.color("paper"))
        corner = 0.4 * lettering.size
        painter.drawRoundedRect(QRectF(x + 1, y + 1, size.width() - 2, size.height() - 2), corner, corner)

    return LaidOut(size.width(), size.height(), draw, lambda: [Target(QRectF(QPointF(), size))])


def _choice_ink(words: SlideWords, index: int) -> Ink | None:
    if index == words.right:
        return "good"
    if index == words.chosen:
        return "accent" if words.right is None else "bad"
    return None


def _choices(words: SlideWords, width: float, lettering: Lettering) -> LaidOut:
    em = lettering.size
    texts = [lay_markdown(choice, width - 2.6 * em, lettering, inline=True) for choice in words.choices]
    # Those of one line are equally high, though one of them has a fraction.
    least = max((text.height for text in texts if text.height < 2.2 * em), default=0)
    parts: list[tuple[LaidOut, float, float]] = []
    left = top = bottom = 0.0
    for index, text in enumerate(texts):
        size = QSizeF(text.width + 2.6 * em, max(text.height, least, 1.2 * em) + 0.55 * em)
        letter = lay_markdown(ascii_uppercase[index], width, replace(lettering, bold=True), inline=True)
        inside = [(box, x * em, (size.height() - box.height) / 2) for box, x in ((letter, 0.65), (text, 1.85))]
        frame = _choice_frame(size, _choice_ink(words, index), lettering)
        if left and left + size.width() > width:
            left, top = 0.0, bottom + 0.3 * em
        parts.append((placed([(frame, 0, 0), *inside]), left, top))
        left, bottom = left + size.width() + 0.45 * em, max(bottom, top + size.height())
    return placed(parts)


def _question(words: SlideWords, width: float, lettering: Lettering) -> LaidOut:
    ask = lay_markdown(words.ask, width, replace(lettering, bold=True), inline=True)
    return _column([ask, _choices(words, width, replace(lettering, centered=False))], 0.4 * lettering.size)


def _statement(words: SlideWords, width: float, lettering: Lettering) -> LaidOut:
    color = lettering.theme.color(_VERDICT_INKS[words.correct])
    verdict = lay_markdown(words.verdict, width, replace(lettering, color=color, bold=True), inline=True)
    return _column([verdict, lay_markdown(words.text, width, lettering)], 0.2 * lettering.size)


def _body(words: SlideWords, width: float, lettering: Lettering) -> LaidOut:
    em, alone = lettering.size, words.show in WORDS_ALONE
    in_one_column = alone or not words.ask or width < _TWO_COLUMNS * em
    question_first = words.question_first or (in_one_column and words.reveals)
    first, second = (_question, _statement) if question_first else (_statement, _question)
    if in_one_column:
        return _column([first(words, width, lettering), second(words, width, lettering)], (1 if alone else 0.4) * em)
    narrow = 0.43 * width
    left = narrow if question_first else width - narrow - _GUTTER * em
    beside = left + _GUTTER * em
    return placed([(first(words, left, lettering), 0, 0), (second(words, width - beside, lettering), beside, 0)])


def lay_slide(words: SlideWords, width: float, size: int, theme: Theme, corner: QSizeF) -> LaidOut:
    """Its targets are the choices. size: of the text, in pixels. corner: room left free at the top right."""
    is_title, alone = words.show == "title", words.show in WORDS_ALONE
    lettering = Lettering(size, theme.color("muted" if words.stale else "text"), theme, centered=is_title)
    larger = 2 if is_title else 1.35 if alone else 1
    heading_type = replace(lettering, size=round(larger * size), color=theme.color("accent"), bold=True)
    line = min(width, _LONGEST_LINE * size) if alone else width
    heading = lay_markdown(words.title, line - corner.width(), heading_type, inline=True)
    row = LaidOut(0, corner.height(), lambda *_: None)
    top = placed([(row, 0, 0), (heading, 0, max(0, corner.height() - heading.height) / 2)])
    premise = lay_markdown(words.premise, line, lettering)
    notes = lay_markdown(words.notes, line, Lettering(max(12, round(0.75 * size)), theme.color("muted"), theme))
    whole = _column([top, premise, _body(words, line, lettering), notes], (0.8 if alone else 0.25) * size)
    return placed([(whole, (width - line) / 2, 0)])
