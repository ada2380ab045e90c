"""The curse of dimensionality, on the current points."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, evenly_spaced
from explorer.core.progress import checkpoint
from explorer.core.selection.curse import MOST_NOISE, Curse, DistanceSpread
from explorer.core.selection.problem import Subset
from explorer.labs.features import methods
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene
from explorer.labs.features.outcome import telling_pair
from explorer.labs.features.regions import positions, scatter
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Frame, LegendEntry, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Lines, Mark, Markers, Path, Rule
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, number, percent, power_of_ten

_NOISE_LEVELS = (0, 1, 2, 5, 10, 20, 50, 100, MOST_NOISE)
_LARGE_STEPS = (0, 10, 50)
_BINS = 60
_MOST_LINKS = 150


@dataclass(frozen=True, eq=False)
class NoiseSeries:
    """levels: all that have been measured. stops: the level that each step shows.

    pair: the features to draw the rows on.
    """

    curse: Curse
    pair: Subset
    levels: tuple[DistanceSpread, ...] = ()
    stops: tuple[DistanceSpread, ...] = ()


CurseScene = FeatureScene[NoiseSeries]


class CurseOfDimensions(FeatureActivity[NoiseSeries]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[NoiseSeries]]]:
        """With the slider set, the timeline leads up to it and opens there."""
        curse = Curse(task.problem, task.is_population, task.method, task.seed)
        series = NoiseSeries(curse, telling_pair(data, task))
        top = MOST_NOISE if settings.noise is None else settings.noise
        for noise in (*(level for level in _NOISE_LEVELS if level < top), top):
            checkpoint()
            level = data.memo(("curse", task.key, noise), partial(curse.measure, noise))
            series = replace(series, levels=(*series.levels, level))
            if settings.noise_steps == "small" or noise in (*_LARGE_STEPS, top):
                series = replace(series, stops=(*series.stops, level))
                if settings.noise is None:
                    yield Trace(FeatureRun(task, series), len(series.stops))
        if settings.noise is not None:
            yield Trace(FeatureRun(task, series), len(series.stops), opening=len(series.stops) - 1)

    def frame(self, scene: CurseScene) -> Frame:
        now = _now(scene)
        match scene.settings.curse_view:
            case "distances":
                stage, chart = _distances(scene, now), _share_curve(scene, "Nearest ÷ farthest", attrgetter("ratio"))
            case "rows":
                stage, chart = _learning_curves(scene, now), _rows_needed(scene)
            case _:
                stage, chart = _neighbors(scene, now), _share_curve(scene, "Accuracy", attrgetter("accuracy"))
        return Frame(stage, _caption(scene, now), "Add noise features", chart, values={"noise": now.noise})

    def method(self, scene: CurseScene) -> Method:
        return methods.curse_method(is_noisy=bool(_now(scene).noise))

    def chosen(self, scene: CurseScene) -> Subset:
        return ()

    def facts(self, scene: CurseScene) -> dict[str, Any]:
        clean, now = scene.record.work.levels[0], _now(scene)
        return {
            "noise": now.noise,
            "ratio": now.ratio,
            "noisy_accuracy": now.accuracy,
            "clean_ratio": clean.ratio,
            "clean_accuracy": clean.accuracy,
            "rows_needed": _large(now.digits),
            "clean_rows_needed": _large(clean.digits),
        }


def _now(scene: CurseScene) -> DistanceSpread:
    return scene.record.work.stops[scene.step]


def _levels_so_far(scene: CurseScene) -> list[DistanceSpread]:
    return [level for level in scene.record.work.levels if level.noise <= _now(scene).noise]


def _large(digits: float) -> str:
    """10 to this power, which may be far past the largest float."""
    if digits < 300:
        return number(round(10**digits, 6), 3)
    return power_of_ten(round(digits))


def _caption(scene: CurseScene, now: DistanceSpread) -> str:
    clean, view = scene.record.work.levels[0], scene.settings.curse_view
    heading = f"{counted(now.noise, 'noise feature')} added" if now.noise else "Start"

    def was(text: str) -> str:
        return f" ({text} at the start)" if now.noise else ""

    accuracy = f"The learner's accuracy is {percent(now.accuracy)}{was(percent(clean.accuracy))}."
    if view == "rows":
        features = counted(scene.record.task.problem.width + now.noise, "feature")
        cells = f"A grid on {features} has {_large(now.digits)} cells to fill with rows{was(_large(clean.digits))}."
        return f"{heading} · {cells} {accuracy}"
    ratio = f"A row's nearest neighbor is {percent(now.ratio)} as far as its farthest{was(percent(clean.ratio))}."
    if view == "distances":
        return f"{heading} · {ratio}"
    if not now.noise:
        return (
            f"{heading} · A line joins each row to its nearest neighbor. {accuracy} Next, add features of pure noise."
        )
    if scene.settings.learner == "bayes" and now.accuracy < clean.accuracy:
        return f"{heading} · {accuracy} The lookup table has {_large(now.digits)} cells, and nearly all are empty."
    return f"{heading} · {accuracy} {ratio}"


def _neighbors(scene: CurseScene, now: DistanceSpread) -> Plot:
    task, series = scene.record.task, scene.record.work
    plot, xy = scatter(scene, series.pair), positions(task, series.pair, series.curse.rows)
    some = evenly_spaced(len(xy), _MOST_LINKS)
    some = some[~np.isnan(xy[some] + xy[now.neighbors[some]]).any(axis=1)]
    classes = task.problem.classes[np.searchsorted(task.problem.rows, series.curse.rows)]
    colors: list[Ink] = ["muted" if same else "bad" for same in classes[some] == classes[now.neighbors[some]]]
    links = Lines(np.stack([xy[some], xy[now.neighbors[some]]], axis=1), colors, 1.2, name="links", opacity=0.6)
    legend = [*(plot.legend or ()), LegendEntry("neighbor of another class", "bad", "line")]
    title = f"Each row's nearest neighbor, measured in {counted(task.problem.width + now.noise, 'dimension')}"
    return replace(plot, marks=[links, *plot.marks], title=title, legend=legend)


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
    title = f"Each row's distances, in {counted(scene.record.task.problem.width + now.noise, 'dimension')}"
    return Plot(marks, Bounds(0, 0, reach, 1.05), across, NO_AXIS, title, legend)


def _learning_curves(scene: CurseScene, now: DistanceSpread) -> Plot:
    task, curse = scene.record.task, scene.record.work.curse
    marks: list[Mark] = []
    legend, sizes = [], [1, len(curse.rows)]
    inks: dict[int, Ink] = {now.noise: "bad", 0: "good"}
    for noise, ink in sorted(inks.items()):
        legend.append(LegendEntry(counted(task.problem.width + noise, "feature"), ink, "line"))
        if curve := scene.later(("learning", task.key, noise), partial(curse.learning_curve, noise)):
            sizes = list(curve)
            xy = np.column_stack([np.log(sizes), 100 * np.array(list(curve.values()))])
            marks += [Path(xy, ink, name=f"{ink} curve"), Markers(xy, ink, name=f"{ink} dots")]
    across = Axis("training rows", [(math.log(size), f"{size:,}") for size in sizes])
    bounds = Bounds(math.log(sizes[0]) - 0.1, 0, math.log(sizes[-1]) + 0.1, 104)
    return Plot(marks, bounds, across, Axis("accuracy in %"), "Learning curves", legend)


def _curve(scene: CurseScene, heights: list[float], ink: Ink) -> list[Mark]:
    xy = np.column_stack([np.log1p([level.noise for level in _levels_so_far(scene)]), heights])
    return [Path(xy, ink, name="curve"), Markers(xy[-1:], ink, name="now")]


_NOISE_AXIS = Axis("noise features added", [(math.log1p(level), str(level)) for level in (*_LARGE_STEPS, MOST_NOISE)])
_NOISE_SPAN = -0.15, math.log1p(MOST_NOISE) + 0.3


def _share_curve(scene: CurseScene, title: str, share: Callable[[DistanceSpread], float]) -> Plot:
    marks = _curve(scene, [100 * share(level) for level in _levels_so_far(scene)], "accent")
    return Plot(marks, Bounds(_NOISE_SPAN[0], -4, _NOISE_SPAN[1], 106), _NOISE_AXIS, Axis(), f"{title} in %")


def _rows_needed(scene: CurseScene) -> Plot:
    levels, have = _levels_so_far(scene), len(scene.record.task.problem)
    top = 2 * math.ceil(max(levels[-1].digits, math.log10(have) + 1) / 2)
    marks = [
        Rule("y", math.log10(have), ink="muted", name="have"),
        *_curve(scene, [level.digits for level in levels], "bad"),
    ]
    ticks = [(digits, _large(digits).removeprefix("1×")) for digits in (0, top // 2, top)]
    bounds = Bounds(_NOISE_SPAN[0], -0.05 * top, _NOISE_SPAN[1], 1.1 * top)
    legend = [LegendEntry("needed", "bad", "line"), LegendEntry(f"{have:,} at hand", "muted", "dashed")]
    return Plot(marks, bounds, _NOISE_AXIS, Axis(ticks=ticks), "Rows to fill the grid", legend)
