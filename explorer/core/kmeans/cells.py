"""A quicker way to the same assignment: a cell of neighboring points that one center owns is counted all at once."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.nearest import (
    Assigner,
    Assignment,
    Labels,
    first_true,
    nearest_with_ties,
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
        size = round(2 * count ** (1 / 3))
        order = _snaking_order(points, min(round((count / size) ** (1 / width)), 256 if width == 2 else 32))
        columns = points.T.take(order, axis=1, mode="clip")
        super().__init__(columns.T)
        whole = count // size * size
        self._cells, self._spare = columns[:, :whole].reshape(width, -1, size), columns[:, whole:]

        starts = np.arange(0, whole, size)
        low, high = (extreme.reduceat(columns[:, :whole], starts, axis=1) for extreme in (np.minimum, np.maximum))
        self._middles = (low + high) / 2
        self._reaches = np.maximum(high - self._middles, self._middles - low)
        self._diagonals = (self._reaches**2).sum(axis=0)
        # (cells, d + 1, size) each point's offset from the middle of its cell, and a 1 that counts it.
        self._offsets = np.ones((len(starts), width + 1, size))
        offsets = np.subtract(self._cells, self._middles[:, :, None], out=self._offsets.swapaxes(0, 1)[:-1])
        self._sums = np.ascontiguousarray((self._offsets @ np.ones(size)).T)
        self._squares = np.vecdot(offsets, offsets).sum(axis=0)
        # Dividing a cell's sums between two centers loses digits if the cell spans a wide gap in the data.
        self._compact = self._diagonals <= 1e3 * np.sort(self._diagonals)[len(starts) // 2]

    def __call__(self, centers: Floats) -> Assignment:
        (width, cells, size), k = self._cells.shape, len(centers)
        first, rivals, numbers = self._claims(centers)
        labels = np.empty(len(self.points), dtype=np.uint8)
        by_cell = labels[: cells * size].reshape(cells, size)
        by_cell[:] = first[:, None]

        # A cell that two centers claim is cut in two by their bisector.
        pairs = np.flatnonzero((rivals == 2) & self._compact)
        holder = first[pairs]
        second = numbers[pairs].astype(np.uint8) - holder
        middles = self._middles.take(pairs, axis=1)
        lost, handed, clear = self._cut(pairs, centers.T.take([holder, second], axis=1) - middles[:, None])
        # The difference of two bytes may wrap around, and wraps back in the sum.
        by_cell[pairs] = holder[:, None] + lost.view(np.uint8) * (second - holder)[:, None]
        summed = rivals == 1
        summed[pairs] = clear

        # The points of any other cell, ties among them, are assigned one by one.
        crowded = np.flatnonzero(~summed)
        singles = np.concatenate([self._cells[:, crowded].reshape(width, -1), self._spare], axis=1)
        decided, ties = nearest_with_ties(singles.T, centers)
        by_cell[crowded] = decided[: len(crowded) * size].reshape(-1, size)
        labels[cells * size :] = decided[len(crowded) * size :]
        alone = np.zeros((width + 1, len(decided)))
        alone[-1] = 1

        # Each cell goes to its first claimant, which then hands the part that it lost to the second.
        parts = np.concatenate([self._sums * summed, -handed, handed, alone], axis=1)
        owners = np.concatenate([first, holder, second, decided])
        arms = np.concatenate([self._middles, middles, middles, singles], axis=1) - centers.T.take(owners, axis=1)
        carried = parts[-1] * arms
        sse = float(self._squares @ summed + 2 * np.vdot(arms, parts[:-1]) + np.vdot(arms, carried))
        parts[:-1] += carried
        totals = sums_by_cluster(parts, owners, k)
        return Assignment(labels, totals[:, -1].astype(np.intp), totals[:, :-1], sse, ties)

    def _claims(self, centers: Floats) -> tuple[Labels, Floats, Floats]:
        """For each cell: the center nearest its middle, how many centers might be nearest to one of its points, and
        the sum of their numbers.
        """
        leaders, tallies = np.empty(len(self._squares), dtype=np.uint8), np.empty((2, len(self._squares)))
        counters = np.arange(len(centers), dtype=float) ** [[0], [1]]
        gaps = (2 + _DOUBT) * np.abs(centers.T[:, :, None] - centers.T[:, None, :])
        for cells in row_blocks(len(self._squares), len(centers)):
            squared = squared_distances(self._middles[:, cells].T, centers)
            least = squared.min(axis=0)
            # The lead of one center over another is linear, so it is least at a corner of the box.
            leaders[cells] = first_true(squared == least)
            to_leaders = gaps.take(leaders[cells], axis=2, mode="clip")
            squared -= np.einsum("dkc,dc->kc", to_leaders, self._reaches[:, cells])
            tallies[:, cells] = counters @ (squared <= least + _DOUBT * (least + self._diagonals[cells]))
        return leaders, tallies[0], tallies[1]

    def _cut(self, cells: Ints, arms: Floats) -> tuple[Bools, Floats, Bools]:
        """arms: (d, 2, cells) from each cell's middle to its two claimants.

        Returns which points are nearer the second; (d + 1, cells) their sums; and which cells have no point in doubt.
        The other cells' sums are 0.
        """
        offsets = self._offsets.take(cells, axis=0)
        to_first, to_second = np.square(arms).sum(axis=0)
        # Scaled so that a lead between −1 and 1 is in doubt.
        bisectors = np.concatenate([2 * (arms[:, 1] - arms[:, 0]), [to_first - to_second]])
        bisectors /= _DOUBT * (to_first + to_second + self._diagonals[cells]) + np.finfo(float).tiny
        leads = (np.ascontiguousarray(bisectors.T)[:, None] @ offsets)[:, 0]
        lost, clear = leads > 0, np.ones(len(cells), dtype=bool)
        clear[np.flatnonzero(np.abs(leads, out=leads) <= 1) // leads.shape[1]] = False
        return lost, (offsets @ lost.astype(float)[:, :, None])[:, :, 0].T * clear, clear
