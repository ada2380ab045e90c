"""Soft outlines that follow each cluster's own points, so that a ring keeps its hole and a chain its bends.

Each cell of a grid over the view belongs to the cluster of the nearest point, if that is near enough. The outline runs
around those cells, so it never takes in a point of another cluster.
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from explorer.core.arrays import Floats, Ints, ranges
from explorer.labs.linkage.moment import Moment
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Mark, Path

_MOST_CELLS = 18_000
# Among more clusters than this, outlines are only noise; the second number is for more points than are bridged.
_MOST_OUTLINED = 90, 24
_MOST_BRIDGED = 3_000
_MOST_SEEDS = 20_000
_THINNING_CELLS = 200
# Gaps narrower than this many times the outline's margin are filled in.
_CLOSING = 2.5
_UNOUTLINED, _EMPTY = -1, -2


@dataclass(frozen=True, eq=False)
class _Skeleton:
    """rows: the points that stand for all. spacing: (2,) how far others may be from them. edges: between neighbors."""

    rows: Ints
    spacing: Floats
    edges: Ints


def _skeleton(plane: Floats) -> _Skeleton:
    from scipy.spatial import Delaunay

    # Loaded here, on the worker, so that the first outline does not hold up the window.
    import_module("scipy.ndimage")
    import_module("scipy.sparse.csgraph")
    bounds, count = Bounds.around(plane), len(plane)
    extent = np.array([bounds.width, bounds.height])
    unit = (plane - bounds[:2]) / extent
    if count > _MOST_SEEDS:
        owners = np.full(_THINNING_CELLS**2, -1)
        owners[(unit * _THINNING_CELLS).astype(np.intp) @ np.array([1, _THINNING_CELLS])] = np.arange(count)
        return _Skeleton(owners[owners >= 0], extent / _THINNING_CELLS, np.zeros((0, 2), dtype=np.intp))
    edges = np.column_stack(np.triu_indices(count if count <= 30 else 0, 1))
    if 30 < count <= _MOST_BRIDGED:
        # The shake lets Qhull triangulate copies and straight lines.
        starts, ends = Delaunay(unit + np.random.default_rng(0).normal(0, 1e-6, unit.shape)).vertex_neighbor_vertices
        edges = np.column_stack([np.arange(count).repeat(np.diff(starts)), ends])
    return _Skeleton(np.arange(count), np.zeros(2), edges)


def _bridges(xy: Floats, edges: Ints, cluster: Ints) -> Ints:
    """The shortest edges that hold each cluster's outline in one piece."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    first, second = edges[(cluster[edges[:, 0]] == cluster[edges[:, 1]]) & (cluster[edges[:, 0]] >= 0)].T
    lengths = 1 + np.hypot(*(xy[first] - xy[second]).T)
    tree = minimum_spanning_tree(coo_array((lengths, (first, second)), shape=(len(xy), len(xy))).tocsr())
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
    region = np.where(depth > 0, cluster, _UNOUTLINED)
    region[[0, -1]] = region[:, [0, -1]] = _UNOUTLINED
    return region, depth


def _traced(region: Ints, depth: Floats) -> dict[int, Floats]:
    """For each cluster, the smoothed loops around its cells, with a row of NaN after each."""
    stride, flat, depth = region.shape[1], region.ravel(), depth.ravel()
    moves, directions = np.array([stride, 1, -stride, -1]), np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    inside = np.flatnonzero(flat >= 0)
    which, side = np.nonzero(flat[inside[:, None] + moves] != flat[inside, None])
    cell, along = inside[which], (side + 1) % 4
    # From each side of a cell, the boundary turns around the cell, goes straight on, or turns the other way.
    ahead, beyond = cell + moves[along], cell + moves[along] + moves[side]
    turns = np.where(flat[beyond] != flat[cell], 4 * ahead + side, 4 * beyond + (side - 1) % 4)
    following = (4 * cell + side).searchsorted(np.where(flat[ahead] != flat[cell], 4 * cell + along, turns))
    preceding = following.argsort()
    outside = depth[cell + moves[side]]
    reach = np.where(outside < 0, depth[cell] / (depth[cell] - np.minimum(outside, -1e-9)), 0.2)
    xy = np.column_stack(np.divmod(cell, stride)) + 0.5 + directions[side] * reach[:, None]
    for _ in range(5):
        xy = (xy.take(preceding, axis=0) + xy + xy.take(following, axis=0)) / 3
    loops: dict[int, list[int]] = {}
    unvisited = following.tolist()
    for start, cluster in enumerate(flat[cell].tolist()):
        loop, at = [], start
        while unvisited[at] >= 0:
            loop.append(at)
            unvisited[at], at = -1, unvisited[at]
        if loop:
            loops.setdefault(cluster, []).extend([*loop[:: 1 + (len(loop) > 24)], start, -1])
    xy = np.vstack([xy, [np.nan, np.nan]])
    return {cluster: xy[corners] for cluster, corners in loops.items()}


def outline_marks(moment: Moment) -> list[Mark]:
    plane, clusters = moment.scene.data.plane, moment.clusters
    skeleton = moment.scene.later("outlines", lambda: _skeleton(plane))
    most = _MOST_OUTLINED[len(plane) > _MOST_BRIDGED]
    if skeleton is None or not 0 < np.count_nonzero(clusters.sizes > 1) <= most:
        return []
    runs = clusters.run_at[moment.tree.start[skeleton.rows]]
    cluster, points = np.where(clusters.sizes[runs] > 1, runs, _UNOUTLINED), plane[skeleton.rows]

    def build(window: Window) -> list[Mark]:
        area, corner = window.width * window.height, np.array(window.bounds[:2])
        pixels = (points - corner) / window.pixel
        x, y = pixels.T
        in_view = np.count_nonzero((x >= 0) & (x <= window.width) & (y >= 0) & (y <= window.height))
        side = max(3.0, (area / _MOST_CELLS) ** 0.5)
        margin = float(np.clip(0.3 * (area / (1 + in_view)) ** 0.5, max(7, 1.6 * side), 22))
        if (skeleton.spacing / window.pixel).max() > margin:
            return []
        pad = int(_CLOSING * margin / side) + 3
        shape = int(window.width / side) + 2 * pad, int(window.height / side) + 2 * pad
        owner, spot = _seeded(pixels / side + pad, cluster, _bridges(pixels, skeleton.edges, cluster), shape)
        if owner.max() < 0:
            return []
        return [
            Path(corner + (xy - pad) * side * window.pixel, int(moment.run_inks[run]), 1, fill=0.2, opacity=0.6)
            for run, xy in _traced(*_regions(owner, spot, margin / side)).items()
        ]

    return [Adaptive(build)]
