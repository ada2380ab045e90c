"""The variances and mixing weights that a person gives for the start."""

from dataclasses import dataclass
from typing import Any

from explorer.core.typed_lists import groups_in, number_list, numbers_in
from explorer.core.typed_numbers import typed_number
from explorer.labs.base.kinds import Numbers, Real, Rows, TypedList, require
from explorer.model.dataset import Dataset

_POSITIVE = Real(above=True)


@dataclass(frozen=True)
class Weights(TypedList):
    wanted = 'a number above 0 for each component, such as "0.3, 0.7"'

    def check(self, value: Any) -> tuple[float, ...]:
        require(len(value))
        return tuple(map(_POSITIVE.check, value))

    def parse(self, text: str) -> tuple[float, ...]:
        return self.check(number_list(text))

    def words(self, value: Any) -> str:
        return ", ".join(map(_POSITIVE.words, value))

    def example(self, data: Dataset) -> str:
        return "0.3, 0.7 or 1/3, 2/3"

    def read(self, text: str, data: Dataset) -> tuple[float, ...]:
        return number_list(text)


@dataclass(frozen=True)
class Variances(Rows, TypedList):
    """For each component one number, or one for each column."""

    wanted = 'numbers above 0, such as "2; 5", or "2, 1; 5, 3" for each column'

    def check(self, value: Any) -> Numbers:
        rows = tuple(tuple(map(_POSITIVE.check, row if isinstance(row, list | tuple) else [row])) for row in value)
        require(rows and all(rows))
        return rows

    def example(self, data: Dataset) -> str:
        return "2; 5"

    def read(self, text: str, data: Dataset) -> list[tuple[float, ...]]:
        groups = groups_in(text)
        if groups == [text]:
            return [(variance,) for variance in number_list(text)]
        return [numbers_in(group, len(data.coordinates)) or (typed_number(group),) for group in groups]
