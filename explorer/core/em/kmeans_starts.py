"""Starting EM from the clusters that k-means finds."""

from functools import cached_property
from typing import Literal

import numpy as np

from explorer.core.arrays import Floats, Ints, frozen, seeded_rows
from explorer.core.em.merging import merged_to
from explorer.core.em.mixture import column_units
from explorer.core.errors import TooFewPoints
from explorer.core.greedy_starts import WeightedSample, greedy_rows, trial_size
from explorer.core.kmeans.solver import KMeansSolver
from explorer.core.nearest import nearest_centers
from explorer.core.restarts import default_fit
from explorer.core.row_distances import RowDistances
from explorer.core.runs import last_of
from explorer.core.starts import Start, draw_start

# k-means only has to come near, since EM goes on from there.
_MOST_ITERATIONS = 30
_MOST_RARE_POINTS = 80

_Units = Literal["own", "standardized", "whitened"]
_TURNS: tuple[tuple[_Units, Literal["plain", "one assignment", "merged"]], ...] = (
    ("own", "plain"),
    ("standardized", "plain"),
    ("own", "merged"),
    ("whitened", "plain"),
    ("standardized", "merged"),
    ("own", "one assignment"),
    ("whitened", "merged"),
    ("standardized", "one assignment"),
)


def _start_from_clusters(sample: WeightedSample, labels: Ints, k: int) -> Start | None:
    """Each cluster's share, mean and scatter. None if one is empty."""
    sizes = np.bincount(labels, sample.weights, k)
    if not sizes.all():
        return None
    means, scatters = [], []
    for cluster in range(k):
        members, weights = sample.points[labels == cluster], sample.weights[labels == cluster]
        # Measured from a member, so that a large offset costs no digits.
        offsets = members - members[0]
        shift = np.average(offsets, axis=0, weights=weights)
        offsets -= shift
        means.append(members[0] + shift)
        scatters.append((offsets.T * weights) @ offsets)
    # Each gets one more point's worth of the pooled scatter, or a tiny cluster would be collapsed from the start.
    pooled = np.sum(scatters, axis=0) / sizes.sum()
    covariances = (np.array(scatters) + pooled) / (sizes[:, None, None] + 1)
    return Start(frozen(np.array(means)), weights=frozen(sizes / sizes.sum()), covariances=frozen(covariances))


class KMeansStarts:
    """The numbered series of starts that a seed stands for. The first is the default result of k-means.

    k-means finds round clusters of like size in the columns' own units, and a mixture is bound by none of that. So the
    others take turns at other units, and at two ways to keep a small cluster: stopping after one assignment, and
    asking for too many clusters, which are then merged.
    """

    def __init__(self, points: Floats, k: int, seed: int) -> None:
        self._points, self._k, self._seed = points, k, seed
        self._sample = WeightedSample.of(points, k)

    @property
    def trial_points(self) -> Floats:
        """An even sample, with enough points of any small, far cluster to fit a component to."""
        sample, count = self._sample, len(self._points)
        if len(sample.rows) == count:
            return self._points
        rare = sample.rows[sample.weights < 0.2 * np.median(sample.weights)]
        rare = rare[seeded_rows(len(rare), _MOST_RARE_POINTS)]
        return np.asfortranarray(self._points[np.union1d(seeded_rows(count, trial_size(self._k)), rare)])

    @cached_property
    def _solvers(self) -> dict[_Units, KMeansSolver]:
        points = self._sample.points
        offsets = points - points[0]
        standardized = (offsets - offsets.mean(axis=0)) / column_units(points)
        directions, spreads, _ = np.linalg.svd(standardized, full_matrices=False)
        whitened = directions[:, spreads >= 1e-6 * spreads[0]]
        spaces: dict[_Units, Floats] = {"own": offsets, "standardized": standardized, "whitened": whitened}
        return {units: KMeansSolver.of(np.asfortranarray(spaces[units]), max_iter=_MOST_ITERATIONS) for units in spaces}

    def _clusters(self, attempt: int) -> Ints:
        k, seed = self._k, self._seed
        if attempt == 0:
            solver = KMeansSolver.of(self._points, max_iter=_MOST_ITERATIONS)
            return default_fit(solver, k, seed).labels(self._sample.points)
        units, way = _TURNS[attempt % len(_TURNS)]
        solver, rng = self._solvers[units], np.random.default_rng([seed, attempt])
        points = solver.points
        if way == "one assignment":
            return nearest_centers(points, draw_start(points, k, "kmeans++", seed, attempt).centers)
        rows = greedy_rows(RowDistances(points), self._sample.weights, 2 * k + 2 if way == "merged" else k, rng)
        labels = last_of(solver.steps(Start(points[rows]))).labels(points)
        return merged_to(k, points, labels) if way == "merged" else labels

    def __call__(self, attempt: int) -> Start:
        try:
            start = _start_from_clusters(self._sample, self._clusters(attempt), self._k)
        except TooFewPoints:
            # Only the sample has too few.
            start = None
        return start or draw_start(self._points, self._k, "kmeans++", self._seed, attempt)
