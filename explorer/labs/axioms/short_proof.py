"""The proof on three points: two triangles with different clusters grow into one and the same triangle."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.proof import ShortArgument, on_triangles
from explorer.labs.axioms import overlays, stage
from explorer.labs.axioms.claims import OTHER_DISTANCES, all_statements, spelled
from explorer.labs.axioms.methods import proof_method
from explorer.labs.axioms.settings import Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.labs.shared.plots import bar_edges
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, Frame, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Labels, Lines, Mark, Markers, Path, Rule
from explorer.model.method import Method
from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.model.trace import Trace
from explorer.model.words import number

_NAMES, _PAIRS = "abc", np.array([[0, 1], [0, 2], [1, 2]])
_APART, _PAIRED = np.array([0, 1, 2]), np.array([0, 0, 2])
_NEXT_STEPS = "Use scale-invariance", "Use consistency", "Compare the two", "Done"
_SCALED, _STRETCHED, _CONTRADICTION = 1, 2, 3
_LINES = (
    "richness: f(d₁) = {ab}{c} and f(d₂) = {a}{b}{c}",
    "d₃ ← (max d₂ ÷ min d₁) · d₁",
    "scale-invariance: f(d₃) = {ab}{c}",
    "d₃ ≥ d₂ for every pair",
    "consistency: f(d₃) = {a}{b}{c}",
    "contradiction: no such f exists",
)
# The width of a bar, where pairs are 1 apart.
_BAR = 0.26
_LIT = (0,), (1, 2), (3, 4), (5,)

ShortScene = Scene[Settings, ShortArgument]


def _corners(sides: Floats) -> Floats:
    """With ab level, and the centroid at the origin."""
    ab, ac, bc = sides
    across = (ab**2 + ac**2 - bc**2) / (2 * ab)
    corners = np.array([[0, 0], [ab, 0], [across, np.sqrt(ac**2 - across**2)]])
    centered: Floats = corners - corners.mean(axis=0)
    return centered


def _triangle(scene: ShortScene, start: Floats, labels: Ints, grows_at: int, name: str, reason: str) -> Plot:
    grown, final = scene.step >= grows_at, scene.record.scaled
    sides = final if grown else start
    corners, texts = _corners(sides), [number(side) for side in sides]
    marks: list[Mark] = [*overlays.halos(corners, labels), Lines(corners[_PAIRS], "muted", 1.5, name="sides")]
    if scene.step == grows_at:
        marks.append(Path(_corners(start)[[0, 1, 2, 0]], "faint", 1.5, dashed=True, name="earlier"))
        texts = [f"{number(old)} → {new}" for old, new in zip(start, texts, strict=True)]
    ink: Ink = "bad" if scene.step == _CONTRADICTION else "accent" if scene.step in (0, grows_at) else "muted"
    marks += [
        Markers(corners, labels, radius=13, texts=_NAMES, name="corners"),
        Labels(corners[_PAIRS].mean(axis=1), texts, bold=True, backed=True, name="lengths"),
        overlays.headline(f"by {reason if grown else 'richness'}", ink),
    ]
    bounds = Bounds.around(np.vstack([_corners(final), _corners(scene.record.apart)]), 0.2)
    title = f"Distances {'d₃' if grown else name} give {spelled(_NAMES, labels)}"
    return Plot(marks, bounds._replace(top=bounds.top + 0.06 * bounds.height), title=title, equal=True, border=ink)


def _findings(scene: ShortScene) -> Sheet:
    """The distances so far, and the clusters that each must give."""
    argument = scene.record
    known = [
        ("d₁", argument.paired, _PAIRED),
        ("d₂", argument.apart, _APART),
        ("d₃", argument.scaled, _PAIRED),
        ("d₃", argument.scaled, _APART),
    ]
    rows: list[Row] = [["Distances", "ab", "ac", "bc", "Clusters"]]
    for name, sides, labels in known[: 2 + scene.step]:
        clashes = scene.step == _CONTRADICTION and name == "d₃"
        rows.append([name, *map(number, sides), Cell(spelled(_NAMES, labels), "bad" if clashes else "text", clashes)])
    return Sheet(rows)


def _lengths(scene: ShortScene) -> Plot:
    """Why the factor is what it is: no distance of d₃ is shorter than any of d₂."""
    argument = scene.record
    known: list[tuple[str, Floats, Ink]] = [("d₁", argument.paired, "faint"), ("d₂", argument.apart, "warn")]
    if scene.step >= _SCALED:
        known.append(("d₃", argument.scaled, "accent"))
    marks: list[Mark] = []
    for place, (name, sides, ink) in enumerate(known):
        middles = np.arange(len(sides), dtype=np.float64) + _BAR * (place - 1)
        marks.append(Boxes(bar_edges(middles, sides, 0.9 * _BAR), ink, 0.85, name=name))
    marks.append(Rule("y", float(argument.apart.max()), ink="warn"))
    top = 1.1 * max(argument.scaled.max(), argument.paired.max())
    pairs = Axis(ticks=list(enumerate(("ab", "ac", "bc"))))
    legend = [LegendEntry(name, ink, "box") for name, _, ink in known] + [LegendEntry("longest of d₂", "warn", "line")]
    return Plot(marks, Bounds(-0.5, 0, 2.5, top), pairs, Axis("distance"), legend=legend)


def _caption(scene: ShortScene) -> str:
    argument = scene.record
    factor, longest = number(argument.factor), number(argument.apart.max())
    return (
        "Richness · Some distances d₁ must put a and b in one cluster, and some distances d₂ must leave every point "
        "alone. Say that they are these; the proof works for any.",
        f"Scale-invariance · Multiply d₁ by {factor}, so that even its shortest distance reaches {longest}, "
        "the longest of d₂. Call it d₃. Only the units changed, so a and b stay in one cluster.",
        "Consistency · Stretch d₂ until it is d₃ too. Every pair is between clusters, and none shrinks, so every point "
        "stays alone.",
        "Contradiction · The distances are the same on both sides, and the clusters are not. So no clustering function "
        "is scale-invariant, rich and consistent.",
    )[scene.step]


class ShortProof(Activity[Settings, ShortArgument]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[ShortArgument]]:
        yield Trace(on_triangles(settings.matrices), len(_NEXT_STEPS))

    def frame(self, scene: ShortScene) -> Frame:
        argument = scene.record
        plots = [
            _triangle(scene, argument.paired, _PAIRED, _SCALED, "d₁", "scale-invariance"),
            _triangle(scene, argument.apart, _APART, _STRETCHED, "d₂", "consistency"),
        ]
        heading = Text("Suppose that a function has all three axioms", size="title", bold=True)
        if scene.step == _CONTRADICTION:
            heading = Text("✗ Same distances, two results: no such function exists", "bad", "title", bold=True)
        theorem = Text("No clustering function satisfies all three axioms.")
        page = Page(
            [Text("The impossibility theorem", size="title", bold=True), theorem, _findings(scene), *all_statements()]
        )
        chart = Split("column", [page, _lengths(scene)], [0, 1], optional=1)
        figure = stage.stage(scene.settings, heading, plots)
        return Frame(figure, _caption(scene), _NEXT_STEPS[scene.step], chart, buttons=(OTHER_DISTANCES,))

    def method(self, scene: ShortScene) -> Method:
        return proof_method(_LINES, _LIT[scene.step])
