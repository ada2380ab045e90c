"""Flat pictures of data that is not flat."""

import numpy as np

from explorer.core.arrays import Floats, blocks
from explorer.core.progress import checkpoint

# For more points, two eigenvectors are found by iteration, since finding all takes cubic time.
_MOST_AT_ONCE = 400


def with_fixed_signs(vectors: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. Making each column's largest entry positive keeps pictures from flipping."""
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])]
    return vectors * np.where(largest < 0, -1, 1)


def _inner_products(distances: Floats) -> Floats:
    """Of points around their mean that have these distances. In place, since there may be millions."""
    products: Floats = distances + distances.T
    np.square(products, out=products)
    checkpoint()
    means = products.mean(axis=1)
    products -= means
    products -= (means - means.mean())[:, None]
    products /= -8
    return products


def _leading(symmetric: Floats) -> tuple[Floats, Floats]:
    """At least the two highest eigenvalues, in rising order, and their eigenvectors as columns."""
    if len(symmetric) <= _MOST_AT_ONCE:
        return np.linalg.eigh(symmetric)
    from scipy.sparse.linalg import LinearOperator, eigsh

    # Its stopping rule is relative only for eigenvalues near 1 or above, and it cannot start from a product of 0.
    unit = max(symmetric.max(), -symmetric.min()) or 1.0

    def product(vector: Floats) -> Floats:
        checkpoint()
        return np.asarray(symmetric @ vector / unit + vector)

    start = np.random.default_rng(0).normal(size=len(symmetric))
    values, vectors = eigsh(LinearOperator(symmetric.shape, product, dtype=float), 2, which="LA", v0=start, tol=1e-11)
    return (values - 1) * unit, vectors


def classical_layout(distances: Floats) -> tuple[Floats, bool]:
    """The (n, 2) points that fit a distance matrix best (classical scaling), and whether they fit exactly."""
    products = _inner_products(distances)
    values, vectors = _leading(products)
    points = np.zeros((len(products), 2))
    points[:, : len(values)] = with_fixed_signs(vectors[:, :-3:-1]) * np.sqrt(values[:-3:-1].clip(0))
    for rows in blocks(len(points), 64):
        products[rows] -= points[rows] @ points.T
    products /= values[-1] or 1.0
    return points, bool(np.linalg.norm(products) <= 1e-9)
