"""The distances between the rows of a dataset, whether they are measured on points or read from a matrix."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.distances import ANGULAR, by_differences, from_squares, measure, prepared
from explorer.core.nearest import squared_distances
from explorer.core.products import Products
from explorer.core.progress import checkpoint

# From this many columns on, a matrix product is quicker than differences.
_WIDE = 6
# Fewer differences than this are not worth loading SciPy for.
_MANY = 1_000_000
_CACHE_BYTES = 600_000
_MOST_PRODUCTS_AT_ONCE = 2_000_000_000


def rows_at_once(others: int, columns: int, itemsize: int = 8) -> int:
    """So that a block of results stays in the processor's cache, but a product of many columns is still efficient."""
    efficient = min(3 * columns, 256, _MOST_PRODUCTS_AT_ONCE // (others * columns))
    return max(1, efficient, _CACHE_BYTES // (itemsize * others))


@dataclass(frozen=True, eq=False)
class RowDistances:
    """points: (n, d). matrix: (n, n), which takes their place if it is given."""

    points: Floats
    metric: str = "euclidean"
    matrix: Floats | None = None

    def __len__(self) -> int:
        return len(self.points if self.matrix is None else self.matrix)

    @cached_property
    def ready(self) -> Floats:
        """The points as `measure` takes them."""
        return np.ascontiguousarray(prepared(self.points, self.metric))

    @property
    def is_by_squares(self) -> bool:
        return self.metric in ("euclidean", *ANGULAR)

    @cached_property
    def _products(self) -> Products:
        return Products(self.ready)

    def pairs(self, first: Ints, second: Ints) -> Floats:
        """From each of `first` to the one of `second` at the same place, by differences."""
        if self.matrix is not None:
            return self.matrix[first, second]
        lengths, ready = np.empty(len(first)), self.ready
        for some in blocks(len(first), 1 + 32_768 // ready.shape[1]):
            checkpoint()
            lengths[some] = measure(ready.take(first[some], axis=0), ready.take(second[some], axis=0), self.metric)
        return lengths

    def in_blocks(self, rows: Ints, others: Ints | slice = slice(None)) -> Iterator[tuple[slice, Floats]]:
        """A slice of `rows` at a time, with their distances to `others`, so that memory stays small."""
        numbers = np.arange(len(self))[others]
        by_product = self.matrix is None and self.is_by_squares and self.points.shape[1] >= _WIDE
        targets = self._products.factors[others] if by_product else self.ready[others]
        for some in blocks(len(rows), rows_at_once(len(numbers), targets.shape[1] if by_product else 1)):
            checkpoint(some.start / len(rows))
            if self.matrix is not None:
                yield some, self.matrix[rows[some]][:, others]
            elif by_product:
                yield some, self._by_product(rows[some], numbers, targets)
            else:
                yield some, self._by_differences(rows[some], targets)

    def squares_from(self, rows: Ints) -> Floats:
        """(m, n) the squared Euclidean distances from a few rows to all."""
        if self.points.shape[1] < _WIDE:
            return squared_distances(self.points, self.points[rows])
        return np.square(self._by_product(rows, np.arange(len(self)), self._products.factors))

    def above_diagonal(self) -> Iterator[tuple[int, Floats]]:
        """Half the work of `in_blocks`: each block's first place, and its distances to all from that place on."""
        start, count = 0, len(self)
        while start < count:
            checkpoint(1 - (1 - start / count) ** 2)
            _, block = next(self.in_blocks(np.arange(start, count), slice(start, None)))
            yield start, block
            start += len(block)

    def _by_differences(self, rows: Ints, targets: Floats) -> Floats:
        if len(self) * self.ready.size < _MANY:
            return measure(self.ready[rows, None], targets, self.metric)
        return by_differences(self.ready[rows], targets, self.metric)

    def _by_product(self, rows: Ints, others: Ints, factors: Floats) -> Floats:
        squares, doubtful = self._products.squares(rows, factors)
        if 4 * len(doubtful) > squares.size:
            return self._by_differences(rows, self.ready[others])
        squares.ravel()[doubtful] = 0
        lengths = from_squares(squares, self.metric)
        own, other = np.divmod(doubtful, len(others))
        lengths.ravel()[doubtful] = self.pairs(rows[own], others[other])
        return lengths

    def among(self, rows: Ints) -> Floats:
        return np.vstack([block for _, block in self.in_blocks(rows, rows)])

    def by_centrality(self, rows: Ints) -> Ints:
        """`rows`, from the one with the least summed distance to the others. Ties keep their order."""
        sums = np.concatenate([block.sum(axis=1) for _, block in self.in_blocks(rows, rows)])
        return rows[np.argsort(np.round(sums / (sums.max() or 1), 12), kind="stable")]
