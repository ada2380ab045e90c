"""k-means. `plain` is the definition, `steps` records its half-steps, and `cells` and `products` assign sooner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Floats, Ints
from explorer.core.center_checks import check_options, check_points, given_centers
from explorer.core.kmeans.steps import HalfStep, Stop, assigner_for, lloyd
from explorer.core.restarts import best_attempt
from explorer.core.starts import Init, draw_start


@dataclass(frozen=True, eq=False)
class KMeansFit:
    """history: the error after every half-step. iterations: how many times the centers were updated."""

    labels: Ints
    centers: Floats
    sse: float
    history: Floats
    iterations: int
    converged: bool

    @classmethod
    def of(cls, points: Floats, steps: Sequence[HalfStep]) -> Self:
        last, history = steps[-1], np.array([step.sse for step in steps])
        moves = sum(step.kind == "move" for step in steps)
        return cls(last.labels(points), last.centers, last.sse, history, moves, not last.changed)


def kmeans(
    points: ArrayLike,
    k: int = 3,
    *,
    init: Init = "kmeans++",
    centers: ArrayLike | None = None,
    restarts: int = 1,
    stop: Stop = "labels",
    max_iter: int = 300,
    seed: int = 0,
) -> KMeansFit:
    """Cluster (n, d) points: the best of `restarts` runs, or one run from the given `centers`, which set k."""
    cloud = np.asarray(points, dtype=float, order="F")
    check_options(max_iter, init=(init, Init), stop=(stop, Stop))
    if centers is not None:
        start = given_centers(cloud, centers)
        return KMeansFit.of(cloud, list(lloyd(assigner_for(cloud), start, stop, max_iter)))
    check_points(cloud, k)
    assigner = assigner_for(cloud)

    def run(attempt: int) -> Iterator[HalfStep]:
        return lloyd(assigner, draw_start(cloud, k, init, seed, attempt).centers, stop, max_iter)

    return KMeansFit.of(cloud, list(run(best_attempt(restarts, run))))
