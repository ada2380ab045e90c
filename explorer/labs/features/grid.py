"""A search as a grid of features by rounds, for more features than a lattice can hold."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats
from explorer.labs.features.activity import flipped, score_name
from explorer.labs.features.lanes import MOST_NAMED, feature_axis
from explorer.labs.features.search_state import STEPWISE, SearchState
from explorer.labs.features.task import Task
from explorer.model.frame import Axis, LegendEntry, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Labels, Lines, Mark, Raster
from explorer.model.words import out_of_100, percent

_LEAST_COLUMNS = 4
_MOST_COLUMNS = {"forward": 6, "backward": 6, "exhaustive": 16, "annealing": 24}


def _cells(cells: Sequence[tuple[int, int]]) -> Floats:
    """Boxes for (round, feature) pairs."""
    middles = np.array(cells, dtype=float).reshape(-1, 2) * (1, -1)
    return np.hstack([middles - 0.44, middles + 0.44])


def grid(task: Task, state: SearchState) -> Plot:
    """In view are the latest rounds, or those that led to the result."""
    search, history, final = task.search, state.history, state.selected
    won = next((index for index, past in enumerate(history) if past.best.subset == final), 0)
    if search == "annealing" and won:
        history = history[: won + 1]
    width, last, stepwise = task.problem.width, len(history) - 1, search in STEPWISE
    first = max(1, last + 1 - _MOST_COLUMNS[search])
    columns = max(last + 1 - first, _LEAST_COLUMNS if stepwise else min(width, _MOST_COLUMNS[search]))
    inside, heat = np.zeros((2, width, columns))
    scores: dict[tuple[int, int], float] = {}
    picks: list[tuple[int, int]] = []
    for column, index in enumerate(range(first, last + 1)):
        before, now = history[index - 1].held.subset, history[index]
        if not stepwise:
            inside[list((now.held if search == "annealing" else now.best).subset), column] = 1
            if search == "annealing":
                picks += [(index, feature) for feature in set(before) ^ set(now.best.subset)]
            continue
        changed = [flipped(before, trial.subset) for trial in now.tried]
        found = np.array([trial.score for trial in now.tried])
        scores |= {(index, feature): score for feature, score in zip(changed, found.tolist(), strict=True)}
        heat[changed, column] = 0.05 + 0.35 * (found - found.min()) / (np.ptp(found) or 1)
        if search == "forward":
            inside[list(before), column] = 1
        if now.accepted and (state.decided or index < last):
            picks.append((index, changed[now.tried.index(now.best)]))

    bounds = Bounds(first - 0.5, 0.5 - width, first + columns - 0.5, 0.5)

    def build(window: Window) -> list[Mark]:
        if not scores or window.height / width < 14 or window.width / columns < 30:
            return []
        return [Labels(np.array(list(scores), dtype=float) * (1, -1), [out_of_100(score) for score in scores.values()])]

    sign = "with" if search == "forward" else "without"
    names = task.all_names
    handles = [cell for cell in scores if width <= MOST_NAMED or cell[0] == last]
    seams = [[(x, bounds.bottom), (x, bounds.top)] for x in bounds.left + np.arange(1, columns)]
    if width <= MOST_NAMED:
        seams += [[(bounds.left, y), (bounds.right, y)] for y in 0.5 - np.arange(1, width)]
    marks = [
        Raster(0.08 * (inside + heat == 0)[::-1], bounds, "faint", smooth=False),
        Raster(heat[::-1], bounds, "warn", smooth=False),
        Raster(0.55 * inside[::-1], bounds, smooth=False),
        Lines(np.array(seams), "paper"),
        Boxes(
            _cells(handles),
            fill=0,
            tips=[f"Round {index}, {sign} {names[f]}: {percent(scores[index, f])}" for index, f in handles],
            keys=[("peek", *(history[index - 1].held.subset if sign == "with" else ()), f) for index, f in handles],
        ),
        Boxes(_cells(picks), "accent" if stepwise else "warn", 0, 2.5 if stepwise else 1.5),
        Boxes(_cells([(won, feature) for feature in final or () if won and not stepwise]), "text", 0, 2),
        Adaptive(build),
    ]
    measure = score_name(task).capitalize()
    title, across, legend = {
        "forward": (f"{measure} in % with each added", "round", [LegendEntry("kept earlier", "accent", "box")]),
        "backward": (f"{measure} in % with each dropped", "round", [LegendEntry("dropped earlier", "faint", "box")]),
        "exhaustive": ("The best subset of each size", "round", [LegendEntry("in the subset", "accent", "box")]),
        "annealing": ("The subset after each flip", "flip", [LegendEntry("in the subset", "accent", "box")]),
    }[search]
    if search != "exhaustive":
        legend.append(LegendEntry("tried", "warn", "box"))
    marked = final if final is not None else (*history[-1].held.subset, *(feature for _, feature in picks))
    every = 1 if stepwise or search == "exhaustive" else 4
    ticks = [(index, str(index)) for index in range(first, first + columns) if index % every == 0]
    return Plot(marks, bounds, Axis(across, ticks), feature_axis(task, task.everything, marked), title, legend)
