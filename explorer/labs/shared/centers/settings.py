"""The settings of every lab that moves centers."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.starts import Init
from explorer.labs.base.kinds import Choice, Custom, Numbers, Rows, Whole, finite, require
from explorer.labs.base.settings import setting
from explorer.labs.shared.centers.typed_centers import Centers
from explorer.model.words import position

STARTS = {
    "best": "Best of several",
    "kmeans": "A k-means result",
    "greedy": "Greedy k-means++",
    "kmeans++": "k-means++",
    "random": "Random points",
    "farthest": "Farthest first",
    "partition": "Random partition",
    "hand": "By hand",
}
# Together, these say how a run begins.
START_SETTINGS = ("init", "restarts", "attempt", "centers", "edits", "weights", "variances")
# What a person chose for one start, which a new k or a new way of starting discards. Only EM has the last two.
_ONE_START = ("centers", "attempt", "edits", "weights", "variances")
STOPS = {"labels": "Labels unchanged", "centers": "Means unchanged", "iterations": "Fixed iterations"}
_MOST_RESTARTS = 10_000
_CLUSTER = Whole(0, MOST_CLUSTERS - 1)


class Placement(NamedTuple):
    """How things stand after a hand edit. The run continues from here.

    place: where on the timeline; 0 replaces the start.
    ids: each center's number, which it keeps when another is removed.
    weights, covariances: for EM, the matrices flattened. Without them, EM derives both as it does at a start.
    """

    place: int
    ids: tuple[int, ...]
    centers: Numbers
    weights: tuple[float, ...] = ()
    covariances: Numbers = ()


def _placement(place: Any, ids: Any, centers: Any, weights: Any = (), covariances: Any = ()) -> Placement:
    numbers, rows = tuple(map(_CLUSTER.check, ids)), Rows().check(centers)
    require(len(numbers) == len(rows) and list(numbers) == sorted(set(numbers)))
    shares, matrices = tuple(map(finite, weights)), Rows().check(covariances) if covariances else ()
    if shares or matrices:
        require(len(shares) == len(rows) and min(shares) >= 0 and abs(sum(shares) - 1) < 1e-3)
        require(np.shape(matrices) == (len(rows), len(rows[0]) ** 2))
    return Placement(Whole(0, 10**6).check(place), numbers, rows, shares, matrices)


def _placements(value: Any) -> tuple[Placement, ...]:
    placements = tuple(_placement(*entry) for entry in value)
    places = [placement.place for placement in placements]
    require(places == sorted(set(places)))
    return placements


def start_setting(*left_out: str) -> Any:
    return setting(
        None,
        Choice({name: title for name, title in STARTS.items() if name not in left_out}),
        "Initialization",
        "How the first centers are chosen, unless they are given. The default is the best of several restarts; any "
        "other runs once",
        resets=_ONE_START,
    )


def centers_setting(label: str, relabel: Callable[[Any], str | None] | None = None) -> Any:
    return setting(
        None,
        Centers(),
        label,
        'Where to start, such as "1,2;3,4" or the names of points, "A1,B1". It also sets k',
        shown=lambda settings: not settings.draws_start,
        resets=("init", "attempt", "edits"),
        implies=lambda centers: {"k": len(centers)},
        lost_with=("source", "seed"),
        goes_to=0,
        relabel=relabel,
    )


def _placements_in_words(placements: tuple[Placement, ...]) -> str:
    def words(placement: Placement) -> str:
        when = f"step {placement.place}" if placement.place else "start"
        return f"{when} {', '.join(position(center, 6) for center in placement.centers)}"

    return "; ".join(map(words, placements))


@dataclass(frozen=True)
class CenterSettings:
    k: int = setting(
        3,
        Whole(1, MOST_CLUSTERS),
        "Clusters k",
        "How many clusters to look for",
        shown=lambda settings: settings.init != "hand",
        resets=_ONE_START,
    )
    init: Init | Literal["hand"] | None = start_setting()
    centers: tuple[tuple[float, ...], ...] | None = centers_setting("Initial centers")
    restarts: int | None = setting(
        None,
        Whole(1, _MOST_RESTARTS),
        "Best of",
        "Restarts: run from this many initializations, and show the run that ends best",
        place="more",
        shown=lambda settings: settings.draws_start and settings.attempt is None,
        resets=_ONE_START,
    )
    attempt: int | None = setting(
        None,
        Whole(0, _MOST_RESTARTS),
        "Restart number",
        "Show this one of the seed's restarts, counted from 0, whether or not it ends best",
        shown=lambda settings: settings.draws_start and settings.attempt is not None,
        resets=("centers", "edits"),
        lost_with=("source", "seed"),
    )
    edits: tuple[Placement, ...] = setting(
        (),
        Custom("a list of [place, center numbers, centers], in order", _placements, spell=_placements_in_words),
        "Hand edits",
        "Centers moved, added or removed by hand",
        place="stored",
        clearable=True,
        lost_with=("source", "seed"),
    )
    max_iter: int = setting(300, Whole(1, 10_000), "Max. iterations", "Stop after this many updates", place="more")
    focus: int = setting(
        0, _CLUSTER, "Chosen center", "The center last clicked", place="stored", reruns=False, lost_with=("source",)
    )
    chart: str = "progress"

    @property
    def draws_start(self) -> bool:
        return self.init != "hand" and self.centers is None

    @property
    def start_edit(self) -> Placement | None:
        return self.edits[0] if self.edits and not self.edits[0].place else None

    @property
    def has_own_centers(self) -> bool:
        return self.centers is not None or self.start_edit is not None

    @property
    def starts_by_default(self) -> bool:
        chosen = (getattr(self, name, None) for name in START_SETTINGS if name != "init")
        return self.rule == "best" and all(value in (None, ()) for value in chosen)

    @property
    def rule(self) -> Init:
        """How starts are drawn, whenever they are. Beside centers that a person chose, the gallery shows plain ones."""
        if self.init == "hand" or (self.init is None and self.centers is not None):
            return "kmeans++"
        return self.init or "best"

    def recipe(self, *ignored: str) -> tuple[Any, ...]:
        """Everything that decides a run, to tell whether a kept result still holds."""
        deciding = (entry.name for entry in fields(self) if entry.metadata["setting"].reruns)
        return type(self), *(getattr(self, name) for name in deciding if name not in ignored)


def chart_setting(**own: str) -> str:
    """The tabs over the chart: a lab's own, and then the shared ones."""
    tabs = own | {"restarts": "Restarts", "k": "Choose k"}
    return setting("progress", Choice(tabs), "Chart", "The chart beside the plot", place="tabs", reruns=False)
