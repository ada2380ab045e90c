"""The data on two features, over the learner's decision regions."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced
from explorer.core.selection.groups import group_by, group_count, refine
from explorer.core.selection.problem import Feature, Problem, Subset
from explorer.labs.features.activity import FeatureScene, spelled
from explorer.labs.features.task import Task
from explorer.model.frame import NO_AXIS, Axis, LegendEntry, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Lines, Mark, Points, Raster
from explorer.model.words import number, shortened

_CELLS = 220
_MOST_TICKS = 40


@dataclass(frozen=True, eq=False)
class _Scale:
    """One axis. A discrete feature has a strip for each level, in which its rows are spread out to be seen.

    feature: None if there is nothing to show, which makes a single strip.
    is_to_scale: the levels are evenly spaced numbers, and the rows and regions are drawn at their true values.
    """

    feature: Feature | None
    side: int
    is_to_scale: bool = False

    @cached_property
    def levels(self) -> Floats | None:
        levels = np.zeros(0) if self.feature is None else self.feature.levels
        return levels if levels is None or len(levels) else np.full(1, np.nan)

    @property
    def is_continuous(self) -> bool:
        return self.levels is None or self.is_to_scale

    def places(self, rows: Ints) -> Floats:
        """NaN for a row that lacks this feature."""
        values = np.zeros(len(rows)) if self.feature is None else self.feature.values[rows]
        if self.levels is None:
            return values
        reach = 0.0 if self.is_to_scale else 0.32
        spread = np.random.default_rng(self.side).uniform(-reach, reach, rows.max() + 1)[rows]
        places: Floats = np.where(np.isnan(values), np.nan, np.searchsorted(self.levels[:-1], values) + spread)
        return places

    def span(self, around: Bounds) -> tuple[float, float]:
        return (around[self.side], around[self.side + 2]) if self.levels is None else (-0.5, len(self.levels) - 0.5)

    def cells(self, around: Bounds) -> Floats:
        """The values at which the learner is asked."""
        low, high = self.span(around)
        places = low + (np.arange(_CELLS) + 0.5) * ((high - low) / _CELLS)
        if self.levels is None:
            return places
        if self.is_to_scale:
            values: Floats = self.levels[0] + places * (self.levels[1] - self.levels[0])
            return values
        return self.levels[evenly_spaced(len(self.levels), _CELLS)]

    def axis(self, task: Task) -> Axis:
        if self.feature is None:
            return NO_AXIS
        column = task.source.columns[task.problem.features.index(self.feature)]
        if self.levels is None:
            return Axis(column.name)
        words = column.levels
        shown = [(place, level) for place, level in enumerate(self.levels[:_MOST_TICKS]) if not np.isnan(level)]
        return Axis(column.name, [(p, shortened(words[int(v)], 12) if words else number(v)) for p, v in shown])


def _area(scales: tuple[_Scale, _Scale], around: Bounds) -> Bounds:
    (left, right), (bottom, top) = (scale.span(around) for scale in scales)
    return Bounds(left, bottom, right, top)


def _regions(task: Task, used: Subset, pair: Subset, scales: tuple[_Scale, _Scale], area: Bounds) -> Ints:
    grid = np.meshgrid(*(scale.cells(area) for scale in scales))
    # A feature in use but not in view is a constant.
    questions = {feature: np.full(grid[0].size, task.problem.column(feature)[0]) for feature in used}
    questions |= {feature: values.ravel() for feature, values in zip(pair, grid, strict=False) if feature in used}
    return task.method.predict(task.seen, questions, grid[0].size).reshape(grid[0].shape)


def _boundary(regions: Ints, area: Bounds) -> Floats | None:
    """(1, 2, 2) the ends of the straight line between two regions, if it crosses the area."""
    corner = regions[:-1, :-1]
    rows, columns = np.nonzero((corner != regions[1:, :-1]) | (corner != regions[:-1, 1:]))
    if not len(rows):
        return None
    cells = np.column_stack([columns, rows]) + 1.0
    middle = cells.mean(axis=0)
    direction = np.linalg.svd(cells - middle, full_matrices=False)[2][0]
    along = (cells - middle) @ direction
    ends = middle + np.outer([along.min(), along.max()], direction)
    line: Floats = (area.left, area.bottom) + ends[None] / _CELLS * (area.width, area.height)
    return line


def peeked(scene: FeatureScene[Any]) -> Subset:
    """The features that the user clicked at this step, if any."""
    task, (step, names) = scene.record.task, scene.settings.peek or (-1, ())
    known = task.all_names
    return tuple(known.index(name) for name in names if name in known) if step == scene.step else ()


def class_plot(scene: FeatureScene[Any], subset: Subset, spare: Subset = (), with_learner: bool = True) -> Plot:
    """The last two features of `subset`, on which the learner is trained. `spare` ones fill any axis left over."""
    task, data = scene.record.task, scene.data
    subset = peeked(scene) or subset
    # A constant takes no axis while there is something else to show, but still serves a perceptron as a bias.
    constants = tuple(feature for feature in subset if task.source.ranges[feature] == 0)
    varying = tuple(feature for feature in subset if feature not in constants)
    shown = (varying or constants)[-2:]
    used = tuple(sorted({*shown, *constants}))
    pair = tuple(sorted([*dict.fromkeys((*shown, *spare, *task.everything))][:2]))
    plot = scatter(scene, pair)
    scales = _scales(task, pair)
    # Past the points too, so that a point dragged outward still lands on a region.
    area = _area(scales, Bounds.around(plot.bounds.corners(), 0.15))
    regions, title = None, f"The classes on {spelled(task, pair, 18)}"
    if with_learner or peeked(scene):
        regions = scene.later(("regions", task.key, pair, used), lambda: _regions(task, used, pair, scales, area))
        title = f"Predicted from {spelled(task, used, 18)}" if len(varying) <= 2 else "Predicted from these two alone"
    marks: list[Mark] = []
    if regions is not None:
        is_continuous = all(scale.is_continuous for scale in scales)
        marks.append(Raster(regions, area, smooth=is_continuous, opacity=0.2))
        if is_continuous and _draws_a_line(task) and (line := _boundary(regions, area)) is not None:
            marks.append(Lines(line, "text", 2, name="boundary"))
    editable = tuple(task.names(pair)) == data.columns and all(scale.levels is None for scale in scales)
    return replace(
        plot,
        marks=[*marks, *plot.marks],
        title=title,
        view=("features", data.space, *task.names(pair), *(scale.levels is None for scale in scales)),
        holds_still=editable,
        editable=editable and not (data.standardize or data.log or data.fill),
    )


def _draws_a_line(task: Task) -> bool:
    return task.method.learner == "perceptron" and task.problem.class_count == 2


def _scales(task: Task, pair: Subset) -> tuple[_Scale, _Scale]:
    features = task.problem.features
    to_scale = _draws_a_line(task) and task.is_exact and len(pair) > 1 and _needs_no_spreading(task.problem, pair)
    return _Scale(features[pair[0]], 0, to_scale), _Scale(features[pair[1]] if len(pair) > 1 else None, 1, to_scale)


def _needs_no_spreading(problem: Problem, pair: Subset) -> bool:
    """Both are evenly spaced numbers, and no two classes share a spot."""
    for feature in (problem.features[index] for index in pair):
        if feature.is_category or feature.levels is None or len(np.unique(np.diff(feature.levels))) != 1:
            return False
    spots = group_by(map(problem.codes, pair), len(problem))
    return group_count(refine(spots, problem.classes)) == group_count(spots)


def positions(task: Task, pair: Subset, rows: Ints) -> Floats:
    """(rows, 2) where these rows of the table are drawn."""
    return np.column_stack([scale.places(rows) for scale in _scales(task, pair)])


def scatter(scene: FeatureScene[Any], pair: Subset) -> Plot:
    """The rows that have both features, colored by class."""
    task, data, problem = scene.record.task, scene.data, scene.record.task.problem
    xy = positions(task, pair, problem.rows)
    drawn = ~np.isnan(xy[:, 0] + xy[:, 1])
    classes = np.full(len(data.table), -1)
    classes[problem.rows] = problem.classes
    rows, xy, linked = problem.rows[drawn], xy[drawn], False
    # Points can be selected and dragged only if they are the same rows that the other labs show.
    if len(rows) <= len(data) <= 2 * len(problem) and np.isin(rows, data.rows, kind="table").all():
        theirs = xy if len(rows) == len(data) else positions(task, pair, data.rows)
        if not np.isnan(theirs).any():
            rows, xy, linked = data.rows, theirs, True
    label = data.name_of if linked and data.names else None
    scales = _scales(task, pair)
    return Plot(
        [Points(xy, lambda shown: classes[rows[shown]], label=label, linked=linked)],
        _area(scales, Bounds.around(xy)),
        scales[0].axis(task),
        scales[1].axis(task),
        legend=class_legend(task),
    )


def class_legend(task: Task) -> list[LegendEntry]:
    return [LegendEntry(shortened(name), index) for index, name in enumerate(task.source.class_names)]
