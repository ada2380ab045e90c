"""The table of distances between clusters under complete, average or Ward linkage, kept up to date as they merge."""

from collections.abc import Iterable, Iterator

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.linkage.ties import highest_tie
from explorer.core.progress import checkpoint

_CELLS_AT_ONCE = 65_536
# A smaller table is not worth packing when half its clusters are gone.
_WORTH_SHRINKING = 200


def _symmetric(size: int, upper: Iterable[tuple[int, Floats]]) -> Floats:
    cells = np.empty((size, size))
    for start, block in upper:
        cells[start : start + len(block), size - block.shape[1] :] = block
    for rows in blocks(size, 128):
        checkpoint()
        cells[rows.stop :, rows] = cells[rows, rows.stop :].T
        corner = np.triu(cells[rows, rows], 1)
        cells[rows, rows] = corner + corner.T
    np.fill_diagonal(cells, np.inf)
    return cells


class DistanceTable:
    """sizes: the clusters' weights. upper: blocks of rows with their first place, covering all above the diagonal."""

    def __init__(self, upper: Iterable[tuple[int, Floats]], sizes: Floats, method: str) -> None:
        self._cells, self._sizes, self._method = _symmetric(len(sizes), upper), sizes.copy(), method
        for rows in blocks(len(sizes), 64) if method == "ward" and (sizes > 1).any() else ():
            self._cells[rows] *= np.sqrt(2 * sizes[rows, None] * sizes / (sizes[rows, None] + sizes))
        # The cluster at each place of the table, and each cluster's place.
        self._names, self._places = np.arange(len(sizes)), np.arange(len(sizes))
        # Added to a row, it makes those that have been absorbed infinitely far.
        self._gone = np.zeros(len(sizes))
        self._left = len(sizes)

    def _in_blocks(self, count: int) -> Iterator[slice]:
        for some in blocks(count, max(16, _CELLS_AT_ONCE // len(self._cells))):
            checkpoint()
            yield some

    def nearest(self, clusters: Ints) -> tuple[Ints, Floats]:
        nearest, heights = np.empty(len(clusters), dtype=np.intp), np.empty(len(clusters))
        for some in self._in_blocks(len(clusters)):
            rows = self._cells.take(self._places[clusters[some]], axis=0)
            rows += self._gone
            first = (rows <= highest_tie(rows.min(axis=1, keepdims=True))).argmax(axis=1)
            nearest[some], heights[some] = self._names[first], rows[np.arange(len(rows)), first]
        return nearest, heights

    def _pooled(self, own: Floats, lost: Floats, merges: Floats, others: Floats) -> Floats:
        """The distances from a union, given those from its parts, which are overwritten.

        merges: the parts' two sizes and their distance. others: the sizes of the clusters that it is measured to.
        """
        if self._method == "complete":
            return np.maximum(own, lost, out=own)
        first, second, apart = merges
        if self._method == "ward":
            squares = (first + others) * own**2 + (second + others) * lost**2 - others * apart**2
            # Only the cells of absorbed clusters can be negative.
            return np.asarray(np.sqrt(np.abs(squares / (first + second + others))))
        share = second / (first + second)
        own *= 1 - share
        own += np.multiply(lost, share, out=lost)
        return own

    def join(self, kept: Ints, absorbed: Ints) -> None:
        cells, sizes = self._cells, self._sizes
        for some in self._in_blocks(len(kept)):
            own, lost = self._places[kept[some]], self._places[absorbed[some]]
            merges = np.array([sizes[own], sizes[lost], cells[own, lost]])
            rows = self._pooled(cells.take(own, axis=0), cells.take(lost, axis=0), merges[:, :, None], sizes)
            sizes[own] += sizes[lost]
            among = self._pooled(rows[:, own], rows[:, lost], merges, sizes[own, None])
            # Rounding must not make the table lopsided.
            rows[:, own] = np.minimum(among, among.T)
            cells[own], cells[:, own] = rows, rows.T
        self._gone[self._places[absorbed]] = np.inf
        self._left -= len(kept)
        if _WORTH_SHRINKING < 2 * self._left < len(cells):
            self._shrink()

    def _shrink(self) -> None:
        """Into the front of the same memory, where no row overtakes one that is still to be read."""
        places = np.flatnonzero(self._gone == 0)
        packed = self._cells.reshape(-1)[: len(places) ** 2].reshape(len(places), -1)
        for some in self._in_blocks(len(places)):
            packed[some] = self._cells.take(places[some], axis=0).take(places, axis=1)
        self._cells, self._names, self._gone = packed, self._names[places], np.zeros(len(places))
        self._sizes = self._sizes[places]
        self._places[self._names] = np.arange(len(places))
