"""Making a script from views of the app, and writing it out."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.description.columns import described_columns, likely_classes
from explorer.io.atomic import write_atomically
from explorer.io.codec import annotations_to_plain, dataset_to_plain
from explorer.io.zooms import Zooms, zooms_to_plain
from explorer.labs.base.kinds import ColumnName
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document
from explorer.teaching.script import COLUMN_KEYS, FORMAT, RUN_KEYS, VIEW_KEYS, Script, TomlTable, slides_in
from explorer.teaching.staging import Lesson, Slide

_WORDS = ("title", "text", "notes", "walk", "play", "question")
_MOST_CELLS = 200_000


def written_form(dataset: Dataset) -> dict[str, Any]:
    """A table as it is kept inside a lesson, so that the one file is all that a teacher has to send."""
    if (cells := len(dataset.table) * len(dataset.table.columns)) > _MOST_CELLS:
        raise InputError(f"A lesson's table has a limit of {_MOST_CELLS:,} cells, and this one has {cells:,}.")
    written: dict[str, Any] = json.loads(json.dumps(dataset_to_plain(dataset), default=lambda array: array.tolist()))
    return written


def with_only(dataset: Dataset, columns: Collection[str]) -> Dataset:
    """The same points, in a table of just these columns."""
    kept = tuple(column.without_unused_words() for column in dataset.table.columns if column.name in columns)
    names = dataset.names if dataset.names in columns else None
    return replace(dataset, table=replace(dataset.table, columns=kept), names=names)


def _described(dataset: Dataset, show: str, column: str | None) -> list[str | None]:
    if show == "confusion":
        return [column or likely_classes(dataset)]
    return [column.name for column in described_columns(dataset)] if show in ("summary", "profile") else []


def columns_in_use(
    document: Document, show: str, column: str | None, picked: Collection[str] | None = None
) -> set[str]:
    """The columns that its result depends on or that a slide of it shows, which the points' names are not.

    column: see `Slide`. picked: those that a lab which picks its own has picked. Without it, all that the lab might.
    """
    dataset, lab = document.dataset, lab_named(document.lab)
    settings = lab.settings(document)
    if dataset.is_matrix:
        return set(dataset.table.names())
    if picked is None and "columns" in lab.declared:
        picked = settings.columns or dataset.table.names("number", "category")
    named = (getattr(settings, name) for name, setting in lab.declared.items() if isinstance(setting.kind, ColumnName))
    shown = (dataset.truth, document.annotations.color_by, *_described(dataset, show, column))
    return {*dataset.columns, *(picked or ()), *filter(None, (*named, *shown))}


@dataclass(frozen=True, eq=False)
class View:
    """What is on screen. zooms: of its own plots and no others, since their names can hold those of columns."""

    document: Document
    place: int
    selection: tuple[int, ...]
    zooms: Zooms
    show: str
    column: str | None = None


def written_view(data: Mapping[str, TomlTable], view: View) -> tuple[dict[str, TomlTable], dict[str, Any]]:
    """A script's tables with this view's among them, and the keys that give the view whatever step comes before."""
    document = view.document
    dataset = document.dataset
    table = written_form(with_only(dataset, columns_in_use(document, view.show, view.column) | {dataset.names or ""}))
    # As text, since a missing value is never equal to itself.
    stored = {json.dumps(known): name for name, known in data.items()}
    unused = next(name for name in map("table{}".format, count(1)) if name not in data)
    name = stored.get(json.dumps(table), unused)
    lab = lab_named(document.lab)
    # As the lab sees them, since it may take some from another lab's.
    settings = {key: value for key, value in vars(lab.settings(document)).items() if value != lab.declared[key].default}
    state: dict[str, Any] = {
        "data": name,
        "lab": document.lab,
        "seed": document.seed,
        "stored_settings": json.dumps(settings),
        "place": "end" if view.place == END else view.place,
    }
    state |= {"sample": document.samples[document.lab]} if document.lab in document.samples else {}
    state |= json.loads(json.dumps(annotations_to_plain(document.annotations)))
    state |= {COLUMN_KEYS[view.show]: view.column} if view.column else {}
    state |= {"select": list(view.selection)} if view.selection else {}
    state |= {"zooms": zooms} if (zooms := zooms_to_plain(view.zooms, dataset)) else {}
    return {**data, name: table}, state


def standalone(lesson: Lesson) -> Script:
    """The same lesson with every step spelled out in full, so that its steps can be reordered."""
    data: dict[str, TomlTable] = {}
    steps: list[dict[str, Any]] = []

    def spelled(slide: Slide, written: TomlTable) -> dict[str, Any]:
        nonlocal data
        if slide.reveals and not written.keys() & RUN_KEYS.keys():
            # It goes on following its question's view, if that is replaced.
            state = {key: written[key] for key in VIEW_KEYS if key in written}
        else:
            place = END if slide.scene.at_end else slide.place
            data, state = written_view(
                data, View(slide.document, place, slide.scene.selection, slide.zooms, slide.show, slide.column)
            )
        usual = steps[-1].get("show", "both") if slide.reveals else "both"
        state |= {} if slide.show == usual else {"show": slide.show}
        state |= {key: written[key] for key in _WORDS if key in written}
        if "question" in state and not slide.conceals:
            state["question"] = {**state["question"], "keep_chart": True}
        return state

    in_markdown = lesson.script.steps_in_markdown
    for slide in lesson.slides:
        written = in_markdown[slide.step]
        if slide.reveals:
            steps[-1]["reveal"] = spelled(slide, written.get("reveal", {}))
        else:
            steps.append(spelled(slide, written))
    return replace(lesson.script, steps=tuple(steps), data=data, format=FORMAT)


def write_draft(path: Path, script: Script) -> None:
    """As it stands, mistakes and all, for recovery. `sharing.write_lesson` writes one to pass around."""
    write_atomically(path, toml_bytes(script))


def toml_bytes(script: Script) -> bytes:
    # A title that came from a file's name may hold bytes that are no text.
    return toml_text(script).encode(errors="replace")


def toml_text(script: Script) -> str:
    import tomli_w

    used = {part.get("data") for part in slides_in(script.steps)}
    data = {name: table for name, table in script.data.items() if name in used}
    return tomli_w.dumps(script.as_table() | {"data": data})
