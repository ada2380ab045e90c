"""The lab's buttons: adding a column to the table, and taking the chosen features to the clustering labs."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.selection.problem import MOST_TRUTH_TABLE_ROWS, Subset
from explorer.labs.features.activity import FeatureScene, spelled
from explorer.labs.features.outcome import MOST_FOR_ALL_SUBSETS
from explorer.labs.features.task import Task
from explorer.model.document import END, Edit
from explorer.model.frame import Button
from explorer.model.table import Column, Table
from explorer.model.words import free_name, shortened

# Past this ratio of spreads, one feature would decide every distance.
_LOPSIDED = 3.0


def _are_lopsided(task: Task, chosen: Subset) -> bool:
    """A category is clustered as columns of 0 and 1."""
    columns = task.problem.features
    ranges = [1.0 if columns[f].is_category else task.source.ranges[f] for f in chosen if task.source.ranges[f] > 0]
    return bool(ranges) and max(ranges) > _LOPSIDED * min(ranges)


def cluster_button(scene: FeatureScene[Any], chosen: Subset) -> Button:
    task, text = scene.record.task, "Cluster these features"
    if not chosen:
        return Button(text, ("cluster",), "First select a feature", enabled=False)
    tip = f"Open k-means on {spelled(task, chosen)}"
    if scene.data.standardize:
        tip += ", standardized as the data is now"
    elif _are_lopsided(task, chosen):
        text = "Standardize and cluster"
        tip += ", standardized, since otherwise the widest would decide every distance"
    if any(task.problem.features[feature].is_category for feature in chosen):
        tip += ". A category becomes a 0/1 column for each level"
    return Button(text, ("cluster",), tip)


def to_clustering(scene: FeatureScene[Any], chosen: Subset) -> Edit | None:
    task, data = scene.record.task, scene.data
    if not chosen:
        return None
    standardize = data.standardize or _are_lopsided(task, chosen)
    names = tuple(task.names(chosen))
    dataset = data.choose(columns=names, truth=task.source.target, standardize=standardize, sample=None)
    verb = "Cluster" if standardize == data.standardize else "Standardize and Cluster"
    return Edit(f"{verb} the Selected Features", dataset=dataset, lab="kmeans", place=0)


def column_buttons(task: Task) -> tuple[Button, ...]:
    room = task.problem.width < MOST_FOR_ALL_SUBSETS
    full = "" if room else f"Relevance has a limit of {MOST_FOR_ALL_SUBSETS} features"
    copies = tuple(Button(shortened(name, 40), ("copy", name)) for name in task.all_names)
    return (
        Button("Add a copy", (), full or "Add a second column with the same values as a feature", room, copies),
        Button("Add noise", ("noise",), full or "Add a feature that has nothing to do with the class", room),
        Button("Add a constant", ("constant",), full or "Add a feature that is always 1", room),
    )


def add_copy(scene: FeatureScene[Any], name: str) -> Edit:
    task = scene.record.task
    column = task.source.columns[task.all_names.index(name)]
    return _add(scene, "Add a Copy", scene.data.table, replace(column, name=f"copy of {column.name}"))


def add_constant(scene: FeatureScene[Any]) -> Edit:
    table = scene.data.table
    return _add(scene, "Add a Constant", table, Column("constant", "number", np.ones(len(table))))


def add_noise(scene: FeatureScene[Any]) -> Edit:
    task, table = scene.record.task, scene.data.table
    rng = np.random.default_rng([scene.seed, len(table.columns)])
    if task.is_population and (2 * len(table) <= MOST_TRUTH_TABLE_ROWS):
        # Random tosses would agree with the class a little. Each row once with 0 and once with 1 is exactly fair.
        table = replace(table, columns=tuple(c.rearranged(lambda values: values.repeat(2)) for c in table.columns))
        values = (np.arange(len(table)) % 2).astype(float)
    elif task.source.is_discrete:
        values = rng.integers(2, size=len(table)).astype(float)
    else:
        values = rng.normal(size=len(table)).round(3)
    return _add(scene, "Add Noise", table, Column("noise", "number", values))


def _add(scene: FeatureScene[Any], action: str, table: Table, column: Column) -> Edit:
    name = free_name(column.name, table.names().__contains__, "{} {}")
    dataset = scene.data.edited(table.with_column(replace(column, name=name)))
    chosen = scene.settings.columns
    return Edit(action, {"columns": (*chosen, name)} if chosen else {}, dataset, place=END)
