"""Rectangles in a plot's own units."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from explorer.core.arrays import Floats


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, xy: Floats, margin: float = 0.07) -> Self:
        """Room for (n, 2) points. It always has an area, so that one point or none can be drawn."""
        if not len(xy):
            return cls(0.0, 0.0, 12.0, 10.0)
        low, high = (np.array([extreme(xy[:, 0]), extreme(xy[:, 1])]) for extreme in (np.min, np.max))
        span = high - low
        pad = np.where(span > 0, margin * span, np.maximum(0.2 * span.max() or 1.0, 1e-9 * np.abs(high)))
        return cls(*(low - pad).tolist(), *(high + pad).tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def can_be_drawn(self) -> bool:
        """If it were any smaller, neighboring pixels would round to the same number."""
        left, bottom, right, top = self
        sides = (self.width, max(abs(left), abs(right))), (self.height, max(abs(bottom), abs(top)))
        return all(max(1e-11 * farthest, 1e-150) < length < 1e150 for length, farthest in sides)

    def joined(self, other: Self) -> Self:
        """The least that holds both."""
        return type(self)(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def holds(self, other: Self) -> bool:
        return self.joined(other) == self

    def corners(self) -> Floats:
        left, bottom, right, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


@dataclass(frozen=True)
class Window:
    """The part of a plot that is in view, and its size in pixels at the normal scale of text and marks."""

    bounds: Bounds
    width: float
    height: float

    @property
    def pixel(self) -> Floats:
        """(2,) the width and height of one pixel in the plot's units."""
        return np.array([self.bounds.width / self.width, self.bounds.height / self.height])

    def grid(self, spacing: float) -> Floats:
        """(rows, columns, 2) centers of cells about `spacing` pixels wide, bottom row first, as a Raster wants."""
        columns, rows = (max(2, round(size / spacing)) for size in (self.width, self.height))
        x = self.bounds.left + (np.arange(columns) + 0.5) * self.bounds.width / columns
        y = self.bounds.bottom + (np.arange(rows) + 0.5) * self.bounds.height / rows
        return np.stack(np.meshgrid(x, y), axis=-1)


def ellipse(center: Floats, axes: Floats, corners: int = 72) -> Floats:
    """The outline of the unit circle's image under the (2, 2) matrix `axes`."""
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    outline: Floats = center + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes.T
    return outline
