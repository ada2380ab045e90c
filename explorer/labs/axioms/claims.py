"""The three axioms and the scorecard's functions, in words, with the reason for each theorem."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.least_error import RESTARTS
from explorer.core.axioms.partitions import cluster_count
from explorer.core.axioms.trials import Verdict
from explorer.labs.axioms.settings import METHODS, Settings
from explorer.labs.shared.stopping import RULES
from explorer.model.marks import Role
from explorer.model.prose import Block, Text
from explorer.model.words import counted, number

AXIOMS = {"scale": "Scale-invariance", "richness": "Richness", "consistency": "Consistency"}
STATEMENTS = {
    "scale": "Multiplying every distance by the same number never changes the clusters.",
    "richness": "Every partition comes out for some distances.",
    "consistency": "Shrinking distances within clusters and stretching those between never changes the clusters.",
}
ROWS = (*((method, rule) for method in METHODS if method != "kmeans" for rule in RULES), ("kmeans", "k"))
CELLS = tuple((method, rule, axiom) for method, rule in ROWS for axiom in AXIOMS)
SYMBOLS = {"k": "k", "distance": "r", "fraction": "α"}
INKS: dict[Verdict, Role] = {"proved": "good", "violated": "bad", "not-found": "muted", "not-applicable": "warn"}

_MOST_SPELLED = 8


@dataclass(frozen=True)
class Reason:
    short: str
    full: str


def why_proved(axiom: str, method: str, rule: str) -> Reason:
    match axiom, method, rule:
        case "scale", "kmeans", _:
            return Reason("all errors scale alike", "Every partition's error grows alike, so the best stays best.")
        case "scale", _, "k":
            return Reason("merges keep their order", "Every height is multiplied alike, so merges keep their order.")
        case "scale", _, _:
            return Reason("the cut scales too", "The cut is a share of the largest distance, so it scales too.")
        case "consistency", _, _:
            return Reason("its links only shorten", "Its links only shorten, and the gaps only grow.")
        case _, _, "distance":
            return Reason("r/2 within, 2r between", "Distances of r/2 within clusters and 2r between give any target.")
        case _, "average", _:
            return Reason("if α > 1/⌊n²/4⌋", "α/2 within and 1 between give any target; one cluster if α > 1/⌊n²/4⌋.")
    return Reason("α/2 within, 1 between", "α/2 within and 1 between give any target, and one long pair one cluster.")


def called(function: Function) -> str:
    return f"{METHODS[function.method]} with {SYMBOLS[function.rule]} = {number(function.value)}"


def spelled(names: Sequence[str], labels: Ints) -> str:
    """A partition as {ab}{c} where the names are letters, and otherwise as a number of clusters."""
    if len(names) > _MOST_SPELLED or max(map(len, names)) > 1:
        return counted(cluster_count(labels), "cluster")
    groups = (
        "".join(names[index] for index in np.flatnonzero(labels == c).tolist()) for c in dict.fromkeys(labels.tolist())
    )
    return "".join(f"{{{group}}}" for group in groups)


def is_secret(settings: Settings, function: Function, axiom: str) -> bool:
    """In the challenge, an experiment must not give away a theorem that is still to be predicted."""
    return settings.challenge and CELLS.index((function.method, function.rule, axiom)) not in dict(settings.guesses)


def statement(axiom: str) -> list[Block]:
    return [Text(AXIOMS[axiom], size="title", bold=True), Text(STATEMENTS[axiom], "muted")]


def all_statements() -> list[Block]:
    return [
        text for axiom, name in AXIOMS.items() for text in (Text(name, bold=True), Text(STATEMENTS[axiom], "muted"))
    ]


def ruling(axiom: str, function: Function, verdict: Verdict, secret: bool) -> list[Block]:
    """The verdict's name in its color, and what it does and does not show."""
    if secret and verdict in ("proved", "not-found"):
        question = Text("Does it always? Make your prediction on the scorecard.")
        return [Text(f"{AXIOMS[axiom]}: held this time", "muted", "title", bold=True), question]
    heading, meaning = {
        "proved": ("proved", why_proved(axiom, function.method, function.rule).full),
        "violated": ("violated here", "One counterexample is enough."),
        "not-found": ("no violation found", "That proves nothing: another change might still break it."),
        "not-applicable": ("not tested", "The axiom promises nothing about an illegal change."),
    }[verdict]
    return [Text(f"{AXIOMS[axiom]}: {heading}", INKS[verdict], "title", bold=True), Text(meaning)]


def exactness(function: Function, count: int) -> list[Block]:
    if function.method != "kmeans":
        return []
    if function.is_estimated(count):
        return [Text(f"k-means here is the best of {RESTARTS} restarts, which may miss the optimum.", "warn", "small")]
    return [Text("k-means here is the exact optimum.", "muted", "small")]
