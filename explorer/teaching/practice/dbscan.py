"""Problems on DBSCAN."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.distances import pairwise
from explorer.labs.shared.worked.dbscan import Expansion, Neighborhoods
from explorer.labs.shared.worked.notation import distance_sheet, names_of, points_sheet, singletons
from explorer.model.prose import Block, Text
from explorer.teaching.practice.points import grid_points, lettered, names_in
from explorer.teaching.practice.problem import (
    Choice,
    Number,
    Problem,
    Question,
    Slip,
    Statement,
    Subset,
    Task,
    Value,
    row_by_row,
    task_of,
)
from explorer.teaching.sketch import Sketch

_KINDS = ("core", "border", "noise")
_EPSILON = 2.0
# For each size: the points, the side of their grid, minPts, and how many are core points and noise.
_SHAPES = ((8, 7, 3, 3, 1), (11, 7, 4, 3, 2), (14, 8, 4, 5, 2))
_ASKS = {
    "start": "Which point starts the next cluster? Take the first that can, in the order of the table.",
    "expand": "Which points join the latest cluster in its next expansion, one step of ε outward?",
    "noise": 'Which points are noise? If there are none, answer "none".',
}


def _misread(hoods: Neighborhoods) -> dict[str, Neighborhoods]:
    """The neighborhoods that each known slip gives."""
    distances, epsilon = hoods.distances, hoods.epsilon
    others = ~np.eye(len(distances), dtype=bool)
    in_square = pairwise(hoods.data.points, "chebyshev") <= epsilon
    slips = {
        "A point is one of its own neighbors. Count it too.": hoods.within & others,
        "A point at exactly ε is a neighbor too.": hoods.within & (distances < epsilon * (1 - 1e-9)),
        "You compared squared distances with ε. Take the root first, or compare with ε².": distances**2 <= epsilon,
        "You looked in a square around the point. The neighborhood is a circle.": in_square,
    }
    return {advice: replace(hoods, within=within) for advice, within in slips.items()}


def _counts_question(names: tuple[str, ...]) -> Question:
    hints = "Picture a circle of radius ε around the point.", "Count the point itself, and any point on the circle."
    return Question("Neighbors", "How many neighbors has each point?", (Number("neighbors", 0),), hints, names, True)


def _counts_task(hoods: Neighborhoods) -> Task:
    slips = [Slip(advice, row_by_row(wrong.counts)) for advice, wrong in _misread(hoods).items()]
    return task_of(_counts_question(names_in(hoods.data)), row_by_row(hoods.counts), hoods.working(), slips)


def _kinds_question(names: tuple[str, ...]) -> Question:
    hints = (
        "Find the core points first: those with at least minPts neighbors.",
        "Any other point is a border point if one of its neighbors is a core point, and noise if none is.",
    )
    return Question(
        "Kinds", "Is each point a core point, a border point or noise?", (Choice("kind", _KINDS),), hints, names, True
    )


def _kinds_task(hoods: Neighborhoods) -> Task:
    def values(some: Neighborhoods) -> list[Value]:
        return [_KINDS.index(kind) for kind in some.kinds]

    stricter = replace(hoods, min_points=hoods.min_points + 1)
    advice = "A core point needs only minPts neighbors, and it is one of them itself."
    slips = [Slip(advice, values(stricter)), *(Slip(a, values(wrong)) for a, wrong in _misread(hoods).items())]
    any_neighbor_will_do = np.select([hoods.core, hoods.counts > 1], [0, 1], 2)
    no_borders = np.where(hoods.core, 0, 2)
    slips += [
        Slip("A border point needs a core point among its neighbors.", row_by_row(any_neighbor_will_do)),
        Slip("A point with too few neighbors is not noise if one of them is a core point.", row_by_row(no_borders)),
    ]
    return task_of(_kinds_question(names_in(hoods.data)), values(hoods), hoods.kinds_blocks(), slips)


def _members(chosen: Bools | Ints) -> list[Value]:
    rows = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return [frozenset(rows.tolist())]


def _cluster_question(names: tuple[str, ...], cluster: int) -> Question:
    which = "the first core point" if cluster == 0 else "the first core point that is in no cluster yet"
    return Question(
        f"Cluster {cluster + 1}",
        f"This cluster starts from {which}, in alphabetical order. Which points does it hold in the end?",
        (Subset("points", names),),
        ("Add the neighbors of that core point.", "Go on from every core point that joins, but from no border point."),
    )


def _expansions(hoods: Neighborhoods) -> list[Expansion]:
    steps = [Expansion(hoods, np.full(len(hoods.data), -1))]
    while steps[-1].kind != "noise":
        steps.append(steps[-1].following())
    return steps


def _cluster_task(hoods: Neighborhoods, cluster: int) -> Task:
    *steps, last = _expansions(hoods)
    own, members = [step for step in steps if step.cluster == cluster], last.labels == cluster
    first_neighbors, all_neighbors = hoods.within[own[0].rows[0]], hoods.within[members].sum(axis=0) > 0
    slips = {
        "The border points belong to the cluster too.": members & hoods.core,
        "You stopped at the first point's neighbors. Each core point among them brings in its own.": first_neighbors,
        "You went on from a border point. Only core points bring in their neighbors.": all_neighbors,
    }
    return task_of(
        _cluster_question(names_in(hoods.data), cluster),
        _members(members),
        [block for step in own for block in step.working()],
        [Slip(advice, _members(chosen)) for advice, chosen in slips.items()],
        Sketch(hoods.data, labels=np.where(last.labels <= cluster, last.labels, -1)),
    )


def _turn(hoods: Neighborhoods, labels: Ints, tasks: list[Task]) -> Problem:
    data = hoods.data
    blocks: list[Block] = [Text(hoods.rule)]
    for cluster in range(labels.max() + 1):
        blocks.append(Text(f"Cluster {cluster + 1}: {names_of(data, np.flatnonzero(labels == cluster))}", cluster))
    blocks.append(distance_sheet(data, singletons(data), hoods.distances) if len(data) > 1 else points_sheet(data))
    return Problem(Statement("DBSCAN", blocks, data, Sketch(data, labels=labels).if_true_to_scale()), tasks)


def neighbors_turn(hoods: Neighborhoods) -> Problem:
    return _turn(hoods, np.full(len(hoods.data), -1), [_counts_task(hoods), _kinds_task(hoods)])


def expansion_turn(step: Expansion) -> Problem:
    hoods, free = step.neighborhoods, step.labels < 0
    hints = ("Only a core point can start a cluster or bring in its neighbors.",)
    question = Question(step.title, _ASKS[step.kind], (Subset("points", names_in(hoods.data)),), hints)
    reached = hoods.within[step.labels == step.labels.max()].sum(axis=0) > 0
    slips = {
        "start": Slip("That point is no core point.", _members(np.flatnonzero(free)[:1])),
        "expand": Slip("You went on from a border point. Only core points bring in others.", _members(reached & free)),
        "noise": Slip("A border point is in a cluster, so it is not noise.", _members(~hoods.core)),
    }
    return _turn(hoods, step.labels, [task_of(question, _members(step.rows), step.working(), [slips[step.kind]])])


def _neighborhoods(points: Floats, min_points: int) -> Neighborhoods:
    distances = pairwise(points)
    return Neighborhoods(lettered(points), _EPSILON, min_points, distances, distances <= _EPSILON)


def _suits(points: Floats, min_points: int, cores: int, noise: int) -> bool:
    """Two clusters, and no border point that either could take."""
    within = ((points[:, None] - points) ** 2).sum(axis=2) <= _EPSILON**2
    core = within.sum(axis=1) >= min_points
    if core.sum() != cores or (within[core].sum(axis=0) == 0).sum() != noise:
        return False
    labels = _expansions(_neighborhoods(points, min_points))[-1].labels
    return labels.max() == 1 and not (within[core] & (labels[core, None] != labels)).any()


def dbscan_problem(rng: np.random.Generator, size: int) -> Problem:
    count, side, min_points, cores, noise = _SHAPES[size]
    while not _suits(points := grid_points(rng, count, side), min_points, cores, noise):
        pass
    hoods = _neighborhoods(points, min_points)
    blocks: list[Block] = [Text(f"Cluster these points by DBSCAN. {hoods.rule}"), points_sheet(hoods.data)]
    tasks = [_counts_task(hoods), _kinds_task(hoods), _cluster_task(hoods, 0), _cluster_task(hoods, 1)]
    return Problem(Statement("DBSCAN", blocks, hoods.data, Sketch(hoods.data)), tasks)
