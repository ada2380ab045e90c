"""Working on some of the points when there are too many."""

import numpy as np

from explorer.core.arrays import Floats, seeded_rows


def sampled_points(points: Floats, most: int) -> Floats:
    """`points` itself if there are few enough, or the same random `most` of them every time."""
    return points if len(points) <= most else np.asfortranarray(points[seeded_rows(len(points), most)])
