"""A quicker way to the same assignment: a cell of a grid that one center wholly owns is counted all at once."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.nearest import (
    TIE,
    Assignment,
    Labels,
    assign,
    count_true,
    first_true,
    nearest_with_ties,
    row_blocks,
    squared_distances,
    tally,
)

_FEWEST_POINTS = 12_000
_MOST_COLUMNS = 3


class Assigner:
    """Assigns `points` again and again. They are the points given, perhaps in another order."""

    def __init__(self, points: Floats) -> None:
        self.points = np.asfortranarray(points)

    def __call__(self, centers: Floats) -> Assignment:
        return assign(self.points, centers)


def assigner_for(points: Floats) -> Assigner:
    return Cells(points) if len(points) >= _FEWEST_POINTS and points.shape[1] <= _MOST_COLUMNS else Assigner(points)


def _sorted_by_cell(points: Floats) -> tuple[Floats, Ints]:
    """(d, n) the columns in the order of their cells, and how many points each occupied cell holds."""
    count, width = points.shape
    # Finer cells leave fewer points in doubt but cost more to judge; the two balance near n^(2/3) cells.
    side = int(min(2 * count ** (2 / 3), 60_000) ** (1 / width))
    # Outliers are swept into the edge cells, or one of them would squeeze all the rest into a single cell.
    ranked = np.sort(points[:: count // 1_000 + 1], axis=0)
    lows, highs = ranked[len(ranked) // 300], ranked[-1 - len(ranked) // 300]
    cells = np.zeros(count, dtype=np.uint16)
    for column, low, high in zip(points.T, lows, highs, strict=True):
        cells *= side
        cells += ((column - low) * (side / (high - low or 1))).clip(0, side - 1).astype(np.uint16)
    order, counts = np.argsort(cells, kind="stable"), np.bincount(cells)
    return np.stack([column.take(order) for column in points.T]), counts[counts > 0]


class Cells(Assigner):
    """Each cell keeps the box around its points, and their summed offsets and squared distances from its middle."""

    def __init__(self, points: Floats) -> None:
        columns, self._counts = _sorted_by_cell(points)
        super().__init__(columns.T)
        self._starts = starts = np.cumsum(self._counts) - self._counts
        low, high = (extreme.reduceat(columns, starts, axis=1) for extreme in (np.minimum, np.maximum))
        self._middles = (low + high) / 2
        self._reaches = np.maximum(high - self._middles, self._middles - low)
        self._sums, self._squares = np.empty(low.shape), np.zeros(len(starts))
        for axis, column in enumerate(columns):
            offsets = column - self._middles[axis].repeat(self._counts)
            self._sums[axis] = np.add.reduceat(offsets, starts)
            self._squares += np.add.reduceat(np.square(offsets, out=offsets), starts)

    def __call__(self, centers: Floats) -> Assignment:
        claims = self._claims(centers)
        first, rivals = first_true(claims), count_true(claims)
        labels = first.repeat(self._counts)

        pairs, crowded = np.flatnonzero(rivals == 2), np.flatnonzero(rivals > 2)
        rows = self._rows_in(np.concatenate([pairs, crowded]))
        doubtful, paired = self.points.T.take(rows, axis=1).T, self._counts[pairs].sum()
        last = len(centers) - 1 - first_true(claims[::-1].take(pairs, axis=1))
        of_two, ties = self._nearer(doubtful[:paired], centers, first[pairs], last, self._counts[pairs])
        of_all, more_ties = nearest_with_ties(doubtful[paired:], centers)
        labels[rows] = decided = np.concatenate([of_two, of_all])
        rest = tally(doubtful, centers, decided)

        owned = rivals == 1
        owners, counts, sums = first.astype(np.intp), self._counts * owned, self._sums * owned
        arms = self._middles - centers.T.take(owners, axis=1)
        pulls = sums + counts * arms
        return Assignment(
            labels,
            rest.sizes + np.bincount(owners, counts, len(centers)).astype(np.intp),
            rest.pulls + np.column_stack([np.bincount(owners, pull, len(centers)) for pull in pulls]),
            rest.sse + float(self._squares @ owned + np.vdot(arms, pulls + sums)),
            ties + more_ties,
        )

    def _claims(self, centers: Floats) -> Bools:
        """(k, cells) whether a center might be nearest to some point of the cell."""
        claims = np.empty((len(centers), len(self._counts)), dtype=bool)
        # The excess over 2 and the factor below leave room for rounding and for ties.
        gaps = 2.000_001 * np.abs(centers.T[:, :, None] - centers.T[:, None, :])
        for cells in row_blocks(len(self._counts), len(centers)):
            squared = squared_distances(self._middles[:, cells].T, centers)
            least = squared.min(axis=0)
            leaders = first_true(squared == least).astype(np.intp)
            # The lead of one center over another is linear, so it is least at a corner of the box.
            for gap, reach in zip(gaps, self._reaches[:, cells], strict=True):
                loss = gap.take(leaders, axis=1)
                squared -= np.multiply(loss, reach, out=loss)
            claims[:, cells] = squared <= least + 1e-9 * (least + (self._reaches[:, cells] ** 2).sum(axis=0))
        return claims

    def _rows_in(self, cells: Ints) -> Ints:
        counts = self._counts[cells]
        rows: Ints = (self._starts[cells] - np.cumsum(counts) + counts).repeat(counts)
        return rows + np.arange(len(rows))

    @staticmethod
    def _nearer(points: Floats, centers: Floats, first: Labels, last: Labels, counts: Ints) -> tuple[Labels, int]:
        """Decide the points of cells that only two centers claim."""

        def squared_to(claimants: Labels) -> Floats:
            gaps = centers.T.take(claimants, axis=1).repeat(counts, axis=1) - points.T
            squared: Floats = np.square(gaps, out=gaps).sum(axis=0)
            return squared

        to_first, to_last = squared_to(first), squared_to(last)
        lost = to_first > TIE * to_last
        ties = len(points) - np.count_nonzero(lost) - np.count_nonzero(to_last > TIE * to_first)
        return first.repeat(counts) + lost * (last - first).repeat(counts), int(ties)
