"""Increasing functions of the distances. They keep the order of the pairs, and zero stays zero."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.errors import Cure, InputError
from explorer.core.linkage.ties import rounded


def _ranks(distances: Floats) -> Floats:
    """1 for the shortest pair. Tied pairs share the lowest of their ranks."""
    tied = rounded(distances)
    pairs = tied[np.triu(np.ones(tied.shape, dtype=bool), 1)]
    ordered = np.sort(pairs[pairs > 0])
    return np.where(tied > 0, np.array([ordered.searchsorted(row) for row in tied]) + 1.0, 0.0)


TRANSFORMS: dict[str, Callable[[Floats], Floats]] = {
    "square": np.square,
    "root": np.sqrt,
    "log": np.log1p,
    "rank": _ranks,
}


def transformed(distances: Floats, name: str) -> Floats:
    if name == "square" and ((distances > 1e150) | ((distances > 0) & (distances < 1e-150))).any():
        cure = Cure("Use the distances as they are", {"transform": "none"})
        raise InputError("These distances are too large or too small to square.", cure)
    return TRANSFORMS[name](distances)
