"""What the reader of each format hands back."""

from dataclasses import dataclass

from explorer.model.picture import Picture
from explorer.model.reading import Reading
from explorer.model.table import Column


@dataclass(frozen=True)
class Contents:
    columns: tuple[Column, ...]
    found: Reading
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    classes: str | None = None
    picture: Picture | None = None
    spoiled: tuple[str, ...] = ()
