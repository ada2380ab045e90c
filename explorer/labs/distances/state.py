"""The Distances lab's settings, and what its run records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from explorer.core.arrays import Floats
from explorer.core.distances import ALL_METRIC_TITLES
from explorer.core.metric_properties import PropertyCheck
from explorer.labs.base.kinds import Choice, Numbers, Rows, Whole
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting

INKS = {"euclidean": 0, "manhattan": 1, "chebyshev": 2, "cosine": 6, "sqeuclidean": 3, "correlation": 4}
SIMILARITIES = {"reciprocal": "1 / (1 + d)", "bell": "Gaussian kernel", "complement": "1 − d"}
MOST_IN_MATRIX = 200


def beside(usual: Iterable[str], chosen: str) -> list[str]:
    """The measures to compare. Correlation says little in two columns, so it shows only when it is chosen."""
    return [*usual, chosen] if chosen == "correlation" else list(usual)


@dataclass(frozen=True)
class Settings:
    metric: str = setting("euclidean", Choice(ALL_METRIC_TITLES), "Measure", "The distance between two points")
    similarity: str = setting(
        "reciprocal",
        Choice(SIMILARITIES),
        "Similarity",
        "How to turn a distance d into a similarity",
        place="more",
        reruns=False,
    )
    regions: int = setting(
        3,
        Whole(2, 8),
        "Regions",
        "How many centers have a Voronoi region",
        place="more",
        reruns=False,
        resets=("centers",),
    )
    pair: Numbers | None = setting(
        None, Rows(), "Pair", 'P and Q, such as "1,2;4,6"', place="command", reruns=False, lost_with=("source",)
    )
    via: Numbers | None = setting(
        None, Rows(), "Detour", "R, the stop between P and Q", place="command", reruns=False, lost_with=("source",)
    )
    centers: Numbers | None = setting(
        None,
        Rows(),
        "Centers",
        "The centers of the regions",
        place="command",
        reruns=False,
        implies=lambda centers: {"regions": len(centers)},
        lost_with=("source",),
    )


@dataclass(frozen=True, eq=False)
class DistancesRun:
    """steps: the name of each step. matrix: all the distances, if there are few enough points to show them.

    counted: the points that captions count, which among very many are a sample.
    verdicts: for each property checked so far.
    """

    steps: tuple[str, ...]
    matrix: Floats | None
    counted: Floats
    verdicts: Mapping[str, PropertyCheck]


DistancesScene = Scene[Settings, DistancesRun]
