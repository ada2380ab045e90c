"""Blocks as plain text, for a terminal or the clipboard. A table's cells are parted by tabs, as a spreadsheet wants."""

import re
from collections.abc import Iterable

from explorer.io.labeled_rows import inert_in_spreadsheets
from explorer.model.illustration import Illustration
from explorer.model.markdown import to_plain
from explorer.model.prose import Block, Formula, Fraction, Inked, Markdown, Math, Root, Sheet, Sub, Sup, Text, Var
from explorer.teaching.paper import Paper


def _grouped(math: Math) -> str:
    text = math_text(math).strip()
    return text if text.replace(".", "").isalnum() else f"({text})"


def math_text(math: Math) -> str:
    match math:
        case str():
            return math
        case Var():
            return math.letters
        case Sub():
            return f"_{_grouped(math.body)} "
        case Sup():
            return f"^{_grouped(math.body)} "
        case Fraction():
            return f"{_grouped(math.above)}/{_grouped(math.below)}"
        case Root():
            return f"√{_grouped(math.body)}"
        case Inked():
            return math_text(math.body)
    return "".join(map(math_text, math))


def _cell_text(text: str) -> str:
    """A spreadsheet reads only a hyphen as a minus sign."""
    text = " ".join(text.split())
    if re.fullmatch(r"[-−][\d.,]+", text):
        return text.replace("−", "-")
    # An opening quotation mark would be taken off, and would swallow the cells up to the next one.
    return f"'{text}" if text.startswith('"') else inert_in_spreadsheets(text)


def _block_text(block: Block | Illustration) -> str:
    match block:
        case Text():
            return _cell_text(block.text)
        case Markdown():
            return to_plain(block.text, inline=block.inline)
        case Formula():
            return _cell_text(math_text(tuple(block.terms))).replace(" )", ")")
        case Sheet():
            return "\n".join("\t".join(map(_cell_text, row)) for row in block.texts())
    return ""


def blocks_text(blocks: Iterable[Block | Illustration]) -> str:
    return "\n".join(filter(None, map(_block_text, blocks)))


def paper_text(paper: Paper) -> str:
    sections = (
        blocks_text([Text(each.title) if isinstance(each.title, str) else each.title, *each.blocks])
        for each in paper.sections
    )
    return "\n\n".join(filter(None, [paper.title, *sections]))
