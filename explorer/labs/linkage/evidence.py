"""What decided a merge: the closest pair, the farthest, the median pair, all pairs, or the centroids."""

import numpy as np

from explorer.core.arrays import Ints, blocks
from explorer.core.linkage.points import NEED_CENTROIDS
from explorer.core.progress import checkpoint
from explorer.labs.linkage.state import LinkageState
from explorer.model.marks import Labels, Lines, Mark, Markers, Side
from explorer.model.words import number

MOST_PAIRS_DRAWN = 150
_PAIRS_AT_ONCE = 32_768


def deciding_pair(state: LinkageState, merge: int) -> Ints | None:
    """The two rows whose distance is the merge's height, if the method has such a pair and it has been found."""
    scene, tree = state.scene, state.tree
    settings = scene.settings
    if settings.method == "single":
        pair: Ints = scene.record.pairs[merge]
        return pair
    if settings.method not in ("complete", "median"):
        return None
    first, second = (np.sort(tree.rows(node)) for node in tree.parts[merge])

    def find() -> Ints:
        misses = []
        for block in blocks(len(first), 1 + _PAIRS_AT_ONCE // len(second)):
            checkpoint(block.start / len(first))
            miss = np.abs(scene.record.space.between(first[block], second) - tree.heights[merge])
            i, j = np.unravel_index(miss.argmin(), miss.shape)
            misses.append((miss[i, j], first[block][i], second[j]))
        return np.sort(min(misses)[1:])

    key = "pair", settings.method, settings.metric, settings.transform, merge
    return scene.now_or_later(key, find, is_quick=len(first) * len(second) <= _PAIRS_AT_ONCE)


def _all_pairs(state: LinkageState, merge: int) -> Lines:
    first, second = map(state.tree.rows, state.tree.parts[merge])
    total = len(first) * len(second)
    chosen = np.random.default_rng(0).choice(total, min(total, MOST_PAIRS_DRAWN), replace=False)
    rows = np.column_stack([first[chosen // len(second)], second[chosen % len(second)]])
    opacity = float(np.interp(len(rows), (1, 12, MOST_PAIRS_DRAWN), (0.8, 0.45, 0.16)))
    return Lines(state.scene.data.plane[rows], "text", grows=True, name="pairs", opacity=opacity)


def evidence_marks(state: LinkageState, merge: int, pair: Ints | None) -> list[Mark]:
    method = state.scene.settings.method
    marks: list[Mark] = [_all_pairs(state, merge)] if method in ("average", "median") else []
    ends = state.centroids(state.tree.parts[merge]) if pair is None else state.scene.data.plane[pair]
    if pair is not None or method in NEED_CENTROIDS:
        marks.append(Lines(ends[None], "text", 2.4, grows=True, name="deciding"))
        name = f"ends {merge}"
        if pair is None:
            marks.append(Markers(ends, "text", "cross", 5.5, name=name))
        else:
            radius = 12 if len(state.tree) <= 30 else 8
            marks.append(Markers(ends, "text", radius=radius, hollow=True, name=name))
    elif method != "average":
        return marks
    kind = {"average": "mean ", "ward": "Ward "}.get(method, "") if state.tree.merges[merge, 3] > 2 else ""
    text = kind + number(state.tree.heights[merge])
    # Beside a steep line, and under the whole of a shallow one, so that neither end is covered.
    (x, y), (width, height) = ends.mean(axis=0), np.ptp(ends, axis=0)
    side: Side = "right" if height > width else "below"
    spot = np.array([[x, y if height > width else y - height / 2]])
    return [*marks, Labels(spot, [text], "text", side, 14, bold=True, backed=True, name=f"height {merge}")]
