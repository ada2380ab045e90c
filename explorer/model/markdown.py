"""A lesson's text: Markdown with LaTeX. It has no links, images or HTML, so it can fetch nothing and run nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

from explorer.core.progress import checkpoint
from explorer.model.latex import TypesetFormula, typeset_latex
from explorer.model.words import shortened

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_TEXT = 20_000
# Of all the formulas in one text, which bounds the time to draw it.
_MOST_SVG_CHARACTERS = 1_500_000
# Each takes time to lay out, and a table of a few lines can have thousands of empty cells.
_MOST_TOKENS = 2_000
# The formulas' serif letters look smaller than the text's at the same size.
FORMULA_SCALE = 1.12

# The stretches of a text in which Markdown's own marks mean nothing. A single dollar sign follows Pandoc's rule,
# so that "$5 and $6" is money: no space inside either sign, and no number after the second.
LITERAL_SPAN = r"""
    (?P<formula>
        \$\$ (?: \\. | [^\\$] )+? \$\$
      | \\\[ (?: \\[^][] | [^\\] )+? \\\]
      | \\\( (?: \\[^()] | [^\\] )+? \\\)
      | \\begin\{ (?P<environment> (?:align|equation|gather)\*? ) \}
        (?: (?!\\begin\{(?P=environment)\}) [^$] )+? \\end\{ (?P=environment) \}
      | (?<!\d) \$ (?!\s) (?: \\. | (?!\n\n)[^\\$] )+? (?<!\s) \$ (?![\d{])
      | (?<!\d) \$ [ ] (?= [^$]* [\\^_=] ) [^$\n]+ [ ] \$ (?![\d{])
    )
  | (?P<code> ```.+?``` | `[^`\n]+` )
  | (?P<escape> \\[^A-Za-z] )
"""
_LITERAL_SPAN = re.compile(LITERAL_SPAN, re.VERBOSE | re.DOTALL)
_MARK = re.compile(r"[\\`*$|^]|(?<![^\W_])_|_(?![^\W_])|^[#>~]|^[-+](?=\s|$)")
_STACKED = re.compile(r"\^|frac|sqrt|binom|over|begin")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?:\s|$))")
# While the Markdown is parsed, formula i is the i-th character of this private plane of Unicode.
_FIRST_STAND_IN = 0xF0000
_STAND_IN = re.compile("([\U000f0000-\U000ffffd])")


@dataclass(frozen=True)
class Latex:
    """written: with its delimiters. typeset: None if it is to be shown as written."""

    written: str
    display: bool
    typeset: TypesetFormula | None

    @property
    def abridged(self) -> str:
        """For a menu, which cannot typeset: its letters, if they say the same when they stand in a line."""
        letters = self.typeset.letters if self.typeset else ""
        return letters if 0 < len(letters) <= 12 and not _STACKED.search(self.written) else "…"


@dataclass(frozen=True, eq=False)
class ParsedText:
    """tokens: markdown-it's. Use `pieces` on their content, in which one character stands for each formula."""

    tokens: Sequence["Token"]
    formulas: Sequence[Latex]

    def pieces(self, content: str) -> Iterator[str | Latex]:
        for piece in filter(None, _STAND_IN.split(content)):
            yield self.formulas[ord(piece) - _FIRST_STAND_IN] if _STAND_IN.match(piece) else piece

    def as_written(self, content: str) -> str:
        return "".join(piece if isinstance(piece, str) else piece.written for piece in self.pieces(content))

    def abridged(self, content: str) -> str:
        return "".join(piece if isinstance(piece, str) else piece.abridged for piece in self.pieces(content))


def escaped(plain: str) -> str:
    """Markdown that shows this line of text as it is."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARK.sub(r"\\\g<0>", plain))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    blocks = ["heading", "list", "blockquote", "fence", "table"]
    return MarkdownIt("zero").enable([*blocks, "emphasis", "backticks", "escape", "newline"])


def _latex(written: str) -> Latex:
    if written.startswith("\\begin"):
        return Latex(written, True, typeset_latex(written, True))
    display = written.startswith(("$$", "\\["))
    delimiter = 2 if display or written.startswith("\\(") else 1
    return Latex(written, display, typeset_latex(written[delimiter:-delimiter].strip(), display))


@lru_cache(maxsize=4_096)
def parsed(text: str, inline: bool, /) -> ParsedText:
    """The first call for a text typesets its formulas, so make that one on a worker.

    inline: it is a heading or a choice, so "> 5" or "1. Yes" begins no quotation or list.
    """
    formulas: list[Latex] = []
    room = _MOST_SVG_CHARACTERS

    def stand_in(match: re.Match[str]) -> str:
        nonlocal room
        if not match["formula"]:
            return match[0]
        checkpoint()
        formula = _latex(match[0]) if room > 0 else Latex(match[0], False, None)
        # One that fails may have taken as long as many that do not.
        room -= len(formula.typeset.drawing) if formula.typeset else _MOST_SVG_CHARACTERS // 20
        formulas.append(formula)
        return chr(_FIRST_STAND_IN + len(formulas) - 1)

    source = _LITERAL_SPAN.sub(stand_in, _STAND_IN.sub("\ufffd", shortened(text, LONGEST_TEXT)))
    tokens = _parser().parseInline(source) if inline else _parser().parse(source)
    if sum(1 + len(token.children or ()) for token in tokens) > _MOST_TOKENS:
        tokens = _parser().parseInline(escaped(" ".join(source.split())))
    for token in tokens:
        # The page that shows the text has the higher headings.
        if token.type.startswith("heading"):
            token.tag = "h3"
    return ParsedText(tokens, formulas)


def _formula_html(formula: Latex) -> str:
    if (typeset := formula.typeset) is None:
        return f"<code>{escape(formula.written)}</code>"
    width, descent = FORMULA_SCALE * typeset.width, FORMULA_SCALE * typeset.descent
    place = "display:block;margin:.5em auto" if formula.display else f"vertical-align:{-descent:.3f}em"
    style = f"width:{width:.3f}em;max-width:100%;height:auto;{place}"
    return typeset.svg(f'fill="currentColor" role="img" aria-label="{escape(formula.written)}" style="{style}"')


def to_html(text: str, *, inline: bool = False) -> str:
    """Safe to put in a page. Formulas are inline SVG, in the color and size of the text around them."""
    found, parser = parsed(text, inline), _parser()
    # What follows the opening of a fence would become an attribute, where no formula can go.
    tokens = [token.copy(info="") for token in found.tokens]
    html = parser.renderer.render(tokens, parser.options, {})
    return "".join(piece if isinstance(piece, str) else _formula_html(piece) for piece in found.pieces(html))


def to_plain(text: str, *, inline: bool = False, abridged: bool = False) -> str:
    """For a terminal or a screen reader: a line for each paragraph, with no Markdown, and formulas as written."""
    found, lines = parsed(text, inline), []
    restored = found.abridged if abridged else found.as_written
    for token in found.tokens:
        if token.children:
            words = (" " if child.type.endswith("break") else child.content for child in token.children)
            lines.append(restored("".join(words)))
        elif token.type == "fence":
            lines.append(restored(token.content.rstrip()))
    return "\n".join(lines)
