"""The votes of the nearest k rows. All that tie with the k-th get one, so that row order never matters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.lower_bounds import lower_bounds, product_bounds
from explorer.core.near_neighbors import Grouped, nearest_by_bounds, nearest_in_tree
from explorer.core.progress import checkpoint
from explorer.core.row_distances import RowDistances

# (questions, count) → the distances and numbers of the nearest `count` voters, nearest first.
Finder = Callable[[Ints, int], tuple[Floats, Ints]]

# Squared distances that differ by no more than this share are the same.
_TIE = 1e-9
# Room for such ties, and for rounding.
_MARGIN = 1 + 10 * _TIE


@dataclass(frozen=True, eq=False)
class Voters:
    """points: the voters and then the questions. held: (voters, classes) the training rows at each voter."""

    points: Floats
    held: Ints
    k: int

    def __len__(self) -> int:
        return len(self.held)

    def votes(self, *, by_tree: bool) -> Ints:
        """(questions, classes)"""
        find = self._tree_finder() if by_tree else self._bounds_finder()
        sizes, class_count = self.held.sum(axis=1), self.held.shape[1]
        unsure, count = np.arange(len(self), len(self.points)), self.k + 1
        result = np.zeros((len(unsure), class_count), dtype=np.intp)
        while len(unsure):
            count = min(count, len(self))
            again = []
            for block in blocks(len(unsure), max(1, min(2_048, 1_000_000 // (count * class_count)))):
                checkpoint()
                rows = unsure[block]
                lengths, near = find(rows, count)
                enough = (sizes[near].cumsum(axis=1) >= self.k).argmax(axis=1)
                within = lengths <= lengths[np.arange(len(rows)), enough, None] * np.sqrt(1 + _TIE)
                result[rows - len(self)] = np.einsum("qn,qnc->qc", within.astype(np.intp), self.held[near])
                again.append(rows[within[:, -1] & (count < len(self))])
            unsure, count = np.concatenate(again), 4 * count
        return result

    def votes_without_each(self, widths: Sequence[int]) -> Iterator[Floats]:
        """For each question, (features, classes) with each feature dropped in turn. widths: their numbers of columns.

        One feature among many is a small part of a distance, so a single search finds the few voters that matter.
        """
        has_categories, starts = max(widths) > 1, np.cumsum([0, *widths[:-1]])
        sizes, held = np.minimum(self.held.sum(axis=1), self.k), self.held.astype(float)
        # The other features are added up afresh, since taking a large part from the total would lose their digits.
        others = 1 - np.eye(len(widths))
        # Two rows differ in at most two of a category's 0/1 columns.
        for question, near, reach in self._within_one_feature(least_part=2 if has_categories else 0):
            parts = self._squared_gaps(question, near)
            if has_categories:
                parts = np.add.reduceat(parts, starts, axis=1)
            matters = parts.sum(axis=1) <= (reach + parts.max(axis=1)) * _MARGIN
            near, squares = near[matters], others @ parts[matters].T
            reaches = np.partition(squares.repeat(sizes[near], axis=1), self.k - 1, axis=1)[:, self.k - 1, None]
            yield (squares <= reaches * (1 + _TIE)) @ held[near]

    def _within_one_feature(self, least_part: float) -> Iterator[tuple[int, Ints, float]]:
        """Each question, the voters that a dropped feature may bring within reach, and that reach.

        The reach is a squared distance that holds k voters with all the features.
        """
        bounds, size = product_bounds(RowDistances(self.points)), len(self)
        highs, lows = self.points.max(axis=1), self.points.min(axis=1)
        questions = np.arange(size, len(self.points))
        for some, block in bounds.in_blocks(questions, slice(size)):
            limits = Grouped(block, self.k).limits
            for question, row, limit in zip(questions[some].tolist(), block, limits, strict=True):
                checkpoint()
                reach = float(self._squared_gaps(question, np.flatnonzero(row <= limit)).sum(axis=1).max())
                widest = np.maximum(highs[:size] - lows[question], highs[question] - lows[:size])
                farthest = np.sqrt(reach + np.maximum(widest**2, least_part)) * _MARGIN
                yield question, np.flatnonzero(row <= bounds.limit(farthest)), reach

    def _squared_gaps(self, question: int, voters: Ints) -> Floats:
        gaps = self.points.take(voters, axis=0)
        gaps -= self.points[question]
        return np.square(gaps, out=gaps)

    def _tree_finder(self) -> Finder:
        from scipy.spatial import KDTree

        tree = KDTree(self.points[: len(self)], 32, compact_nodes=False, balanced_tree=False)
        return lambda rows, count: nearest_in_tree(tree, self.points[rows], count, "euclidean")

    def _bounds_finder(self) -> Finder:
        bounds = lower_bounds(RowDistances(self.points))

        def find(rows: Ints, count: int) -> tuple[Floats, Ints]:
            _, lengths, near = zip(*nearest_by_bounds(bounds, rows, len(self), count), strict=True)
            return np.vstack(lengths), np.vstack(near)

        return find
