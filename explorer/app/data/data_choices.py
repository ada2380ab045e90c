"""Choices about the open table: the data panel, Standardize, distance matrices and pasted cells."""

import sys
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QSplitter

from explorer.app.actions import Action
from explorer.app.files.pasted_picture import holds_picture, picture_reader
from explorer.app.part import Part
from explorer.controller.controller import BannerMessage, Controller
from explorer.controller.table_edits import TableEdits
from explorer.io.tables.reader import read_table
from explorer.labs.shared.plots import AS_NUMBERS
from explorer.model.dissimilarity import is_surely_matrix, looks_like_matrix
from explorer.views.appearance import Appearance

if TYPE_CHECKING:
    from explorer.views.panels.data_panel import DataPanel
    from explorer.views.panels.table.page import TablePage

_SHARE_OF_WIDTH = 0.27

# On macOS the key works in file dialogs only if its menu item has the plain name.
_PASTE = "Paste" if sys.platform == "darwin" else "Paste Cells as a Table"


class DataChoices(Part):
    """The panel is built when it is first wanted, to keep start-up short."""

    def __init__(self, controller: Controller, appearance: Appearance, splitter: QSplitter) -> None:
        self.controller, self._appearance, self._splitter = controller, appearance, splitter
        self.panel: DataPanel | None = None
        # Before the panel was opened, to give it back afterward.
        self._side_width = 0

    def actions(self) -> list[Action]:
        edits = TableEdits(self.controller)
        return [
            Action("paste", _PASTE, "Edit", self._paste, ("Ctrl+V",), group=3),
            Action("data panel", "Table and Columns", "Data", self._toggle_panel, ("Ctrl+T",), checked=self._is_open,
                   group=3),
            Action("prepare", "Prepare Columns", "Data", edits.prepare, enabled=lambda: not edits.dataset.is_matrix,
                   group=3),
            Action("standardize", "Standardize", "Data", edits.toggle_standardize,
                   enabled=lambda: not edits.dataset.is_matrix, checked=lambda: edits.dataset.standardize, group=3),
        ]  # fmt: skip

    def start(self) -> None:
        self.controller.on_open.append(lambda _: self._offer_matrix())
        edits = TableEdits(self.controller)
        self.controller.on_gesture[AS_NUMBERS] = lambda gesture: edits.cluster_as_numbers(gesture.key[1:])
        self._offer_matrix()

    def refresh(self) -> None:
        if self.panel and self._is_open():
            self.panel.refresh(self._appearance.theme)

    def show_table(self) -> "TablePage":
        if not self._is_open():
            self._toggle_panel()
        assert self.panel
        self.panel.turn_to("Table")
        return self.panel.table

    def _offer_matrix(self) -> None:
        edits = TableEdits(self.controller)
        dataset, table = edits.dataset, edits.dataset.table
        if not table.origin or dataset.is_matrix:
            return
        if dataset.has_default_columns and is_surely_matrix(table):
            edits.toggle_matrix()
        elif looks_like_matrix(table):
            message = "This table is square with zeros on its diagonal, so it looks like a distance matrix."
            self.controller.report(BannerMessage(message, "Read as distances", edits.toggle_matrix))

    def _paste(self) -> None:
        copied = QApplication.clipboard().mimeData()
        if files := [url.toLocalFile() for url in (copied.urls() if copied else ()) if url.isLocalFile()]:
            self.controller.open(files[0])
        elif copied and holds_picture(copied):
            self.controller.open_table(picture_reader(copied))
        elif copied and copied.text().strip():
            self.controller.open_table(partial(read_table, copied.text()))
        else:
            self.controller.report(BannerMessage("There are no cells to paste. Copy some from a spreadsheet first."))

    def _is_open(self) -> bool:
        return self.panel is not None and not self.panel.widget.isHidden() and self._splitter.sizes()[0] > 0

    def _build_panel(self) -> "DataPanel":
        from explorer.views.panels.data_panel import DataPanel

        panel, splitter = DataPanel(self.controller, self._appearance.theme, self._toggle_panel), self._splitter
        splitter.insertWidget(0, panel.widget)
        splitter.setStretchFactor(0, 3)
        # Dragging the handle can collapse the panel or bring it back.
        splitter.splitterMoved.connect(lambda *_: self.controller.announce())
        self.controller.on_motion.append(panel.table.follow_hover)
        return panel

    def _toggle_panel(self) -> None:
        splitter, closing = self._splitter, self._is_open()
        *_, stage, side = sizes = splitter.sizes()
        self.panel = self.panel or self._build_panel()
        self.panel.widget.setVisible(not closing)
        if closing:
            splitter.setSizes([0, sum(sizes) - self._side_width, self._side_width])
        else:
            self._side_width = side
            # The plot gives up as little as it can: the side panel shrinks in proportion too.
            width = max(self.panel.widget.minimumWidth(), round(_SHARE_OF_WIDTH * (stage + side)))
            splitter.setSizes([width, *(round(size * (1 - width / (stage + side))) for size in (stage, side))])
        self.controller.announce()
