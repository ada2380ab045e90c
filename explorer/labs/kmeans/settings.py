"""The settings of the k-means lab."""

from dataclasses import dataclass
from typing import Literal

from explorer.core.kmeans.steps import HalfStep, Stop
from explorer.core.starts import KMeansInit
from explorer.labs.base.kinds import Choice, Flag
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import overlay, setting
from explorer.labs.shared.centers.run import CenterRun
from explorer.labs.shared.centers.settings import STOPS, CenterSettings, centers_setting, chart_setting, start_setting


@dataclass(frozen=True)
class Settings(CenterSettings):
    init: KMeansInit | Literal["hand"] | None = start_setting("kmeans")
    centers: tuple[tuple[float, ...], ...] | None = centers_setting("Initial centroids")
    stop: Stop = setting("labels", Choice(STOPS), "Stopping rule", "What ends the run", place="more")
    regions: bool = overlay(True, "Regions", "Voronoi regions: the part of the plane nearest to each centroid")
    trails: bool = overlay(True, "Trails", "Show where each centroid has been")
    rings: bool = setting(
        True, Flag(), "Rings", "Ring the points that just changed cluster", place="more", reruns=False
    )
    spokes: bool = overlay(False, "Spokes", "Join each point to its centroid")
    error_map: bool = overlay(False, "SSE map", "The sum of squared errors (SSE) as one centroid moves")
    silhouette: bool = setting(False, Flag(), "Silhouette", "Report the mean silhouette", place="command", reruns=False)
    chart: str = chart_setting(progress="SSE")


KMeansScene = Scene[Settings, CenterRun[HalfStep]]
