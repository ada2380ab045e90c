"""The settings of the k-means lab."""

from dataclasses import dataclass
from typing import Literal

from explorer.core.kmeans.steps import HalfStep, Stop
from explorer.core.starts import KMeansInit
from explorer.labs.base.kinds import Choice, Flag
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting
from explorer.labs.shared.centers.run import CenterRun
from explorer.labs.shared.centers.settings import STOPS, CenterSettings, chart_setting, overlay, start_setting


@dataclass(frozen=True)
class Settings(CenterSettings):
    init: KMeansInit | Literal["hand"] | None = start_setting("kmeans")
    stop: Stop = setting("labels", Choice(STOPS), "Stop", "The rule that ends the run", place="more")
    regions: bool = overlay(True, "Regions", "Shade the part of the plane that is nearest to each center")
    trails: bool = overlay(True, "Trails", "Show where each center has been")
    rings: bool = setting(
        True, Flag(), "Rings", "Ring the points that just changed cluster", place="more", reruns=False
    )
    spokes: bool = overlay(False, "Spokes", "Join each point to its center")
    error_map: bool = overlay(False, "Error map", "The error as one center moves. Click a center to choose it")
    silhouette: bool = setting(False, Flag(), "Silhouette", "Report the mean silhouette", place="command", reruns=False)
    chart: str = chart_setting(progress="Error")


KMeansScene = Scene[Settings, CenterRun[HalfStep]]
