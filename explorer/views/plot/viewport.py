"""The map between a plot's units and pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.core.arrays import Floats
from explorer.model.geometry import Bounds, Window


@dataclass(frozen=True)
class Viewport:
    rect: QRectF
    bounds: Bounds

    @classmethod
    def fit(cls, rect: QRectF, bounds: Bounds, equal: bool) -> Self:
        """With `equal`, widen one axis until both have the same scale."""
        rect = QRectF(rect.x(), rect.y(), max(rect.width(), 2), max(rect.height(), 2))
        width, height = bounds.width or 1.0, bounds.height or 1.0
        if equal:
            unit = max(width / rect.width(), height / rect.height())
            width, height = unit * rect.width(), unit * rect.height()
        x, y = (width - bounds.width) / 2, (height - bounds.height) / 2
        return cls(rect, Bounds(bounds.left - x, bounds.bottom - y, bounds.right + x, bounds.top + y))

    def window(self, scale: float) -> Window:
        return Window(self.bounds, self.rect.width() / scale, self.rect.height() / scale)

    @cached_property
    def _map(self) -> tuple[Floats, Floats, Floats]:
        rect, bounds = self.rect, self.bounds
        scale = rect.width() / bounds.width, -rect.height() / bounds.height
        return np.array([bounds.left, bounds.top]), np.array(scale), np.array([rect.left(), rect.top()])

    def to_pixels(self, xy: Floats) -> Floats:
        origin, scale, corner = self._map
        return (xy - origin) * scale + corner

    def to_units(self, pixel: QPointF) -> Floats:
        rect, bounds = self.rect, self.bounds
        x = bounds.left + (pixel.x() - rect.left()) * bounds.width / rect.width()
        return np.array([x, bounds.top - (pixel.y() - rect.top()) * bounds.height / rect.height()])

    def to_rect(self, edges: Floats | Bounds) -> QRectF:
        (left, bottom), (right, top) = self.to_pixels(np.reshape(edges, (2, 2))).tolist()
        return QRectF(QPointF(left, top), QPointF(right, bottom)).normalized()
