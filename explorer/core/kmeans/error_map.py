"""The error of k-means as a function of one center's position."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, blocks
from explorer.core.nearest import squared_distances


@dataclass(frozen=True, eq=False)
class ErrorMap:
    """The error after reassigning, as one center moves over the plot and the others stay.

    A point costs the less of `others`, its squared distance to the nearest other center, and its squared distance to
    the moving one, of which `hidden` is the part that the plot does not show. weight: the points that each stands for.
    """

    plane: Floats
    hidden: Floats
    others: Floats
    weight: float

    def errors(self, xs: Floats, ys: Floats) -> Floats:
        """(len(ys), len(xs)) with the center at each place of a grid."""
        across = (xs[:, None] - self.plane[:, 0]) ** 2 + self.hidden
        down = (ys[:, None] - self.plane[:, 1]) ** 2
        errors = np.empty((len(ys), len(xs)))
        for rows in blocks(len(ys), max(1, 50_000 // across.size)):
            costs = across + down[rows, None]
            errors[rows] = np.minimum(costs, self.others, out=costs).sum(axis=2)
        return self.weight * errors

    def local_minimum(self, place: Floats) -> Floats:
        """The one nearest to `place`, which a grid would just miss."""
        for _ in range(5):
            won = squared_distances(self.plane, place) + self.hidden < self.others
            place = self.plane[won].mean(axis=0) if won.any() else place
        return place
