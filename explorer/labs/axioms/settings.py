"""What the Kleinberg lab lets people choose. Hand edits are here too: the dataset itself is never changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.core.axioms.functions import CENTER_METHODS, Function
from explorer.core.errors import Cure, InputError
from explorer.labs.base.kinds import Choice, Custom, Flag, MatrixFile, Numbers, Real, Rows, Whole, require
from explorer.labs.base.settings import setting
from explorer.labs.shared.stopping import LONGEST, Stopping
from explorer.model.document import END, Values

MOST_POINTS = 300
ACTIVITIES = {
    "scale": "Scale",
    "richness": "Richness",
    "consistency": "Consistency",
    "scorecard": "Scorecard",
    "proof": "Proof",
}
METHODS = {
    "single": "Single linkage",
    "complete": "Complete linkage",
    "average": "Average linkage",
    "median": "Median linkage",
    "kmeans": "k-means",
    "kmedoids": "k-medoids",
}
FACTORS = 0.25, 4.0
# The step of Scale at which the multiplied distances have been clustered.
CLUSTERED = 2
CHANGES = "shrink", "stretch", "moved", "cells", "against"

_CLUSTER = Whole(-(10**9), 10**9)


def _labels(value: Any) -> tuple[int, ...]:
    require(len(value))
    return tuple(map(_CLUSTER.check, value))


def _guesses(value: Any) -> tuple[tuple[int, bool], ...]:
    return tuple((Whole(0, 1000).check(cell), Flag().check(holds)) for cell, holds in value)


def _during(*activities: str) -> Callable[[Any], bool]:
    return lambda settings: settings.axiom in activities


@dataclass(frozen=True)
class _Heading:
    axiom: str = setting("scale", Choice(ACTIVITIES), "Activity", "Which axiom to test, or what to show", place="modes")
    method: str = setting(
        "single",
        Choice(METHODS),
        "Function",
        "The clustering function to test",
        shown=_during("scale", "consistency", "richness", "proof"),
        implies=lambda method: {"rule": "k"} if method in CENTER_METHODS else {},
    )


@dataclass(frozen=True)
class Settings(Stopping, _Heading):
    factor: float = setting(
        2.0,
        Real(1e-100, 1e100, span=lambda _: FACTORS, log=True),
        "Multiply by",
        "For scale: what every distance is multiplied by",
        shown=_during("scale"),
        goes_to=CLUSTERED,
    )
    shrink: float | None = setting(
        None,
        Real(1e-6, 1, span=lambda _: (0.05, 1)),
        "Shrink within",
        "For consistency: what the distances within clusters are multiplied by",
        shown=_during("consistency"),
        resets=("moved", "cells", "against"),
        lost_with=("source",),
        goes_to=END,
    )
    stretch: float | None = setting(
        None,
        Real(1, 1e6, span=lambda _: (1, 3)),
        "Stretch between",
        "For consistency: how many times farther apart the clusters go",
        shown=_during("consistency"),
        resets=("moved", "cells", "against"),
        lost_with=("source",),
        goes_to=END,
    )
    cluster: int | None = setting(
        None,
        Whole(1, MOST_POINTS),
        "Cluster",
        "Shrink and stretch only this cluster, counting from 1",
        place="command",
        lost_with=("source",),
    )
    moved: Numbers | None = setting(
        None,
        Rows(),
        "Moved points",
        'For consistency: points to drag, as "row,dx,dy;…"',
        place="command",
        resets=("cells", "against"),
        lost_with=("points",),
    )
    cells: Numbers | None = setting(
        None,
        Rows(),
        "Edited cells",
        'For consistency: distances to set, as "row,row,distance;…"',
        place="command",
        lost_with=("points",),
    )
    against: Numbers | None = setting(
        None,
        MatrixFile(),
        "Second matrix",
        "For consistency: a file of changed distances to judge",
        place="command",
        resets=("shrink", "stretch", "moved", "cells"),
        implies=lambda _: {"axiom": "consistency"},
        lost_with=("points",),
    )
    target: tuple[int, ...] | None = setting(
        None,
        Custom(
            'a cluster number for each point, such as "0,0,1,2"', _labels, lambda text: [*map(int, text.split(","))]
        ),
        "Target",
        'For richness: the partition to reach, as "0,0,1,2"',
        place="command",
        implies=lambda _: {"axiom": "richness"},
        lost_with=("points",),
    )
    brush: int = setting(
        1,
        Whole(1, MOST_POINTS),
        "Brush",
        "For richness: the cluster to paint with",
        place="more",
        shown=_during("richness"),
        reruns=False,
    )
    demonstrate: bool = setting(
        True,
        Flag(),
        "Demonstrate",
        "While the function and the distances are left alone, show a rule that breaks the axiom and one that keeps it",
        place="stored",
        lost_with=("source",),
    )
    show_matrices: bool = setting(
        False,
        Flag(),
        "Matrices",
        "Show the distance matrices under the points",
        place="chips",
        shown=_during("scale", "consistency", "richness"),
        reruns=False,
    )
    general: bool = setting(
        False,
        Flag(),
        "General proof",
        "For the proof: the longer argument on four distance matrices, and where a real function escapes it",
        place="chips",
        shown=_during("proof"),
        goes_to=0,
    )
    here: bool = setting(
        False,
        Flag(),
        "On these points",
        "For the scorecard: look for violations on these points, in place of the known counterexamples",
        place="chips",
        shown=_during("scorecard"),
    )
    challenge: bool = setting(
        False,
        Flag(),
        "Challenge",
        "Hide the scorecard's cells until each has been predicted",
        place="chips",
        shown=_during("scorecard"),
        resets=("guesses", "question"),
        goes_to=0,
    )
    guesses: tuple[tuple[int, bool], ...] = setting(
        (),
        Custom("pairs of a cell's number and whether it holds", _guesses),
        "Predictions",
        "The predictions made in the challenge",
        place="stored",
        reruns=False,
    )
    question: int = setting(
        0, Whole(0, 1000), "Question", "The cell to come back to from an experiment", place="stored"
    )
    matrices: int = setting(
        0,
        Whole(0, 10**6),
        "Matrices",
        "For the proof: 0 for round numbers, or the number of a random pair of matrices",
        place="stored",
    )

    @property
    def has_change(self) -> bool:
        return any(getattr(self, name) is not None for name in CHANGES)

    @property
    def demonstrates(self) -> bool:
        """A function, a change or a target of the user's own is tested instead."""
        is_default = (self.method, self.rule) == ("single", "k") and self.target is None and not self.has_change
        return self.demonstrate and is_default and not self.challenge

    def function(self, largest: float, seed: int) -> Function:
        """largest: the largest distance before any change, which an automatic r follows."""
        if self.method in CENTER_METHODS or self.rule == "k":
            return Function(self.method, "k", self.k, seed)
        if self.rule == "fraction":
            return Function(self.method, self.rule, self.fraction)
        if self.distance is not None and self.distance < 1 / LONGEST:
            cure = Cure("Choose r for me", {"distance": None})
            raise InputError(f"The distance r must be above 0 in this lab: at least {1 / LONGEST:g}.", cure)
        return Function(self.method, self.rule, self.threshold(largest))


def choosing(function: Function) -> Values:
    """The settings that stand for a function."""
    return {"method": function.method, "rule": function.rule, function.rule: function.value}
