"""Papers as a web page."""

from collections.abc import Iterator
from html import escape

from explorer.export.html_blocks import block_html
from explorer.export.picture import Picture
from explorer.export.web_page import picture_html, web_page
from explorer.model.illustration import Illustration
from explorer.model.markdown import to_html, to_plain
from explorer.model.prose import Text
from explorer.teaching.paper import Paper, Section
from explorer.views.theme import THEMES, Style

_STYLE = Style(THEMES["light"])
_NEW_PAGE = ' style="break-before: page"'
# In pixels. The page is a quarter wider than a printed one.
_WIDTH, _ENLARGEMENT = 880, 1.25


def _elements(section: Section) -> Iterator[str]:
    title = section.title
    heading = escape(title) if isinstance(title, str) else to_html(title.text, inline=True)
    plain_title = title if isinstance(title, str) else to_plain(title.text, inline=True)
    if heading:
        yield f"<h2{_NEW_PAGE if section.new_page else ''}>{heading}</h2>"
    for block in section.blocks:
        if isinstance(block, Illustration):
            picture = Picture(block.figure, _WIDTH, round(_ENLARGEMENT * block.height), _STYLE, views=block.zooms)
            yield picture_html(picture, block.description or plain_title)
        else:
            yield block_html(block)
    if sketch := section.sketch:
        picture = Picture(sketch.plot(), _WIDTH, 130 if sketch.is_line else 380, _STYLE)
        yield picture_html(picture, "A plot of the points")


def paper_html(paper: Paper) -> bytes:
    byline = [[block_html(Text(paper.byline, "muted", "small"))]] if paper.byline else []
    return web_page(paper.title, [*byline, *map(_elements, paper.sections)])
