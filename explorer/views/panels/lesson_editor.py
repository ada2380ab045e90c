"""The panel for making a lesson without writing TOML."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPlainTextEdit, QWidget

from explorer.labs.base.titles import LAB_TITLES
from explorer.model.words import shortened
from explorer.teaching.draft import Draft, value_at
from explorer.teaching.previews import Preview
from explorer.teaching.script import Script, TomlTable
from explorer.teaching.templates import request_for
from explorer.views.panels.lesson_step_form import StepCommands, StepForm, TextField
from explorer.views.widgets.controls import (
    Growing,
    Spacer,
    box,
    button,
    column_in,
    icon_button,
    label,
    literal,
    named,
    scroller,
)
from explorer.views.widgets.dragged_list import DraggedList

_LONGEST_COMPLAINT = 300
_WIDTH, _LEAST_WIDTH = 400, 350


@dataclass(frozen=True)
class EditorCommands:
    """What needs the main window. The two about views are told whether the answer's is meant.

    changed: the draft, the step or the tab has changed.
    """

    changed: Callable[[], None]
    add_view: Callable[[], None]
    show_view: Callable[[bool], None]
    replace_view: Callable[[bool], None]
    new: Callable[[], None]
    try_out: Callable[[], None]
    save: Callable[[], None]
    close: Callable[[], None]


def _summary(number: int, step: TomlTable) -> str:
    kind = {"title": "Title", "text": "Text"}.get(step.get("show", "")) or LAB_TITLES.get(
        step.get("lab", ""), "Picture"
    )
    words = step.get("title") or step.get("text") or value_at(step, ("question", "ask")) or ""
    parts = kind, "question" if "question" in step else "", " ".join(words[:200].split())
    return f"{number}. {' · '.join(filter(None, parts))}"


class LessonEditor(QFrame):
    """Closing only hides it, so the draft stays. page: the title of the tab on show."""

    def __init__(self, commands: EditorCommands) -> None:
        super().__init__()
        self.draft, self.page = Draft(Script("lesson", "My lesson")), "Slide"
        self._commands, self._preview, self._complaint = commands, Preview(), ""
        self._form = StepForm(StepCommands(self._change_step, commands.show_view, commands.replace_view))
        self._typing_in: TextField = self._form.text
        body = box(
            self._heading(),
            self._list(),
            self._tab_row(),
            self._page_stack(),
            Spacer(),
            upright=True,
            margins=(10, 6),
            gap=6,
        )
        self._scroller = scroller(body)
        self._problem = named(label(wrap=True), "Lesson problem")
        self._problem.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._banner = box(self._problem, look="banner", margins=(10, 5))
        self._finishing = button("Try it", commands.try_out), button("Save…", commands.save)
        layout = column_in(self)
        layout.setContentsMargins(1, 0, 0, 0)
        layout.addWidget(self._scroller, 1)
        layout.addWidget(self._banner)
        layout.addWidget(box(button("New", commands.new), Spacer(), *self._finishing, look="bottom", margins=(10, 5)))
        self.setAccessibleName("Lesson editor")
        self.setStyleSheet("LessonEditor { border-top: none; border-left: 1px solid palette(mid); }")
        self.setMinimumWidth(_LEAST_WIDTH)
        # After a click on a button, Undo must still be the lesson's.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for widget in (self, *self.findChildren(QWidget)):
            widget.installEventFilter(self)
        self.refresh()

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 200)

    def _heading(self) -> QWidget:
        self._title = QLineEdit(placeholderText="The lesson’s title")
        named(self._title, "Lesson title")
        self._title.textEdited.connect(lambda text: self._describe("title", replace(self.script, title=text)))
        self._undo = icon_button("undo", "Undo in the lesson", partial(self._do, Draft.undo))
        self._redo = icon_button("redo", "Redo in the lesson", partial(self._do, Draft.redo))
        close = icon_button("close", "Close the editor", self._commands.close)
        self._about = QLineEdit(placeholderText="What it is about, for its web page (optional)")
        named(self._about, "About")
        self._about.textEdited.connect(lambda text: self._describe("about", replace(self.script, about=text)))
        return box(box(Growing(self._title), self._undo, self._redo, close, gap=2), self._about, upright=True, gap=4)

    def _list(self) -> QWidget:
        self._steps = DraggedList()
        named(self._steps, "Steps", "Drag a step to move it, or press Alt+↑ or Alt+↓")
        self._steps.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._steps.setFixedHeight(124)
        self._steps.currentRowChanged.connect(self._select)
        self._steps.dragged_to.connect(lambda row: self._do(Draft.move_step, row, "drag"))
        self._steps.dropped.connect(lambda: self.draft.end_gesture())
        self._remove = button("Remove", partial(self._do, Draft.remove_step))
        adders = [
            button("Add this view", self._commands.add_view, "As a step after the selected one (Ctrl+L)"),
            button("Add text", partial(self.add_step, {"show": "text"}), "A step of text alone"),
            button("Add title", partial(self.add_step, {"show": "title"}), "A title page"),
        ]
        buttons = box(*adders, Spacer(), self._remove, gap=4)
        buttons.setStyleSheet("QPushButton { padding: 4px 6px; }")
        return box(self._steps, buttons, upright=True, gap=4)

    def _tab_row(self) -> QWidget:
        self._tabs = {
            title: button(title, partial(self._turn_to, title), look="small tab") for title in self._form.pages
        }
        for title, tab in self._tabs.items():
            tab.setAccessibleName(f"{title} tab")
        self._facts = QMenu(self)
        self._facts.aboutToShow.connect(self._list_facts)
        fact = button(
            "Insert fact…",
            lambda: self._facts.popup(fact.mapToGlobal(fact.rect().bottomLeft())),
            "A number from the run, kept up to date",
            "link",
        )
        formula = button("Formula", self._insert_formula, r"Begin LaTeX, such as \sum_{i=1}^{n} x_i", "link")
        self._tab_bar = box(*self._tabs.values(), Spacer(), fact, formula, gap=2)
        return self._tab_bar

    def _page_stack(self) -> QWidget:
        self._hint = label("Set up the plot as the class should see it, and add it as a step.", "muted", wrap=True)
        return box(self._hint, *self._form.pages.values(), upright=True, gap=0)

    # Changes

    @property
    def script(self) -> Script:
        return self.draft.script

    def begin(self, script: Script) -> None:
        """Start on another lesson."""
        self.draft, self._preview, self._complaint = Draft(script), Preview(), ""
        self._turn_to("Slide")

    def add_step(self, step: TomlTable) -> None:
        self.draft.add_step(step)
        self._turn_to("Slide")
        self._form.text.setFocus()
        self._scroller.ensureWidgetVisible(self._form.text)

    def _do(self, change: Callable[..., None], *arguments: object) -> None:
        before = self.script, self.draft.row
        change(self.draft, *arguments)
        if self.script is not before[0] or self.draft.row != before[1]:
            self.changed()

    def changed(self) -> None:
        self._complaint = ""
        self.refresh()
        self._commands.changed()

    def _describe(self, field: str, script: Script) -> None:
        self._do(Draft.change, script, self.draft.row, field)

    def _change_step(self, step: TomlTable, gesture: Hashable) -> None:
        self._do(Draft.replace_step, step, gesture)

    def _select(self, row: int) -> None:
        self._do(Draft.select, row)
        self._commands.show_view(False)

    def _turn_to(self, page: str) -> None:
        self.page = page
        fields: dict[str, TextField] = {"Question": self._form.ask, "Answer": self._form.answer}
        self._typing_in = fields.get(page, self._form.text)
        self.changed()

    # Facts and formulas

    def _list_facts(self) -> None:
        for submenu in self._facts.findChildren(QMenu):
            submenu.deleteLater()
        self._facts.clear()
        facts, menus = self._preview.facts, {"": self._facts}
        entries = facts[-1 if self._form.texts[self._typing_in] else 0] if facts else ()
        for entry in sorted(entries, key=lambda entry: entry.group):
            if entry.group not in menus:
                menus[entry.group] = self._facts.addMenu(entry.group)
            text = literal(f"{entry.name} = {shortened(entry.value, 40)}")
            menus[entry.group].addAction(text, partial(self._insert_fact, entry.name))

    def _insert(self, text: str, back: int = 0) -> None:
        """back: how far before its end to leave the cursor."""
        field = self._typing_in
        self.draft.end_gesture()
        if isinstance(field, QLineEdit):
            field.insert(text)
            field.cursorBackward(False, back)
        else:
            field.insertPlainText(text)
            for _ in range(back):
                field.moveCursor(field.textCursor().MoveOperation.Left)
        field.setFocus()

    def _insert_fact(self, name: str) -> None:
        field = self._typing_in
        if isinstance(field, QLineEdit):
            text, position = field.text(), field.cursorPosition()
        else:
            text, position = field.toPlainText(), field.textCursor().position()
        self._insert(request_for(name, text, position))

    def _insert_formula(self) -> None:
        self._insert("$$", back=1)

    # Showing

    def show_preview(self, preview: Preview) -> None:
        self._preview = preview
        self.refresh()

    def complain(self, message: str) -> None:
        """It stays until the draft is changed."""
        self._complaint = message
        self.refresh()

    def refresh(self) -> None:
        draft, script = self.draft, self.script
        if self.page == "Answer" and "question" not in draft.step:
            self.page, self._typing_in = "Slide", self._form.text
        for field, text in ((self._title, script.title), (self._about, script.about)):
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)
        self._steps.show_rows([_summary(number, step) for number, step in enumerate(script.steps, 1)], draft.row)
        self._undo.setEnabled(draft.can_undo)
        self._redo.setEnabled(draft.can_redo)
        for widget in (self._remove, *self._finishing):
            widget.setEnabled(bool(script.steps))
        self._hint.setVisible(not script.steps)
        self._tab_bar.setVisible(bool(script.steps))
        self._tabs["Answer"].setEnabled("question" in draft.step)
        for title, page in self._form.pages.items():
            page.setVisible(title == self.page and bool(script.steps))
            self._tabs[title].setChecked(title == self.page)
        self._form.load(draft.step, self._preview)
        problem = self._complaint or "\n".join(self._preview.problems[:2] if script.steps else ())
        self._problem.setText(shortened(problem, _LONGEST_COMPLAINT))
        self._banner.setVisible(bool(problem))

    # Keys

    def _command_for(self, watched: QObject, key: QKeyEvent) -> Callable[[], None] | None:
        if key.matches(QKeySequence.StandardKey.Undo):
            return partial(self._do, Draft.undo)
        if key.matches(QKeySequence.StandardKey.Redo):
            return partial(self._do, Draft.redo)
        if key.matches(QKeySequence.StandardKey.Save):
            return self._commands.save
        if watched is self._steps and key.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            return partial(self._do, Draft.remove_step)
        offset = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(key.key()))
        if offset and key.modifiers() & Qt.KeyboardModifier.AltModifier:
            return partial(self._do, Draft.move_step, self.draft.row + offset)
        return None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Inside the editor, Undo and Save are the lesson's, and neither a field's own nor the window's."""
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, QLineEdit | QPlainTextEdit):
            self._typing_in = watched if watched in self._form.texts else self._typing_in
        elif isinstance(event, QKeyEvent) and (command := self._command_for(watched, event)):
            if event.type() == QEvent.Type.KeyPress:
                command()
            event.accept()
            return True
        return False
