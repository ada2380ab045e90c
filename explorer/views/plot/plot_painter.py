"""One plot: its header, axes and marks, and what it remembers from the frame before."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from explorer.core.arrays import Floats, Ints
from explorer.model.frame import Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Ink, Key, Labels, Mark, Markers, Points, Side
from explorer.views.pens import pen
from explorer.views.plot.axes import fit_axes, paint_axes
from explorer.views.plot.header import paint_header
from explorer.views.plot.mark_painter import MarkPainter
from explorer.views.plot.point_layer import PointLayer
from explorer.views.plot.tween import between, tweened
from explorer.views.plot.viewport import Viewport
from explorer.views.targets import Target
from explorer.views.theme import Style

_MOST_NAMES = 30
_MOST_HALOS = 8
_MOST_GLIDING = 20_000


@dataclass
class Surface:
    """What all the parts of one figure share while it is painted.

    views: the bounds that the user has zoomed to, or that a plot holds, by `Plot.view`.
    progress: 0…1 from the frame before. guides: marks of the drawing tool, for the editable plots.
    """

    style: Style
    views: dict[Hashable, Bounds] = field(default_factory=dict)
    progress: float = 1.0
    selected: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    hovered: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    held: tuple[Key, Floats] | None = None
    guides: Sequence[Mark] = ()
    targets: list[Target] = field(default_factory=list)


def _flattened(marks: Sequence[Mark], window: Window) -> list[Mark]:
    return [flat for m in marks for flat in (_flattened(m.build(window), window) if isinstance(m, Adaptive) else [m])]


class PlotPainter:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.viewport: Viewport | None = None
        self.layers: list[PointLayer] = []
        self._window: Window | None = None
        self._marks: list[Mark] = []
        self._old_marks: list[Mark] | None = None
        self._old_layers: list[PointLayer] = []
        self._old_bounds = plot.bounds

    def show(self, plot: Plot, *, new_step: bool) -> None:
        """Without `new_step`, an animation under way carries on toward the new plot."""
        if plot is self.plot:
            return
        if (plot.view, plot.x.title, plot.y.title) != (self.plot.view, self.plot.x.title, self.plot.y.title):
            self._old_marks, self._old_layers, self._old_bounds = None, [], plot.bounds
        elif new_step and self._window:
            self._old_marks, self._old_layers, self._old_bounds = self._marks, self.layers, self.plot.bounds
        self.plot, self._window = plot, None

    def point_near(self, pixel: QPointF, *, under_handle: bool) -> tuple[Points, int] | None:
        """Among a few points, one that a center covers can still be pointed at. In a crowd the center is meant."""
        for layer in reversed(self.layers):
            if under_handle and len(layer.rows) > _MOST_NAMES:
                continue
            if (layer.mark.linked or layer.mark.key) and (row := layer.row_near(pixel)) is not None:
                return layer.mark, row
        return None

    def paint(self, painter: QPainter, rect: QRectF, surface: Surface) -> None:
        plot, style = self.plot, surface.style
        if surface.progress >= 1:
            self._old_marks, self._old_layers, self._old_bounds = None, [], plot.bounds
        rect = rect.adjusted(0, paint_header(painter, rect, plot, style, surface.targets), 0, 0)
        self.viewport = viewport = fit_axes(rect, plot, self._bounds(surface), style)
        paint_axes(painter, rect, plot, viewport, style)
        if plot.border is not None:
            painter.setPen(pen(style.theme.color(plot.border), style.stroke(1)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(viewport.rect.adjusted(-0.5, -0.5, 0.5, 0.5), 6 * style.scale, 6 * style.scale)
        if (window := viewport.window(style.scale)) != self._window:
            self._window, self._marks = window, _flattened(plot.marks, window)
        marks = self._marks if self._old_marks is None else tweened(self._old_marks, self._marks, surface.progress)

        painter.save()
        painter.setClipRect(viewport.rect.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
        brush = MarkPainter(painter, viewport, style, surface.targets, surface.held)
        known, self.layers = self.layers, []
        for mark in marks:
            if isinstance(mark, Points):
                self._paint_points(brush, mark, known, surface)
            else:
                brush.draw(mark)
        for mark in (*self._annotations(surface), *(surface.guides if plot.editable else ())):
            brush.draw(mark)
        painter.restore()

    def _bounds(self, surface: Surface) -> Bounds:
        plot = self.plot
        if plot.holds_still:
            surface.views.setdefault(plot.view, plot.bounds)
        if plot.view in surface.views:
            kept = surface.views[plot.view]
            if plot.zooms == "xy":
                return kept
            share = plot.top_for(kept.left, kept.right) / plot.bounds.top if plot.top_for else 1.0
            return kept._replace(bottom=share * plot.bounds.bottom, top=share * plot.bounds.top)
        return Bounds(*between(np.array(self._old_bounds), np.array(plot.bounds), surface.progress).tolist())

    def _paint_points(self, brush: MarkPainter, mark: Points, known: list[PointLayer], surface: Surface) -> None:
        index, ratio = len(self.layers), brush.painter.device().devicePixelRatioF()
        view = brush.viewport, surface.style, ratio
        before = self._old_layers[index] if index < len(self._old_layers) else None
        if before and before.mark.xy is not mark.xy and len(before.mark.xy) == len(mark.xy) <= _MOST_GLIDING:
            mark = replace(mark, xy=between(before.mark.xy, mark.xy, surface.progress))
            before = PointLayer(replace(before.mark, xy=mark.xy), *view, None)
        layer = known[index] if index < len(known) else None
        if layer is None or layer.mark is not mark or not layer.suits(*view):
            layer = PointLayer(mark, *view, layer)
        self.layers.append(layer)
        brush.painter.setOpacity(mark.opacity)
        layer.paint(brush.painter, before if before and before.suits(*view) else None, surface.progress)
        brush.painter.setOpacity(1)

    def _annotations(self, surface: Surface) -> list[Mark]:
        """The points' names, and whatever lights the hovered and selected ones."""
        marks: list[Mark] = []
        lit: tuple[tuple[Ints, Ink], ...] = (surface.hovered, "muted"), (surface.selected, "accent")
        for layer in self.layers:
            points, radius = layer.mark, layer.radius / surface.style.scale
            named = layer.rows if len(layer.rows) <= _MOST_NAMES else layer.rows[:0]
            for rows, ink in lit if points.linked else ():
                rows = rows[rows < len(points.xy)]
                if len(rows) > _MOST_HALOS:
                    shown = points.xy[rows[:: len(rows) // 400 + 1]]
                    marks.append(Markers(shown, ink, radius=radius + 2, opacity=0.35))
                elif len(rows):
                    marks.append(Markers(points.xy[rows], ink, radius=1.4 * radius + 4, hollow=True))
                    named = np.union1d(named, rows) if len(rows) <= 2 else named
            if points.label and len(named):
                crowded = len(layer.rows) > _MOST_NAMES
                gap = 1.4 * radius + 5
                spots = layer.viewport.to_pixels(points.xy[named]) / layer.style.scale
                offsets = spots - spots[:, None]
                # A name goes under its point if another point is just above it.
                covered = ((np.abs(offsets[..., 0]) < gap) & (np.abs(offsets[..., 1] + gap + 7) < gap)).any(axis=1)
                sides: tuple[tuple[Ints, Side], ...] = (named[~covered], "above"), (named[covered], "below")
                for rows, side in sides:
                    texts = [points.label(row) for row in rows.tolist()]
                    marks.append(Labels(points.xy[rows], texts, "text", side, gap, backed=crowded))
        if self.plot.light and self._window:
            for rows in (surface.hovered, surface.selected):
                marks += _flattened(self.plot.light(rows), self._window) if len(rows) else []
        return marks
