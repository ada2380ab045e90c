"""k-means as it is defined, and as it is done by hand."""

import numpy as np

from explorer.core.arrays import Floats, Ints


def assign_plainly(points: Floats, centers: Floats) -> Ints:
    """Each of (n, d) points goes to the nearest of (k, d) centers, the lowest-numbered on a tie."""
    squared_distances = ((points[:, None] - centers) ** 2).sum(axis=2)
    labels: Ints = squared_distances.argmin(axis=1)
    return labels


def move_plainly(points: Floats, centers: Floats, labels: Ints) -> Floats:
    """Each center goes to the mean of its points. One with no points stays put."""
    moved = centers.copy()
    for cluster in np.unique(labels):
        moved[cluster] = points[labels == cluster].mean(axis=0)
    return moved


def kmeans_plainly(points: Floats, centers: Floats) -> tuple[Ints, Floats]:
    """The labels and centers once no point changes cluster. Neither half-step can raise the error, so that comes."""
    labels = assign_plainly(points, centers)
    while True:
        centers = move_plainly(points, centers, labels)
        before, labels = labels, assign_plainly(points, centers)
        if np.array_equal(before, labels):
            return labels, centers
