"""Tracing the boundaries of regions on a grid: for lines of equal height, and for outlines around clusters."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints

_DIRECTIONS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
# Between two regions that touch, each one's boundary stays this far from the middle of its own cell.
_INSET = 0.2


@dataclass(frozen=True, eq=False)
class Boundaries:
    """A vertex on each side of a cell that faces another region, or none.

    xy: (m, 2), with cell (i, j) at (i, j). following: (m,) the next vertex of its loop. region: (m,) whose it is.
    """

    xy: Floats
    following: Ints
    region: Ints


def boundaries(region: Ints, depth: Floats) -> Boundaries:
    """region: each cell's, or −1, which the grid's outermost cells must be. A vertex lies where `depth` is zero."""
    stride, flat, depth = region.shape[1], region.ravel(), depth.ravel()
    moves = _DIRECTIONS @ np.array([stride, 1])
    inside = np.flatnonzero(flat >= 0)
    which, side = np.nonzero(flat[inside[:, None] + moves] != flat[inside, None])
    cell, along = inside[which], (side + 1) % 4
    # From each side of a cell, the boundary turns around the cell, goes straight on, or turns the other way.
    ahead, beyond = cell + moves[along], cell + moves[along] + moves[side]
    turns = np.where(flat[beyond] != flat[cell], 4 * ahead + side, 4 * beyond + (side - 1) % 4)
    following = (4 * cell + side).searchsorted(np.where(flat[ahead] != flat[cell], 4 * cell + along, turns))
    outside = depth[cell + moves[side]]
    to_zero = depth[cell] / (depth[cell] - np.minimum(outside, -1e-9))
    reach = np.where(outside <= 0, to_zero, _INSET)
    xy = np.column_stack(np.divmod(cell, stride)) + _DIRECTIONS[side] * reach[:, None]
    return Boundaries(xy, following, flat[cell])


def _contour(heights: Floats, level: float) -> Floats:
    depth = np.pad(heights.T - level, 1, constant_values=-1)
    found = boundaries(np.where(depth > 0, 0, -1), depth)
    xy = found.xy - 1
    # The padding closes each loop along the grid's edge, where there is no contour.
    on_grid = ((xy >= 0) & (xy <= np.array(heights.T.shape) - 1)).all(axis=1)
    segments: Floats = np.stack([xy, xy[found.following]], axis=1)
    return segments.compress(on_grid & on_grid[found.following], axis=0)


def contours(heights: Floats, levels: Floats) -> Floats:
    """(m, 2, 2) segments as (column, row) positions, where (rows, columns) heights cross each level."""
    return np.concatenate([_contour(heights, level) for level in levels.tolist()])


def smooth_loops(found: Boundaries) -> dict[int, Floats]:
    """For each region, its loops with their steps rounded off, and a row of NaN after each."""
    xy, preceding = found.xy, found.following.argsort()
    for _ in range(5):
        xy = (xy.take(preceding, axis=0) + xy + xy.take(found.following, axis=0)) / 3
    loops: dict[int, list[int]] = {}
    unvisited = found.following.tolist()
    for start, region in enumerate(found.region.tolist()):
        loop, at = [], start
        while unvisited[at] >= 0:
            loop.append(at)
            unvisited[at], at = -1, unvisited[at]
        if loop:
            thinned = loop[::2] if len(loop) > 24 else loop
            loops.setdefault(region, []).extend([*thinned, start, -1])
    xy = np.vstack([xy, [np.nan, np.nan]])
    return {region: xy[corners] for region, corners in loops.items()}
