"""Choosing k: which values to try, for k-means and for EM."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic

import numpy as np

from explorer.core.arrays import Floats, count_distinct
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.restarts import Solver, StepT, default_fit

_FIRST_RANGE = 8
# A best k this near the end of the range may be only a dip on the way to a better one.
_NEAR_THE_END = 2
# Many clusters can look like a few large ones at every small k, so these are tried as well.
_LOOK_AHEAD = (12, 16, 24, 32)


class KSearch(ABC, Generic[StepT]):
    """The default fit for each k, made when it is first wanted.

    restarts_for_a_half: fits to half of the points are only compared, never shown, so they try fewer starts.
    """

    restarts_for_a_half: ClassVar[int]

    def __init__(self, solver: Solver[StepT], seed: int) -> None:
        self.solver, self.points, self.seed = solver, solver.points, seed
        self.distinct = count_distinct(self.points, 4 * MOST_CLUSTERS)
        self.largest_k = min(self.distinct, MOST_CLUSTERS)
        self._fits: dict[int, StepT] = {}

    @abstractmethod
    def favorites(self, ks: Sequence[int]) -> list[int]:
        """The best of `ks` by each criterion that has one."""

    @abstractmethod
    def promises_more(self, k: int, ks: range) -> bool:
        """Whether a quick look at `k`, which lies beyond `ks`, shows clusters that they miss."""

    @property
    @abstractmethod
    def largest_sensible_k(self) -> int:
        """Past this, a criterion only rewards giving each distinct point a cluster of its own."""

    def fit(self, k: int) -> StepT:
        if k not in self._fits:
            self._fits[k] = default_fit(self.solver, k, self.seed)
        return self._fits[k]

    def halves(self, split: int) -> tuple[Floats, Floats]:
        order = np.random.default_rng([self.seed, split]).permutation(len(self.points))
        return np.asfortranarray(self.points[order[::2]]), np.asfortranarray(self.points[order[1::2]])

    def fits_to_halves(self, k: int, split: int) -> Iterator[StepT]:
        """Nothing if either half has too few points."""
        halves = self.halves(split)
        if min(count_distinct(half, k) for half in halves) == k:
            for half in halves:
                yield default_fit(self.solver.on(half), k, self.seed, self.restarts_for_a_half)

    def first_range(self) -> range:
        return range(1, min(_FIRST_RANGE, self.largest_k) + 1)

    def better_ahead(self, ks: range) -> bool:
        """Whether a k beyond `ks` is likely to be better than all of them."""
        if any(k >= ks[-1] - _NEAR_THE_END for k in self.favorites(ks)):
            return True
        largest = min(self.largest_sensible_k, len(self.points) // 4)
        return any(self.promises_more(k, ks) for k in _LOOK_AHEAD if ks[-1] < k <= largest)

    def next_range(self, ks: range) -> range | None:
        """A longer range, unless this one holds the best k."""
        if ks[-1] >= min(self.largest_k, self.largest_sensible_k) or not self.better_ahead(ks):
            return None
        return range(1, min(ks[-1] + max(4, ks[-1] // 4), self.largest_k) + 1)

    def range_around(self, k: int) -> range:
        """For a k beyond the range that was searched. It stays the same while k moves a little."""
        last = (k // 4 + 1) * 4
        return range(last - 7, min(last, self.largest_k) + 1)


class LossSearch(KSearch[StepT]):
    """For an algorithm with no criterion for k: only the first range is fitted."""

    def favorites(self, ks: Sequence[int]) -> list[int]:
        return []

    def promises_more(self, k: int, ks: range) -> bool:
        return False

    @property
    def largest_sensible_k(self) -> int:
        return self.largest_k
