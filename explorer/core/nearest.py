"""Which center is nearest to each point."""

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks


def squared_distances(points: Floats, center: Floats) -> Floats:
    """(n,) squared distances to one center, by differences so that large offsets cost no digits."""
    total: Floats = (points[:, 0] - center[0]) ** 2
    for axis in range(1, points.shape[1]):
        total += (points[:, axis] - center[axis]) ** 2
    return total


def nearest_centers(points: Floats, centers: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest center, the lowest-numbered on a tie, and its squared distance."""
    labels = np.zeros(len(points), dtype=np.intp)
    least = np.full(len(points), np.inf)
    for rows in blocks(len(points)):
        block = np.asfortranarray(points[rows])
        for index, center in enumerate(centers):
            squared = squared_distances(block, center)
            np.putmask(labels[rows], squared < least[rows], index)
            np.minimum(least[rows], squared, out=least[rows])
    return labels, least
