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
# Many clusters can look like a few large ones at every small k, so these are tried as well.
_LOOK_AHEAD = (12, 16, 24, 32)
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
        known = {k: value for k in ks if (value := self.silhouette(k)) is not None}
        return max(known, key=known.__getitem__, default=None)

    def favorites(self, ks: Sequence[int]) -> list[int]:
        return [best] if (best := self.best_by_silhouette(ks)) else []

    def better_ahead(self, ks: range) -> bool:
        if super().better_ahead(ks):
            return True
        ahead = [k for k in _LOOK_AHEAD if ks[-1] < k <= min(self.largest_k, len(self.points) // 4)]
        return self.best_by_silhouette([*ks, *ahead]) in ahead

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
