"""Problems on agglomerative clustering."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from explorer.core.distances import pairwise
from explorer.core.linkage.points import METHOD_TITLES, NEED_CENTROIDS
from explorer.labs.shared.worked.linkage import RULES, Clusters, Group, Merge, joined
from explorer.labs.shared.worked.notation import distance_sheet, group_name, points_sheet, singletons
from explorer.model.prose import Block, Text
from explorer.teaching.practice.points import grid_points, lettered, lettered_matrix, names_in, unit_for
from explorer.teaching.practice.problem import (
    Field,
    Number,
    Problem,
    Question,
    Slip,
    Solution,
    Statement,
    Subset,
    Task,
    Value,
    usual_tolerances,
)
from explorer.teaching.sketch import Sketch

# The closest pair leads the next by at least this, which no rounding by hand can undo.
_LEAD = 0.1
_MEASURES = {
    "single": "the least distance",
    "complete": "the greatest distance",
    "average": "the mean distance",
    "median": "the median distance",
    "centroid": "the distance between the centroids",
    "ward": "the distance between the centroids, times the factor for their sizes",
}


def _title(method: str) -> str:
    return f"{METHOD_TITLES[method]} linkage"


def _in_sentence(method: str) -> str:
    return _title(method) if method == "ward" else _title(method).lower()


def _merge_question(title: str, names: tuple[str, ...], method: str, unit: float, is_last: bool) -> Question:
    distance: Field = Number("distance", unit)
    if is_last:
        return Question(title, "At what distance do the last two clusters merge?", (distance,), (RULES[method],))
    return Question(
        title,
        "The two closest clusters merge. Which points does the new cluster hold, and at what distance does it form?",
        (Subset("points", names), distance),
        ("Write the table of distances between the clusters as they are now, and find its least entry.", RULES[method]),
    )


def _unweighted(clusters: Clusters, first: Group, second: Group) -> float:
    """Average linkage, had each merge taken the plain mean of its two rows of the table."""
    for parts in reversed(clusters.merges):
        if joined(*parts) in (first, second):
            other = second if joined(*parts) == first else first
            return sum(_unweighted(clusters, part, other) for part in parts) / 2
    return clusters.between(first, second)


def _wrong_distances(clusters: Clusters, first: Group, second: Group) -> dict[str, float]:
    """What each known slip makes of the distance between two clusters."""
    method, right = clusters.method, clusters.between(first, second)
    pairs = clusters.distances[np.ix_(first, second)]
    own = {}
    if method == "average":
        unweighted = _unweighted(clusters, first, second)
        own = {
            "You forgot a weight. Each part of a cluster counts as often as it has points.": unweighted,
            "That is the sum. Divide by the number of pairs.": pairs.sum(),
        }
    elif method == "median":
        own = {"You averaged the two middle values. Take the lower.": np.median(pairs)}
    elif method in NEED_CENTROIDS:
        own = {"That is the squared distance. Take its root.": right**2}
        if method == "ward":
            own["That is the rise in SSE. The distance is the root of twice that."] = right**2 / 2
    others = [other for other in RULES if other != method and (method in NEED_CENTROIDS or other not in NEED_CENTROIDS)]
    for other in sorted(others, key=lambda other: other not in NEED_CENTROIDS):
        advice = f"That is {_MEASURES[other]}, as in {_in_sentence(other)}. {_title(method)} takes {_MEASURES[method]}."
        own[advice] = replace(clusters, method=other).between(first, second)
    return {advice: float(distance) for advice, distance in own.items()}


def _slips(step: Merge) -> Iterator[tuple[str, Group, float]]:
    before = step.before
    wrong = {pair: _wrong_distances(before, *pair) for pair in combinations(before.groups, 2)}
    for advice, distance in wrong[step.first, step.second].items():
        closest = min(wrong, key=lambda pair: wrong[pair][advice])
        yield advice, joined(*closest), wrong[closest][advice]
        yield advice, step.members, distance
    for distance, first, second in before.by_distance():
        yield "That is the distance of that pair, but another pair is closer.", joined(first, second), distance


def _sketch(clusters: Clusters) -> Sketch | None:
    labels = np.full(len(clusters.data), -1)
    for cluster, group in enumerate(group for group in clusters.groups if len(group) > 1):
        labels[list(group)] = cluster
    return Sketch(clusters.data, labels=labels).if_true_to_scale()


def merge_task(step: Merge) -> Task:
    before, is_last = step.before, not step.others
    unit = unit_for(float(before.distances.max()))
    question = _merge_question(step.title, names_in(before.data), before.method, unit, is_last)

    def values(members: Group, distance: float) -> list[Value]:
        return [distance] if is_last else [frozenset(members), distance]

    solution = Solution(
        values(step.members, step.height),
        usual_tolerances(question),
        step.working(),
        [Slip(advice, values(members, distance)) for advice, members, distance in _slips(step)],
        [values(members, step.height) for members in step.tied()],
        _sketch(before.after(step.first, step.second)),
    )
    return Task(question, solution)


def _givens(clusters: Clusters) -> Block:
    data = clusters.data
    if clusters.method in NEED_CENTROIDS:
        return points_sheet(data)
    return distance_sheet(data, singletons(data), clusters.distances)


def merge_turn(step: Merge) -> Problem:
    before = step.before
    groups = " ".join(f"{{{group_name(before.data, group)}}}" for group in before.groups)
    blocks = [Text(f"The clusters are {groups}. {RULES[before.method]}"), _givens(before)]
    return Problem(Statement(_title(before.method), blocks, before.data, _sketch(before)), [merge_task(step)])


def _merges(clusters: Clusters) -> list[Merge] | None:
    """None if two pairs are ever nearly as close."""
    merges = []
    while len(clusters.groups) > 1:
        (least, first, second), *others = clusters.by_distance()
        if others and others[0][0] < least + _LEAD:
            return None
        merges.append(Merge(clusters, first, second))
        clusters = clusters.after(first, second)
    return merges


def _start(rng: np.random.Generator, method: str, size: int) -> Clusters:
    if method in NEED_CENTROIDS:
        points = grid_points(rng, 4 + size)
        return Clusters(lettered(points), pairwise(points), method)
    # Rounding up keeps the triangle inequality.
    distances = np.ceil(pairwise(grid_points(rng, 5 + size, 20)))
    return Clusters(lettered_matrix(distances), distances, method)


def _suits(merges: list[Merge]) -> bool:
    """As many merges of two single points as in any other such problem, and another linkage would merge otherwise."""
    start = merges[0].before
    pairs = sum(len(merge.members) == 2 for merge in merges)
    if start.distances.max() < 5 or pairs != math.ceil(len(start.data) / 2) - 1:
        return False
    rival = "complete" if start.method == "single" else "single"
    return any(joined(*replace(merge.before, method=rival).by_distance()[0][1:]) != merge.members for merge in merges)


def linkage_problem(method: str, rng: np.random.Generator, size: int) -> Problem:
    while not ((merges := _merges(start := _start(rng, method, size))) and _suits(merges)):
        pass
    text = Text(f"Cluster these points by {_in_sentence(method)}, until one cluster is left. {RULES[method]}")
    statement = Statement(_title(method), [text, _givens(start)], start.data, _sketch(start))
    return Problem(statement, list(map(merge_task, merges)))
