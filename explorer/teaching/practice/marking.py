"""Judging a student's answer, and finding the slip behind a wrong one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from explorer.core.errors import InputError
from explorer.core.typed_numbers import parse_number
from explorer.model.words import listed, shortened
from explorer.teaching.practice.problem import Number, Slip, Task, Value

_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*")
_JOINERS = re.compile(r"[-–/+&∪()\[\]]")
# A number that is this many tolerances off, or fewer, was probably rounded too early.
_NEAR = 4
_MOST_SLIPS_TOLD = 3

# A value for each blank, or None where it is empty.
Response = Sequence[Value | None]


@dataclass(frozen=True)
class Verdict:
    """right: for each blank, or None if it was left empty."""

    right: tuple[bool | None, ...]
    message: str

    @property
    def is_right(self) -> bool:
        return all(self.right)


def read_number(text: str, expected: Value) -> float:
    """1,234 can be read in two ways, and the student gets the better."""
    assert not isinstance(expected, frozenset)
    readings = [parse_number(text), parse_number(text.replace(",", "")) if _THOUSANDS.fullmatch(text) else None]
    numbers = [reading for reading in readings if reading is not None]
    if not numbers:
        raise InputError(f'"{shortened(text.strip())}" is not a number. Type one such as 2.5, 2,5 or 5/2.')
    return min(numbers, key=lambda reading: abs(reading - expected))


def read_names(text: str, names: Sequence[str]) -> frozenset[int]:
    """The points in a list such as "A, c", or "AC" where each name is one letter."""

    def named(word: str) -> list[int]:
        for same in (str, str.casefold):
            if found := [index for index, name in enumerate(names) if same(name) == same(word)]:
                return found[:1]
        # Books join the names in many ways, and a name may hold a space or a dash itself.
        pieces = word.split() if " " in word else _JOINERS.split(word)
        if pieces == [word] and max(map(len, names)) == 1:
            pieces = list(word)
        if pieces == [word]:
            raise InputError(f'There is no point "{shortened(word)}".')
        return [index for piece in pieces if piece for index in named(piece)]

    if text.strip().casefold() == "none":
        return frozenset()
    words = (word.strip() for word in re.split("[,;{}]", text))
    return frozenset(index for word in words if word for index in named(word))


def agree(given: Response, values: Sequence[Value], tolerances: Sequence[float]) -> tuple[bool | None, ...]:
    def same(first: Value | None, second: Value, tolerance: float) -> bool | None:
        if first is None:
            return None
        if isinstance(first, frozenset) or isinstance(second, frozenset):
            return first == second
        return bool(abs(first - second) <= tolerance * (1 + 1e-6))

    return tuple(same(*each) for each in zip(given, values, tolerances, strict=True))


def _whole_slip(task: Task, given: Response, has_wrong_number: bool) -> Slip | None:
    """One that gives the whole answer. Without a wrong number, a part of an answer could fit by chance."""
    for slip in task.solution.slips:
        fits = agree(given, slip.values, task.solution.tolerances)
        if False not in fits and (has_wrong_number or None not in fits):
            return slip
    return None


def _explained(task: Task, given: Response, slip: Slip, wrong: Sequence[int]) -> list[int]:
    """Those of the wrong numbers that the slip gives, along with the choices in their rows."""
    fields, fits = task.question.fields, agree(given, slip.values, task.solution.tolerances)

    def choices_fit(row: int) -> bool:
        pairs = zip(fields, fits[row * len(fields) :], strict=False)
        return all(fit is not False for field, fit in pairs if not isinstance(field, Number))

    return [index for index in wrong if fits[index] and choices_fit(index // len(fields))]


def _slips_behind(task: Task, given: Response, wrong: Sequence[int]) -> dict[str, list[int]]:
    """The advice of each slip and the wrong numbers that it explains, the one that explains most first."""
    found: dict[str, list[int]] = {}
    left = list(wrong)
    while explaining := [(s, cells) for s in task.solution.slips if (cells := _explained(task, given, s, left))]:
        slip, cells = max(explaining, key=lambda pair: len(pair[1]))
        found.setdefault(slip.advice, []).extend(cells)
        left = [index for index in left if index not in cells]
    # One match among many wrong numbers is chance.
    return found if 2 * len(left) <= len(wrong) else {}


def _advice(task: Task, given: Response, right: Sequence[bool | None]) -> list[str]:
    """A line for each slip. It names its rows, unless it is the only thing wrong."""
    question, blanks = task.question, task.question.blanks
    wrong = [index for index, ok in enumerate(right) if ok is False]
    numbers = [index for index in wrong if isinstance(blanks[index].field, Number)]
    if slip := _whole_slip(task, given, bool(numbers)):
        return [slip.advice]
    if not (slips := _slips_behind(task, given, numbers)):
        return []

    def places(cells: Iterable[int]) -> list[str]:
        names = (question.rows[index // len(question.fields)] or blanks[index].label for index in sorted(cells))
        return list(dict.fromkeys(names))

    told = dict(islice(slips.items(), _MOST_SLIPS_TOLD))
    named = places(chain(*told.values()))
    others = [place for place in places(wrong) if place not in named]
    if len(told) == 1 and not others:
        return list(told)
    lines = [f"For {listed(places(cells), 3)}: {advice}" for advice, cells in told.items()]
    return [*lines, f"Work out {listed(others, 3)} again."] if others else lines


def mark(task: Task, given: Response) -> Verdict:
    solution = task.solution
    readings = (agree(given, values, solution.tolerances) for values in (solution.values, *solution.ties))
    right = max(readings, key=lambda each: each.count(True))
    wrong, filled = right.count(False), len(right) - right.count(None)
    if not wrong:
        return Verdict(right, "Right." if all(right) else "Right so far. Fill in the rest.")
    count = "Not right." if filled == 1 else f"{wrong} of {filled} {'is' if wrong == 1 else 'are'} wrong."
    if lines := _advice(task, given, right):
        return Verdict(right, ("\n" if len(lines) > 1 else " ").join([count, *lines]))
    if False not in agree(given, solution.values, [_NEAR * tolerance for tolerance in solution.tolerances]):
        return Verdict(right, f"{count} It is close: keep more digits while you work.")
    return Verdict(right, count)
