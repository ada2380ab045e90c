"""A Document as plain data, and back. What is read is checked, since files are edited by hand and outlive versions.

Plain data is dicts, sequences, strings, numbers and float arrays. A list of numbers may stand for an array.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, TypeVar, get_args

import numpy as np

from explorer.core.arrays import Floats, frozen
from explorer.core.errors import InputError
from explorer.io.size_checks import checked_shape
from explorer.labs.base.settings import SEED, checked
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.annotations import LONGEST_NAME, Annotations, ClusterName
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document, Values
from explorer.model.picture import MOST_PIXELS, Picture
from explorer.model.projection import Axes, Projection, Separating
from explorer.model.reading import ColumnKind
from explorer.model.table import Column, Table

T = TypeVar("T")
Plain = dict[str, Any]

_LARGEST_HASH = 2**52
_NOUNS = {str: "text", bool: "true or false", int: "a whole number", dict: "a set of named values"}


def _without_gaps(**entries: Any) -> Plain:
    return {name: value for name, value in entries.items() if value is not None}


def _spellings_to_plain(spellings: Column) -> Plain:
    """Without those of rows that were erased or typed over."""
    used = spellings.without_unused_words()
    return {"values": used.values, "levels": used.levels}


def _column_to_plain(column: Column) -> Plain:
    spellings = column.spellings and _spellings_to_plain(column.spellings)
    return _without_gaps(
        name=column.name, kind=column.kind, values=column.values, levels=column.levels, spellings=spellings
    )


def dataset_to_plain(dataset: Dataset) -> Plain:
    table, pinned, held = dataset.table, dataset.pinned, dataset.edited_sample
    return _without_gaps(
        title=table.title,
        credit=table.credit,
        table=[_column_to_plain(column) for column in table.columns],
        picture=table.picture and asdict(table.picture),
        columns=dataset.columns,
        standardize=dataset.standardize,
        fill=dataset.fill,
        log=dataset.log or None,
        own_units=dataset.own_units or None,
        truth=dataset.truth,
        names=dataset.names,
        axes=dict(vars(dataset.axes)) if isinstance(dataset.axes, Separating) else dataset.axes,
        is_matrix=dataset.is_matrix,
        sample=dataset.sample,
        edited_sample=held and {"size": held[0], "rows": held[1]},
        awaited=dataset.awaited or None,
        projection=pinned and dict(vars(pinned)),
    )


def annotations_to_plain(annotations: Annotations) -> Plain:
    return _without_gaps(cluster_names=list(map(asdict, annotations.names)) or None, color_by=annotations.color_by)


def document_to_plain(document: Document) -> Plain:
    return {
        "lab": document.lab,
        "seed": document.seed,
        "settings": {lab: dict(values) for lab, values in document.settings.items()},
        "samples": dict(document.samples),
        "data": dataset_to_plain(document.dataset),
    } | annotations_to_plain(document.annotations)


def entry(plain: Plain, name: str, kind: type[T], default: T | None = None) -> T:
    """The entry of that name, which may be left out only if it has a default."""
    value = plain.get(name, default)
    if type(value) is not kind:
        raise InputError(f'"{name}" must be {_NOUNS[kind]}.')
    return value


def entries(plain: Plain, name: str, kind: type[T]) -> tuple[T, ...]:
    values = plain.get(name, ())
    if not isinstance(values, list | tuple) or any(type(value) is not kind for value in values):
        raise InputError(f'"{name}" must be a list, each item of it {_NOUNS[kind]}.')
    return tuple(values)


def counts_by_lab(plain: Plain, name: str, least: int) -> dict[str, int]:
    counts = entry(plain, name, dict, {})
    for lab in counts:
        lab_named(lab)
        if not least <= entry(counts, lab, int) <= END:
            raise InputError(f'"{name}" is out of range for {lab}.')
    return counts


def _optional(plain: Plain, name: str, kind: type[T]) -> T | None:
    return entry(plain, name, kind) if name in plain else None


def _holds_text(values: Any) -> bool:
    if not isinstance(values, list):
        return False
    kinds = set(map(type, values))
    return str in kinds or (list in kinds and any(map(_holds_text, values)))


def _array(plain: Plain, name: str, dimensions: int) -> Floats:
    # Given text among numbers, NumPy would first make every item as wide as the longest text.
    if _holds_text(plain.get(name)):
        raise InputError(f'"{name}" must be numbers.')
    try:
        values = np.asarray(plain.get(name)).astype(float, casting="safe", copy=False)
    except (ValueError, TypeError):
        raise InputError(f'"{name}" must be numbers.') from None
    if values.ndim != dimensions or np.isinf(values).any():
        raise InputError(f'"{name}" must be finite numbers in {"a row" if dimensions == 1 else "rows"}.')
    return frozen(values)


def _column(plain: Plain) -> Column:
    name, kind, values = entry(plain, "name", str), plain.get("kind", "number"), _array(plain, "values", 1)
    levels = entries(plain, "levels", str) if "levels" in plain else None
    if kind not in get_args(ColumnKind) or (kind == "number" and levels is not None):
        raise InputError(f'Column "{name}" is of no known kind.')
    if levels is not None and ((values < 0) | (values >= len(levels)) | (values % 1 > 0)).any():
        raise InputError(f'Column "{name}" refers to words that it does not have.')
    if "spellings" not in plain:
        return Column(name, kind, values, levels)
    written = entry(plain, "spellings", dict)
    spellings = _column(
        {"name": name, "kind": "category", "values": written.get("values"), "levels": written.get("levels")}
    )
    if len(spellings.values) != len(values):
        raise InputError(f'The spellings of column "{name}" do not fit its rows.')
    return Column(name, kind, values, levels, spellings)


def _projection(plain: Plain, width: int) -> Projection:
    origin, basis, anchor = _array(plain, "origin", 1), _array(plain, "basis", 2), _array(plain, "anchor", 1)
    titles = entries(plain, "titles", str)
    fits = (len(origin), len(anchor), len(titles), basis.shape) == (width, width, 2, (width, 2))
    if not (fits and np.isfinite([origin, anchor]).all() and (np.abs(basis) < 1.001).all()):
        raise InputError("The plot's projection does not fit the clustered columns.")
    note, stretched = entry(plain, "note", str, ""), entry(plain, "stretched", bool, False)
    return Projection(origin, basis, anchor, (titles[0], titles[1]), note, stretched)


def _separating(plain: Plain) -> Separating:
    directions = _array(plain, "directions", 2)
    is_plane = len(directions) == 2 and (np.abs(directions) < 1.001).all()
    if not (is_plane and np.allclose(directions @ directions.T, np.eye(2), atol=1e-3)):
        raise InputError('"directions" must be two directions of length 1, at right angles.')
    return Separating(tuple(map(tuple, directions.tolist())), entry(plain, "clusters", str))


def _axes(plain: Plain) -> Axes | None:
    match plain.get("axes", ()):
        case []:
            return None
        case [str(across), str(up)]:
            return across, up
        case [int(first), int(second)]:
            return first, second
        case dict(plane):
            return _separating(plane)
    raise InputError('"axes" must name two columns, or number two principal components.')


def _edited_sample(plain: Plain, count: int) -> tuple[int, tuple[int, ...]] | None:
    if "edited_sample" not in plain:
        return None
    sample = entry(plain, "edited_sample", dict)
    rows = entries(sample, "rows", int)
    if not all(0 <= row < count for row in rows):
        raise InputError('"edited_sample" names a row that is not there.')
    return entry(sample, "size", int), rows


def _picture(plain: Plain) -> Picture:
    opacity, original, added = _array(plain, "opacity", 2), entries(plain, "original", int), entry(plain, "added", int)
    if not (0 < opacity.size <= MOST_PIXELS and 0 <= opacity.min() <= opacity.max() <= 255):
        raise InputError(f'"opacity" must be from 0 to 255, for no more than {MOST_PIXELS:,} pixels.')
    if len(original) != 2 or added < 0:
        raise InputError('"picture" needs its original width and height, and a count of added rows.')
    return Picture(opacity.astype(np.uint8), (original[0], original[1]), added)


def dataset_from_plain(plain: Plain) -> Dataset:
    checked_shape(plain)
    columns = tuple(map(_column, entries(plain, "table", dict)))
    if len({len(column.values) for column in columns}) != 1 or len({c.name for c in columns}) != len(columns):
        raise InputError("The table needs columns of one length, each with a name of its own.")
    sample = _optional(plain, "sample", int)
    if sample is not None and sample < 1:
        raise InputError('"sample" must be at least 1.')
    is_matrix = entry(plain, "is_matrix", bool, False)
    picture = _picture(entry(plain, "picture", dict)) if "picture" in plain else None
    dataset = Dataset(
        Table(columns, entry(plain, "title", str, "Untitled"), entry(plain, "credit", str, ""), picture=picture),
        () if is_matrix else entries(plain, "columns", str),
        standardize=entry(plain, "standardize", bool, False),
        truth=_optional(plain, "truth", str) or None,
        names=_optional(plain, "names", str) or None,
        axes=_axes(plain),
        is_matrix=is_matrix,
        sample=sample,
        fill=plain.get("fill"),
        log=entries(plain, "log", str),
        own_units=entry(plain, "own_units", bool, False),
        edited_sample=_edited_sample(plain, len(columns[0].values)),
        awaited=entries(plain, "awaited", str),
    )
    if "projection" not in plain:
        return dataset
    return replace(dataset, pinned=_projection(entry(plain, "projection", dict), len(dataset.coordinates)))


def settings_from_plain(plain: Plain) -> Mapping[str, Values]:
    """For each lab, its settings as they were stored: none is reset or implied by another."""
    settings = {}
    for lab in plain:
        declared = lab_named(lab).declared
        try:
            settings[lab] = checked(declared, entry(plain, lab, dict))
        except InputError as error:
            raise InputError(f"In the settings of {LAB_TITLES[lab]}: {error}") from None
    return settings


def _cluster_name(plain: Plain) -> ClusterName:
    members, limit = entries(plain, "members", int), entry(plain, "limit", int)
    if not all(0 <= number <= _LARGEST_HASH for number in (*members, limit)):
        raise InputError('"cluster_names" holds a number that is out of range.')
    return ClusterName(entry(plain, "text", str)[:LONGEST_NAME], entries(plain, "columns", str), members, limit)


def annotations_from_plain(plain: Plain) -> Annotations:
    names = tuple(map(_cluster_name, entries(plain, "cluster_names", dict)))
    return Annotations(names, _optional(plain, "color_by", str))


def document_from_plain(plain: Plain) -> Document:
    """Raises InputError, naming the entry at fault."""
    lab = entry(plain, "lab", str)
    lab_named(lab)
    return Document(
        dataset_from_plain(entry(plain, "data", dict)),
        lab,
        settings_from_plain(entry(plain, "settings", dict, {})),
        SEED.check(plain.get("seed", SEED.default)),
        counts_by_lab(plain, "samples", 1),
        annotations_from_plain(plain),
    )
