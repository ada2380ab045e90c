"""Text, formulas and small tables. Every string is plain text, never markup, except in a Markdown block."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from explorer.core.arrays import Ints
from explorer.model.diagram import Diagram
from explorer.model.marks import Ink, Key
from explorer.model.words import point_called

# A string is set upright; a tuple is its parts in a row.
Math: TypeAlias = "str | Var | Sub | Sup | Fraction | Root | Inked | tuple[Math, ...]"


@dataclass(frozen=True)
class Var:
    letters: str


@dataclass(frozen=True)
class Sub:
    body: Math


@dataclass(frozen=True)
class Sup:
    body: Math


@dataclass(frozen=True)
class Fraction:
    above: Math
    below: Math


@dataclass(frozen=True)
class Root:
    body: Math


@dataclass(frozen=True)
class Inked:
    ink: Ink
    body: Math


@dataclass(frozen=True)
class Formula:
    """A line may break before any of the terms."""

    terms: Sequence[Math]


@dataclass(frozen=True)
class Text:
    text: str
    ink: Ink = "text"
    size: Literal["small", "body", "title"] = "body"
    bold: bool = False


@dataclass(frozen=True)
class Markdown:
    """A lesson's text. inline: it is one line, such as a title or a choice."""

    text: str
    ink: Ink = "text"
    size: Literal["small", "body", "title"] = "body"
    bold: bool = False
    inline: bool = False


@dataclass(frozen=True)
class Cell:
    """tint: a wash behind the text. swatch: a cluster's symbol before it. rows: the points it lights on hover.

    strength: the opacity of the tint, from 0 to 1.
    """

    text: str
    ink: Ink = "text"
    bold: bool = False
    tint: Ink | None = None
    swatch: int | None = None
    key: Key | None = None
    tip: str = ""
    rows: Sequence[int] | Ints = ()
    strength: float = 0.16


Row: TypeAlias = list[Cell | str]


@dataclass(frozen=True)
class Sheet:
    """A table whose first row is its heading. align: "l", "c" or "r" for each column; the last repeats."""

    rows: Sequence[Sequence[Cell | str]]
    align: str = "lr"

    def align_of(self, column: int) -> str:
        return self.align[min(column, len(self.align) - 1)]

    def cells(self) -> list[list[Cell]]:
        """With plain strings in their usual ink, which is muted in the heading."""
        return [
            [Cell(cell, "text" if index else "muted") if isinstance(cell, str) else cell for cell in row]
            for index, row in enumerate(self.rows)
        ]

    def texts(self) -> list[list[str]]:
        return [[cell if isinstance(cell, str) else cell.text for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Listing:
    """Numbered lines of pseudocode, indented by two spaces for each level. lit: the indices of those to mark."""

    lines: Sequence[str]
    lit: Collection[int] = ()


Block: TypeAlias = Text | Formula | Sheet | Listing | Diagram | Markdown


def note(text: str, ink: Ink = "muted") -> Text:
    return Text(text, ink, "small")


def why_heading(name: str, verdict: str = "") -> Text:
    """Heads the page about a selected point."""
    return Text(f"Why {point_called(name)}? {verdict}".rstrip(), bold=True)
