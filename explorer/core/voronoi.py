"""The part of a rectangle that is nearest to each center."""

import numpy as np

from explorer.core.arrays import Floats


def _clipped(corners: Floats, excess: Floats) -> Floats:
    """The part of a convex polygon where a linear function, given at its corners, is at most 0."""
    kept = []
    for index in range(len(corners)):
        before, here = excess[index - 1], excess[index]
        if (before > 0) != (here > 0):
            kept.append(corners[index - 1] + before / (before - here) * (corners[index] - corners[index - 1]))
        if here <= 0:
            kept.append(corners[index])
    return np.reshape(kept, (-1, 2))


def regions(centers: Floats, frame: Floats) -> list[Floats]:
    """For each of (k, 2) centers, the corners of its part of the convex polygon `frame`; none if it has no part."""
    found = []
    for index, center in enumerate(centers):
        arms, corners = centers - center, frame - center
        limits = (arms**2).sum(axis=1) / 2
        # A twin ties everywhere, and the lower number wins.
        if not arms[:index].any(axis=1).all():
            corners = corners[:0]
        lengths = np.linalg.norm(arms, axis=1)
        waiting = np.ones(len(centers), dtype=bool)
        while len(corners):
            excess = corners @ arms.T - limits
            cutting = np.flatnonzero(waiting & (excess.max(axis=0) > 0))
            if not len(cutting):
                break
            # The nearest rival cuts the most, so that few others are left to cut at all.
            rival = cutting[lengths[cutting].argmin()]
            corners, waiting[rival] = _clipped(corners, excess[:, rival]), False
        found.append(corners + center)
    return found
