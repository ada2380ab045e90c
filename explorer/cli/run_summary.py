"""What `run` says about its result, beside the lab's own words and keys."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from explorer.core.agreement import adjusted_rand_index
from explorer.export.report import describe_data
from explorer.labs.base.scene import Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.default_columns import usable_columns
from explorer.model.dissimilarity import looks_like_matrix
from explorer.model.words import counted, number


def measurements(data: Dataset, truth: str | None) -> tuple[str, ...]:
    """The columns in use, and every other column of numbers that could join them."""
    usable = (data.table[name] for name in usable_columns(data.table, truth))
    filled = (column.name for column in usable if not column.range_fault and not np.isnan(column.values).all())
    wanted = {*data.columns, *filled}
    return tuple(name for name in data.table.names() if name in wanted)


def agreement(lab: str, scene: Scene[Any, Any]) -> dict[str, Any]:
    """The index compares pairs of points, so it has no value unless two of them have a class."""
    classes = scene.data.classes
    if classes is None or (labels := lab_named(lab).labels(scene)) is None:
        return {}
    unclassified = int((classes < 0).sum())
    has_pairs = len(classes) - unclassified > 1
    return {"ari": adjusted_rand_index(labels, classes) if has_pairs else None, "unclassified": unclassified}


def notes(lab: str, scene: Scene[Any, Any], answer: Mapping[str, Any]) -> Iterator[str]:
    """For standard error."""
    data = scene.data
    if data.table.origin:
        yield from data.table.origin.notes
    if answer["skipped"]:
        yield f"{counted(answer['skipped'], 'row')} skipped for a missing value."
    if data.sample is not None:
        yield f"The session uses a sample of {len(data):,} from {len(data.complete_rows):,} rows."
    if not data.is_matrix and looks_like_matrix(data.table):
        other_lab = "" if lab_named(lab).takes_matrix else " with a lab that takes one, such as linkage"
        yield f"{data.table.title} looks like a distance matrix, but was read as points. Use --matrix{other_lab}."


def _columns_left_out(data: Dataset) -> Iterator[str]:
    offered = measurements(data, data.truth)
    if len(offered) == len(data.columns):
        return
    used = f"This uses {len(data.columns):,} of {len(offered):,} columns."
    complete = len(data.choose(columns=offered).complete_rows)
    if complete == len(data.complete_rows):
        yield f"{used} --all-columns takes them all, and --columns A,B,… those that you name."
    elif complete:
        yield f"{used} --all-columns takes them all, which leaves {counted(complete, 'row')} with no missing value."
    else:
        yield f"{used} No row has a value in all of them, so name those that you want with --columns A,B,…"


def _agreement_in_words(data: Dataset, answer: Mapping[str, Any]) -> str:
    unclassified = answer["unclassified"]
    if answer["ari"] is None:
        few = "no row" if unclassified == len(data) else "only one row"
        return f"There is no adjusted Rand index, since {few} has a class in {data.truth}."
    left_out = f", leaving out {counted(unclassified, 'row')} with no class" if unclassified else ""
    return f"Adjusted Rand index against {data.truth}: {number(answer['ari'], 3)}{left_out}"


def summary(lab: str, scene: Scene[Any, Any], answer: Mapping[str, Any]) -> Iterator[str]:
    data = scene.data
    yield f"{LAB_TITLES[lab]} on {data.table.title}: {describe_data(answer)}"
    picks_own_columns = "columns" in lab_named(lab).declared
    if not (picks_own_columns or data.is_matrix or looks_like_matrix(data.table)):
        yield from _columns_left_out(data)
    yield lab_named(lab).summary(scene)
    if "ari" in answer:
        yield _agreement_in_words(data, answer)
