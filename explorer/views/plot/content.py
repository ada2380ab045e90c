"""The marks of one plot as shapes, and what it remembers from the frame before in order to animate."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from explorer.core.arrays import Floats, Ints
from explorer.model.frame import Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Ink, Key, Labels, Mark, Markers, Points, Side, built
from explorer.views.pens import pen
from explorer.views.plot.point_layer import PointLayer
from explorer.views.plot.shapes import Placer, Shape
from explorer.views.plot.tween import between, tweened
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import Style

_MOST_NAMES = 30
_MOST_HALOS = 8
_MOST_GLIDING = 20_000


@dataclass
class ViewState:
    """What all the plots of one figure share.

    views: the bounds that the user has zoomed to, or that a plot holds, by `Plot.view`.
    needed: the latest `bounds` of each plot that grows, by its view. has_grown: one has, since the last fit.
    progress: 0…1 from the frame before. guides: marks of the drawing tool, for the editable plots.
    whole_legends: the user has asked for the entries that did not fit.
    """

    style: Style
    views: dict[Hashable, Bounds] = field(default_factory=dict)
    progress: float = 1.0
    selected: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    hovered: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.intp))
    held: tuple[Key, Floats] | None = None
    guides: Sequence[Mark] = ()
    whole_legends: bool = False
    needed: dict[Hashable, Bounds] = field(default_factory=dict)
    has_grown: bool = False


class BorderShape(Shape):
    def __init__(self, rect: QRectF, ink: Ink, style: Style) -> None:
        self._rect, self._ink, self._style = rect, ink, style

    def paint(self, painter: QPainter) -> None:
        style = self._style
        painter.setPen(pen(style.theme.color(self._ink), style.stroke(1)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self._rect.adjusted(-0.5, -0.5, 0.5, 0.5), 6 * style.scale, 6 * style.scale)


class PointsShape(Shape):
    """Part of the way from the layer `before`, if there is one."""

    def __init__(self, layer: PointLayer, before: PointLayer | None, progress: float) -> None:
        self._layer, self._before, self._progress, self.opacity = layer, before, progress, layer.mark.opacity

    def paint(self, painter: QPainter) -> None:
        self._layer.paint(painter, self._before, self._progress)


class PlotContent:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.layers: list[PointLayer] = []
        self._window: Window | None = None
        self._marks: list[Mark] = []
        self._built: dict[tuple[Mark, Window], list[Mark]] = {}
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

    @property
    def marks(self) -> Sequence[Mark]:
        """With the adaptive ones as they were last built."""
        return self._marks

    def point_near(self, pixel: QPointF, *, under_handle: bool) -> tuple[Points, int] | None:
        """Among a few points, one that a center covers can still be pointed at. In a crowd the center is meant."""
        for layer in reversed(self.layers):
            if under_handle and len(layer.rows) > _MOST_NAMES:
                continue
            if (layer.mark.linked or layer.mark.key) and (row := layer.row_near(pixel)) is not None:
                return layer.mark, row
        return None

    def shapes(self, viewport: Viewport, state: ViewState, pixel_ratio: float) -> list[Shape]:
        """In the order of painting. Adaptive marks are built again if the view has moved."""
        if state.progress >= 1:
            self._old_marks, self._old_layers, self._old_bounds = None, [], self.plot.bounds
        if (window := viewport.window(state.style.scale)) != self._window:
            self._window, self._marks = window, self._built_for(window)
        marks = self._marks if self._old_marks is None else tweened(self._old_marks, self._marks, state.progress)
        placer = Placer(viewport, state.style, state.held)
        known, self.layers = self.layers, []
        shapes = [
            self._points(mark, known, viewport, state, pixel_ratio) if isinstance(mark, Points) else placer.place(mark)
            for mark in marks
        ]
        guides = state.guides if self.plot.editable else ()
        return [*shapes, *map(placer.place, (*self._annotations(state), *guides))]

    def _built_for(self, window: Window) -> list[Mark]:
        """While a run catches up with a drag, new plots come with the same adaptive marks."""
        before = self._built
        self._built = {(mark, window): before.get((mark, window)) or built([mark], window) for mark in self.plot.marks}
        return [part for mark in self.plot.marks for part in self._built[mark, window]]

    def bounds(self, state: ViewState) -> Bounds:
        plot = self.plot
        if plot.holds_still:
            state.views.setdefault(plot.view, plot.bounds)
        if plot.grows:
            held = state.views[plot.view]
            if held.holds(state.needed.get(plot.view, plot.bounds)) and not held.holds(plot.bounds):
                state.views[plot.view], state.has_grown = held.joined(plot.bounds), True
            state.needed[plot.view] = plot.bounds
        if plot.view in state.views:
            kept = state.views[plot.view]
            if plot.zooms == "xy":
                return kept
            share = plot.top_for(kept.left, kept.right) / plot.bounds.top if plot.top_for else 1.0
            return kept._replace(bottom=share * plot.bounds.bottom, top=share * plot.bounds.top)
        return Bounds(*between(np.array(self._old_bounds), np.array(plot.bounds), state.progress).tolist())

    def _points(
        self, mark: Points, known: list[PointLayer], viewport: Viewport, state: ViewState, pixel_ratio: float
    ) -> Shape:
        index, view = len(self.layers), (viewport, state.style, pixel_ratio)
        before = self._old_layers[index] if index < len(self._old_layers) else None
        if before and before.mark.xy is not mark.xy and len(before.mark.xy) == len(mark.xy) <= _MOST_GLIDING:
            mark = replace(mark, xy=between(before.mark.xy, mark.xy, state.progress))
            before = PointLayer(replace(before.mark, xy=mark.xy), *view, None)
        layer = known[index] if index < len(known) else None
        if layer is None or layer.mark is not mark or not layer.suits(*view):
            layer = PointLayer(mark, *view, layer)
        self.layers.append(layer)
        return PointsShape(layer, before if before and before.suits(*view) else None, state.progress)

    def _annotations(self, state: ViewState) -> list[Mark]:
        """The points' names, and whatever lights the hovered and selected ones."""
        marks: list[Mark] = []
        lit: tuple[tuple[Ints, Ink], ...] = (state.hovered, "muted"), (state.selected, "accent")
        for layer in self.layers:
            points, radius = layer.mark, layer.radius / state.style.scale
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
            for rows in (state.hovered, state.selected):
                marks += built(self.plot.light(rows), self._window) if len(rows) else []
        return marks


def paint_marks(painter: QPainter, plot: Plot, viewport: Viewport, state: ViewState) -> None:
    """Once, at rest, and without a scene, so that it may run on a worker thread."""
    painter.save()
    painter.setClipRect(viewport.rect.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
    for shape in PlotContent(plot).shapes(viewport, state, painter.device().devicePixelRatioF()):
        shape.paint_with_opacity(painter)
    painter.restore()
