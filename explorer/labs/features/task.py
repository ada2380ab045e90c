"""From a table and the settings to the problem that every activity works on."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import seeded_rows
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.progress import checkpoint
from explorer.core.selection.learner import Tuning
from explorer.core.selection.problem import MOST_DISCRETE_VALUES, Feature, Problem, Subset
from explorer.core.selection.scoring import Method, Score, set_aside
from explorer.labs.features.settings import MOST_FEATURES, Settings
from explorer.model.dataset import Dataset
from explorer.model.table import Column
from explorer.model.words import counted

MOST_ROWS = 100_000
MOST_CLASSES = 50
# Fewer rows than this cannot spare any.
LEAST_TO_SET_ASIDE = 40

OPEN_EXAMPLE = Cure("Open an example with classes", source="example:wine")


@dataclass(frozen=True, eq=False)
class Labelled:
    """The rows that have a class. skipped: those that have none. gaps: missing cells among the features."""

    problem: Problem
    target: str
    class_names: tuple[str, ...]
    skipped: int
    gaps: int
    is_discrete: bool


@dataclass(frozen=True, eq=False)
class Task:
    """seen, aside: the problem's rows in two parts; all and None if none are set aside.

    key: equal for tasks on the same data that are the same.
    """

    source: Labelled
    is_population: bool
    method: Method
    seen: Problem
    aside: Problem | None
    seed: int
    key: Hashable

    @property
    def problem(self) -> Problem:
        return self.source.problem

    @property
    def is_exact(self) -> bool:
        return self.is_population and self.source.is_discrete

    @property
    def everything(self) -> Subset:
        return tuple(range(self.problem.width))

    def names(self, subset: Subset) -> list[str]:
        return [self.problem.features[feature].name for feature in subset]

    def score(self, problem: Problem) -> Score:
        return self.method.score(problem, self.is_population, self.seed)

    def unseen_score(self) -> Score | None:
        return None if self.aside is None else self.method.tested([(self.seen, self.aside)])


def task_for(data: Dataset, settings: Settings, seed: int) -> Task:
    target = settings.target or data.truth
    if target is None:
        raise InputError("There is no target: choose the column that holds the classes.", _other(data, ""))
    source = data.memo(("features", target, settings.columns), lambda: _labelled(data, target, settings.columns))
    problem = source.problem
    is_population = settings.table == "population"
    if settings.table == "auto":
        is_population = source.is_discrete and (settings.learner == "bayes" or problem.is_truth_table)
    # With nothing unseen to generalize to, a learner may as well fit the table as closely as it can.
    usual = Tuning(neighbors=1, depth=16, updates=400) if is_population and settings.activity != "curse" else Tuning()
    tuning = Tuning(settings.neighbors or usual.neighbors, settings.depth or usual.depth, usual.updates)
    method = Method(settings.learner, tuning)
    seen, aside = problem, None
    if not is_population and len(problem) >= LEAST_TO_SET_ASIDE and len(problem) * settings.holdout >= 1:
        seen, aside = set_aside(problem, settings.holdout, seed)
    return Task(source, is_population, method, seen, aside, seed, (source, is_population, method, len(seen), seed))


def _unfit(column: Column) -> str:
    """Why this column cannot be a target, if it cannot."""
    known = column.values[~np.isnan(column.values)]
    classes = np.unique(known)
    if len(classes) < 2:
        return "has only one class, so there is nothing to tell apart" if len(classes) else "is empty"
    if len(classes) > MOST_DISCRETE_VALUES and ((classes % 1).any() or 2 * len(classes) > len(known)):
        return f"has {len(classes):,} different values in {len(known):,} rows, so it does not hold classes"
    if len(classes) > MOST_CLASSES:
        return f"has {len(classes):,} classes, and the limit is {MOST_CLASSES}"
    return ""


def _other(data: Dataset, target: str) -> Cure:
    """The likeliest other target: the known classes, then a category, then the rightmost."""
    columns = (c for c in reversed(data.table.columns) if c.kind != "id" and c.name not in (target, data.names))
    for column in sorted(columns, key=lambda column: (column.name != data.truth, column.levels is None)):
        checkpoint()
        if len(data.table.columns) > 1 and not _unfit(column):
            return Cure(f"Use {column.name} as the target", {"target": column.name})
    return OPEN_EXAMPLE


def _labelled(data: Dataset, target: str, chosen: tuple[str, ...] | None) -> Labelled:
    table, column = data.table, data.table[target]
    if reason := _unfit(column):
        raise InputError(f'The target "{target}" {reason}.', _other(data, target))
    if chosen and target in chosen:
        cure = Cure("Use all other columns", {"columns": None})
        raise InputError(f'"{target}" is the target, so it cannot also be a feature.', cure)
    names = chosen or tuple(name for name in table.names("number", "category") if name not in (target, data.names))
    if not names:
        raise InputError(f'There is no column besides the target "{target}" to use as a feature.', OPEN_EXAMPLE)
    if len(names) > MOST_FEATURES:
        raise too_wide("The Features lab", names, MOST_FEATURES)

    rows = np.flatnonzero(~np.isnan(column.values))
    skipped = len(table) - len(rows)
    if data.sample is not None:
        rows = rows[seeded_rows(len(rows), data.sample)]
    if len(rows) > MOST_ROWS:
        raise TooManyPoints("The Features lab", len(rows), MOST_ROWS)
    _, first, classes = np.unique(column.values[rows], return_index=True, return_inverse=True)
    features = tuple(Feature(name, table[name].values, table[name].levels is not None) for name in names)
    problem = Problem(features, rows, classes, len(first))
    gaps, discrete = 0, 0
    for index, feature in enumerate(features):
        checkpoint()
        gaps += int(np.isnan(problem.column(index)).sum())
        discrete += feature.levels is not None
    prefix = f"{target} = " if column.levels is None else ""
    class_names = tuple(prefix + column.text(int(row)) for row in rows[first])
    return Labelled(problem, target, class_names, skipped, gaps, discrete == len(features))


def too_wide(subject: str, names: tuple[str, ...] | list[str], limit: int) -> InputError:
    return InputError(
        f"{subject} has a limit of {limit} features, and this data has {len(names):,}. Choose some with --columns.",
        Cure(f"Use the first {limit}", {"columns": tuple(names[:limit])}),
    )


def check_keep(task: Task, keep: int | None) -> None:
    if keep and keep > (width := task.problem.width):
        message = f"Cannot keep {keep} of {counted(width, 'feature')}. Lower the number to keep."
        raise InputError(message, Cure("Keep the usual number", {"keep": None}))
