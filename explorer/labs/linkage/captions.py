"""What each step says."""

import numpy as np

from explorer.core.arrays import Floats, Ints, thinned
from explorer.core.linkage.points import METHOD_TITLES
from explorer.core.linkage.ties import CLEARLY
from explorer.labs.linkage.dendrogram import transform_verdict
from explorer.labs.linkage.evidence import MOST_PAIRS_DRAWN
from explorer.labs.linkage.state import LinkageState
from explorer.model.words import counted, listed, number, told_apart

_MOST_MEASURED = 3_000
_PAIRS = {"single": "closest", "complete": "farthest", "median": "median"}
_NEAREST = {
    "single": "whose closest points are nearest",
    "complete": "whose farthest points are nearest",
    "average": "whose points are nearest on average",
    "median": "with the least median distance between their points",
    "centroid": "whose centroids are nearest",
    "ward": "whose union adds least to the SSE (sum of squared errors)",
}


def _reason(state: LinkageState, merge: int, pair: Ints | None) -> str:
    method, tree = state.scene.settings.method, state.tree
    pairs = int(tree.size[tree.parts[merge]].prod())
    if method == "ward":
        height = float(tree.heights[merge])
        return f", which adds the least to the SSE: {number(height * height / 2)}"
    if pairs == 1:
        return ", the smallest between any two clusters"
    if method == "centroid":
        return ", the distance between their centroids"
    drawn = f" ({MOST_PAIRS_DRAWN} are drawn)" if pairs > MOST_PAIRS_DRAWN else ""
    if method == "average":
        return f", the mean distance of their {pairs:,} pairs{drawn}"
    names = "" if pair is None or len(tree) > 30 else f", {state.name(pair[0])} and {state.name(pair[1])}"
    if method == "median":
        return f", the median of their {pairs:,} pairs{drawn}{names}"
    return f", the distance of their {_PAIRS[method]} pair{names}"


def _radius(points: Floats, rows: Ints) -> float:
    """The root mean square distance of these points from their mean."""
    some = points[thinned(rows, _MOST_MEASURED)]
    return float(np.hypot.reduce((some - some[0]).std(axis=0)))


def chained(state: LinkageState, merge: int) -> float | None:
    """If single linkage joined two large groups through a thin bridge of points, how far apart their means are."""
    scene, tree = state.scene, state.tree
    parts, flat = tree.parts[merge], scene.record.space.matrix is None and scene.data.points.shape[1] <= 2
    if (scene.settings.method, scene.settings.metric, flat) != ("single", "euclidean", True):
        return None
    if tree.size[parts[1]] < max(8, 0.2 * len(tree)):
        return None
    points, apart = scene.data.points, float(np.hypot.reduce(np.subtract(*state.centroids(parts))))
    ends = points[scene.record.pairs[merge]]
    if apart <= 6 * np.hypot.reduce(ends[0] - ends[1]):
        return None
    # Any two pieces of one even band or ring lie at most √3 times their summed radii apart. Two lumps lie farther.
    return apart if apart > 1.85 * sum(_radius(points, tree.rows(part)) for part in parts) else None


def _remark(state: LinkageState, merge: int) -> str:
    tree, heights = state.tree, state.tree.heights
    if merge and heights[merge] < heights[merge - 1]:
        return f"An inversion: the merge before was higher, at {told_apart(heights[merge - 1], heights[merge])[0]}."
    if apart := chained(state, merge):
        return f"That is chaining: their centroids are {number(apart, 3)} apart."
    left = f"{counted(len(state.clusters), 'cluster')} left."
    ties = merge + 1 < len(heights) and heights[merge] <= heights[merge + 1] <= heights[merge] * CLEARLY
    if ties and (state.scene.settings.method == "single" or len(tree) + merge not in tree.parts[merge + 1]):
        return f"In a tie, the earlier rows go first. {left}"
    return left


def _cut(state: LinkageState) -> str:
    scene, heights, kept = state.scene, state.tree.heights, state.kept
    sizes = state.clusters.sizes
    result = counted(len(sizes), "cluster")
    if 1 < len(sizes) <= 5 and sizes.max() < 1_000:
        result += f", of sizes {listed([str(size) for size in np.sort(sizes)[::-1]])}"
    elif len(sizes) > 1:
        result += f", the largest with {counted(int(sizes.max()), 'point')}"
    said = f"Cut at {scene.settings.in_words(state.largest_if_needed)} · {result}."
    if kept == len(heights):
        return f"{said} Every merge is made."
    highest, lowest = heights[:kept].max(initial=0), heights[kept:].min()
    if scene.settings.rule == "k" and kept and lowest <= highest * CLEARLY:
        cause = "an inversion" if lowest < highest else "a tie"
        return f"{said} Because of {cause}, no single height gives this cut: it undoes the last merges in order."
    if scene.settings.rule != "k" and lowest <= scene.settings.threshold(scene.record.largest):
        return (
            f"{said} Merging stops at the first merge above r, at {number(heights[kept])}, though a later one is lower."
        )
    return f"{said} The next merge would be at {number(heights[kept])}. {transform_verdict(state)}".strip()


def caption(state: LinkageState, pair: Ints | None) -> str:
    tree, merge = state.tree, state.merge
    if state.at_cut:
        return _cut(state)
    if len(tree) == 1:
        return "Start · One point is one cluster, with nothing to merge."
    if merge is None:
        rule = _NEAREST[state.scene.settings.method]
        linkage = f"{METHOD_TITLES[state.scene.settings.method]} linkage"
        return (
            f"Agglomerative (bottom-up) clustering · Each of the {len(tree):,} points starts as its own cluster. "
            f"{linkage} merges the two clusters {rule}."
        )
    first, second = state.called_parts(merge)
    joined = f"{first} and {second} merged at distance {number(tree.heights[merge])}{_reason(state, merge, pair)}"
    joined = joined[0].upper() + joined[1:] if first.startswith(("a cluster of ", "point #")) else joined
    return f"Merge {merge + 1:,} · {joined}. {_remark(state, merge)}"
