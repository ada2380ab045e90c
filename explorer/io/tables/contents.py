"""What the reader of each format hands back."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Ints
from explorer.io.tables.limits import MOST_CELLS, MOST_ROWS
from explorer.model.reading import Reading
from explorer.model.table import Column


@dataclass(frozen=True)
class Contents:
    columns: tuple[Column, ...]
    found: Reading
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def sampled_rows(rows: int, columns: int, spare: int = 0) -> Ints:
    """A seeded choice of as many rows as the limits allow, less `spare`, in their order."""
    size = min(rows, min(MOST_ROWS, MOST_CELLS // columns) - spare)
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
