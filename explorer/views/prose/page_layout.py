"""Laying out text, formulas and small tables at a given width."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from explorer.core.arrays import Floats
from explorer.model.diagram import Diagram
from explorer.model.frame import Page
from explorer.model.prose import Block, Cell, Formula, Listing, Markdown, Sheet, Text
from explorer.model.words import counted
from explorer.views.pens import CENTER, LEFT, RIGHT, draw_symbol, pen
from explorer.views.prose.diagram import DiagramLayout
from explorer.views.prose.formula import Box, in_a_row, typeset
from explorer.views.prose.laid_out import LaidOut, stacked
from explorer.views.targets import Target
from explorer.views.theme import TYPE_SIZES, Style, text_width

_ALIGN = {"l": LEFT, "c": CENTER, "r": RIGHT}
_WRAP = Qt.TextFlag.TextWordWrap
# Tried in turn until the page fits.
_SHRINKS = (1.0, 0.92, 0.84, 0.76, 0.68, 0.6)


def lay_page(page: Page, width: float, height: float, style: Style) -> LaidOut:
    for shrink in _SHRINKS[:4] if style.scrolls else _SHRINKS:
        laid = _stack(page, width, replace(style, scale=style.scale * shrink))
        # Type shrinks further to avoid scrolling sideways than to avoid scrolling down.
        if laid.width <= width + 1 and (laid.height <= height or (style.scrolls and shrink <= 0.92)):
            break
    return laid


def _stack(page: Page, width: float, style: Style) -> LaidOut:
    return stacked((_with_outline(block, _lay(block, width, style)) for block in page.blocks), 8 * style.scale)


def _with_outline(block: Block, laid: LaidOut) -> LaidOut:
    """A block that has no parts of its own is read out whole."""

    def outline() -> Sequence[Target]:
        from explorer.teaching.paper_text import blocks_text

        return laid.outline() or [Target(QRectF(0, 0, laid.width, laid.height), name=blocks_text([block]), role="text")]

    return LaidOut(laid.width, laid.height, laid.draw, laid.targets, outline)


def _lay(block: Block, width: float, style: Style) -> LaidOut:
    match block:
        case Text():
            return _text(block, width, style)
        case Formula():
            return _formula(block, width, style)
        case Diagram():
            diagram = DiagramLayout(block, width, style)
            return LaidOut(diagram.width, diagram.height, diagram.draw, diagram.targets, diagram.targets)
        case Markdown():
            return _markdown(block, width, style)
        case Listing():
            return _listing(block, width, style)
    return _sheet(block, width, style)


def _wrapped(text: str, font: QFont, width: float) -> QRectF:
    return QFontMetricsF(font).boundingRect(QRectF(0, 0, width, 1e6), _WRAP, text)


def _text(text: Text, width: float, style: Style) -> LaidOut:
    font = style.font(text.size, text.bold)
    size = _wrapped(text.text, font, width)

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.setFont(font)
        painter.setPen(style.theme.readable(text.ink))
        painter.drawText(QRectF(x, y, max(width, size.width()), size.height() + 2), _WRAP, text.text)

    return LaidOut(size.width(), size.height(), draw)


def _markdown(block: Markdown, width: float, style: Style) -> LaidOut:
    # Only lessons need it, and start-up must not wait for its libraries.
    from explorer.views.prose.markdown_layout import Lettering, lay_markdown

    size = round(TYPE_SIZES[block.size] * style.scale)
    lettering = Lettering(size, style.theme.readable(block.ink), style.theme, block.bold)
    return lay_markdown(block.text, width, lettering, inline=block.inline)


def _formula(formula: Formula, width: float, style: Style) -> LaidOut:
    size = (TYPE_SIZES["body"] + 1) * style.scale
    lines: list[list[Box]] = [[]]
    for term in formula.terms:
        box = typeset(term, size, style.theme.color("text"), style.theme)
        if lines[-1] and sum(part.width for part in lines[-1]) + box.width > width:
            lines.append([Box(size, 0, 0, lambda *_: None)])
        lines[-1].append(box)
    rows, gap = [in_a_row(line) for line in lines], 0.4 * size

    def draw(painter: QPainter, x: float, y: float) -> None:
        for row in rows:
            row.draw(painter, x, y + row.ascent)
            y += row.ascent + row.descent + gap

    return LaidOut(max(row.width for row in rows), sum(row.ascent + row.descent + gap for row in rows) - gap, draw)


def _listing(listing: Listing, width: float, style: Style) -> LaidOut:
    theme, unit, font = style.theme, style.scale, style.font("body")
    gutter, pad = 24 * unit, 3 * unit
    indents = [gutter + 7 * unit * (len(line) - len(line.lstrip())) for line in listing.lines]
    lines = [
        _text(Text(line.lstrip()), width - indent - pad, style)
        for line, indent in zip(listing.lines, indents, strict=True)
    ]
    tops = list(accumulate((line.height + 2 * pad for line in lines), initial=0.0))

    def draw(painter: QPainter, x: float, y: float) -> None:
        for index, line in enumerate(lines):
            row, lit = QRectF(x, y + tops[index], width, line.height + 2 * pad), index in listing.lit
            if lit:
                painter.fillRect(row, theme.color("accent", 0.14))
                painter.fillRect(QRectF(x, row.top(), 3 * unit, row.height()), theme.color("accent"))
            painter.setFont(font)
            painter.setPen(theme.color("accent" if lit else "muted"))
            painter.drawText(row.adjusted(8 * unit, pad, 0, 0), str(index + 1))
            line.draw(painter, x + indents[index], row.top() + pad)

    def outline() -> list[Target]:
        entries = []
        for index, line in enumerate(listing.lines):
            name = f"Line {index + 1}{', this step' if index in listing.lit else ''}: {line.lstrip()}"
            entries.append(Target(QRectF(0, tops[index], width, tops[index + 1] - tops[index]), name=name, role="text"))
        return entries

    return LaidOut(width, tops[-1], draw, outline=outline)


def _cell_name(rows: Sequence[Sequence[Cell]], row: int, column: int) -> str:
    """After the headings of its row and its column, since a listener cannot glance at them."""
    headings = [rows[row][0].text if column else "", rows[0][column].text] if row else []
    place, text = ", ".join(filter(None, headings)), rows[row][column].text or "blank"
    return f"{place}: {text}" if place else text


def _sheet(sheet: Sheet, width: float, style: Style) -> LaidOut:
    theme, unit = style.theme, style.scale
    rows = sheet.cells()
    pad = (3 if len(rows[0]) > 6 else 6) * unit

    def font(cell: Cell) -> QFont:
        return style.font(bold=cell.bold)

    def indent(cell: Cell) -> float:
        return 0 if cell.swatch is None else 15 * unit

    def needs(pieces: Callable[[str], list[str]]) -> Floats:
        widths = [
            [indent(cell) + max(text_width(piece, font(cell)) for piece in pieces(cell.text)) for cell in row]
            for row in rows
        ]
        return np.array(np.max(widths, axis=0) + 2 * pad + 1)

    # Columns get their full width if there is room, and otherwise wrap, down to their longest word.
    widths = full = needs(lambda text: text.split("\n"))
    if full.sum() <= width:
        widths = full + (width - full.sum()) / len(full)
    elif (least := needs(lambda text: text.replace("\n", " ").split(" "))).sum() < full.sum():
        widths = least + (full - least) * max(0, (width - least.sum()) / (full.sum() - least.sum()))

    def cell_height(cell: Cell, column: int) -> float:
        if widths[column] >= full[column] and "\n" not in cell.text:
            return 15 * unit
        return _wrapped(cell.text, font(cell), widths[column] - 2 * pad - indent(cell)).height()

    heights = [max(cell_height(cell, column) for column, cell in enumerate(row)) + 7 * unit for row in rows]

    def draw_cell(painter: QPainter, cell: Cell, box: QRectF, column: int) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if cell.tint is not None:
            painter.setBrush(theme.color(cell.tint, cell.strength))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4 * unit, 4 * unit)
        if cell.swatch is not None:
            painter.setBrush(theme.color(cell.swatch))
            draw_symbol(painter, box.left() + pad + 5 * unit, box.center().y(), cell.swatch, 4.2 * unit)
        painter.setFont(font(cell))
        on_strong_tint = cell.tint is not None and cell.strength > 0.7
        painter.setPen(theme.on(theme.color(cell.tint or 0)) if on_strong_tint else theme.readable(cell.ink))
        align = _ALIGN[sheet.align_of(column)]
        painter.drawText(box.adjusted(pad + indent(cell), 0, -pad, 0), align | _WRAP, cell.text)

    lefts, tops = list(accumulate(widths.tolist(), initial=0.0)), list(accumulate(heights, initial=0.0))

    def boxed_cells() -> Iterator[tuple[Cell, QRectF, int]]:
        for row, top, height in zip(rows, tops, heights, strict=False):
            for column, cell in enumerate(row):
                yield cell, QRectF(lefts[column], top, widths[column], height), column

    def draw(painter: QPainter, x: float, y: float) -> None:
        for cell, box, column in boxed_cells():
            draw_cell(painter, cell, box.translated(x, y), column)
        for index, top in enumerate(tops[1:-1]):
            painter.setPen(pen(theme.grid if index else theme.line))
            painter.drawLine(QLineF(x, round(y + top) - 0.5, x + lefts[-1], round(y + top) - 0.5))

    def targets() -> list[Target]:
        live = ((cell, box) for cell, box, _ in boxed_cells() if cell.key or cell.tip or len(cell.rows))
        return [Target(box, cell.key, cell.tip, rows=cell.rows) for cell, box in live]

    def outline() -> list[Target]:
        lines = []
        for index, row in enumerate(rows):
            cells = [
                Target(
                    QRectF(lefts[column], tops[index], widths[column], heights[index]),
                    cell.key,
                    cell.tip,
                    rows=cell.rows,
                    name=_cell_name(rows, index, column),
                    role="cell" if index else "heading",
                )
                for column, cell in enumerate(row)
            ]
            lines.append(Target(QRectF(0, tops[index], lefts[-1], heights[index]), role="row", parts=cells))
        name = f"{counted(len(rows), 'row')}, {counted(len(rows[0]), 'column')}"
        return [Target(QRectF(0, 0, lefts[-1], tops[-1]), name=name, role="table", parts=lines)]

    return LaidOut(lefts[-1], tops[-1], draw, targets, outline)
