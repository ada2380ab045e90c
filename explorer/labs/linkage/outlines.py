"""The soft outlines around the clusters of one step."""

import numpy as np

from explorer.core.outlines import MOST_BRIDGED, UNOUTLINED, outlines, skeleton_of
from explorer.labs.linkage.state import LinkageState
from explorer.model.geometry import Window
from explorer.model.marks import Adaptive, Mark, Path

# Among more clusters than this, outlines are only noise.
_MOST_OUTLINED = 90
_MOST_OUTLINED_UNBRIDGED = 24


def outline_marks(state: LinkageState) -> list[Mark]:
    plane, clusters = state.scene.data.plane, state.clusters
    skeleton = state.scene.later("outlines", lambda: skeleton_of(plane))
    most = _MOST_OUTLINED if len(plane) <= MOST_BRIDGED else _MOST_OUTLINED_UNBRIDGED
    if skeleton is None or not 0 < np.count_nonzero(clusters.sizes > 1) <= most:
        return []
    runs = clusters.runs_at(state.tree.start[skeleton.rows])
    cluster, points = np.where(clusters.sizes[runs] > 1, runs, UNOUTLINED), plane[skeleton.rows]

    def build(window: Window) -> list[Mark]:
        corner, spacing = np.array(window.bounds[:2]), (skeleton.spacing / window.pixel).max()
        pixels = (points - corner) / window.pixel
        loops = outlines(pixels, cluster, skeleton.edges, spacing, (window.width, window.height))
        inks = state.run_colors(np.array(list(loops), dtype=np.intp)).tolist()
        return [
            Path(corner + xy * window.pixel, ink, 1, fill=0.2, opacity=0.6)
            for ink, xy in zip(inks, loops.values(), strict=True)
        ]

    return [Adaptive(build)]
