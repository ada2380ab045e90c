"""Lines of Python for an exported script. A lab gives its own from `script(scene)` in its folder's `script.py`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import Any, Self

import numpy as np

from explorer.core.distances import ANGULAR

_WIDTH = 92
_SHORT_LIST = 8


@dataclass(frozen=True)
class Code:
    """A lab's lines find the points in the array `X`, and leave their clusters in `labels`. `np` and `pd` are there.

    Any value, and above all a user's text, must go into `lines` through `literal` or `call`.
    """

    lines: str = ""
    imports: frozenset[str] = frozenset()

    @classmethod
    def of(cls, *blocks: str, imports: Iterable[str] = ()) -> Self:
        """Each block may be indented as a whole. Empty ones are left out."""
        return cls("".join(dedent(block).strip("\n").rstrip() + "\n" for block in blocks if block), frozenset(imports))

    def __add__(self, other: "Code") -> "Code":
        return Code(self.lines + other.lines, self.imports | other.imports)


class Raw(str):
    """An expression, which `literal` leaves as it is."""


def _packed(items: list[str]) -> Iterator[str]:
    """As many on each line as fit."""
    line = ""
    for item in items:
        if line and len(line) + len(item) > _WIDTH:
            yield line.rstrip()
            line = ""
        line += f"{item}, "
    yield line.rstrip()


def _enclosed(opening: str, items: list[str], closing: str, *, packed: bool = False) -> str:
    flat = ", ".join(items)
    if len(opening) + len(flat) <= _WIDTH and "\n" not in flat:
        return opening + flat + closing
    lines = _packed(items) if packed else (f"{item}," for item in items)
    return "\n".join([opening, *(indent(line, "    ") for line in lines), closing])


def _as_range(values: list[Any]) -> str | None:
    """A long run of whole numbers, or of the numerals that name the columns of a table with no header."""
    first = str(values[0]) if len(values) > _SHORT_LIST and type(values[0]) in (int, str) else ""
    if not (first.isascii() and first.isdigit() and len(first) < 10):
        return None
    run = range(int(first), int(first) + len(values))
    if values == list(run):
        return f"list({run})"
    return f"list(map(str, {run}))" if values == list(map(str, run)) else None


def literal(value: Any) -> str:
    """Python that gives exactly this value: a number, text, or an array, list or dict of them."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return _enclosed("{", [f"{literal(key)}: {literal(item)}" for key, item in value.items()], "}")
    if isinstance(value, list | tuple):
        is_flat = not (value and isinstance(value[0], list | tuple))
        return _as_range(list(value)) or _enclosed("[", list(map(literal, value)), "]", packed=is_flat)
    if isinstance(value, float):
        return "np.nan" if math.isnan(value) else repr(value)
    return value if isinstance(value, Raw) else repr(value)


def call(function: str, *arguments: Any, **keywords: Any) -> Raw:
    if len(arguments) == 1 and not keywords:
        return Raw(f"{function}({literal(arguments[0])})")
    named = (f"{name}={literal(value)}" for name, value in keywords.items())
    return Raw(_enclosed(f"{function}(", [*map(literal, arguments), *named], ")"))


def assignment(name: str, value: Any) -> str:
    return f"{name} = {literal(value)}"


def distance_matrix(metric: str | None) -> Code:
    """Leaves the distances between all points in `D`. None: `X` already holds them."""
    if metric is None:
        return Code.of("D = X")
    # Angles that are zero but for rounding must tie.
    rounding = ".round(12)" if metric in ANGULAR else ""
    lines = f"D = squareform(pdist(X, {literal('cityblock' if metric == 'manhattan' else metric)})){rounding}"
    return Code.of(lines, imports=["from scipy.spatial.distance import pdist, squareform"])
