"""Flat pictures of data that is not flat."""

import numpy as np

from explorer.core.arrays import Floats


def _leading(symmetric: Floats) -> tuple[Floats, Floats]:
    """All eigenvalues, largest first, and the first two eigenvectors as columns."""
    values, vectors = np.linalg.eigh(symmetric)
    leading = np.zeros((len(values), 2))
    leading[:, : len(values)] = vectors[:, ::-1][:, :2]
    # An eigenvector's sign is arbitrary; fixing it keeps the picture from flipping between runs.
    return values[::-1], leading * np.where(leading[np.abs(leading).argmax(axis=0), [0, 1]] < 0, -1, 1)


def principal_axes(points: Floats) -> tuple[Floats, float]:
    """The (d, 2) directions of greatest variance, and the share of the variance that they hold."""
    centered = points - points.mean(axis=0)
    values, axes = _leading(centered.T @ centered)
    return axes, float(values[:2].sum() / values.sum()) if values[0] > 0 else 1.0


def classical_layout(distances: Floats) -> tuple[Floats, bool]:
    """The (n, 2) points that fit a distance matrix best (classical scaling), and whether they fit exactly."""
    squared = ((distances + distances.T) / 2) ** 2
    values, axes = _leading(-(squared - squared.mean(axis=0) - squared.mean(axis=1)[:, None] + squared.mean()) / 2)
    lengths = np.sqrt(np.append(values, 0)[:2].clip(0))
    rounding = 1e-9 * np.abs(values).max()
    return axes * lengths, bool(values[-1] >= -rounding and (values[2:] <= rounding).all())
