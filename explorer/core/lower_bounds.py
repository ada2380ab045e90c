"""Quick lower bounds on all the distances, so that only the few pairs that matter need be measured exactly."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.distances import ANGULAR, COSINE_ZERO
from explorer.core.products import Products, product_error
from explorer.core.progress import checkpoint, part_of_task
from explorer.core.row_distances import RowDistances, rows_at_once

Bounds: TypeAlias = NDArray[Any]

# With fewer differences to take than this, measuring every pair is quicker.
_WORTHWHILE = 400_000
# So many columns' differences add up within 16 bits. Fewer at once are slower, but leave finer steps.
_COLUMNS_AT_ONCE = 64, 8
# In fewer columns, a bound is found almost as quickly as it is looked up.
_FEWEST_TABLED_COLUMNS = 32
_MOST_TABLE_BYTES = 100_000_000


class LowerBounds(ABC):
    """The bounds are in units of their own, which rise with the distance. never: a bound that is above every limit."""

    never: float = np.inf

    def __init__(self, distances: RowDistances) -> None:
        self.distances = distances

    @abstractmethod
    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Bounds]]:
        """A slice of `rows` at a time, with their bounds to `others`. The caller may overwrite them."""

    @abstractmethod
    def limit(self, lengths: Floats) -> Bounds:
        """No pair within such a distance has a higher bound."""

    @abstractmethod
    def least_length(self, bounds: Bounds) -> Floats:
        """No pair with such a bound, or a higher one, is nearer."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.limit(np.zeros(0)).dtype

    def are_tight(self, spare: float = 0) -> bool:
        """Whether they tell a point's nearest neighbor from the next few, or from all but `spare`, on a sample."""
        rows = np.arange(0, len(self.distances), len(self.distances) // 16 + 1)
        bounds = np.vstack([block for _, block in self.in_blocks(rows)])
        bounds[np.arange(len(rows)), rows] = self.never
        exact = self.distances.pairs(rows, bounds.argmin(axis=1))
        if np.count_nonzero(bounds <= self.limit(exact)[:, None]) <= spare * len(rows):
            return True
        return bool(np.mean(self.least_length(bounds.min(axis=1)) >= 0.95 * exact) >= 0.8)


class ExactBounds(LowerBounds):
    """The distances themselves, less their rounding."""

    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Bounds]]:
        return self.distances.in_blocks(rows, others)

    def limit(self, lengths: Floats) -> Bounds:
        return lengths * (1 + 1e-12)

    def least_length(self, bounds: Bounds) -> Floats:
        return np.asarray(bounds * (1 - 1e-12), dtype=np.float64)


class ProductBounds(LowerBounds):
    """For Euclidean and angular distances: their squares by a matrix product, less the most that it can be off."""

    def __init__(self, distances: RowDistances, dtype: type[np.floating[Any]], by_columns: bool = False) -> None:
        super().__init__(distances)
        self._dtype, self._rounding = dtype, float(np.finfo(dtype).eps)
        self.products = Products(distances.ready, dtype, product_error(distances.ready.shape[1], dtype), by_columns)

    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Bounds]]:
        targets = self.products.factors[others]
        for some in blocks(len(rows), rows_at_once(len(targets), targets.shape[1], targets.itemsize)):
            checkpoint(some.start / len(rows))
            yield some, self.products.queries(rows[some]) @ targets.T

    def square_limit(self, lengths: Any) -> Any:
        """`limit` in double precision, for an array or one number."""
        unit = self.products.unit
        squares = 2 * (lengths + COSINE_ZERO) / unit**2 if self.distances.metric in ANGULAR else (lengths / unit) ** 2
        return squares * (1 + 8 * self._rounding)

    def limit(self, lengths: Floats) -> Bounds:
        return np.asarray(np.minimum(self.square_limit(lengths), np.finfo(self._dtype).max), dtype=self._dtype)

    def least_length(self, bounds: Bounds) -> Floats:
        chords = np.sqrt(np.maximum(bounds, 0), dtype=np.float64) * self.products.unit
        return chords**2 / 2 - COSINE_ZERO if self.distances.metric in ANGULAR else chords


class RoundedBounds(LowerBounds):
    """For Manhattan and Chebyshev distances: on coordinates rounded to 16 bits, which go many to an instruction."""

    def __init__(self, distances: RowDistances, at_once: int) -> None:
        super().__init__(distances)
        points, self._adds, self._at_once = distances.ready, distances.metric == "manhattan", at_once
        # Outliers are drawn in, which only lowers distances, or one of them would make the steps coarse.
        sample = np.sort(points[:: len(points) // 500 + 1], axis=0)
        low, high = sample[len(sample) // 200], sample[-1 - len(sample) // 200]
        spans = np.add.reduceat(high - low, range(0, len(low), at_once)) if self._adds else high - low
        self._step = float(spans.max()) / 32_000 or 1.0
        self._columns = np.empty(points.shape[::-1], dtype=np.int16)
        for rows in blocks(len(points), 1 + 65_536 // len(low)):
            self._columns[:, rows] = np.rint((points[rows].clip(low, high) - low) / self._step).T
        self._slack = 1.01 * (len(low) if self._adds else 1)
        self._dtype = np.int32 if len(spans) > 1 and self._adds else np.int16
        self.never = np.iinfo(self._dtype).max

    def _combined(self, sources: Bounds, targets: Bounds) -> Bounds:
        combine = np.add if self._adds else np.maximum
        total: Bounds = np.abs(targets[0] - sources[0])
        gaps = np.empty_like(total)
        with np.errstate():
            # With the usual buffers numpy copies short rows before it subtracts, which takes as long again.
            np.setbufsize(1_024)
            for source, target in zip(sources[1:], targets[1:], strict=True):
                combine(total, np.abs(np.subtract(target, source, out=gaps), out=gaps), out=total)
        return total

    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Bounds]]:
        targets = np.ascontiguousarray(self._columns[:, others])
        first, *later = blocks(len(targets), self._at_once if self._adds else len(targets))
        for some in blocks(len(rows), 1 + 196_608 // targets.shape[1]):
            checkpoint(some.start / len(rows))
            sources = self._columns[:, rows[some], None]
            total: Bounds = self._combined(sources[first], targets[first]).astype(self._dtype, copy=False)
            for group in later:
                total += self._combined(sources[group], targets[group])
            yield some, total

    def limit(self, lengths: Floats) -> Bounds:
        return np.minimum(lengths / self._step + self._slack + 1, self.never - 1).astype(self._dtype)

    def least_length(self, bounds: Bounds) -> Floats:
        return (np.asarray(bounds, dtype=np.float64) - self._slack) * self._step


class TabledBounds(LowerBounds):
    """Other bounds, found once for each pair and then looked up."""

    def __init__(self, bounds: LowerBounds) -> None:
        super().__init__(bounds.distances)
        self._bounds, self.never, count = bounds, bounds.never, len(bounds.distances)
        self._table = np.empty((count, count), bounds.dtype)
        for rows in blocks(count, 128):
            later = slice(rows.start, None)
            with part_of_task(1 - (1 - rows.start / count) ** 2):
                strip = np.vstack([block for _, block in bounds.in_blocks(np.arange(count)[rows], later)])
            self._table[rows, later], self._table[later, rows] = strip, strip.T

    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Bounds]]:
        for some in blocks(len(rows), rows_at_once(len(self._table), 1, self._table.itemsize)):
            checkpoint(some.start / len(rows))
            whole = self._table.take(rows[some], axis=0)
            yield some, whole[:, others] if isinstance(others, slice) else whole.take(others, axis=1)

    def limit(self, lengths: Floats) -> Bounds:
        return self._bounds.limit(lengths)

    def least_length(self, bounds: Bounds) -> Floats:
        return self._bounds.least_length(bounds)


def for_several_passes(bounds: LowerBounds) -> LowerBounds:
    """In a table, if that is small and they are slow to find, as they are with no matrix product."""
    distances = bounds.distances
    by_differences = distances.matrix is None and not distances.is_by_squares
    are_slow = by_differences and distances.points.shape[1] >= _FEWEST_TABLED_COLUMNS
    fits = len(distances) ** 2 * bounds.dtype.itemsize <= _MOST_TABLE_BYTES
    return TabledBounds(bounds) if are_slow and fits else bounds


def product_bounds(distances: RowDistances, by_columns: bool = False) -> ProductBounds:
    """In single precision, which is twice as quick, unless the points crowd too closely for it."""
    single = ProductBounds(distances, np.float32, by_columns)
    return single if single.are_tight() else ProductBounds(distances, np.float64, by_columns)


def lower_bounds(distances: RowDistances) -> LowerBounds:
    """The quickest that suit these points."""
    if distances.matrix is not None or len(distances) * distances.points.size < _WORTHWHILE:
        return ExactBounds(distances)
    choices: Iterable[LowerBounds]
    if distances.is_by_squares:
        choices = [bounds := product_bounds(distances)]
        if bounds.products.factors.itemsize == 4:
            return bounds
    else:
        choices = (RoundedBounds(distances, at_once) for at_once in _COLUMNS_AT_ONCE)
    # Measuring every pair is so much slower that even loose bounds are better.
    return next((each for each in choices if each.are_tight(len(distances) / 200)), ExactBounds(distances))
