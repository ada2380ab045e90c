"""What the reader of each format hands back."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import quoted
from explorer.model.picture import Picture
from explorer.model.reading import Reading
from explorer.model.table import Column
from explorer.model.words import listed

NO_ROWS = "It is empty: there are no rows of data."


@dataclass(frozen=True)
class Contents:
    columns: tuple[Column, ...]
    found: Reading
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    classes: str | None = None
    picture: Picture | None = None
    spoiled: tuple[str, ...] = ()


def sheet_named(asked: str, names: Sequence[str], noun: str) -> str:
    """By its name, or else by its number from 1."""
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if asked not in names and asked not in by_number:
        raise InputError(f"There is no {noun} {quoted(asked)}. The {noun}s are {listed(names, 12)}.")
    return asked if asked in names else by_number[asked]
