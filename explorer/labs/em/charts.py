"""The likelihood with its lower bound, and the weights."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.labs.em.settings import EMScene
from explorer.labs.shared.centers.pictures import curve_through, progress_plot, step_dots
from explorer.labs.shared.plots import bar_edges, remark
from explorer.model.frame import Axis, Figure, LegendEntry, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Labels, Lines, Mark, Markers, Path
from explorer.model.words import number

_MOST_NAMED_BARS = 8
_CLOSE_UP = 5


def objective_name(hard: bool) -> str:
    return "classification log-likelihood" if hard else "log-likelihood"


def likelihood_plot(scene: EMScene) -> Plot:
    """Hard EM has no gap to show: its objective after an M-step is that of the unchanged labels."""
    center_run, hard = scene.record, scene.settings.hard
    # Hard EM's curve begins with the first labels, and there are none at the start.
    first = center_run.opening + 1 if hard else center_run.opening
    past = [state for state in center_run.until(scene.step)[first:] if state.step]
    steps = [state.step for state in past if state.step]
    bounds = [step.bound for step in steps]
    values = bounds if hard else [step.objective for step in steps]
    dots = np.column_stack([[state.time for state in past], values])
    marks: list[Mark] = [Path(curve_through(past, values), name="objective")]
    marks += step_dots(first, dots, lambda index: f"{objective_name(hard).capitalize()} {number(values[index], 6)}")
    legend = None
    if not hard:
        gap = values[-1] - bounds[-1] if steps else 0.0
        lower = curve_through(past[1:], bounds[1:])
        gaps = np.stack([np.column_stack([dots[:, 0], bounds]), dots], axis=1)[np.less(bounds, values)][-60:]
        marks[:0] = [Path(lower, "muted", 1.5, dashed=True, name="bound"), Lines(gaps, "warn", 3)]
        legend = _legend(gap)
    # One step ahead, so that the axis has a range from the very first.
    coming = [
        state.step.objective for state in center_run.until(max(scene.step, center_run.opening + 2))[-3:] if state.step
    ]
    seen = [*bounds, *values, *coming] or [0.0]
    title = objective_name(hard).capitalize() if hard else ""
    return replace(progress_plot(scene, marks, min(seen), max(seen), title), legend=legend)


def gap_plot(scene: EMScene) -> Figure:
    """A close-up of the last few half-steps, since beside the whole climb the gap is soon too thin to see."""
    if scene.settings.hard:
        return remark("Hard EM raises the classification log-likelihood directly, so it has no KL divergence to show.")
    past = [state for state in scene.record.until(scene.step)[-_CLOSE_UP:] if state.done]
    past = past[max((index for index, state in enumerate(past) if state.edit), default=0) :]
    steps = [state.done for state in past if state.done]
    if not steps:
        return remark("Each E-step raises a lower bound (ELBO) to the log-likelihood. None has been taken yet.")
    times = [state.time for state in past]
    upper = np.column_stack([times, [step.objective for step in steps]])
    lower = np.column_stack([times, [step.bound for step in steps]])
    gap, (low, high) = steps[-1].objective - steps[-1].bound, (lower[:, 1].min(), upper[:, 1].max())
    # Heights count from the lowest value in view, or the ticks would need a dozen digits.
    upper[:, 1] -= low
    lower[:, 1] -= low
    marks = [
        Path(np.concatenate([upper, lower[::-1]]), "warn", 0, 0.25),
        Path(lower, "muted", 1.5, dashed=True),
        Path(upper),
        Lines(np.stack([lower, upper], axis=1), "warn", 3),
        Markers(upper[-1:], radius=4),
    ]
    top, left = float(high - low) or 1.0, times[0]
    ticks = [(time, f"{step.kind}{state.iteration}") for time, step, state in zip(times, steps, past, strict=True)]
    bounds = Bounds(left - 0.15, -0.06 * top, left + (_CLOSE_UP - 1) / 2 + 0.15, 1.08 * top)
    return Plot(marks, bounds, Axis(ticks=ticks), Axis(f"above {number(low, 6)}"), legend=_legend(gap))


def _legend(gap: float) -> list[LegendEntry]:
    return [
        LegendEntry("log-likelihood", "accent", "line"),
        LegendEntry("lower bound", "muted", "dashed"),
        LegendEntry(f"KL: {number(gap, 2)}", "warn", "box"),
    ]


def weights_plot(ids: Ints, weights: Floats, lit: int | None) -> Plot:
    places = np.arange(len(weights))
    edges = bar_edges(places, weights, 0.76)
    tips = [
        f"Component {center_id + 1} has mixing weight {number(weight, 3)}"
        for center_id, weight in zip(ids, weights, strict=True)
    ]
    marks: list[Mark] = [Boxes(edges, ids, 1 if lit is None else 0.3, tips=tips, name="weights")]
    if lit is not None:
        marks.append(Boxes(edges[[lit]], int(ids[lit])))
    if len(weights) <= _MOST_NAMED_BARS:
        tops = np.column_stack([places, weights])
        marks.append(Labels(tops, [f"{weight:.2f}" for weight in weights], side="above", gap=1, name="shares"))
    room = max(0.0, (3 - len(weights)) / 2)
    bounds = Bounds(-0.5 - room, 0, len(weights) - 0.5 + room, 1.6 * weights.max())
    return Plot(marks, bounds, y=Axis("weight", ticks=()))
