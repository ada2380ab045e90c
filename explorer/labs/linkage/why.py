"""Why this point? Its merges; and for several points, the merge at which they join."""

import numpy as np

from explorer.core.arrays import Ints, thinned
from explorer.labs.linkage.evidence import deciding_pair
from explorer.labs.linkage.method import DEFINITIONS
from explorer.labs.linkage.state import LinkageState
from explorer.model.frame import Page
from explorer.model.prose import Block, Cell, Formula, Fraction, Root, Row, Sheet, Text, Var, why_heading
from explorer.model.words import counted, number

GO_TO = "go to"

_MOST_LISTED = 4


def _formula(state: LinkageState, merge: int) -> Formula:
    """The method's distance between two clusters, filled in for one merge."""
    method, tree = state.scene.settings.method, state.tree
    height, (first, second) = float(tree.heights[merge]), tree.size[tree.parts[merge]].tolist()
    steps = [DEFINITIONS[method]]
    if method == "ward":
        gap = height / (2 * first * second / (first + second)) ** 0.5
        weight = Root(Fraction(f"2 · {first:,} · {second:,}", f"{first:,} + {second:,}"))
        steps = [(weight, " ", DEFINITIONS["centroid"]), (number(height / gap if gap else 1), " × ", number(gap))]
    elif method == "average":
        steps.append(Fraction(number(height * first * second), f"{first:,} · {second:,}"))
    elif (pair := deciding_pair(state, merge)) is not None:
        steps = [(Var("d"), f"({state.name(pair[0])}, {state.name(pair[1])})")]
    # Not d(A, B), which would be misread where points are called A and B.
    return Formula(["merge distance", *((" = ", step) for step in [*steps, number(height)])])


def _merge_row(state: LinkageState, row: int, merge: int) -> Row:
    tree = state.tree
    first, second = tree.parts[merge]
    other = second if tree.start[row] < tree.start[second] else first
    rows = tree.rows(other)
    return [
        Cell(f"{merge + 1:,}", "accent", key=(GO_TO, merge + 1), tip="Go to this merge"),
        Cell(state.listing(rows) or counted(len(rows), "point"), rows=thinned(rows, 1_000).tolist()),
        number(tree.heights[merge]),
    ]


def _one_point(state: LinkageState, row: int) -> list[Block]:
    merges = state.tree.merges_of(row)
    made = merges[merges < state.clusters.made]
    title = why_heading(state.name(row))
    if not len(merges):
        return [title, Text("It is the only point.")]
    if not len(made):
        height = number(state.tree.heights[merges[0]])
        return [title, Text(f"It is alone until merge {merges[0] + 1:,}, at {height}."), _formula(state, merges[0])]
    shown = made if len(made) <= _MOST_LISTED else np.append(made[:1], made[2 - _MOST_LISTED :])
    rows = [_merge_row(state, row, merge) for merge in shown.tolist()]
    if len(made) > len(shown):
        rows.insert(1, ["", Cell(f"{len(made) - len(shown):,} more merges", "muted"), ""])
    return [title, Sheet([["Merge", "with", "at"], *rows], "llr"), _formula(state, made[-1])]


def _several(state: LinkageState, rows: Ints) -> list[Block]:
    merge = state.tree.joining(rows)
    height, verb = number(state.tree.heights[merge]), "merged" if merge < state.clusters.made else "merge"
    who = f"{state.name(rows[0])} and {state.name(rows[1])}" if len(rows) == 2 else f"These {len(rows):,} points"
    blocks: list[Block] = [Text(f"{who} {verb} at {height}", bold=True)]
    said = f"That height is their cophenetic distance (merge {merge + 1:,})."
    if len(rows) == 2:
        kind = "own" if state.scene.settings.transform == "none" else "transformed"
        said += f" Their {kind} distance is {number(state.scene.record.space.between(rows[:1], rows[1:]).item())}."
    return [*blocks, Text(said), _formula(state, merge)]


def why(state: LinkageState) -> Page | None:
    rows = np.array(state.scene.selection, dtype=np.intp)
    if not len(rows):
        return None
    return Page(_one_point(state, int(rows[0])) if len(rows) == 1 else _several(state, rows))
