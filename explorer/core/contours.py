"""Lines of equal height on a grid, by marching squares."""

import numpy as np

from explorer.core.arrays import Floats, ranges

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def contours(heights: Floats, levels: Floats) -> Floats:
    """(m, 2, 2) segments as (column, row) positions, where (rows, columns) heights cross each rising level."""
    bands = levels.searchsorted(heights)
    around = np.stack([bands[:-1, :-1], bands[:-1, 1:], bands[1:, 1:], bands[1:, :-1]])
    lowest, crossed = around.min(axis=0).ravel(), np.ptp(around, axis=0).ravel()
    # One entry for each square and each level that passes through it.
    squares = np.arange(len(crossed)).repeat(crossed)
    level = levels[ranges(lowest, crossed)]
    rows, columns = np.divmod(squares, heights.shape[1] - 1)
    corners = np.column_stack([columns, rows])[:, None] + _CORNERS
    above = heights[corners[..., 1], corners[..., 0]] - level[:, None]
    # A level crosses two or four of a square's sides, so consecutive crossings pair up.
    entry, side = np.nonzero((above > 0) != np.roll(above > 0, -1, axis=1))
    following = (side + 1) % 4
    share = above[entry, side] / (above[entry, side] - above[entry, following])
    crossings: Floats = corners[entry, side] + share[:, None] * (_CORNERS[following] - _CORNERS[side])
    return crossings.reshape(-1, 2, 2)
