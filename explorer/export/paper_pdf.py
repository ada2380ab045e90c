"""Papers as a PDF: their sections flow down one page after another."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter

from explorer.core.progress import checkpoint
from explorer.export.picture import Picture, pdf_of
from explorer.model.frame import Page
from explorer.model.illustration import Illustration
from explorer.model.prose import Block, Markdown, Sheet, Text
from explorer.teaching.paper import BLANK, PAGE_LETTERS, Paper, Section, letters_across, narrowed
from explorer.teaching.sketch import Sketch
from explorer.views.prose.page_layout import lay_page
from explorer.views.theme import THEMES, Style, text_width

_STYLE = Style(THEMES["light"], vector=True, scrolls=False)
# A4, in pixels at 96 to the inch. It also fits US Letter with a little shrinking.
_PAGE, _MARGIN = (794, 1123), 48
_WIDTH, _HEIGHT = _PAGE[0] - 2 * _MARGIN, _PAGE[1] - 2 * _MARGIN - _STYLE.line_height
# A table or a figure leaves room on its page for the text that leads to it.
_TALLEST_PIECE = 0.8 * _HEIGHT
_GAP, _SECTION_GAP = 7, 12
# A paper is made this much smaller rather than take a second page for a few lines, which for a class is many pages.
_MOST_SHRINK = 0.85
_SKETCH_HEIGHT, _LINE_HEIGHT = 260, 110


@dataclass(frozen=True, eq=False)
class _Piece:
    """draw: is given the top left corner. leads: it must not be the last on a page."""

    height: float
    draw: Callable[[QPainter, float, float], None]
    leads: bool = False


@dataclass(frozen=True, eq=False)
class _PrintedPage(Picture):
    """An empty picture with a page number, and the pieces over it."""

    pieces: Sequence[_Piece] = ()
    shrink: float = 1.0

    def paint(self, painter: QPainter, left: float = 0, top: float = 0) -> None:
        super().paint(painter, left, top)
        painter.save()
        painter.translate(left + _MARGIN + (1 - self.shrink) * _WIDTH / 2, top + _MARGIN)
        painter.scale(self.shrink, self.shrink)
        for index, piece in enumerate(self.pieces):
            piece.draw(painter, 0, _height(self.pieces[:index]))
        painter.restore()


def _laid(block: Block, width: float = _WIDTH) -> _Piece:
    laid = lay_page(Page([block]), width, math.inf, _STYLE)
    return _Piece(laid.height, laid.draw, isinstance(block, Text | Markdown))


def _drawn(illustration: Illustration, width: int = _WIDTH) -> _Piece:
    height = min(illustration.height, round(_TALLEST_PIECE))
    return _Piece(height, Picture(illustration.figure, width, height, _STYLE, views=illustration.zooms, margin=2).paint)


def _sheet_pieces(sheet: Sheet) -> Iterator[_Piece]:
    """A table is no wider than it needs to be, and is halved until it fits a page."""
    letters = letters_across(sheet)
    has_blanks = any(cell is BLANK for cell in sheet.rows[-1])
    width = max(240, 8 * sum(letters) + (110 if has_blanks else 36) * len(letters))
    piece, (heading, *rows) = _laid(sheet, min(width, _WIDTH)), sheet.rows
    if piece.height > _TALLEST_PIECE and len(rows) > 1:
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            yield from _sheet_pieces(replace(sheet, rows=[heading, *half]))
    else:
        yield piece


def _printed_length(word: str) -> float:
    return PAGE_LETTERS * text_width(word, _STYLE.font(bold=True)) / _WIDTH


def _block_pieces(block: Block | Illustration) -> Iterator[_Piece]:
    if isinstance(block, Illustration):
        yield _drawn(block)
    elif isinstance(block, Sheet):
        for part in narrowed(block, _printed_length):
            yield from _sheet_pieces(part)
    else:
        yield _laid(block)


def _with_sketch(block: Block | Illustration, sketch: Sketch) -> Iterator[_Piece]:
    plot = Illustration(sketch.plot(), _LINE_HEIGHT if sketch.is_line else _SKETCH_HEIGHT)
    if sketch.is_line or not isinstance(block, Sheet) or sum(letters_across(block)) > 36:
        yield from _block_pieces(block)
        yield _drawn(plot)
        return
    table, picture = _laid(block, 0.4 * _WIDTH), _drawn(plot, round(0.52 * _WIDTH))

    def draw(painter: QPainter, left: float, top: float) -> None:
        table.draw(painter, left, top)
        picture.draw(painter, left + 0.48 * _WIDTH, top)

    yield _Piece(max(table.height, picture.height), draw)


def _heading(title: str | Markdown) -> _Piece:
    """With room above it."""
    line = _laid(replace(Text(title) if isinstance(title, str) else title, size="title", bold=True))
    return _Piece(line.height + _SECTION_GAP, lambda painter, x, y: line.draw(painter, x, y + _SECTION_GAP), True)


def _section_pieces(section: Section) -> list[_Piece]:
    pieces = [_heading(section.title)] if section.title else []
    for block in section.blocks[:-1] if section.sketch else section.blocks:
        pieces += _block_pieces(block)
    if section.sketch:
        pieces += _with_sketch(section.blocks[-1], section.sketch)
    return pieces


def _height(pieces: Iterable[_Piece]) -> float:
    return sum(piece.height + _GAP for piece in pieces)


def _unbreakable(section: Section) -> Iterator[list[_Piece]]:
    """A section whole, if it is short or about a figure. Otherwise each table with the text that leads to it."""
    pieces = _section_pieces(section)
    has_figure = any(isinstance(block, Illustration) for block in section.blocks)
    is_whole = _height(pieces) <= (0.9 if has_figure else 0.55) * _HEIGHT
    run: list[_Piece] = []
    for piece in pieces:
        run.append(piece)
        if not is_whole and (not piece.leads or _height(run) > 0.15 * _HEIGHT):
            yield run
            run = []
    yield run


def _pages(paper: Paper) -> Iterator[Picture]:
    byline = [Text(paper.byline, "muted")] if paper.byline else []
    heading = [_laid(block) for block in (Text(paper.title, "accent", "title", bold=True), *byline)]
    pages = [[replace(piece, height=piece.height + _GAP) for piece in heading]]
    for section in paper.sections:
        checkpoint()
        if section.new_page:
            pages.append([])
        for run in _unbreakable(section):
            if run and _height([*pages[-1], *run]) > _HEIGHT:
                pages.append([])
            pages[-1] += run
    whole, shrink = [piece for pieces in pages for piece in pieces], 1.0
    may_join = not any(section.new_page for section in paper.sections)
    if len(pages) > 1 and may_join and _MOST_SHRINK * _height(whole) <= _HEIGHT:
        pages, shrink = [whole], min(1.0, _HEIGHT / _height(whole))
    for number, pieces in enumerate(pages, 1):
        checkpoint()
        footnote = " · ".join(filter(None, [f"Page {number} of {len(pages)}", paper.whose]))
        yield _PrintedPage(Page([]), *_PAGE, _STYLE, footnote=footnote, margin=_MARGIN, pieces=pieces, shrink=shrink)


def papers_pdf(papers: Iterable[Paper]) -> bytes:
    """There must be a QGuiApplication. It may run on a worker."""
    return pdf_of(page for paper in papers for page in _pages(paper))
