"""The curse of dimensionality, on the current points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.selection.curse import MOST_NOISE, Curse, DistanceSpread
from explorer.core.selection.problem import Subset
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene
from explorer.labs.features.outcome import ranking_of
from explorer.labs.features.regions import positions, scatter
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Frame, LegendEntry, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Lines, Mark, Markers, Path, Rule
from explorer.model.trace import Trace
from explorer.model.words import counted, number, percent, power_of_ten

_NOISE_LEVELS = (0, 1, 2, 5, 10, 20, 50, 100, MOST_NOISE)
_BINS = 60
_MOST_LINKS = 150


@dataclass(frozen=True, eq=False)
class NoiseSeries:
    """rows: the rows of the table that were measured. pair: the features to draw them on."""

    levels: tuple[DistanceSpread, ...]
    rows: Ints
    pair: Subset


CurseScene = FeatureScene[NoiseSeries]


class CurseOfDimensions(FeatureActivity[NoiseSeries]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[NoiseSeries]]]:
        """With the slider set, the timeline leads up to it and opens there."""
        curse = Curse(task.problem, task.is_population, task.method, task.seed)
        pair = tuple(sorted(ranking_of(data, task, task.problem, "gain").order[:2]))
        series, top = NoiseSeries((), curse.rows, pair), MOST_NOISE if settings.noise is None else settings.noise
        for noise in (*(level for level in _NOISE_LEVELS if level < top), top):
            checkpoint()
            key = "curse", task.key, noise
            series = replace(series, levels=(*series.levels, data.memo(key, partial(curse.measure, noise))))
            if settings.noise is None:
                yield Trace(FeatureRun(task, series), len(series.levels))
        if settings.noise is not None:
            yield Trace(FeatureRun(task, series), len(series.levels), opening=len(series.levels) - 1)

    def frame(self, scene: CurseScene) -> Frame:
        now = scene.record.work.levels[scene.step]
        stage = Split("column", [_neighbors(scene, now), _distances(scene, now)], [3, 2])
        chart = Split("column", [_shares(scene), _rows_needed(scene)], [6, 5])
        return Frame(stage, _caption(scene, now), "Add noise", chart, values={"noise": now.noise})

    def chosen(self, scene: CurseScene) -> Subset:
        return ()

    def facts(self, scene: CurseScene) -> dict[str, Any]:
        clean, now = scene.record.work.levels[0], scene.record.work.levels[scene.step]
        return {
            "noise": now.noise,
            "ratio": now.ratio,
            "noisy_accuracy": now.accuracy,
            "clean_ratio": clean.ratio,
            "clean_accuracy": clean.accuracy,
            "rows_needed": _large(now.digits),
        }


def _large(digits: float) -> str:
    """10 to this power, which may be far past the largest float."""
    if digits < 300:
        return number(round(10**digits, 6), 3)
    return power_of_ten(round(digits))


def _caption(scene: CurseScene, now: DistanceSpread) -> str:
    heading = counted(now.noise, "noise feature") if now.noise else "No noise"
    clean = scene.record.work.levels[0]
    distances = f"{heading} · A row's nearest neighbor is {percent(now.ratio)} as far as its farthest."
    if now.noise and scene.settings.learner == "bayes" and now.accuracy < clean.accuracy:
        return (
            f"{distances} The lookup table falls from {percent(clean.accuracy)} to {percent(now.accuracy)}: "
            f"it would take {_large(now.digits)} rows to fill, and an empty cell gets the commonest class."
        )
    was = f" ({percent(clean.accuracy)} without noise)" if now.noise else ""
    return (
        f"{distances} The accuracy is {percent(now.accuracy)}{was}. Covering the space takes {_large(now.digits)} rows."
    )


def _neighbors(scene: CurseScene, now: DistanceSpread) -> Plot:
    task, series = scene.record.task, scene.record.work
    plot, xy = scatter(scene, series.pair), positions(task, series.pair, series.rows)
    some = np.linspace(0, len(xy) - 1, min(len(xy), _MOST_LINKS)).astype(np.intp)
    some = some[~np.isnan(xy[some] + xy[now.neighbors[some]]).any(axis=1)]
    classes = task.problem.classes[np.searchsorted(task.problem.rows, series.rows)]
    colors: list[Ink] = ["muted" if same else "bad" for same in classes[some] == classes[now.neighbors[some]]]
    links = Lines(np.stack([xy[some], xy[now.neighbors[some]]], axis=1), colors, 1.2, name="links", opacity=0.6)
    legend = [*(plot.legend or ()), LegendEntry("neighbor of another class", "bad", "line")]
    return replace(plot, marks=[links, *plot.marks], title="Nearest neighbors, by all the features", legend=legend)


def _distances(scene: CurseScene, now: DistanceSpread) -> Plot:
    reach = max(2.0, 1.05 * float(np.quantile(scene.record.work.levels[0].farthest, 0.98)))
    edges = np.linspace(0, reach, _BINS + 1)

    def histogram(distances: Floats, ink: Ink) -> Boxes:
        counts = np.histogram(distances.clip(max=reach), edges)[0]
        boxes = np.column_stack([edges[:-1], np.zeros(_BINS), edges[1:], counts / counts.max()])
        return Boxes(boxes, ink, 0.65, name=f"{ink} bars")

    marks = [histogram(now.nearest, "accent"), histogram(now.farthest, "warn")]
    legend = [LegendEntry("to the nearest row", "accent", "box"), LegendEntry("to the farthest", "warn", "box")]
    across = Axis("distance ÷ mean distance")
    title = "Near and far close in" if now.noise else "Near and far"
    return Plot(marks, Bounds(0, 0, reach, 1.05), across, NO_AXIS, title, legend)


def _curve(scene: CurseScene, heights: list[float], ink: Ink) -> list[Mark]:
    levels = scene.record.work.levels[: scene.step + 1]
    xy = np.column_stack([np.log1p([level.noise for level in levels]), heights[: len(levels)]])
    return [Path(xy, ink, name=f"{ink} curve"), Markers(xy[-1:], ink, name=f"{ink} now")]


_NOISE_TICKS = [(math.log1p(level), str(level)) for level in _NOISE_LEVELS]
_NOISE_SPAN = -0.15, math.log1p(MOST_NOISE) + 0.3


def _shares(scene: CurseScene) -> Plot:
    levels = scene.record.work.levels
    marks = _curve(scene, [100 * level.accuracy for level in levels], "good")
    marks += _curve(scene, [100 * level.ratio for level in levels], "accent")
    legend = [LegendEntry("accuracy, %", "good", "line"), LegendEntry("near ÷ far, %", "accent", "line")]
    return Plot(
        marks,
        Bounds(_NOISE_SPAN[0], -4, _NOISE_SPAN[1], 106),
        Axis(ticks=_NOISE_TICKS),
        Axis(),
        "What noise does",
        legend,
    )


def _rows_needed(scene: CurseScene) -> Plot:
    levels, have = scene.record.work.levels, len(scene.record.task.problem)
    top = 2 * math.ceil(max(levels[scene.step].digits, math.log10(have) + 1) / 2)
    marks = [
        Rule("y", math.log10(have), ink="muted", name="have"),
        *_curve(scene, [level.digits for level in levels], "bad"),
    ]
    ticks = [(digits, _large(digits).removeprefix("1×")) for digits in (0, top // 2, top)]
    bounds = Bounds(_NOISE_SPAN[0], -0.05 * top, _NOISE_SPAN[1], 1.1 * top)
    legend = [LegendEntry("needed", "bad", "line"), LegendEntry(f"{have:,} at hand", "muted", "dashed")]
    across = Axis("noise features", _NOISE_TICKS)
    return Plot(marks, bounds, across, Axis(ticks=ticks), "Rows to cover the space", legend)
