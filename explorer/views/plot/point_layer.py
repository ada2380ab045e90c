"""The data points in view, and their colors: as symbols, or as a grid of cells when they are very many."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from explorer.core.arrays import Bools, Floats, Ints
from explorer.model.marks import MOST_SYMBOLS, Points
from explorer.views.plot.point_images import Owners, Pixels, packed
from explorer.views.plot.symbols import Symbols
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import Style

_MOST_PIES = 60
_MOST_RINGS = 1_500
# In pixels: the side of the square that each point has to itself, and the radius that suits it.
_ROOMS, _RADII = (3, 8, 22, 45, 110, 200), (1, 1.6, 2.9, 4.3, 6.5, 8)


class PointLayer:
    """One Points mark in one view. It is drawn once, so that an animation costs the same for any number of points."""

    def __init__(self, mark: Points, viewport: Viewport, style: Style, ratio: float, like: "PointLayer | None") -> None:
        self.mark, self.viewport, self.style, self.ratio = mark, viewport, style, ratio
        self._owners: Owners | None = None
        self.rows: Ints
        self._drawn_before = like._drawn if like and like.suits(viewport, style, ratio) else None
        self._drawn: tuple[Symbols, QImage] | None = None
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

    def _symbols(self) -> Symbols:
        mark, count = self.mark, len(self.rows)
        ringed = mark.ringed(self.rows) if mark.ringed and count else np.zeros(count, dtype=bool)
        ringed = ringed & (np.count_nonzero(ringed) <= _MOST_RINGS)
        has_pies = self._paint.ndim == 2 and count <= _MOST_PIES and not mark.recolor
        pies = np.asarray(self._paint, dtype=float) if has_pies else None
        looks = self._colors, self._clusters, self._hollow, ringed, pies, self.radius
        return Symbols(self.spots, *looks, self.viewport.rect, self.style, self.ratio)

    def row_near(self, pixel: QPointF) -> int | None:
        if not len(self.rows):
            return None
        gaps = (self.spots[:, 0] - pixel.x()) ** 2 + (self.spots[:, 1] - pixel.y()) ** 2
        nearest = len(gaps) - 1 - int(gaps[::-1].argmin())
        return int(self.rows[nearest]) if gaps[nearest] <= (self.radius + 5 * self.style.scale) ** 2 else None

    def paint(self, painter: QPainter, before: "PointLayer | None" = None, progress: float = 1.0) -> None:
        """Part of the way from the layer `before`, if there is one."""
        if self.style.vector and not self._owners:
            self._symbols().draw(painter)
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
        symbols = self._symbols()
        self._drawn, self._drawn_before = (symbols, symbols.image(self._drawn_before)), None
        return self._drawn[1]
