"""Soft outlines that follow each cluster's own points, so that a ring keeps its hole and a chain its bends.

Each cell of a grid over the view belongs to the cluster of the nearest point, if that is near enough. The outline runs
around those cells, so it never takes in a point of another cluster.
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from explorer.core.arrays import Floats, Ints, ranges
from explorer.core.contours import boundaries, smooth_loops

MOST_BRIDGED = 3_000
UNOUTLINED, _EMPTY = -1, -2
_MOST_CELLS = 18_000
_MOST_SEEDS = 20_000
_THINNING_CELLS = 200
# Gaps narrower than this many times the outline's margin are filled in.
_CLOSING = 2.5


@dataclass(frozen=True, eq=False)
class Skeleton:
    """rows: the points that stand for all. spacing: (2,) how far others may be from them. edges: between neighbors."""

    rows: Ints
    spacing: Floats
    edges: Ints


def skeleton_of(plane: Floats) -> Skeleton:
    from scipy.spatial import Delaunay

    # Loaded here, on the worker, so that the first outline does not hold up the window.
    import_module("scipy.ndimage")
    import_module("scipy.sparse.csgraph")
    count, lowest = len(plane), plane.min(axis=0)
    # A little more than the range, so that the highest point still falls inside the last cell.
    extent = 1.01 * np.ptp(plane, axis=0)
    unit = (plane - lowest) / np.where(extent > 0, extent, 1)
    if count > _MOST_SEEDS:
        owners = np.full(_THINNING_CELLS**2, -1)
        owners[(unit * _THINNING_CELLS).astype(np.intp) @ np.array([1, _THINNING_CELLS])] = np.arange(count)
        return Skeleton(owners[owners >= 0], extent / _THINNING_CELLS, np.zeros((0, 2), dtype=np.intp))
    edges = np.column_stack(np.triu_indices(count if count <= 30 else 0, 1))
    if 30 < count <= MOST_BRIDGED:
        # The shake lets Qhull triangulate copies and straight lines.
        starts, ends = Delaunay(unit + np.random.default_rng(0).normal(0, 1e-6, unit.shape)).vertex_neighbor_vertices
        edges = np.column_stack([np.arange(count).repeat(np.diff(starts)), ends])
        edges = edges[edges[:, 0] < edges[:, 1]]
    return Skeleton(np.arange(count), np.zeros(2), edges)


def _bridges(xy: Floats, edges: Ints, cluster: Ints) -> Ints:
    """The shortest edges that hold each cluster's outline in one piece."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    (x, y), (own, other) = xy.T, cluster[edges.T]
    first, second = edges.compress((own == other) & (own >= 0), axis=0).T
    lengths = 1 + np.sqrt((x[first] - x[second]) ** 2 + (y[first] - y[second]) ** 2)
    # SciPy before 1.17 takes only 32-bit indices here.
    ends = first.astype(np.int32), second.astype(np.int32)
    tree = minimum_spanning_tree(coo_array((lengths, ends), shape=(len(xy), len(xy))).tocsr())
    return np.column_stack(tree.nonzero())


def _seeded(xy: Floats, cluster: Ints, bridges: Ints, shape: tuple[int, int]) -> tuple[Ints, Floats]:
    """For each cell, the cluster of a point or bridge in it and where exactly that is. `xy` is in cells."""
    first, second = xy[bridges[:, 0]], xy[bridges[:, 1]]
    steps = np.minimum(np.abs(second - first).max(axis=1), 4 * max(shape)).astype(np.intp)
    bridge = np.arange(len(steps)).repeat(steps)
    share = ranges(0, steps) / steps[bridge]
    xy = np.concatenate([first[bridge] + (second - first)[bridge] * share[:, None], xy])
    cluster = np.concatenate([cluster[bridges[bridge, 0]], cluster])
    x, y = xy.T
    seen = np.flatnonzero((x >= 0) & (x < shape[0]) & (y >= 0) & (y < shape[1]))
    cells = x[seen].astype(np.intp), y[seen].astype(np.intp)
    owner, spot = np.full(shape, _EMPTY), np.zeros((2, *shape))
    owner[cells], spot[0][cells], spot[1][cells] = cluster[seen], x[seen], y[seen]
    return owner, spot


def _regions(owner: Ints, spot: Floats, margin: float) -> tuple[Ints, Floats]:
    """Each cell's cluster, or −1, and how deep inside an outline it is."""
    from scipy.ndimage import distance_transform_edt

    i, j = np.asarray(distance_transform_edt(owner == _EMPTY, return_distances=False, return_indices=True))
    nearest = i * owner.shape[1] + j
    x, y = np.ogrid[: owner.shape[0], : owner.shape[1]]
    away = np.sqrt((spot[0].take(nearest) - x - 0.5) ** 2 + (spot[1].take(nearest) - y - 0.5) ** 2)
    cluster = owner.take(nearest)
    border = (cluster != np.roll(cluster, 1, axis=0)) | (cluster != np.roll(cluster, 1, axis=1))
    swollen = (away <= _CLOSING * margin) & (cluster >= 0) & ~border
    depth = np.maximum(margin - away, np.asarray(distance_transform_edt(swollen)) - (_CLOSING - 1) * margin - 0.5)
    region = np.where(depth > 0, cluster, UNOUTLINED)
    region[[0, -1]] = region[:, [0, -1]] = UNOUTLINED
    return region, depth


def outlines(
    pixels: Floats, cluster: Ints, edges: Ints, spacing: float, size: tuple[float, float]
) -> dict[int, Floats]:
    """Each cluster's loops around a skeleton's points, in a view of this size. All lengths are in pixels."""
    (width, height), (x, y) = size, pixels.T
    in_view = np.count_nonzero((x >= 0) & (x <= width) & (y >= 0) & (y <= height))
    side = max(3.0, (width * height / _MOST_CELLS) ** 0.5)
    margin = float(np.clip(0.3 * (width * height / (1 + in_view)) ** 0.5, max(7, 1.6 * side), 22))
    if spacing > margin:
        return {}
    pad = int(_CLOSING * margin / side) + 3
    shape = int(width / side) + 2 * pad, int(height / side) + 2 * pad
    owner, spot = _seeded(pixels / side + pad, cluster, _bridges(pixels, edges, cluster), shape)
    if owner.max() < 0:
        return {}
    loops = smooth_loops(boundaries(*_regions(owner, spot, margin / side)))
    return {number: (xy + 0.5 - pad) * side for number, xy in loops.items()}
