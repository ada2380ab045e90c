"""The three axioms as overlapping circles, with a count of the functions in each part. The middle stays empty."""

from collections.abc import Mapping, Sequence

import numpy as np

from explorer.labs.axioms.claims import AXIOMS
from explorer.model.frame import Plot
from explorer.model.geometry import Bounds, ellipse
from explorer.model.marks import Ink, Labels, Mark, Markers, Path

# From the middle to each circle's center, in the order of AXIOMS.
_DIRECTIONS = np.array([[0, 1], [-np.sqrt(0.75), -0.5], [np.sqrt(0.75), -0.5]])
_OFFSET = 0.58
# How far out a part's count stands, by the number of axioms that its functions have.
_DISTANCES = {1: 1.08, 2: 0.74, 3: 0.0}
_OUTSIDE = np.array([1.5, 1.1])
_NAMES_AT = np.array([[0, 1.76], [-0.85, -1.48], [0.85, -1.48]])
_LEAST_HEIGHT = 170


def overlap_plot(functions: Mapping[str, Sequence[bool]], demanded: int) -> Plot:
    """functions: by name, whether each axiom is left unbroken. demanded: how many axioms are asked for so far."""
    inks: list[Ink] = ["accent" if index < demanded else "muted" for index in range(len(AXIOMS))]
    marks: list[Mark] = [
        Path(ellipse(_OFFSET * direction, np.eye(2), 96), ink, 1.5, 0.1 if ink == "accent" else 0.03, name=axiom)
        for axiom, direction, ink in zip(AXIOMS, _DIRECTIONS, inks, strict=True)
    ]
    marks.append(Labels(_NAMES_AT, list(AXIOMS.values()), inks, bold=True))
    parts: dict[tuple[bool, ...], list[str]] = {(True,) * len(AXIOMS): []}
    for name, kept in functions.items():
        parts.setdefault(tuple(kept), []).append(name)
    for kept, names in parts.items():
        place = _DISTANCES[sum(kept)] * _DIRECTIONS[list(kept)].sum(axis=0) if any(kept) else _OUTSIDE
        ink: Ink = "bad" if not names else "accent" if all(kept[:demanded]) else "muted"
        tip = "\n".join(names) or "No function has all three"
        marks.append(Markers(place[None], ink, radius=12, texts=[str(len(names))], tips=[tip]))
    title = "How many functions have which axioms"
    return Plot(marks, Bounds(-1.7, -1.7, 1.7, 1.95), title=title, equal=True, least=_LEAST_HEIGHT)
