"""The fields of Make Homework."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from explorer.teaching.homework.record import USUAL_SIZE, Homework, title_from
from explorer.teaching.homework.students import MOST_STUDENTS
from explorer.teaching.practice.kinds import KINDS, SIZES
from explorer.views.widgets.controls import Growing, Spacer, box, button, dialog_form, dropdown, label, named

_USUAL_COUNT = 30
_CONTENTS = (
    "The folder gets a sheet for each student, a key with worked solutions, the answers as CSV, LaTeX source, and "
    "question banks for Moodle and Canvas. To add a late student, choose the folder of the earlier set."
)


class HomeworkForm:
    """open_list, choose_folder: what its two buttons do."""

    def __init__(self, open_list: Callable[[], None], choose_folder: Callable[[], None]) -> None:
        self.names = QPlainTextEdit(tabChangesFocus=True, tabStopDistance=200)
        self.names.setAccessibleName("Students")
        self.names.setPlaceholderText("Type a name on each line, or paste from a gradebook.")
        self.names.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.count = named(QSpinBox(minimum=1, maximum=MOST_STUDENTS, value=_USUAL_COUNT), "Number of sheets")
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.count.setMinimumWidth(56)
        self._counting = box(label("Or, with no names, this many sheets:"), self.count, Spacer(), gap=6)
        self._found = label(look="muted", wrap=True)
        self._found.setAccessibleName("Students found")
        self.kind = dropdown("Problem", {name: kind.title for name, kind in KINDS.items()}, next(iter(KINDS)))
        self.size = dropdown("Size", {size: size.capitalize() for size in SIZES}, USUAL_SIZE)
        self.title = named(QLineEdit(), "Title", "At the top of each sheet")
        self.seed = named(QLineEdit(), "Homework seed", "The same seed gives the same students the same problems")
        self.seed.setPlaceholderText("Secret, and kept in the folder")
        self.folder = named(QLineEdit(), "Folder")
        self._buttons = button("Open Class List…", open_list), button("Choose…", choose_folder, "Choose a folder")
        self.widget = self._arranged()
        self.kind.currentIndexChanged.connect(lambda _: self._suggest_title())
        self._suggest_title()

    def _arranged(self) -> QWidget:
        heading = box(label("Students"), Spacer(), self._buttons[0])
        students = box(heading, Growing(self.names), self._counting, self._found, upright=True, gap=6)
        folder = box(Growing(self.folder), self._buttons[1], gap=6)
        fields = {"Problem": self.kind, "Size": self.size, "Title": self.title, "Seed": self.seed, "Folder": folder}
        form, _ = dialog_form(fields, label(_CONTENTS, "muted", wrap=True))
        return box(Growing(students), Growing(form), gap=18)

    def _suggest_title(self) -> None:
        self.title.setPlaceholderText(title_from("", self.kind.currentData()))

    def show_found(self, account: str) -> None:
        """account: of the names in the box. While it has none, the count is asked for."""
        self._found.setText(account)
        self._found.setVisible(bool(account))
        self._counting.setVisible(not account)

    def show_homework(self, homework: Homework) -> None:
        """Without its seed, since the class may see the screen."""
        self.kind.select(homework.kind)
        self.size.select(homework.size)
        self.title.setText(homework.title)
        self.seed.clear()
