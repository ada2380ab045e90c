"""Each kind of mark, other than the data points, placed in pixels.

A shape paints itself and, apart from that, says where it can be pointed at. The window and the exports share them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen

from explorer.core.arrays import Floats
from explorer.model.marks import Boxes, Ink, Inks, Key, Labels, Lines, Mark, Markers, Path, Raster, Rule, Side
from explorer.views.pens import CENTER, draw_symbol, pen, write
from explorer.views.plot.viewport import Viewport
from explorer.views.targets import Target
from explorer.views.theme import Style, sized_font, text_width

# Qt's rasterizer overflows on coordinates much beyond this.
_FARTHEST = 1e7
# A line with round ends takes ten times as long to draw.
_MOST_ROUNDED = 24
_SIDES = {"center": (0, 0), "left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}


def _each(colors: Inks, count: int) -> Sequence[Ink]:
    if isinstance(colors, np.ndarray):
        listed: list[Ink] = colors.tolist()
        return listed
    return [colors] * count if isinstance(colors, str | int | np.integer) else colors


def _targets(boxes: Sequence[QRectF], keys: Sequence[Key], tips: Sequence[str], draggable: bool) -> list[Target]:
    return [
        Target(box, keys[index] if keys else None, tips[index] if tips else "", draggable)
        for index, box in enumerate(boxes)
    ]


def _segments(ends: Floats) -> QPainterPath:
    path: QPainterPath = arrayToQPath(*ends.reshape(-1, 2).T, connect="pairs")
    return path


class Shape:
    opacity = 1.0

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def targets(self) -> Sequence[Target]:
        return ()

    def paint_with_opacity(self, painter: QPainter) -> None:
        before = painter.opacity()
        painter.setOpacity(before * self.opacity)
        self.paint(painter)
        painter.setOpacity(before)


class LinesShape(Shape):
    def __init__(self, mark: Lines, ends: Floats, style: Style) -> None:
        """ends: (m, 2, 2) in pixels."""
        self._mark, self._ends, self._style, self.opacity = mark, ends, style, mark.opacity

    def _by_ink(self) -> list[tuple[Ink, Floats]]:
        ink, ends = self._mark.ink, self._ends
        if isinstance(ink, np.ndarray):
            slots = np.where(ink < 0, -1, self._style.theme.slots(ink))
            return [(slot, ends[slots == slot]) for slot in np.unique(slots).tolist()]
        if isinstance(ink, str | int | np.integer):
            return [(ink, ends)]
        return [(each, ends[[own == each for own in ink]]) for each in dict.fromkeys(ink)]

    def paint(self, painter: QPainter) -> None:
        mark, style = self._mark, self._style
        for ink, ends in self._by_ink():
            stroke = pen(style.theme.color(ink), style.stroke(mark.width), mark.dashed)
            if len(self._ends) > _MOST_ROUNDED:
                stroke = QPen(stroke)
                stroke.setCapStyle(Qt.PenCapStyle.FlatCap if len(ends) > 300 else Qt.PenCapStyle.SquareCap)
                if len(self._ends) > 2_000 and not style.vector:
                    stroke.setWidth(0)
            if len(ends) > 100:
                # Making a QLineF for each would take twice as long as drawing them.
                painter.strokePath(_segments(ends), stroke)
            elif len(ends):
                painter.setPen(stroke)
                painter.drawLines([QLineF(*line) for line in ends.reshape(-1, 4).tolist()])


class PathShape(Shape):
    def __init__(self, mark: Path, corners: Floats, style: Style) -> None:
        self._mark, self._corners, self._style, self.opacity = mark, corners, style, mark.opacity

    def paint(self, painter: QPainter) -> None:
        mark, theme = self._mark, self._style.theme
        if len(self._corners) < 2:
            return
        path: QPainterPath = arrayToQPath(*self._corners.T, connect="finite")
        if mark.fill:
            painter.fillPath(path, theme.color(mark.ink, mark.fill))
        if not mark.width:
            return
        style = self._style
        stroke = pen(theme.color(mark.ink), style.stroke(mark.width), mark.dashed)
        is_thin_and_plain = mark.width <= 1 and not mark.dashed
        if style.live and is_thin_and_plain and stroke.widthF() * painter.device().devicePixelRatioF() > 1:
            # A curve wider than a pixel is ten times as slow as its pieces, whose seams do not show in a thin one.
            ends = np.stack([self._corners[:-1], self._corners[1:]], axis=1)
            path = _segments(ends[np.isfinite(ends).all(axis=(1, 2))])
            stroke = QPen(stroke)
            stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.strokePath(path, stroke)


class MarkersShape(Shape):
    def __init__(self, mark: Markers, spots: Floats, style: Style) -> None:
        self._mark, self._style, self.opacity = mark, style, mark.opacity
        self._spots: list[list[float]] = spots.tolist()

    def paint(self, painter: QPainter) -> None:
        mark, style, theme = self._mark, self._style, self._style.theme
        radius, outlined, loaded = mark.radius * style.scale, mark.hollow or mark.symbol == "grip", None
        for index, ((x, y), ink) in enumerate(zip(self._spots, _each(mark.ink, len(self._spots)), strict=True)):
            symbol = ink if mark.symbol == "cluster" else mark.symbol
            if mark.symbol == "center":
                painter.setPen(pen(theme.color("text", 0.75), style.stroke(1)))
                painter.setBrush(theme.color("paper"))
                draw_symbol(painter, x, y, symbol, radius + 2.5 * style.scale)
            # Changing the pen and brush costs more than drawing a small symbol.
            if ink != loaded or mark.symbol == "center" or mark.texts:
                loaded, color = ink, theme.color(ink)
                inside = theme.color("paper", 1 if mark.symbol == "grip" else 0)
                painter.setPen(pen(color, style.stroke(1.8) if outlined else 0))
                painter.setBrush(inside if outlined else color)
            draw_symbol(painter, x, y, symbol, radius)
            if mark.texts:
                font = sized_font(round(min(1.15, 2.6 / max(1, len(mark.texts[index]))) * radius), bold=True)
                letters = theme.readable(ink) if mark.hollow else theme.on(color)
                box = QRectF(x - 2 * radius, y - radius, 4 * radius, 2 * radius)
                write(painter, box, mark.texts[index], font, letters, CENTER)

    def targets(self) -> Sequence[Target]:
        mark = self._mark
        if not (mark.keys or mark.tips):
            return ()
        reach = max(mark.radius + 2, 9) * self._style.scale
        boxes = [QRectF(x - reach, y - reach, 2 * reach, 2 * reach) for x, y in self._spots]
        return _targets(boxes, mark.keys, mark.tips, mark.draggable)


class BoxesShape(Shape):
    def __init__(self, mark: Boxes, corners: Floats, style: Style) -> None:
        self._mark, self._style, self.opacity = mark, style, mark.opacity
        self._boxes = [QRectF(QPointF(*first), QPointF(*second)).normalized() for first, second in corners.tolist()]

    def paint(self, painter: QPainter) -> None:
        mark, theme = self._mark, self._style.theme
        for box, ink in zip(self._boxes, _each(mark.ink, len(self._boxes)), strict=True):
            painter.setPen(pen(theme.color(ink), self._style.stroke(mark.width)))
            painter.setBrush(theme.color(ink, mark.fill))
            painter.drawRect(box)

    def targets(self) -> Sequence[Target]:
        mark = self._mark
        return _targets(self._boxes, mark.keys, mark.tips, draggable=False) if mark.keys or mark.tips else ()


class LabelsShape(Shape):
    def __init__(self, mark: Labels, placed: Sequence[tuple[QRectF, str, Ink]], style: Style) -> None:
        self._mark, self._placed, self._style, self.opacity = mark, placed, style, mark.opacity

    def paint(self, painter: QPainter) -> None:
        style, pad = self._style, 3 * self._style.scale
        for box, text, ink in self._placed:
            if self._mark.backed:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(style.theme.color("paper", 0.88))
                painter.drawRoundedRect(box.adjusted(-pad, -pad / 2, pad, pad / 2), pad, pad)
            write(painter, box, text, style.font(bold=self._mark.bold), style.theme.readable(ink), CENTER)


class RuleShape(Shape):
    def __init__(self, parts: Sequence[Shape], band: Sequence[Target], opacity: float) -> None:
        self._parts, self._band, self.opacity = parts, band, opacity

    def paint(self, painter: QPainter) -> None:
        for part in self._parts:
            part.paint(painter)

    def targets(self) -> Sequence[Target]:
        return self._band


class RasterShape(Shape):
    """The window gives `colors` to an ImageItem, and only the exports call `paint`."""

    def __init__(self, mark: Raster, rect: QRectF, style: Style) -> None:
        self.mark, self.rect, self.style, self.opacity = mark, rect, style, mark.opacity

    @cached_property
    def colors(self) -> NDArray[np.uint8]:
        """(rows, columns, 4) red, green, blue and alpha, top row first."""
        theme, values = self.style.theme, self.mark.values[::-1]
        if values.ndim == 3:
            return np.ascontiguousarray(values, dtype=np.uint8)
        if values.dtype.kind == "f":
            colors = np.empty((*values.shape, 4), dtype=np.uint8)
            colors.view(np.uint32)[:] = np.array(theme.color(self.mark.ink).toTuple(), np.uint8).view(np.uint32)
            colors[..., 3] = np.nan_to_num(values).clip(0, 1) * 255
            return colors
        palette = np.column_stack([theme.palette, np.full(len(theme.palette), 255)]).astype(np.uint8)
        palette[-1] = 0
        return palette[theme.slots(values.astype(np.intp))]

    def paint(self, painter: QPainter) -> None:
        colors = self.colors
        if self.style.vector and not self.mark.smooth:
            # Many SVG and PDF viewers smooth every image, which would blur a few large cells into each other.
            times = max(1, 800 // max(colors.shape[:2]))
            colors = colors.repeat(times, axis=0).repeat(times, axis=1)
        colors = np.ascontiguousarray(colors)
        image = QImage(colors.data, colors.shape[1], colors.shape[0], QImage.Format.Format_RGBA8888).copy()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.mark.smooth)
        painter.drawImage(self.rect, image)
        painter.restore()


@dataclass
class Placer:
    """Turns the marks of one plot into shapes, in order, since a label gives way to those before it.

    held: a handle being dragged and where the pointer is, to draw it there while its run catches up.
    """

    viewport: Viewport
    style: Style
    held: tuple[Key, Floats] | None = None
    _labeled: list[QRectF] = field(default_factory=list)

    def place(self, mark: Mark) -> Shape:
        match mark:
            case Lines():
                return LinesShape(mark, self._pixels(np.reshape(mark.ends, (-1, 2, 2))), self.style)
            case Path():
                return PathShape(mark, self._pixels(np.reshape(mark.xy, (-1, 2))), self.style)
            case Markers():
                return self._markers(mark)
            case Boxes():
                return BoxesShape(mark, self._pixels(np.reshape(mark.edges, (-1, 2, 2))), self.style)
            case Labels():
                return self._labels(mark)
            case Rule():
                return self._rule(mark)
            case Raster():
                return RasterShape(mark, self.viewport.to_rect(mark.bounds), self.style)
        raise TypeError(f"{type(mark).__name__} has no shape")

    def _pixels(self, xy: Floats) -> Floats:
        return self.viewport.to_pixels(xy).clip(-_FARTHEST, _FARTHEST)

    def _markers(self, mark: Markers) -> Shape:
        spots = self._pixels(np.reshape(mark.xy, (-1, 2)))
        if self.held and self.held[0] in mark.keys:
            spots[mark.keys.index(self.held[0])] = self._pixels(self.held[1])
        return MarkersShape(mark, spots, self.style)

    def _labels(self, mark: Labels) -> Shape:
        style, area, placed = self.style, self.viewport.rect, []
        font, (across, down) = style.font(bold=mark.bold), _SIDES[mark.side]
        spots, gap = self._pixels(np.reshape(mark.xy, (-1, 2))).tolist(), mark.gap * style.scale
        for (x, y), text, ink in zip(spots, mark.texts, _each(mark.ink, len(spots)), strict=True):
            if not area.adjusted(-1, -1, 1, 1).contains(x, y):
                continue
            width, height = min(text_width(text, font), area.width()), font.pixelSize() * 1.15
            left = x - width / 2 + across * (gap + width / 2)
            top = y - height / 2 + down * (gap + height / 2)
            if down < 0 and top < area.top():
                # Pushed down from the edge, it would cover the mark that it names.
                top = y + gap
            left, top = min(left, area.right() - width), min(top, area.bottom() - height)
            box = QRectF(max(left, area.left()), max(top, area.top()), width, height)
            if not any(box.intersects(other) for other in self._labeled):
                self._labeled.append(box.adjusted(-3 * style.scale, 0, 3 * style.scale, 0))
                placed.append((box, text, ink))
        return LabelsShape(mark, placed, style)

    def _rule(self, mark: Rule) -> Shape:
        bounds, upright = self.viewport.bounds, mark.axis == "x"
        if self.held and self.held[0] == mark.key:
            x, y = self.held[1]
            mark = replace(mark, value=x if upright else y)
        if upright:
            ends = np.array([[mark.value, bounds.bottom], [mark.value, bounds.top]])
        else:
            ends = np.array([[bounds.left, mark.value], [bounds.right, mark.value]])
        parts: list[Mark] = [Lines(ends, mark.ink, 1.5, dashed=True)]
        band = []
        if mark.text:
            side: Side = "right" if upright else "above"
            parts.append(Labels(ends[1:], [mark.text], mark.ink, side, 4, bold=True, backed=True))
        if mark.key:
            parts.append(Markers(np.array([0.95, 0.05]) @ ends, mark.ink, "grip", 5))
            slack = 6 * self.style.scale
            area = self.viewport.to_rect(ends).adjusted(-slack, -slack, slack, slack)
            band.append(Target(area, mark.key, draggable=True))
        return RuleShape(list(map(self.place, parts)), band, mark.opacity)
