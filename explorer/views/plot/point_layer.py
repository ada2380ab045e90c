"""The data points: as shapes when few, and as an image when many."""

from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from explorer.core.arrays import Bools, Floats, Ints
from explorer.model.marks import MOST_SYMBOLS, Points
from explorer.views.pens import draw_symbol, pen
from explorer.views.plot.point_images import Owners, Pixels, blank_image, outline_width, packed, stamped
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import Style

_MOST_PIES = 60
_MOST_SHAPES = 400
_MOST_RINGS = 1_500
# In pixels: the side of the square that each point has to itself, and the radius that suits it.
_ROOMS, _RADII = (3, 8, 22, 45, 110, 200), (1, 1.6, 2.9, 4.3, 6.5, 8)
# An image is drawn afresh if more of its points have changed.
_MOST_PATCHED = 24


class _Drawing(NamedTuple):
    """An image, and what decided it. looks: a row for each point, which begins with its x and y."""

    image: QImage
    looks: Floats
    common: tuple[float, float]


class PointLayer:
    """One Points mark in one view. It is drawn once, so that an animation costs the same for any number of points."""

    def __init__(self, mark: Points, viewport: Viewport, style: Style, ratio: float, like: "PointLayer | None") -> None:
        self.mark, self.viewport, self.style, self.ratio = mark, viewport, style, ratio
        self._owners: Owners | None = None
        self.rows: Ints
        self._like = like._drawing if like and like.suits(viewport, style, ratio) else None
        self._drawing: _Drawing | None = None
        xy, bounds = mark.xy, viewport.bounds
        if like and like.mark.xy is xy and like.suits(viewport, style, ratio):
            self._owners, self.rows = like._owners, like.rows
            return
        if len(xy) > MOST_SYMBOLS:
            owners = Owners(xy, viewport, round(2 * ratio * style.scale) / ratio)
            if owners.in_view > MOST_SYMBOLS:
                self._owners, self.rows = owners, owners.rows
                return
        x, y = xy.T
        self.rows = np.flatnonzero((bounds.left <= x) & (x <= bounds.right) & (bounds.bottom <= y) & (y <= bounds.top))

    def suits(self, viewport: Viewport, style: Style, ratio: float) -> bool:
        return (self.viewport, self.style, self.ratio) == (viewport, style, ratio)

    @cached_property
    def radius(self) -> float:
        rect, scale = self.viewport.rect, self.style.scale
        room = np.sqrt(rect.width() * rect.height() / max(len(self.rows), 1)) / scale
        radius = float(np.interp(room, _ROOMS, _RADII)) * (1 if self.style.scrolls else 1.15)
        return round(4 * scale * radius) / 4

    @cached_property
    def spots(self) -> Floats:
        return self.viewport.to_pixels(self.mark.xy[self.rows])

    @cached_property
    def _paint(self) -> Ints | Floats:
        paint = self.mark.paint
        return paint(self.rows) if paint and len(self.rows) else np.full(len(self.rows), -1)

    @cached_property
    def _clusters(self) -> Ints:
        paint = self._paint
        return paint.astype(np.intp) if paint.ndim == 1 else paint.argmax(axis=1)

    @cached_property
    def _colors(self) -> Pixels:
        theme, paint = self.style.theme, self._paint
        if self.mark.recolor:
            colors = np.array([theme.color(ink).rgba() for ink in self.mark.inks], np.uint32)
            return colors[self.mark.recolor(self.rows)]
        if paint.ndim == 1:
            return packed(theme.palette)[theme.slots(self._clusters)]
        # Whatever share belongs to no cluster is gray.
        tints = theme.palette[theme.slots(np.arange(paint.shape[1]))] - theme.palette[-1]
        return packed((paint.astype(np.float32) @ tints + theme.palette[-1]).clip(0, 255))

    @cached_property
    def _hollow(self) -> Bools:
        hollow = self.mark.hollow
        return hollow(self.rows) if hollow else np.zeros(len(self.rows), dtype=bool)

    @cached_property
    def _ringed(self) -> Bools:
        ringed = self.mark.ringed(self.rows) if self.mark.ringed and len(self.rows) else ~self._everyone
        return ringed if np.count_nonzero(ringed) <= _MOST_RINGS else ~self._everyone

    @cached_property
    def _ring_opacity(self) -> float:
        """Many dark rings would overlap into a blot that hides the points' colors."""
        return round(float(np.interp(np.count_nonzero(self._ringed), (60, 300), (0.8, 0.22))), 2)

    @property
    def _ring_radius(self) -> float:
        return 1.4 * self.radius + 2 * self.style.scale

    @property
    def _everyone(self) -> Bools:
        return np.ones(len(self.rows), dtype=bool)

    @property
    def _has_pies(self) -> bool:
        return self._paint.ndim == 2 and len(self.rows) <= _MOST_PIES and not self.mark.recolor

    def row_near(self, pixel: QPointF) -> int | None:
        if not len(self.rows):
            return None
        gaps = (self.spots[:, 0] - pixel.x()) ** 2 + (self.spots[:, 1] - pixel.y()) ** 2
        nearest = len(gaps) - 1 - int(gaps[::-1].argmin())
        return int(self.rows[nearest]) if gaps[nearest] <= (self.radius + 5 * self.style.scale) ** 2 else None

    def paint(self, painter: QPainter, before: "PointLayer | None" = None, progress: float = 1.0) -> None:
        """Part of the way from the layer `before`, if there is one."""
        if self.style.vector and not self._owners:
            self._draw_shapes(painter, self._everyone)
            self._draw_rings(painter, self._everyone)
            return
        image = self._image
        if before and progress < 1 and before._image.size() == image.size():
            image = before._image.copy()
            with QPainter(image) as mixer:
                # With an opacity, this mode takes that share of the new pixel and the rest of the old.
                mixer.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                mixer.setOpacity(progress)
                mixer.drawImage(0, 0, self._image)
        pixel = self._owners.cell if self._owners else 1 / self.ratio
        corner = self.viewport.rect.topLeft()
        painter.drawImage(QRectF(corner.x(), corner.y(), image.width() * pixel, image.height() * pixel), image)

    @cached_property
    def _image(self) -> QImage:
        if self._owners:
            return self._owners.image(self._colors, self._hollow)
        looks = np.column_stack([self.spots, self._colors, self._clusters, self._hollow, self._ringed])
        common, like, self._like = (self.radius, self._ring_opacity), self._like, None
        changed = None
        if like and like.common == common and like.looks.shape == looks.shape and not self._has_pies:
            changed = (looks != like.looks).any(axis=1)
        if like and changed is not None and np.count_nonzero(changed) <= min(_MOST_PATCHED, len(looks) // 10):
            image = self._patched(like.image, np.vstack([like.looks[changed, :2], self.spots[changed]]))
        else:
            image = self._afresh()
        self._drawing = None if self._has_pies else _Drawing(image, looks, common)
        return image

    def _afresh(self) -> QImage:
        rect, ratio = self.viewport.rect, self.ratio
        pixels = QRect(0, 0, ceil(rect.width() * ratio), ceil(rect.height() * ratio))
        is_few = len(self.rows) <= _MOST_SHAPES
        image = blank_image(pixels.width(), pixels.height(), ratio) if is_few else self._stamped(pixels, self._everyone)
        with QPainter(image) as painter:
            self._draw_over(painter, self._everyone)
        return image

    def _patched(self, before: QImage, spots: Floats) -> QImage:
        """A drag changes few points, so the image is drawn again only around their old and new places."""
        if not len(spots):
            return before
        ratio, corner = self.ratio, self.viewport.rect.topLeft()
        reach = ceil((self._ring_radius + 2 * self.style.scale + 1) * ratio)
        region, image = QRegion(), before.copy()
        for x, y in ((spots - (corner.x(), corner.y())) * ratio - reach).round().astype(int).tolist():
            region += QRegion(x, y, 2 * reach, 2 * reach)
        near = np.zeros(len(self.rows), dtype=bool)
        for x, y in spots.tolist():
            near |= np.maximum(np.abs(self.spots[:, 0] - x), np.abs(self.spots[:, 1] - y)) <= 2 * reach / ratio
        with QPainter(image) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            painter.setClipRegion(region)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            pixels = region.boundingRect()
            if len(self.rows) <= _MOST_SHAPES:
                painter.fillRect(pixels, Qt.GlobalColor.transparent)
            else:
                painter.drawImage(pixels, self._stamped(pixels, near))
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.resetTransform()
            self._draw_over(painter, near)
        return image

    def _stamped(self, pixels: QRect, wanted: Bools) -> QImage:
        """That part of the whole image."""
        rect, ratio = self.viewport.rect, self.ratio
        spots = np.floor((self.spots[wanted] - (rect.left(), rect.top())) * ratio) - (pixels.x(), pixels.y())
        looks = self._colors[wanted], self._clusters[wanted], self._hollow[wanted]
        image = stamped(spots, (pixels.width(), pixels.height()), *looks, self.radius * ratio)
        image.setDevicePixelRatio(ratio)
        return image

    def _draw_over(self, painter: QPainter, wanted: Bools) -> None:
        """All that is not stamped."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-self.viewport.rect.topLeft())
        if len(self.rows) <= _MOST_SHAPES:
            self._draw_shapes(painter, wanted)
        self._draw_rings(painter, wanted)

    def _draw_shapes(self, painter: QPainter, wanted: Bools) -> None:
        theme, radius = self.style.theme, self.radius
        painter.setPen(pen(theme.paper, 0.8 if radius > 3 else 0))
        if self._has_pies:
            self._draw_pies(painter, 1.35 * radius)
            return
        # In order of color, since changing the brush costs more than drawing a point.
        order, loaded = np.argsort(self._colors, kind="stable"), None
        order = order[(wanted & ~self._hollow)[order]]
        points = (array[order].tolist() for array in (self.spots, self._colors, self._clusters))
        for (x, y), color, shape in zip(*points, strict=True):
            if color != loaded:
                painter.setBrush(QColor(loaded := color))
            draw_symbol(painter, x, y, shape, radius)
        painter.setBrush(theme.color("paper"))
        outlined = (array[wanted & self._hollow].tolist() for array in (self.spots, self._colors, self._clusters))
        for (x, y), color, shape in zip(*outlined, strict=True):
            painter.setPen(pen(QColor(color), outline_width(radius)))
            draw_symbol(painter, x, y, shape, radius - outline_width(radius) / 2)

    def _draw_pies(self, painter: QPainter, radius: float) -> None:
        # Qt counts angles in sixteenths of a degree.
        edges = (1440 - 5760 * np.cumsum(np.pad(self._paint, ((0, 0), (1, 0))), axis=1)).round().astype(int)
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

    def _draw_rings(self, painter: QPainter, wanted: Bools) -> None:
        radius = self._ring_radius
        painter.setPen(pen(self.style.theme.color("text", self._ring_opacity), self.style.stroke(1)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for x, y in self.spots[wanted & self._ringed].tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)
