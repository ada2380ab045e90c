"""Making a script from views of the app, and writing it out."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.core.errors import InputError
from explorer.io.atomic import write_atomically
from explorer.io.codec import dataset_to_plain
from explorer.io.lessons.script import FORMAT, Script
from explorer.io.lessons.staging import Lesson, Slide
from explorer.labs import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document

_WORDS = ("title", "text", "notes", "walk", "play", "alone", "question")
_MOST_CELLS = 200_000


def written_form(dataset: Dataset) -> dict[str, Any]:
    """A table as it is kept inside a lesson, so that the one file is all that a teacher has to send."""
    if (cells := len(dataset.table) * len(dataset.table.columns)) > _MOST_CELLS:
        raise InputError(f"A lesson's table has a limit of {_MOST_CELLS:,} cells, and this one has {cells:,}.")
    written: dict[str, Any] = json.loads(json.dumps(dataset_to_plain(dataset), default=lambda array: array.tolist()))
    return written


def _state(script: Script, document: Document, place: int, selection: tuple[int, ...]) -> tuple[Script, dict[str, Any]]:
    """Keys that give this view whatever step comes before, and the script with its data stored."""
    table = written_form(document.dataset)
    # As text, since a missing value is never equal to itself.
    stored = {json.dumps(known): name for name, known in script.data.items()}
    unused = next(name for number in range(1, 10**6) if (name := f"table{number}") not in script.data)
    name = stored.get(json.dumps(table), unused)
    lab = lab_named(document.lab)
    # As the lab sees them, since it may take some from another lab's.
    settings = {key: value for key, value in vars(lab.settings(document)).items() if value != lab.declared[key].default}
    state: dict[str, Any] = {
        "data": name,
        "lab": document.lab,
        "seed": document.seed,
        "stored_settings": json.dumps(settings),
        "place": "end" if place == END else place,
    }
    state |= {"sample": document.samples[document.lab]} if document.lab in document.samples else {}
    state |= {"select": list(selection)} if selection else {}
    return replace(script, data={**script.data, name: table}), state


def with_view(script: Script, document: Document, place: int, selection: tuple[int, ...]) -> Script:
    script, state = _state(script, document, place, selection)
    return replace(script, steps=(*script.steps, state))


def standalone(lesson: Lesson) -> Script:
    """The same lesson with every step spelled out in full, so that its steps can be reordered."""
    script = replace(lesson.script, data={}, format=FORMAT)
    steps: list[dict[str, Any]] = []

    def spelled(slide: Slide, written: Any) -> dict[str, Any]:
        nonlocal script
        place = END if slide.scene.at_end else slide.place
        script, state = _state(script, slide.document, place, slide.scene.selection)
        return state | {key: written[key] for key in _WORDS if key in written}

    for slide in lesson.slides:
        written = lesson.script.steps[slide.step]
        if slide.reveals:
            steps[-1]["reveal"] = spelled(slide, written.get("reveal", {}))
        else:
            steps.append(spelled(slide, written))
    return replace(script, steps=tuple(steps))


def write_script(path: Path, script: Script) -> None:
    write_atomically(path, toml_text(script).encode())


def toml_text(script: Script) -> str:
    import tomli_w

    used = {part.get("data") for step in script.steps for part in (step, step.get("reveal", {}))}
    data = {name: table for name, table in script.data.items() if name in used}
    return tomli_w.dumps(
        {"format": script.format, "title": script.title, "about": script.about, "steps": script.steps, "data": data}
    )
