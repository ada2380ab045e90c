"""The page on which a problem is worked. It takes the labs' place, since they would show the answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from explorer.controller.controller import Controller
from explorer.controller.figure_controller import FigureController
from explorer.model.document import Document
from explorer.model.frame import Figure, Frame, Page, Plot, Split, side_of, stage_of
from explorer.model.marks import Markers
from explorer.teaching.practice.attempt import Attempt, Tally
from explorer.teaching.practice.problem import Choice
from explorer.teaching.sketch import Sketch
from explorer.views.panels.question_panel import QuestionPanel
from explorer.views.plot.canvas import Canvas
from explorer.views.plot.scrolling_canvas import ScrollingCanvas
from explorer.views.theme import Style, Theme
from explorer.views.widgets.controls import Growing, Spacer, box, button, column_in, label

_ROOMY_WIDTH, _ROOMY_SCALE = 1300, 7 / 6
_LINE_HEIGHT, _WIDEST_TEXT = 120, 500


def _stylesheet(theme: Theme) -> str:
    states = []
    for state in ("good", "bad"):
        color, wash = getattr(theme, state), theme.css(state, 0.12)
        states.append(f"""
            QLabel[state="{state}"] {{ color: {color}; font-weight: 600; }}
            QLineEdit[state="{state}"] {{ border-color: {color}; background: {wash}; }}
            QPushButton[state="{state}"]:checked {{ border-color: {color}; background: {wash}; color: {color}; }}
        """)
    return f"""
        QuestionPanel {{ border-top: none; border-left: 1px solid {theme.line}; }}
        [look="choices"] {{ border: 1px solid transparent; border-radius: 12px; }}
        [look="choices"]:focus {{ border-color: {theme.text}; }}
        QLineEdit[state="bad"], QPushButton[state="bad"]:checked {{ border-style: dashed; }}
        {"".join(states)}
    """


class PracticePage(QWidget):
    """choices: the controls that choose an exercise. on_finish: the student goes on from the last question."""

    def __init__(
        self,
        controller: Controller,
        theme: Theme,
        tally: Tally,
        choices: QWidget,
        on_finish: Callable[[], None],
        on_leave: Callable[[], None],
    ) -> None:
        super().__init__()
        self._tally, self._choices, self._on_leave = tally, choices, on_leave
        self._attempt: Attempt | None = None
        self._onward = ""
        self._shown: object = None
        self._style = Style(theme)
        self.question = QuestionPanel(self.refresh, on_finish)
        self.figures = FigureController(controller.document, controller.runner, self.question.pick)
        self.text = ScrollingCanvas(Canvas(self.figures, stage_of, self._style, "Problem"))
        self.plot = Canvas(self.figures, side_of, self._style, "Plot of the problem")
        self.figures.on_motion += [self.text.canvas.redraw, self.plot.redraw]
        self._heading, self.score = label(look="heading"), label(look="muted")
        self._tabs = [
            button("The problem", partial(self._show_working, False), look="mode"),
            button("Worked step", partial(self._show_working, True), "Opens after a try", "mode"),
        ]
        self._figures = box(Growing(self.text), Growing(self.plot), gap=0)
        self._arrange()
        self.setStyleSheet(_stylesheet(theme))

    def _arrange(self) -> None:
        leave = button("Back to the labs", self._on_leave, "Esc")
        top = box(self._heading, self._choices, Spacer(), leave, look="header", margins=(10, 5))
        tabs = box(*self._tabs, Spacer(), self.score, look="modes", margins=(10, 0), gap=0)
        left = box(tabs, Growing(self._figures), upright=True, gap=0)
        layout = column_in(self)
        layout.addWidget(top)
        layout.addWidget(box(Growing(left), self.question, gap=0), 1)

    def begin(self, attempt: Attempt, *, is_turn: bool) -> None:
        self._attempt, self._onward = attempt, "Next step" if is_turn else "New problem"
        self._heading.setText(f"Your turn: {attempt.problem.statement.title}" if is_turn else "Exercise")
        self._choices.setVisible(not is_turn)
        self.refresh()

    def _show_working(self, shown: bool) -> None:
        assert self._attempt
        self._attempt.show_working(shown)
        self.refresh()

    def refresh(self) -> None:
        if (attempt := self._attempt) is None:
            return
        self.question.show_attempt(attempt, self._onward)
        self.score.setText(self._tally.words)
        self._tabs[0].setChecked(not attempt.shows_working)
        self._tabs[1].setChecked(attempt.shows_working)
        self._tabs[1].setEnabled(attempt.has_tried)
        sketch = attempt.sketch()
        data = attempt.problem.statement.data
        document = Document(data) if data else self.figures.document
        self.figures.show(
            document, Frame(self._words(attempt), "", chart=self._with_answers(sketch) if sketch else None)
        )
        self._place_plot(sketch)
        self.text.refresh()
        self.plot.refresh()
        if self._shown != (attempt.task, attempt.shows_working):
            self._shown = attempt.task, attempt.shows_working
            self.text.stay_at_end(False)

    def _words(self, attempt: Attempt) -> Figure:
        givens, sketch = attempt.problem.statement.blocks, attempt.sketch()
        if self.width() >= _ROOMY_WIDTH and (sketch is None or sketch.is_line):
            return Split("row", [Page(givens), Page(attempt.notes())])
        return Page(attempt.notes() if attempt.shows_working else [*givens, *attempt.notes()])

    def _with_answers(self, sketch: Sketch) -> Plot:
        """The student's own choices show on the points."""
        assert self._attempt
        plot, picked, field = sketch.plot(), self.question.fields.picked(), self._attempt.task.question.fields[0]
        if self._attempt.is_closed or not picked:
            return plot
        spots = sketch.data.plane[list(picked)]
        if isinstance(field, Choice):
            texts = [field.options[index][0] for index in picked.values()]
            inks = [
                int(text) - 1 if text.isdigit() else index for text, index in zip(texts, picked.values(), strict=True)
            ]
            return replace(plot, marks=[*plot.marks, Markers(spots, inks, radius=8.5, texts=texts)])
        return replace(plot, marks=[*plot.marks, Markers(spots, "accent", radius=8.5)])

    def _place_plot(self, sketch: Sketch | None) -> None:
        layout, is_line = self._figures.layout(), sketch is not None and sketch.is_line
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(QBoxLayout.Direction.BottomToTop if is_line else QBoxLayout.Direction.LeftToRight)
        self.plot.setMaximumHeight(round(_LINE_HEIGHT * self._style.scale) if is_line else self.maximumHeight())
        is_beside = sketch is not None and not is_line
        self.text.setMaximumWidth(_WIDEST_TEXT if is_beside else self.maximumWidth())
        self.plot.setVisible(sketch is not None)

    def restyle(self, theme: Theme) -> None:
        style = Style(theme, _ROOMY_SCALE if self.width() >= _ROOMY_WIDTH else 1.0)
        if theme is not self._style.theme:
            self.setStyleSheet(_stylesheet(theme))
        self._style = style
        self.text.restyle(style)
        self.plot.restyle(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.question.setFixedWidth(max(320, min(round(0.32 * self.width()), 520)))
        self.restyle(self._style.theme)
        self.refresh()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.question.focus_first()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # The labs' plain keys, such as → and the tools' letters, must not work behind the page.
            commands = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            if not event.modifiers() & commands and not Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat():
            self.question.go_on()
        elif event.key() == Qt.Key.Key_Escape:
            self._on_leave()
