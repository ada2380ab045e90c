"""How many distances two routes to a tree compare: looking at every pair each time, and growing a spanning tree."""

import numpy as np

from explorer.core.arrays import evenly_spaced
from explorer.core.linkage.plain import plain_looks, prim_looks
from explorer.labs.linkage.state import LinkageState
from explorer.model.frame import Axis, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Mark, Markers, Path
from explorer.model.prose import Cell, Row, Sheet, note
from explorer.model.words import number

_ROUTES = (("Naive search, O(n³)", plain_looks, 1), ("Spanning tree, O(n²)", prim_looks, 0))


def _count(looks: int) -> str:
    return f"{looks:,}" if looks < 10**7 else number(looks, 3)


def cost_chart(state: LinkageState) -> Split:
    count, made = len(state.tree), state.grown
    steps = evenly_spaced(made + 1, 80).tolist()
    marks: list[Mark] = []
    rows: list[Row] = [["Comparisons", "so far", "in all"]]
    for title, looks, ink in _ROUTES:
        curve = np.array([(step, looks(count, step)) for step in steps], dtype=float)
        marks += [Path(curve, ink, name=title), Markers(curve[-1:], ink, name=f"{title} now")]
        rows.append([Cell(title, ink), Cell(_count(looks(count, made)), bold=True), _count(looks(count, count - 1))])
    plain, quick = (looks(count, count - 1) for _, looks, _ in _ROUTES)
    tree = "this same dendrogram" if state.scene.settings.method == "single" else "only the single-linkage dendrogram"
    times = number(plain / quick if quick else 1, 3)
    comparison = (
        f"The naive search compares every pair before each merge. That costs {times} times as much as Prim's "
        f"minimum spanning tree, which gives {tree}."
    )
    bounds = Bounds(0, -0.03 * plain, 1.04 * count, 1.08 * plain or 1)
    legend = [LegendEntry(title.split(",")[0], ink, "line") for title, _, ink in _ROUTES]
    chart = Plot(marks, bounds, Axis("merges", whole=True), Axis(whole=True), legend=legend)
    return Split("column", [Page([Sheet(rows), note(comparison)]), chart], [0, 1])
