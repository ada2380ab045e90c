"""A quicker way to the same assignment, in any number of columns: look only at points that may change cluster.

A point's margin is how much nearer its own center is than the next. It cannot change cluster until the centers have
moved that far, and a cluster's sums change only by the points that come and go.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Floats, Ints, blocks, rows_of, sum_of_squares
from explorer.core.nearest import Assigner, Assignment, Labels, first_true, nearest_with_ties, tally
from explorer.core.products import Products, product_error
from explorer.core.progress import checkpoint

_ROUNDING = float(np.finfo(np.float32).eps)
_CELLS_AT_ONCE, _MOST_MOVED_CELLS = 131_072, 1_000_000
# Any farther from the points, in the units of `Products`, and a center's squared length overflows single precision.
_FARTHEST = 1e15
# Turning many columns into rows, which are quicker to pick out, repays only a run of more passes than this.
_MANY_COLUMNS, _PASSES_BY_COLUMNS = 32, 12


class Margins(Assigner):
    def __init__(self, points: Floats) -> None:
        self.points = points
        self._error = product_error(points.shape[1], np.float32)
        self._prepare(by_columns=points.flags.f_contiguous and points.shape[1] >= _MANY_COLUMNS)
        self._passes = 0

    def _prepare(self, *, by_columns: bool) -> None:
        """most_picked: picking out more of the rows than this takes longer than looking at all."""
        self.products = Products(self.points, np.float32, self._error, by_columns)
        self.most_picked = len(self.points) // 8 if by_columns else 2 * len(self.points) // 3

    @cached_property
    def squares(self) -> float:
        return sum_of_squares(self.points)

    def for_run(self, k: int) -> Assigner:
        return _Run(self)

    def in_blocks(self, count: int, k: int) -> Iterator[slice]:
        for some in blocks(count, max(256, _CELLS_AT_ONCE // max(k, min(_MANY_COLUMNS, self.points.shape[1])))):
            checkpoint()
            yield some

    def nearest(self, rows: Ints | None, centers: Floats) -> tuple[Labels, NDArray[Any], int]:
        """For these rows or all: their nearest centers, lower bounds on their margins, and how many are tied."""
        self._passes += 1
        if self._passes == _PASSES_BY_COLUMNS and not self.products.factors.flags.c_contiguous:
            self._prepare(by_columns=False)
        products, count = self.products, len(self.points if rows is None else rows)
        labels, margins = np.zeros(count, dtype=np.uint8), np.zeros(count, dtype=np.float32)
        if np.abs(centers - products.origin).max() < _FARTHEST * products.unit:
            queries = products.queries_for(centers)
            lengths = queries[:, -2].copy()
            for some in self.in_blocks(count, len(centers)):
                factors = products.factors[some] if rows is None else rows_of(products.factors, rows[some])
                squares = queries @ factors.T
                least = squares.min(axis=0)
                labels[some] = first = first_true(squares == least)
                squares[first, np.arange(len(first))] = np.inf
                # The squares are lower bounds, and too low by no more than this.
                least += 2.1 * self._error * (factors[:, -1] + lengths.take(first) + 1e-24)
                margins[some] = np.sqrt(squares.min(axis=0).clip(0)) * (1 - 4 * _ROUNDING) - np.sqrt(least.clip(0))
        unsure, ties = np.flatnonzero(margins <= 0), 0
        if len(unsure):
            labels[unsure], ties = nearest_with_ties(self.points[unsure if rows is None else rows[unsure]], centers)
        return labels, margins, ties


class _Run(Assigner):
    """drift: by how much, at most, any margin has shrunk since the start. expiry: the drift at which a point is due.

    highest: the largest SSE since the clusters were last added up afresh, to which its rounding is due.
    """

    def __init__(self, assigner: Margins) -> None:
        self._assigner, self.points = assigner, assigner.points
        self._last: tuple[Floats, Assignment] | None = None
        self._expiry = np.empty(len(self.points))
        self._drift = self._highest = 0.0

    def _afresh(self, centers: Floats, labels: Labels, ties: int) -> Assignment:
        found = tally(self.points, centers, labels, ties, self._assigner.squares)
        self._highest = found.sse
        return found

    def _changes(self, centers: Floats, labels: Labels) -> tuple[Ints, Labels, int]:
        """The rows that change cluster, their new labels, and the number of ties."""
        due = np.flatnonzero(self._expiry <= self._drift * (1 + 1e-12))
        rows = None if len(due) > self._assigner.most_picked else due
        looked_at = slice(None) if rows is None else rows
        new, margins, ties = self._assigner.nearest(rows, centers)
        self._expiry[looked_at] = np.add(margins, self._drift, dtype=float)
        changes = np.flatnonzero(new != labels[looked_at])
        return changes if rows is None else rows[changes], new[changes], ties

    def _followed(self, before: Floats, last: Assignment, centers: Floats) -> Assignment:
        shifts = centers - before
        farthest = np.sort(np.linalg.norm(shifts / self._assigner.products.unit, axis=1))[-2:]
        self._drift += float(farthest.sum()) * (1 + 1e-9)
        pulls = last.pulls - last.sizes[:, None] * shifts
        sse = last.sse - float(np.vdot(shifts, last.pulls + pulls))
        self._highest = max(self._highest, sse)
        moved, new, ties = self._changes(centers, last.labels)
        labels, old = last.labels.copy(), last.labels[moved]
        labels[moved] = new
        if 2 * len(moved) > self._assigner.most_picked:
            return self._afresh(centers, labels, ties)
        sizes = last.sizes
        for some in blocks(len(moved), 1 + _MOST_MOVED_CELLS // centers.shape[1]):
            points = rows_of(self.points, moved[some])
            left, joined = tally(points, centers, old[some]), tally(points, centers, new[some])
            pulls += joined.pulls - left.pulls
            sse += joined.sse - left.sse
            sizes = sizes + joined.sizes - left.sizes
        if sse < 1e-3 * self._highest:
            # The subtractions have cancelled too many digits.
            return self._afresh(centers, labels, ties)
        return Assignment(labels, sizes, pulls * (sizes[:, None] > 0), sse, ties)

    def __call__(self, centers: Floats) -> Assignment:
        if self._last is None:
            labels, self._expiry[:], ties = self._assigner.nearest(None, centers)
            found = self._afresh(centers, labels, ties)
        else:
            found = self._followed(*self._last, centers)
        self._last = centers, found
        return found
