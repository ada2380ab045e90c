"""What is printed, before it is laid out as a PDF or written as LaTeX, HTML or text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from explorer.model.illustration import Illustration
from explorer.model.prose import Block, Cell, Markdown, Sheet
from explorer.teaching.sketch import Sketch

# A cell to write an answer in.
BLANK = Cell("\n", tint="faint")
NAME_LINE = "Name " + "_" * 40

# The width of a page.
PAGE_LETTERS = 80
_MOST_COLUMNS = 15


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
    columns = zip(*sheet.texts(), strict=True)
    return [max(len(line) for text in column for line in text.split("\n")) for column in columns]


def narrowed(sheet: Sheet, length: Callable[[str], float]) -> Iterator[Sheet]:
    """A table too wide for a page, in parts that each repeat its first column. length: of a word, in letters."""
    columns = [" ".join(column).split() for column in zip(*sheet.texts(), strict=True)]
    letters = [2 + max(map(length, words), default=0) for words in columns]
    parts = [[0]]
    for index in range(1, len(columns)):
        is_full = sum(letters[each] for each in parts[-1]) + letters[index] > PAGE_LETTERS
        if len(parts[-1]) > 1 and (is_full or len(parts[-1]) == _MOST_COLUMNS):
            parts.append([0])
        parts[-1].append(index)
    for part in parts:
        heading, *rows = ([row[index] for index in part] for row in sheet.rows)
        yield replace(sheet, rows=[heading, *(row for row in rows if len(parts) == 1 or any(map(text_of, row[1:])))])
