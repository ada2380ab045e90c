"""The fields of one step of a lesson: its slide, its question and its answer."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from string import ascii_uppercase
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from explorer.model.words import shortened
from explorer.teaching.draft import (
    KeyPath,
    limit_as_text,
    limit_from_text,
    question_kind,
    value_at,
    with_answer_by,
    with_question_kind,
    with_value,
    with_view,
)
from explorer.teaching.previews import Preview
from explorer.teaching.script import MOST_CHOICES, SHOWS, TESTS, VIEW_KEYS, WORDS_ALONE, TomlTable
from explorer.views.widgets.controls import Dropdown, Growing, Spacer, box, button, icon_button, label, named

_KINDS = {
    "none": "No question",
    "choices": "Choose an answer",
    "spot": "Click where a marker will go",
    "pair": "Click the two that will merge",
    "aloud": "Predict aloud",
}
_JUDGES = {"mark": "The one that I mark", "fact": "Computed from the run"}
_ANSWER_VIEWS = {"next": "The run’s next step", "end": "The end of the run", "own": "The view on screen now"}
_LIMIT_TIP = (
    "A number, yes or no, a word, a [list], or a fact such as {previous.sse}. "
    "A choice with no test is right when no other is"
)
_CHOICES: KeyPath = ("question", "choices")

TextField = QLineEdit | QPlainTextEdit


@dataclass(frozen=True)
class StepCommands:
    """change: is given the whole new step, and the gesture that it belongs to.

    show_view, replace_view: are told whether the answer's view is meant.
    """

    change: Callable[[TomlTable, Hashable], None]
    show_view: Callable[[bool], None]
    replace_view: Callable[[bool], None]


def _form_in(page: QWidget) -> QFormLayout:
    form = QFormLayout(page)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(6)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def _dropdown(name: str, options: Mapping[Any, str], chosen: Callable[[Any], None]) -> Dropdown:
    dropdown = Dropdown(name)
    dropdown.offer(options)
    dropdown.activated.connect(lambda index: chosen(dropdown.itemData(index)))
    return dropdown


class StepForm:
    """pages: by the titles of their tabs. texts: the fields that take facts, and whether those are the answer's."""

    def __init__(self, commands: StepCommands) -> None:
        self._commands = commands
        self._step: TomlTable = {}
        self._preview = Preview()
        # Each shows the step in one field.
        self._loaders: list[Callable[[], None]] = []
        self.texts: dict[TextField, bool] = {}
        self.text = self._paragraphs(
            ("text",), "Text", 5, r"Markdown, with LaTeX such as $\mu_j$ and facts such as {n}"
        )
        self.ask = self._line(("question", "ask"), "Question", required=True)
        self.answer = self._paragraphs(("reveal", "text"), "Answer", 4, "What to say once the answer is shown")
        self.pages = {"Slide": self._slide_page(), "Question": self._question_page(), "Answer": self._answer_page()}

    def load(self, step: TomlTable, preview: Preview) -> None:
        self._step, self._preview = step, preview
        for load in self._loaders:
            load()

    def _set(self, path: KeyPath, value: Any, *, typed: bool = False) -> None:
        self._commands.change(with_value(self._step, path, value), path if typed else None)

    def _row(self, form: QFormLayout, name: str, widget: QWidget, shown: Callable[[], bool] = lambda: True) -> None:
        if name:
            form.addRow(label(name, "muted"), widget)
        else:
            form.addRow(widget)
        self._loaders.append(lambda: form.setRowVisible(widget, shown()))

    # Fields that hold one value each. None is written while it shows that value, which would move its cursor.

    def _line(self, path: KeyPath, name: str, hint: str = "", *, required: bool = False) -> QLineEdit:
        line = QLineEdit(placeholderText=hint)
        named(line, name)
        line.textEdited.connect(lambda text: self._set(path, text if text or required else None, typed=True))
        self.texts[line] = False

        def load() -> None:
            if line.text() != (text := value_at(self._step, path) or ""):
                line.setText(text)
                line.setCursorPosition(0)

        self._loaders.append(load)
        return line

    def _paragraphs(self, path: KeyPath, name: str, lines: int, hint: str) -> QPlainTextEdit:
        edit = QPlainTextEdit(tabChangesFocus=True, placeholderText=hint)
        named(edit, name)
        edit.setFixedHeight(12 + 16 * lines)
        edit.textChanged.connect(lambda: self._set(path, edit.toPlainText() or None, typed=True))
        self.texts[edit] = path[0] == "reveal"

        def load() -> None:
            if edit.toPlainText() != (text := value_at(self._step, path) or ""):
                with QSignalBlocker(edit):
                    edit.setPlainText(text)

        self._loaders.append(load)
        return edit

    def _limit(self, path: KeyPath, name: str) -> QLineEdit:
        line = QLineEdit()
        named(line, name, _LIMIT_TIP)
        line.textEdited.connect(lambda text: self._set(path, limit_from_text(text), typed=True))
        self.texts[line] = True

        def load() -> None:
            if limit_from_text(line.text()) != (value := value_at(self._step, path)):
                line.setText(limit_as_text(value))
                line.setCursorPosition(0)
            # Three share a row, and most choices use one.
            line.setMinimumWidth(min(130, line.fontMetrics().horizontalAdvance(line.text()) + 18))

        self._loaders.append(load)
        return line

    def _motion(self, within: KeyPath, name: str) -> QWidget:
        walk, play = QSpinBox(maximum=9_999), QCheckBox("Play the run")
        named(walk, f"{name} steps", "How many presses step along the run before the next slide comes")
        named(play, f"{name} plays")
        walk.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        walk.valueChanged.connect(lambda steps: self._set((*within, "walk"), steps or None, typed=True))
        play.clicked.connect(lambda checked: self._set((*within, "play"), checked or None))

        def load() -> None:
            steps = max(0, min(value_at(self._step, (*within, "walk")) or 0, walk.maximum()))
            if walk.value() != steps:
                with QSignalBlocker(walk):
                    walk.setValue(steps)
            play.setChecked(bool(value_at(self._step, (*within, "play"))))

        self._loaders.append(load)
        return box(label("Steps to walk"), walk, Spacer(), play)

    def _shows(self, path: KeyPath, name: str, default: Callable[[], str]) -> Dropdown:
        dropdown = _dropdown(name, SHOWS, lambda show: self._set(path, None if show == default() else show))
        self._loaders.append(lambda: dropdown.select(value_at(self._step, path) or default()))
        return dropdown

    def _view_buttons(self, *, of_answer: bool) -> QWidget:
        show = button("Show view", partial(self._commands.show_view, of_answer), "Put it on screen")
        take = button("Replace view", partial(self._commands.replace_view, of_answer), "With the one on screen now")
        return box(show, take, Spacer(), gap=6)

    # The pages

    @property
    def _show(self) -> str:
        return str(self._step.get("show", "both"))

    def _slide_page(self) -> QWidget:
        form = _form_in(page := QWidget())

        def has_picture() -> bool:
            return self._show not in WORDS_ALONE

        self._row(form, "Heading", self._line(("title",), "Heading", "Optional"))
        self._row(form, "Text", self.text)
        self._row(form, "Notes", self._paragraphs(("notes",), "Notes", 2, "Shown only on your own display"))
        self._row(form, "Shows", self._shows(("show",), "Shows", lambda: "both"))
        self._row(form, "View", self._view_buttons(of_answer=False))
        self._row(form, "Then", self._motion((), "Slide"), has_picture)
        return page

    def _answer_page(self) -> QWidget:
        form = _form_in(page := QWidget())
        views = _dropdown("Answer’s view", _ANSWER_VIEWS, self._choose_answer_view)

        def has_picture() -> bool:
            return (value_at(self._step, ("reveal", "show")) or self._show) not in WORDS_ALONE

        def load() -> None:
            view = {key: value for key, value in self._step.get("reveal", {}).items() if key in VIEW_KEYS}
            chosen = "end" if view == {"place": "end"} else "own" if view else "next"
            views.setItemText(2, "A view of its own" if chosen == "own" else _ANSWER_VIEWS["own"])
            views.select(chosen)

        self._loaders.append(load)
        self._row(form, "Text", self.answer)
        self._row(form, "Shows", self._shows(("reveal", "show"), "Answer shows", lambda: self._show))
        self._row(form, "View", views, has_picture)
        self._row(form, " ", self._view_buttons(of_answer=True), has_picture)
        self._row(form, "Then", self._motion(("reveal",), "Answer"), has_picture)
        return page

    def _choose_answer_view(self, view: str) -> None:
        reveal = self._step.get("reveal", {})
        if view != "own":
            self._set(("reveal",), with_view(reveal, {"place": "end"} if view == "end" else {}) or None)
        elif "data" not in reveal:
            self._commands.replace_view(True)

    def _question_page(self) -> QWidget:
        form = _form_in(page := QWidget())
        kinds = _dropdown("Kind of question", _KINDS, self._choose_kind)
        judges = _dropdown("Right answer", _JUDGES, self._choose_judge)
        add = button("Add a choice", lambda: self._set((*_CHOICES, MOST_CHOICES), {"text": ""}), look="link")

        def load() -> None:
            kinds.select(question_kind(self._step))
            judges.select("fact" if self._is_computed else "mark")

        self._loaders.append(load)
        self._row(form, "Kind", kinds)
        self._row(form, "Ask", self.ask, lambda: "question" in self._step)
        self._row(form, "Marker", self._handles(), lambda: question_kind(self._step) == "spot")
        self._row(form, "Right", judges, lambda: self._choice_count > 0)
        self._row(form, "Fact", self._deciding_fact(), lambda: self._is_computed)
        for index in range(MOST_CHOICES):
            self._row(form, ascii_uppercase[index], self._choice(index), partial(self._has_choice, index))
        self._row(form, " ", box(add, Spacer()), lambda: 0 < self._choice_count < MOST_CHOICES)
        self._row(form, " ", self._keeps_chart(), lambda: "question" in self._step and self._show not in WORDS_ALONE)
        return page

    def _keeps_chart(self) -> QWidget:
        path: KeyPath = ("question", "keep_chart")
        tip = "Otherwise the chart, the caption and shaded regions are hidden until the answer, which they could tell"
        keep = named(QCheckBox("Keep the chart in view"), "Keep the chart in view", tip)
        keep.clicked.connect(lambda checked: self._set(path, checked or None))
        self._loaders.append(lambda: keep.setChecked(bool(value_at(self._step, path))))
        return keep

    @property
    def _choice_count(self) -> int:
        return len(value_at(self._step, _CHOICES) or ())

    def _has_choice(self, index: int) -> bool:
        return index < self._choice_count

    @property
    def _is_computed(self) -> bool:
        return self._choice_count > 0 and "fact" in self._step["question"]

    def _choose_kind(self, kind: str) -> None:
        if kind != question_kind(self._step):
            self._commands.change(with_question_kind(self._step, kind), None)

    def _choose_judge(self, judge: str) -> None:
        if (judge == "fact") != self._is_computed:
            self._commands.change(with_answer_by(self._step, fact="" if judge == "fact" else None), None)

    def _deciding_fact(self) -> QWidget:
        path: KeyPath = ("question", "fact")
        name = self._line(path, "Deciding fact", "Its name", required=True)
        del self.texts[name]
        facts = _dropdown("Facts of the answer", {}, partial(self._set, path))
        facts.setPlaceholderText("Choose…")

        def load() -> None:
            entries = self._preview.facts[-1] if self._preview.facts else ()
            in_order = sorted(entries, key=lambda entry: entry.group)
            facts.offer({entry.name: f"{entry.name} = {shortened(entry.value, 24)}" for entry in in_order})
            facts.select(value_at(self._step, path))

        self._loaders.append(load)
        name.setMaximumWidth(96)
        return box(Growing(facts), name, gap=4)

    def _handles(self) -> Dropdown:
        path: KeyPath = ("question", "spot")
        dropdown = _dropdown("Marker", {}, lambda index: self._set(path, list([*self._preview.handles][index])))

        def load() -> None:
            dropdown.offer(dict(enumerate(self._preview.handles.values())))
            chosen, keys = tuple(value_at(self._step, path) or ()), list(self._preview.handles)
            dropdown.setCurrentIndex(keys.index(chosen) if chosen in keys else -1)

        self._loaders.append(load)
        return dropdown

    def _choice(self, index: int) -> QWidget:
        path, name = (*_CHOICES, index), f"Choice {ascii_uppercase[index]}"
        text = self._line((*path, "text"), name, required=True)
        mark = named(QCheckBox("Right"), f"{name} is right")
        mark.clicked.connect(
            lambda on: self._commands.change(with_answer_by(self._step, right=index if on else None), None)
        )
        remove = icon_button("close", f"Remove {name.lower()}", partial(self._set, path, None))
        limits = ((label(test, "muted"), self._limit((*path, test), f"{name} {test}")) for test in TESTS)
        tests = box(*chain.from_iterable(limits), gap=4)

        def load() -> None:
            mark.setChecked(bool(value_at(self._step, (*path, "right"))))
            mark.setVisible(not self._is_computed)
            tests.setVisible(self._is_computed)
            remove.setEnabled(self._choice_count > 2)

        self._loaders.append(load)
        return box(box(Growing(text), mark, remove, gap=4), tests, upright=True, gap=3)
