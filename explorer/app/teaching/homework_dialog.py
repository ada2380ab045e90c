"""Asking for a class and a kind of problem, and making the homework on a worker."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar

from explorer.app.dialogs import ask_for_file, ask_for_folder, framed, present
from explorer.app.files.workspace import Workspace
from explorer.core.errors import InputError
from explorer.io.folders import NeedsConsent, visible_in
from explorer.model.words import counted, free_name, listed, shortened
from explorer.teaching.homework.class_list import ClassList, as_text, read_class_list, read_names
from explorer.teaching.homework.record import Homework, Record, read_record, seed_in, title_from
from explorer.teaching.homework.seeds import parse_seed, random_seed, seed_warning
from explorer.teaching.homework.students import Student, labels_of, unnamed
from explorer.views.decimal_mark import uses_decimal_comma
from explorer.views.panels.homework_form import HomeworkForm
from explorer.views.widgets.controls import Growing, box, button, label, literal

T = TypeVar("T")

_CHANNEL = "homework"
_SIZE = 760, 380
_CLASS_LISTS = {"Class lists": ".csv .tsv .txt .xlsx .xlsm .xls .ods", "All files": ""}


def _new_folder_in(parent: Path) -> Path:
    return parent / free_name("Homework", lambda name: (parent / name).exists(), "{} {}")


def _account(class_list: ClassList) -> str:
    labels = [shortened(text, 28) for text in labels_of(class_list.students)]
    return " ".join([f"{counted(len(labels), 'student')}: {listed(labels, 3)}.", *class_list.notes])


class HomeworkDialog:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._controller = workspace, workspace.controller
        self._sources: list[Path] = []
        self._agreed: Sequence[str] = ()
        self._offered: Callable[[], object] = lambda: None
        self._form = form = HomeworkForm(self._ask_for_list, self._ask_for_folder)
        self._message = label(wrap=True)
        self._message.setAccessibleName("Message")
        self._bar = QProgressBar(textVisible=False, maximum=100)
        self._bar.setAccessibleName("Homework progress")
        self._offer = button("", lambda: self._offered())
        self._close = button("Close", self._stop_or_close)
        self._make_button = button("Make", self._make, look="primary")
        status = box(self._message, self._bar, upright=True, gap=4)
        bottom = box(Growing(status), self._offer, self._close, self._make_button)
        content = box(Growing(form.widget), bottom, upright=True, margins=(6, 6), gap=12)
        self._dialog = framed(workspace.window, "Make Homework", content)
        self._dialog.resize(*_SIZE)
        self._make_button.setDefault(True)

        form.folder.setText(str(_new_folder_in(workspace.folder.absolute())))
        form.names.textChanged.connect(self._show_students)
        # What was offered was about the fields as they stood.
        for signal in (form.folder.textChanged, form.seed.textChanged, form.title.textChanged, form.count.valueChanged):
            signal.connect(lambda _: self._say(""))
        for dropdown in (form.kind, form.size):
            dropdown.currentIndexChanged.connect(lambda _: self._say(""))
        self._controller.on_change.append(self._show_progress)
        self._dialog.finished.connect(lambda _: self._finish())
        self._show_students()
        self._show_progress()
        present(self._dialog)
        form.names.setFocus()

    def _say(self, message: str, offer: str = "", act: Callable[[], object] = lambda: None) -> None:
        """offer, act: a button beside the message."""
        self._message.setText(message)
        self._offer.setText(literal(offer))
        self._offer.setAccessibleName(offer)
        self._offer.setVisible(bool(offer))
        self._offered = act

    def _show_progress(self) -> None:
        job = self._controller.runner.jobs.get(_CHANNEL)
        self._bar.setVisible(job is not None)
        self._bar.setValue(round(100 * (job.fraction or 0)) if job else 0)
        self._close.setText("Stop" if job else "Close")
        self._close.setAccessibleName(self._close.text())
        for widget in (self._form.widget, self._make_button):
            widget.setEnabled(job is None)

    def _in_background(self, doing: str, work: Callable[[], T], then: Callable[[T], None]) -> None:
        self._say(doing)
        self._controller.task(_CHANNEL, "", work, then, self._complain)

    def _complain(self, error: InputError) -> None:
        if isinstance(error, NeedsConsent):
            self._say(str(error), error.action, partial(self._make, (*self._agreed, error.action)))
        else:
            self._say(str(error))

    def _stop_or_close(self) -> None:
        if _CHANNEL not in self._controller.runner.jobs:
            self._dialog.reject()
            return
        self._controller.runner.cancel(_CHANNEL)
        self._say("Stopped.")
        self._show_progress()

    def _finish(self) -> None:
        self._controller.runner.cancel(_CHANNEL)
        self._controller.on_change.remove(self._show_progress)

    def _typed_names(self) -> ClassList | None:
        text = self._form.names.toPlainText()
        try:
            return read_names(text) if text.strip() else None
        except InputError as error:
            raise InputError(f"Cannot use the list of students. {error}") from None

    def _show_students(self) -> None:
        self._say("")
        try:
            class_list = self._typed_names()
            self._form.show_found(_account(class_list) if class_list else "")
        except InputError as error:
            self._form.show_found(str(error))

    def _put_students(self, students: Sequence[Student]) -> None:
        """As an edit of the box, so that it can be undone there."""
        self._form.names.selectAll()
        self._form.names.insertPlainText(as_text(students))

    def _ask_for_list(self) -> None:
        ask_for_file(self._dialog, "Open Class List", _CLASS_LISTS, self._open_list, folder=self._workspace.folder)

    def _open_list(self, path: Path) -> None:
        def show(class_list: ClassList) -> None:
            self._sources.append(path)
            self._put_students(class_list.students)
            in_account = read_names(as_text(class_list.students)).notes
            self._say(" ".join(note for note in class_list.notes if note not in in_account))

        self._in_background(f"Reading {path.name}…", partial(read_class_list, path), show)

    def _ask_for_folder(self) -> None:
        ask_for_folder(self._dialog, "Folder for the Homework", self._use_folder, self._workspace.folder)

    def _use_folder(self, folder: Path) -> None:
        """Among other files, the set gets a folder of its own."""
        record = read_record(folder)
        self._form.folder.setText(str(_new_folder_in(folder) if visible_in(folder) and not record else folder))
        if record:
            self._show_earlier(record)

    def _show_earlier(self, record: Record) -> None:
        form, students = self._form, [entry.student for entry in record.entries]
        form.show_homework(record.homework)
        if not any(student.name for student in students):
            form.count.setValue(len(students))
        elif not form.names.toPlainText().strip():
            self._put_students(students)
        self._say(f"This folder holds a set of {counted(len(students), 'sheet')}. Its students keep their problems.")

    def _folder(self) -> Path:
        if not (typed := self._form.folder.text().strip()):
            raise InputError("Choose a folder for the homework.")
        return self._workspace.folder / os.path.expanduser(typed)  # noqa: PTH111 (Path's raises on an unknown user)

    def _homework(self, folder: Path) -> Homework:
        form = self._form
        kind, size, typed = form.kind.currentData(), form.size.currentData(), form.seed.text().strip()
        seed = parse_seed(typed) if typed else seed_in(folder, kind, size)
        return Homework(kind, size, title_from(form.title.text(), kind), random_seed() if seed is None else seed)

    def _make(self, agreed: Sequence[str] = ()) -> None:
        self._agreed = agreed
        try:
            class_list, folder = self._typed_names(), self._folder()
            homework = self._homework(folder)
        except InputError as error:
            self._say(str(error))
            return
        students = class_list.students if class_list else unnamed(self._form.count.value())
        sheets, sources = counted(len(students), "sheet"), tuple(self._sources)

        def work() -> str:
            from explorer.export.homework.folder import make_homework
            from explorer.export.homework.fonts import font_warning

            make_homework(folder, homework, students, sources, agreed, decimal_comma=uses_decimal_comma())
            return font_warning(homework.title, students)

        def made(fonts: str) -> None:
            self._workspace.use_folder_of(folder)
            done = f"Made {sheets} in {folder.name}. Hand out only the sheets."
            message = " ".join(filter(None, [done, seed_warning(homework.seed), fonts]))
            self._say(message, "Show Folder", partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder)))

        self._in_background(f"Making {sheets}…", work, made)
