"""Seeded point sets, ordinary and awkward, for the algorithms that start from centers."""

import numpy as np

AWKWARD = ("blobs", "uniform", "lattice", "outlier", "tight", "line", "constant", "offset", "tiny", "offset line")


def cloud(kind, count, width=2, seed=0):
    rng = np.random.default_rng(seed)
    middles, noise = rng.uniform(0, 10, (4, width))[rng.integers(4, size=count)], rng.normal(size=(count, width))
    points = middles + noise
    line = points[:, :1] * np.arange(1, width + 1) / 3
    shapes = {
        "blobs": points,
        "uniform": rng.random((count, width)),
        "lattice": 0.1 * points.round(),
        "outlier": np.vstack([points[1:], np.full(width, 1e6)]),
        "tight": 1e3 * middles + 1e-2 * noise,
        "line": line,
        "constant": np.column_stack([points[:, : max(1, width - 1)], np.full((count, min(1, width - 1)), 0.7)]),
        "offset": points + 1e9,
        "tiny": points * 1e-9,
        "offset line": line + 1e9,
    }
    return np.asfortranarray(shapes[kind])


def moved(points, seed):
    """The same points rotated, rescaled and shifted."""
    rng = np.random.default_rng(seed)
    turn = np.linalg.qr(rng.normal(size=(points.shape[1],) * 2))[0]
    scale = 10.0 ** rng.uniform(-9, 9)
    return scale * (points @ turn + 100 * rng.normal(size=points.shape[1]))
