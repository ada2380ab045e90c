"""The formats in which a paper is written."""

from collections.abc import Callable, Sequence
from pathlib import Path

from explorer.core.errors import InputError
from explorer.export.missing_letters import write_and_check_letters
from explorer.export.paper_html import paper_html
from explorer.export.paper_latex import papers_latex
from explorer.export.paper_pdf import papers_pdf
from explorer.model.words import listed
from explorer.teaching.paper import Paper

PAPER_FORMATS: dict[str, Callable[[Paper], bytes]] = {
    ".pdf": lambda paper: papers_pdf([paper]),
    ".tex": lambda paper: papers_latex([paper]).encode(),
    ".html": paper_html,
}


def write_paper(path: Path, paper: Paper, suffixes: Sequence[str] = tuple(PAPER_FORMATS)) -> str:
    """In the format that the suffix names. Returns a note if one is due. There must be a QGuiApplication."""
    if (suffix := path.suffix.lower()) not in suffixes:
        raise InputError(f"Cannot write {path.name}: the name must end in one of {listed(suffixes)}.")
    return write_and_check_letters(path, PAPER_FORMATS[suffix](paper))
