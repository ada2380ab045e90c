"""Single linkage by Prim's algorithm: its merges are the edges of the minimum spanning tree, in order."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, Ints
from explorer.core.linkage.ties import rounded
from explorer.core.progress import checkpoint


def prim(items: NDArray[Any], measure: Callable[[Any, NDArray[Any]], Floats]) -> tuple[Ints, Floats]:
    """The tree's (n − 1, 2) edges, lower row first, and their lengths. measure: from one item to each of several."""
    count = len(items)
    edges, lengths = np.empty((count - 1, 2), dtype=np.intp), np.empty(count - 1)
    # The first `left` places hold the points outside the tree, each with its best edge into the tree.
    items, rows, source = items.copy(order="F"), np.arange(count), np.zeros(count, dtype=np.intp)
    least, exact = np.full(count, np.inf), np.zeros(count)
    place = 0
    for left in range(count - 1, 0, -1):
        checkpoint(1 - (left / count) ** 2)
        newest, item = rows[place], items[place].copy()
        for column in (items, rows, source, least, exact):
            column[place] = column[left]
        reach = measure(item, items[:left])
        tied = rounded(reach)
        rivals = np.flatnonzero(tied <= least[:left])
        won = rivals[(tied[rivals] < least[rivals]) | (newest < source[rivals])]
        source[won], least[won], exact[won] = newest, tied[won], reach[won]
        best = np.flatnonzero(least[:left] == least[:left].min())
        low, high = np.minimum(rows[best], source[best]), np.maximum(rows[best], source[best])
        first = (low * count + high).argmin()
        place = best[first]
        edges[left - 1], lengths[left - 1] = (low[first], high[first]), exact[place]
    return edges, lengths


def in_order(edges: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    order = np.lexsort((edges[:, 0] * (len(edges) + 1) + edges[:, 1], rounded(lengths)))
    return edges[order], lengths[order]


def prim_looks(count: int, made: int) -> int:
    """How many distances Prim's algorithm has looked at once it has `made` edges."""
    return made * (2 * count - made - 1) // 2
