"""The table of distances between clusters, as it is worked by hand: find the least, merge, and fill in the new row."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.plain import cluster_distance
from explorer.core.progress import checkpoint
from explorer.labs.linkage.state import LinkageState
from explorer.labs.shared.plots import remark
from explorer.model.frame import Page
from explorer.model.prose import Cell, Row, Sheet, note
from explorer.model.words import counted, number, shortened

MOST_ROWS = 15
_MOST_POINTS = 2_000
_MOST_AT_ONCE = 100
_MOST_ROOMY = 6

MERGE = "merge"


def cluster_table(state: LinkageState) -> tuple[list[Ints], Floats] | None:
    """The clusters in the order of their lowest rows, and the distances between them, once they are known."""
    scene, clusters = state.scene, state.clusters
    settings = scene.settings
    if len(clusters) > MOST_ROWS or len(state.tree) > _MOST_POINTS:
        return None

    def work_out() -> tuple[list[Ints], Floats]:
        members = sorted((np.sort(clusters.rows(run)) for run in range(len(clusters))), key=lambda rows: rows[0])
        everyone = np.arange(len(state.tree))
        distances, table = scene.record.space.between(everyone, everyone), np.zeros((len(members), len(members)))
        for i, j in np.column_stack(np.triu_indices(len(members), 1)):
            checkpoint()
            table[i, j] = cluster_distance(settings.method, members[i], members[j], distances, scene.data.points)
        return members, table + table.T

    key = "table", settings.method, settings.metric, settings.transform, clusters.made
    return scene.now_or_later(key, work_out, is_quick=len(state.tree) <= _MOST_AT_ONCE)


def _heading(state: LinkageState, rows: Ints, most: int) -> str:
    """Letters run together, as in "abd". Longer names are cut short, with a count of the other members."""
    names = [state.name(row) for row in rows[:most]]
    if len(rows) <= most and all(len(name) == 1 and name.isalpha() for name in names):
        return "".join(names)
    first = names[0]
    if not first.startswith("#"):
        first = first[:most].strip() if most < 6 else shortened(first, most)
    return first + (f"+{len(rows) - 1:,}" if len(rows) > 1 else "")


def _key_to_headings(state: LinkageState, members: list[Ints], most: int) -> str:
    """A sentence on the first heading that is cut short, if any is."""
    for rows in members:
        if len(rows) > 1 and "+" in (text := _heading(state, rows, most)):
            return f"“{text}” is {state.name(rows[0])} and {counted(len(rows) - 1, 'more point')}."
    return ""


def _missing(state: LinkageState) -> str:
    if len(state.tree) > _MOST_POINTS:
        return f"The distance matrix is shown for up to {_MOST_POINTS:,} points."
    if len(state.clusters) > MOST_ROWS:
        return f"The matrix appears when {MOST_ROWS} clusters are left. Now there are {len(state.clusters):,}."
    return "Measuring…"


def table_page(state: LinkageState) -> Page:
    if (known := cluster_table(state)) is None:
        return remark(_missing(state))
    (members, table), tree, made = known, state.tree, state.clusters.made
    if len(members) == 1:
        return remark("One cluster is left, so there is nothing to measure.")

    def index_of(node: int) -> int:
        return next(index for index, rows in enumerate(members) if tree.rows(node)[0] in rows)

    least = sorted(map(index_of, tree.parts[made]))
    new = -1 if state.merge is None else index_of(len(tree) + state.merge)
    crowded = len(members) > _MOST_ROOMY
    side = 8 if crowded else 12
    top = 3 if len(members) > 4 else 8
    # In a crowded table, a common power of ten keeps every cell short.
    unit = 10 ** np.floor(np.log10(table.max()) - 1) if crowded and table.any() and not 1 <= table.max() < 100 else 1

    def written(distance: float) -> str:
        return number(distance / unit, 2 if len(members) > 9 else 3) if crowded else number(distance)

    def cell(row: int, column: int) -> Cell | str:
        if column >= row:
            return ""
        text, rows = written(table[row, column]), [*members[row].tolist(), *members[column].tolist()]
        tip = number(table[row, column], 7)
        if [column, row] == least:
            key = None if state.at_cut else (MERGE,)
            return Cell(text, "accent", bold=True, tint="accent", key=key, tip=tip, rows=rows)
        return Cell(text, tint="muted" if new in (row, column) else None, tip=tip, rows=rows)

    def heading(rows: Ints, most: int, swatch: int | None = None) -> Cell:
        return Cell(_heading(state, rows, most), "muted", swatch=swatch, tip=state.listing(rows) or "", rows=[*rows])

    sheet: list[Row] = [["", *(heading(rows, top) for rows in members[:-1])]]
    for row, rows in enumerate(members[1:], 1):
        ink = int(state.colors(rows[:1])[0]) if len(members) <= 9 else None
        sheet.append([heading(rows, side, ink), *(cell(row, column) for column in range(len(members) - 1))])
    outcome = "where the merging stops" if state.at_cut else "so that pair merges next"
    sentences = [f"The minimum is {number(table[least[0], least[1]])}, {outcome}."]
    if new >= 0 and len(members) > 2:
        sentences.append("Gray cells are new.")
    if unit != 1:
        sentences.append(f"Cells are in units of {number(unit)}.")
    sentences.append(_key_to_headings(state, members[:-1], top) or _key_to_headings(state, members[1:], side))
    return Page([Sheet(sheet), note(" ".join(sentences).strip())])
