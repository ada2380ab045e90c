"""From a table and the settings to the problem that every activity works on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import seeded_rows
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.progress import checkpoint
from explorer.core.selection.copies import without_copies
from explorer.core.selection.learner import Score, Tuning
from explorer.core.selection.problem import Feature, Problem, Subset
from explorer.core.selection.scoring import Method, Splits, cross_validation, set_aside
from explorer.labs.features.columns import holds_names, likely_target, why_no_target
from explorer.labs.features.settings import MOST_FEATURES, Settings
from explorer.model.dataset import Dataset
from explorer.model.preparation import Preparation
from explorer.model.preparation_words import cell_steps
from explorer.model.table import Column
from explorer.model.words import counted

MOST_ROWS = 100_000
# Fewer rows than this cannot spare any.
LEAST_TO_SET_ASIDE = 40
# A quarter of fewer rows is too few to test on, so nested cross-validation tests on all of them in turn.
_LEAST_TO_SET_ASIDE_UNASKED = 100
_USUAL_HOLDOUT = 0.25
# Backward search tries about features² ÷ 2 large subsets. These limit the features, and rows × features².
_MOST_FEATURES_BACKWARD = 20
_MOST_WORK_BACKWARD = 600_000

OPEN_EXAMPLE = Cure("Open an example with classes", source="example:wine")


@dataclass(frozen=True, eq=False)
class Labelled:
    """The rows that have a class. skipped: those that have none. gaps: missing cells among the features.

    ranges: each feature's maximum less its minimum. left_out: the columns that are no features, since they hold names.
    copies: the rows left out as copies of others.
    columns, steps: each feature as it was prepared in the data panel, and in words what that did.
    """

    problem: Problem
    columns: tuple[Column, ...]
    steps: tuple[str, ...]
    target: str
    class_names: tuple[str, ...]
    skipped: int
    gaps: int
    is_discrete: bool
    ranges: tuple[float, ...]
    left_out: tuple[str, ...]
    copies: int


@dataclass(frozen=True, eq=False)
class Task:
    """seen, aside: the problem's rows in two parts; all and None if none are set aside.

    search, holdout: those settings, or what they come to if left on automatic.
    key: equal for tasks on the same data that score subsets alike.
    """

    source: Labelled
    is_population: bool
    method: Method
    seen: Problem
    aside: Problem | None
    search: str
    holdout: float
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

    @property
    def all_names(self) -> list[str]:
        return self.names(self.everything)

    def names(self, subset: Subset) -> list[str]:
        return [self.problem.features[feature].name for feature in subset]

    def score(self, problem: Problem) -> Score:
        return self.method.score(problem, self.is_population, self.seed)

    @property
    def test_splits(self) -> Splits:
        """Rows to choose features on, each with other rows to test that choice on. A population has no other rows."""
        if self.is_population:
            return []
        return cross_validation(self.problem, self.seed) if self.aside is None else [(self.seen, self.aside)]


def task_for(data: Dataset, settings: Settings, seed: int) -> Task:
    target = settings.target or data.truth
    if target is None:
        likely = likely_target(data)
        message = "There is no target: choose the column that holds the classes"
        message += f', such as "{likely}"' if likely else ""
        raise InputError(f"{message}.", _cure(likely), command_line=f"{message} (--target).")
    source = data.memo(("features", target, settings.columns), lambda: _labelled(data, target, settings.columns))
    problem = source.problem
    is_population = settings.table == "population"
    if settings.table == "auto":
        is_population = problem.is_truth_table
    # With nothing unseen to generalize to, a learner may as well fit the table as closely as it can.
    usual = Tuning(neighbors=1, depth=16, updates=400) if is_population and settings.activity != "curse" else Tuning()
    tuning = Tuning(settings.neighbors or usual.neighbors, settings.depth or usual.depth, usual.updates)
    method = Method(settings.learner, tuning)
    holdout = _holdout(problem, settings, is_population)
    seen, aside = set_aside(problem, holdout, seed) if holdout else (problem, None)
    key = source, is_population, method, len(seen), seed
    return Task(source, is_population, method, seen, aside, _search(problem, settings), holdout, seed, key)


def _holdout(problem: Problem, settings: Settings, is_population: bool) -> float:
    if is_population or len(problem) < LEAST_TO_SET_ASIDE:
        return 0.0
    if settings.holdout is None:
        return _USUAL_HOLDOUT if len(problem) >= _LEAST_TO_SET_ASIDE_UNASKED else 0.0
    return settings.holdout if len(problem) * settings.holdout >= 1 else 0.0


def _search(problem: Problem, settings: Settings) -> str:
    """Forward search starts with one feature at a time, as a filter does. Backward search sees them work together."""
    if settings.search:
        return settings.search
    is_small = problem.width <= _MOST_FEATURES_BACKWARD and len(problem) * problem.width**2 <= _MOST_WORK_BACKWARD
    return "backward" if settings.activity == "compare" and is_small else "forward"


def _cure(target: str | None) -> Cure:
    return Cure(f"Use {target} as the target", {"target": target}) if target else OPEN_EXAMPLE


def _features(names: Sequence[str], columns: Sequence[Column]) -> tuple[Feature, ...]:
    pairs = zip(names, columns, strict=True)
    return tuple(Feature(name, column.values, column.levels is not None) for name, column in pairs)


def _labelled(data: Dataset, target: str, chosen: tuple[str, ...] | None) -> Labelled:
    table, column = data.table, data.table[target]
    if reason := why_no_target(column):
        raise InputError(f'The target "{target}" {reason}.', _cure(likely_target(data, besides=target)))
    if chosen and target in chosen:
        cure = Cure("Use all other columns", {"columns": None})
        raise InputError(f'"{target}" is the target, so it cannot also be a feature.', cure)
    names = chosen or tuple(name for name in table.names("number", "category") if name not in (target, data.names))
    left_out = () if chosen else tuple(name for name in names if holds_names(table[name]))
    names = tuple(name for name in names if name not in left_out)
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
    # Before filling, since a filled gap would make unlike rows agree.
    distinct = without_copies(_features(names, [table[name] for name in names]), column.values, rows)
    preparation = Preparation(table, names, data.fill, tuple(name for name in data.log if name in names))
    columns = tuple(map(preparation.column, names))
    features = _features(names, columns)
    rows, copies = distinct, len(rows) - len(distinct)
    _, first, classes = np.unique(column.values[rows], return_index=True, return_inverse=True)
    problem = Problem(features, rows, classes, len(first))
    gaps, discrete, ranges = 0, 0, []
    for index, feature in enumerate(features):
        checkpoint()
        values = problem.column(index)
        gaps += int(np.isnan(values).sum())
        ranges.append(float(np.fmax.reduce(values)) - float(np.fmin.reduce(values)))
        discrete += feature.levels is not None
    prefix = f"{target} = " if column.levels is None else ""
    class_names = tuple(prefix + column.text(int(row)) for row in rows[first])
    is_discrete = discrete == len(features)
    steps = tuple(cell_steps(preparation, 3))
    return Labelled(
        problem, columns, steps, target, class_names, skipped, gaps, is_discrete, tuple(ranges), left_out, copies
    )


def too_wide(subject: str, names: Sequence[str], limit: int) -> InputError:
    message = f"{subject} has a limit of {limit} features, and this data has {len(names):,}."
    cure = Cure(f"Use the first {limit}", {"columns": tuple(names[:limit])})
    return InputError(message, cure, command_line=f"{message} Choose some with --columns.")


def check_keep(task: Task, keep: int | None) -> None:
    if keep and keep > (width := task.problem.width):
        message = f"Cannot keep {keep} of {counted(width, 'feature')}. Lower the number to keep."
        raise InputError(message, Cure("Keep the usual number", {"keep": None}))
