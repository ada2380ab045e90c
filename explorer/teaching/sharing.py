"""A lesson's file is passed around, so it holds only the data that its steps use."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from explorer.core.progress import checkpoint
from explorer.io.atomic import write_atomically
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.markdown import to_plain
from explorer.model.table import Column
from explorer.teaching.authoring import columns_in_use, toml_bytes, with_only, written_form
from explorer.teaching.script import Script, names_data, parse_script, script_of
from explorer.teaching.staging import Lesson, Slide, stage


@dataclass(eq=False)
class TableUse:
    """What the steps use of one stored table.

    columns: those that their results depend on. named_rows: the rows that they select, or name in their words.
    fewest_points: in any of them.
    """

    dataset: Dataset
    fewest_points: int
    columns: set[str] = field(default_factory=set)
    named_rows: set[int] = field(default_factory=set)

    @property
    def optional_names(self) -> str | None:
        """The column of the points' names, if it is there for nothing else."""
        return None if self.dataset.names in self.columns else self.dataset.names

    def shared(self, *, all_names: bool) -> Dataset:
        names = self.optional_names
        if names is None or not (all_names or self.named_rows):
            return with_only(self.dataset, self.columns)
        dataset = with_only(self.dataset, {*self.columns, names})
        if all_names:
            return dataset
        column = dataset.table[names]
        words = [column.text(row) or None if row in self.named_rows else None for row in range(len(dataset.table))]
        return replace(dataset, table=dataset.table.with_column(Column.of_words(names, words, "id")))


def staged_draft(script: Script) -> Lesson:
    """Checked and run as if it had been read from a file, but for the limits on a file's size."""
    checked = script_of(script.name, script.as_table())
    return stage(replace(checked, path=script.path))


def _table_names(lesson: Lesson) -> Iterator[tuple[str, Slide]]:
    """Each slide that shows a stored table, with that table's name."""
    name = None
    for slide in lesson.slides:
        step = lesson.script.steps[slide.step]
        state = step.get("reveal", {}) if slide.reveals else step
        if names_data(state):
            name = state.get("data")
        if name is not None:
            yield name, slide


def _columns_of(slide: Slide) -> Collection[str]:
    lab, scene = lab_named(slide.document.lab), slide.scene
    # Only its report says which columns such a lab has picked.
    picked = lab.report(scene.at_last_step())["columns"] if "columns" in lab.declared else None
    return columns_in_use(slide.document, slide.show, slide.column, picked)


def _named_rows(slide: Slide) -> set[int]:
    data, question = slide.scene.data, slide.question
    rows = set(data.rows[list(slide.scene.selection)].tolist())
    if data.names:
        asked = (question.ask, question.answer, *question.choices) if question else ()
        words = " ".join(map(to_plain, (slide.title, slide.text, slide.notes, *asked)))
        column = data.table[data.names]
        for row in np.flatnonzero(~np.isnan(column.values)).tolist():
            if _mentions(words, " ".join(column.text(row).split())):
                rows.add(row)
    return rows


def _mentions(words: str, name: str) -> bool:
    """As whole words, so that "Anna" does not bring "Ann" along."""
    return name in words and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", words) is not None


def table_uses(script: Script) -> dict[str, TableUse]:
    """By the table's name in the script. Raises InputError if the lesson would not play."""
    uses: dict[str, TableUse] = {}
    for name, slide in _table_names(staged_draft(script)):
        checkpoint()
        points = len(slide.scene.data)
        use = uses.setdefault(name, TableUse(slide.document.dataset, points))
        use.fewest_points = min(use.fewest_points, points)
        use.columns.update(_columns_of(slide))
        use.named_rows |= _named_rows(slide)
    return uses


def write_lesson(path: Path, script: Script, uses: dict[str, TableUse], with_names: Collection[str]) -> None:
    """with_names: the tables in which every point keeps its name."""
    data = {name: written_form(use.shared(all_names=name in with_names)) for name, use in uses.items()}
    content = toml_bytes(replace(script, data=data))
    # These very bytes are opened first, so that no file is written that Open would refuse.
    stage(parse_script(path.stem, content))
    write_atomically(path, content)
