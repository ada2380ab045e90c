"""The points, colored by cluster, with the links of earlier merges and the evidence for this one."""

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.labs.linkage.evidence import evidence_marks
from explorer.labs.linkage.outlines import outline_marks
from explorer.labs.linkage.state import LinkageState
from explorer.labs.shared.mds_map import mds_notices
from explorer.labs.shared.plots import data_plot, data_points
from explorer.model.frame import LegendEntry, Plot
from explorer.model.marks import Lines, Mark
from explorer.model.words import counted, listed

# Among more points than this, only the latest links are long enough to see.
_MOST_FULLY_LINKED = 3_000
_LATEST_LINKS = 500
_FEW, _MOST_IN_LEGEND = 4, 100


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
    is_listed = clusters.sizes > 1
    # Numbers would only distract until the cut, where they name the clusters of the result, lone points too.
    if state.at_cut and np.count_nonzero(~is_listed) <= _FEW:
        is_listed[:] = True
    runs = np.flatnonzero(is_listed)
    entries = [] if is_listed.all() else [LegendEntry(_lone_points(state, ~is_listed), -1)]
    if len(runs) > _MOST_IN_LEGEND:
        return [*entries, LegendEntry(f"{counted(len(runs), 'cluster')}{' of two or more' if entries else ''}", 0)]
    numbers, are_few = state.tree.number_at(clusters.edges[runs]), np.count_nonzero(clusters.sizes > 1) <= _FEW
    order = np.argsort(numbers) if are_few else np.lexsort((numbers, -clusters.sizes[runs]))
    named = [
        LegendEntry((f"{label + 1:,}: " if state.at_cut else "") + counted(clusters.sizes[run], "point"), ink)
        for run, label, ink in zip(runs[order], numbers[order], state.run_colors(runs[order]).tolist(), strict=True)
    ]
    return named + entries if are_few else entries + named


def _lone_points(state: LinkageState, is_alone: Bools) -> str:
    count = int(np.count_nonzero(is_alone))
    words = f"{counted(count, 'point')} alone"
    if not state.at_cut or count > _MOST_IN_LEGEND:
        return words
    numbers = np.sort(state.tree.number_at(state.clusters.edges[:-1][is_alone])) + 1
    return f"{words} (clusters {listed([f'{number:,}' for number in numbers], _FEW)})"


def stage(state: LinkageState, pair: Ints | None) -> Plot:
    """pair: the rows that decided this step's merge."""
    data, settings = state.scene.data, state.scene.settings
    marks: list[Mark] = outline_marks(state) if settings.outlines else []
    if settings.links:
        marks.append(_links(state))
    marks.append(data_points(data, state.colors))
    if state.merge is not None:
        marks += evidence_marks(state, state.merge, pair)
    return data_plot(data, marks, _legend(state), mds_notices(state.scene))
