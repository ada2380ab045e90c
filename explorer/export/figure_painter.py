"""Painting a figure once, at rest.

A pyqtgraph scene belongs to the GUI thread and exports run on workers, so they paint the window's shapes directly.
"""

from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from explorer.model.frame import Figure, Plot
from explorer.views.pens import CENTER, RIGHT, write
from explorer.views.plot.arrangement import Arranger, Placed
from explorer.views.plot.axes import LABEL_GAP, AxesLayout
from explorer.views.plot.content import BorderShape, PlotContent, ViewState, paint_marks
from explorer.views.plot.viewport import Viewport
from explorer.views.prose.scrolling import Scrolled
from explorer.views.theme import text_width


def _paint_grid(painter: QPainter, axes: AxesLayout) -> None:
    rect, lines = axes.viewport.rect, []
    if axes.plot.x.ticks is None:
        xs = (round(axes.x_of(value)) + 0.5 for value, _ in axes.x_ticks())
        lines += [QLineF(x, rect.top(), x, rect.bottom()) for x in xs]
    if axes.plot.y.ticks is None:
        ys = (round(axes.y_of(value)) + 0.5 for value, _ in axes.y_ticks())
        lines += [QLineF(rect.left(), y, rect.right(), y) for y in ys]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(axes.style.theme.grid))
    painter.drawLines(lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_axis_texts(painter: QPainter, axes: AxesLayout) -> None:
    plot, outer, rect, style = axes.plot, axes.outer, axes.viewport.rect, axes.style
    font, color, line = style.font(), style.theme.muted, style.line_height
    for value, text in axes.x_ticks():
        if width := text_width(text, font):
            left = axes.x_of(value) - width / 2
            write(painter, QRectF(left, rect.bottom() + 2, width, line), text, font, color, CENTER)
    for value, text in axes.y_ticks():
        if width := text_width(text, font):
            left = rect.left() - LABEL_GAP * style.scale - width
            write(painter, QRectF(left, axes.y_of(value) - line / 2, width, line), text, font, color, RIGHT)
    if plot.x.title:
        last_line = QRectF(rect.left(), outer.bottom() - line, rect.width(), line)
        write(painter, last_line, plot.x.title, font, color, CENTER)
    if plot.y.title:
        painter.save()
        painter.translate(outer.left(), rect.bottom())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, rect.height(), line), plot.y.title, font, color, CENTER)
        painter.restore()


def _axes_of(plot: Plot, placed: Placed, state: ViewState) -> AxesLayout:
    under_header = placed.rect.adjusted(0, placed.page.height, 0, 0)
    return AxesLayout.of(plot, under_header, PlotContent(plot).bounds(state), state.style)


def _paint_plot(painter: QPainter, plot: Plot, placed: Placed, state: ViewState) -> None:
    placed.page.draw(painter, placed.rect.left(), placed.rect.top())
    axes = _axes_of(plot, placed, state)
    _paint_grid(painter, axes)
    _paint_axis_texts(painter, axes)
    if plot.border is not None:
        BorderShape(axes.viewport.rect, plot.border, state.style).paint(painter)
    paint_marks(painter, plot, axes.viewport, state)


def _arranged(rect: QRectF, figure: Figure, state: ViewState) -> tuple[list[Placed], ViewState]:
    state = replace(state, style=replace(state.style, live=False))
    return Arranger(state.style, whole_legends=True).arrange(figure, rect), state


def viewports_in(rect: QRectF, figure: Figure, state: ViewState) -> list[tuple[Plot, Viewport]]:
    """Where `paint_figure` puts the marks of each plot."""
    parts, state = _arranged(rect, figure, state)
    return [(placed.plot, _axes_of(placed.plot, placed, state).viewport) for placed in parts if placed.plot]


def paint_figure(painter: QPainter, rect: QRectF, figure: Figure, state: ViewState) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    parts, state = _arranged(rect, figure, state)
    for placed in parts:
        if placed.plot:
            _paint_plot(painter, placed.plot, placed, state)
        else:
            Scrolled(placed.page, placed.rect, state.style, QPointF()).paint(painter)
