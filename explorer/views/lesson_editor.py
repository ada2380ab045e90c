"""A window for making a lesson without writing TOML."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from explorer.io.lessons.script import Script
from explorer.labs import LAB_TITLES
from explorer.views.controls import box, button, flow, label, named

_FIELDS = (
    ("title", "Heading", ""),
    ("text", "Text", "A few sentences. A name in braces, such as {n}, is filled in from the run."),
    ("ask", "Question", "Optional. The class predicts, and the next step of the run is the answer."),
    ("notes", "Notes", "Optional. Shown only on your own screen."),
)


class LessonEditor(QDialog):
    """commands: the buttons that need the main window, by their text. Closing only hides it, so the draft stays."""

    def __init__(self, parent: QWidget, commands: dict[str, Callable[[], None]]) -> None:
        super().__init__(parent)
        self.script = Script("lesson", "My lesson")
        self._loading = False
        self._title = QLineEdit()
        self._title.textEdited.connect(self._rename)
        self._steps = QListWidget()
        self._steps.currentRowChanged.connect(self._load_step)
        self._fields = {key: QPlainTextEdit(tabChangesFocus=True, placeholderText=hint) for key, _, hint in _FIELDS}
        self._arrangers = [
            button("Move up", partial(self._move, -1)),
            button("Move down", partial(self._move, 1)),
            button("Remove", self._remove),
        ]
        add, *others = (button(text, run) for text, run in commands.items())
        add.setProperty("look", "primary")
        for made in (add, *others, *self._arrangers):
            made.setAutoDefault(False)
        form = QFormLayout(self)
        form.addRow(label("Lesson", "muted"), self._typed(self._title, "Lesson title"))
        form.addRow(label("Steps", "muted"), self._typed(self._steps, "Steps"))
        form.addRow("", flow(*self._arrangers))
        for key, name, _ in _FIELDS:
            self._fields[key].setFixedHeight({"title": 32, "text": 96}.get(key, 52))
            self._fields[key].textChanged.connect(partial(self._write, key))
            form.addRow(label(name, "muted"), self._typed(self._fields[key], name))
        form.addRow(box(add, 0, *others))
        self.setWindowTitle("Your Lesson")
        self.resize(520, 560)
        self.load(self.script)

    @staticmethod
    def _typed(widget: QWidget, name: str) -> QWidget:
        named(widget, name).setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        return widget

    def load(self, script: Script, row: int = 0) -> None:
        self.script = script
        self._title.setText(script.title)
        self._steps.clear()
        self._steps.addItems([self._summary(index) for index in range(len(script.steps))])
        self._steps.setCurrentRow(min(row, len(script.steps) - 1))
        self._load_step(self._steps.currentRow())

    def begin_typing(self) -> None:
        self._fields["text"].setFocus()

    def _summary(self, index: int) -> str:
        step = self.script.steps[index]
        words = " ".join((step.get("title") or step.get("text", "")).split())[:50]
        return f"{index + 1}. {LAB_TITLES[step['lab']]}{' · ' if words else ''}{words}"

    def _load_step(self, row: int) -> None:
        step = self.script.steps[row] if 0 <= row < len(self.script.steps) else {}
        self._loading = True
        for key, field in self._fields.items():
            field.setPlainText((step.get("question", {}) if key == "ask" else step).get(key, ""))
        self._loading = False
        for widget in (*self._fields.values(), *self._arrangers):
            widget.setEnabled(bool(step))

    def _rename(self, title: str) -> None:
        self.script = replace(self.script, title=title)

    def _write(self, key: str) -> None:
        row, steps, text = self._steps.currentRow(), list(self.script.steps), self._fields[key].toPlainText()
        if self._loading or row < 0:
            return
        step = dict(steps[row])
        if key != "ask":
            step[key] = text
        elif text or "reveal" in step:
            step["question"] = step.get("question", {}) | {"ask": text}
        else:
            step.pop("question", None)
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
        self.load(replace(self.script, steps=steps[:row] + steps[row + 1 :]), row)
