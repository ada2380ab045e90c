"""Typing a table or a distance matrix from nothing, and making a file or new data of the selection."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from explorer.app.actions import Action
from explorer.app.data.data_choices import DataChoices
from explorer.app.dialogs import ask_for_file, file_stem
from explorer.app.files.workspace import Workspace
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.core.arrays import Ints
from explorer.io.sources import Opened
from explorer.model.dataset import Dataset
from explorer.model.table import Table
from explorer.model.words import counted
from explorer.views.decimal_mark import uses_decimal_comma

_MATRIX_SIZE = 5
# In a larger table, the view stays where the user put it unless typing adds points.
_MOST_REFITTED = 200
_SELECTION_ACTIONS = "export selection", "open selection"


class TableMenu(Part):
    """fit: fits the plot to the data. The sheet's code is loaded when it is first wanted, to keep start-up short."""

    def __init__(self, workspace: Workspace, menus: Menus, data_choices: DataChoices, fit: Callable[[], None]) -> None:
        self._workspace, self.controller = workspace, workspace.controller
        self._menus, self._data_choices, self._fit = menus, data_choices, fit
        self._seen = self.controller.document
        self._wants_fit = False

    def actions(self) -> list[Action]:
        def has_selection() -> bool:
            return bool(self.controller.selection)

        return [
            Action("new table", "New Table to Type In", "Data", self._start_table, ("Ctrl+Shift+T",)),
            Action("new matrix", "New Distance Matrix", "Data", self._start_matrix),
            Action("export selection", "Export Selection…", "Data", self._ask_where, enabled=has_selection, group=5),
            Action("open selection", "Open Selection as Data", "Data", self._open_selection, enabled=has_selection,
                   group=5),
        ]  # fmt: skip

    def refresh(self) -> None:
        if panel := self._data_choices.panel:
            panel.table.selection_actions = [self._menus.actions[name] for name in _SELECTION_ACTIONS]
        self._keep_typed_points_in_view()

    def _keep_typed_points_in_view(self) -> None:
        controller, before, self._seen = self.controller, self._seen, self.controller.document
        if self._seen is not before:
            size = len(self._seen.dataset)
            self._wants_fit = self._seen is controller.typed and (size <= _MOST_REFITTED or size > len(before.dataset))
        # Until the run has caught up, the plot still has the old points' bounds.
        if self._wants_fit and (controller.run.error or not controller.run.stale):
            self._wants_fit = False
            self._fit()

    def _start(self, dataset: Dataset, lab: str | None, place: int) -> None:
        self.controller.adopt(Opened(dataset, lab))
        self._data_choices.show_table().start_typing(place)

    def _start_table(self) -> None:
        self._start(Dataset.of(Table.blank()), None, 0)

    def _start_matrix(self) -> None:
        from explorer.controller.sheet.matrix_sheet import blank_matrix

        self._start(blank_matrix(_MATRIX_SIZE), None if self.controller.lab.takes_matrix else "linkage", 2)

    def _selected_rows(self) -> Ints:
        return np.sort(self.controller.document.data.rows[self.controller.selected])

    def _selection_as_data(self) -> Callable[[], Dataset]:
        """For a worker."""
        from explorer.controller.sheet.matrix_sheet import MatrixSheet
        from explorer.controller.sheet.point_sheet import PointSheet

        dataset, rows = self.controller.document.dataset, self._selected_rows()
        sheet = MatrixSheet(dataset) if dataset.is_matrix else PointSheet(dataset)
        return lambda: sheet.of_rows(rows, f"{file_stem(dataset.table.title)} ({counted(len(rows), 'row')})")

    def _open_selection(self) -> None:
        controller, make, sources = self.controller, self._selection_as_data(), self.controller.sources

        def work() -> Opened:
            dataset = make()
            _ = dataset.plane
            return Opened(dataset, forgets=())

        def adopt(opened: Opened) -> None:
            controller.adopt(opened)
            controller.add_sources(sources)

        controller.task("open", "Opening", work, adopt)

    def _ask_where(self) -> None:
        name = f"{file_stem(self.controller.document.dataset.table.title)} selection"
        workspace = self._workspace
        ask_for_file(workspace.window, "Export Selection", {"CSV": ".csv"}, self._export, workspace.folder / name)

    def _export(self, path: Path) -> None:
        from explorer.controller.sheet.copying import with_results
        from explorer.io.atomic import atomic_file
        from explorer.io.labeled_rows import write_columns

        controller, workspace = self.controller, self._workspace
        make, rows = self._selection_as_data(), self._selected_rows()
        lab, names, scene = controller.lab, controller.run.names, None if controller.run.stale else controller.run.scene

        def write() -> None:
            columns = make().table.columns
            whole = with_results(columns, lab, scene, rows, names) if scene else columns
            with atomic_file(path) as file:
                write_columns(file, whole, decimal_comma=uses_decimal_comma())

        workspace.write_export(
            path,
            write,
            lambda _: workspace.say(f"Exported {counted(len(rows), 'row')} to {path.name}"),
            lambda error: workspace.failed(error, "Export Selection…", self._ask_where),
        )
