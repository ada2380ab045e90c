"""Up to some thousands of points as symbols: drawn one by one when few, and stamped into an image when many."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QRegion

from explorer.core.arrays import Bools, Floats, Ints
from explorer.views.pens import draw_symbol, pen
from explorer.views.plot.point_images import Pixels, blank_image, outline_width, ring_image, stamped
from explorer.views.theme import Style

_MOST_SHAPES = 400
# An image is drawn afresh if more of its points have changed.
_MOST_PATCHED = 24


@dataclass(frozen=True, eq=False)
class Symbols:
    """spots: (m, 2) in the canvas's pixels, within `rect`. pies: (m, k) shares, if they are drawn as such.

    ratio: the image's pixels to one of the canvas.
    """

    spots: Floats
    colors: Pixels
    clusters: Ints
    hollow: Bools
    ringed: Bools
    pies: Floats | None
    radius: float
    rect: QRectF
    style: Style
    ratio: float

    def draw(self, painter: QPainter) -> None:
        """As vectors."""
        self._draw_shapes(painter, self._everyone)
        self._draw_rings(painter, self.ringed)

    def image(self, before: "tuple[Symbols, QImage] | None") -> QImage:
        """before: in the same view. A drag changes few points, so its image is drawn again only around those."""
        if before is None or (spots := self._changed_spots(before[0])) is None:
            return self._afresh()
        return self._patched(before[1], spots) if len(spots) else before[1]

    @property
    def _everyone(self) -> Bools:
        return np.ones(len(self.spots), dtype=bool)

    @property
    def _is_stamped(self) -> bool:
        return len(self.spots) > _MOST_SHAPES

    @property
    def _ring_radius(self) -> float:
        return 1.4 * self.radius + 2 * self.style.scale

    @cached_property
    def _ring_pen(self) -> QPen:
        # Many dark rings would overlap into a blot that hides the points' colors.
        opacity = float(np.interp(np.count_nonzero(self.ringed), (60, 300), (0.8, 0.22)))
        return pen(self.style.theme.color("text", round(opacity, 2)), self.style.stroke(1))

    @cached_property
    def _looks(self) -> Floats:
        return np.column_stack([self.spots, self.colors, self.clusters, self.hollow, self.ringed])

    def _changed_spots(self, before: "Symbols") -> Floats | None:
        """The old and new places of the points that look different. None if too much has changed."""
        if self.pies is not None or before.pies is not None:
            return None
        if (len(self.spots), self.radius, self._ring_pen) != (len(before.spots), before.radius, before._ring_pen):
            return None
        changed = (self._looks != before._looks).any(axis=1)
        if np.count_nonzero(changed) > min(_MOST_PATCHED, len(changed) // 10):
            return None
        return np.vstack([before.spots[changed], self.spots[changed]])

    def _in_image(self, spots: Floats) -> Floats:
        return (spots - (self.rect.left(), self.rect.top())) * self.ratio

    def _afresh(self) -> QImage:
        width, height = ceil(self.rect.width() * self.ratio), ceil(self.rect.height() * self.ratio)
        if self._is_stamped:
            image = self._stamped(QRect(0, 0, width, height), self._everyone)
        else:
            image = blank_image(width, height, self.ratio)
        with QPainter(image) as painter:
            self._draw_unstamped(painter, self._everyone)
        return image

    def _patched(self, before: QImage, spots: Floats) -> QImage:
        reach = ceil((self._ring_radius + 2 * self.style.scale + 1) * self.ratio)
        region, near, (across, down) = QRegion(), ~self._everyone, self._in_image(self.spots).T
        for x, y in self._in_image(spots).round().astype(int).tolist():
            region += QRegion(x - reach, y - reach, 2 * reach, 2 * reach)
            near |= np.maximum(np.abs(across - x), np.abs(down - y)) <= 2 * reach
        image, pixels = before.copy(), region.boundingRect()
        with QPainter(image) as painter:
            painter.scale(1 / self.ratio, 1 / self.ratio)
            painter.setClipRegion(region)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            if self._is_stamped:
                painter.drawImage(pixels, self._stamped(pixels, near))
            else:
                painter.fillRect(pixels, Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.resetTransform()
            self._draw_unstamped(painter, near)
        return image

    def _stamped(self, pixels: QRect, wanted: Bools) -> QImage:
        """That part of the whole image."""
        spots = np.floor(self._in_image(self.spots[wanted])) - (pixels.x(), pixels.y())
        looks = self.colors[wanted], self.clusters[wanted], self.hollow[wanted]
        image = stamped(spots, (pixels.width(), pixels.height()), *looks, self.radius * self.ratio)
        image.setDevicePixelRatio(self.ratio)
        return image

    def _draw_unstamped(self, painter: QPainter, wanted: Bools) -> None:
        if self._is_stamped:
            self._copy_rings(painter, wanted & self.ringed)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-self.rect.topLeft())
        self._draw_shapes(painter, wanted)
        self._draw_rings(painter, wanted & self.ringed)

    def _draw_shapes(self, painter: QPainter, wanted: Bools) -> None:
        theme, radius = self.style.theme, self.radius
        painter.setPen(pen(theme.paper, 0.8 if radius > 3 else 0))
        if self.pies is not None:
            self._draw_pies(painter, self.pies, 1.35 * radius)
            return
        # In order of color, since changing the brush costs more than drawing a point.
        order, loaded = np.argsort(self.colors, kind="stable"), None
        order = order[(wanted & ~self.hollow)[order]]
        points = (array[order].tolist() for array in (self.spots, self.colors, self.clusters))
        for (x, y), color, shape in zip(*points, strict=True):
            if color != loaded:
                painter.setBrush(QColor(loaded := color))
            draw_symbol(painter, x, y, shape, radius)
        painter.setBrush(theme.color("paper"))
        outlined = (array[wanted & self.hollow].tolist() for array in (self.spots, self.colors, self.clusters))
        for (x, y), color, shape in zip(*outlined, strict=True):
            painter.setPen(pen(QColor(color), outline_width(radius)))
            draw_symbol(painter, x, y, shape, radius - outline_width(radius) / 2)

    def _draw_pies(self, painter: QPainter, shares: Floats, radius: float) -> None:
        # Qt counts angles in sixteenths of a degree.
        edges = (1440 - 5760 * np.cumsum(np.pad(shares, ((0, 0), (1, 0))), axis=1)).round().astype(int)
        for (x, y), angles in zip(self.spots.tolist(), edges.tolist(), strict=True):
            box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
            painter.setPen(Qt.PenStyle.NoPen)
            if angles[0] - angles[-1] < 5750:
                painter.setBrush(self.style.theme.color(-1))
                painter.drawEllipse(box)
            for cluster, (start, end) in enumerate(pairwise(angles)):
                if end != start:
                    painter.setBrush(self.style.theme.color(cluster))
                    painter.drawPie(box, start, end - start)

    def _draw_rings(self, painter: QPainter, ringed: Bools) -> None:
        radius = self._ring_radius
        painter.setPen(self._ring_pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in self.spots[ringed].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _copy_rings(self, painter: QPainter, ringed: Bools) -> None:
        if ringed.any():
            ring = ring_image(self._ring_radius, self._ring_pen, self.ratio)
            corners = np.floor(self._in_image(self.spots[ringed])) - ring.width() // 2
            for x, y in (corners / self.ratio).tolist():
                painter.drawImage(QPointF(x, y), ring)
