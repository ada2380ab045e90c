"""The steps that check the four properties of a metric, and draw a witness when one fails."""

import numpy as np

from explorer.core.distances import ALL_METRIC_TITLES
from explorer.core.metric_properties import CAN_FAIL, MOST_EXACT, PROPERTIES
from explorer.labs.distances.measures import PROJECTION, origin_marks, tag
from explorer.labs.distances.probes import Group, detour_of, of_rows, pair_of
from explorer.labs.distances.stage import origin_of, stage_plot, whole_matrix
from explorer.labs.distances.state import DistancesScene
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.labs.shared.plots import data_points
from explorer.model.frame import Frame, LegendEntry, Page, Plot, Split
from explorer.model.marks import Ink, Lines, Mark, Path
from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.model.words import counted, listed, number, told_apart

_RULES = {
    "positive": ("Non-negativity", "d(x,y) ≥ 0"),
    "symmetric": ("Symmetry", "d(x,y) = d(y,x)"),
    "identity": ("Identity", "d(x,y) = 0 ⇔ x = y"),
    "triangle": ("Triangle inequality", "d(x,z) ≤ d(x,y) + d(y,z)"),
}
_NOUNS = dict(zip(PROPERTIES, ("non-negativity", "symmetry", "identity", "the triangle inequality"), strict=True))
# The cells of a group's own distances that each property reads; the first is the one on trial.
_CELLS = {
    "positive": [(0, 1)],
    "symmetric": [(0, 1), (1, 0)],
    "identity": [(0, 1)],
    "triangle": [(0, 2), (0, 1), (1, 2)],
}


def _is_theorem(scene: DistancesScene, name: str) -> bool:
    return not scene.data.matrix and name not in CAN_FAIL.get(scene.settings.metric, ())


def _failure(name: str, group: Group) -> str:
    distances, (first, *stops, last) = group.distances, group.names
    if name == "triangle":
        direct, detour = told_apart(distances[0, 2], distances[0, 1] + distances[1, 2])
        legs = f"{number(distances[0, 1])} + {number(distances[1, 2])}"
        return f"From {first} to {last} is {direct}, but the detour by {stops[0]} is only {legs} = {detour}."
    there, back = told_apart(distances[0, 1], distances[1, 0])
    if name == "positive":
        return f"The distance from {first} to {last} is {there}, which is below zero."
    if name == "symmetric":
        return f"From {first} to {last} is {there}, but the way back is {back}."
    if group.rows[0] == group.rows[1]:
        return f"The distance from {first} to itself is {there}, not 0."
    return f"{first} and {last} are different, yet the distance between them is 0."


def _success(scene: DistancesScene, name: str) -> str:
    count, sampled = len(scene.data), scene.record.verdicts[name].sampled
    among = f"a sample of {MOST_EXACT} from {count:,} points" if sampled else f"the {counted(count, 'point')}"
    found = {
        "positive": f"No distance among {among} is negative",
        "symmetric": f"Among {among}, each distance is the same in both directions",
        "identity": f"Among {among}, only equal points are at distance 0",
        "triangle": f"Among {among}, no detour through a third point is shorter than the direct distance",
    }[name]
    if _is_theorem(scene, name):
        return f"{found}. The formula guarantees it for any points."
    return f"{found}." if scene.data.matrix else f"{found}. Other points can break it."


def finding(scene: DistancesScene, name: str) -> str:
    title, witness = _RULES[name][0], scene.record.verdicts[name].witness
    return (
        f"{title} fails · {_failure(name, of_rows(scene, witness))}"
        if witness
        else f"{title} · {_success(scene, name)}"
    )


def conclusion(scene: DistancesScene) -> str:
    verdicts = scene.record.verdicts
    subject = "This matrix" if scene.data.matrix else f"{ALL_METRIC_TITLES[scene.settings.metric]} distance"
    if failed := [_NOUNS[name] for name in PROPERTIES if verdicts[name].witness]:
        return f"{subject} is not a metric: it breaks {listed(failed)}."
    if not all(_is_theorem(scene, name) for name in PROPERTIES) and not scene.data.matrix:
        return f"{subject} passes here, but is not a metric in general."
    if scene.data.matrix and verdicts["triangle"].sampled:
        return f"{subject} may be a metric: its triangles were only sampled."
    return f"{subject} is a metric."


def _checklist(scene: DistancesScene, current: str) -> Page:
    rows: list[Row] = [["Property", "", "here"]]
    for name, (title, rule) in _RULES.items():
        verdict, key = scene.record.verdicts.get(name), ("step", name)
        if verdict is None:
            outcome = Cell("…", "muted")
        elif verdict.witness:
            outcome = Cell("fails", "bad", True, key=key, rows=verdict.witness)
        elif verdict.sampled and not _is_theorem(scene, name):
            outcome = Cell("not found", "warn", True, key=key, tip="No failure in the sample, which proves nothing")
        else:
            outcome = Cell("holds", "good", True, key=key)
        label = Cell(title, bold=name == current, tint="accent" if name == current else None, key=key)
        rows.append([label, Cell(rule, "muted", key=key), outcome])
    complete = len(scene.record.verdicts) == len(PROPERTIES)
    return Page([Sheet(rows, "llr"), Text(conclusion(scene) if complete else "Checking…", bold=complete)])


def _marks(scene: DistancesScene, name: str, group: Group, colors: list[Ink]) -> list[Mark]:
    lines: list[Mark] = []
    tags: list[Mark] = []
    if scene.settings.metric == "cosine" and not scene.data.matrix:
        rays = np.stack(np.broadcast_arrays(origin_of(scene.data), group.plane), axis=1)
        lines += [Lines(rays, "muted", dashed=True), *origin_marks(scene.data)]
    for (start, end), ink in zip(_CELLS[name], colors, strict=True):
        first, second, text = group.plane[start], group.plane[end], number(group.distances[start, end])
        way, along = second - first, np.linspace(0, 1, 25)[:, None]
        # Ways that would lie on top of one another bow apart.
        overlaps = name == "symmetric" or (ink == colors[0] and name == "triangle" and _in_line(group))
        bow = 0.5 if overlaps else 0
        path = first + along * way + bow * along * (1 - along) * np.array([-way[1], way[0]])
        lines.append(Path(path, ink, 3 if (start, end) == _CELLS[name][0] else 2, name=f"way {start} {end}"))
        tags.append(tag(path[12], text, ink))
    return [*lines, *group.marks("bad" if colors[0] == "bad" else "text"), *tags]


def _in_line(group: Group) -> bool:
    first, second = group.plane[1:] - group.plane[0]
    return bool(abs(first[0] * second[1] - first[1] * second[0]) <= 0.1 * second @ second)


def _table(scene: DistancesScene, name: str, group: Group, colors: list[Ink]) -> Plot:
    """All the distances if they can be shown, and otherwise those among the points on trial."""
    cells = [(start, end, ink) for (start, end), ink in zip(_CELLS[name], colors, strict=True)]
    if scene.record.matrix is not None:
        rows = [row for row in group.rows if row is not None]
        outlined = [(rows[start], rows[end], ink) for start, end, ink in cells if len(rows) == len(group.rows)]
        return whole_matrix(scene, scene.record.matrix, outlined).plot("Distances, from row to column")
    return MatrixPicture(group.distances, group.names, outlined=cells).plot(f"Distances among {listed(group.names)}")


def property_step(scene: DistancesScene) -> Frame:
    data, name = scene.data, scene.record.steps[scene.step]
    witness = scene.record.verdicts[name].witness
    by_handles = detour_of if name == "triangle" else pair_of
    group = of_rows(scene, witness) if witness else by_handles(scene)
    distances, checklist = group.distances, _checklist(scene, name)
    if np.isnan(distances).any():
        return Frame(stage_plot(scene, [data_points(data), *group.marks()]), finding(scene, name), chart=checklist)
    broken = witness or (name == "triangle" and distances[0, 2] > (1 + 1e-9) * (distances[0, 1] + distances[1, 2]))
    colors: list[Ink] = ["bad" if broken else "good"]
    colors += ["accent"] * (len(_CELLS[name]) - 1)
    legend = []
    if name == "symmetric":
        legend = [LegendEntry(f"{group.names[i]} to {group.names[1 - i]}", colors[i], "line") for i in (0, 1)]
    if name == "triangle":
        direct, detour = told_apart(distances[0, 2], distances[0, 1] + distances[1, 2])
        legend = [
            LegendEntry(f"Direct: {direct}", colors[0], "line"),
            LegendEntry(f"Detour: {detour}", colors[1], "line"),
        ]
    plot = stage_plot(scene, [data_points(data), *_marks(scene, name, group, colors)], legend, PROJECTION)
    chart = Split("column", [checklist, _table(scene, name, group, colors)], [0, 1])
    return Frame(plot, finding(scene, name), chart=chart)
