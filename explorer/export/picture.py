"""A figure off the screen: as an image, as SVG or on a PDF page.

Nothing here needs a widget or a display, only a QGuiApplication, so it may run on a worker thread.
"""

import io
import re
from collections.abc import Hashable, Iterable, Mapping
from contextvars import Context
from dataclasses import dataclass, field, replace
from html import unescape
from typing import TYPE_CHECKING

import numpy as np
import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.export.figure_painter import paint_figure, viewports_in
from explorer.export.palette import paletted
from explorer.model.frame import Figure, Frame, Page, Plot, Split, side_of
from explorer.model.geometry import Bounds
from explorer.model.prose import Text
from explorer.views.pens import write
from explorer.views.plot.content import ViewState
from explorer.views.plot.viewport import Viewport
from explorer.views.prose.page_layout import lay_page
from explorer.views.theme import NO_ALTERNATES_CSS, Style, font_family, sized_font, text_width

if TYPE_CHECKING:
    from PIL.Image import Image

# Two lines are always kept for a caption, so that the plot holds still from step to step.
_CAPTION_HEIGHT = 38
_DOTS_PER_INCH = 96
_SVG_TEXT = re.compile(
    r'font-family="(?P<face>[^"]*)" font-size="(?P<size>[\d.]+)" font-weight="(?P<weight>\d+)" '
    r'font-style="(?P<style>\w+)"\s*>(?P<words>[^<]*)(?=</text>)'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def whole_figure(frame: Frame) -> Figure:
    """The stage with the chart beside it, as in the window."""
    side = side_of(frame)
    return Split("row", [frame.stage, side], [13, 7]) if side else frame.stage


@dataclass(frozen=True, eq=False)
class Picture:
    """width, height: in pixels. views: the zoom, as in `ViewState.views`. selection: the rows to light.

    vector: see `Style`.
    """

    figure: Figure
    width: int
    height: int
    style: Style
    caption: str = ""
    views: Mapping[Hashable, Bounds] = field(default_factory=dict)
    selection: tuple[int, ...] = ()
    footnote: str = ""
    margin: float = 14
    vector: bool = True

    def _view_state(self) -> ViewState:
        style = replace(self.style, vector=self.vector, scrolls=False)
        return ViewState(style, dict(self.views), selected=np.asarray(self.selection, dtype=np.intp))

    def _inside_margins(self) -> QRectF:
        margin = self.margin * self.style.scale
        return QRectF(0, 0, self.width, self.height).adjusted(margin, margin, -margin, -margin)

    def viewports(self) -> list[tuple[Plot, Viewport]]:
        assert not (self.caption or self.footnote), "these would take some of the figure's room"
        return viewports_in(self._inside_margins(), self.figure, self._view_state())

    def paint(self, painter: QPainter, left: float = 0, top: float = 0) -> None:
        state = self._view_state()
        style, margin = state.style, self.margin * state.style.scale
        painter.fillRect(QRectF(left, top, self.width, self.height), style.theme.color("paper"))
        room = self._inside_margins().translated(left, top)
        if self.footnote:
            room.setHeight(room.height() - style.line_height)
            line = QRectF(room.left(), room.bottom(), room.width(), style.line_height)
            write(painter, line, self.footnote, style.font(), style.theme.muted)
        if self.caption:
            caption = lay_page(Page([Text(self.caption, size="title")]), room.width(), room.height() / 3, style)
            room.setHeight(room.height() - max(caption.height, _CAPTION_HEIGHT * style.scale) - margin / 2)
            caption.draw(painter, room.left(), room.bottom() + margin / 2)
        # In an empty context no checkpoint can cancel it halfway, which would leave the painter in disorder.
        Context().run(paint_figure, painter, room, self.figure, state)

    def image(self, zoom: float = 1.0) -> QImage:
        # On an opaque format, Qt may fringe the text with colors meant for one particular screen.
        image = QImage(QSize(self.width, self.height) * zoom, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.scale(image.width() / self.width, image.height() / self.height)
            self.paint(painter)
        return image

    def pixels(self) -> "Image":
        """For Pillow, whose encoders leave the interpreter free for the window."""
        from PIL.Image import frombytes

        image = self.image().convertToFormat(QImage.Format.Format_RGB888)
        return frombytes("RGB", (self.width, self.height), bytes(image.constBits()), "raw", "RGB", image.bytesPerLine())

    def paletted(self) -> "Image":
        """For runs of many pictures, so thousands of points are stamped as in the window, which is quicker."""
        image = replace(self, vector=False).image()
        return paletted(np.frombuffer(image.constBits(), np.uint32).reshape(self.height, self.width))

    def png(self) -> bytes:
        file = io.BytesIO()
        self.pixels().save(file, "PNG")
        return file.getvalue()

    def svg(self) -> str:
        # The default, SVG Tiny, has no clipping.
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(_DOTS_PER_INCH)
        generator.setSize(QSize(self.width, self.height))
        generator.setViewBox(QRectF(0, 0, self.width, self.height))
        generator.setTitle("Cluster Explorer")
        generator.setDescription(self.caption)
        with QPainter(generator) as painter:
            self.paint(painter)
        text = _NOT_IN_XML.sub("", bytes(buffer.data().data()).decode())
        text = text.replace("<svg ", f'<svg style="{NO_ALTERNATES_CSS}" ', 1)
        return _SVG_TEXT.sub(_for_any_font, text)


def _for_any_font(text: re.Match[str]) -> str:
    """The viewer may not have the bundled face. A wider one would run into the next text, unless held to its length."""
    face = font_family()
    if text["face"] != face:
        return text[0]
    font = sized_font(round(float(text["size"])), int(text["weight"]) > 400, text["style"] != "normal")
    length = f'textLength="{text_width(unescape(text["words"]), font):.1f}" lengthAdjust="spacingAndGlyphs"'
    return text[0].replace(f'"{face}"', f'"{face}, Helvetica, Arial, sans-serif" {length}', 1)


def pdf_of(pages: Iterable[Picture]) -> bytes:
    """One page for each picture, of the picture's own size at 96 pixels to the inch."""
    buffer, painter = QBuffer(), QPainter()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Cluster Explorer")
    writer.setResolution(_DOTS_PER_INCH)
    try:
        for page in pages:
            inches = QSizeF(page.width, page.height) / _DOTS_PER_INCH
            writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
            writer.setPageMargins(QMarginsF())
            if painter.isActive():
                writer.newPage()
            else:
                painter.begin(writer)
                painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            page.paint(painter)
    finally:
        # Unlike `end`, this leaves the interpreter free for the window while the page is compressed.
        shiboken6.delete(painter)
    return bytes(buffer.data().data())
