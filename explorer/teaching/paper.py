"""What is printed, before it is laid out as a PDF or written as LaTeX, HTML or text."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from explorer.model.frame import Figure, plots_in
from explorer.model.geometry import Bounds
from explorer.model.prose import Block, Cell, Markdown, Sheet
from explorer.teaching.sketch import Sketch

# A cell to write an answer in.
BLANK = Cell("\n", tint="faint")
NAME_LINE = "Name " + "_" * 40

_MOST_COLUMNS = 15
_MOST_LETTERS = 80


@dataclass(frozen=True, eq=False)
class Illustration:
    """A lab's figure across the page. zooms: by `Plot.view`. LaTeX has none."""

    figure: Figure
    zooms: Mapping[Hashable, Bounds] = field(default_factory=dict)

    @property
    def height(self) -> int:
        """In pixels, on a page 700 wide. Stacked plots need more, or a matrix would lose its names and numbers."""
        return 300 if len(list(plots_in(self.figure))) <= 2 else 600


@dataclass(frozen=True, eq=False)
class Section:
    """It stays on one page if it fits. sketch: goes with its last block, beside it where there is room."""

    title: str | Markdown
    blocks: Sequence[Block | Illustration]
    sketch: Sketch | None = None
    new_page: bool = False


@dataclass(frozen=True, eq=False)
class Paper:
    """It starts on a page of its own. byline: under the title, such as a student's name.

    whose: a name for the foot of each page of a PDF, in case the pages come apart.
    """

    title: str
    byline: str
    sections: Sequence[Section]
    whose: str = ""


def text_of(cell: Cell | str) -> str:
    return cell if isinstance(cell, str) else cell.text


def letters_across(sheet: Sheet) -> list[int]:
    """The longest line in each column."""
    columns = zip(*sheet.rows, strict=True)
    return [max(len(line) for cell in column for line in text_of(cell).split("\n")) for column in columns]


def narrowed(sheet: Sheet, length: Callable[[str], int] = len) -> Iterator[Sheet]:
    """A table that is too wide for a page, in several parts that each repeat its first column."""
    columns = list(zip(*sheet.rows, strict=True))
    letters = [2 + max(length(word) for cell in column for word in [*text_of(cell).split(), ""]) for column in columns]
    parts = [[0]]
    for index in range(1, len(columns)):
        is_full = sum(letters[each] for each in parts[-1]) + letters[index] > _MOST_LETTERS
        if len(parts[-1]) > 1 and (is_full or len(parts[-1]) == _MOST_COLUMNS):
            parts.append([0])
        parts[-1].append(index)
    for part in parts:
        heading, *rows = ([row[index] for index in part] for row in sheet.rows)
        yield replace(sheet, rows=[heading, *(row for row in rows if len(parts) == 1 or any(map(text_of, row[1:])))])
