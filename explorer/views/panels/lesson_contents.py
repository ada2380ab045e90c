"""What a lesson's file will hold, shown before it is saved."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from explorer.model.words import counted, listed
from explorer.teaching.sharing import TableUse
from explorer.views.widgets.controls import Spacer, box, button, label, named

# The plot writes each point's name beside it among this many or fewer.
_FEW_POINTS = 30


def _account(use: TableUse, all_names: bool) -> str:
    table, names = use.dataset.table, use.optional_names
    kept = [name for name in table.names() if name in use.columns]
    lines = [f"{table.title}: {counted(len(table), 'row')} of {listed(kept, len(kept))}."]
    if names and all_names:
        lines.append(f"Every point’s name, from {names}.")
    elif names and use.named_rows:
        shown = [table[names].text(row) for row in sorted(use.named_rows)]
        lines.append(f"Only the names that the steps select or mention: {listed(shown, 20)}.")
    return "\n".join(lines)


class LessonContents(QDialog):
    """save: hears the tables in which every point is to keep its name."""

    def __init__(self, parent: QWidget, uses: Mapping[str, TableUse], save: Callable[[set[str]], None]) -> None:
        super().__init__(parent)
        self._uses = uses
        self._with_names = {name for name, use in uses.items() if use.fewest_points <= _FEW_POINTS}
        self._list = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Contents")
        nameable = {name for name, use in uses.items() if use.optional_names}
        names = named(QCheckBox("Include every point’s name"), "Include every point’s name")
        names.setChecked(nameable <= self._with_names)
        names.toggled.connect(partial(self._choose_names, nameable))
        go_on = button("Save…", self.accept, look="primary")
        words = label("Whoever gets the file can read your text, your notes and this data, and no other.", wrap=True)
        layout = QVBoxLayout(self)
        for widget in (words, self._list, names, box(Spacer(), button("Cancel", self.reject), go_on)):
            layout.addWidget(widget)
        names.setVisible(bool(nameable))
        go_on.setDefault(True)
        go_on.setFocus()
        self.accepted.connect(lambda: save(self._with_names))
        self.setWindowTitle("What the Lesson Holds")
        self.resize(460, 240)
        self._show_list()

    def _choose_names(self, nameable: set[str], included: bool) -> None:
        self._with_names = nameable if included else set()
        self._show_list()

    def _show_list(self) -> None:
        accounts = (_account(use, name in self._with_names) for name, use in self._uses.items())
        self._list.setPlainText("\n\n".join(dict.fromkeys(accounts)))
