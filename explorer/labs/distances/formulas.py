"""Each measure's formula, in general and filled in for one pair."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.core.arrays import Floats
from explorer.labs.distances.probes import Group
from explorer.model.prose import Cell, Fraction, Math, Root, Row, Sheet, Sub, Sup, Var
from explorer.model.words import number, told_apart

_MOST_TERMS = 3

_P, _Q, _TWO = Var("p"), Var("q"), Sup("2")
_GAP = (_P, Sub(Var("i")), " − ", _Q, Sub(Var("i")))
GENERAL: dict[str, Math] = {
    "euclidean": Root(("Σ (", _GAP, ")", _TWO)),
    "manhattan": ("Σ |", _GAP, "|"),
    "chebyshev": ("max |", _GAP, "|"),
    "cosine": ("1 − ", Fraction((_P, " · ", _Q), ("|", _P, "| |", _Q, "|"))),
    "sqeuclidean": ("Σ (", _GAP, ")", _TWO),
    "correlation": ("1 − ", Var("r"), "(", _P, ", ", _Q, ")"),
}


def _series(gaps: Floats, term: Callable[[str], Math], between: str) -> Math:
    terms = [term(number(gap)) for gap in gaps[:_MOST_TERMS].tolist()] + (["…"] if len(gaps) > _MOST_TERMS else [])
    return tuple((between if index else "", part) for index, part in enumerate(terms))


def filled_in(pair: Group, metric: str) -> Math:
    if metric == "correlation":
        return f"1 − ({number(1 - pair.under(metric))})"
    first, second = pair.points
    gaps = np.abs(first - second)
    squares = _series(gaps, lambda gap: (f"({gap})" if "×" in gap else gap, _TWO), " + ")
    lengths = " × ".join(number(float(np.hypot.reduce(np.abs(point)))) for point in pair.points)
    return {
        "euclidean": Root(squares),
        "manhattan": _series(gaps, str, " + "),
        "chebyshev": ("max(", _series(gaps, str, ",  "), ")"),
        "cosine": ("1 − ", Fraction(number(float(first @ second)), lengths)),
        "sqeuclidean": squares,
    }[metric]


def coordinates(pair: Group, columns: Sequence[str]) -> Sheet:
    """The two points and the gap in each column, from which every formula starts."""
    rows: list[Row] = [["", *pair.names, "difference"]]
    for name, first, second in zip(columns[:_MOST_TERMS], *pair.points.tolist(), strict=False):
        rows.append([name, *told_apart(first, second), Cell(number(abs(first - second)), bold=True)])
    if len(columns) > _MOST_TERMS:
        rows.append([Cell(f"{len(columns) - _MOST_TERMS} more", "muted"), "", "", "…"])
    return Sheet(rows)
