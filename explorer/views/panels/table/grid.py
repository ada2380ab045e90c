"""The grid as a spreadsheet: typing, the keys that move about, the clipboard, and the columns' headers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from explorer.controller.controller import Controller
from explorer.controller.sheet.copying import as_text, result_columns
from explorer.controller.sheet.point_sheet import PointSheet
from explorer.controller.sheet.row_order import Sort
from explorer.controller.sheet.sheet_edits import SheetEdits
from explorer.controller.sheet.sheet_state import SheetState
from explorer.core.arrays import Ints
from explorer.io.tables.textbook import textbook_points
from explorer.io.tables.typed import is_typed_number
from explorer.views.decimal_mark import uses_decimal_comma
from explorer.views.panels.table.editor import Editor, is_typing
from explorer.views.panels.table.row_view import RowView
from explorer.views.theme import Theme, text_width

Key, Standard = Qt.Key, QKeySequence.StandardKey
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
_ARROWS = {Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0), Key.Key_Left: (0, -1), Key.Key_Right: (0, 1)}
_ENTER, _TAB = {Key.Key_Return, Key.Key_Enter}, {Key.Key_Tab, Key.Key_Backtab}
_MOVING = {*_ARROWS, *_ENTER, *_TAB, Key.Key_Home, Key.Key_End, Key.Key_PageUp, Key.Key_PageDown}
# The focus comes back by itself after these.
_PASSING = {Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason}
_FAR = 10**9


class TableGrid(RowView):
    """rearranged: called when the user has changed the sort."""

    def __init__(self, controller: Controller, state: SheetState, theme: Theme, rearranged: Callable[[], None]) -> None:
        super().__init__(controller, state, theme)
        self.edits, self._rearranged = SheetEdits(controller), rearranged
        self.editor = Editor(self, self._move, self.edits.stop_typing)
        self.editor.textChanged.connect(self._place_editor)
        self._edited: Callable[[], QRect] = QRect
        self._edited_sheet = state.sheet
        # Enter returns to the column where a run of Tabs began.
        self._tabbed_from: int | None = None
        self._sort_before_click: Sort | None = None
        self._renaming: int | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.horizontalHeader().sectionClicked.connect(self._click_header)
        self.horizontalHeader().sectionDoubleClicked.connect(self._double_click_header)

    def catch_up(self) -> None:
        if self.editor.is_open and self.content.sheet is not self._edited_sheet:
            self.editor.cancel()
        super().catch_up()

    # The editor

    def _open_editor(self, box: Callable[[], QRect], text: str, accept: Callable[[str], bool], over: bool) -> None:
        self._edited, self._edited_sheet = box, self.content.sheet
        self.editor.open(text, accept, typed_over=over)
        self._place_editor()

    def _place_editor(self) -> None:
        """Over its cell, and wider if its text needs that."""
        box = self._edited()
        box.setWidth(min(max(box.width(), round(text_width(self.editor.text(), self.font())) + 22), self.width()))
        box.moveRight(min(box.right(), self.width() - 1))
        self.editor.setGeometry(box)
        self.editor.raise_()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self.editor.is_open:
            self._place_editor()

    def edit_cell(self, typed: str | None = None) -> None:
        """typed: the first letter of what replaces the cell."""
        row, place = self.cursor_cell
        if place >= self.cells.typable:
            return

        def box() -> QRect:
            return self.visualRect(self.cells.index(row, place)).translated(self.viewport().pos())

        self.scrollTo(self.currentIndex())
        text = self.cells.text(row, place) if typed is None else typed
        self._open_editor(box, text, partial(self._type, row, place), typed is not None)

    def _type(self, row: int, place: int, text: str) -> bool:
        sheet, table_row = self.content.sheet, self.content.table_row(row)
        if text == self.cells.text(row, place):
            return True
        if "\t" in text or "\n" in text or ((points := textbook_points(text)) and (len(points) > 1 or points[0][0])):
            return self._paste_at(row, place, text)
        if isinstance(sheet, PointSheet) and self.content.order is None and sheet.is_under_header(row, place, text):
            self.edits.change("Use Row as Column Names", partial(sheet.with_header_from, 0))
            self.go_to(0, place)
            sheet, table_row = self.content.sheet, 0
        return self.edits.type_cell(sheet, table_row, place, text)

    def rename(self, place: int) -> None:
        """The spare column's header adds a column."""
        if place >= self.cells.typable:
            return
        header, column = self.horizontalHeader(), self.cells.column_at(place)

        def box() -> QRect:
            left = header.x() + header.sectionViewportPosition(place)
            return QRect(left, header.y(), max(header.sectionSize(place), 70), header.height())

        def accept(name: str) -> bool:
            return not name or self.edits.rename(self.content.sheet, place, name)

        self.scrollTo(self.cells.index(max(0, self.rowAt(0)), place))
        self._open_editor(box, column.name if column else "", accept, False)
        self._renaming = place

    # Commands

    def _paste_at(self, row: int, place: int, text: str) -> bool:
        def rows_for(height: int) -> Ints:
            return self.content.table_rows(row, row + height)

        return self.edits.paste(self.content.sheet, rows_for, min(place, self.cells.typable - 1), text)

    def paste(self) -> None:
        rows = self.range_rows
        row = int(rows[0]) if len(rows) else self.cursor_cell[0]
        if text := QApplication.clipboard().text():
            self._paste_at(row, self.range_places.start, text)

    def copy(self) -> None:
        """All the rows come with the columns' names."""
        cells, state, rows = self.cells, self.content, self.range_table_rows
        places, results, names = self.range_places, state.results, self.controller.run.names
        columns = [column for place in places if (column := cells.column_at(place))]
        if self.has_whole_rows and not state.sheet.dataset.names and not state.sheet.dataset.is_matrix:
            columns = list(state.sheet.dataset.table.columns)
        titles = [title for place in places if (title := cells.result_at(place))]
        with_header = self.has_whole_rows and len(rows) == len(state)

        def work() -> str:
            picked = [column.rearranged(lambda values: values[rows]) for column in columns]
            added = result_columns(results, titles, rows, names) if results else []
            return as_text([*picked, *added], with_header=with_header, decimal_comma=uses_decimal_comma())

        if len(rows) and (columns or titles):
            self.controller.task("copy", "Copying", work, QApplication.clipboard().setText)

    def cut(self) -> None:
        self.copy()
        self.delete()

    def delete(self) -> None:
        if len(self.range_places) == self.cells.columnCount():
            self.remove_rows()
        else:
            self.clear_cells()

    @property
    def table_places(self) -> range:
        """The columns of the range that are the table's."""
        return range(self.range_places.start, min(self.range_places.stop, self.cells.width))

    def clear_cells(self) -> None:
        rows, places, sheet = self.range_table_rows, self.table_places, self.content.sheet
        if any(not np.isnan(sheet.columns[place].values[rows]).all() for place in places):
            self.edits.change("Clear Cells", lambda: sheet.cleared(rows, places))

    def remove_rows(self) -> None:
        shown, rows = self.range_rows, self.range_table_rows
        if len(rows) and self.edits.change("Remove Rows", lambda: self.content.sheet.without_rows(rows)):
            self.content.arrange(self.content.sort, self.content.filter)
            self._rearranged()
            self.go_to(int(shown[0]), self.cursor_cell[1])

    def add_names(self) -> None:
        self.content.offer_names()
        self._rearranged()
        self.go_to(self.cursor_cell[0], 0)

    def sort_by(self, sort: Sort | None) -> None:
        self.editor.commit()
        self.content.arrange(sort, self.content.filter)
        self._rearranged()
        self.verticalScrollBar().setValue(0)

    def _click_header(self, place: int) -> None:
        """Ascending, then descending, then as the table is."""
        ascending, self._sort_before_click = self.cells.sort_at(place), self.content.sort
        if ascending is None:
            self.rename(place)
        else:
            descending = replace(ascending, descending=True)
            following: dict[Sort | None, Sort | None] = {ascending: descending, descending: None}
            self.sort_by(following.get(self.content.sort, ascending))
            self.scrollTo(self.cells.index(0, place))

    def _double_click_header(self, place: int) -> None:
        if self.cells.column_at(place):
            self.sort_by(self._sort_before_click)
            self.rename(place)
        else:
            self._click_header(place)

    # Keys

    def _tab(self, *, backward: bool) -> None:
        row, place = self.cursor_cell
        start, last = place if self._tabbed_from is None else self._tabbed_from, self.cells.typable - 1
        if backward:
            self.go_to(*((row - 1, self.cells.width - 1) if row and not place else (row, place - 1)))
        elif place < last:
            self.go_to(row, place + 1)
        elif row < len(self.content):
            self.go_to(row + 1, 0 if self._tabbed_from is None else start)
            start = self.cursor_cell[1]
        self._tabbed_from = min(start, self.cursor_cell[1])

    def _skips_names(self) -> bool:
        """Whether the first row of a new table was typed with no name. A number alone in it moves over to x."""
        sheet = self.content.sheet
        if not (isinstance(sheet, PointSheet) and sheet.names_place == 0 and len(self.content) == 1):
            return False
        name, *coordinates = (self.cells.text(0, place) for place in range(self.cells.width))
        if is_typed_number(name) and coordinates and not any(coordinates):
            return self.edits.change("Move to the Next Column", partial(sheet.with_name_moved_over, name))
        return not name

    def _move(self, event: QKeyEvent) -> None:
        key, (row, place) = event.key(), self.cursor_cell
        shift, control = bool(event.modifiers() & _SHIFT), bool(event.modifiers() & _CONTROL)
        renamed, self._renaming = self._renaming, None
        if renamed is not None:
            if key == Key.Key_Tab:
                self.rename(renamed + 1)
            return
        if key in _TAB:
            self._tab(backward=shift or key == Key.Key_Backtab)
            return
        tabbed_from, self._tabbed_from = self._tabbed_from, None
        if key in _ENTER and not shift and (place if tabbed_from is None else tabbed_from) == 0 and self._skips_names():
            self.go_to(row + 1, 1)
            return
        if key in _ENTER and tabbed_from is None and not shift and self.content.order is None:
            self.go_to(*self.content.sheet.below(row, place))
            return
        if key in _ENTER:
            self.go_to(row - 1 if shift else row + 1, place if tabbed_from is None else tabbed_from)
            return
        page = self.rows_in_sight[1] - self.rows_in_sight[0]
        steps = {Key.Key_PageUp: (-page, 0), Key.Key_PageDown: (page, 0), **_ARROWS}
        steps |= {Key.Key_Home: (-1 if control else 0, -_FAR), Key.Key_End: (1 if control else 0, _FAR)}
        down, right = (step * _FAR if control else step for step in steps[Key(key)])
        last_row = len(self.content) - 1 if control else _FAR
        self.go_to(min(row + down, last_row), place + right, extend=shift, whole_rows=shift and self.has_whole_rows)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        key, shift = event.key(), event.modifiers() & _SHIFT
        standard = {Standard.Copy: self.copy, Standard.Cut: self.cut, Standard.Paste: self.paste}
        for sequence, command in (standard | {Standard.SelectAll: self.select_shown}).items():
            if event.matches(sequence):
                return command
        if key in (Key.Key_Delete, Key.Key_Backspace):
            return self.delete
        if key == Key.Key_F2:
            return partial(self.rename, self.cursor_cell[1]) if shift else self.edit_cell
        if key == Key.Key_Escape:
            return self.clearFocus
        if key == Key.Key_Space and shift:
            return partial(self.go_to, *self.cursor_cell, extend=True, whole_rows=True)
        if key in _ENTER and self._tabbed_from is None and not shift:
            return self.edit_cell
        # The Control key of a Mac is Qt's Meta.
        if key in _TAB and event.modifiers() & (_CONTROL | Qt.KeyboardModifier.MetaModifier):
            return partial(self.window().focusNextPrevChild, key == Key.Key_Tab and not shift)
        if key in _MOVING:
            return partial(self._move, event)
        return partial(self.edit_cell, event.text()) if is_typing(event) else None

    def event(self, event: QEvent) -> bool:
        """The window's shortcuts, such as the tools' letters, give way to the grid's own keys."""
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if not (is_key and isinstance(event, QKeyEvent) and self.hasFocus() and (command := self._command(event))):
            return super().event(event)
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._renaming = None
            command()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Space:
            self.controller.timeline.toggle_play()
        event.ignore()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        """An accent or a word of Chinese begins in the editor, like any other letter."""
        if event.commitString() or event.preeditString():
            self.edit_cell("")
            QApplication.sendEvent(self.editor, event)

    # The mouse and the focus

    def press(self, row: int, place: int | None, event: QMouseEvent) -> None:
        self._tabbed_from = None
        super().press(row, place, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.indexAt(event.position().toPoint()).isValid():
            self.mousePressEvent(event)
            self._renaming = None
            self.edit_cell()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()
        if event.reason() not in _PASSING and not self.editor.is_open:
            self.edits.stop_typing()
