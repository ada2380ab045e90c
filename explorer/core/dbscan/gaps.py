"""The data's own groups: which gaps of the reachability tree are real, and which are accidents of the sample.

The tree is cut wherever both sides have a few points, and the pieces are joined again across every gap that chance
could have left. A gap stays if it is clearly emptier than the groups on both sides, or wide for their spread across it.
"""

from math import log
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.components import principal_components
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.dbscan.repeats import least_meaningful
from explorer.core.linkage.cuts import roots
from explorer.core.progress import checkpoint

_LEAST_PIECE, _LEAST_GROUP = 3, 5
# Spreads are measured along no more than this many principal components.
_MOST_COLUMNS = 8
# A point's radius covers at most this many times the area that its core distance does.
_WIDEST = 25
# A point's spacing is the radius that holds this many sites. Even on a grid, its logarithm is taken to vary a little.
_SPACED_BY, _LEAST_DEVIATION = 4, 0.07


class _Gaps(NamedTuple):
    """Each is (g,), or (2, g) for the two sides.

    depths: the logarithm of the gap's width over the side's usual radius.
    standing_out: by how many standard deviations the width exceeds the spacing of the side's points, in logarithms.
    apart: the logarithm of the distance between the sides' means, over the sum of their spreads in the direction that
        parts them best (Fisher's). end_to_end: the same along the line between the means. It is low for groups that
        lie side by side or around each other, whose gap is long, and so seldom an accident.
    """

    sizes: Floats
    depths: Floats
    standing_out: Floats
    apart: Floats
    end_to_end: Floats


def _dimension(neighbors: Neighbors) -> float:
    """How fast the number of neighbors grows with ε, by Levina and Bickel's estimate: 1 on a curve, 2 on a surface."""
    lengths = neighbors.distances[:, 1:]
    spread = np.log(lengths[:, -1:] / lengths[:, :-1]).mean() if lengths.shape[1] > 1 else 1.0
    return float(np.clip(1 / max(spread, 1e-9), 1, neighbors.sites.points.shape[1]))


def _radii(neighbors: Neighbors, dimension: float) -> Floats:
    """(m,) the radius that holds as many points as are listed, which is a steadier measure of density than minPts."""
    wide = neighbors.with_min_points(neighbors.nearest.shape[1]).core_distance
    # In a group of fewer points than that, it would only tell how far the next group is.
    return wide.clip(neighbors.core_distance, _WIDEST ** (1 / min(dimension, 2)) * neighbors.core_distance)


def _pieces(edges: Ints, count: int) -> Ints:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    links = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    pieces: Ints = connected_components(links, directed=False)[1].astype(np.intp)
    return pieces


def _summed(columns: Floats, group_of: Ints, count: int) -> Floats:
    """(c, count) from (c, m)."""
    return np.array([np.bincount(group_of, column, count) for column in columns])


def _terms(places: Floats, copies: Ints, radii: Floats, spacings: Floats) -> Floats:
    """(c, m) whose sums describe a group: its size and weight, and the moments of its radii, spacings and places."""
    # Weighing by density keeps outliers, and a neighbor's stray points, out of a group's spread.
    weights, columns, spacings = copies / radii**2, places.T, np.log(spacings)
    products = (columns[:, None] * columns).reshape(-1, len(places))
    return np.vstack([copies, weights, weights * np.vstack([np.log(radii), spacings, spacings**2, columns, products])])


def _measured(sums: Floats, widths: Floats, columns: int, step: float) -> _Gaps:
    """sums: (2, g, c) of `_terms`, on the two sides of each gap."""
    sizes, averages = sums[..., 0], sums[..., 2:] / sums[..., 1:2]
    radius, spacing, squared_spacing = averages[..., 0], averages[..., 1], averages[..., 2]
    standing_out = (np.log(widths) - spacing) / np.sqrt(squared_spacing - spacing**2 + _LEAST_DEVIATION**2)

    means, products = averages[..., 3 : 3 + columns], averages[..., 3 + columns :].reshape(2, -1, columns, columns)
    scatter = (products - means[..., None] * means[..., None, :]).sum(axis=0)
    # A few points, or rounded values, can look thinner than they are.
    floor = 0.1 * np.abs(np.einsum("gii->g", scatter)) / sizes.sum(axis=0) + step**2 / 6 + 1e-6 * widths**2
    scatter += np.eye(columns) * floor[:, None, None]
    offsets = means[0] - means[1]
    best = np.einsum("gi,gi->g", offsets, np.linalg.solve(scatter, offsets[..., None])[..., 0])
    along = np.square(offsets).sum(axis=1) ** 2 / np.einsum("gi,gij,gj->g", offsets, scatter, offsets).clip(1e-300)
    apart, end_to_end = np.log(np.maximum([best, along], 1e-9) / 2) / 2
    return _Gaps(sizes, np.log(widths) - radius, standing_out, apart.clip(-1), end_to_end.clip(-0.5, 0.7))


def _are_real(gaps: _Gaps, points: int, columns: int, dimension: float) -> Bools:
    """Whether each gap passes any of four tests. Their constants were fitted on generated shapes of many kinds."""
    smaller, both = gaps.sizes.min(axis=0), gaps.sizes.sum(axis=0)
    least_depth, most_depth = np.sort(gaps.depths, axis=0)
    # On a line there is no way round a gap, so chance leaves far deeper ones.
    on_a_line = 1.6 if columns == 1 else 0
    is_deep = least_depth > 1.2 / np.sqrt(smaller) + 0.3 + on_a_line

    # Among evenly spaced points, as people place them, a slight gap is no accident.
    stands_out = gaps.standing_out.min(axis=0) > 3 / np.sqrt(smaller) + 4.2 / min(dimension, 2) + 0.15 + on_a_line

    # More points leave more gaps by chance, above all at the edge of a group.
    by_chance = 0.26 * log(points / 150) + 0.55 * np.log(both / smaller) + 0.43 * log(dimension / 2) - 0.55
    is_long = (least_depth - 0.75 * gaps.end_to_end > by_chance) & (columns > 1)

    # The two parts of one cloud lie apart too, and the more so if one is small, or the cloud is thin.
    by_chance = 0.75 * np.log(both) - 0.65 * np.log(smaller) + 1.37 / dimension + 1.15 * columns / smaller - 0.55
    by_chance += 0.1 * min(0, log(points / 1_000))
    is_wide = gaps.apart + (0.12 + 0.36 * dimension) * most_depth + 0.12 * least_depth > by_chance

    are_real: Bools = is_deep | stands_out | is_long | is_wide
    return are_real


def _joined(ends: Ints, sizes: Floats) -> Ints:
    """Each group's new number, when the smaller side of each of these gaps has joined across its narrowest."""
    narrowest, order = np.full(len(sizes), len(ends)), np.arange(len(ends))
    np.minimum.at(narrowest, ends, order[:, None])
    smaller, larger = np.where(sizes[ends[:, 0]] > sizes[ends[:, 1]], ends.T[::-1], ends.T)
    joins, target = narrowest[smaller] == order, np.arange(len(sizes))
    target[smaller[joins]] = larger[joins]
    numbers: Ints = (np.cumsum(target == np.arange(len(sizes))) - 1)[roots(target)]
    return numbers


def separate_groups(tree: ReachabilityTree, step: float) -> Ints:
    """Each site's group, from 0. Every site is in one. step: to which the values were rounded, or 0."""
    neighbors, sites = tree.neighbors, tree.neighbors.sites
    is_gap = tree.sizes[tree.children[:, 1]] >= _LEAST_PIECE
    if not is_gap.any():
        return np.zeros(len(sites), dtype=np.intp)
    least, dimension = least_meaningful(neighbors, step), _dimension(neighbors)
    # In units of the least ε, no square overflows.
    places = (sites.points - np.median(sites.points, axis=0)) / least
    if places.shape[1] > _MOST_COLUMNS:
        places = places @ principal_components(places, _MOST_COLUMNS).basis
    group_of, columns = _pieces(tree.edges[~is_gap], len(sites)), places.shape[1]
    ends, widths = group_of[tree.edges[is_gap]], np.maximum(tree.lengths[is_gap] / least, 1)
    radii = np.maximum(_radii(neighbors, dimension) / least, 1)
    spacings = np.maximum(neighbors.distances[:, :_SPACED_BY].max(axis=1) / least, 1)
    sums = _summed(_terms(places, sites.copies, radii, spacings), group_of, len(ends) + 1)
    while len(ends):
        checkpoint()
        gaps = _measured(sums.T[ends.T], widths, columns, step / least)
        is_too_small = gaps.sizes.min(axis=0) < min(_LEAST_GROUP, neighbors.min_points)
        by_chance = is_too_small | ~_are_real(gaps, sites.rows, columns, dimension)
        if not by_chance.any():
            break
        numbers = _joined(ends[by_chance], sums[0])
        group_of, ends = numbers[group_of], numbers[ends]
        remains = ends[:, 0] != ends[:, 1]
        ends, widths = ends[remains], widths[remains]
        sums = _summed(sums, numbers, len(ends) + 1)
    return group_of
