"""Marks and charts of the labs that have centers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, blocks
from explorer.core.contours import contours
from explorer.labs.base.scene import Scene
from explorer.labs.shared.centers.run import CenterRun, CenterState
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Boxes, Ink, Lines, Mark, Markers, Path, Raster, Rule
from explorer.model.prose import Cell, Sheet
from explorer.model.words import number, shortened

# On a line the centers sit just under the points, and the tallest bar leaves room for curves above it.
_UNDER_THE_LINE = -0.06
_TALLEST_BAR = 0.7
# More clusters than this are drawn more plainly, to keep the picture legible and quick.
MANY = 20
_MOST_TRAIL = 60
_MOST_DOTS = 60
_MOST_ACROSS = 5
_MOST_COORDINATES = 8


@dataclass(frozen=True, eq=False)
class Histogram:
    """bars: (m, 4) edges. scale: the height on the plot of a density of 1."""

    bars: Floats
    scale: float

    @property
    def mark(self) -> Boxes:
        return Boxes(self.bars, "faint", fill=0.3, width=0.6)


def histogram(data: Dataset) -> Histogram:
    """Of data with one column."""

    def count() -> Histogram:
        values = data.plane[:, 0]
        width = float(np.ptp(values)) / np.clip(1.5 * np.sqrt(len(values)), 4, 90) or 0.1
        # On rounded values every bar must span as many of them, or the bars would alternate in height.
        grain = max(np.diff(np.unique(values[:2_000])).min(initial=width), width / 1_000)
        width, start = grain * round(width / grain), values.min() - grain / 2
        counts = np.bincount(((values - start) / width).astype(np.intp))
        left = start + width * np.arange(len(counts))
        bars = np.column_stack([left, 0 * left, left + width, _TALLEST_BAR * counts / counts.max()])
        return Histogram(bars[counts > 0], _TALLEST_BAR * len(values) * width / counts.max())

    return data.memo("histogram", count)


def spots(data: Dataset, centers: Floats) -> Floats:
    """(k, 2) where centers are drawn."""
    plane = data.projection.to_plane(centers)
    return plane + np.array([0, _UNDER_THE_LINE]) if data.projection.is_line else plane


def coordinates(data: Dataset, center: Floats) -> str:
    """Such as "x = 2, y = 10", for a tooltip."""
    shown = zip(data.coordinates[:_MOST_COORDINATES], center, strict=False)
    listing = ", ".join(f"{shortened(column)} = {number(value)}" for column, value in shown)
    more = ", …" if len(center) > _MOST_COORDINATES else ""
    return listing + more + (" (standardized)" if data.standardize else "")


def center_marks(data: Dataset, state: CenterState[Any], tips: Sequence[str], *, handles: bool) -> list[Mark]:
    """A mark each among a few, so that a center glides from its own last place even when another comes or goes."""
    places, many = spots(data, state.centers), len(state.ids) > MANY
    marks: list[Mark] = []
    for some in blocks(len(places), len(places) if many else 1):
        ids = state.ids[some].tolist()
        keys = [("center", center_id) for center_id in ids] if handles else []
        marker = Markers(places[some], ids, "center", 9 if many else 12, name=f"centers {ids}")
        texts = [str(center_id + 1) for center_id in ids]
        marks.append(replace(marker, texts=texts, tips=tips[some], keys=keys, draggable=handles))
    return marks


def trail_marks(scene: Scene[Any, CenterRun[Any]]) -> list[Mark]:
    """Where each center has been since it was placed."""
    past = [state for state in scene.record.until(scene.step) if state.kind in ("start", "update") or state.edit]
    if len(past) > _MOST_TRAIL:
        past = [*past[: _MOST_TRAIL // 2], *past[_MOST_TRAIL // 2 : -1 : 2 * len(past) // _MOST_TRAIL], past[-1]]
    trails: dict[int, list[Floats]] = {}
    for state in past:
        places = zip(state.ids.tolist(), spots(scene.data, state.centers), strict=True)
        trails = {center_id: [*trails.get(center_id, ()), spot] for center_id, spot in places}
    if len(trails) > MANY:
        joined = [spot for trail in trails.values() for spot in (*trail, (np.nan, np.nan))]
        return [Path(np.array(joined), "text", 1, opacity=0.7)]
    stops = np.reshape([spot for trail in trails.values() for spot in trail[:-1][: _MOST_DOTS // len(trails)]], (-1, 2))
    paths = (
        Path(np.array(trail), "text", 1.4, name=f"trail {center_id}", opacity=0.7)
        for center_id, trail in trails.items()
    )
    return [*paths, Markers(stops, "text", radius=2.4, opacity=0.7)]


def ranking(heading: str, name: str, ids: Sequence[int], texts: Sequence[str]) -> list[Sheet]:
    """A figure for each center, the winner first, in as many short sheets as it takes."""
    heads = [Cell(str(center_id + 1), swatch=center_id) for center_id in ids]
    cells = [Cell(texts[0], bold=True, tint=ids[0]), *map(Cell, texts[1:])]
    return [Sheet([[heading, *heads[some]], [name, *cells[some]]], "l") for some in blocks(len(ids), _MOST_ACROSS)]


def statistic_cells(name: str, value: float | None, tip: str, digits: int = 4) -> tuple[Cell, Cell]:
    """A heading and its value, or a dash while there is none."""
    return Cell(name, "muted", tip=tip), Cell("–" if value is None else number(value, digits), tip=tip)


def relief(strength: Floats, window: Window, ink: Ink, levels: int) -> list[Mark]:
    """A wash and its contour lines, from values in 0…1 on `window.grid`."""
    bounds = window.bounds
    cell = np.array([bounds.width, bounds.height]) / strength.shape[::-1]
    lines = contours(strength, (np.arange(levels) + 0.5) / levels)
    ends = (lines + 0.5) * cell + (bounds.left, bounds.bottom)
    return [Raster(strength, bounds, ink, opacity=0.32), Lines(ends, ink, 0.8, opacity=0.45)]


def curve_through(states: Sequence[CenterState[Any]], values: Sequence[float]) -> Floats:
    """A value over the iterations, broken at each hand edit."""
    xy = np.column_stack([[state.time for state in states], values])
    return np.insert(xy, [index for index, state in enumerate(states) if index and state.edit], np.nan, axis=0)


def step_dots(first: int, xy: Floats, tip: Callable[[int], str]) -> list[Mark]:
    """A dot for each half-step from step `first` on, which a click goes back to, and a larger one for now."""
    dotted = range(len(xy) if len(xy) <= _MOST_DOTS else 0)
    keys = [("step", first + index) for index in dotted]
    dots = Markers(xy[: len(dotted)], radius=2.8, tips=list(map(tip, dotted)), keys=keys)
    return [dots, Markers(xy[-1:], radius=5, name="now")]


def progress_plot(
    scene: Scene[Any, CenterRun[Any]], marks: Sequence[Mark], low: float, high: float, title: str
) -> Plot:
    """A chart over the iterations. It widens as the run goes on, so that the first steps of a long run can be read."""
    past = scene.record.until(scene.step)
    last = scene.record.log[scene.record.count - 1].time
    right = max(2, min(last, max(5, 1.25 * past[-1].time)))
    edits = [Rule("x", state.time - 0.25, "by hand", "warn") for state in past if state.edit and state.done]
    room = 0.08 * (high - low) if high - low > 1e-9 * abs(high) else 0.05 * abs(high) or 1
    bounds = Bounds(-0.03 * right, low - room if low else 0, 1.04 * right, high + room)
    unlabelled = [replace(rule, text="") for rule in edits[:-1]]
    return Plot([*unlabelled, *edits[-1:], *marks], bounds, Axis("iteration", whole=True), Axis(), title)


def loss_plot(scene: Scene[Any, CenterRun[Any]], title: str) -> Plot:
    """A loss that is never negative, after each half-step so far."""
    center_run = scene.record
    past = center_run.until(scene.step)[center_run.opening + 1 :]
    errors = [state.step.loss for state in past if state.step]
    dots = np.column_stack([[state.time for state in past], errors])

    def tip(index: int) -> str:
        return f"After the {'assignment' if past[index].kind == 'assign' else 'update'} step: {number(errors[index])}"

    marks = [Path(curve_through(past, errors), name="curve"), *step_dots(center_run.opening + 1, dots, tip)]
    first = center_run.log[center_run.opening].step
    highest = max(errors, default=first.loss if first else 0)
    return progress_plot(scene, marks, 0, highest, title)
