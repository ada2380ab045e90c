"""How d-dimensional points appear on the flat plot."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.layout import principal_axes
from explorer.model.words import percent

# Past this ratio of ranges, equal scales would leave only a sliver of points.
_SLIVER = 5.0


def _is_sliver(plane: Floats) -> bool:
    short, long = sorted(float(np.ptp(axis)) if len(axis) else 0.0 for axis in plane.T)
    # An axis of nothing but rounding is a straight line of points, which stretching would only blur.
    return 1e-12 * long < _SLIVER * short < long


@dataclass(frozen=True, eq=False)
class Projection:
    """plane = (points - origin) @ basis, with basis (d, 2) orthonormal; its second column is zero on a line.

    anchor: (d,) supplies the hidden coordinates of anything placed by hand.
    stretched: the two axes do not share a scale.
    """

    origin: Floats
    basis: Floats
    anchor: Floats
    titles: tuple[str, str]
    note: str = ""
    stretched: bool = False

    @classmethod
    def fit(cls, points: Floats, names: tuple[str, ...], axes: tuple[str, str] | None) -> Self:
        """Show the pair `axes`; without one, the only columns there are, or the first two principal components."""
        width = points.shape[1]
        mean = points.mean(axis=0) if len(points) else np.zeros(width)
        if width > 2 and axes is None:
            basis, share = principal_axes(points)
            note = f"First two principal components of {width} columns: {percent(share, 2)} of the variance"
            return cls(
                mean,
                basis,
                mean,
                ("principal component 1", "principal component 2"),
                note,
                _is_sliver((points - mean) @ basis),
            )
        if width == 1:
            return cls(np.zeros(1), np.array([[1.0, 0.0]]), mean, (names[0], ""))
        axes = axes or (names[0], names[1])
        shown = [names.index(name) for name in axes]
        note = f"2 of the {width} clustered columns" if width > 2 else ""
        return cls(np.zeros(width), np.eye(width)[:, shown], mean, axes, note, _is_sliver(points[:, shown]))

    @property
    def is_line(self) -> bool:
        return len(self.basis) == 1

    @property
    def _is_identity(self) -> bool:
        return self.basis.shape == (2, 2) and bool(self.basis[0, 0] == 1)

    def to_plane(self, points: Floats) -> Floats:
        return points if self._is_identity else (points - self.origin) @ self.basis

    def lift(self, plane: Floats, like: Floats | None = None) -> Floats:
        """Points that appear at `plane` and share their hidden coordinates with `like`."""
        if self._is_identity:
            return np.array(plane, dtype=float)
        relative = (self.anchor if like is None else like) - self.origin
        lifted: Floats = relative - relative @ self.basis @ self.basis.T + plane @ self.basis.T + self.origin
        return lifted
