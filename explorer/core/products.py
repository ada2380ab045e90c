"""Squared Euclidean distances as one matrix product, |x|² + |y|² − 2 x·y, which is far quicker than differences."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, Ints, blocks

_CELLS_AT_ONCE = 65_536
_LONGEST_SQUARE = 1e16


def product_error(columns: int, dtype: type[np.floating[Any]]) -> float:
    """The most that rounding adds to a squared distance, or takes from it, as a share of |x|² + |y|²."""
    return (1.5 * columns + 8) * float(np.finfo(dtype).eps)


def _power_of_two_above(size: float) -> float:
    return 2.0 ** int(np.frexp(size)[1])


def _as_queries(factors: NDArray[Any]) -> NDArray[Any]:
    queries: NDArray[Any] = -2 * factors
    queries[:, -2], queries[:, -1] = factors[:, -1], 1
    return queries


class Products:
    """`queries(rows) @ factors.T` is the squared distances in units of `unit`², less `shrink` times |x|² + |y|².

    factors: (n, d + 2) each point's offset from a middle one, a 1, and that offset's squared length.
    """

    def __init__(
        self, points: Floats, dtype: type[np.floating[Any]] = np.float64, shrink: float = 0.0, by_columns: bool = False
    ) -> None:
        # A value from the data keeps whole numbers whole, and a median is not drawn away by an outlier.
        sample = np.sort(points[:: len(points) // 64 + 1], axis=0)
        self.origin, self._shrink = sample[len(sample) // 2], shrink
        # What underflows must not lift a lower bound either.
        self._underflow = shrink * 1e12 * float(np.finfo(dtype).tiny)
        self.factors: NDArray[Any] = np.empty((len(points), points.shape[1] + 2), dtype, "F" if by_columns else "C")
        # Single precision overflows early, so its offsets are scaled to about 1. The sample nearly always tells how.
        is_single = dtype is np.float32
        self.unit = _power_of_two_above((sample[-1] - sample[0]).max()) if is_single else 1.0
        with np.errstate(over="ignore"):
            self._fill(self.factors, points)
        if is_single and self.factors[:, -1].max() > _LONGEST_SQUARE:
            self.unit = _power_of_two_above(max(points.max(), -points.min()))
            self._fill(self.factors, points)

    def _fill(self, factors: NDArray[Any], points: Floats) -> NDArray[Any]:
        offsets, (count, width) = factors[:, :-2], points.shape
        order: Literal["C", "F"] = "C" if factors.flags.c_contiguous else "F"
        parts: Iterable[tuple[slice, slice]]
        if order == "C":
            parts = ((rows, slice(None)) for rows in blocks(count, 1 + _CELLS_AT_ONCE // width))
        else:
            parts = ((slice(None), columns) for columns in blocks(width, 1 + _CELLS_AT_ONCE // count))
        for part in parts:
            gaps = np.subtract(points[part], self.origin[part[1]], order=order)
            np.multiply(gaps, 1 / self.unit, out=offsets[part], casting="same_kind")
        lengths = np.einsum("ij,ij->i", offsets, offsets)
        factors[:, -2] = 1
        factors[:, -1] = lengths * (1 - self._shrink) - self._underflow
        return factors

    def _factors_for(self, points: Floats) -> NDArray[Any]:
        return self._fill(np.empty((len(points), self.factors.shape[1]), self.factors.dtype), points)

    def move(self, rows: Ints, points: Floats) -> None:
        self.factors[rows] = self._factors_for(points)

    def move_one(self, row: int, point: Floats) -> None:
        offset = ((point - self.origin) / self.unit).astype(self.factors.dtype)
        self.factors[row, :-2] = offset
        self.factors[row, -1] = float(offset.dot(offset)) * (1 - self._shrink) - self._underflow

    def from_one(self, row: int) -> NDArray[Any]:
        """(n,) the same as `queries([row]) @ factors.T`."""
        own = self.factors[row]
        query = own * -2
        query[-2], query[-1] = own[-1], 1
        squares: NDArray[Any] = self.factors.dot(query)
        return squares

    def queries(self, rows: Ints | slice) -> NDArray[Any]:
        return _as_queries(self.factors[rows])

    def queries_for(self, points: Floats) -> NDArray[Any]:
        """The same for other points."""
        return _as_queries(self._factors_for(points))

    def squares(self, rows: Ints | slice, others: NDArray[Any], least: float = 0.0) -> tuple[Floats, Ints]:
        """To `others`, which are rows of `factors`; and the flat places where too many digits have cancelled.

        least: squares up to this count as such places too.
        """
        queries = self.queries(rows)
        squares = queries @ others.T
        return squares, np.flatnonzero(squares <= queries[:, -2:-1] / 32 + least)
