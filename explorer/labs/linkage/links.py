"""The strokes of a dendrogram, as (place, height) pairs. A link is a bar with a leg down to each of its two parts."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.tree import MergeTree

# A link with a narrower bar than this many pixels is drawn only as a stroke down to the leaves.
_NARROWEST = 1.5
_FEW_LINKS = 300


def link_strokes(tree: MergeTree, merges: Ints) -> Floats:
    """(m, 4, 2, 2) for each merge its two legs from below, and the two halves of its bar from the outside in."""
    parts, node = tree.parts[merges], len(tree) + merges
    feet = np.stack([tree.x[parts], tree.height[parts]], axis=-1)
    top = np.stack([tree.x[node], tree.height[node]], axis=-1)[:, None].repeat(2, axis=1)
    shoulders = np.stack([feet[..., 0], top[..., 1]], axis=-1)
    return np.concatenate([np.stack([feet, shoulders], axis=2), np.stack([shoulders, top], axis=2)], axis=1)


class Links:
    """Finds the links worth drawing in a view, in time that hardly depends on the size of the tree."""

    def __init__(self, tree: MergeTree) -> None:
        self.tree = tree
        left, right = tree.x[tree.parts].T
        self._by_width = np.argsort(right - left)
        self._left, self._right = left[self._by_width], right[self._by_width]
        self._widths = self._right - self._left
        self._gap_widths = (right - left)[tree.closer].astype(np.float32)
        self._closer = tree.closer.astype(np.int32)

    def wide(self, left: float, right: float, narrowest: float) -> Ints:
        """The merges with a bar at least this wide that reaches into left…right."""
        first = self._widths.searchsorted(narrowest)
        return self._by_width[first:].compress((self._right[first:] >= left) & (self._left[first:] <= right))

    def top_for(self, left: float, right: float) -> float:
        """The height of the highest link whose whole bar is in view, leaving out those too narrow to see."""
        tree = self.tree
        for narrowest in ((right - left) / 200, 0):
            merges = self.wide(left, right, narrowest)
            ends = tree.x[tree.parts[merges]]
            whole = merges[(ends[:, 0] >= left) & (ends[:, 1] <= right)]
            if top := max(self._tallest_hair(left, right, narrowest), float(tree.heights[whole].max(initial=0))):
                return top
        return float(tree.height.max())

    def _gaps(self, left: float, right: float) -> slice:
        return slice(*np.clip([np.floor(left), np.ceil(right)], 0, len(self._closer)).astype(int))

    def _tallest_hair(self, left: float, right: float, narrowest: float) -> float:
        gaps = self._gaps(left, right)
        merge = (self._closer[gaps] + 1) * (self._gap_widths[gaps] < narrowest)
        return float(self.tree.heights[merge.max() - 1]) if merge.any() else 0.0

    def strokes(self, made: range, left: float, right: float, pixel: float) -> tuple[Floats, Ints]:
        """(m, 2, 2) strokes for the merges in `made` that show in left…right, and the merge of each."""
        tree = self.tree
        narrowest = _NARROWEST * pixel if len(tree) > _FEW_LINKS else 0
        wide = self.wide(left, right, narrowest)
        wide = wide[(wide >= made.start) & (wide < made.stop)]
        strokes, gaps = link_strokes(tree, wide), self._gaps(left, right)
        if narrowest <= 1 or gaps.start == gaps.stop:
            return strokes.reshape(-1, 2, 2), wide.repeat(4)
        # Of the narrow links in each column of pixels, the last covers the rest.
        closer = self._closer[gaps]
        narrow = (closer + 1) * ((self._gap_widths[gaps] < narrowest) & (closer >= made.start) & (closer < made.stop))
        last = np.maximum.reduceat(narrow, np.arange(0, len(narrow), max(1, pixel)).astype(np.intp)) - 1
        last = last[last >= 0]
        hairs = np.zeros((len(last), 2, 2))
        hairs[:, :, 0], hairs[:, 1, 1] = tree.x[len(tree) + last, None], tree.heights[last]
        return np.concatenate([strokes.reshape(-1, 2, 2), hairs]), np.concatenate([wide.repeat(4), last])
