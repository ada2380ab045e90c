"""The data's own groups: which gaps of the reachability tree are real, and which are accidents of the sample.

The tree is cut wherever both sides have a few points, and the pieces are joined again across every gap that chance
could have left. A gap stays if it is clearly emptier than the groups on both sides, or wide for their spread across it.
"""

from math import log
from typing import NamedTuple, Self

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.components import principal_components
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.dbscan.repeats import least_meaningful
from explorer.core.linkage.cuts import roots
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

_LEAST_PIECE, _LEAST_GROUP = 3, 5
# Spreads are measured along no more than this many principal components.
_MOST_COLUMNS = 8
_FARTHEST = 1e100
# A point's radius covers at most this many times the area that its core distance does.
_WIDEST = 25
# A point's spacing is the radius that holds this many sites. Even on a grid, its logarithm is taken to vary a little.
_SPACED_BY, _LEAST_DEVIATION = 4, 0.07


class _Gaps(NamedTuple):
    """Each is (g,), or (2, g) for the two sides.

    depths: the logarithm of the ε that bridges the gap, over the side's usual radius.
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


def _summed(rows: Floats, group_of: Ints, count: int) -> Floats:
    """(count, c) from (m, c)."""
    width = rows.shape[1]
    cells = group_of[:, None] * width + np.arange(width)
    return np.asarray(np.bincount(cells.ravel(), rows.ravel(), count * width), dtype=float).reshape(count, width)


class _Groups(NamedTuple):
    """sizes, weights: (g,). means: (g, c) of the logarithms of the radii and spacings, and of the coordinates.

    covariances: (g, c, c) of the same. They are kept about each group's own mean, so that a far group keeps its digits.
    """

    sizes: Floats
    weights: Floats
    means: Floats
    covariances: Floats

    @classmethod
    def of_sites(cls, places: Floats, copies: Ints, radii: Floats, spacings: Floats) -> Self:
        # Weighing by density keeps outliers, and a neighbor's stray points, out of a group's spread.
        values = np.column_stack([np.log(radii), np.log(spacings), places])
        return cls(copies.astype(float), copies / radii**2, values, np.zeros((1, 1, 1)))

    def pooled(self, group_of: Ints, count: int) -> "_Groups":
        sizes, weights = _summed(np.column_stack([self.sizes, self.weights]), group_of, count).T
        shares, width = (self.weights / weights[group_of])[:, None], self.means.shape[1]
        means = _summed(shares * self.means, group_of, count)
        offsets = self.means - means[group_of]
        about_new_mean = (offsets[:, :, None] * offsets[:, None] + self.covariances).reshape(-1, width**2)
        covariances = _summed(shares * about_new_mean, group_of, count).reshape(count, width, width)
        return _Groups(sizes, weights, means, covariances)


def _measured(groups: _Groups, ends: Ints, lengths: Floats, step: float) -> _Gaps:
    """ends, lengths: (g, 2) the groups on the two sides of each gap; the ε that bridges it, and its plain width."""
    reaches, widths = lengths.T
    sizes, means, covariances = groups.sizes[ends.T], groups.means[ends.T], groups.covariances[ends.T]
    depths = np.log(reaches) - means[..., 0]
    standing_out = (np.log(widths) - means[..., 1]) / np.sqrt(covariances[..., 1, 1] + _LEAST_DEVIATION**2)

    offsets, scatter = means[0, :, 2:] - means[1, :, 2:], covariances[..., 2:, 2:].sum(axis=0)
    # A few points, or rounded values, can look thinner than they are.
    floor = 0.1 * np.einsum("gii->g", scatter) / sizes.sum(axis=0) + step**2 / 6 + 1e-6 * reaches**2
    scatter += np.eye(offsets.shape[1]) * floor[:, None, None]
    best = np.einsum("gi,gi->g", offsets, np.linalg.solve(scatter, offsets[..., None])[..., 0])
    distances = np.linalg.norm(offsets, axis=1)
    # Two groups may share their mean, and then any direction will do.
    directions = np.divide(offsets, distances[:, None], out=np.ones_like(offsets), where=distances[:, None] > 0)
    along = distances**2 / np.einsum("gi,gij,gj->g", directions, scatter, directions)
    apart, end_to_end = np.log(np.maximum([best, along], 1e-9) / 2) / 2
    return _Gaps(sizes, depths, standing_out, apart.clip(-1), end_to_end.clip(-0.5, 0.7))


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
    # In units of the least ε, and within bounds, no square overflows.
    places = ((sites.points - sites.points[neighbors.core_distance.argmin()]) / least).clip(-_FARTHEST, _FARTHEST)
    if places.shape[1] > _MOST_COLUMNS:
        places = places @ principal_components(places, _MOST_COLUMNS).basis
    group_of, columns = _pieces(tree.edges[~is_gap], len(sites)), places.shape[1]
    ends, widths = group_of[tree.edges[is_gap]], RowDistances(sites.points).pairs(*tree.edges[is_gap].T)
    lengths = (np.column_stack([tree.lengths[is_gap], widths]) / least).clip(1, _FARTHEST)
    radii = (_radii(neighbors, dimension) / least).clip(1, _FARTHEST)
    spacings = np.maximum(neighbors.distances[:, :_SPACED_BY].max(axis=1) / least, 1)
    groups = _Groups.of_sites(places, sites.copies, radii, spacings).pooled(group_of, len(ends) + 1)
    while len(ends):
        checkpoint()
        gaps = _measured(groups, ends, lengths, step / least)
        is_too_small = gaps.sizes.min(axis=0) < min(_LEAST_GROUP, neighbors.min_points)
        by_chance = is_too_small | ~_are_real(gaps, sites.rows, columns, dimension)
        if not by_chance.any():
            break
        numbers = _joined(ends[by_chance], groups.sizes)
        group_of, ends = numbers[group_of], numbers[ends]
        remains = ends[:, 0] != ends[:, 1]
        ends, lengths = ends[remains], lengths[remains]
        groups = groups.pooled(numbers, len(ends) + 1)
    return group_of
