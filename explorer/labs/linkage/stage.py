"""The points, colored by cluster, with the links of earlier merges and the evidence for this one."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.labs.linkage.evidence import evidence_marks
from explorer.labs.linkage.outlines import outline_marks
from explorer.labs.linkage.state import LinkageState
from explorer.labs.shared.mds_map import mds_notices
from explorer.labs.shared.plots import data_plot, data_points
from explorer.model.frame import LegendEntry, Plot
from explorer.model.marks import Lines, Mark
from explorer.model.words import counted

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
