"""Questions, and their answers as the real run gives them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.model.frame import Plot
from explorer.model.markdown import escaped
from explorer.model.marks import Markers
from explorer.model.words import number, position
from explorer.teaching.facts import Facts, as_set
from explorer.teaching.script import TESTS, TomlTable, at


@dataclass(frozen=True, eq=False)
class Question:
    """With no `choices`, `spot` or `pair`, the class predicts aloud.

    correct: the index of the right choice. spot: (2,) where the handle went. pair: the rows of the two that merged.
    answer: in words. Like `ask` and the choices, it is one line of Markdown.
    """

    ask: str
    answer: str = ""
    choices: tuple[str, ...] = ()
    correct: int | None = None
    spot: Floats | None = None
    pair: tuple[Ints, Ints] | None = None


def _holds(choice: TomlTable, value: Any, facts: Facts) -> bool:
    def same(other: Any) -> bool:
        if isinstance(value, int | float) and isinstance(other, int | float):
            return math.isclose(value, other, rel_tol=1e-9)
        return bool((list(value) if isinstance(value, tuple) else value) == other)

    limits = {test: facts.value_of(choice[test]) for test in TESTS if test in choice}
    try:
        return all(
            same(limit) if test == "is" else not same(limit) and (value > limit) == (test == "above")
            for test, limit in limits.items()
        )
    except TypeError:
        raise InputError('"above" and "below" compare numbers, and this fact is not one.') from None


def _computed_choice(written: TomlTable, after: Facts) -> int:
    with at('key "fact"'):
        value = after[written["fact"]]
    with at('key "choices"'):
        choices = written["choices"]
        tested = [index for index, choice in enumerate(choices) if choice.keys() & TESTS]
        # A choice with no test is right when no other is.
        right = [index for index in tested if _holds(choices[index], value, after)]
        right = right or [index for index in range(len(choices)) if index not in tested]
        if len(right) != 1:
            raise InputError(f'{len(right)} choices fit the value of "{written["fact"]}", {value}. Exactly one must.')
    return right[0]


def _chosen(ask: str, written: TomlTable, before: Facts, after: Facts) -> Question:
    if "fact" in written:
        right = _computed_choice(written, after)
    else:
        right = [choice.get("right", False) for choice in written["choices"]].index(True)
    with at('key "choices"'):
        choices = tuple(before.fill(choice["text"], inline=True) for choice in written["choices"])
    return Question(ask, choices[right], choices, right)


def handles_of(facts: Facts) -> dict[tuple[Any, ...], Floats]:
    """Where each marker of the slide's plot is, by its key."""
    stage = facts.lab.frame(facts.scene).stage
    markers = [mark for mark in stage.marks if isinstance(mark, Markers)] if isinstance(stage, Plot) else []
    return {key: np.array(xy) for mark in markers for key, xy in zip(mark.keys, mark.xy, strict=False) if key}


def _spot(key: tuple[Any, ...], after: Facts) -> Floats:
    for known, xy in handles_of(after).items():
        if known == key:
            return xy
    raise InputError('key "spot": The answer’s plot has no such marker. In a file, the first center is ["center", 0].')


def _merged(before: Facts, after: Facts) -> tuple[Ints, Ints]:
    old, new = before.lab.labels(before.scene), after.lab.labels(after.scene)
    if old is not None and new is not None and len(old) == len(new):
        old = np.where(old < 0, -1 - np.arange(len(old)), old)
        links = np.unique(np.column_stack([new, old])[new >= 0], axis=0)
        joined = np.flatnonzero(np.diff(links[:, 0]) == 0)
        if len(joined) == 1:
            return np.flatnonzero(old == links[joined[0], 1]), np.flatnonzero(old == links[joined[0] + 1, 1])
    raise InputError('key "pair": The answer must be exactly one merge after the question.')


def question_of(written: TomlTable, before: Facts, after: Facts) -> Question:
    with at('key "ask"'):
        ask = before.fill(written["ask"], inline=True)
    if "choices" in written:
        return _chosen(ask, written, before, after)
    if "spot" in written:
        spot = _spot(tuple(written["spot"]), after)
        place = number(spot[0], 3) if after.scene.data.projection.is_line else position(spot, 3)
        return Question(ask, place, spot=spot)
    if written.get("pair"):
        pair = _merged(before, after)
        return Question(ask, escaped(" with ".join(as_set(after.scene.data, rows) for rows in pair)), pair=pair)
    return Question(ask)
