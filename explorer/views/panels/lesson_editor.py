"""A window for making a lesson without writing TOML."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from explorer.labs.base.titles import LAB_TITLES
from explorer.model.words import shortened
from explorer.teaching.script import Script, TomlTable
from explorer.views.widgets.controls import Spacer, box, button, label, named

_FIELDS = (
    ("title", "Heading", "Optional. Without one, the lesson’s title is shown."),
    ("text", "Text", "A few sentences. A name in braces, such as {n}, is filled in from the run."),
    ("ask", "Question", "Optional. The class predicts, and the run’s next step shows who was right."),
    ("answer", "Answer", "What to say once that step is shown. It also goes in the answer key."),
    ("notes", "Notes", "Optional. Shown only on your own screen."),
)
# The fields that live in a table inside the step, with that table and their key in it.
_NESTED = {"ask": ("question", "ask"), "answer": ("reveal", "text")}
_LONGEST_COMPLAINT = 400


class LessonEditor(QDialog):
    """commands: the buttons that need the main window, by their text. Closing only hides it, so the draft stays."""

    def __init__(self, parent: QWidget, commands: dict[str, Callable[[], None]]) -> None:
        super().__init__(parent)
        self.script = Script("lesson", "My lesson")
        self._loading = False
        self._title = QLineEdit()
        self._title.textEdited.connect(self._rename)
        self._steps = QListWidget()
        self._steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._steps.currentRowChanged.connect(self._load_step)
        self._fields = {key: QPlainTextEdit(tabChangesFocus=True, placeholderText=hint) for key, _, hint in _FIELDS}
        self._arrangers = [
            button("Move up", partial(self._move, -1)),
            button("Move down", partial(self._move, 1)),
            button("Remove", self._remove),
        ]
        # The steps that were removed, each with its row, the latest last.
        self._removed: list[tuple[int, TomlTable]] = []
        self._undo = button("Undo remove", self._put_back, "Put back the step that was removed last")
        QShortcut(QKeySequence.StandardKey.Undo, self, self._put_back)
        self._problem = named(label(wrap=True), "Lesson problem")
        self._problem.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._banner = box(self._problem, look="banner", margins=(8, 6))
        add, *others = (button(text, run) for text, run in commands.items())
        add.setProperty("look", "primary")
        for made in (add, *others, *self._arrangers, self._undo):
            made.setAutoDefault(False)
        form = QFormLayout(self)
        form.setContentsMargins(12, 12, 12, 12)
        form.addRow(label("Lesson", "muted"), self._typed(self._title, "Lesson title"))
        form.addRow(label("Steps", "muted"), self._typed(self._steps, "Steps"))
        form.addRow("", box(*self._arrangers, self._undo, Spacer(), gap=6))
        for key, name, _ in _FIELDS:
            self._fields[key].setFixedHeight({"title": 28, "text": 76}.get(key, 46))
            self._fields[key].textChanged.connect(partial(self._write, key))
            form.addRow(label(name, "muted"), self._typed(self._fields[key], name))
        form.addRow(self._banner)
        form.addRow(box(add, Spacer(), *others))
        self.setWindowTitle("Your Lesson")
        self.resize(520, 580)
        self.begin(self.script)

    @staticmethod
    def _typed(widget: QWidget, name: str) -> QWidget:
        named(widget, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return widget

    def begin(self, script: Script) -> None:
        """Start on another lesson."""
        self._removed.clear()
        self.complain("")
        self.load(script)

    def complain(self, message: str) -> None:
        self._problem.setText(shortened(message, _LONGEST_COMPLAINT))
        self._banner.setVisible(bool(message))
        if message:
            self.show()

    def load(self, script: Script, row: int = 0) -> None:
        self.script = script
        self._undo.setEnabled(bool(self._removed))
        self._title.setText(script.title)
        self._steps.clear()
        self._steps.addItems([self._summary(index) for index in range(len(script.steps))])
        self._steps.setCurrentRow(min(row, len(script.steps) - 1))
        self._load_step(self._steps.currentRow())

    def begin_typing(self) -> None:
        self._fields["text"].setFocus()

    def _summary(self, index: int) -> str:
        step = self.script.steps[index]
        words = " ".join((step.get("title") or step.get("text", "")).split())
        return f"{index + 1}. {LAB_TITLES[step['lab']]}{' · ' if words else ''}{words}"

    def _load_step(self, row: int) -> None:
        step = self.script.steps[row] if 0 <= row < len(self.script.steps) else {}
        self._loading = True
        for key, field in self._fields.items():
            table, name = _NESTED.get(key, ("", key))
            field.setPlainText((step.get(table, {}) if table else step).get(name, ""))
        self._loading = False
        for widget in (*self._fields.values(), *self._arrangers):
            widget.setEnabled(bool(step))
        self._fields["answer"].setEnabled("question" in step)

    def _rename(self, title: str) -> None:
        self.script = replace(self.script, title=title)

    def _write(self, key: str) -> None:
        row, steps, text = self._steps.currentRow(), list(self.script.steps), self._fields[key].toPlainText()
        if self._loading or row < 0:
            return
        step = dict(steps[row])
        if key in _NESTED:
            table, name = _NESTED[key]
            step[table] = step.get(table, {}) | {name: text}
        else:
            step[key] = text
        if step.get("reveal") == {"text": ""}:
            del step["reveal"]
        if key in _NESTED and "reveal" not in step and not step["question"].get("ask"):
            del step["question"]
        self._fields["answer"].setEnabled("question" in step)
        steps[row] = step
        self.script = replace(self.script, steps=tuple(steps))
        self._steps.item(row).setText(self._summary(row))

    def _move(self, offset: int) -> None:
        row, steps = self._steps.currentRow(), list(self.script.steps)
        if 0 <= row + offset < len(steps):
            steps.insert(row + offset, steps.pop(row))
            self.load(replace(self.script, steps=tuple(steps)), row + offset)

    def _remove(self) -> None:
        row, steps = self._steps.currentRow(), self.script.steps
        self._removed.append((row, steps[row]))
        self.load(replace(self.script, steps=steps[:row] + steps[row + 1 :]), row)
        # In a text field, Ctrl+Z would be the field's own.
        self._steps.setFocus()

    def _put_back(self) -> None:
        if self._removed:
            (row, step), steps = self._removed.pop(), self.script.steps
            self.load(replace(self.script, steps=(*steps[:row], step, *steps[row:])), row)
