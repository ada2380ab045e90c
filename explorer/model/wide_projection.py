"""Projections of more columns than rows, which never build a square of the columns: 25,000² numbers take 5 GB."""

from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.projection import Projection
from explorer.model.words import percent


def fit_wide(points: Floats, names: tuple[str, ...], axes: tuple[str, str] | None) -> Projection:
    """What `Projection.fit` gives, for (n, d) points with 2 <= n < d."""
    mean, width = points.mean(axis=0), len(names)
    if axes:
        origin, basis, titles = np.zeros(width), np.zeros((width, 2)), axes
        basis[[names.index(name) for name in axes], [0, 1]] = 1
        note = f"2 of the {width:,} clustered columns"
    else:
        origin, centered, titles = mean, points - mean, ("principal component 1", "principal component 2")
        # The products of the rows have the same nonzero eigenvalues as those of the columns.
        variances, weights = np.linalg.eigh(centered @ centered.T)
        basis = np.linalg.qr(centered.T @ weights[:, [-1, -2]]).Q
        basis = basis * np.where(basis[np.abs(basis).argmax(axis=0), [0, 1]] < 0, -1, 1)
        share = float(variances[-2:].sum() / variances.sum()) if variances[-1] > 0 else 1.0
        note = f"First two principal components of {width:,} columns: {percent(share, 2)} of the variance"
    flat = Projection.fit((points - origin) @ basis, titles, None)
    return replace(flat, origin=origin, basis=basis, anchor=mean, note=note)
