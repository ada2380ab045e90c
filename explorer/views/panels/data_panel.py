"""The pane that shows the open table and the choices made about it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget

from explorer.controller.controller import Controller
from explorer.controller.table_edits import TableEdits
from explorer.model.dataset import Dataset
from explorer.model.words import counted
from explorer.views.panels.data_forms import ColumnsForm, ReadingForm
from explorer.views.panels.table.page import TablePage
from explorer.views.theme import TYPE_SIZES, Theme
from explorer.views.widgets.controls import Growing, Spacer, box, button, check_only, icon_button, ink_icons, label


def _summary(data: Dataset) -> str:
    table = data.table
    if data.is_matrix:
        return f"Distances among {counted(len(table), 'point')}."
    sentences = [f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}."]
    if (numbers := int(data.preparation.is_number.sum())) < len(data.all_columns):
        sentences.append(f"{numbers:,} of {len(data.all_columns):,} number columns clustered.")
    if data.skipped:
        sentences.append(f"{counted(data.skipped, 'row')} skipped for a missing value.")
    if len(data) + data.skipped < len(table):
        sentences.append(f"This lab uses a sample of {len(data):,}.")
    if table.origin and table.origin.notes:
        sentences.append(f"See {counted(len(table.origin.notes), 'note')} under Reading.")
    return " ".join(sentences)


def _stylesheet(theme: Theme) -> str:
    wash = theme.css("accent", 0.13)
    return f"""
    QTableView {{ border: none; background: {theme.paper}; gridline-color: {theme.grid}; }}
    QTableView QLineEdit {{ border-radius: 0; padding: 0 3px; border-color: {theme.accent}; }}
    ColumnList {{ border: 1px solid {theme.line}; border-radius: 6px; padding: 3px; outline: none; }}
    ColumnList {{ selection-background-color: transparent; }}
    ColumnList:focus {{ border-color: {theme.text}; }}
    ColumnList::item:selected {{ background: {wash}; color: {theme.text}; }}
    QHeaderView {{ background: {theme.panel}; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {theme.panel}; color: {theme.muted}; border: none; padding: 0 7px;
        font-size: {TYPE_SIZES["small"]}px;
    }}
    QHeaderView::section:horizontal {{
        color: {theme.text}; font-weight: 600; padding: 5px 7px; border-right: 1px solid {theme.line};
    }}
    QHeaderView::section:horizontal, QTableCornerButton::section {{ border-bottom: 1px solid {theme.line}; }}
    QAbstractScrollArea::corner {{ border: none; }}
    """


class DataPanel:
    def __init__(self, controller: Controller, theme: Theme, close: Callable[[], None]) -> None:
        self._controller, self._theme = controller, theme
        self._shown: object = None
        edits = TableEdits(controller)
        self.table = TablePage(controller, theme)
        self._columns = ColumnsForm(edits)
        self._forms: dict[str, ColumnsForm | ReadingForm] = {
            "Columns": self._columns,
            "Reading": ReadingForm(edits),
        }
        self._pages = {"Table": self.table.widget} | {name: form.widget for name, form in self._forms.items()}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self._tabs = {name: button(name, partial(self.turn_to, name), look="mode") for name in self._pages}
        top = box(
            *self._tabs.values(), Spacer(), icon_button("close", "Close the data panel", close), look="modes", gap=0
        )
        self._summary, self._credit = label(wrap=True), label(look="credit", wrap=True)
        self._summary.setAccessibleName("Size of the table")
        self._credit.setAccessibleName("Credit")
        self._foot = box(self._summary, self._credit, upright=True, look="bottom", margins=(10, 7), gap=3)
        self.widget: QFrame = box(top, Growing(self._stack), self._foot, upright=True, gap=0)
        self.widget.setMinimumWidth(270)
        self._restyle()
        # It is filled at its first refresh: moving a full grid into the window would measure every header again.
        self._choose("Table")

    def _restyle(self) -> None:
        self.widget.setStyleSheet(_stylesheet(self._theme))
        self._columns.list.restyle(self._theme)
        ink_icons(self.widget, self._theme)

    def turn_to(self, page: str) -> None:
        self._choose(page)
        self.refresh(self._theme)

    def _choose(self, page: str) -> None:
        self._page = page
        self._stack.setCurrentWidget(self._pages[page])
        # The list says as much, and needs the room.
        self._foot.setVisible(page != "Columns")
        check_only(self._tabs, page)

    def refresh(self, theme: Theme) -> None:
        controller, document = self._controller, self._controller.document
        if theme is not self._theme:
            self._theme = theme
            self._restyle()
        if self._page == "Table":
            self.table.refresh(theme)
        waiting = controller.dragging or "table" in controller.runner.jobs
        if (state := (document.data, self._page, waiting)) == self._shown:
            return
        self._shown = state
        self._summary.setText(_summary(document.data))
        self._credit.setText(document.dataset.table.credit[:400])
        self._credit.setVisible(bool(document.dataset.table.credit))
        if self._page in self._forms and not waiting:
            self._forms[self._page].show(document.dataset)
