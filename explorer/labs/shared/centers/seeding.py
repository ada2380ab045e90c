"""What the steps before the first assignment show and say."""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.greedy_starts import draws_per_center, trial_size
from explorer.core.nearest import squared_distances
from explorer.labs.base.scene import Scene
from explorer.labs.shared.centers.run import CenterRun, now
from explorer.labs.shared.centers.settings import STARTS
from explorer.model.words import counted, listed, percent, point_called, shortened

SeedScene = Scene[Any, CenterRun[Any]]

_MOST_NAMED = 100
_NEXT_DRAW = {
    "random": "Every other point is equally likely to be next.",
    "kmeans++": "A point's chance of being next is proportional to its squared distance from the nearest {noun} "
    "(stronger color).",
    "farthest": "Next is the point farthest from its nearest {noun} (strongest color).",
    "greedy": "{draws} candidates are drawn, far points (stronger color) more often. The one that lowers the SSE most "
    "is next.",
}
_PLACED = {
    "greedy": "by greedy k-means++",
    "kmeans++": "by k-means++",
    "random": "at random points",
    "farthest": "by farthest-first traversal",
    "partition": "at the means of random groups",
    "kmeans": "on the clusters of a k-means run",
}


def drawn_by(scene: SeedScene) -> str:
    """The rule that gave this run its start. The default is the best of several by one of the others."""
    rule, start = scene.settings.rule, scene.record.start
    if rule not in ("best", "kmeans"):
        return str(rule)
    return "greedy" if start and start.rows else "kmeans"


def seeding_paint(scene: SeedScene, rows: Ints) -> Ints | Floats:
    """The random groups, or each point's chance of being the next center as a share of that center's color."""
    state, start = now(scene), scene.record.start
    if state.kind == "seed" and start and scene.step:
        if start.groups is not None:
            return start.groups[rows].astype(np.intp)
        if scene.settings.rule != "random":
            least = np.full(len(rows), np.inf)
            points = np.asfortranarray(scene.data.points[rows])
            for center in state.centers:
                np.minimum(least, squared_distances(points, center), out=least)
            shares = np.zeros((len(rows), len(state.centers) + 1))
            shares[:, -1] = least / (least.max() or 1)
            return shares
    return np.full(len(rows), -1)


def seeding_caption(scene: SeedScene, noun: str) -> str:
    start, rule, placed = scene.record.start, drawn_by(scene), scene.step
    if start is None:
        return f"Initialization by hand · No {noun} is placed yet."
    k, heading = len(start.centers), f"Seeding: {STARTS[rule]}"
    if start.groups is not None:
        if placed:
            return f"{heading} · Every group is spread over all the data, so their means will lie close together."
        return f"{heading} · The points will be split at random into {counted(k, 'group')}."
    if not placed:
        return f"{heading} · Each of the {counted(len(scene.data), 'point')} is equally likely to be the first {noun}."
    how = ""
    if rule == "kmeans++" and placed > 1:
        how = f", which had a {percent(start.chances[placed - 1], 2)} chance"
    point = point_called(scene.data.name_of(start.rows[placed - 1]))
    next_draw = _NEXT_DRAW[rule].format(draws=draws_per_center(k), noun=noun)
    return f"{heading} · {noun.capitalize()} {placed} is {point}{how}. {next_draw}"


def seeding_action(scene: SeedScene, noun: str) -> str:
    start = scene.record.start
    if start is None:
        return f"Place a {noun}"
    if start.groups is not None:
        return "Take the means" if scene.step else "Split the points"
    return f"Pick {noun} {scene.step + 1}"


def _on_points(scene: SeedScene) -> str:
    """Such as ", on A1, B1 and C1", if each center starts on one of a few points."""
    data, centers = scene.data, scene.record.log[scene.record.opening].centers
    if len(data) > _MOST_NAMED:
        return ""
    matches = (centers[:, None] == data.points).all(axis=2)
    names = [shortened(data.name_of(row), 12) for row in matches.argmax(axis=1).tolist()]
    return f", on {listed(names)}" if matches.any(axis=1).all() else ""


def start_in_words(scene: SeedScene, noun: str) -> str:
    """Such as "The best of 20 restarts: 3 centers placed by greedy k-means++."."""
    center_run, settings = scene.record, scene.settings
    centers = counted(len(center_run.log[center_run.opening].centers), noun)
    if center_run.attempt is None:
        return f"{centers} placed by hand{_on_points(scene)}."
    placed = f"{centers} placed {_PLACED[drawn_by(scene)]}."
    if center_run.tried == 1:
        return placed
    if center_run.is_held:
        return f"The same start is kept until you let go: {centers}."
    sampled = settings.rule == "best" and len(scene.data) > trial_size(settings.k)
    return f"The best of {center_run.tried:,} restarts{', tried on a sample' if sampled else ''}: {placed}"


def start_caption(scene: SeedScene, noun: str) -> str:
    center_run, settings = scene.record, scene.settings
    if center_run.attempt is None and settings.init == "hand":
        return f"Initialization by hand · {counted(len(now(scene).centers), noun)} so far{_on_points(scene)}."
    numbered = None not in (center_run.attempt, settings.attempt)
    return f"Initialization{f' {center_run.attempt}' if numbered else ''} · {start_in_words(scene, noun)}"
