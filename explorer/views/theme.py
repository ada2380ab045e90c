"""One set of color, type and spacing tokens for widgets, plots and exports."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from threading import get_ident

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

from explorer.asset_folder import ASSETS
from explorer.model.marks import Color, Ink

GAP = 8
TYPE_SIZES = {"small": 12, "body": 13, "title": 15}
# What `without_alternates` does, for a browser that has the face installed.
NO_ALTERNATES_CSS = "font-variant-ligatures: no-contextual"


def _mixed(color: QColor, other: QColor, share: float) -> QColor:
    pairs = (color.red(), other.red()), (color.green(), other.green()), (color.blue(), other.blue())
    red, green, blue = (round(share * own + (1 - share) * others) for own, others in pairs)
    return QColor(red, green, blue)


@dataclass(frozen=True)
class Theme:
    """paper: behind plots. panel: behind controls. line: borders. grid: the quietest lines. faint: unclustered marks.

    clusters: start with Okabe and Ito's colors, which color-blind viewers can tell apart. weight: scales lines.
    """

    title: str
    paper: str
    panel: str
    line: str
    grid: str
    faint: str
    muted: str
    text: str
    accent: str
    good: str
    bad: str
    warn: str
    clusters: str
    weight: float = 1.0
    lowest: str = "#46327e"
    low: str = "#31689e"
    middle: str = "#1f9e89"
    high: str = "#6cc04a"
    highest: str = "#e3b505"

    @cached_property
    def palette(self) -> NDArray[np.float32]:
        """(clusters + 1, 3) red, green and blue. The last row is the gray of no cluster."""
        return np.array([QColor(name).toTuple() for name in (*self.clusters.split(), self.faint)], np.float32)[:, :3]

    def slots(self, clusters: NDArray[np.intp]) -> NDArray[np.intp]:
        """Rows of `palette` for cluster numbers."""
        count = len(self.palette) - 1
        return np.where(clusters < 0, count, clusters % count)

    def color(self, ink: Ink, opacity: float = 1.0) -> QColor:
        if isinstance(ink, str):
            color = QColor(str(ink) if isinstance(ink, Color) else getattr(self, ink))
        else:
            names = self.clusters.split()
            color = QColor(self.faint if ink < 0 else names[ink % len(names)])
        color.setAlphaF(opacity)
        return color

    def css(self, ink: Ink, opacity: float) -> str:
        return self.color(ink, opacity).name(QColor.NameFormat.HexArgb)

    def readable(self, ink: Ink) -> QColor:
        """A cluster's color pulled toward the text's, since a fine fill can be too pale for letters."""
        return self.color(ink) if isinstance(ink, str) else _mixed(self.color(ink), QColor(self.text), 0.72)

    def washed(self, ink: Ink, strength: float) -> QColor:
        """As it looks at that opacity on the paper, but opaque."""
        return _mixed(self.color(ink), QColor(self.paper), strength)

    def on(self, background: QColor) -> QColor:
        brightness = 0.3 * background.redF() + 0.59 * background.greenF() + 0.11 * background.blueF()
        return QColor("#10141c" if brightness > 0.56 else "#ffffff")


THEMES = {
    "light": Theme(
        "Light", "#ffffff", "#f5f6f8", "#d9dde4", "#eef0f4", "#a3abb8", "#5d6675", "#1a202b",
        "#3d55d6", "#0b7a53", "#c62f3e", "#96600a",
        "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #5b3fa6 #999933 #882255 #6b4c2a #e0433f "
        "#0b5f63 #1f3a6e #7fc744 #d62fa0 #d4c430 #f09a80 #3fcfc0 #4d6ff0 #b48cf0 #2f6b1f",
    ),
    "dark": Theme(
        "Dark", "#14171e", "#1c2029", "#353c4a", "#222733", "#6a7484", "#a0a9b8", "#e9ecf2",
        "#8ca0ff", "#4fd1a0", "#ff7d87", "#f0b64f",
        "#3d9be0 #f0ab1f #1fbf92 #e08fbd #f2762e #9fd8fa #a08cf0 #d6d05a #d9527f #b58e62 #f0504a "
        "#1f8a90 #4a62b8 #8fdc54 #e84fd0 #f5f0b0 #ffb8a0 #5ff0dc #6a6aff #dcc0ff #4a9432",
        lowest="#7a55c7", low="#3f86c4", middle="#25b39b", high="#86d955", highest="#fde725",
    ),
    "contrast": Theme(
        "High Contrast", "#ffffff", "#ffffff", "#555555", "#dddddd", "#6e6e6e", "#262626", "#000000",
        "#1226b8", "#005c38", "#b00020", "#6e4300",
        "#005a9c #c77700 #007a55 #b8478a #b33a00 #2a8fcb #41238f #666a00 #6e0f3f #4d3010 #d81f38 "
        "#04474b #10244f #4f9a14 #b8009a #a08c00 #c06a58 #0f968c #2f4fe0 #8f62d8 #1c4f10", 1.4,
    ),
}  # fmt: skip


@cache
def font_family() -> str:
    """The bundled face, so that text fits the same way on every machine."""
    faces = [QFontDatabase.addApplicationFont(str(path)) for path in sorted((ASSETS / "fonts").glob("*.otf"))]
    return QFontDatabase.applicationFontFamilies(faces[0])[0]


def without_alternates(font: QFont) -> QFont:
    """The face would draw "3x4" as "3×4", and swap signs beside digits for glyphs that a PDF cannot copy as text."""
    font.setFeature(QFont.Tag("calt"), 0)
    return font


def sized_font(pixels: int, bold: bool = False, italic: bool = False) -> QFont:
    # A QFont must not be in use on two threads, and exports are painted on workers.
    return _font_for_thread(get_ident(), pixels, bold, italic)


@lru_cache(maxsize=512)
def _font_for_thread(thread: int, pixels: int, bold: bool, italic: bool) -> QFont:
    font = without_alternates(QFont(font_family()))
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setItalic(italic)
    # Unhinted text has the same width at every scale, so that a layout holds on screen and in exports.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=4_096)
def text_width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


@dataclass(frozen=True)
class Style:
    """scale: multiplies every size of type, mark and gap. vector: draw points as shapes for as long as is sensible.

    scrolls: False where nobody can scroll, as on a projector, so that a long page must shrink instead.
    live: False in an export, where nothing can be clicked.
    """

    theme: Theme
    scale: float = 1.0
    vector: bool = False
    scrolls: bool = True
    live: bool = True

    def font(self, size: str = "small", bold: bool = False) -> QFont:
        return sized_font(round(TYPE_SIZES[size] * self.scale), bold)

    @property
    def line_height(self) -> float:
        return 18 * self.scale

    def stroke(self, width: float) -> float:
        return width * self.scale * self.theme.weight
