"""What the data panel can do to the open table. Each is one edit to undo."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.controller.controller import Controller
from explorer.core.components import separating_plane
from explorer.core.errors import InputError
from explorer.io.tables.columns import as_kind
from explorer.io.tables.reader import read_table
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.dataset import Dataset
from explorer.model.default_columns import default_columns
from explorer.model.preparation import logarithm_fault
from explorer.model.projection import Separating
from explorer.model.reading import ColumnKind
from explorer.model.suggestions import suggested_choices
from explorer.model.table import Column, Table


def _may_stay(old: Column, new: Column) -> bool:
    """A number that has turned into a category may have any number of levels, so it stops being clustered."""
    return new.kind == "number" or new.kind == old.kind == "category"


def _carried_over(old: Dataset, table: Table) -> Dataset:
    """A changed table, with those of the old choices that still fit it."""
    if old.is_matrix:
        return Dataset(table, (), is_matrix=True)
    fresh, names = Dataset.of(table), set(table.names())
    kept = tuple(name for name in old.columns if name in names and _may_stay(old.table[name], table[name]))
    truth, point_names = (name if name in names else None for name in (old.truth, old.names))
    # The default pair follows the table, but a choice of the user's stays.
    columns = kept if kept and not old.has_default_columns else default_columns(table, truth)
    log = tuple(name for name in old.log if name in columns and not logarithm_fault(table[name]))
    carried = replace(fresh, columns=columns, log=log, truth=truth, names=point_names or fresh.names)
    carried = replace(carried, fill=old.fill, standardize=old.standardize, own_units=old.own_units)
    return old.with_same_axes(carried)


def _with_kind(dataset: Dataset, name: str, kind: ColumnKind) -> Dataset:
    table, origin = dataset.table, dataset.table.origin
    column = as_kind(table[name], kind, (origin and origin.found.decimal) or "point")
    if kind == "number" and np.isnan(column.values).all():
        raise InputError(f'Column "{name}" holds no numbers.')
    if origin:
        origin = replace(origin, asked=replace(origin.asked, kinds={**origin.asked.kinds, name: kind}))
    return _carried_over(dataset, replace(table.with_column(column), origin=origin))


def _prepared(dataset: Dataset) -> Dataset:
    choices = suggested_choices(dataset)
    if all(getattr(dataset, name) == value for name, value in choices.items()):
        raise InputError(
            "Nothing is left to prepare: the columns are standardized, no gap is unfilled, "
            "and no further logarithm would help."
        )
    return dataset.choose(**choices)


class TableEdits:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller

    @property
    def dataset(self) -> Dataset:
        return self._controller.document.dataset

    def choose(self, name: str, **choices: Any) -> None:
        self._controller.choose_data(name, **choices)

    def toggle_standardize(self) -> None:
        self.choose("Standardize", standardize=not self.dataset.standardize)

    def prepare(self) -> None:
        self._controller.change_data_slowly("Prepare Columns", "Preparing", _prepared)

    def _in_table_order(self, names: set[str]) -> tuple[str, ...]:
        return tuple(name for name in self.dataset.table.names() if name in names)

    def toggle_clustered(self, name: str) -> None:
        self.cluster(self._in_table_order(set(self.dataset.columns) ^ {name}))

    def toggle_logarithm(self, name: str) -> None:
        """A column that was not clustered now is."""
        columns, log = self.dataset.columns, self._in_table_order(set(self.dataset.log) ^ {name})
        columns = columns if name in columns else self._in_table_order({*columns, name})
        self.choose("Take Logarithm" if name in log else "Remove Logarithm", columns=columns, log=log)

    def cluster(self, columns: Sequence[str]) -> None:
        if not columns:
            self._controller.report(InputError("At least one column must be clustered. Tick another one first."))
        elif tuple(columns) != self.dataset.columns:
            self.choose("Choose Columns", columns=tuple(columns))

    def cluster_all(self) -> None:
        self.cluster(self.dataset.all_columns_with_categories)

    def cluster_default(self) -> None:
        self.cluster(default_columns(self.dataset.table, self.dataset.truth))

    def plot(self, side: int, axis: str | int) -> None:
        """Put a coordinate or a principal component across (0) or up (1). The other axis becomes one of its kind."""
        axes = self.dataset.axes
        old: Sequence[str | int] = self.dataset.coordinates if isinstance(axis, str) else (0, 1)
        if isinstance(axes, tuple) and isinstance(axes[0], type(axis)):
            old = axes
        other = old[1 - side] if old[1 - side] != axis else old[side]
        pair = (other, axis) if side else (axis, other)
        self.choose("Choose Axes", axes=None if pair == (0, 1) else pair)

    def separate_clusters(self) -> None:
        """Those at this step or, before there are any, those at the end of the run."""
        lab, title, scene = self._controller.lab, LAB_TITLES[self._controller.document.lab], self._controller.run.scene

        def change(dataset: Dataset) -> Dataset:
            labels = None
            if scene and scene.data.space == dataset.space:
                labels = lab.labels(scene)
                if labels is not None and labels.max() < 1:
                    labels = lab.labels(scene.at_last_step())
            if scene is None or labels is None:
                raise InputError("There are no clusters here to separate.")
            directions = separating_plane(scene.data.points, labels).T.tolist()
            clusters = f"{len(np.unique(labels[labels >= 0])):,} clusters of {title}"
            return dataset.choose(axes=Separating(tuple(map(tuple, directions)), clusters))

        self._controller.change_data_slowly("Separate the Clusters", "Projecting", change)

    def toggle_matrix(self) -> None:
        if self.dataset.is_matrix:
            self._controller.change_data("Read as Points", lambda dataset: Dataset.of(dataset.table))
        else:
            self._controller.change_data_slowly(
                "Read as Distances", "Reading", lambda old: Dataset(old.table, (), is_matrix=True)
            )

    def set_kind(self, name: str, kind: ColumnKind) -> None:
        if self.dataset.table[name].kind != kind:
            self._controller.change_data_slowly(
                "Change Kind of Column", "Converting", lambda dataset: _with_kind(dataset, name, kind)
            )

    def cluster_as_numbers(self, names: Sequence[str]) -> None:
        columns = self._in_table_order({*self.dataset.columns, *names})

        def change(dataset: Dataset) -> Dataset:
            for name in names:
                dataset = _with_kind(dataset, name, "number")
            return dataset.choose(columns=columns)

        self._controller.change_data_slowly("Count Words as Missing", "Converting", change)

    def overrule(self, **how: Any) -> None:
        """Read the source again with these fields of Reading changed."""
        origin = self.dataset.table.origin
        assert origin
        # Anything but the decimal mark may change which columns there are.
        asked = replace(origin.asked, **how, kinds=origin.asked.kinds if "decimal" in how else {})
        self._controller.change_data_slowly(
            "Read Again", "Reading", lambda old: _carried_over(old, read_table(origin.source, asked))
        )
