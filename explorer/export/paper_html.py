"""Papers as a web page, and blocks as HTML for the clipboard."""

from collections.abc import Iterable, Iterator
from html import escape

from explorer.export import web_page
from explorer.export.html_blocks import sheet_markup, text_markup
from explorer.export.picture import Picture
from explorer.model.markdown import to_html, to_plain
from explorer.model.prose import Block, Formula, Fraction, Inked, Markdown, Math, Root, Sheet, Sub, Sup, Text, Var
from explorer.teaching.paper import Illustration, Paper, Section
from explorer.views.theme import THEMES, Style

_STYLE = Style(THEMES["light"])
_NEW_PAGE = ' style="break-before: page"'


def _math(math: Math) -> str:
    match math:
        case str():
            return escape(math)
        case Var():
            return f"<i>{escape(math.letters)}</i>"
        case Sub():
            return f"<sub>{_math(math.body)}</sub>"
        case Sup():
            return f"<sup>{_math(math.body)}</sup>"
        case Fraction():
            # On one line, which is all that a word processor or a platform's filter keeps.
            return f"({_grouped(math.above)} / {_grouped(math.below)})"
        case Root():
            return f"√{_grouped(math.body)}"
        case Inked():
            return _math(math.body)
    return "".join(map(_math, math))


def _grouped(math: Math) -> str:
    return _math(math) if isinstance(math, str) else f"({_math(math)})"


def block_html(block: Block) -> str:
    theme = _STYLE.theme
    match block:
        case Text():
            return text_markup(block, theme)
        case Markdown():
            style = f"color: {theme.readable(block.ink).name()}; font-weight: {600 if block.bold else 400}"
            return f'<div style="{style}">{to_html(block.text, inline=block.inline)}</div>'
        case Formula():
            return f"<p>{_math(tuple(block.terms))}</p>"
        case Sheet():
            return sheet_markup(block, theme)
    raise TypeError(f"{type(block).__name__} has no HTML")


def blocks_html(blocks: Iterable[Block]) -> str:
    return "\n".join(map(block_html, blocks))


def _pieces(section: Section) -> Iterator[web_page.Piece]:
    title = section.title
    heading = escape(title) if isinstance(title, str) else to_html(title.text, inline=True)
    description = title if isinstance(title, str) else to_plain(title.text, inline=True)
    if heading:
        yield web_page.Markup(f"<h2{_NEW_PAGE if section.new_page else ''}>{heading}</h2>")
    for block in section.blocks:
        if isinstance(block, Illustration):
            yield web_page.Illustration(
                Picture(block.figure, 880, round(1.25 * block.height), _STYLE, views=block.zooms), description
            )
        else:
            yield web_page.Markup(block_html(block))
    if sketch := section.sketch:
        picture = Picture(sketch.plot(), 880, 130 if sketch.is_line else 380, _STYLE)
        yield web_page.Illustration(picture, "A plot of the points")


def paper_html(paper: Paper) -> str:
    byline = [[web_page.Paragraph(paper.byline, "quiet")]] if paper.byline else []
    return web_page.web_page(paper.title, [*byline, *map(_pieces, paper.sections)])
