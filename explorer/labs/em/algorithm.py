"""How the EM lab runs its algorithm, for the timeline, the restart gallery and Choose k."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from explorer.core.center_checks import check_points
from explorer.core.em.binomial import Binomials
from explorer.core.em.binomial_solver import BinomialSolver
from explorer.core.em.choosing import EMSearch
from explorer.core.em.counts import trials_for
from explorer.core.em.quadratic import expecter_for
from explorer.core.em.solver import EMSolver
from explorer.core.errors import Cure, InputError
from explorer.labs.em.charts import objective_name
from explorer.labs.em.choices import em_choices
from explorer.labs.em.settings import AnyStep, Settings
from explorer.labs.em.shapes import Marginal
from explorer.labs.shared.centers.algorithm import Algorithm
from explorer.labs.shared.centers.choosing import KChart
from explorer.labs.shared.centers.restarts import LossWording
from explorer.labs.shared.centers.run import own_centers
from explorer.model.dataset import Dataset
from explorer.model.document import Values
from explorer.model.marks import Mark, Path


def trials_of(data: Dataset, settings: Settings) -> int:
    """Refuses data that are not counts."""
    if data.standardize or data.log:
        raise InputError(
            "A binomial needs the counts as they are. Turn off Standardize and any logarithms.",
            Cure("Use Gaussians", {"family": "gaussian"}),
            command_line="A binomial needs the counts as they are. Leave out --standardize and --log.",
        )
    return data.memo(
        f"counts out of {settings.trials}", lambda: trials_for(data.points, settings.trials, data.coordinates)
    )


class EMAlgorithm(Algorithm[Settings, AnyStep]):
    sample_limit = 3_000
    default_rule = "kmeans"

    def solver(self, data: Dataset, settings: Settings) -> EMSolver | BinomialSolver:
        options = settings.hard, settings.stop, settings.tol, settings.max_iter, settings.equal_weights
        if settings.is_binomial:
            return BinomialSolver(data.points, trials_of(data, settings), *options)
        expecter = data.memo("expecter", lambda: expecter_for(data.points))
        return EMSolver(expecter, settings.covariance, settings.sigma, *options)

    def solver_for_run(self, data: Dataset, settings: Settings, seed: int) -> EMSolver | BinomialSolver:
        solver = self.solver(data, settings)
        if isinstance(solver, BinomialSolver):
            return replace(solver, weights=settings.weights)
        solver = replace(solver, weights=settings.weights, variances=settings.variances)
        if not solver.needs_sigma:
            return solver
        if (centers := own_centers(data.points, settings)) is not None:
            return solver.for_centers(centers)
        check_points(data.points, settings.k)
        return solver.for_starts(settings.k, settings.rule, seed)

    def settled(self, settings: Settings, step: AnyStep) -> Values:
        return {"sigma": step.mixture.sigma} if settings.covariance == "fixed" and settings.sigma is None else {}

    def score(self, settings: Settings) -> LossWording:
        # Soft runs that stop short of the same maximum may differ in a few borderline labels.
        return LossWording(objective_name(settings.hard), -1, 1 if settings.hard else 0.9, "local maximum")

    def sketch(self, data: Dataset, step: AnyStep) -> Sequence[Mark]:
        if isinstance(step.mixture, Binomials):
            return super().sketch(data, step)
        marginal = Marginal.of(data, step.mixture)
        return [Path(marginal.outline(index, 2), index, 1.2) for index in range(len(step.centers))]

    def k_search(
        self, solver: EMSolver | BinomialSolver, seed: int
    ) -> tuple[EMSearch, Callable[[Sequence[int]], KChart]]:
        search = EMSearch(solver, seed)
        return search, partial(em_choices, search)
