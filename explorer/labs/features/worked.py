"""A filter by information gain, as it is worked by hand."""

from typing import Any

import numpy as np

from explorer.core.selection.problem import Problem
from explorer.labs.features.activity import FeatureScene
from explorer.labs.features.filter_run import SCORED, FilterRun
from explorer.labs.features.task import Task
from explorer.labs.shared.worked.gain import ClassEntropy, GainRanking, Gains, Variable
from explorer.model.calculation import Calculation
from explorer.model.words import number

# The tables hold counts, so they stay small with more rows than those of the other labs.
_MOST_ROWS = 1_000
_MOST_FEATURES = 16
_MOST_LEVELS = 12


def _variable(task: Task, feature: int) -> Variable:
    """A measurement's levels are the ranges of its quintiles."""
    problem = task.problem
    column, values = task.source.columns[feature], problem.column(feature)
    _, first, codes = np.unique(problem.codes(feature), return_index=True, return_inverse=True)

    def level(code: int) -> str:
        own = values[codes == code]
        if own.min() < own.max():
            return f"{number(own.min())} to {number(own.max())}"
        return column.text(int(problem.rows[first[code]])) or "missing"

    return Variable(column.name, codes, [level(code) for code in range(len(first))])


def _is_small(problem: Problem) -> bool:
    if len(problem) > _MOST_ROWS or problem.width > _MOST_FEATURES or problem.class_count > _MOST_LEVELS:
        return False
    return all(feature.levels is None or len(feature.levels) <= _MOST_LEVELS for feature in problem.features)


def calculation_of(scene: FeatureScene[Any]) -> Calculation | None:
    data, task, run = scene.data, scene.record.task, scene.record.work
    if not (isinstance(run, FilterRun) and scene.settings.score == "gain" and _is_small(task.problem)):
        return None
    target = Variable(task.source.target, task.problem.classes, task.source.class_names)
    if scene.step < SCORED:
        return ClassEntropy(target)

    def gains() -> Gains:
        plotted = np.full(len(data.table), -1)
        plotted[data.rows] = np.arange(len(data))
        features = [_variable(task, feature) for feature in task.everything]
        return Gains(features, target, plotted[task.problem.rows])

    scored = data.memo(("gains by hand", task.source), gains)
    return scored if scene.step == SCORED else GainRanking(scored, run.keep)
