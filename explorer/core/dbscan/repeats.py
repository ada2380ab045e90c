"""Why points repeat: their values were rounded, they lie in a few stacks, or the table holds copies of its rows."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.dbscan.neighbors import Neighbors, Sites

# A column with this many evenly spaced values was rounded. Fewer will do if some points are far commoner than others,
# as on a scale of answers.
_LEVELS, _LEVELS_OF_A_SCALE = 8, 4
MANY_COPIES = 1.3


def rounding_step(neighbors: Neighbors) -> float:
    """The coarsest step to which a column was rounded, or 0. Such steps are no gaps between clusters."""
    copies = neighbors.sites.copies
    is_scale = copies.min() < neighbors.min_points and copies.max() >= 2 * neighbors.min_points
    steps = [0.0]
    for column in neighbors.sites.points.T:
        gaps = np.diff(np.sort(column))
        gaps = gaps[gaps > 0]
        if len(gaps) + 1 >= (_LEVELS_OF_A_SCALE if is_scale else _LEVELS):
            # The middle gap, since a few values may have been written with more digits.
            usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
            if 2 * np.count_nonzero(np.abs(gaps - usual) <= 1e-3 * usual) >= len(gaps):
                steps.append(usual)
    return max(steps)


def least_meaningful(neighbors: Neighbors, step: float) -> float:
    """Below this ε, the clusters tell only how the values were rounded, or which few points nearly coincide."""
    typical = float(np.median(neighbors.core_distance[neighbors.sites.of_row]))
    return max(step, typical / 8, float(neighbors.distances[:, 1].min()) / 100)


def stop_short_of(step: float, radii: Floats) -> bool:
    """Whether many neighborhoods end before the next rounded value, so that the steps would pass for gaps."""
    return bool(np.mean(radii < 0.999 * step) >= 0.1)


def stack_count(sites: Sites, min_points: int) -> int:
    """The sites that are core points by their repeats alone, if they hold most of the points; otherwise 0."""
    stacks = sites.copies[sites.copies >= max(2, min_points)]
    return len(stacks) if stacks.sum() >= 0.8 * sites.rows else 0


def copies_per_site(sites: Sites) -> float:
    """The mean, without the commonest twentieth: one pile of zeros does not make the other rows copies."""
    copies = np.sort(sites.copies)
    return float(copies[: len(copies) - len(copies) // 20].mean())
