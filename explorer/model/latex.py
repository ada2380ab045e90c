"""LaTeX as SVG, typeset by ziamath, which is imported with the first formula."""

import re
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from threading import Lock
from typing import TYPE_CHECKING
from unicodedata import normalize

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from ziamath.zmath import Latex

# SVG units to the em.
_EM = 24
_LONGEST_FORMULA = 2_000
# Of the processor's time. The longest formula of a lecture takes about a tenth of this.
_MOST_SECONDS = 2.0
_CALLS_BETWEEN_CHECKS = 500
_WIDEST_EMS, _TALLEST_EMS = 200, 40
_COLOR = re.compile(r"#?\w+")
_OPERATORS = (r"\argmin", r"\argmax")
# ziamath reads every glyph through one file position.
_FONT_LOCK = Lock()


@dataclass(frozen=True)
class TypesetFormula:
    """drawing: SVG elements, in the color `currentColor`. view_box: their extent, as SVG writes it.

    width, ascent, descent: in ems. The last two are measured from the baseline.
    letters: its characters in the order of reading.
    """

    drawing: str
    view_box: str
    width: float
    ascent: float
    descent: float
    letters: str

    def svg(self, attributes: str = "") -> str:
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{self.view_box}" {attributes}>{self.drawing}</svg>'


class _TooMuchWork(BaseException):
    """Not an Exception, which the library might catch."""


@contextmanager
def _limited_work() -> Iterator[None]:
    """ziamath's work doubles with each level of nesting, and macros can multiply it, so length is no guide."""
    calls, deadline = count(), time.thread_time() + _MOST_SECONDS

    def check(*_: object) -> None:
        if next(calls) % _CALLS_BETWEEN_CHECKS == 0 and time.thread_time() > deadline:
            raise _TooMuchWork

    before = sys.getprofile()
    sys.setprofile(check)
    try:
        yield
    finally:
        sys.setprofile(before)


@cache
def _typesetter() -> "type[Latex]":
    # It finds its font by a function that Python 3.11 and 3.12 call deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from ziamath.config import config
        from ziamath.tex import declareoperator
        from ziamath.zmath import Latex

    # Qt cannot draw the symbols of SVG 2.
    config.svg2 = False
    config.precision = 1
    config.math.color = "currentColor"
    for name in _OPERATORS:
        declareoperator(name)
    return Latex


def _adapted(latex: str) -> str:
    """The library drops what follows a percent sign, stretches these bars too far, and keeps backslashes in text."""
    # A slide's equations have no numbers, and the library lacks `equation` and `gather`.
    latex = re.sub(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\no(?:number|tag)\b", "", latex)
    latex = re.sub(r"(\\(?:begin|end))\{gather\*?\}", r"\1{matrix}", latex).replace("{align}", "{align*}")
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    latex = re.sub(r"\\[lr]Vert(?![A-Za-z])", r"\\|", latex)
    return re.sub(r"\\text\{[^{}]*\}", lambda text: re.sub(r"\\([%_#$])", r"\1", text[0]), latex)


def _is_understood(formula: "Latex") -> bool:
    """An unknown command would be set as letters without its braces, and a missing letter as an empty box."""
    texts = [element.text or "" for element in formula.mathml.iter()]
    if any(re.match(r"\\[A-Za-z]", text) for text in texts):
        return False
    return all(formula.font.glyphindex(letter) for letter in "".join(texts) if letter.isprintable())


def _drawing(svg: "Element") -> str:
    from xml.etree.ElementTree import tostring

    # A color is the author's own text, and SVG would take an address in its place.
    for element in svg.iter():
        for paint in {"fill", "stroke"} & element.attrib.keys():
            if not _COLOR.fullmatch(element.attrib[paint]):
                element.set(paint, "currentColor")
        if "stroke" in element.attrib:
            element.set("stroke-opacity", "1")
    return "".join(tostring(element, encoding="unicode") for element in svg)


@lru_cache(maxsize=2_048)
def typeset_latex(latex: str, display: bool) -> TypesetFormula | None:
    """None if it is mistaken, or too large or too deeply nested to typeset quickly.

    display: it has a line of its own, so sums and fractions take their full height.
    """
    if len(latex) > _LONGEST_FORMULA:
        return None
    with _FONT_LOCK:
        typesetter = _typesetter()
        try:
            with _limited_work():
                formula = typesetter(_adapted(latex), size=_EM, inline=not display)
                svg = formula.svgxml()
            if not _is_understood(formula):
                return None
        # On mistaken input, the library raises errors of every kind.
        except (Exception, _TooMuchWork):
            return None
    _, top, width, height = (float(part or 0) / _EM for part in svg.attrib["viewBox"].split(" "))
    if not (len(svg) and 0 < width <= _WIDEST_EMS and 0 < height <= _TALLEST_EMS):
        return None
    letters = normalize("NFKC", "".join(formula.mathml.itertext()))
    return TypesetFormula(_drawing(svg), svg.attrib["viewBox"], width, -top, height + top, letters)
