"""Problems on which changes Kleinberg's consistency axiom allows."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from explorer.core.arrays import Floats
from explorer.labs.shared.worked.notation import distance_sheet, group_name, marked, singletons
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Row, Sheet, Text
from explorer.model.words import listed, number
from explorer.teaching.practice.points import lettered_matrix, letters
from explorer.teaching.practice.problem import Choice, Problem, Question, Slip, Statement, Subset, Task, task_of

# For each size, the sizes of the clusters.
_SHAPES = ((2, 2), (3, 2), (2, 2, 2))
_RULE = "Distances within a cluster may only shrink or stay. Distances between clusters may only grow or stay."


@dataclass(frozen=True)
class _Change:
    pair: tuple[int, int]
    is_within: bool
    old: float
    new: float

    @property
    def grows(self) -> bool:
        return self.new > self.old

    @property
    def is_legal(self) -> bool:
        return self.grows != self.is_within

    @property
    def reason(self) -> str:
        return f"{'grows' if self.grows else 'shrinks'} {'within a cluster' if self.is_within else 'between clusters'}"


def _pair_cell(data: Dataset, change: _Change) -> Cell:
    return Cell(" and ".join(map(data.name_of, change.pair)), rows=change.pair)


def _working(data: Dataset, changes: list[_Change]) -> list[Block]:
    rows: list[Row] = [["between", "distance", "it", "legal"]]
    for change in changes:
        verdict = Cell("yes", bold=True) if change.is_legal else marked("no")
        rows.append([_pair_cell(data, change), f"{number(change.old)} → {number(change.new)}", change.reason, verdict])
    return [Text(_RULE), Sheet(rows, "lllr")]


def _legal_question(count: int) -> Question:
    return Question(
        "Is this change legal?",
        "Each change is made alone, to the first table. Is it legal?",
        (Choice("change", ("legal", "illegal")),),
        ("First see whether the two points are in the same cluster.", _RULE),
        tuple(f"change {index + 1}" for index in range(count)),
    )


def _legal_task(data: Dataset, changes: list[_Change]) -> Task:
    illegal = {
        "You have the rule backward. A legal change makes the clusters clearer.": [c.is_legal for c in changes],
        "Not every distance may shrink: one between clusters must not.": [c.grows for c in changes],
        "Not every distance may grow: one within a cluster must not.": [not c.grows for c in changes],
        "It is not enough that the clusters stay apart. Each distance must move the right way.": [False] * len(changes),
    }
    slips = [Slip(advice, list(map(int, values))) for advice, values in illegal.items()]
    values = [int(not change.is_legal) for change in changes]
    return task_of(_legal_question(len(changes)), values, _working(data, changes), slips)


def _culprit_question(names: tuple[str, ...]) -> Question:
    ask = "Exactly one distance makes the change from the first table to the second illegal. Between which two points?"
    hints = "Compare the two tables cell by cell, and note which way each distance moves.", _RULE
    return Question("The illegal distance", ask, (Subset("points", names),), hints)


def _culprit_task(data: Dataset, changes: list[_Change]) -> Task:
    (culprit,) = (change for change in changes if not change.is_legal)
    slips = [Slip(f"That distance {c.reason}, which is legal.", [frozenset(c.pair)]) for c in changes if c.is_legal]
    return task_of(_culprit_question(letters(len(data))), [frozenset(culprit.pair)], _working(data, changes), slips)


def _matrix(count: int, distances: dict[tuple[int, int], float]) -> Floats:
    matrix = np.zeros((count, count))
    for (first, second), distance in distances.items():
        matrix[first, second] = matrix[second, first] = distance
    return matrix


def consistency_problem(rng: np.random.Generator, size: int) -> Problem:
    sizes = _SHAPES[size]
    labels = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    within = {pair: bool(labels[pair[0]] == labels[pair[1]]) for pair in combinations(range(len(labels)), 2)}
    old = {pair: float(rng.integers(4, 8) if inside else rng.integers(14, 20)) for pair, inside in within.items()}
    pairs = list(old)

    def changed(pair: tuple[int, int], is_legal: bool) -> _Change:
        step = float(rng.integers(1, 4))
        return _Change(pair, within[pair], old[pair], old[pair] + (-step if is_legal == within[pair] else step))

    singles: list[_Change] = []
    # Every one of the four cases comes up.
    while len({change.reason for change in singles}) < 4:
        chosen = rng.choice(len(pairs), len(labels) + 1, replace=False)
        singles = [changed(pairs[index], bool(rng.integers(2))) for index in chosen]
    culprit = rng.integers(len(pairs))
    together = [changed(pair, index != culprit) for index, pair in enumerate(pairs)]

    data = lettered_matrix(first := _matrix(len(labels), old))
    groups = sorted(np.flatnonzero(labels == cluster).tolist() for cluster in range(len(sizes)))
    clusters = listed([f"{{{group_name(data, group)}}}" for group in groups])
    proposals: list[Row] = [[str(i), _pair_cell(data, c), number(c.new)] for i, c in enumerate(singles, 1)]
    blocks: list[Block] = [
        Text(
            f"A clustering function gives {clusters} for the first table of distances. A change is legal if "
            "Kleinberg's consistency axiom then demands the same clusters."
        ),
        Text("First table", bold=True),
        distance_sheet(data, singletons(data), first),
        Sheet([["change", "between", "new distance"], *proposals]),
        Text("Second table", bold=True),
        distance_sheet(data, singletons(data), _matrix(len(labels), {c.pair: c.new for c in together})),
    ]
    statement = Statement("Kleinberg's consistency", blocks, data)
    return Problem(statement, [_legal_task(data, singles), _culprit_task(data, together)])
