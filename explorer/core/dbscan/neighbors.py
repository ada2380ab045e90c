"""The distinct points, and each one's nearest neighbors. Neither depends on ε."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints, first_copies
from explorer.core.errors import TooManyPoints
from explorer.core.near_neighbors import nearest_neighbors
from explorer.core.row_distances import RowDistances

MOST_POINTS, MOST_MIN_POINTS = 100_000, 200
_LISTED = 9


@dataclass(frozen=True, eq=False)
class Sites:
    """Repeats of a point share one *site*, so that they cost nothing. Sites are in the order of their first rows.

    points: (m, d). first_row, copies: (m,). of_row: (n,).
    """

    points: Floats
    first_row: Ints
    copies: Ints
    of_row: Ints

    @classmethod
    def of(cls, points: Floats) -> Self:
        if len(points) > MOST_POINTS:
            raise TooManyPoints("DBSCAN", len(points), MOST_POINTS)
        first = first_copies(points)
        is_first = first == np.arange(len(points))
        first_row, of_row = np.flatnonzero(is_first), (is_first.cumsum() - 1)[first]
        distinct = np.ascontiguousarray(points if is_first.all() else points[first_row])
        return cls(distinct, first_row, np.bincount(of_row), of_row)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def rows(self) -> int:
        return len(self.of_row)

    def with_rounding(self, reach: float) -> float:
        """A little more than ε, so that 0.3 − 0.2 is within 0.1. The larger the values, the coarser they are stored."""
        stored_to = 4 * float(np.spacing(max(-self.points.min(), self.points.max())))
        return reach + min(1e-12 * reach + stored_to, 1e-5 * reach)

    def count_within(self, row: int, reach: float) -> int:
        """The point itself included."""
        lengths = np.linalg.norm(self.points - self.points[self.of_row[row]], axis=1)
        return int(self.copies[lengths <= self.with_rounding(reach)].sum())


def _core_distances(sites: Sites, nearest: Ints, distances: Floats, min_points: int) -> Floats:
    if len(sites) == sites.rows:
        return distances[:, min(min_points, sites.rows) - 1].copy()
    enough = (sites.copies[nearest].cumsum(axis=1) >= min(min_points, sites.rows)).argmax(axis=1)
    core_distances: Floats = distances[np.arange(len(enough)), enough]
    return core_distances


@dataclass(frozen=True, eq=False)
class Neighbors:
    """nearest, distances: (m, up to `listed`) each site's nearest sites, itself first.

    core_distance: (m,) the least ε that makes the site a core point; with too few points, the ε that reaches all.
    """

    sites: Sites
    min_points: int
    nearest: Ints
    distances: Floats
    core_distance: Floats

    @classmethod
    def of(cls, sites: Sites, min_points: int, listed: int = _LISTED) -> Self:
        count = len(sites)
        listed, searched = min(listed, count), min(max(listed, min_points), count)
        nearest, distances = np.empty((count, listed), dtype=np.intp), np.empty((count, listed))
        core_distance = np.empty(count)
        for block, lengths, found in nearest_neighbors(RowDistances(sites.points), searched):
            nearest[block], distances[block] = found[:, :listed], lengths[:, :listed]
            core_distance[block] = _core_distances(sites, found, lengths, min_points)
        return cls(sites, min_points, nearest, distances, core_distance)

    def with_min_points(self, min_points: int) -> Self:
        if min_points > self.nearest.shape[1]:
            return self.of(self.sites, min_points)
        core_distance = _core_distances(self.sites, self.nearest, self.distances, min_points)
        return replace(self, min_points=min_points, core_distance=core_distance)
