"""When to stop merging: the settings that every lab with a tree shares."""

from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.linkage.cuts import made_for_k, made_within
from explorer.core.rounding import rounded
from explorer.labs.base.kinds import Choice, Real, Whole
from explorer.labs.base.settings import setting
from explorer.model.dataset import Dataset
from explorer.model.words import number

# Longer than any distance between two points, and still safe to square.
LONGEST = 1e120

RULES = {"k": "k clusters", "distance": "Distance r", "fraction": "Fraction α"}


def _k_span(data: Dataset) -> tuple[float, float]:
    return 1, max(2, min(len(data), 20))


def _distance_span(data: Dataset) -> tuple[float, float]:
    if data.matrix:
        return 0, float(np.nanmax(data.matrix.values)) or 1
    if not len(data):
        return 0, 1
    return 0, data.memo("diagonal", lambda: float(np.hypot.reduce(np.ptp(data.points, axis=0)))) or 1


@dataclass(frozen=True)
class Stopping:
    """A base for a lab's settings. Giving `k`, `distance` or `fraction` also chooses its rule."""

    rule: str = setting("k", Choice(RULES), "Stop at", "When to stop merging", reruns=False)
    k: int = setting(
        3,
        Whole(1, 10**7, _k_span),
        "Clusters k",
        "Stop when this many clusters are left",
        reruns=False,
        shown=lambda settings: settings.rule == "k",
        implies=lambda _: {"rule": "k"},
    )
    distance: float | None = setting(
        None,
        Real(0, LONGEST, span=_distance_span),
        "Distance r",
        "Stop before the first merge above this distance",
        reruns=False,
        shown=lambda settings: settings.rule == "distance",
        implies=lambda _: {"rule": "distance"},
        lost_with=("source",),
    )
    fraction: float = setting(
        0.25,
        Real(1 / LONGEST, 1, span=lambda _: (0.01, 1)),
        "Fraction α",
        "Stop before the first merge above this fraction of the largest distance",
        reruns=False,
        shown=lambda settings: settings.rule == "fraction",
        implies=lambda _: {"rule": "fraction"},
    )

    def threshold(self, largest: float) -> float:
        """The r of the distance and fraction rules. An automatic r is what the fraction gives, to three digits."""
        if self.rule == "fraction":
            return self.fraction * largest
        return rounded(self.fraction * largest) if self.distance is None else self.distance

    def merges_made(self, merges: Floats, largest: float) -> int:
        """largest: the largest distance between two points."""
        return made_for_k(merges, self.k) if self.rule == "k" else made_within(merges, self.threshold(largest))

    def in_words(self, largest: float) -> str:
        if self.rule == "k":
            return f"k = {self.k:,}"
        r = f"r = {number(self.threshold(largest))}"
        return r if self.rule == "distance" else f"{r} ({number(self.fraction)} × {number(largest)})"
