"""The open table as a grid. Only the cells in sight are ever looked at, so its size does not matter."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from explorer.controller.controller import Controller
from explorer.controller.table_edits import TableEdits
from explorer.core.arrays import Bools
from explorer.model.dataset import Dataset
from explorer.model.marks import Ink
from explorer.model.table import Column
from explorer.views.theme import TYPE_SIZES, Theme, sized_font, text_width
from explorer.views.widgets.controls import named

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_PADDING = 7
_RIGHT, _LEFT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignLeft)
)


def _shown(column: Column, row: int) -> str:
    """Drawn points have 17 digits, which only the editor needs."""
    text = column.text(row)
    if column.levels is None and len(text) > 12 and column.values[row] % 1:
        whole_digits = len(text.partition(".")[0])
        return f"{column.values[row]:.{max(6, whole_digits + 2)}g}"
    return text[:200].replace("\n", " ")


class _Cells(QAbstractTableModel):
    def __init__(self, edits: TableEdits, parent: QWidget) -> None:
        super().__init__(parent)
        self._edits = edits
        self.table = edits.dataset.table

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.table.columns[index.column()].text(index.row())
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._edits.type_cell(index.row(), self.table.columns[index.column()].name, value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Qt.ItemDataRole.DisplayRole:
            return self.table.columns[section].name if across else f"{section + 1:,}"
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _LEFT if across and self.table.columns[section].levels is not None else _RIGHT
        return None


class _CellPainter(QStyledItemDelegate):
    def __init__(self, grid: "TableGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, row, box = self._grid, index.row(), option.rect
        theme, dataset = grid.theme, grid.dataset
        column = dataset.table.columns[index.column()]
        text, clustered = _shown(column, row), dataset.is_matrix or column.name in dataset.columns
        if grid.selected[row] or grid.hovered[row]:
            painter.fillRect(box, theme.color("accent", 0.2) if grid.selected[row] else theme.color("text", 0.09))
        ink: Ink = "text" if clustered and grid.point_at(row) is not None else "muted"
        if not text and clustered and not dataset.is_matrix:
            painter.fillRect(box, theme.color("warn", 0.15))
            text, ink = "NA", "warn"
        inside = box.adjusted(_PADDING, 0, -_PADDING, 0)
        painter.setPen(theme.color(ink))
        painter.setFont(grid.font())
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, inside.width())
        painter.drawText(inside, _RIGHT if column.levels is None else _LEFT, text)
        if grid.hasFocus() and index == grid.currentIndex():
            painter.setPen(theme.color("accent"))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class TableGrid(QTableView):
    """The plot's selection is the only one: the grid draws it and changes it, and keeps none of its own."""

    def __init__(self, controller: Controller, edits: TableEdits, theme: Theme) -> None:
        super().__init__()
        named(self, "Cells")
        self._controller, self.theme, self.dataset = controller, theme, controller.document.data
        self.selected = self.hovered = np.zeros(len(self.dataset.table), dtype=bool)
        self._selection: object = None
        self._hover: object = None
        self._anchor = 0
        self._tabbed_in = False
        self._cells = _Cells(edits, self)
        self.setModel(self._cells)
        self.setItemDelegate(_CellPainter(self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(24)
        self.verticalHeader().sectionPressed.connect(self._pick)
        self._size_columns()

    def _size_columns(self) -> None:
        table, font = self.dataset.table, sized_font(TYPE_SIZES["body"], bold=True)
        rows = np.linspace(0, len(table) - 1, min(len(table), 30), dtype=int).tolist()
        for place, column in enumerate(table.columns[:100]):
            texts = [column.name[:40], *(_shown(column, row) for row in rows)]
            widest = max(text_width(text, font) for text in sorted(texts, key=len)[-2:]) if len(table) else 70
            self.setColumnWidth(place, round(min(max(widest, 28), 170)) + 2 * _PADDING + 4)

    def point_at(self, row: int) -> int | None:
        """The plot's point for a row of the table, unless it is skipped or not in the sample."""
        rows = self.dataset.rows
        point = int(np.searchsorted(rows, row))
        return point if point < len(rows) and rows[point] == row else None

    def _mask(self, points: Any) -> Bools:
        rows, mask = self.dataset.rows, np.zeros(len(self.dataset.table), dtype=bool)
        points = np.asarray(points, dtype=np.intp)
        mask[rows[points[points < len(rows)]]] = True
        return mask

    def _show(self, dataset: Dataset) -> None:
        old, table = self._cells.table, dataset.table
        self.dataset, self._selection, self._hover = dataset, None, None
        self.selected = self.hovered = np.zeros(len(table), dtype=bool)
        same_columns = table.lineage == old.lineage and table.names() == old.names()
        if same_columns and len(table) == len(old):
            self._cells.table = table
            return
        self._cells.beginResetModel()
        self._cells.table = table
        self._cells.endResetModel()
        if not same_columns:
            self._size_columns()
            self.scrollToTop()
            self._reveal_clustered()

    def _reveal_clustered(self) -> None:
        """In a narrow panel, the columns on the plot matter more than those that come first."""
        names = self._cells.table.names()
        for name in reversed(self.dataset.columns[:2]):
            self.scrollTo(self._cells.index(max(0, self.rowAt(0)), names.index(name)))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._reveal_clustered)

    def refresh(self) -> None:
        controller = self._controller
        if controller.document.data is not self.dataset:
            self._show(controller.document.data)
        if controller.selection is not self._selection:
            self._selection, before = controller.selection, self.selected
            self.selected = self._mask(controller.selection)
            if not controller.dragging and self.state() != QTableView.State.EditingState:
                self._reveal(self.selected & ~before)
            self.viewport().update()
        if controller.hovered is not self._hover:
            self._hover, self.hovered = controller.hovered, self._mask(controller.hovered)
            if len(controller.hovered) == 1 and not controller.selection:
                self._reveal(self.hovered)
            self.viewport().update()

    def _reveal(self, rows: Bools) -> None:
        """Scroll to the first of these rows if none is in sight, unless the user is at work in the grid."""
        top, bottom = max(0, self.rowAt(0)), self.rowAt(self.viewport().height() - 1)
        at_work = self.underMouse() or self.hasFocus()
        if not at_work and rows.any() and not rows[top : bottom if bottom >= 0 else None].any():
            index = self._cells.index(int(rows.argmax()), max(0, self.columnAt(0)))
            across = self.horizontalScrollBar().value()
            self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(across)

    def _pick(self, row: int, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> None:
        if not keys & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = row
        first, last = sorted((self._anchor, row))
        points = tuple(range(*np.searchsorted(self.dataset.rows, [first, last + 1])))
        if keys & Qt.KeyboardModifier.ControlModifier:
            self._controller.toggle_selected(points)
        else:
            self._controller.select(points)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (row := self.rowAt(event.position().toPoint().y())) >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self._pick(row, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(event.position().toPoint().y())
        if row >= 0 and event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers():
            self._pick(row, Qt.KeyboardModifier.ShiftModifier)
        points = () if (point := self.point_at(row)) is None else (point,)
        if not np.array_equal(points, self._controller.hovered):
            self._controller.hover(points)

    def leaveEvent(self, event: QEvent) -> None:
        self._controller.hover(())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() != QTableView.State.EditingState:
            self.edit(before)
            return
        super().keyPressEvent(event)
        if (row := self.currentIndex().row()) != before.row():
            self._pick(row, event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.viewport().update()

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab stops at the last cell and Shift+Tab at the first, or typing would go on over the far end's cells."""
        target, current = super().moveCursor(action, modifiers), self.currentIndex()
        wrapped = {
            QTableView.CursorAction.MoveNext: not current < target,
            QTableView.CursorAction.MovePrevious: not target < current,
        }
        return QModelIndex() if wrapped.get(action) else target

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed_in |= event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        super().focusInEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._tabbed_in = False
        super().mouseDoubleClickEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        # After an edit begun with the mouse, the arrow keys go back to the timeline.
        if not self._tabbed_in and self.state() != QTableView.State.EditingState:
            self.clearFocus()
