"""Array types and the few habits that every algorithm shares."""

from collections.abc import Iterator
from typing import Any, TypeVar, cast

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


def evenly_spaced(count: int, most: int) -> Ints:
    """At most `most` indices below `count`, with the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def thinned(values: ArrayT, most: int) -> ArrayT:
    """A view of no more than `most` rows, at a fixed stride."""
    return cast(ArrayT, values[:: len(values) // most + 1])


def ranges(starts: Ints | int, lengths: Ints) -> Ints:
    """Several runs of consecutive numbers, end to end: starts (5, 0) and lengths (2, 3) give 5, 6, 0, 1, 2."""
    numbers: Ints = np.arange(lengths.sum()) + (starts - np.cumsum(lengths) + lengths).repeat(lengths)
    return numbers


def true_cells(mask: Bools) -> tuple[Ints, Ints]:
    """The rows and columns of the true cells, row by row: `nonzero`, several times quicker."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return rows, columns


def sum_of_squares(values: Floats) -> float:
    """Of all the cells, in one quick pass whatever their layout. It is infinite if it overflows."""
    cells = values.ravel("K")
    with np.errstate(over="ignore"):
        return float(cells @ cells)


def rows_of(points: NDArray[Any], rows: Ints) -> NDArray[Any]:
    """`points[rows]`, in the points' own layout, which is quicker for those stored by columns."""
    if points.flags.c_contiguous:
        return points.take(rows, axis=0)
    return points.T.take(rows, axis=1).T if points.flags.f_contiguous else points[rows]


def column_spreads(points: Floats) -> Floats:
    """Each column's largest value less its least."""
    # numpy is slow to reduce a few columns together, and many one by one.
    return np.ptp(points, axis=0) if points.shape[1] > 8 else np.array([np.ptp(column) for column in points.T])


def first_copies(points: Floats) -> Ints:
    """For each row, the first row that equals it."""
    first = np.arange(len(points))
    # Equal rows have equal sums, and nearly always no others do, so only those need sorting by every column.
    sums = np.einsum("ij,j->i", points, np.sqrt(np.arange(2.0, points.shape[1] + 2)) % 1 + 1)
    if np.diff(np.sort(sums)).all():
        return first
    order = sums.argsort(kind="stable")
    same_sum = sums[order[1:]] == sums[order[:-1]]
    starts = np.append(True, ~same_sum)
    if (points[order[1:][same_sum]] != points[order[:-1][same_sum]]).any():
        order = np.lexsort(points.T)
        starts = np.append(True, np.diff(points[order], axis=0).any(axis=1))
    first[order] = order[starts][np.cumsum(starts) - 1]
    return first


def count_distinct(points: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than `enough`."""
    # Nearly always the first few rows settle it, which spares a sort of millions.
    for rows in (points[: 4 * enough], points):
        distinct = int(np.count_nonzero(first_copies(rows) == np.arange(len(rows))))
        if distinct >= enough:
            return enough
    return distinct


def first_true(mask: Bools) -> tuple[int, ...] | None:
    """The index of the first true cell, row by row, if there is one."""
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape))) if mask.any() else None
