"""A k-d tree without pointers: once the points are in its order, node j of level s holds those from j·2ˢ on."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint


def box_order(points: Floats) -> Ints:
    """An order of the points in which each node's halves lie on either side of its widest axis."""
    count = len(points)
    order, columns = np.arange(count), np.ascontiguousarray(points.T)
    for level in range((count - 1).bit_length(), 2, -1):
        checkpoint()
        size = 1 << level
        # NaN fills the last node, and sorts to its end.
        nodes = np.pad(columns, ((0, 0), (0, -count % size)), constant_values=np.nan).reshape(len(columns), -1, size)
        starts = np.arange(0, count, size)
        widths = np.maximum.reduceat(columns, starts, axis=1) - np.minimum.reduceat(columns, starts, axis=1)
        along = nodes[widths.argmax(axis=0), np.arange(len(starts))]
        moves = (along.argpartition(size // 2, axis=1) + starts[:, None]).ravel()
        moves = moves[moves < count]
        order, columns = order[moves], columns.take(moves, axis=1)
    return order


def by_level(values: NDArray[Any], combine: Callable[[Any, Any], Any]) -> list[NDArray[Any]]:
    """For each level from the points up, every node's summary of the (…, n) values."""
    levels = [values]
    while (below := levels[-1]).shape[-1] > 1:
        if below.shape[-1] % 2:
            below = np.concatenate([below, below[..., -1:]], axis=-1)
        levels.append(combine(below[..., ::2], below[..., 1::2]))
    return levels
