"""The list of merges, in SciPy's form: row s makes cluster n + s from (lower number, higher number, height, size)."""

from array import array

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.linkage.ties import CLEARLY
from explorer.core.progress import checkpoint


def numbered(pairs: Ints, heights: Floats) -> Floats:
    """The merges made by joining, in turn, the clusters of each of (n − 1, 2) pairs of rows."""
    # Tied heights may differ in their last digits, and that must not look like an inversion.
    level = np.maximum.accumulate(heights)
    heights = np.where(level <= heights * CLEARLY, level, heights)
    count = len(pairs) + 1
    parent = array("q", np.arange(2 * count - 1, dtype=np.int64).tobytes())
    size = array("q", [1]) * (2 * count - 1)
    parts = array("q")
    for block in blocks(count - 1, 4096):
        checkpoint()
        for new, (a, b) in enumerate(zip(*pairs[block].T.tolist(), strict=True), count + block.start):
            # Pointing all that is passed at the new cluster keeps later walks short.
            while (above := parent[a]) != a:
                parent[a], a = new, above
            while (above := parent[b]) != b:
                parent[b], b = new, above
            parent[a] = parent[b] = new
            size[new] = size[a] + size[b]
            parts.append(a)
            parts.append(b)
    first, second = np.asarray(parts).reshape(-1, 2).T
    return np.column_stack([np.minimum(first, second), np.maximum(first, second), heights, np.asarray(size)[count:]])
