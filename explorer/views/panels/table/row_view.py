"""The grid as something to look at: its cells, its link with the plot, and the range under the cursor."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from explorer.controller.controller import Controller
from explorer.controller.sheet.results import CLUSTER
from explorer.controller.sheet.sheet_state import SheetState
from explorer.core.arrays import Bools, Ints
from explorer.model.marks import Ink
from explorer.views.panels.table.cells import Cells, Index
from explorer.views.pens import RIGHT, draw_symbol, pen, write
from explorer.views.theme import TYPE_SIZES, Theme, sized_font, text_width
from explorer.views.widgets.controls import named

_PADDING = 7
_ROW_HEIGHT = 22
_SYMBOL_ROOM = 14
_MOST_COLUMNS_SIZED = 100
_MOST_CELLS_SIZED = 900
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class _CellPainter(QStyledItemDelegate):
    def __init__(self, view: "RowView") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, theme, box = self._view, self._view.theme, option.rect
        row, place = index.row(), index.column()
        if view.cells.result_at(place):
            painter.fillRect(box, QColor(theme.panel))
        if view.hasFocus() and view.in_range(row, place):
            painter.fillRect(box, theme.color("accent", 0.14))
        if row < len(view.content):
            self._paint_contents(painter, box, row, place)
        if view.hasFocus() and index == view.currentIndex():
            painter.setPen(pen(theme.color("accent"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.adjusted(1, 1, -1, -1))

    def _paint_contents(self, painter: QPainter, box: QRect, row: int, place: int) -> None:
        view, theme, state, data = self._view, self._view.theme, self._view.content, self._view.content.data
        text, column, table_row = view.cells.shown(row, place), view.cells.column_at(place), state.table_row(row)
        if view.selected[table_row] or view.hovered[table_row]:
            painter.fillRect(
                box, theme.color("accent", 0.14) if view.selected[table_row] else theme.color("text", 0.09)
            )
        points = state.points_of(np.array([table_row]))
        ink: Ink = "muted"
        if column is None:
            ink = "faint" if state.is_stale else "text"
        elif place == state.sheet.names_place:
            ink = "text" if text else "faint"
            text = text or (data.name_of(int(points[0])) if len(points) else "")
        elif data.is_matrix:
            ink = "faint" if table_row == place - 1 else "text"
        elif column.name in data.columns:
            ink = "text" if len(points) else "muted"
            if not text and (filler := view.cells.filler(place)):
                text, ink = filler, "faint"
            elif not text and data.table.origin:
                # In a table that is being typed, a gap is only a cell that is yet to come.
                painter.fillRect(box, theme.color("warn", 0.15))
                text, ink = "NA", "warn"
        inside = QRectF(box.adjusted(_PADDING, 0, -_PADDING, 0))
        write(painter, inside, text, sized_font(TYPE_SIZES["body"]), theme.color(ink), view.cells.alignment(place))


class _RowNumbers(QHeaderView):
    """Each number has its cluster's symbol beside it, which stays in sight however wide the table is."""

    def __init__(self, view: "RowView") -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self._view = view
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(_ROW_HEIGHT)

    def sizeHint(self) -> QSize:
        widest = f"{max(len(self._view.content.data.table), 10):,}".translate(str.maketrans("123456789", "0" * 9))
        return QSize(round(text_width(widest, sized_font(TYPE_SIZES["small"]))) + _SYMBOL_ROOM + 9, _ROW_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, state = self._view.theme, self._view.content
        text = self.model().headerData(section, Qt.Orientation.Vertical)
        write(painter, QRectF(rect.adjusted(0, 0, -5, 0)), text, sized_font(TYPE_SIZES["small"]), theme.muted, RIGHT)
        if (ink := state.ink_at(section)) is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.color(ink))
            draw_symbol(painter, rect.left() + _SYMBOL_ROOM / 2 + 2, QRectF(rect).center().y(), ink, 3.75)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self.logicalIndexAt(event.position().toPoint())) >= 0:
            self._view.press(row, None, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._view.mouseMoveEvent(event)


class RowView(QTableView):
    """The plot's selection is the only one: the rows of the range are the selected points.

    selected, hovered: by the table's rows. The range runs from an anchor to the cursor. Without an anchor, it is
    whichever rows are selected.
    """

    def __init__(self, controller: Controller, state: SheetState, theme: Theme) -> None:
        super().__init__()
        named(self, "Cells")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.controller, self.content, self.theme = controller, state, theme
        self.cells = Cells(state, self)
        self.selected = self.hovered = np.zeros(0, dtype=bool)
        self.has_whole_rows = False
        self._anchor: tuple[int, int] | None = None
        self._data = state.data
        self._selection: object = None
        self._hover: object = None
        self._picked: tuple[int, ...] | None = None
        self._order: Ints | None = None
        self._sized: object = None
        self._widths: dict[str, int] = {}
        self.setVerticalHeader(_RowNumbers(self))
        self.setModel(self.cells)
        self.setItemDelegate(_CellPainter(self))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setCornerButtonEnabled(False)
        # Qt would move the cursor to a column whose header is pressed.
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionEntered.disconnect()
        self.horizontalHeader().sectionResized.connect(self._keep_width)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(26)

    # Following the state

    def catch_up(self) -> None:
        """After the state has changed."""
        data, cursor = self.content.data, self.cursor_cell
        is_new = data.table.lineage != self._data.table.lineage or self._sized is None
        if data is not self._data or len(self.selected) != len(data.table):
            self._data, self._selection, self._hover = data, None, None
            self.selected = self.hovered = np.zeros(len(data.table), dtype=bool)
        self.cells.catch_up()
        if self.content.order is not self._order:
            cursor = self._follow_order(*cursor)
        if is_new:
            self._widths.clear()
            cursor, self._anchor = (0, 0), None
        self._size_columns()
        if self.cursor_cell != cursor or not self.currentIndex().isValid():
            self._set_cursor(*cursor)
        if is_new:
            self.scrollToTop()
            self.reveal_clustered()
        self.follow_pointing()
        for widget in (self.viewport(), self.horizontalHeader().viewport(), self.verticalHeader().viewport()):
            widget.update()

    def _follow_order(self, row: int, place: int) -> tuple[int, int]:
        """The cursor's new cell. It stays on its row of the table, and a larger range gives way to the selection."""
        before, order = self._order, self.content.order
        self._order, is_one_cell = order, self._anchor == (row, place)
        if before is None or row < len(before):
            table_row = row if before is None else int(before[row])
            found = [table_row] if order is None else np.flatnonzero(order == table_row).tolist()
            row = found[0] if found else row
        self._anchor = (row, place) if is_one_cell else None
        return row, place

    def _size_columns(self) -> None:
        """A column widens for what is typed into it, and narrows only for another table."""
        cells, state = self.cells, self.content
        key = state.sheet, state.sort, tuple(cells.result_titles), tuple(self.controller.run.names.values())
        if key == self._sized:
            return
        self._sized, font = key, sized_font(TYPE_SIZES["body"])
        places = [*range(min(cells.width, _MOST_COLUMNS_SIZED)), *range(cells.width, cells.columnCount())]
        sampled = min(len(state), 30, _MOST_CELLS_SIZED // (len(places) or 1))
        rows = np.linspace(0, len(state) - 1, sampled, dtype=int).tolist()
        for place in places:
            title, result = cells.title(place), cells.result_at(place)
            texts = ["0.000"] if result else [cells.filler(place), *(cells.shown(row, place) for row in rows)]
            if result == CLUSTER:
                texts = [state.cluster_title(cluster) for cluster in (-1, *self.controller.run.names)]
            widest = max((text_width(text, font) for text in sorted(texts, key=len)[-2:]), default=0)
            widest = max(widest, text_width(title[:40], sized_font(TYPE_SIZES["small"], bold=True)) + 3)
            least = 14 if title == "+" or state.data.is_matrix else 28
            width = round(min(max(widest, least), 170)) + 2 * _PADDING + 2
            self._widths[title] = max(width, self._widths.get(title, 0))
            self.setColumnWidth(place, self._widths[title])
        self.updateGeometries()

    def _keep_width(self, place: int, _before: int, width: int) -> None:
        self._widths[self.cells.title(place)] = width

    def reveal_clustered(self) -> None:
        """In a narrow panel, the columns on the plot matter more than those that come first."""
        titles = [column.name for column in self.content.sheet.columns]
        self.horizontalScrollBar().setValue(0)
        for name in reversed(self.content.data.columns[:2]):
            self.scrollTo(self.cells.index(max(0, self.rowAt(0)), titles.index(name)))
        if self.columnViewportPosition(cut := self.columnAt(0)) < 0:
            self.horizontalScrollBar().setValue(self.horizontalHeader().sectionPosition(cut) + self.columnWidth(cut))

    def _mask(self, points: Sequence[int] | Ints) -> Bools:
        rows, mask = self._data.rows, np.zeros(len(self._data.table), dtype=bool)
        points = np.asarray(points, dtype=np.intp)
        mask[rows[points[points < len(rows)]]] = True
        return mask

    @property
    def has_own_selection(self) -> bool:
        """Whether the selection was made here, and not on the plot."""
        return self.controller.selection == self._picked

    def follow_pointing(self) -> None:
        controller = self.controller
        if controller.selection is not self._selection:
            self._selection, before = controller.selection, self.selected
            self.selected = self._mask(controller.selected)
            if controller.selection and not self.has_own_selection:
                self._anchor = None
            if not controller.dragging:
                self._reveal(self.selected & ~before)
            self.viewport().update()
        if controller.hovered is not self._hover:
            self._hover, self.hovered = controller.hovered, self._mask(controller.hovered)
            if len(controller.hovered) == 1 and not controller.selection:
                self._reveal(self.hovered)
            self.viewport().update()

    @property
    def rows_in_sight(self) -> tuple[int, int]:
        top = max(0, self.rowAt(0))
        return top, top + self.viewport().height() // _ROW_HEIGHT

    def _reveal(self, mask: Bools) -> None:
        """Scroll to the first of these rows if none is in sight, unless the user is at work in the grid."""
        if self.underMouse() or self.hasFocus() or self.isAncestorOf(self.window().focusWidget()):
            return
        rows = self.content.in_grid_order(mask)
        if rows.any() and not rows[slice(*self.rows_in_sight)].any():
            index = self.cells.index(int(rows.argmax()), max(0, self.columnAt(0)))
            across = self.horizontalScrollBar().value()
            self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(across)

    # The cursor and the range

    @property
    def cursor_cell(self) -> tuple[int, int]:
        index = self.currentIndex()
        return max(0, index.row()), max(0, index.column())

    def _set_cursor(self, row: int, place: int) -> None:
        """Without scrolling."""
        row, place = min(max(row, 0), len(self.content)), min(max(place, 0), self.cells.columnCount() - 1)
        self.setAutoScroll(False)
        self.setCurrentIndex(self.cells.index(row, place))
        self.setAutoScroll(True)

    def _span(self, side: int) -> range:
        first, last = sorted(((self._anchor or self.cursor_cell)[side], self.cursor_cell[side]))
        return range(first, last + 1)

    @property
    def range_places(self) -> range:
        is_whole = self.has_whole_rows or (self._anchor is None and self.controller.selection)
        return range(self.cells.columnCount()) if is_whole else self._span(1)

    @property
    def range_rows(self) -> Ints:
        """As the grid counts them, without the spare row."""
        if self._anchor is None and self.controller.selection:
            return np.flatnonzero(self.content.in_grid_order(self.selected))
        rows = self._span(0)
        return np.arange(rows.start, min(rows.stop, len(self.content)))

    @property
    def range_table_rows(self) -> Ints:
        return self.range_rows if self.content.order is None else self.content.order[self.range_rows]

    def in_range(self, row: int, place: int) -> bool:
        return self._anchor is not None and row in self._span(0) and place in self.range_places

    def go_to(self, row: int, place: int, *, extend: bool = False, whole_rows: bool = False) -> None:
        anchor = self._anchor or self.cursor_cell
        self._set_cursor(row, place)
        self._anchor, self.has_whole_rows = anchor if extend else self.cursor_cell, whole_rows
        self.scrollTo(self.currentIndex())
        self._select_range()

    def select_shown(self) -> None:
        self._set_cursor(0, self.cursor_cell[1])
        self._anchor, self.has_whole_rows = (len(self.content), 0), True
        self._select_range()

    def _select_range(self) -> None:
        self._picked = tuple(self.content.points_of(self.range_table_rows).tolist())
        self.controller.select(self._picked)
        self.viewport().update()

    def _toggle(self, row: int, place: int) -> None:
        self._set_cursor(row, place)
        self._anchor, self.has_whole_rows = None, True
        with self.controller.one_announcement():
            points = self.content.points_of(self.content.table_rows(row, row + 1))
            self.controller.toggle_selected(tuple(points.tolist()))
            self._picked = self.controller.selection

    # The mouse

    def press(self, row: int, place: int | None, event: QMouseEvent) -> None:
        """place: None for the row's number."""
        self.setFocus()
        at = max(0, self.columnAt(0)) if place is None else place
        if event.button() == Qt.MouseButton.RightButton:
            is_selected = row < len(self.content) and self.selected[self.content.table_row(row)]
            if not (self.in_range(row, at) or (is_selected and self._anchor is None)):
                self.go_to(row, at, whole_rows=place is None)
        elif event.modifiers() & _CONTROL:
            self._toggle(row, at)
        else:
            self.go_to(row, at, extend=bool(event.modifiers() & _SHIFT), whole_rows=place is None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.press(index.row(), index.column(), event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt's own would move the cursor back to where it last saw a press."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        row, place = self.rowAt(at.y()), self.cursor_cell[1] if self.has_whole_rows else self.columnAt(at.x())
        is_dragging = event.buttons() & Qt.MouseButton.LeftButton and not event.modifiers() and self.hasFocus()
        if is_dragging and min(row, place) >= 0 and (row, place) != self.cursor_cell:
            self.go_to(row, place, extend=True, whole_rows=self.has_whole_rows)
        points = self.content.points_of(self.content.table_rows(row, row + 1)).tolist() if row >= 0 else []
        if not np.array_equal(points, self.controller.hovered):
            self.controller.hover(tuple(points))

    def leaveEvent(self, event: QEvent) -> None:
        self.controller.hover(())
