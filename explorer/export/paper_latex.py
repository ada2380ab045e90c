"""Papers as LaTeX source, for pdfLaTeX, XeLaTeX or LuaLaTeX."""

from collections.abc import Iterable, Iterator

import numpy as np

from explorer.core.progress import checkpoint
from explorer.export.latex_text import escaped, math_latex, printed_length, unknown_letters
from explorer.model.frame import Axis
from explorer.model.prose import Cell, Formula, Sheet, Text
from explorer.teaching.paper import BLANK, Paper, Section, narrowed
from explorer.teaching.point_names import shared_places
from explorer.teaching.sketch import Sketch
from explorer.views.plot.axes import ticks

_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,margin=18mm]{geometry}
\usepackage[table]{xcolor}
\usepackage{amsmath,array,iftex,longtable,tikz}
\makeatletter
% Names in other scripts than Latin need XeLaTeX or LuaLaTeX. Each word gets the first of these fonts that has it.
\newcommand\otherfonts{DejaVu Sans,Arial Unicode MS,Segoe UI,Noto Sans CJK SC,Microsoft YaHei,Malgun Gothic,%
  Droid Sans Fallback,Nirmala UI,Noto Sans Devanagari}
\iftutex
  \usepackage{fontspec}
  \newcommand\orcode[2]{}
  \newcommand\findfonts{\gdef\findfonts{}\gdef\foundfonts{}\@for\face:=\otherfonts\do{%
    \IfFontExistsTF{\face}{\xdef\foundfonts{\foundfonts\noexpand\tryfont{\face}}}{}}}
  \newcommand\tryfont[1]{\iffontchar\font\letter\else\fontspec{#1}\fi}
  % One of the word's letters as a code, the word, and what is printed if no font has it.
  \DeclareRobustCommand\otherscript[3]{{\def\letter{"#1 }\findfonts\edef\usual{\the\font}\foundfonts
    \iffontchar\font\letter#2\else\usual#3\fi}}
\else
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \DeclareRobustCommand\otherscript[3]{#3}
  \newcommand\orcode[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{\mbox{[U+#2]}\hspace{0pt}}\fi}
\fi
\setlength\parindent{0pt}
\setlength\parskip{5pt}
\setlength\tabcolsep{5pt}
\setlength\LTleft{0pt}
\setlength\LTpre{5pt}
\setlength\LTpost{4pt}
\renewcommand\arraystretch{1.2}
\renewcommand\@oddfoot{\small\hfil\thepage\quad\whose\hfil}
\makeatother
\raggedright"""
_LETTERS_IN_A_LINE = 92
_MOST_UNBROKEN_ROWS = 17
_WRAPPING = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}
# In centimeters.
_SKETCH_WIDTH, _SKETCH_HEIGHT = 12.0, 6.0


def _styled(text: str, bold: bool) -> str:
    return rf"\textbf{{{text}}}" if bold else text


def _cell(cell: Cell | str) -> str:
    if cell is BLANK:
        return r"\rule{0pt}{18pt}"
    if isinstance(cell, str):
        return escaped(cell)
    shade = rf"\cellcolor{{black!{round(75 * cell.strength)}}}" if cell.tint is not None else ""
    return shade + _styled(escaped(cell.text), cell.bold)


def _is_long(sheet: Sheet) -> bool:
    """It may break across pages. Its columns then need set widths, or they would line up only at the second run."""
    return len(sheet.rows) > _MOST_UNBROKEN_ROWS


def _columns(sheet: Sheet) -> str:
    """Their natural widths if those fit. Otherwise each gets its longest word, and they share what is left."""
    columns = [[" ".join(text.split()) for text in column] for column in zip(*sheet.texts(), strict=True)]
    full = np.array([max(map(printed_length, column)) for column in columns]) + 2.0
    aligns = "".join(map(sheet.align_of, range(len(full))))
    has_blank = np.array([cell is BLANK for cell in sheet.rows[-1]])
    full = np.where(has_blank, np.maximum(full, 16), full)
    if full.sum() <= _LETTERS_IN_A_LINE and not (has_blank.any() or _is_long(sheet)):
        return aligns
    least = np.array([max(map(printed_length, " ".join(column).split(" "))) for column in columns]) + 2.0
    room = np.clip((_LETTERS_IN_A_LINE - least.sum()) / max(1, (full - least).sum()), 0, 1)
    widths = least + (full - least) * room
    shares = widths / max(widths.sum(), _LETTERS_IN_A_LINE)
    kinds = (
        rf">{{{_WRAPPING[align]}\arraybackslash}}p{{\dimexpr{0.98 * share:.3f}\linewidth-2\tabcolsep}}"
        for align, share in zip(aligns, shares, strict=True)
    )
    return "|".join(kinds) if has_blank.any() else "".join(kinds)


def _table(sheet: Sheet) -> Iterator[str]:
    heading, *rows = (" & ".join(map(_cell, row)) for row in sheet.rows)
    rule = r"\hline" if any(cell is BLANK for cell in sheet.rows[-1]) else ""
    kind, repeat = ("longtable", r" \endhead") if _is_long(sheet) else ("tabular", "")
    yield rf"\begin{{{kind}}}{{{_columns(sheet)}}}"
    yield rf"{heading} \\ \hline{repeat}"
    yield from (rf"{row} \\{rule}" for row in rows)
    yield rf"\end{{{kind}}}\par"


def _picture(sketch: Sketch) -> Iterator[str]:
    """Positions are in centimeters, since TeX cannot count beyond 16,384 points."""
    plot, bounds = sketch.plot(), sketch.bounds
    scale = np.array([_SKETCH_WIDTH / bounds.width, (1.6 if sketch.is_line else _SKETCH_HEIGHT) / bounds.height])
    scale = np.full(2, scale.min()) if plot.equal else scale
    width, height = scale * (bounds.width, bounds.height)

    def at(xy: Iterable[float]) -> str:
        x, y = (np.array(list(xy)) - bounds[:2]) * scale
        return f"({x:.3f},{y:.3f})"

    def axis_ticks(axis: Axis, low: float, high: float) -> list[tuple[float, str]]:
        return [(value, escaped(text)) for value, text in ticks(axis, low, high, 5)]

    yield r"\begin{tikzpicture}[font=\small]"
    for value, text in axis_ticks(plot.x, bounds.left, bounds.right):
        yield rf"\draw[black!15] {at((value, bounds.bottom))} node[below,black] {{{text}}} -- +(0,{height:.3f});"
    for value, text in axis_ticks(plot.y, bounds.bottom, bounds.top):
        yield rf"\draw[black!15] {at((bounds.left, value))} node[left,black] {{{text}}} -- +({width:.3f},0);"
    yield rf"\node[right] at ({width:.3f},0) {{{escaped(plot.x.title)}}};"
    yield rf"\node[above] at (0,{height:.3f}) {{{escaped(plot.y.title)}}};"
    yield from (rf"\fill {at(spot)} circle (2pt);" for spot in sketch.data.plane)
    yield from (rf"\draw {at(spot)} circle (4.5pt);" for spot in sketch.center_spots)
    for spot, name in zip(*shared_places(sketch.spots, sketch.names), strict=True):
        yield rf"\node[above=3pt,inner sep=2pt] at {at(spot)} {{{escaped(name)}}};"
    yield r"\end{tikzpicture}\par"


def _section(section: Section) -> Iterator[str]:
    checkpoint()
    assert isinstance(section.title, str), "a lesson is not written as LaTeX"
    if section.title:
        yield rf"\subsection*{{{escaped(section.title)}}}"
    for block in section.blocks:
        match block:
            case Text():
                size = r"\small " if block.size == "small" else ""
                yield rf"{{{size}{_styled(escaped(block.text), block.bold)}\par}}\nopagebreak"
            case Formula():
                yield r"$\displaystyle " + r"\allowbreak ".join(map(math_latex, block.terms)) + r"$\par"
            case Sheet():
                yield from (line for part in narrowed(block, printed_length) for line in _table(part))
            case _:
                raise TypeError(f"{type(block).__name__} has no LaTeX")
    if section.sketch:
        yield from _picture(section.sketch)


def _paper(paper: Paper) -> Iterator[str]:
    yield rf"\clearpage\setcounter{{page}}{{1}}\def\whose{{{escaped(paper.whose)}}}"
    yield rf"\section*{{{escaped(paper.title)}}}"
    yield escaped(paper.byline) + r"\par"
    for section in paper.sections:
        yield from ("", *_section(section))


def papers_latex(papers: Iterable[Paper]) -> str:
    body = "\n".join(line for paper in papers for line in _paper(paper))
    return "\n".join([_PREAMBLE, *unknown_letters(body), r"\begin{document}", body, r"\end{document}", ""])
