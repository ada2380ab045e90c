"""The settings of the EM lab."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import thinned
from explorer.core.em.counts import MOST_TRIALS, FamilyName
from explorer.core.em.loop import MixtureStep, Stop
from explorer.core.em.mixture import Model, column_units
from explorer.labs.base.kinds import Choice, Flag, Real, TypedList, Whole
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import overlay, setting
from explorer.labs.em.typed_start import Variances, Weights
from explorer.labs.shared.centers.run import CenterRun
from explorer.labs.shared.centers.settings import STOPS, CenterSettings, centers_setting, chart_setting
from explorer.model.dataset import Dataset

_MODELS = {"fixed": "Fixed σ", "spherical": "Spherical", "diagonal": "Diagonal", "tied": "Tied", "full": "Full"}


def _sigma_span(data: Dataset) -> tuple[float, float]:
    """From where EM is k-means to where all the means run together."""

    def spread() -> float:
        some = thinned(data.points, 10_000)
        return float(np.clip(column_units(some.clip(-1e100, 1e100)).max(), 1e-100, None)) if some.size else 1.0

    unit = data.memo("widest spread", spread)
    return unit / 300, 1.5 * unit


def _start_setting(name: str, kind: TypedList, help: str) -> Any:
    def shown(settings: "Settings") -> bool:
        has_means = settings.has_own_centers and not settings.draws_start
        is_fitted = settings.covariance != "fixed" and not (name == "variances" and settings.is_binomial)
        return getattr(settings, name) is not None or (has_means and is_fitted)

    return setting(
        None,
        kind,
        name.capitalize(),
        help,
        shown=shown,
        resets=("edits",),
        lost_with=("source", "seed"),
        goes_to=0,
        pins=("centers",),
    )


@dataclass(frozen=True)
class Settings(CenterSettings):
    centers: tuple[tuple[float, ...], ...] | None = centers_setting(
        "Initial means", lambda settings: "Initial θ" if settings.is_binomial else None
    )
    variances: tuple[tuple[float, ...], ...] | None = _start_setting(
        "variances", Variances(), 'The initial σ² of each component, such as "2;5", or one for each column: "2,1;5,3"'
    )
    weights: tuple[float, ...] | None = _start_setting(
        "weights", Weights(), 'The initial mixing weights, which add up to 1, such as "0.3,0.7"'
    )
    covariance: Model = setting(
        "full",
        Choice(_MODELS),
        "Covariance",
        "The covariance matrices (shapes) that the components may have",
        shown=lambda settings: not settings.is_binomial,
    )
    family: FamilyName = setting(
        "gaussian",
        Choice({"gaussian": "Gaussian", "binomial": "Binomial (coins)"}),
        "Distribution",
        "What each component is. A binomial is for counts, such as heads in ten tosses, and its centers are "
        "probabilities",
        place="more",
        resets=("centers", "edits", "weights", "variances", "covariance", "sigma", "trials", "sample_at"),
        lost_with=("source",),
    )
    trials: int | None = setting(
        None,
        Whole(1, MOST_TRIALS),
        "Trials T",
        "How many tosses each count is out of. Left empty it is 1, for columns of 0 and 1",
        shown=lambda settings: settings.is_binomial,
        resets=("edits",),
        lost_with=("source",),
    )
    sigma: float | None = setting(
        None,
        Real(above=True, span=_sigma_span, log=True),
        "σ",
        "The standard deviation of every component in the fixed model. Toward 0, EM becomes k-means",
        shown=lambda settings: settings.covariance == "fixed",
        lost_with=("source",),
    )
    stop: Stop = setting(
        "likelihood",
        Choice({"likelihood": "Likelihood gain"} | STOPS),
        "Stopping rule",
        "What ends the run",
        place="more",
    )
    tol: float = setting(
        1e-6,
        Real(),
        "Tolerance",
        "Stop when the log-likelihood gains no more than this per point",
        place="more",
        shown=lambda settings: settings.stop == "likelihood",
    )
    hard: bool = setting(False, Flag(), "Hard EM", "Assign each point to its most probable component", place="chips")
    equal_weights: bool = setting(
        False,
        Flag(),
        "Equal weights",
        "Hold every mixing weight at 1/k, and refit only the means and covariances",
        place="more",
        shown=lambda settings: settings.covariance != "fixed",
    )
    density: bool = overlay(False, "Density", "Shade the density of the whole mixture")
    trails: bool = overlay(False, "Trails", "Show where each mean has been")
    sample_at: int | None = setting(
        None,
        Whole(0, 10**9),
        "Sample at",
        "The place on the timeline after which the steps draw points from the mixture",
        place="stored",
        lost_with=("source", "seed"),
    )
    responsibilities: bool = setting(
        False, Flag(), "Responsibilities", "Report every point's responsibilities", place="command", reruns=False
    )
    chart: str = chart_setting(progress="Likelihood", gap="KL gap")

    @property
    def is_binomial(self) -> bool:
        return self.family == "binomial"


# Its mixture is a Mixture of Gaussians, or Binomials.
AnyStep = MixtureStep[Any]
EMScene = Scene[Settings, CenterRun[AnyStep]]
