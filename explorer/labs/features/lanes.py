"""A lane for each feature: its values colored by class, and beside them a bar or a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, seeded_rows
from explorer.core.selection.problem import Subset
from explorer.labs.features.activity import FeatureScene
from explorer.labs.features.regions import class_legend, positions
from explorer.labs.features.task import Task
from explorer.model.frame import NO_AXIS, Axis, LegendEntry, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Mark, Points, Rule
from explorer.model.words import shortened

MOST_NAMED = 32
_MOST_STRIPS = 16
_MOST_IN_STRIP, _MOST_IN_STRIPS = 240, 1_200
_MOST_EVENLY_SPACED = 16
# In lanes.
_HALF_LANE = 0.44
# In pixels.
_LINE, _LETTER = 16, 5.9
_THINNEST_LANE, _THICKEST_BAR = 15, 44


@dataclass(frozen=True)
class Lane:
    """length: of its bar. notes: lines under the text, of which as many are shown as fit."""

    text: str = ""
    length: float | None = None
    ink: Ink = "faint"
    notes: Sequence[str] = ()
    dropped: bool = False


def feature_axis(task: Task, order: Sequence[int], marked: Subset) -> Axis:
    """Features from the top down. Among many, only the marked ones are named."""
    names = task.names(tuple(order))
    named = (place for place, feature in enumerate(order) if len(order) <= MOST_NAMED or feature in marked)
    return Axis(ticks=[(-place, shortened(names[place], 20)) for place in named])


def _strips(task: Task) -> tuple[Floats, Ints, Ints]:
    """Some rows' places along each feature, from 0 to 1 and spread out sideways; their features; and their classes."""
    problem = task.problem
    some = problem.take(seeded_rows(len(problem), min(_MOST_IN_STRIP, _MOST_IN_STRIPS // problem.width)))
    places, features, classes = [], [], []
    for feature in task.everything:
        xy = positions(task, (feature,), some.rows)
        if len(xy) <= _MOST_EVENLY_SPACED:
            # Among a few rows, one hidden behind another would be missed.
            xy[:, 1] = np.linspace(0.3, -0.3, len(xy))
        known = ~np.isnan(xy[:, 0])
        around = Bounds.around(xy[known], 0.04)
        if (levels := problem.features[feature].levels) is not None:
            # The rows of a level are spread out less here, and a constant's not at all, or they would seem to vary.
            middles = xy[:, 0].round()
            xy[:, 0] = middles + (xy[:, 0] - middles) * (0.5 if len(levels) > 1 else 0)
            around = Bounds(-0.5, 0, max(1, len(levels)) - 0.5, 0)
        places.append((xy[known] - (around.left, 0)) / (around.width, 1))
        features.append(np.full(known.sum(), feature))
        classes.append(some.classes[known])
    return np.concatenate(places), np.concatenate(features), np.concatenate(classes)


@dataclass(frozen=True)
class Lanes:
    """lanes: in column order, so that each glides to its own new place. order: the features from the top down.

    subject: what the bars or verdicts are, to follow "and". low, high: the range of the bars.
    """

    lanes: Sequence[Lane]
    order: Subset
    subject: str
    low: float = 0.0
    high: float = 1.0
    rule: Rule | None = None
    legend: Sequence[LegendEntry] = ()

    def plot(self, scene: FeatureScene[Any]) -> Plot:
        task, span = scene.record.task, self.high - self.low
        has_strips = len(self.lanes) <= _MOST_STRIPS
        # Half as much again, for the text after the longest bar.
        right = self.high + span / 2
        left = self.low - (span if has_strips else 0.01 * span)
        rows = -np.argsort(self.order).astype(float)
        names = task.all_names
        tips = [
            "\n".join([f"{name}: {lane.text}".removesuffix(": "), *lane.notes])
            for name, lane in zip(names, self.lanes, strict=True)
        ]
        tints: list[Ink] = [lane.ink if lane.length is None else "faint" for lane in self.lanes]
        keys = [("peek", feature) for feature in task.everything]
        marks: list[Mark] = [
            Boxes(_boxes(self.low, right, rows), tints, 0.1, name="lanes"),
            Boxes(_boxes(left, right, rows), fill=0, tips=tips, keys=keys),
        ]
        title, legend = f"Each feature, and {self.subject}", self.legend
        if has_strips:
            marks += self._strip_marks(scene, left, self.low - 0.04 * span, rows)
            title, legend = f"Each feature's values, and {self.subject}", [*class_legend(task), *legend]
        marks.append(Adaptive(lambda window: self._bars_and_texts(window, rows)))
        marked = tuple(feature for feature, lane in enumerate(self.lanes) if lane.ink == "accent")
        least = _THINNEST_LANE * min(len(rows), MOST_NAMED)
        bounds = Bounds(left, 0.5 - len(rows) - 0.05, right, 0.5)
        return Plot(marks, bounds, NO_AXIS, feature_axis(task, self.order, marked), title, legend or None, least=least)

    def _strip_marks(self, scene: FeatureScene[Any], left: float, right: float, rows: Floats) -> list[Mark]:
        task = scene.record.task
        places, features, classes = scene.data.memo(("strips", task.source), lambda: _strips(task))
        xy = np.column_stack([left + places[:, 0] * (right - left), places[:, 1] + rows[features]])
        dropped = np.array([lane.dropped for lane in self.lanes])
        inks = np.where(dropped[features], -1, classes)
        return [
            Boxes(_boxes(left, right, rows), "faint", 0, 0.6, name="strips", opacity=0.6),
            Points(xy, lambda shown: inks[shown], linked=False),
        ]

    def _bars_and_texts(self, window: Window, rows: Floats) -> list[Mark]:
        lengths = np.array([lane.length or 0.0 for lane in self.lanes])
        half = min(_HALF_LANE, _THICKEST_BAR / 2 * window.pixel[1])
        marks: list[Mark] = [
            Boxes(_boxes(0, lengths, rows, half), [lane.ink for lane in self.lanes], 0.85, name="bars"),
            *([self.rule] if self.rule else []),
        ]
        height = 1 / window.pixel[1]
        if height < _THINNEST_LANE - 1:
            return marks
        for feature, lane in enumerate(self.lanes):
            letters = ((window.bounds.right - max(0, lengths[feature])) / window.pixel[0] - 7) / _LETTER
            notes = [note for note in lane.notes if len(note) <= letters][: max(0, int(0.95 * height / _LINE) - 1)]
            heights = rows[feature] + _LINE * window.pixel[1] * (len(notes) / 2 - np.arange(len(notes) + 1))
            xy = np.column_stack([np.full(len(heights), max(0, lengths[feature])), heights])
            ink: Ink = "muted" if lane.ink == "faint" else lane.ink
            is_backed, name = lane.length is not None or self.rule is not None, f"text {feature}"
            marks.append(Labels(xy[:1], [lane.text], ink, "right", 7, bold=True, backed=is_backed, name=name))
            marks.append(Labels(xy[1:], notes, "text", "right", 7))
        return marks


def _boxes(left: float, right: float | Floats, rows: Floats, half: float = _HALF_LANE) -> Floats:
    return np.column_stack(np.broadcast_arrays(left, rows - half, right, rows + half))
