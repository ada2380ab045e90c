"""The proof, one matrix at a time, and then the step at which a real function gives way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.proof import COARSE, FINE, PROMISED, Argument, against, at_random, in_round_numbers
from explorer.labs.axioms.claims import AXIOMS, OTHER_DISTANCES, all_statements, called, spelled
from explorer.labs.axioms.methods import proof_method
from explorer.labs.axioms.settings import Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.model.dataset import Dataset
from explorer.model.frame import Frame, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Labels
from explorer.model.method import Method
from explorer.model.prose import Text
from explorer.model.trace import Trace
from explorer.model.words import number

_NAMES = tuple("abcd")
_FINE, _COARSE = spelled(_NAMES, FINE), spelled(_NAMES, COARSE)
_NEXT_STEPS = (
    "Use richness",
    "Richness again",
    "Use consistency",
    "Use scale",
    "Look back at D0",
    "Conclude",
    "Try a real function",
    "Done",
)
_SHRINK, _SCALE, _LOOK_BACK, _CONTRADICTION, _REAL = 3, 4, 5, 6, 7
_ORIGINS = "unknown; suppose this", "unknown; suppose this", "D1, with ab shrunk", "D2 × {factor}"
_LEANS_ON = "richness", "richness", "consistency", "scale"
_LINES = (
    f"Richness: some distance matrix D0 gives {_FINE}.",
    f"Richness: some distance matrix D1 gives {_COARSE}.",
    f"Choose the factor max D0 ÷ min D1, and shrink ab to min D0 ÷ factor. Consistency: D2 gives {_COARSE}.",
    f"Scale-invariance: D3 = factor × D2 gives {_COARSE}.",
    f"Consistency from D0: D3 gives {_FINE}.",
    "Steps 4 and 5 contradict each other.",
)
# The largest distance of the round matrices, for an automatic r to follow.
_LARGEST = 12.0


@dataclass(frozen=True, eq=False)
class Proof:
    """own: the argument on the function's own matrices. given: what the function gives for each of those."""

    argument: Argument
    function: Function
    own: Argument
    given: list[Ints]

    @property
    def breaks_at(self) -> int:
        """The first matrix whose promise is not kept. If all four are, it is the look back from D3 to D0."""
        return next((index for index, labels in enumerate(self.given) if (labels != PROMISED[index]).any()), 4)

    @property
    def gives_up(self) -> str:
        return (*_LEANS_ON, "consistency")[self.breaks_at]


ProofScene = Scene[Settings, Proof]


def _cells(chosen: Bools) -> list[tuple[int, int, Ink]]:
    return [(row, column, "warn") for row, column in np.argwhere(chosen).tolist()]


def _waiting(index: int) -> Plot:
    marks = [Boxes(np.array([[0.1, 0.08, 0.9, 0.92]]), "faint", 0.1), Labels(np.full((1, 2), 0.5), ["?"], "muted")]
    return Plot(marks, Bounds(0, 0, 1, 1), title=f"D{index}", legend=())


def _panel(scene: ProofScene, index: int) -> Plot:
    proof, step = scene.record, scene.step
    if index >= step:
        return _waiting(index)
    argument = proof.own if step == _REAL else proof.argument
    matrices, labels = argument.matrices, proof.given[index] if step == _REAL else PROMISED[index]
    origin = "by richness" if step == _REAL and index < 2 else _ORIGINS[index].format(factor=number(argument.factor))
    notes = [LegendEntry(origin, "faint", "line")]
    title = f"D{index} gives {spelled(_NAMES, labels)}"
    outlined: list[tuple[int, int, Ink]] = []
    border: Ink | None = "accent" if index == step - 1 or (step == _LOOK_BACK and index in (0, 3)) else None
    if index < 2 and step in (_SHRINK, _SCALE):
        extreme = argument.largest_of_fine if index == 0 else argument.least_of_coarse
        notes = [LegendEntry(f"{'largest' if index == 0 else 'least'}: {number(extreme)}", "warn", "line")]
        outlined = _cells(matrices[index] == extreme)
    if index == 2:
        outlined = _cells(matrices[1] != matrices[2])
    if index == 3 and step in (_LOOK_BACK, _CONTRADICTION):
        title, labels = f"D3 gives {_FINE}", FINE
        notes.append(LegendEntry("a legal change of D0", "warn", "line"))
        outlined = _cells(matrices[0] != matrices[3])
    if index == 3 and step == _CONTRADICTION:
        title, border = f"D3 gives {_COARSE} and {_FINE}", "bad"
    if step == _REAL and index == min(proof.breaks_at, 3):
        border = "bad"
    top = max(float(matrix.max()) for matrix in matrices)
    picture = MatrixPicture(matrices[index], _NAMES, clusters=labels, outlined=outlined, top=top)
    return replace(picture.plot(title), legend=notes, border=border)


def _gives_way(proof: Proof) -> str:
    index = min(proof.breaks_at, 3)
    given, wanted = spelled(_NAMES, proof.given[index]), spelled(_NAMES, PROMISED[index])
    how = (
        f"no distances make it give {wanted}",
        f"no distances make it give {wanted}",
        f"D2 is a legal change of D1, yet it gives {given}",
        f"D3 is D2 in other units, yet it gives {given}",
        f"D3 is a legal change of D0, yet it gives {given}, not {_FINE}",
    )[proof.breaks_at]
    return f"{called(proof.function)}, on matrices made for it, gives up {AXIOMS[proof.gives_up].lower()}: {how}."


def _captions(proof: Proof) -> tuple[str, ...]:
    argument = proof.argument
    factor, shrunk = number(argument.factor), number(argument.matrices[2][0, 1])
    largest, least = number(argument.largest_of_fine), number(argument.least_of_coarse)
    return (
        "Assume that some function is rich, consistent and scale-invariant. Four points will lead to a contradiction.",
        f"Richness · Some matrix D0 gives {_FINE}. Richness does not say which, so the proof must work for any "
        "numbers. Suppose that it is this one.",
        f"Richness · Some other matrix, D1, gives {_COARSE}, with c joined to a and b. Its numbers could be any, too.",
        f"Consistency · Fit a factor to the two: D0's largest ÷ D1's least = {largest} ÷ {least} = {factor}. Shrink ab "
        f"to D0's least ÷ {factor} = {shrunk}. That is within a cluster, so D2 still gives {_COARSE}.",
        f"Scale-invariance · Multiply by {factor}. By its choice, ab lands on D0's least, and every other pair at or "
        f"above D0's largest. Only the units changed, so D3 gives {_COARSE}.",
        f"Consistency · From D0 to D3, ab has not grown and no other pair has shrunk. D3 must give {_FINE}.",
        f"Contradiction · D3 cannot give both {_COARSE} and {_FINE}. So no function can have all three axioms.",
        _gives_way(proof),
    )


def _current_line(scene: ProofScene) -> int:
    """Counting from 1. For a real function, the line that it does not obey."""
    return scene.record.breaks_at + 1 if scene.step == _REAL else scene.step


def _outline(scene: ProofScene) -> Page:
    if not scene.step:
        return Page([Text("Assume all three", size="title", bold=True), *all_statements()])
    real, current = scene.step == _REAL, _current_line(scene)
    steps = [
        Text(f"{step}.  {line}", "muted" if step != current else "bad" if real else "text", bold=step == current)
        for step, line in enumerate(_LINES[: scene.step], 1)
    ]
    ending = [Text(f"{called(scene.record.function)} fails step {current}.")] if real else []
    return Page([Text("The argument", size="title", bold=True), *steps, *ending])


class Impossibility(Activity[Settings, Proof]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Proof]]:
        function = replace(settings, k=min(settings.k, len(FINE))).function(_LARGEST, seed)
        argument = at_random(settings.matrices) if settings.matrices else in_round_numbers()
        yield Trace(Proof(argument, function, *against(function)), len(_NEXT_STEPS))

    def frame(self, scene: ProofScene) -> Frame:
        # Clockwise, so that the argument ends beside where it began.
        rows = [Split("row", [_panel(scene, index) for index in pair]) for pair in ((0, 1), (3, 2))]
        caption, values = _captions(scene.record)[scene.step], {"distance": scene.record.function.value}
        other = replace(OTHER_DISTANCES, enabled=0 < scene.step < _REAL)
        stage = Split("column", rows)
        return Frame(stage, caption, _NEXT_STEPS[scene.step], _outline(scene), buttons=(other,), values=values)

    def method(self, scene: ProofScene) -> Method:
        return proof_method(_LINES, (_current_line(scene) - 1,))

    def summary(self, scene: ProofScene) -> str:
        return "\n".join(_captions(scene.record))

    def report(self, scene: ProofScene) -> dict[str, Any]:
        argument = scene.record.argument
        return {"matrices": argument.matrices, "factor": argument.factor, "gives_up": scene.record.gives_up}
