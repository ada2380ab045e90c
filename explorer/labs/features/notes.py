"""What the viewer must know about the scores, and about one selected point."""

from typing import Any

import numpy as np

from explorer.core.selection.problem import Subset
from explorer.core.selection.relevance import rows_per_group
from explorer.core.selection.scoring import FOLDS
from explorer.labs.features.activity import FeatureScene
from explorer.labs.features.settings import LEARNERS
from explorer.labs.features.task import Task
from explorer.model.frame import Page
from explorer.model.prose import Cell, Formula, Row, Sheet, Sub, Text, Var, note, why_heading
from explorer.model.table import Column
from explorer.model.words import counted, listed, number, shortened

_FEW_ROWS_PER_GROUP = 5
_MOST_VALUES_SHOWN = 4


def basis(scene: FeatureScene[Any], chosen: Subset) -> list[Text]:
    """How the scores were come by, which rows they rest on, and any reason to doubt them."""
    task, settings = scene.record.task, scene.settings
    source = task.source
    facts = [_method(scene)]
    drawn = len(task.problem) + source.copies
    if drawn + source.skipped < len(scene.data.table):
        facts.append(f"A sample of {drawn:,} from {len(scene.data.table) - source.skipped:,} rows.")
    if source.skipped:
        facts.append(f"{counted(source.skipped, 'row')} with no class skipped.")
    if source.copies:
        facts.append(f"{counted(source.copies, 'copy', 'copies')} of other rows left out.")
    facts += [f"{step}." for step in source.steps]
    if source.gaps:
        facts.append(f"{counted(source.gaps, 'gap')}: filled with the mean, or a value of their own.")
    if source.left_out:
        facts.append(f"Left out as names: {listed([shortened(name) for name in source.left_out], 3)}.")
    lines = [note(" ".join(facts))]
    if chosen and settings.learner == "bayes" and settings.activity != "relevance" and not task.problem.is_truth_table:
        rows = scene.later(("groups", source, chosen), lambda: rows_per_group(task.problem, chosen))
        if rows is not None and rows < _FEW_ROWS_PER_GROUP:
            warning = f"Overfitting: with {number(rows, 2)} rows to a cell on average, the lookup table memorizes."
            lines.append(note(warning, "warn"))
    return lines


def _method(scene: FeatureScene[Any]) -> str:
    task, settings = scene.record.task, scene.settings
    rows = len(task.problem)
    if settings.activity == "curse":
        drawn = " drawn from the table" if task.is_population else ""
        return f"Estimated by cross-validation on {len(scene.record.work.curse.rows):,} rows{drawn}."
    if task.is_population:
        basis = "Exact" if task.is_exact else "Estimated"
        return f"{basis}: the {rows:,} rows are the whole population, and all are used to train and to score."
    if settings.activity == "relevance":
        return f"Estimated from a sample of {rows:,} rows. A feature counts only if it beats chance."
    if task.search == "filter" and task.aside is not None:
        return (
            f"Scored on all {rows:,} rows. For the test, the filter chooses again without {len(task.aside):,} of them."
        )
    is_blind = settings.activity == "compare" or (task.search != "filter" and settings.learner != "bayes")
    searched = len(task.seen) if is_blind else rows
    method = f"by {min(FOLDS, rows)}-fold cross-validation on {searched:,} rows"
    if task.search == "filter":
        method = f"on all {rows:,} rows"
    elif settings.learner == "bayes":
        bins = "" if task.source.is_discrete else ", cut at quintiles"
        method = f"on the {searched:,} rows that it memorizes{bins}"
    if task.aside is None:
        return f"Estimated {method}. Tested by nested cross-validation."
    if is_blind:
        return f"Estimated {method}; {len(task.aside):,} more are held out as the test set."
    return f"Estimated {method}. For the test, it chooses again without {len(task.aside):,} of them."


def _guesses(task: Task, row: int, subsets: tuple[Subset, ...]) -> list[int]:
    problem = task.problem
    training = problem if task.is_population else problem.take(np.flatnonzero(problem.rows != row))
    questions = ({f: problem.features[f].values[row : row + 1] for f in subset} for subset in subsets)
    return [int(task.method.predict(training, question, 1)[0]) for question in questions]


def why(scene: FeatureScene[Any], chosen: Subset) -> Page:
    """What the learner makes of the selected point, with the features in use and with all of them."""
    task, data = scene.record.task, scene.data
    row = int(data.rows[scene.selection[-1]])
    subsets = tuple(dict.fromkeys((chosen, task.everything)))
    guesses = scene.later(("why", task.key, row, subsets), lambda: _guesses(task, row, subsets))
    values = [_cell(task.source.columns[feature], row) for feature in chosen[:_MOST_VALUES_SHOWN]]
    if len(chosen) > _MOST_VALUES_SHOWN:
        values.append("…")
    inputs = [*(f"{value}, " for value in values[:-1]), *values[-1:]]
    names = task.source.class_names
    rows: list[Row] = [[LEARNERS[scene.settings.learner], "class"]]
    for subset, guess in zip(subsets, guesses or (), strict=False):
        which = "all features" if subset == task.everything else counted(len(subset), "feature")
        rows.append([f"Predicted from {which}", Cell(shortened(names[guess]), swatch=guess)])
    truth = task.problem.classes[task.problem.rows == row].tolist()
    rows.append(["True class", Cell(shortened(names[truth[0]]), swatch=truth[0]) if truth else "not known"])
    formula = Formula([("prediction = ", Var("h"), Sub(Var("S")), "("), *inputs, ")"])
    return Page([why_heading(data.name_of(scene.selection[-1])), formula, Sheet(rows, "l")])


def _cell(column: Column, row: int) -> str:
    text = column.text(row)
    value = "missing" if not text else shortened(text) if column.levels else number(column.values[row], 3)
    return f"{shortened(column.name, 14)} = {value}"
