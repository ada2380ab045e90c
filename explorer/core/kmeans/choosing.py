"""Choosing k for k-means: by the silhouette, and by whether two halves of the points agree on the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.agreement import prediction_strength
from explorer.core.choosing_k import KSearch
from explorer.core.kmeans.steps import HalfStep
from explorer.core.nearest import assign
from explorer.core.restarts import Solver
from explorer.core.sampling import sampled_points
from explorer.core.silhouette import silhouette

# A silhouette is taken for every k, so it uses fewer points than a single report may.
_MOST_SILHOUETTE_POINTS = 3_000
# This many stacks of repeated points may well be as many clusters.
_FEW_STACKS = 16
_SPLITS = 2


@dataclass(frozen=True)
class Halves:
    """agreement: the prediction strength, from 0 to 1, of each half's centers for the other half's clusters.

    held_out_error: of each half, about the other's centers.
    """

    agreement: float
    held_out_error: float


class KMeansSearch(KSearch[HalfStep]):
    # Enough that a local minimum does not pass for disagreement.
    restarts_for_a_half = 10

    def __init__(self, solver: Solver[HalfStep], seed: int) -> None:
        super().__init__(solver, seed)
        self.silhouette_points = sampled_points(self.points, _MOST_SILHOUETTE_POINTS)
        self._silhouettes: dict[int, float | None] = {}
        self._halves: dict[int, Halves | None] = {}

    def silhouette(self, k: int) -> float | None:
        if k not in self._silhouettes:
            self._silhouettes[k] = silhouette(self.silhouette_points, self.fit(k).labels(self.silhouette_points))
        return self._silhouettes[k]

    def best_by_silhouette(self, ks: Sequence[int]) -> int | None:
        known = {k: value for k in ks if k <= self.largest_sensible_k and (value := self.silhouette(k)) is not None}
        return max(known, key=known.__getitem__, default=None)

    def favorites(self, ks: Sequence[int]) -> list[int]:
        return [best] if (best := self.best_by_silhouette(ks)) else []

    def promises_more(self, k: int, ks: range) -> bool:
        """Splitting real clusters only lowers the silhouette, so one that rises again has met more of them."""
        return (self.silhouette(k) or 0) > (self.silhouette(ks[-1]) or 0) + 0.05

    @property
    def largest_sensible_k(self) -> int:
        mostly_repeats = _FEW_STACKS < self.distinct < len(self.points) / 2
        return self.distinct // 4 if mostly_repeats else self.distinct

    def between_halves(self, k: int) -> Halves | None:
        """The mean over a few random splits. None if a half has fewer than k points."""
        if k not in self._halves:
            found = [halves for split in range(_SPLITS) if (halves := self._compare_halves(k, split))]
            agreements, errors = [h.agreement for h in found], [h.held_out_error for h in found]
            self._halves[k] = Halves(float(np.mean(agreements)), float(np.mean(errors))) if found else None
        return self._halves[k]

    def _compare_halves(self, k: int, split: int) -> Halves | None:
        if not (fits := list(self.fits_to_halves(k, split))):
            return None
        agreement, error = 0.0, 0.0
        for half, own, other in zip(self.halves(split), fits, reversed(fits), strict=True):
            predicted = assign(half, other.centers)
            agreement += prediction_strength(own.labels(half), predicted.labels.astype(np.intp)) / 2
            error += predicted.sse
        return Halves(agreement, error)
