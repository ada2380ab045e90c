"""A page's text, formulas and tables as HTML. Every string is escaped."""

from collections.abc import Iterable
from html import escape

from explorer.model.markdown import to_html
from explorer.model.prose import Block, Cell, Formula, Fraction, Inked, Markdown, Math, Root, Sheet, Sub, Sup, Text, Var
from explorer.views.theme import THEMES, Theme

# The clusters' shapes, in the order of `views.pens.symbol_path`.
_SYMBOLS = "●■▲◆▼✚✖"
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}


def _text(text: Text, theme: Theme) -> str:
    words = f"<b>{escape(text.text)}</b>" if text.bold else escape(text.text)
    look = "quiet" if text.size == "small" else "body"
    return f'<p class="{look}" style="color: {theme.readable(text.ink).name()}">{words}</p>'


def _cell(cell: Cell, tag: str, align: str, theme: Theme) -> str:
    styles = [f"text-align: {_ALIGNMENTS[align]}", f"color: {theme.readable(cell.ink).name()}"]
    if cell.bold:
        styles.append("font-weight: 600")
    if cell.tint is not None:
        styles.append(f"background: {theme.washed(cell.tint, cell.strength).name()}")
    words = escape(cell.text)
    if cell.swatch is not None:
        symbol = _SYMBOLS[max(0, cell.swatch) % len(_SYMBOLS)]
        color = theme.color(cell.swatch).name()
        words = f'<span aria-hidden="true" style="color: {color}">{symbol}</span>&nbsp;{words}'
    return f'<{tag} style="{"; ".join(styles)}">{words}</{tag}>'


def _sheet(sheet: Sheet, theme: Theme) -> str:
    lines = []
    for index, row in enumerate(sheet.cells()):
        tag = "td" if index else "th"
        marked = (_cell(cell, tag, sheet.align_of(column), theme) for column, cell in enumerate(row))
        lines.append(f"<tr>{''.join(marked)}</tr>")
    return '<div class="table"><table>\n' + "\n".join(lines) + "\n</table></div>"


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


def block_html(block: Block, theme: Theme = THEMES["light"]) -> str:
    match block:
        case Text():
            return _text(block, theme)
        case Markdown():
            style = f"color: {theme.readable(block.ink).name()}; font-weight: {600 if block.bold else 400}"
            return f'<div style="{style}">{to_html(block.text, inline=block.inline)}</div>'
        case Formula():
            return f"<p>{_math(tuple(block.terms))}</p>"
        case Sheet():
            return _sheet(block, theme)
    raise TypeError(f"{type(block).__name__} has no HTML")


def blocks_html(blocks: Iterable[Block]) -> str:
    return "\n".join(map(block_html, blocks))
