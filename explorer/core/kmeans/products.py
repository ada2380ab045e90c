"""A quicker way to the same assignment, in any number of columns: one matrix product finds the nearest centers, and
another adds up the clusters.
"""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.nearest import Assigner, Assignment, count_ties, first_true, row_blocks, screened, tally
from explorer.core.progress import checkpoint


class Products(Assigner):
    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        self._origin = self.points.mean(axis=0)
        # Each point's offset from the origin, and a 1 that counts it.
        self._rows = np.ones((points.shape[1] + 1, len(points)))
        offsets = np.subtract(self.points.T, self._origin[:, None], out=self._rows[:-1])
        self._squares = np.einsum("dn,dn->n", offsets, offsets)
        self._total = float(self._squares.sum())

    def __call__(self, centers: Floats) -> Assignment:
        arms = centers - self._origin
        lengths = np.square(arms).sum(axis=1, keepdims=True)
        coefficients, longest = np.concatenate([-2 * arms, lengths], axis=1), lengths.max()
        labels, sums, ties = np.empty(len(self.points), dtype=np.uint8), np.zeros(coefficients.shape), 0
        for rows in row_blocks(len(labels), len(centers)):
            checkpoint()
            scores = coefficients @ self._rows[:, rows]
            nearest = screened(self.points[rows], centers, scores, self._squares[rows] + longest)
            labels[rows] = first_true(nearest)
            ties += count_ties(nearest)
            scores[:] = nearest
            sums += scores @ self._rows[:, rows].T
        sse = self._total + float(np.vdot(coefficients, sums))
        if ties or sse < 1e-3 * self._total:
            # A tied point was counted twice, or the expansion has cancelled too many digits.
            return tally(self.points, centers, labels, ties)
        return Assignment(labels, sums[:, -1].astype(np.intp), sums[:, :-1] - sums[:, -1:] * arms, sse)
