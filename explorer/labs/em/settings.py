"""The settings of the EM lab."""

from dataclasses import dataclass

import numpy as np

from explorer.core.em.mixture import Model, column_units
from explorer.core.em.steps import EMStep, Stop
from explorer.labs.base.kinds import Choice, Flag, Real, Whole
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting
from explorer.labs.shared.centers.run import CenterRun
from explorer.labs.shared.centers.settings import STOPS, CenterSettings, chart_setting, overlay
from explorer.model.dataset import Dataset

_MODELS = {"fixed": "Fixed σ", "spherical": "Spherical", "diagonal": "Diagonal", "tied": "Tied", "full": "Full"}


def _sigma_span(data: Dataset) -> tuple[float, float]:
    """From where EM is k-means to where all the means run together."""

    def spread() -> float:
        some = data.points[:: len(data) // 10_000 + 1]
        return float(np.clip(column_units(some.clip(-1e100, 1e100)).max(), 1e-100, None)) if some.size else 1.0

    unit = data.memo("widest spread", spread)
    return unit / 300, 1.5 * unit


@dataclass(frozen=True)
class Settings(CenterSettings):
    covariance: Model = setting("full", Choice(_MODELS), "Covariance", "The shapes that the components may take")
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
        "Stop",
        "The rule that ends the run",
        place="more",
    )
    tol: float = setting(
        1e-6,
        Real(),
        "Least gain",
        "Stop when the log-likelihood gains no more than this per point",
        place="more",
        shown=lambda settings: settings.stop == "likelihood",
    )
    hard: bool = setting(False, Flag(), "Hard EM", "Give each point wholly to its likeliest component", place="chips")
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


EMScene = Scene[Settings, CenterRun[EMStep]]
