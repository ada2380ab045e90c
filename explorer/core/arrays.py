"""Array types and the few habits that every algorithm shares."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    """Mark an array read-only, so that documents and traces can share it."""
    array.flags.writeable = False
    return array


def blocks(count: int, size: int = 16_384) -> Iterator[slice]:
    """Slices that cover `count` rows in pieces small enough to stay in the processor's cache."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def seeded_rows(count: int, most: int, seed: int = 0) -> Ints:
    """All of `count` rows in order or, if there are more than `most`, the same random `most` of them every time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def ranges(starts: Ints | int, lengths: Ints) -> Ints:
    """Several runs of consecutive numbers, end to end: starts (5, 0) and lengths (2, 3) give 5, 6, 0, 1, 2."""
    numbers: Ints = np.arange(lengths.sum()) + (starts - np.cumsum(lengths) + lengths).repeat(lengths)
    return numbers


def count_distinct(points: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than `enough`."""
    # Nearly always the first few rows settle it, which spares a sort of millions.
    for rows in (points[: 4 * enough], points):
        ordered = rows[np.lexsort(rows.T)]
        distinct = min(len(rows), 1) + int((ordered[1:] != ordered[:-1]).any(axis=1).sum())
        if distinct >= enough:
            return enough
    return distinct


def first_true(mask: Bools) -> tuple[int, ...] | None:
    """The index of the first true cell, row by row, if there is one."""
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape))) if mask.any() else None
