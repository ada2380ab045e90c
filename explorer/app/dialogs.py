"""Dialogs that never block: each returns at once, and calls back with the answer."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QVBoxLayout, QWidget


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setStyleSheet("QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }")
    dialog.open()


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts, without the extension of the file that it came from."""
    return re.sub(r"[^\w ,()+-]+", " ", re.sub(r"\.[A-Za-z]{2,4}$", "", title))[:48].strip() or "Untitled"


def date_and_time(seconds: float) -> str:
    return time.strftime("%b %d at %H:%M", time.localtime(seconds))


def ask_for_file(
    parent: QWidget,
    title: str,
    kinds: Mapping[str, str],
    then: Callable[[Path], object],
    save_as: str | Path = "",
    folder: str | Path = "",
) -> None:
    """kinds: the name of each kind of file, and its suffixes parted by spaces.

    save_as: the name to suggest for a new file, without a suffix. Leave it out to ask for a file that exists.
    """
    dialog = QFileDialog(parent, title, str(folder))
    patterns = (" ".join(f"*{suffix}" for suffix in suffixes.split()) or "*" for suffixes in kinds.values())
    dialog.setNameFilters([f"{kind} ({pattern})" for kind, pattern in zip(kinds, patterns, strict=True)])
    # Qt's own dialog is as wide as its longest filter, which may be wider than the screen.
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails, not save_as)
    suffixes = " ".join(kinds.values()).split()

    def chosen(name: str) -> None:
        path = Path(name)
        if not save_as or path.suffix.lower() in suffixes:
            then(path)
        elif (whole := Path(name + suffixes[0])).exists():
            # Nobody has agreed to replace this one yet.
            ask_for_file(parent, title, kinds, then, path)
        else:
            then(whole)

    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")")))
        # The dialog of Windows keeps only the name of what is selected, and not its folder.
        suggested = Path(folder, f"{save_as}{suffixes[0]}").absolute()
        dialog.setDirectory(str(suggested.parent))
        dialog.selectFile(suggested.name)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(chosen)
    present(dialog)


def ask_for_folder(parent: QWidget, title: str, then: Callable[[Path], object], folder: str | Path = "") -> None:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    present(dialog)


@dataclass(frozen=True)
class Unseen:
    """How to recognize work that is not on screen. show: puts it there."""

    picture: QPixmap
    account: str
    show: Callable[[], object]


def ask_to_save(
    parent: QWidget,
    subject: str,
    save: Callable[[], object],
    discard: Callable[[], object],
    cancel: Callable[[], object] = lambda: None,
    unseen: Unseen | None = None,
) -> None:
    buttons = QMessageBox.StandardButton
    question = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved Work", "", buttons.Save | buttons.Cancel, parent)
    question.addButton(buttons.Discard).setText("Don’t Save")
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(f"Save {subject}?")
    question.setInformativeText("If you do not save, the changes will be lost.")
    question.setDefaultButton(buttons.Save)
    answers = {question.button(buttons.Save): save, question.button(buttons.Discard): discard}
    if unseen:
        question.setIconPixmap(unseen.picture)
        question.setInformativeText(f"{unseen.account} {question.informativeText()}")
        answers[question.addButton("Show It", QMessageBox.ButtonRole.ActionRole)] = unseen.show
    for made in question.buttons():
        made.setIcon(QIcon())
    question.finished.connect(lambda _: answers.get(question.clickedButton(), cancel)())
    present(question)


def framed(parent: QWidget, title: str, content: QWidget) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    QVBoxLayout(dialog).addWidget(content)
    return dialog
