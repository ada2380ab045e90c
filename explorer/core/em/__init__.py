"""EM for a mixture of Gaussians. `plain` is the definition, and `steps` records its half-steps on any data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Floats, Ints
from explorer.core.center_checks import check_options, check_points, given_centers
from explorer.core.em.mixture import Model
from explorer.core.em.quadratic import expecter_for
from explorer.core.em.steps import EMStep, Stop, em_steps, first_mixture, usual_sigma
from explorer.core.restarts import best_attempt
from explorer.core.starts import Init, draw_start


@dataclass(frozen=True, eq=False)
class EMFit:
    """history, objective: the log-likelihood, and what EM raises, at the start and after every M-step.

    collapsed: (k,) the components that the floor holds open. last: gives the responsibilities of any points.
    """

    labels: Ints
    weights: Floats
    centers: Floats
    covariances: Floats
    log_likelihood: float
    history: Floats
    objective: Floats
    iterations: int
    converged: bool
    bic: float
    collapsed: list[bool]
    last: EMStep

    @classmethod
    def of(cls, points: Floats, steps: Sequence[EMStep]) -> Self:
        last, mixture = steps[-1], steps[-1].mixture
        moments = [steps[0], *(step for step in steps if step.kind == "M")]
        return cls(
            last.labels(points),
            mixture.weights,
            mixture.means,
            mixture.covariances,
            last.log_likelihood,
            np.array([step.log_likelihood for step in moments]),
            np.array([step.objective for step in moments]),
            len(moments) - 1,
            last.converged,
            mixture.bic(last.log_likelihood, len(points)),
            mixture.floored.tolist(),
            last,
        )


def em(
    points: ArrayLike,
    k: int = 3,
    *,
    covariance: Model = "full",
    sigma: float | None = None,
    hard: bool = False,
    init: Init = "kmeans++",
    centers: ArrayLike | None = None,
    restarts: int = 1,
    stop: Stop = "likelihood",
    tol: float = 1e-6,
    max_iter: int = 300,
    seed: int = 0,
) -> EMFit:
    """Fit a mixture to (n, d) points: the best of `restarts` runs, or one run from the given `centers`, which set k."""
    cloud = np.asarray(points, dtype=float, order="F")
    check_options(max_iter, covariance=(covariance, Model), init=(init, Init), stop=(stop, Stop))
    given = None if centers is None else given_centers(cloud, centers)
    if given is None:
        check_points(cloud, k)
    expecter = expecter_for(cloud)

    def start(attempt: int) -> Floats:
        return draw_start(cloud, k, init, seed, attempt).centers if given is None else given

    def run(attempt: int) -> Iterator[EMStep]:
        return em_steps(expecter, first_mixture(expecter, start(attempt), covariance, sigma), hard, stop, tol, max_iter)

    if covariance == "fixed" and sigma is None:
        # One σ for all the restarts, or their likelihoods could not be compared.
        sigma = usual_sigma(expecter, start(0))
    return EMFit.of(cloud, list(run(best_attempt(restarts if given is None else 1, run))))
