"""What can be chosen in the k-medoids lab."""

from dataclasses import dataclass
from typing import Any

from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.distances import ALL_METRIC_TITLES
from explorer.core.kmedoids.pam import MOST_POINTS
from explorer.labs.base.kinds import Choice, Custom, Whole, require
from explorer.labs.base.settings import overlay, setting


def _distinct_rows(value: Any) -> tuple[int, ...]:
    rows = tuple(map(Whole(0, MOST_POINTS - 1).check, value))
    require(0 < len(rows) == len(set(rows)) <= MOST_CLUSTERS)
    return rows


_ROWS = Custom(
    'distinct rows counted from 0, such as "0,7,12"',
    _distinct_rows,
    lambda text: [*map(int, text.split(","))],
    spell=lambda rows: "points " + ", ".join(str(row + 1) for row in rows),
)


@dataclass(frozen=True)
class Settings:
    k: int = setting(
        3, Whole(1, MOST_CLUSTERS), "Clusters k", "How many medoids to choose", resets=("initial_medoids",)
    )
    metric: str = setting("euclidean", Choice(ALL_METRIC_TITLES), "Measure", "The distance between two points")
    initial_medoids: tuple[int, ...] | None = setting(
        None,
        _ROWS,
        "Initial medoids",
        'Rows to start from, such as "0,7,12". BUILD adds more if there are fewer than k',
        place="command",
        clearable=True,
        lost_with=("points",),
    )
    spokes: bool = overlay(True, "Spokes", "Join each point to its medoid")
    centroids: bool = overlay(False, "Beside k-means", "Mark the centroids that k-means finds in the same points")
