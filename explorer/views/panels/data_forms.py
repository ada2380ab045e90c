"""The data panel's two forms: what to do with the columns, and how the file was read."""

from typing import Any

from explorer.controller.table_edits import TableEdits
from explorer.model.column_summary import KIND_TITLES
from explorer.model.dataset import Dataset
from explorer.model.reading import AUTOMATIC, ENCODINGS, SEPARATOR_TITLES
from explorer.views.panels.column_list import ColumnList
from explorer.views.widgets.controls import Growing, Spacer, box, button, label, scroller
from explorer.views.widgets.dropdown_form import DropdownForm

_FILL_TITLES = {None: "Skip their rows", "median": "Fill with the median", "mean": "Fill with the mean"}
_DECIMAL_TITLES = {"point": "Point: 1.5", "comma": "Comma: 1,5"}


class ColumnsForm:
    """It scrolls in a low window, where preparing comes first."""

    def __init__(self, edits: TableEdits) -> None:
        self._edits = edits
        self.list = ColumnList(edits)
        self.list.selectionModel().currentRowChanged.connect(lambda *_: self._show_kind())
        self._form = DropdownForm()
        self._form.add("Treat it as", "How to read the column that is marked in the list", self._set_kind)
        self._form.add(
            "Known classes",
            "Groups to compare the clusters with",
            lambda name: edits.choose("Choose Classes", truth=name),
        )
        self._form.add("Names", "What to call each point", lambda name: edits.choose("Choose Names", names=name))
        self._gaps = DropdownForm(title_width=0)
        tip = "What to do with a missing value. A category's is filled with its commonest level"
        self._gaps.add("Gaps", tip, lambda fill: edits.choose("Fill Gaps" if fill else "Skip Gaps", fill=fill))
        self._standardize = button(
            "Standardize", edits.toggle_standardize, "Give each column mean 0 and spread 1", "chip"
        )
        self._matrix = button("Distance matrix", edits.toggle_matrix, "The table is a square of distances", "chip")
        tip = "Cluster the measurements, fill their gaps, take logarithms of the skewed ones, and standardize"
        links = (
            button("First two", edits.cluster_default, "Cluster the first two measurements", "link"),
            button("All", edits.cluster_all, "Cluster every number column except the known classes", "link"),
        )
        self._preparing = box(
            box(button("Prepare for me", edits.prepare, tip), self._standardize, Spacer(), gap=6),
            self._gaps,
            box(label("Columns to cluster", "muted"), Spacer(), *links, gap=2),
            upright=True,
            gap=5,
        )
        parts = self._preparing, Growing(self.list), self._form, box(self._matrix, Spacer())
        self.widget = scroller(box(*parts, upright=True, margins=(10, 7), gap=5))

    def _set_kind(self, kind: Any) -> None:
        self._edits.set_kind(self.list.marked.name, kind)

    def _show_kind(self) -> None:
        self._form.offer("Treat it as", KIND_TITLES, self.list.marked.kind)

    def show(self, dataset: Dataset) -> None:
        self.list.show_columns(dataset)
        self._show_kind()
        points = not dataset.is_matrix
        self._preparing.setVisible(points)
        self._gaps.offer("Gaps", _FILL_TITLES, dataset.fill)
        self._standardize.setChecked(dataset.standardize)
        self._matrix.setChecked(not points)
        any_column = {None: "None"} | {name: name for name in dataset.table.names()} if points else {}
        self._form.offer("Known classes", any_column, dataset.truth)
        self._form.offer("Names", any_column, dataset.names)


class ReadingForm:
    def __init__(self, edits: TableEdits) -> None:
        self._form = DropdownForm()
        self._form.add("Sheet", "The workbook's sheet", lambda name: edits.overrule(sheet=name, header=None))
        self._form.add("Variable", "MATLAB's matrix of points", lambda name: edits.overrule(sheet=name))
        self._form.add("Encoding", "Change it if letters look wrong", lambda name: edits.overrule(encoding=name))
        self._form.add("Separator", "What stands between cells", lambda name: edits.overrule(separator=name))
        self._form.add("Decimal mark", "Decides whether 1,234 is a fraction", lambda name: edits.overrule(decimal=name))
        self._form.add("First row", "Whether the table has a header", lambda header: edits.overrule(header=header))
        self._notes = label(wrap=True)
        self._notes.setAccessibleName("Notes on the reading")
        self._hint = label("A change here reads the table afresh. Undo brings back any edits.", "muted", wrap=True)
        self.widget = box(self._form, self._hint, self._notes, Spacer(), upright=True, margins=(10, 10))

    def show(self, dataset: Dataset) -> None:
        origin = dataset.table.origin
        found = origin.found if origin else AUTOMATIC
        open_to_change = any(choice is not None for choice in (found.header, found.encoding, found.sheet))
        self._form.setVisible(open_to_change)
        self._hint.setVisible(open_to_change)
        if origin is None:
            self._notes.setText("This table was not read from a file of yours, so there is nothing to overrule.")
            return
        has_cells, sheets = found.header is not None, {name: name for name in origin.sheets}
        self._form.offer("Sheet", sheets if has_cells else {}, found.sheet)
        self._form.offer("Variable", {} if has_cells else sheets, found.sheet)
        in_use = {found.encoding: ENCODINGS.get(found.encoding, found.encoding)} if found.encoding else {}
        self._form.offer("Encoding", ENCODINGS | in_use if in_use else {}, found.encoding)
        self._form.offer("Separator", SEPARATOR_TITLES if found.separator else {}, found.separator)
        self._form.offer("Decimal mark", _DECIMAL_TITLES if has_cells else {}, found.decimal)
        self._form.offer("First row", {True: "Header", False: "Data"} if has_cells else {}, found.header)
        fixed = () if open_to_change else ("This kind of file says exactly how it is to be read.",)
        self._notes.setText("\n\n".join((*fixed, *origin.notes[:8])))
