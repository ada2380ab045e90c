"""The points, colored by cluster, with the links of earlier merges and the evidence for this one."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.distances import between
from explorer.core.progress import checkpoint
from explorer.labs.linkage.evidence import evidence_marks
from explorer.labs.linkage.outlines import outline_marks
from explorer.labs.linkage.state import LinkageState
from explorer.labs.shared.plots import data_plot, data_points
from explorer.model.frame import LegendEntry, Notice, Plot
from explorer.model.marks import Lines, Mark
from explorer.model.words import counted, number, percent

# Among more points than this, only the latest links are long enough to see.
_MOST_FULLY_LINKED = 3_000
_LATEST_LINKS = 500
_MOST_IN_LEGEND = 100


def _links(state: LinkageState) -> Lines:
    """The spanning tree under single linkage; under the others, a line between the means of each merge's parts."""
    scene, tree, made = state.scene, state.tree, state.clusters.made
    merges = np.arange(0 if len(tree) <= _MOST_FULLY_LINKED else max(0, made - _LATEST_LINKS), made)
    if scene.settings.method == "single":
        ends, opacity = scene.data.plane[scene.record.pairs[merges]], 0.9
    else:
        ends, opacity = state.centroids(tree.parts[merges]), 0.45
    return Lines(ends, state.colors(len(tree) + merges), 1.6 if len(merges) <= 300 else 1, opacity=opacity)


def _legend(state: LinkageState) -> list[LegendEntry]:
    clusters = state.clusters
    grown = np.flatnonzero(clusters.sizes > 1)
    alone = len(clusters) - len(grown)
    entries = [LegendEntry(f"{counted(alone, 'point')} alone", -1)] if alone else []
    if len(grown) > _MOST_IN_LEGEND:
        return [*entries, LegendEntry(f"{len(grown):,} clusters of two or more", 0)]
    numbers = state.tree.number_at(clusters.edges[grown])
    order = np.argsort(numbers) if len(grown) <= 4 else np.lexsort((numbers, -clusters.sizes[grown]))
    # Numbers would only distract until the cut, where they name the clusters of the result.
    named = [
        LegendEntry(
            (f"{label + 1:,}: " if state.at_cut else "") + counted(clusters.sizes[run], "point"),
            int(state.run_colors[run]),
        )
        for run, label in zip(grown[order], numbers[order], strict=True)
    ]
    return named + entries if len(grown) <= 4 else entries + named


def layout_errors(distances: Floats, plane: Floats) -> tuple[float, int, int, float]:
    """How far a picture is from the distances: the relative root-mean-square error, the worst pair and its length."""
    unit = distances.max() or 1.0
    scaled, worst = plane / unit, (0.0, 0, 0)
    squared_errors = squared_distances = 0.0
    for rows in blocks(len(plane), 16):
        checkpoint()
        true = distances[rows] / unit
        errors = np.abs(between(scaled[rows], scaled) - true)
        squared_errors += np.vdot(errors, errors)
        squared_distances += np.vdot(true, true)
        row, column = divmod(int(errors.argmax()), len(plane))
        if errors[row, column] > worst[0]:
            worst = errors[row, column], rows.start + row, column
    _, first, second = worst
    stress = float(np.sqrt(squared_errors / (squared_distances or 1)))
    return stress, first, second, float(np.hypot(*(plane[first] - plane[second])))


def _faithfulness(state: LinkageState) -> list[Notice]:
    data = state.scene.data
    if not (matrix := data.matrix):
        return []
    if matrix.layout[1]:
        return [Notice("This MDS map (multidimensional scaling) shows every distance exactly.")]
    errors = state.scene.later("layout errors", lambda: layout_errors(matrix.values, data.plane))
    if errors is None:
        return []
    stress, first, second, drawn = errors
    worst = f"{state.name(first)} to {state.name(second)} is {number(matrix.values[first, second])}"
    return [Notice(f"MDS map, off by {percent(stress, 2)}. At worst, {worst} but drawn as {number(drawn)}.")]


def stage(state: LinkageState, pair: Ints | None) -> Plot:
    """pair: the rows that decided this step's merge."""
    data, settings = state.scene.data, state.scene.settings
    marks: list[Mark] = outline_marks(state) if settings.outlines else []
    if settings.links:
        marks.append(_links(state))
    marks.append(data_points(data, state.colors))
    if state.merge is not None:
        marks += evidence_marks(state, state.merge, pair)
    plot = data_plot(data, marks, _legend(state))
    return replace(plot, notices=[*plot.notices, *_faithfulness(state)])
