"""A whole run, worked by hand."""

from dataclasses import replace
from typing import Any

from explorer.core.errors import Cure, InputError
from explorer.core.progress import checkpoint
from explorer.labs.base.scene import Scene
from explorer.labs.base.setting_words import settings_in_words
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.labs.shared.worked.notation import is_small, names_of
from explorer.model.calculation import MOST_CLUSTERS, MOST_COLUMNS, MOST_POINTS
from explorer.model.dataset import Dataset
from explorer.model.prose import Cell, Row, Sheet
from explorer.teaching.paper import Paper, Section
from explorer.teaching.sketch import Sketch

_MOST_STEPS = 1_000
_SAMPLE = 10


class NothingToWork(InputError):
    def __init__(self, lab: str, data: Dataset) -> None:
        sample_helps = lab in ("kmeans", "linkage", "em", "dbscan") and len(data) > MOST_POINTS
        super().__init__(
            f"Only k-means, linkage, EM, DBSCAN and a filter by information gain are worked by hand, on up to "
            f"{MOST_POINTS} points, {MOST_COLUMNS} columns and {MOST_CLUSTERS} clusters.",
            Cure(f"Use a sample of {_SAMPLE}", sample=_SAMPLE) if sample_helps else None,
        )


def _result(lab: str, last: Scene[Any, Any]) -> list[Section]:
    data, labels = last.data, lab_named(lab).labels(last)
    if labels is None or not is_small(data) or (labels < 0).all():
        return []
    rows: list[Row] = [
        [Cell(str(label + 1) if label >= 0 else "noise", swatch=label), names_of(data, (labels == label).nonzero()[0])]
        for label in sorted(set(labels.tolist()))
    ]
    sketch = Sketch(data, labels=labels)
    return [Section("Result", [Sheet([["cluster", "points"], *rows], "l")], sketch.if_true_to_scale())]


def worked_solution(lab_name: str, scene: Scene[Any, Any]) -> Paper:
    """From the opening step to the last. The scene's `later` must answer at once."""
    lab, trace = lab_named(lab_name), scene.trace
    if lab.calculation(replace(scene, step=trace.opening)) is None:
        raise NothingToWork(lab_name, scene.data)
    if trace.length > _MOST_STEPS:
        raise InputError(f"A worked solution has a limit of {_MOST_STEPS:,} steps. Allow fewer iterations.")
    sections: list[Section] = []
    for step in range(trace.opening, trace.length):
        checkpoint(step / trace.length)
        if calculation := lab.calculation(replace(scene, step=step)):
            section = Section(calculation.title, calculation.working())
            # A step that works nothing out keeps the working of the one before.
            if not sections or (section.title, section.blocks) != (sections[-1].title, sections[-1].blocks):
                sections.append(section)
    sections += _result(lab_name, scene.at_last_step())
    settings = " · ".join(settings_in_words(lab, scene.settings, lab.frame(scene).values))
    return Paper(f"{LAB_TITLES[lab_name]} on {scene.data.table.title}: worked solution", settings, sections)
