"""The scorecard: every function against every axiom, to read or, as a challenge, to predict."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.core.axioms.functions import CENTER_METHODS
from explorer.labs.axioms.board import Square, board
from explorer.labs.axioms.claims import (
    AXIOMS,
    CELLS,
    INKS,
    ROWS,
    RULE_MEANINGS,
    STATEMENTS,
    STOPS,
    VERDICTS,
    all_statements,
    why_proved,
)
from explorer.labs.axioms.methods import scorecard_method
from explorer.labs.axioms.objects import objects_of
from explorer.labs.axioms.overlap import overlap_plot
from explorer.labs.axioms.scores import Scores, experiment, scores
from explorer.labs.axioms.settings import METHODS, Settings
from explorer.labs.axioms.stage import remarks
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, Page, Split
from explorer.model.method import Method
from explorer.model.prose import Text
from explorer.model.trace import Trace
from explorer.model.words import counted

# Each step demands one more axiom, and the rows that lack it drop out.
_NEXT_STEPS = "Demand scale-invariance", "Demand richness", "Demand consistency", "Done"
_WORDS = VERDICTS | {"proved": "✓ proved"}
_MEANINGS = {
    "proved": "A theorem says that it always holds.",
    "violated": "A counterexample breaks it.",
    "not-found": "A search of these points found none, which proves nothing.",
}

CardScene = Scene[Settings, Scores]


def _cells_of(row: int) -> range:
    return range(len(AXIOMS) * row, len(AXIOMS) * (row + 1))


def _guesses(scene: CardScene) -> dict[int, bool]:
    return {index: holds for index, holds in scene.settings.guesses if index in scene.record}


def _verdicts(scene: CardScene) -> dict[int, str]:
    """Those that the viewer may see."""
    visible = _guesses(scene) if scene.settings.challenge else scene.record
    return {index: scene.record[index].verdict for index in visible}


def _standing(scene: CardScene) -> list[int]:
    """The rows not yet ruled out."""
    verdicts, demanded = _verdicts(scene), len(AXIOMS) if scene.settings.challenge else scene.step
    return [r for r in range(len(ROWS)) if all(verdicts.get(i) != "violated" for i in _cells_of(r)[:demanded])]


def _judged_guesses(scene: CardScene) -> dict[int, bool]:
    """Whether each prediction was right. A search that found nothing settles none."""
    verdicts = _verdicts(scene)
    return {i: holds == (verdicts[i] == "proved") for i, holds in _guesses(scene).items() if verdicts[i] != "not-found"}


def _is_demanded(scene: CardScene, axiom: str) -> bool:
    return scene.settings.challenge or list(AXIOMS).index(axiom) < scene.step


def _square(scene: CardScene, index: int) -> Square:
    (method, rule, axiom), challenge = CELLS[index], scene.settings.challenge
    if index not in scene.record:
        return Square("searching…", ink="muted")
    if index not in _verdicts(scene):
        if index == scene.step:
            return Square("Does it hold?", "predict it", ink="accent", tinted=True, key=("ask", index))
        return Square("?", ink="muted", key=("ask", index))
    verdict = scene.record[index].verdict
    note, tip = "by a counterexample" if verdict == "violated" else "which proves nothing", _MEANINGS[verdict]
    if verdict == "proved":
        reason = why_proved(axiom, method, rule)
        note, tip = reason.short, reason.full
    right = _judged_guesses(scene).get(index) if challenge else None
    heading = _WORDS[verdict] + ("" if right is None else ", as you said" if right else ", surprise!")
    brief = "✓ if α is large" if note.startswith("if ") else _WORDS[verdict]
    return Square(heading, note, brief, INKS[verdict], _is_demanded(scene, axiom), ("show", index), tip)


def _card(scene: CardScene) -> Figure:
    standing = _standing(scene)
    headings = [Square(name, ink="accent" if _is_demanded(scene, axiom) else "text") for axiom, name in AXIOMS.items()]
    rows = [[Square("Function, stopped at", ink="muted"), *headings]]
    for row, (method, rule) in enumerate(ROWS):
        brief = f"{METHODS[method].split()[0]}, {STOPS[rule]}"
        name = Square(
            METHODS[method], STOPS[rule], brief, "text" if row in standing else "muted", tip=RULE_MEANINGS[rule]
        )
        squares = [_square(scene, index) for index in _cells_of(row)]
        if row not in standing and not scene.settings.challenge:
            # The violation that ruled it out stays in view.
            cause = next(square for square in squares if square.ink == INKS["violated"])
            squares = [square if square is cause else replace(square, faded=True) for square in squares]
        rows.append([name, *squares])
    return board(rows)


def _question(index: int) -> str:
    method, rule, axiom = CELLS[index]
    name = METHODS[method] if method in CENTER_METHODS else f"{METHODS[method].lower()}, stopped at {STOPS[rule]},"
    return f"Does {name} have {AXIOMS[axiom].lower()}?"


def _outcome(scene: CardScene) -> str:
    left = len(_standing(scene))
    if not left:
        return f"None of the {len(ROWS)} functions has all three, and Kleinberg proved that no other function does."
    if scene.settings.challenge:
        return f"{counted(left, 'function')} could still have all three."
    return f"{counted(left, 'function')} left, only because these points gave no counterexample."


def _challenge_caption(scene: CardScene) -> str:
    judged, index = _judged_guesses(scene), scene.step
    tally = f"{sum(judged.values())} of {len(judged)} right. " if judged else ""
    if index not in _guesses(scene):
        return f"{_question(index)} Experiment if you like, then predict. {tally}{_outcome(scene)}"
    verdict = scene.record[index].verdict
    method, rule, axiom = CELLS[index]
    meaning = why_proved(axiom, method, rule).full if verdict == "proved" else _MEANINGS[verdict]
    heading = {True: "Right", False: "No", None: "Undecided"}[judged.get(index)]
    return f"{heading} · {meaning} {tally}{_outcome(scene)}"


def _caption(scene: CardScene) -> str:
    if scene.settings.challenge:
        return _challenge_caption(scene)
    if not scene.step:
        return f"{len(ROWS)} clustering functions, one to a row, against three axioms. Does any satisfy all three?"
    if scene.step == len(AXIOMS):
        return f"Consistency too · {_outcome(scene)}"
    demand = "Scale-invariance" if scene.step == 1 else "Richness too"
    return f"{demand} · The functions that violate it drop out. {len(_standing(scene))} of the {len(ROWS)} are left."


def _overlap(scene: CardScene) -> Figure:
    verdicts = _verdicts(scene)
    functions = {
        f"{METHODS[method]}, {STOPS[rule]}": [verdicts[index] != "violated" for index in _cells_of(row)]
        for row, (method, rule) in enumerate(ROWS)
        if all(index in verdicts for index in _cells_of(row))
    }
    return overlap_plot(functions, scene.step)


def _guide(scene: CardScene) -> Figure:
    notes = remarks(scene.data, objects_of(scene.data)) if scene.settings.here else []
    if scene.settings.challenge:
        _, rule, axiom = CELLS[scene.step]
        question = Text(_question(scene.step), size="title", bold=True)
        return Page([question, Text(STATEMENTS[axiom]), Text(RULE_MEANINGS[rule], "muted"), *notes])
    rules = [Text("Stopping rules", bold=True), *(Text(meaning, "muted") for meaning in RULE_MEANINGS.values())]
    return Split("column", [Page([*rules, *all_statements(), *notes]), _overlap(scene)], [0, 1], optional=1)


def _buttons(scene: CardScene) -> tuple[Button, ...]:
    if not scene.settings.challenge:
        return ()
    open_ = scene.step in scene.record and scene.step not in _guesses(scene)
    return (
        Button("It holds", ("predict", True), "Predict that it always holds, and reveal the cell", open_),
        Button("It breaks", ("predict", False), "Predict that it can be broken, and reveal the cell", open_),
        Button("Experiment", ("experiment",), "Try it on the points first"),
    )


def _leaving(edit: Edit, index: int) -> Edit:
    return replace(edit, settings={**edit.settings, "question": index})


class Scorecard(Activity[Settings, Scores]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Scores]]:
        for known in scores(data, settings, seed):
            if settings.challenge:
                yield Trace(known, len(CELLS), min(settings.question, len(CELLS) - 1))
            else:
                yield Trace(known, len(_NEXT_STEPS))

    def frame(self, scene: CardScene) -> Frame:
        next_step = "Next question" if scene.settings.challenge else _NEXT_STEPS[scene.step]
        hint = "" if scene.settings.challenge else "Click a cell to see why."
        return Frame(_card(scene), _caption(scene), next_step, _guide(scene), buttons=_buttons(scene), hint=hint)

    def method(self, scene: CardScene) -> Method:
        return scorecard_method(scene.step % len(AXIOMS) + 1 if scene.settings.challenge else scene.step)

    def react(self, scene: CardScene, gesture: Gesture) -> Edit | None:
        match gesture.key:
            case ("show", index):
                return _leaving(scene.record[index].show, index)
            case ("ask", index):
                return Edit("Ask", place=scene.place_of(index))
            case ("predict", holds):
                return Edit("Predict", {"guesses": (*scene.settings.guesses, (scene.step, holds))})
            case ("experiment",):
                return _leaving(experiment(*CELLS[scene.step]), scene.step)
        return None

    def summary(self, scene: CardScene) -> str:
        lines = [f"{'':30}" + "".join(f"{name:18}" for name in AXIOMS.values())]
        for row, (method, rule) in enumerate(ROWS):
            verdicts = "".join(f"{scene.record[index].verdict:18}" for index in _cells_of(row))
            lines.append(f"{METHODS[method]:18}{rule:12}{verdicts}")
        return "\n".join(line.rstrip() for line in lines)

    def report(self, scene: CardScene) -> dict[str, Any]:
        rows = [
            {"method": method, "rule": rule} | {CELLS[i][2]: scene.record[i].verdict for i in _cells_of(row)}
            for row, (method, rule) in enumerate(ROWS)
        ]
        return {"scorecard": rows}

    def facts(self, scene: CardScene) -> dict[str, Any]:
        return {"functions": len(ROWS), "functions_left": len(_standing(scene))}
