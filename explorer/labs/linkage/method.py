"""Agglomerative clustering and its linkages, as a textbook states them."""

from explorer.core.linkage.points import METHOD_TITLES
from explorer.labs.linkage.state import LinkageState
from explorer.model.method import Method
from explorer.model.prose import Formula, Fraction, Math, Root, Sub, Var
from explorer.model.words import number

_A, _B, _D = Var("A"), Var("B"), Var("d")
_EACH_PAIR: Math = (_D, "(", Var("a"), ", ", Var("b"), ")")
_CENTROID_GAP: Math = ("‖", Var("μ"), Sub(_A), " − ", Var("μ"), Sub(_B), "‖")
_SIZES: Math = ("|", _A, "| |", _B, "|")

_BETWEEN_CLUSTERS: Math = (_D, "(", _A, ", ", _B, ")")
DEFINITIONS: dict[str, Math] = {
    "single": ("min ", _EACH_PAIR),
    "complete": ("max ", _EACH_PAIR),
    "median": ("median ", _EACH_PAIR),
    "average": Fraction(("Σ ", _EACH_PAIR), _SIZES),
    "centroid": _CENTROID_GAP,
    "ward": (Root(Fraction(("2 ", _SIZES), ("|", _A, "| + |", _B, "|"))), " ", _CENTROID_GAP),
}
_PAIRS = "a and b run over the points of A and of B."
_SYMBOLS = {
    "average": f"{_PAIRS} |A|: the size of A.",
    "centroid": "μ: a cluster's centroid (mean).",
    "ward": "μ: a cluster's centroid (mean). |A|: the size of A. The merge raises the SSE by d(A, B)² / 2.",
}
_QUICKER = {
    "single": " A minimum spanning tree needs only O(n²·d).",
    **dict.fromkeys(("complete", "average", "ward"), " Nearest-neighbor chains cut the O(n³) to O(n²)."),
}


def agglomerative_method(state: LinkageState) -> Method:
    settings = state.scene.settings
    lines = [
        "make each point a cluster",
        "while more than one cluster is left",
        "  find A and B with the smallest d(A, B)",
        "  merge them, at height d(A, B)",
        "  update the distances to the new cluster",
        f"cut the dendrogram at {settings.in_words(state.scene.record.largest)}",
    ]
    lit = (0,) if state.merge is None else (2, 3, 4)
    height = [] if state.merge is None else [f" = {number(state.tree.heights[state.merge])}"]
    return Method(
        "Agglomerative clustering",
        lines,
        (5,) if state.at_cut else lit,
        f"{METHOD_TITLES[settings.method]} linkage: each merge minimizes",
        [Formula([_BETWEEN_CLUSTERS, (" = ", DEFINITIONS[settings.method]), *height])],
        _SYMBOLS.get(settings.method, _PAIRS),
        f"O(n²·d + n³) as written, for n points in d columns and any k.{_QUICKER.get(settings.method, '')}",
    )
