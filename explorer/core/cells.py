"""A quicker way to the same assignment: a cell of neighboring points that one center owns is counted all at once."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.nearest import (
    Assigner,
    Assignment,
    assign,
    count_true,
    first_true,
    row_blocks,
    squared_distances,
    sums_by_cluster,
)

# A lead smaller than this share of the squared distances may be rounding, or a tie.
_DOUBT = 1e-9


def _snaking_order(points: Floats, strips: int) -> Ints:
    """The rows in an order that keeps neighbors together: up one strip of the space and down the next."""
    count, width = points.shape
    levels = 2 ** int(np.log2(65_535 / strips ** (width - 1)))
    # Outliers are swept to the edges, or one of them would squeeze all the rest into a single strip.
    ranked = np.sort(points[:: count // 1_000 + 1], axis=0)
    lows, highs = ranked[len(ranked) // 300], ranked[-1 - len(ranked) // 300]
    # Sixteen bits, because numpy sorts those in linear time.
    codes = np.zeros(count, dtype=np.uint16)
    for axis, (column, low, high) in enumerate(zip(points.T, lows, highs, strict=True)):
        parts = strips if axis < width - 1 else levels
        part = ((column - low) * (parts / (high - low or 1))).clip(0, parts - 1).astype(np.uint16)
        codes = codes * parts + (part if axis < width - 1 else part ^ (codes & 1) * (parts - 1))
    return np.argsort(codes, kind="stable")


class Cells(Assigner):
    """Cells of equally many points. Each keeps the box around them, and their sums about the middle of that box."""

    def __init__(self, points: Floats) -> None:
        count, width = points.shape
        # Smaller cells leave fewer points in doubt but cost more to judge; the two balance near this size.
        size = round(1.8 * count ** (1 / 3))
        order = _snaking_order(points, min(round((count / size) ** (1 / width)), 256 if width == 2 else 32))
        columns = points.T.take(order, axis=1, mode="clip")
        super().__init__(columns.T)
        self._spare = columns[:, count // size * size :]
        self._cells = np.ascontiguousarray(columns[:, : count // size * size].reshape(width, -1, size))

        starts = np.arange(0, count - size + 1, size)
        flat = self._cells.reshape(width, -1)
        low, high = (extreme.reduceat(flat, starts, axis=1) for extreme in (np.minimum, np.maximum))
        self._middles = (low + high) / 2
        self._reaches = np.maximum(high - self._middles, self._middles - low)
        self._diagonals = (self._reaches**2).sum(axis=0)
        offsets = self._cells - self._middles[:, :, None]
        # The last row counts the points.
        self._sums = np.vstack([offsets @ np.ones(size), np.full(len(starts), size)])
        self._squares = np.einsum("dcp,dcp->c", offsets, offsets)
        # Dividing a cell's sums between two centers loses digits if the cell spans a wide gap in the data.
        self._compact = self._diagonals <= 1e3 * np.sort(self._diagonals)[len(starts) // 2]

    def __call__(self, centers: Floats) -> Assignment:
        width, _, size = self._cells.shape
        claims = self._claims(centers)
        first, rivals = first_true(claims), count_true(claims)
        labels = np.empty(len(self.points), dtype=np.uint8)
        by_cell = labels[: len(first) * size].reshape(-1, size)
        by_cell[:] = first[:, None]

        # A cell that two centers claim is cut in two by their bisector.
        pairs = np.flatnonzero((rivals == 2) & self._compact)
        second = len(centers) - 1 - first_true(claims[::-1].take(pairs, axis=1))
        lost, lost_sums, clear = self._cut(pairs, centers.T.take(first[pairs], axis=1), centers.T.take(second, axis=1))
        by_cell[pairs] += lost * (second - first[pairs])[:, None]
        summed = rivals == 1
        summed[pairs] = clear

        # The points of any other cell, ties among them, are assigned one by one.
        crowded = np.flatnonzero(~summed)
        rest = assign(np.hstack([self._cells.take(crowded, axis=1).reshape(width, -1), self._spare]).T, centers)
        by_cell[crowded] = rest.labels[: len(crowded) * size].reshape(-1, size)
        labels[by_cell.size :] = rest.labels[len(crowded) * size :]

        # Each cell goes to its first claimant, which then hands the part that it lost to the second.
        handed = lost_sums * clear
        parts = np.concatenate([self._sums * summed, -handed, handed], axis=1)
        owners = np.concatenate([first, first[pairs], second]).astype(np.intp)
        middles = self._middles.take(pairs, axis=1)
        arms = np.concatenate([self._middles, middles, middles], axis=1) - centers.T.take(owners, axis=1)
        carried = parts[-1] * arms
        sse = float(self._squares @ summed + np.vdot(arms, 2 * parts[:-1] + carried))
        parts[:-1] += carried
        totals = sums_by_cluster(parts, owners, len(centers))
        sizes, pulls = totals[:, -1].astype(np.intp), totals[:, :-1]
        return Assignment(labels, rest.sizes + sizes, rest.pulls + pulls, rest.sse + sse, rest.ties)

    def _claims(self, centers: Floats) -> Bools:
        """(k, cells) whether a center might be nearest to some point of the cell."""
        claims = np.empty((len(centers), len(self._squares)), dtype=bool)
        gaps = (2 + _DOUBT) * np.abs(centers.T[:, :, None] - centers.T[:, None, :])
        for cells in row_blocks(len(self._squares), len(centers)):
            squared = squared_distances(self._middles[:, cells].T, centers)
            least = squared.min(axis=0)
            leaders = first_true(squared == least).astype(np.intp)
            # The lead of one center over another is linear, so it is least at a corner of the box.
            for gap, reach in zip(gaps, self._reaches[:, cells], strict=True):
                loss = gap.take(leaders, axis=1)
                squared -= np.multiply(loss, reach, out=loss)
            claims[:, cells] = squared <= least + _DOUBT * (least + self._diagonals[cells])
        return claims

    def _cut(self, cells: Ints, first: Floats, second: Floats) -> tuple[Bools, Floats, Bools]:
        """Which points of each cell are nearer its second center; (d + 1, cells) their summed offsets and their
        number; and whether all of the cell's points are clear of the bisector.
        """
        middles = self._middles.take(cells, axis=1)
        offsets = self._cells.take(cells, axis=1)
        offsets -= middles[:, :, None]
        to_first, to_second = (np.square(center - middles).sum(axis=0) for center in (first, second))
        leads = np.einsum("dcp,dc->cp", offsets, 2 * (second - first))
        doubt = _DOUBT * (to_first + to_second + self._diagonals[cells])
        lost = leads > (to_second - to_first + doubt)[:, None]
        doubtful = (leads >= (to_second - to_first - doubt)[:, None]) != lost
        clear = np.ones(len(cells), dtype=bool)
        clear[np.flatnonzero(doubtful) // lost.shape[1]] = False
        shares, sums = lost.astype(float), np.empty((len(offsets) + 1, len(cells)))
        np.vecdot(offsets, shares, out=sums[:-1])
        np.vecdot(shares, shares, out=sums[-1])
        return lost, sums, clear
