"""A search as a walk through the lattice of all subsets, from none at the top to all at the bottom."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise
from math import comb

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.selection.problem import Subset
from explorer.core.selection.searches import ScoredSubset, without
from explorer.labs.features.activity import score_name, spelled
from explorer.labs.features.search_state import SearchState
from explorer.labs.features.task import Task
from explorer.model.frame import NO_AXIS, Axis, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Lines, Mark, Markers
from explorer.model.words import out_of_100, percent, shortened

_TRAIL = 12
# In pixels, for a score and the name under it.
_LEAST_LEVEL = 34


@cache
def _nodes(width: int) -> dict[Subset, tuple[float, float]]:
    levels = [list(combinations(range(width), size)) for size in range(width + 1)]
    return {s: ((index + 0.5) / len(level), -len(s)) for level in levels for index, s in enumerate(level)}


def lattice(task: Task, state: SearchState, pointed: Mapping[Ink, ScoredSubset]) -> Plot:
    """pointed: subsets to outline in these colors and to score, though the search may never have tried them."""
    width, search, history = task.problem.width, task.search, state.history
    nodes, now, before, final = _nodes(width), history[-1], state.before.held.subset, state.selected
    held = tuple(sorted(state.settled[-1].held.subset if final is None else final))
    scores = {tuple(sorted(trial.subset)): trial.score for past in history for trial in past.tried}
    outlined = {ink: tuple(sorted(trial.subset)) for ink, trial in pointed.items()}
    scores |= {outlined[ink]: trial.score for ink, trial in pointed.items()}
    tried = [tuple(sorted(trial.subset)) for trial in now.tried] if final is None and len(history) > 1 else []

    def at(subsets: Sequence[Subset]) -> Floats:
        return np.array([nodes[tuple(sorted(subset))] for subset in subsets], dtype=float).reshape(-1, 2)

    def links(pairs: Sequence[tuple[Subset, Subset]]) -> Floats:
        return at([subset for pair in pairs for subset in pair]).reshape(-1, 2, 2)

    def is_move(first: Subset, second: Subset) -> bool:
        return search != "exhaustive" and first != second

    def name(subset: Subset) -> str:
        change = set(subset) ^ set(before)
        if subset not in (held, *outlined.values()) and width > 3 and len(change) == 1 and search != "exhaustive":
            return ("+ " if len(subset) > len(before) else "− ") + shortened(task.names(tuple(change))[0], 18)
        return ", ".join(shortened(name, max(6, 28 // len(subset))) for name in task.names(subset)) or "none"

    walk = [past.held.subset for past in state.settled]
    moves = [pair for pair in pairwise(walk) if is_move(*pair)][-_TRAIL:]
    probes = [(before, subset) for subset in tried if is_move(before, subset)]
    unscored = [subset for subset in nodes if subset not in scores]
    named = tried if probes or len(tried) <= width else ()
    labelled = list(dict.fromkeys([held, *outlined.values(), *named, *(nodes if width <= 3 else ())]))

    def build(window: Window) -> list[Mark]:
        tall = min(11, window.height / (width + 1) / 3.6)

        def wide(subset: Subset) -> float:
            return min(21, window.width / comb(width, len(subset)) / 2 - 1)

        def pills(subsets: Sequence[Subset], grow: float = 0) -> Floats:
            reach = (np.reshape([(wide(subset), tall) for subset in subsets], (-1, 2)) + grow) * window.pixel
            return np.hstack([at(subsets) - reach, at(subsets) + reach])

        texts = [out_of_100(score, 3 if wide(subset) > 15 else 2) for subset, score in scores.items()]
        tips = [f"{spelled(task, subset, 200)}: {percent(score)}" for subset, score in scores.items()]
        return [
            Boxes(pills(list(scores)), "paper"),
            Boxes(pills(list(scores)), "faint", 0.15, 1, tips, [("peek", *subset) for subset in scores]),
            Boxes(pills(tried), "warn", 0.12, 1.5),
            Boxes(pills([held], 1), "accent", 0.2, 2.5, name="held"),
            *(Boxes(pills([subset], 1), ink, 0.12, 2, name=f"{ink} outline") for ink, subset in outlined.items()),
            Labels(at(list(scores)), texts),
            Labels(
                at(labelled),
                [name(subset) for subset in labelled],
                ["accent" if subset == held else "warn" if subset in tried else "muted" for subset in labelled],
                "below",
                tall + 5,
                backed=True,
            ),
        ]

    marks = [
        Lines(links([(subset, without(subset, f)) for subset in nodes for f in subset]), "faint", opacity=0.3),
        Lines(links(probes), "warn", 1.5, grows=not state.decided, name="probes"),
        Lines(links(moves), "accent", 3),
        Markers(
            at(unscored),
            "faint",
            radius=3.5,
            tips=[spelled(task, subset, 200) for subset in unscored],
            keys=[("peek", *subset) for subset in unscored],
        ),
        Adaptive(build),
    ]
    sizes = Axis("features", [(-size, str(size)) for size in range(width + 1)])
    title = f"Every subset, and its {score_name(task)} in %"
    return Plot(marks, Bounds(0, -width - 0.75, 1, 0.4), NO_AXIS, sizes, title, least=_LEAST_LEVEL * (width + 1))
