"""The table's columns, each with its kind and a box to tick. Only those in sight are ever looked at."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from explorer.controller.table_edits import TableEdits
from explorer.model.dataset import Dataset
from explorer.model.table import Column
from explorer.views.widgets.controls import named

Index = QModelIndex | QPersistentModelIndex

KIND_TITLES = {"number": "Number", "category": "Category", "id": "Row id"}
_ROOT = QModelIndex()


class _Columns(QAbstractTableModel):
    def __init__(self, edits: TableEdits, parent: QWidget) -> None:
        super().__init__(parent)
        self._edits, self.dataset = edits, edits.dataset
        self._clustered = set(self.dataset.columns)

    def show(self, dataset: Dataset) -> None:
        same_columns = dataset.table is self.dataset.table or dataset.table.names() == self.dataset.table.names()
        if not same_columns:
            self.beginResetModel()
        self.dataset, self._clustered = dataset, set(dataset.columns)
        if not same_columns:
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.dataset.table.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | Qt.CheckState | None:
        column = self.dataset.table.columns[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return KIND_TITLES[column.kind] if index.column() else column.name
        if role != Qt.ItemDataRole.CheckStateRole or index.column():
            return None
        if column.name in self._clustered:
            return Qt.CheckState.Checked
        return Qt.CheckState.Unchecked if column.kind == "number" and not self.dataset.is_matrix else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        table = self.dataset.table
        chosen = self._clustered ^ {table.columns[index.row()].name}
        self._edits.cluster([name for name in table.names() if name in chosen])
        return True


class ColumnList(QTableView):
    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        named(self, "Columns to cluster")
        self._columns = _Columns(edits, self)
        self.setModel(self._columns)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 76)

    @property
    def marked(self) -> Column:
        return self._columns.dataset.table.columns[max(0, self.currentIndex().row())]

    def show_columns(self, dataset: Dataset) -> None:
        self._columns.show(dataset)
        if not self.currentIndex().isValid():
            self.setCurrentIndex(self._columns.index(0, 0))
        self.viewport().update()
