"""The three axioms and the scorecard's functions, in words, with the reason for each theorem."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.axioms.functions import CENTER_METHODS, Function
from explorer.core.axioms.partitions import cluster_count
from explorer.core.axioms.trials import Verdict
from explorer.labs.axioms.settings import METHODS, Settings
from explorer.labs.shared.stopping import RULES
from explorer.model.frame import Button
from explorer.model.marks import Role
from explorer.model.prose import Block, Cell, Row, Sheet, Text
from explorer.model.words import counted, number

AXIOMS = {"scale": "Scale-invariance", "richness": "Richness", "consistency": "Consistency"}
STATEMENTS = {
    "scale": "Multiplying every distance by the same positive number never changes the clusters.",
    "richness": "Suitable distances can produce any partition (grouping) of the points.",
    "consistency": "Shrinking distances within clusters and stretching those between never changes the clusters.",
}
ROWS = tuple((method, rule) for method in METHODS for rule in RULES if rule == "k" or method not in CENTER_METHODS)
CELLS = tuple((method, rule, axiom) for method, rule in ROWS for axiom in AXIOMS)
STOPS = {"k": "k clusters", "distance": "distance r", "fraction": "α × largest distance"}
RULE_MEANINGS = {
    "k": "k is the number of clusters at which merging stops.",
    "distance": "r is the longest distance at which clusters still merge.",
    "fraction": "α (alpha) is a fraction: clusters merge up to α × the largest distance between two points.",
}
OWN_FUNCTION = Button("Test your own function", ("own function",), "Choose the function and the change yourself")
OTHER_DISTANCES = Button("Try other distances", ("other distances",), "Repeat the proof on other distances")
TWO_RULES = Button("Demonstration", ("demonstrate",), "Show a rule that breaks this axiom, then one that keeps it")
INKS: dict[Verdict, Role] = {"proved": "good", "violated": "bad", "not-found": "muted", "not-applicable": "warn"}

VERDICTS: dict[Verdict, str] = {"proved": "✓ holds", "violated": "✗ violated", "not-found": "? not found"}

_MOST_SPELLED = 8
_BUILT = "by building distances"
_FRACTION_IS_RICH = (
    "Distances of α/2 within clusters and 1 between give any target with several clusters. "
    "One long distance among short ones gives a single cluster."
)


@dataclass(frozen=True)
class Reason:
    short: str
    full: str


def why_proved(axiom: str, method: str, rule: str) -> Reason:
    match axiom, method, rule:
        case "scale", "kmeans", _:
            return Reason("every SSE scales alike", "Every SSE is multiplied alike, so the best partition stays.")
        case "scale", "kmedoids", _:
            return Reason("every cost scales alike", "Every cost is multiplied alike, so PAM makes the same choices.")
        case "scale", _, "k":
            return Reason("merges keep their order", "All distances are multiplied alike, so merges keep their order.")
        case "scale", _, _:
            return Reason("the threshold scales too", "The threshold is α × the largest distance, so it scales too.")
        case "consistency", _, _:
            return Reason("links shrink, gaps grow", "The links it used only shrink, and gaps between clusters grow.")
        case _, _, "distance":
            return Reason(_BUILT, "Distances of r/2 within clusters and 2r between give any target.")
        case _, "average", _:
            return Reason("if α is large enough", f"{_FRACTION_IS_RICH} For n points, that needs α > 1/floor(n²/4).")
    return Reason(_BUILT, _FRACTION_IS_RICH)


def stopping(function: Function) -> str:
    """The rule with its value, to follow "stop at"."""
    value = number(function.value)
    return {
        "k": f"k = {counted(int(function.value), 'cluster')}",
        "distance": f"distance r = {value}",
        "fraction": f"α = {value} of the largest distance",
    }[function.rule]


def called(function: Function) -> str:
    link = "with" if function.method in CENTER_METHODS else "stopped at"
    return f"{METHODS[function.method]} {link} {stopping(function)}"


def rule_meaning(function: Function) -> str:
    value = number(function.value)
    if function.method == "kmeans":
        return f"It gives the partition into k = {value} with the least sum of squared errors (SSE)."
    if function.method == "kmedoids":
        return f"Each point joins the nearest of the k = {value} medoids that PAM chooses."
    return {
        "k": f"The closest clusters merge until k = {value} are left.",
        "distance": f"Clusters merge if they are within the distance r = {value}, shown as a ruler.",
        "fraction": f"Clusters merge if they are within the ruler: the fraction α = {value} of the largest distance.",
    }[function.rule]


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


def verdict_headline(axiom: str, verdict: Verdict, secret: bool = False) -> tuple[str, Role]:
    if verdict == "violated":
        return f"✗ {AXIOMS[axiom]} is violated", INKS[verdict]
    if verdict == "not-applicable":
        return "Not a legal change", INKS[verdict]
    if verdict == "proved" and not secret:
        return f"✓ {AXIOMS[axiom]} holds", INKS[verdict]
    return "No point changed cluster", INKS["not-found"]


def comparison(step: int, *verdicts: tuple[Function, Verdict, int]) -> Sheet:
    """verdicts: each with the step that reveals it."""
    rows: list[Row] = [["Single linkage stopped at", "Verdict"]]
    for function, verdict, revealed_at in verdicts:
        result = Cell(VERDICTS[verdict], INKS[verdict], bold=True) if step >= revealed_at else Cell("?", "muted")
        rows.append([Cell(stopping(function), tip=RULE_MEANINGS[function.rule]), result])
    return Sheet(rows)
