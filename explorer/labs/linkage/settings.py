"""What can be chosen in the Linkage lab."""

from dataclasses import dataclass

from explorer.core.distances import ALL_METRIC_TITLES
from explorer.core.linkage.points import METHOD_TITLES
from explorer.labs.base.kinds import Choice
from explorer.labs.base.settings import overlay, setting
from explorer.labs.shared.stopping import Stopping

TRANSFORM_TITLES = {"none": "None", "square": "Square", "root": "Square root", "log": "Log (1 + d)", "rank": "Rank"}
_METRICS = {name: title for name, title in ALL_METRIC_TITLES.items() if name != "sqeuclidean"}


@dataclass(frozen=True)
class _Measuring:
    method: str = setting("single", Choice(METHOD_TITLES), "Method", "The linkage: the distance between two clusters")
    metric: str = setting("euclidean", Choice(_METRICS), "Measure", "The distance between two points", place="more")
    transform: str = setting(
        "none",
        Choice(TRANSFORM_TITLES),
        "Transform",
        "Pass the distances through an increasing function, and see whether the dendrogram changes",
        place="more",
        lost_with=("source",),
    )


@dataclass(frozen=True)
class Settings(Stopping, _Measuring):
    outlines: bool = overlay(True, "Outlines", "Draw around each cluster")
    links: bool = overlay(True, "Links", "Keep a line for each earlier merge")
    chart: str = setting(
        "tree",
        Choice({"tree": "Dendrogram", "table": "Matrix", "cost": "Cost"}),
        "Chart",
        "What to show beside the plot",
        place="tabs",
        reruns=False,
    )
