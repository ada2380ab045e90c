"""Laying out a lesson's text. Qt breaks the lines, around a space that is widened to each formula's width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption

from explorer.model.latex import TypesetFormula
from explorer.model.markdown import FORMULA_SCALE, ParsedText, parsed
from explorer.views.prose.laid_out import LaidOut, placed, stacked
from explorer.views.theme import Theme, sized_font

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_NO_BREAK_SPACE, _LINE_BREAK = "\u00a0", "\u2028"


@dataclass(frozen=True)
class Lettering:
    """size: in pixels."""

    size: int
    color: QColor
    theme: Theme
    bold: bool = False
    italic: bool = False
    code: bool = False
    centered: bool = False

    @property
    def font(self) -> QFont:
        return sized_font(self.size, self.bold, self.italic)


@dataclass(frozen=True)
class _Run:
    """A stretch of one lettering, or a formula. display: that formula has a line of its own."""

    text: str
    lettering: Lettering
    formula: TypesetFormula | None = None
    display: bool = False


def lay_markdown(text: str, width: float, lettering: Lettering, *, inline: bool = False) -> LaidOut:
    from markdown_it.tree import SyntaxTreeNode

    found = parsed(text, inline)
    return _blocks(SyntaxTreeNode(found.tokens).children, found, width, lettering)


def _rule(width: float, height: float, color: str) -> LaidOut:
    return LaidOut(width, height, lambda painter, x, y: painter.fillRect(QRectF(x, y, width, height), QColor(color)))


def _blocks(nodes: Sequence["SyntaxTreeNode"], found: ParsedText, width: float, lettering: Lettering) -> LaidOut:
    return stacked([_block(node, found, width, lettering) for node in nodes], 0.45 * lettering.size)


def _block(node: "SyntaxTreeNode", found: ParsedText, width: float, lettering: Lettering) -> LaidOut:
    size = lettering.size
    match node.type:
        case "heading":
            lettering = replace(lettering, bold=True)
        case "fence":
            code = found.as_written(node.content.rstrip()).replace("\n", _LINE_BREAK)
            return _lines([_Run(code, replace(lettering, code=True))], width, lettering)
        case "blockquote":
            quoted = _blocks(node.children, found, width - size, lettering)
            return placed([(_rule(size / 6, quoted.height, lettering.theme.accent), 0, 0), (quoted, size, 0)])
        case "bullet_list" | "ordered_list":
            return _list(node, found, width, replace(lettering, centered=False))
        case "table":
            return _table(node, found, width, replace(lettering, centered=False))
    return _paragraph(list(_runs(node, found, lettering)), width, lettering)


def _list(node: "SyntaxTreeNode", found: ParsedText, width: float, lettering: Lettering) -> LaidOut:
    first, items = int(node.attrs.get("start", 1)), []
    for number, item in enumerate(node.children, first):
        sign = f"{number}." if node.type == "ordered_list" else "•"
        marker = _lines([_Run(sign, lettering)], width, lettering)
        indent = max(1.3 * lettering.size, marker.width + 0.3 * lettering.size)
        items.append(placed([(marker, 0, 0), (_blocks(item.children, found, width - indent, lettering), indent, 0)]))
    return stacked(items, 0.25 * lettering.size)


def _table(node: "SyntaxTreeNode", found: ParsedText, width: float, lettering: Lettering) -> LaidOut:
    rows = [
        [list(_runs(cell, found, replace(lettering, bold=cell.type == "th"))) for cell in row.children]
        for section in node.children
        for row in section.children
    ]
    gap = 1.2 * lettering.size
    wanted = [max(_lines(cell, width, lettering).width for cell in column) + 1 for column in zip(*rows, strict=True)]
    # The narrow columns keep their width, and the others share what is left.
    room, widths = width - gap * (len(wanted) - 1), list(wanted)
    for done, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], room / (len(wanted) - done))
        room -= widths[column]
    line = _rule(sum(widths) + gap * (len(widths) - 1), max(1, lettering.size / 16), lettering.theme.line)
    boxes = []
    for row in rows:
        cells, left = [], 0.0
        for cell, cell_width in zip(row, widths, strict=True):
            cells.append((_lines(cell, cell_width, lettering), left, 0.0))
            left += cell_width + gap
        boxes += [placed(cells), line]
    return stacked(boxes[:-1], 0.25 * lettering.size)


def _runs(node: "SyntaxTreeNode", found: ParsedText, lettering: Lettering) -> Iterator[_Run]:
    match node.type:
        case "softbreak":
            yield _Run(" ", lettering)
        case "hardbreak":
            yield _Run(_LINE_BREAK, lettering)
        case "code_inline":
            yield _Run(found.as_written(node.content), replace(lettering, code=True))
        case "text":
            for piece in found.pieces(node.content):
                if isinstance(piece, str):
                    yield _Run(piece, lettering)
                elif piece.typeset:
                    yield _Run(_NO_BREAK_SPACE, lettering, piece.typeset, piece.display)
                else:
                    yield _Run(piece.written.replace("\n", " "), replace(lettering, code=True))
        case "strong":
            lettering = replace(lettering, bold=True)
        case "em":
            lettering = replace(lettering, italic=True)
    for child in node.children:
        yield from _runs(child, found, lettering)


def _paragraph(runs: Sequence[_Run], width: float, lettering: Lettering) -> LaidOut:
    """A displayed formula parts the text before it from the text after."""
    groups: list[list[_Run]] = [[]]
    for run in runs:
        if run.display:
            groups += [[run], []]
        elif groups[-1] or run.formula:
            groups[-1].append(run)
        elif run.text.strip():
            groups[-1].append(replace(run, text=run.text.lstrip()))
    boxes = [
        _lines(group, width, replace(lettering, centered=lettering.centered or group[0].display))
        for group in filter(None, groups)
    ]
    return stacked(boxes, 0.35 * lettering.size)


def _em(formula: TypesetFormula, width: float, lettering: Lettering) -> float:
    """A formula cannot wrap, so one that is too wide shrinks."""
    return min(FORMULA_SCALE * lettering.size, (width - 1) / formula.width)


def _format(run: _Run, width: float) -> QTextCharFormat:
    lettering, made = run.lettering, QTextCharFormat()
    made.setFont(lettering.font)
    if lettering.code:
        made.setBackground(lettering.theme.color("text", 0.08))
    if run.formula:
        space = QFontMetricsF(lettering.font).horizontalAdvance(_NO_BREAK_SPACE)
        made.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        made.setFontLetterSpacing(run.formula.width * _em(run.formula, width, lettering) - space)
    return made


def _lines(runs: Sequence[_Run], width: float, lettering: Lettering) -> LaidOut:
    width = max(width, lettering.size)
    layout, formats, formulas, start = QTextLayout("".join(run.text for run in runs), lettering.font), [], [], 0
    for run in runs:
        stretch = QTextLayout.FormatRange()
        stretch.start, stretch.format = start, _format(run, width)
        # Qt counts in units of 16 bits.
        stretch.length = len(run.text.encode("utf-16-le", "replace")) // 2
        formats.append(stretch)
        if run.formula:
            formulas.append((start, run.formula, _em(run.formula, width, lettering)))
        start += stretch.length
    option = QTextOption(Qt.AlignmentFlag.AlignHCenter if lettering.centered else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    pictures: list[tuple[TypesetFormula, QRectF]] = []
    top = widest = 0.0
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        on_line = [each for each in formulas if 0 <= each[0] - line.textStart() < line.textLength()]
        baseline = top + max([line.ascent(), *(formula.ascent * em for _, formula, em in on_line)])
        line.setPosition(QPointF(0, baseline - line.ascent()))
        for position, formula, em in on_line:
            left = min(line.cursorToX(position)[0], line.cursorToX(position + 1)[0])  # type: ignore[index]
            height = (formula.ascent + formula.descent) * em
            pictures.append((formula, QRectF(left, baseline - formula.ascent * em, formula.width * em, height)))
        top = baseline + max([line.descent(), *(formula.descent * em for _, formula, em in on_line)])
        top += 0.06 * lettering.size
        widest = max(widest, line.naturalTextWidth())
    layout.endLayout()

    def draw(painter: QPainter, x: float, y: float) -> None:
        painter.setPen(lettering.color)
        layout.draw(painter, QPointF(x, y))
        for formula, rect in pictures:
            _draw_formula(painter, formula, rect.translated(x, y), lettering.color)

    return LaidOut(widest, top, draw)


def _draw_formula(painter: QPainter, formula: TypesetFormula, rect: QRectF, color: QColor) -> None:
    from PySide6.QtSvg import QSvgRenderer

    # In a PDF, Qt would otherwise outline every letter.
    attributes = f'color="{color.name()}" fill="currentColor" stroke-opacity="0"'
    QSvgRenderer(formula.svg(attributes).encode()).render(painter, rect)
