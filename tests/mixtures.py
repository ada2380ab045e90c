"""Seeded data sets of many sizes, units and numbers of clusters, for testing defaults."""

import numpy as np


def separate_blobs(k, size, width, seed, gap=12):
    """Round blobs of unit spread, no two nearer than `gap`, and their classes."""
    rng, centers = np.random.default_rng(seed), []
    while len(centers) < k:
        center = rng.uniform(0, 2.2 * gap * k ** (1 / width), width)
        if all(np.linalg.norm(center - other) > gap for other in centers):
            centers.append(center)
    classes = rng.permutation(k * size) % k
    return np.array(centers)[classes] + rng.normal(size=(k * size, width)), classes


def mixture(seed, most_clusters=20):
    """Points from k Gaussians that may overlap, tilt, differ in size or unit, or have noise columns; and k."""
    rng = np.random.default_rng(seed)
    k, width = int(rng.integers(3, most_clusters + 1)), int(rng.choice([1, 2, 2, 2, 3, 5]))
    classes = rng.choice(k, k * rng.choice([40, 60, 100]), p=0.7 * rng.dirichlet(np.full(k, 3)) + 0.3 / k)
    offsets = rng.normal(size=(len(classes), width)) * rng.uniform(0.6, 1.4, k)[classes, None]
    if seed % 4 == 1:
        offsets = np.einsum("nij,nj->ni", (np.eye(width) + 0.5 * rng.normal(size=(k, width, width)))[classes], offsets)
    points = rng.uniform(0, rng.choice([6, 12]) * k ** (1 / width), (k, width))[classes] + offsets
    if seed % 4 == 2:
        points *= 10 ** rng.uniform(0, 2, width)
    if seed % 4 == 3:
        points = np.column_stack([points, rng.normal(0, 3, (len(points), 2))])
    return points * 10 ** rng.uniform(0, 4), k
