"""A page's text and tables as HTML. Every string is escaped."""

from html import escape

from explorer.model.prose import Cell, Sheet, Text
from explorer.views.theme import Theme

# The clusters' shapes, in the order of `views.pens.symbol_path`.
_SYMBOLS = "●■▲◆▼✚✖"
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}


def text_markup(text: Text, theme: Theme) -> str:
    words = f"<b>{escape(text.text)}</b>" if text.bold else escape(text.text)
    look = "quiet" if text.size == "small" else "body"
    return f'<p class="{look}" style="color: {theme.readable(text.ink).name()}">{words}</p>'


def _cell_markup(cell: Cell, tag: str, align: str, theme: Theme) -> str:
    styles = [f"text-align: {_ALIGNMENTS[align]}", f"color: {theme.readable(cell.ink).name()}"]
    if cell.bold:
        styles.append("font-weight: 600")
    if cell.tint is not None:
        styles.append(f"background: {theme.washed(cell.tint, cell.strength).name()}")
    words = escape(cell.text)
    if cell.swatch is not None:
        symbol = _SYMBOLS[max(0, cell.swatch) % len(_SYMBOLS)]
        words = (
            f'<span aria-hidden="true" style="color: {theme.color(cell.swatch).name()}">{symbol}</span>&nbsp;{words}'
        )
    return f'<{tag} style="{"; ".join(styles)}">{words}</{tag}>'


def sheet_markup(sheet: Sheet, theme: Theme) -> str:
    lines = []
    for index, row in enumerate(sheet.cells()):
        tag = "td" if index else "th"
        marked = (_cell_markup(cell, tag, sheet.align_of(column), theme) for column, cell in enumerate(row))
        lines.append(f"<tr>{''.join(marked)}</tr>")
    return '<div class="table"><table>\n' + "\n".join(lines) + "\n</table></div>"
