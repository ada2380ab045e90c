"""The HDBSCAN lab's stage and chart."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.labs.hdbscan.outlines import Outline
from explorer.labs.hdbscan.state import HdbscanScene, labels_of, phase_of, reach_of
from explorer.labs.shared.neighborhoods import (
    circles,
    density_legend,
    has_circles,
    k_distance_plot,
    neighborhood,
    noise_marks,
    rim_label,
)
from explorer.labs.shared.plots import data_plot, data_points
from explorer.model.frame import Axis, Notice, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Ink, Labels, Lines, Mark, Markers, Path, Rule
from explorer.model.words import counted, number

LEVEL = ("level",)
_MOST_CIRCLES = 500
_MOST_LINKS = 5_000
_LONGEST_NAMED = 3


def _core_circle(scene: HdbscanScene, row: int, ink: Ink, tip: str = "") -> list[Mark]:
    neighbors = scene.record.neighbors
    site = neighbors.sites.of_row[row]
    radius = float(neighbors.core_distance[site])
    inside = neighbors.sites.first_row[neighbors.nearest[site, neighbors.distances[site] <= radius]]
    # The list of its neighbors may end before the circle does.
    is_complete = neighbors.min_points <= neighbors.nearest.shape[1]
    marks = neighborhood(scene.data, row, inside if is_complete else inside[:0], radius, ink, tip)
    return [*marks, rim_label(scene.data, row, radius, f"core distance {number(radius, 2)}", ink)]


def _all_circles(scene: HdbscanScene) -> list[Mark]:
    neighbors = scene.record.neighbors
    if not has_circles(scene.data) or len(neighbors.sites) > _MOST_CIRCLES:
        return []
    outlines = circles(scene.data.plane[neighbors.sites.first_row], neighbors.core_distance)
    return [Path(outlines, "accent", 1, opacity=0.22, name="core distances")]


def _edge_ends(scene: HdbscanScene, edges: Ints) -> tuple[Ints, Floats]:
    rows = scene.record.neighbors.sites.first_row[scene.record.fit.tree.edges[edges]]
    return rows, scene.data.plane[rows]


def _links(scene: HdbscanScene, labels: Ints) -> list[Mark]:
    """The tree, or what is left of it in the clusters. Of a large one, only its longest edges."""
    lengths = scene.record.fit.tree.lengths
    rows, ends = _edge_ends(scene, np.arange(len(lengths))[-_MOST_LINKS:])
    if phase_of(scene) == "tree":
        return [Lines(ends, "accent", 1.5 if len(ends) <= _MOST_CIRCLES else 1, grows=True, name="tree")]
    if len(lengths) > _MOST_LINKS:
        return []
    first, second = labels[rows].T
    kept = (first == second) & (first >= 0)
    marks: list[Mark] = [Lines(ends[kept], first[kept], opacity=0.7)]
    if phase_of(scene) == "sweep":
        marks.append(Lines(ends[lengths > reach_of(scene)], "muted", dashed=True, opacity=0.4))
    return marks


def _longest_edges(scene: HdbscanScene) -> list[Mark]:
    """The lengths of those whose cut first splits a cluster."""
    tree, condensed = scene.record.fit.tree, scene.record.fit.condensed
    edges = tree.parents[condensed.node[1::2][:_LONGEST_NAMED]] - len(tree.edges) - 1
    ends, texts = _edge_ends(scene, edges)[1], [number(length, 2) for length in tree.lengths[edges]]
    return [Lines(ends, "warn", 3), Labels(ends.mean(axis=1), texts, "warn", "right", bold=True, backed=True)]


def stage(scene: HdbscanScene) -> Plot:
    data, phase, labels = scene.data, phase_of(scene), labels_of(scene)
    marks = _all_circles(scene) if phase == "core" else _links(scene, labels)
    marks.append(data_points(data, labels.__getitem__))
    shows_noise = phase in ("sweep", "select")
    if phase == "tree":
        marks += _longest_edges(scene)
    if shows_noise:
        marks += noise_marks(data, labels)
    if phase == "core":
        sparse, dense = scene.record.examples
        marks += _core_circle(scene, dense, "accent") if dense != sparse and not scene.selection else []
        marks += _core_circle(scene, (sparse, *scene.selection)[-1], "warn", "Drag to change minPts")
    elif scene.selection:
        marks += _core_circle(scene, scene.selection[-1], "accent")
    return data_plot(data, marks, density_legend(labels, with_noise=shows_noise))


def _branch(scene: HdbscanScene, outline: Outline) -> Path:
    run = scene.record
    ink: Ink = int(run.inks[outline.branch])
    match phase_of(scene):
        case "sweep":
            is_lit = outline.bottom < 1 / reach_of(scene) <= outline.top
        case "stability":
            is_lit = not run.fit.condensed.children(outline.branch)
        case _:
            is_lit = outline.branch in run.fit.clusters
    return Path(outline.corners, ink, 1.5, 0.65) if is_lit else Path(outline.corners, "muted", 1, 0.2)


def _stabilities(scene: HdbscanScene) -> Labels:
    """The selected branches come first, so that no other label displaces theirs."""
    fit = scene.record.fit
    outlines = sorted(scene.record.outlines[1:], key=lambda outline: outline.branch not in fit.clusters)
    spots = np.array([(outline.middle, (outline.bottom + outline.top) / 2) for outline in outlines]).reshape(-1, 2)
    return Labels(spots, [number(fit.stability[outline.branch], 3) for outline in outlines], backed=True)


def _condensed_tree(scene: HdbscanScene) -> Plot:
    run, outlines = scene.record, scene.record.outlines
    condensed, site_of = run.fit.condensed, run.neighbors.sites.of_row
    middles = {outline.branch: outline.middle for outline in outlines}
    joints = np.array([[(each.parent_middle, each.bottom), (each.middle, each.bottom)] for each in outlines])
    marks: list[Mark] = [Lines(joints), *(_branch(scene, outline) for outline in outlines)]
    if phase_of(scene) == "sweep":
        reach = reach_of(scene)
        marks.append(Rule("y", 1 / reach, f"ε = {number(reach, 3)}", key=LEVEL, name="level"))
    else:
        marks.append(_stabilities(scene))

    def light(rows: Ints) -> list[Mark]:
        """Where each point falls out of the tree."""
        sites = [site for site in site_of[rows[:50]] if condensed.branch_of[site] in middles]
        spots = [(middles[condensed.branch_of[site]], 1 / condensed.leaves_at[site]) for site in sites]
        return [Markers(np.reshape(spots, (-1, 2)), "text", radius=4)]

    def rows_at(position: Floats, window: Window) -> Ints:
        level = [outline for outline in outlines if outline.bottom < position[1] <= outline.top]
        if not level:
            return np.zeros(0, dtype=np.intp)
        nearest = min(level, key=lambda outline: abs(outline.middle - position[0]))
        return np.flatnonzero(condensed.at(1 / position[1])[site_of] == nearest.branch)

    around = Bounds.around(np.vstack([outline.corners for outline in outlines]), 0.04)
    left_out = len(condensed) - len(outlines)
    return Plot(
        marks,
        around._replace(bottom=0),
        Axis("width: points in the cluster", ()),
        Axis("λ = 1/ε"),
        "Condensed tree" if phase_of(scene) == "sweep" else "Condensed tree: area is stability",
        footnotes=[Notice(f"{counted(left_out, 'smaller branch', 'smaller branches')} not drawn.")] if left_out else [],
        rows_at=rows_at,
        light=light,
    )


def chart(scene: HdbscanScene) -> Plot:
    if phase_of(scene) in ("core", "tree"):
        return k_distance_plot(scene.record.core_distances, scene.record.neighbors.min_points, "core distance")
    return _condensed_tree(scene)
