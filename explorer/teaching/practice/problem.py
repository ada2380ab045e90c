"""A problem has two sides. The student's is a statement and questions; the key's is a solution for each question.

A statement is made from the givens. A question is made from names and counts alone, so it is the same for every problem
of one kind and size, and can hold neither its own answer nor that of another.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from explorer.model.dataset import Dataset
from explorer.model.prose import Block
from explorer.model.words import counted, number
from explorer.teaching.sketch import Sketch

# A number, the index of an option, or the indices of several.
Value: TypeAlias = float | int | frozenset[int]


@dataclass(frozen=True)
class Number:
    """unit: the last place that is asked for, such as 0.01. With 0, it is a whole number that must be exact."""

    title: str
    unit: float = 0.01

    def spelled(self, value: Value) -> str:
        """To one place more than is asked for."""
        assert not isinstance(value, frozenset)
        decimals = 1 - round(math.log10(self.unit)) if self.unit else 0
        return np.format_float_positional(round(value, decimals) + 0.0, trim="-").replace("-", "−")


@dataclass(frozen=True)
class Choice:
    """One of the options."""

    title: str
    options: tuple[str, ...]

    def spelled(self, value: Value) -> str:
        assert isinstance(value, int)
        return self.options[value]


@dataclass(frozen=True)
class Subset:
    """Any of the points, whose names are the options."""

    title: str
    options: tuple[str, ...]

    def spelled(self, value: Value) -> str:
        assert isinstance(value, frozenset)
        return ", ".join(self.options[index] for index in sorted(value)) or "none"


Field: TypeAlias = Number | Choice | Subset


@dataclass(frozen=True)
class Blank:
    """label: tells it from the other blanks of its question."""

    label: str
    field: Field


@dataclass(frozen=True)
class Question:
    """Its blanks are a grid, with each of the `fields` for each of the `rows`. by_point: the rows are the points."""

    title: str
    ask: str
    fields: tuple[Field, ...]
    hints: tuple[str, ...]
    rows: tuple[str, ...] = ("",)
    by_point: bool = False

    @property
    def blanks(self) -> list[Blank]:
        """Row by row."""
        return [
            Blank(f"{row}: {field.title}" if row else field.title, field) for row in self.rows for field in self.fields
        ]

    @property
    def prompt(self) -> str:
        """What it asks, and how precisely."""
        units = [field.unit for field in self.fields if isinstance(field, Number) and field.unit]
        if not units:
            return self.ask
        if (unit := min(units)) >= 1:
            return f"{self.ask} Round to the nearest {'whole number' if unit == 1 else number(unit)}."
        return f"{self.ask} Round to {counted(-round(math.log10(unit)), 'decimal')}."


@dataclass(frozen=True)
class Slip:
    """What a known mistake gives for each blank, and what to tell a student who made it. That never has the answer."""

    advice: str
    values: Sequence[Value]


@dataclass(frozen=True, eq=False)
class Solution:
    """values, tolerances: for each blank. The tolerance of anything but a number is 0.

    ties: other values that are just as right. A generated problem has none.
    sketch: how things stand afterward.
    """

    values: Sequence[Value]
    tolerances: Sequence[float]
    working: Sequence[Block]
    slips: Sequence[Slip] = ()
    ties: Sequence[Sequence[Value]] = ()
    sketch: Sketch | None = None


@dataclass(frozen=True, eq=False)
class Statement:
    """Everything that is given. data: the points that its tables and sketch name, if it is about points."""

    title: str
    blocks: Sequence[Block]
    data: Dataset | None = None
    sketch: Sketch | None = None


@dataclass(frozen=True, eq=False)
class Task:
    question: Question
    solution: Solution

    @property
    def answers(self) -> list[str]:
        """The right value of each blank, in words."""
        pairs = zip(self.question.blanks, self.solution.values, strict=True)
        return [blank.field.spelled(value) for blank, value in pairs]


@dataclass(frozen=True, eq=False)
class Problem:
    statement: Statement
    tasks: Sequence[Task]

    @property
    def questions(self) -> list[Question]:
        return [task.question for task in self.tasks]


def row_by_row(*columns: Iterable[Value]) -> list[Value]:
    """The values of a grid of blanks, from those of each field."""
    values = (value for row in zip(*columns, strict=True) for value in row)
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def usual_tolerances(question: Question) -> list[float]:
    """One in the last place, so that a number may be cut off as well as rounded."""
    return [blank.field.unit if isinstance(blank.field, Number) else 0.0 for blank in question.blanks]


def task_of(
    question: Question,
    values: Sequence[Value],
    working: Sequence[Block],
    slips: Sequence[Slip] = (),
    sketch: Sketch | None = None,
) -> Task:
    return Task(question, Solution(values, usual_tolerances(question), working, slips, sketch=sketch))
