"""The kinds of value that a setting can hold. Each checks a stored value and parses a typed one."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.core.typed_numbers import typed_number
from explorer.model.dataset import Dataset
from explorer.model.words import number

Span = Callable[[Dataset], tuple[float, float]]
Numbers = tuple[tuple[float, ...], ...]


class Kind:
    """`check` and `parse` raise ValueError or TypeError; `wanted` then tells the user what would do."""

    @property
    def wanted(self) -> str:
        raise NotImplementedError

    def check(self, value: Any) -> Any:
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        return self.check(text)

    def words(self, value: Any) -> str:
        """With every digit, so that typing it in gives the same result."""
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def words_if_automatic(self, value: Any) -> str:
        return f"automatic ({number(value) if isinstance(value, float) else self.words(value)})"


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def finite(value: Any) -> float:
    require(isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value))
    return float(value)


@dataclass(frozen=True)
class Whole(Kind):
    """span: gives the form a slider over this part of the range."""

    low: int
    high: int
    span: Span | None = None

    @property
    def wanted(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def check(self, value: Any) -> int:
        require(finite(value).is_integer() and self.low <= value <= self.high)
        return int(value)

    def parse(self, text: str) -> int:
        return self.check(int(text))


@dataclass(frozen=True)
class Real(Kind):
    """above: `low` itself is not allowed. span: gives the form a slider, spaced by ratios if `log`."""

    low: float = 0.0
    high: float = math.inf
    above: bool = False
    span: Span | None = None
    log: bool = False

    @property
    def wanted(self) -> str:
        start = f"a number {'above' if self.above else 'of at least'} {self.low:g}"
        return start if self.high == math.inf else f"{start} and at most {self.high:g}"

    def check(self, value: Any) -> float:
        require(self.low <= finite(value) <= self.high and not (self.above and value == self.low))
        return float(value)

    def parse(self, text: str) -> float:
        return self.check(typed_number(text))


@dataclass(frozen=True)
class Flag(Kind):
    wanted = "true or false"

    def check(self, value: Any) -> bool:
        require(isinstance(value, bool))
        return bool(value)


@dataclass(frozen=True)
class Choice(Kind):
    """options: each stored name, and the words that the form shows for it."""

    options: Mapping[str, str]

    @property
    def wanted(self) -> str:
        return "one of " + ", ".join(self.options)

    def check(self, value: Any) -> str:
        require(value in self.options)
        return str(value)

    def words(self, value: Any) -> str:
        return self.options[value]

    def words_if_automatic(self, value: Any) -> str:
        return self.words(value)


@dataclass(frozen=True)
class ColumnName(Kind):
    wanted = "the name of a column"

    def check(self, value: Any) -> str:
        require(isinstance(value, str))
        return str(value)


class TypedList(Kind):
    """A list that the form takes as a line of text. Knowing the data, it can read more forms than `parse` does."""

    def example(self, data: Dataset) -> str:
        raise NotImplementedError

    def read(self, text: str, data: Dataset) -> Any:
        """A value still to be checked. It may raise InputError with the reason."""
        raise NotImplementedError


@dataclass(frozen=True)
class Rows(Kind):
    """Rows of numbers, all of one length."""

    wanted = 'rows of numbers of one length, such as "1,2;3,4"'

    def check(self, value: Any) -> Numbers:
        rows = tuple(tuple(map(finite, row)) for row in value)
        require(len({len(row) for row in rows}) == 1 and rows[0])
        return rows

    def parse(self, text: str) -> Numbers:
        return self.check([list(map(typed_number, row.split(","))) for row in text.strip("; ").split(";")])

    def words(self, value: Any) -> str:
        return "; ".join(", ".join(Kind.words(self, cell) for cell in row) for row in value)


@dataclass(frozen=True)
class MatrixFile(Rows):
    """A distance matrix, which the command line reads from a file."""

    def words(self, value: Any) -> str:
        return f"{len(value):,} × {len(value):,} distances from a file"


def _listing(value: Any) -> str:
    return ", ".join(map(str, value))


@dataclass(frozen=True)
class Custom(Kind):
    """Plain data of a lab's own, such as its hand edits. `clean` checks it and turns its lists into tuples.

    read, spell: from typed text, and to words.
    """

    description: str
    clean: Callable[[Any], Any]
    read: Callable[[str], Any] = json.loads
    spell: Callable[[Any], str] = _listing

    @property
    def wanted(self) -> str:
        return self.description

    def check(self, value: Any) -> Any:
        return self.clean(value)

    def parse(self, text: str) -> Any:
        return self.check(self.read(text))

    def words(self, value: Any) -> str:
        return self.spell(value)
