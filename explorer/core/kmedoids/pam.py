"""The same steps as `plain.py`, with all k·n swaps priced in one pass over the distances.

A candidate c that joins the medoids leaves each point at min(d(·, c), its nearest). If that point's own medoid goes,
it is at min(d(·, c), its second nearest) instead. Both are summed cluster by cluster, and a cluster's sums are kept
until one of its members changes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks, frozen
from explorer.core.errors import TooFewPoints
from explorer.core.kmedoids.plain import TIED
from explorer.core.progress import checkpoint

MOST_POINTS = 5_000
_CANDIDATES_KEPT = 3
_CACHED_CELLS = 40_000


class Candidate(NamedTuple):
    """The cost if point `row` became the medoid of `cluster`."""

    row: int
    cluster: int
    cost: float


@dataclass(frozen=True, eq=False)
class PamStep:
    """medoids: their rows, by cluster. candidates: the best few that this step weighed, the best first.

    A "build" or "swap" step took the first of them, and the "end" found it no better.
    """

    kind: Literal["given", "build", "swap", "end"]
    medoids: Ints
    cost: float
    candidates: tuple[Candidate, ...] = ()


def nearest_medoids(distances: Floats, medoids: Ints) -> Ints:
    """From (k, m) distances to the medoids. A tie goes to the medoid in the lowest row."""
    order = np.argsort(medoids)
    nearest: Ints = order[(distances <= distances.min(axis=0) * TIED)[order].argmax(axis=0)]
    return nearest


@dataclass(frozen=True, eq=False)
class Assignment:
    """For each point: its cluster, and its distances to the nearest medoid and the second nearest (∞ if k is 1)."""

    labels: Ints
    nearest: Floats
    second: Floats

    @classmethod
    def of(cls, distances: Floats, medoids: Ints) -> Self:
        """distances: (k, n) from the medoids to every point."""
        labels, others = nearest_medoids(distances, medoids), distances.copy()
        labels[medoids] = np.arange(len(medoids))
        others[labels, np.arange(len(labels))] = np.inf
        return cls(labels, distances.min(axis=0), others.min(axis=0))

    @property
    def cost(self) -> float:
        return float(self.nearest.sum())

    def costs_with(self, distances: Floats, k: int) -> Floats:
        """(k,) the cost if the point at these (n,) distances took the place of each medoid."""
        kept = np.minimum(distances, self.nearest)
        costs: Floats = kept.sum() + np.bincount(self.labels, np.minimum(distances, self.second) - kept, k)
        return costs


class _Prices:
    """Each is (k, m): what a cluster's members cost with each candidate, if their medoid stays and if it goes."""

    def __init__(self, distances: Floats, k: int) -> None:
        self._distances = distances
        self._staying, self._going = np.zeros((2, k, distances.shape[1]))
        self._priced: Assignment | None = None

    def forget(self) -> None:
        self._priced = None

    def _outdated(self, now: Assignment, *, swapping: bool) -> Ints:
        if (old := self._priced) is None:
            return np.arange(now.labels.max() + 1)
        changed = (old.labels != now.labels) | (old.nearest != now.nearest) | (swapping & (old.second != now.second))
        return np.flatnonzero(np.bincount(np.append(old.labels[changed], now.labels[changed])))

    def _update(self, now: Assignment, *, swapping: bool) -> None:
        height = 1 + _CACHED_CELLS // self._distances.shape[1]
        ones = np.ones(height)
        for cluster in self._outdated(now, swapping=swapping):
            members = np.flatnonzero(now.labels == cluster)
            staying, going = self._staying[cluster], self._going[cluster]
            staying[:] = going[:] = 0
            for some in blocks(len(members), height):
                checkpoint()
                rows = members[some]
                block = self._distances.take(rows, axis=0)
                if swapping:
                    going += ones[: len(rows)] @ np.minimum(block, now.second[rows, None], out=block)
                staying += ones[: len(rows)] @ np.minimum(block, now.nearest[rows, None], out=block)
        self._priced = now

    def of_additions(self, now: Assignment) -> Floats:
        """(m,)"""
        self._update(now, swapping=False)
        costs: Floats = self._staying.sum(axis=0)
        return costs

    def of_swaps(self, now: Assignment) -> Floats:
        """(k, m)"""
        self._update(now, swapping=True)
        costs: Floats = self._staying.sum(axis=0) + (self._going - self._staying)
        return costs


def _best_few(costs: Floats, clusters: Ints, medoids: Ints, eligible: Ints) -> tuple[Candidate, ...]:
    """costs: for making each eligible point the medoid of each of `clusters`, which are in the order that wins ties."""
    costs[:, eligible.searchsorted(medoids)] = np.inf
    best: list[Candidate] = []
    while len(best) < _CANDIDATES_KEPT and (least := (by_point := costs.min(axis=0)).min()) < np.inf:
        column = int((by_point <= least * TIED).argmax())
        index = int((costs[:, column] <= least * TIED).argmax())
        best.append(Candidate(int(eligible[column]), int(clusters[index]), float(costs[index, column])))
        costs[index, column] = np.inf
    return tuple(best)


def pam(distances: Floats, k: int, given: Sequence[int] = (), eligible: Ints | None = None) -> Iterator[PamStep]:
    """distances: (n, m) from every point to those that may become medoids.

    given: distinct rows to start from, to which BUILD adds until there are k.
    eligible: those m rows in order, if they are not all n.
    """
    eligible = np.arange(len(distances)) if eligible is None else eligible

    def assigned(medoids: Ints) -> Assignment:
        return Assignment.of(np.ascontiguousarray(distances.T[eligible.searchsorted(medoids)]), medoids)

    medoids, prices, now = np.array(given, dtype=np.intp), _Prices(distances, k), None
    if given:
        now = assigned(medoids)
        yield PamStep("given", frozen(medoids), now.cost)
    while now is None or len(medoids) < k:
        if now and not now.cost:
            raise TooFewPoints(k, len(medoids))
        costs = prices.of_additions(now) if now else distances.sum(axis=0)
        candidates = _best_few(costs[None], np.array([len(medoids)]), medoids, eligible)
        medoids = np.append(medoids, candidates[0].row)
        now = assigned(medoids)
        yield PamStep("build", frozen(medoids), now.cost, candidates)
    prices.forget()
    while True:
        order = np.argsort(medoids)
        candidates = _best_few(prices.of_swaps(now)[order], order, medoids, eligible)
        if not candidates or candidates[0].cost * TIED >= now.cost:
            break
        medoids = medoids.copy()
        medoids[candidates[0].cluster] = candidates[0].row
        now = assigned(medoids)
        yield PamStep("swap", frozen(medoids), now.cost, candidates)
    yield PamStep("end", medoids, now.cost, candidates)


def pam_labels(distances: Floats, k: int) -> Ints:
    *_, last = pam(distances, k)
    return Assignment.of(distances[last.medoids], last.medoids).labels
