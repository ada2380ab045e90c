"""Choosing ε from the data's own structure: the ε at which the most of its lasting clusters show at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.dbscan.hierarchy import Branch, Hierarchy
from explorer.core.dbscan.neighbors import Neighbors
from explorer.core.rounding import rounded

USUAL_MIN_POINTS = 5

# A column with this many evenly spaced values was rounded, and its steps are no gaps between clusters.
_LEVELS_OF_ROUNDING = 8
# What a point in any cluster is worth, beside what its cluster tells about it.
_WORTH_OF_MEMBERSHIP = 1.0
_CANDIDATES = 400
_HIGHER_MIN_POINTS = (10, 20, 50, 100)


def _rounding_step(sites: Floats) -> float:
    steps = [0.0]
    for column in sites.T:
        gaps = np.diff(np.unique(column))
        # The middle gap, since a few values may have been written with more digits.
        if len(gaps) + 1 >= _LEVELS_OF_ROUNDING:
            usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
            if np.isclose(gaps, usual, rtol=1e-3, atol=0).mean() >= 0.5:
                steps.append(usual)
    return max(steps)


def _least_meaningful(neighbors: Neighbors) -> float:
    """Below this ε, the clusters tell only how the values were rounded or repeated."""
    typical = float(np.median(neighbors.core_distance[neighbors.site_of]))
    return max(_rounding_step(neighbors.sites), typical / 8, float(neighbors.distances[:, 1].min()) / 100)


def _sweep(branches: Sequence[Branch], reaches: Floats) -> tuple[Floats, Floats]:
    """At each ε: the information that the lasting clusters give about the points, and how many of them there are."""
    total = sum(branch.size for branch in branches if branch.end == np.inf)
    information, count = np.zeros(len(reaches)), np.zeros(len(reaches))
    for branch in branches:
        when, sizes = np.transpose(branch.gains)
        alive = slice(*reaches.searchsorted([when[0], branch.end]))
        held = sizes.cumsum()[when.searchsorted(reaches[alive], "right") - 1]
        information[alive] += held * (_WORTH_OF_MEMBERSHIP + np.log(total / branch.size))
        count[alive] += 1
    return information, count


def _roundest(wanted: float, low: float, high: float) -> float:
    """Near `wanted`, with as few digits as fit between the two."""
    return next((value for digits in range(2, 7) if low <= (value := rounded(wanted, digits)) <= high), wanted)


@dataclass(frozen=True, eq=False)
class Proposal:
    """clusters, fragments: the lasting clusters at this ε, and the small groups that form by chance beside them."""

    neighbors: Neighbors
    reach: float
    clusters: int
    fragments: int


def automatic_reach(neighbors: Neighbors) -> Proposal:
    if len(neighbors.sites) == 1:
        return Proposal(neighbors, 1.0, 1, 0)
    hierarchy = Hierarchy.of(neighbors, _least_meaningful(neighbors))
    births, lengths, branches = hierarchy.births, hierarchy.lengths, hierarchy.clusters()

    ends = np.unique([branch.end for branch in branches])
    reaches = np.union1d(np.geomspace(births.min(), 1.5 * lengths[-1], _CANDIDATES), ends[:-1] / 1.001)
    information, lasting = _sweep(branches, reaches)
    fragments = np.sort(births).searchsorted(reaches, "right") - lengths.searchsorted(reaches, "right") - lasting

    # Between two ends, the same clusters only grow. Take the span that ends best.
    span = ends.searchsorted(reaches, "right")
    best = information.argmax()
    nearly_best = (span == span[best]) & (information >= 0.9 * information[best])
    fitting = np.flatnonzero(nearly_best & (fragments == fragments[nearly_best].min()))
    # Far enough to take in the clusters' edges, but not the outliers, nor to the brink of a merge.
    enough = fitting[information[fitting] >= 0.95 * information[fitting[-1]]][0]
    wanted = min(1.6 * reaches[enough], np.sqrt(reaches[enough] * ends[span[best]]))
    chosen = fitting[reaches[fitting] <= wanted][-1]
    run = next(run for run in np.split(fitting, np.flatnonzero(np.diff(fitting) > 1) + 1) if chosen in run)
    reach = _roundest(float(reaches[chosen]), reaches[max(run[0], enough)], reaches[run[-1]])
    return Proposal(neighbors, reach, int(lasting[chosen]), int(fragments[chosen]))


def automatic_settings(points: Floats) -> Proposal:
    """The usual least number of points, unless no ε then parts the clusters without fraying their edges."""
    best = automatic_reach(Neighbors.of(points, USUAL_MIN_POINTS))
    for min_points in _HIGHER_MIN_POINTS:
        if not best.fragments or len(points) < 10 * min_points * best.clusters:
            break
        other = automatic_reach(Neighbors.of(points, min_points))
        if other.clusters >= best.clusters and other.fragments < best.fragments:
            best = other
    return best
