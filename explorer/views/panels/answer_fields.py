"""The blanks of a question, to fill in by typing or clicking."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QPushButton, QWidget

from explorer.core.errors import InputError
from explorer.model.words import shortened
from explorer.teaching.practice.marking import read_names, read_number
from explorer.teaching.practice.problem import Blank, Choice, Number, Question, Value
from explorer.views.widgets.controls import button, column_in, flow, label, named
from explorer.views.widgets.focus import say

# More fields than this do not fit side by side, so they go one under another.
_MOST_ACROSS = 3


def set_state(widget: QWidget, state: str) -> None:
    """The page's stylesheet colors "good" and "bad"."""
    if widget.property("state") != state:
        widget.setProperty("state", state)
        widget.style().polish(widget)


def _chips(blank: Blank, options: Sequence[str], on_click: Callable[[int], None]) -> list[QPushButton]:
    chips = [button(shortened(text), partial(on_click, index), look="chip") for index, text in enumerate(options)]
    for chip, text in zip(chips, options, strict=True):
        chip.setAccessibleName(f"{blank.label} {text}")
        chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return chips


def _line(blank: Blank) -> QLineEdit:
    line = named(QLineEdit(), blank.label)
    line.setMinimumWidth(56)
    return line


class Entry(QFrame):
    """One blank. on_edit is called whenever the student changes it."""

    def __init__(self, on_edit: Callable[[], None]) -> None:
        super().__init__()
        self._on_edit = on_edit
        self._marked: list[QWidget] = []

    def value(self, expected: Value) -> Value | None:
        """None while it is empty. expected: settles how to read a number that has two readings."""
        raise NotImplementedError

    def pick(self, row: int) -> None:
        """A point was clicked on the plot."""
        self.setFocus()

    def show_mark(self, right: bool | None) -> None:
        for widget in self._marked:
            set_state(widget, {True: "good", False: "bad", None: ""}[right])
        self.setAccessibleDescription({True: "right", False: "wrong", None: ""}[right])

    def _edited(self) -> None:
        self.show_mark(None)
        self._on_edit()


class NumberEntry(Entry):
    def __init__(self, blank: Blank, on_edit: Callable[[], None]) -> None:
        super().__init__(on_edit)
        self._line = _line(blank)
        self._line.setMaximumWidth(140)
        self._line.textEdited.connect(self._edited)
        self._marked = [self._line]
        self.setFocusProxy(self._line)
        column_in(self).addWidget(self._line)

    def value(self, expected: Value) -> Value | None:
        return read_number(self._line.text(), expected) if self._line.text().strip() else None


class ChoiceEntry(Entry):
    """Typing an option, or its first letters, chooses it, and so do the arrow keys."""

    def __init__(self, blank: Blank, options: Sequence[str], on_edit: Callable[[], None]) -> None:
        super().__init__(on_edit)
        named(self, blank.label, look="choices")
        self._options, self._typed = options, ""
        self.chosen: int | None = None
        self._chips = _chips(blank, options, self._choose)
        self._marked = [*self._chips]
        column_in(self).addWidget(flow(*self._chips, gap=3))
        self.setMinimumWidth(min(200, sum(chip.sizeHint().width() + 3 for chip in self._chips)))

    def value(self, expected: Value) -> Value | None:
        return self.chosen

    def _choose(self, index: int) -> None:
        self.chosen = index
        for place, chip in enumerate(self._chips):
            chip.setChecked(place == index)
        say(self, self._options[index])
        self._edited()

    def _in_turn(self) -> list[int]:
        """The options from the one after the chosen, round to the chosen."""
        first = 0 if self.chosen is None else self.chosen + 1
        return [(first + offset) % len(self._options) for offset in range(len(self._options))]

    def pick(self, row: int) -> None:
        self._choose(self._in_turn()[0])

    def _starting_with(self, text: str) -> list[int]:
        return [index for index in self._in_turn() if self._options[index].casefold().startswith(text)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        letter, order = event.text().strip().casefold(), self._in_turn()
        longer = self._typed + letter
        self._typed = longer if letter and self._starting_with(longer) else letter
        if letter and (matching := self._starting_with(self._typed)):
            self._choose(matching[0])
        elif event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Space):
            self._choose(order[0])
        elif event.key() == Qt.Key.Key_Left:
            self._choose(order[len(order) - 2])
        else:
            super().keyPressEvent(event)


class SubsetEntry(Entry):
    """The names can be typed or clicked, and each way shows in the other."""

    def __init__(self, blank: Blank, names: Sequence[str], on_edit: Callable[[], None]) -> None:
        super().__init__(on_edit)
        self._names = names
        self.chosen: frozenset[int] = frozenset()
        self._fault: InputError | None = None
        self._line, self._chips = _line(blank), _chips(blank, names, self.pick)
        self._line.setPlaceholderText("Type or click the points")
        self._line.textEdited.connect(self._read)
        self._marked = [self._line]
        self.setFocusProxy(self._line)
        layout = column_in(self)
        layout.setSpacing(4)
        layout.addWidget(self._line)
        layout.addWidget(flow(*self._chips, gap=3))

    def value(self, expected: Value) -> Value | None:
        if self._fault:
            raise InputError(str(self._fault))
        return self.chosen or (frozenset() if self._line.text().strip() else None)

    def pick(self, row: int) -> None:
        self._choose(self.chosen ^ {row})
        self._line.setText(", ".join(self._names[index] for index in sorted(self.chosen)))

    def _read(self, text: str) -> None:
        try:
            self._choose(read_names(text, self._names))
        except InputError as error:
            self._fault = error

    def _choose(self, chosen: frozenset[int]) -> None:
        self.chosen, self._fault = chosen, None
        for index, chip in enumerate(self._chips):
            chip.setChecked(index in chosen)
        self._edited()


def _entry(blank: Blank, on_edit: Callable[[], None]) -> Entry:
    if isinstance(blank.field, Number):
        return NumberEntry(blank, on_edit)
    kind = ChoiceEntry if isinstance(blank.field, Choice) else SubsetEntry
    return kind(blank, blank.field.options, on_edit)


class AnswerFields(QWidget):
    """It is built from the question alone. entries: one for each blank."""

    def __init__(self, question: Question, on_edit: Callable[[], None]) -> None:
        super().__init__()
        self._question = question
        self.entries = [_entry(blank, on_edit) for blank in question.blanks]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(8)
        if len(question.rows) == 1 or len(question.fields) > _MOST_ACROSS:
            self._lay_down(grid)
        else:
            self._lay_across(grid)

    def _lay_down(self, grid: QGridLayout) -> None:
        entries = iter(self.entries)
        for name in self._question.rows:
            if name:
                grid.addWidget(label(shortened(name, 28)), grid.rowCount(), 0, 1, 2)
            for field in self._question.fields:
                line = grid.rowCount()
                grid.addWidget(label(shortened(field.title, 28), "muted"), line, 0)
                grid.addWidget(next(entries), line, 1)
        grid.setColumnStretch(1, 1)

    def _lay_across(self, grid: QGridLayout) -> None:
        fields, entries = self._question.fields, iter(self.entries)
        for column, field in enumerate(fields, 1):
            grid.addWidget(label(shortened(field.title, 36), "muted", wrap=True), 0, column)
            grid.setColumnStretch(column, 1 if isinstance(field, Number) or len(fields) == 1 else 0)
        for line, name in enumerate(self._question.rows, 1):
            grid.addWidget(label(shortened(name, 14)), line, 0)
            for column in range(len(fields)):
                grid.addWidget(next(entries), line, column + 1)

    def pick(self, row: int) -> Entry | None:
        """Answer by a click on a point. Returns the blank that took it."""
        if self._question.by_point:
            entry: Entry | None = self.entries[row * len(self._question.fields)]
        else:
            entry = next((entry for entry in self.entries if isinstance(entry, SubsetEntry)), None)
        if entry:
            entry.pick(row)
        return entry

    def picked(self) -> dict[int, int]:
        """For the plot: each point that has a choice, and the index of that, which is 0 for one in a subset."""
        picked: dict[int, int] = {}
        for index, entry in enumerate(self.entries):
            if isinstance(entry, SubsetEntry):
                picked |= dict.fromkeys(entry.chosen, 0)
            elif isinstance(entry, ChoiceEntry) and self._question.by_point and entry.chosen is not None:
                picked[index // len(self._question.fields)] = entry.chosen
        return picked
