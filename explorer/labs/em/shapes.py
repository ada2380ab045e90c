"""A mixture as the plot shows it: ellipses or bell curves, their handles, and the density."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.em.mixture import Mixture
from explorer.labs.shared.centers.pictures import MANY, histogram, relief
from explorer.labs.shared.plots import data_bounds
from explorer.model.dataset import Dataset
from explorer.model.geometry import Window, ellipse
from explorer.model.marks import Adaptive, Labels, Mark, Markers, Path

_BELL = np.linspace(-5, 5, 121)
# Anything taller is far off the top of the plot.
_TALLEST = 50
_MOST_UNCROWDED = 4_000


@dataclass(frozen=True, eq=False)
class Marginal:
    """The mixture's marginal on the plot. In `units`, both axes of the plot look equally long.

    means: (k, 2). axes: (k, 2, 2) whose columns are the half-axes of each 1σ ellipse; on a line the second is 0.
    """

    data: Dataset
    mixture: Mixture
    means: Floats
    axes: Floats
    units: Floats

    @classmethod
    def of(cls, data: Dataset, mixture: Mixture) -> Self:
        projection, bounds = data.projection, data_bounds(data)
        units = np.array([bounds.width, bounds.height]) if projection.stretched else np.ones(2)
        roots = mixture.roots_along(projection.basis)
        if projection.is_line or not (roots[:, 0] * roots[:, 1]).any():
            axes = np.linalg.norm(roots, axis=2)[:, None, :] * np.eye(2)
        else:
            turns, lengths, _ = np.linalg.svd(roots / units[:, None], full_matrices=False)
            # Signs are arbitrary. Fixing them keeps a handle on its side of the ellipse.
            turns = turns * np.where(turns.sum(axis=1, keepdims=True) < 0, -1, 1)
            axes = units[:, None] * turns * lengths[:, None, :]
        return cls(data, mixture, projection.to_plane(mixture.means), axes, units)

    @property
    def crowded(self) -> bool:
        """The points are so many that a line of their own color would be lost among them."""
        return len(self.data) > _MOST_UNCROWDED and not self.data.projection.is_line

    def _heights(self) -> Floats:
        """(k,) how tall each weighted bell curve stands over the histogram."""
        heights: Floats = histogram(self.data).scale * self.mixture.weights / self.axes[:, 0, 0] / np.sqrt(2 * np.pi)
        return heights

    def outline(self, index: int, sigmas: float) -> Floats:
        """A component's ellipse, or on a line its bell curve."""
        mean, axes = self.means[index], self.axes[index]
        if self.data.projection.is_line:
            heights = np.minimum(self._heights()[index] * np.exp(-(_BELL**2) / 2), _TALLEST)
            return np.column_stack([mean[0] + axes[0, 0] * _BELL, heights])
        return ellipse(mean, sigmas * self._upright[index], 72 if len(self.means) <= MANY else 32)

    @cached_property
    def _upright(self) -> Floats:
        """The symmetric roots, which trace every ellipse from the same side, so that it glides without turning."""
        turns, lengths, _ = np.linalg.svd(self.axes / self.units[:, None])
        roots: Floats = self.units[:, None] * (turns * lengths[:, None, :]) @ turns.swapaxes(1, 2)
        return roots

    def outlines(self, ids: Ints, lit: int | None = None) -> list[Mark]:
        """With `lit`, that component stands out from the others."""
        marks: list[Mark] = []
        width, outer_fill = (2, 0.05) if len(ids) <= MANY else (1, 0)
        for index, center_id in enumerate(ids.tolist()):
            opacity = 1 if lit in (None, index) else 0.3
            if self.crowded:
                rings = np.vstack([self.outline(index, 1), [[np.nan, np.nan]], self.outline(index, 2)])
                marks.append(Path(rings, "text", 1.3, name=f"rings {center_id}", opacity=0.85 * opacity))
                continue
            if not self.data.projection.is_line:
                outer = self.outline(index, 2)
                marks.append(Path(outer, center_id, 1, outer_fill, name=f"2σ {center_id}", opacity=0.8 * opacity))
            inner, own_width = self.outline(index, 1), 3 if lit == index else width
            marks.append(Path(inner, center_id, own_width, 0.12, name=f"1σ {center_id}", opacity=opacity))
        return marks

    def grips(self, index: int, center_id: int, description: str) -> Markers:
        """On the outer ellipse, clear of the mean's marker; and on the inner one too where that may be out of view."""
        mean, axes = self.means[index], self.axes[index].T
        if self.data.projection.is_line:
            keys = [("axis", center_id, 0, 1)]
            spots = mean + np.array([[axes[0, 0], min(self._heights()[index] * np.exp(-0.5), 1)]])
        else:
            low, high = np.reshape(data_bounds(self.data), (2, 2))
            outside = ((mean + 2 * axes < low) | (mean + 2 * axes > high)).any(axis=1)
            keys = [
                ("axis", center_id, axis, sigmas)
                for sigmas in (2, 1)
                for axis in (0, 1)
                if sigmas == 2 or outside[axis]
            ]
            spots = np.array([mean + sigmas * axes[axis] for _, _, axis, sigmas in keys])
        tips = [f"{description} Drag to reshape it."] * len(spots)
        return Markers(spots, center_id, "grip", 4.5, tips=tips, keys=keys, draggable=True, name=f"grips {center_id}")

    def warnings(self) -> Labels:
        floored = self.mixture.floored
        return Labels(self.means[floored], ["collapsed"] * floored.sum(), "bad", "above", 18, bold=True, backed=True)

    def density(self) -> Adaptive:
        return Adaptive(self._curve if self.data.projection.is_line else self._relief)

    def _curve(self, window: Window) -> list[Mark]:
        xs = np.linspace(window.bounds.left, window.bounds.right, 400)
        sigmas = (xs[:, None] - self.means[:, 0]) / self.axes[:, 0, 0]
        heights = np.minimum(np.exp(-(sigmas**2) / 2) @ self._heights(), _TALLEST)
        return [Path(np.column_stack([xs, heights]), "text", 1.6, dashed=True, name="density")]

    def _relief(self, window: Window) -> list[Mark]:
        spacing = np.sqrt(window.width * window.height / min(12_000, 300_000 / len(self.means)))
        grid, cell = window.grid(spacing), spacing * window.pixel
        density = np.zeros(grid.shape[:2])
        for weight, mean, axes in zip(self.mixture.weights, self.means, self.axes, strict=True):
            # In cells, and never narrower than one, or a collapsed component would slip between them.
            turns, lengths, _ = np.linalg.svd(axes / cell[:, None])
            lengths = np.maximum(lengths, 0.7)
            across, along = np.moveaxis((grid - mean) @ (turns / lengths / cell[:, None]), 2, 0)
            density += weight / lengths.prod() * np.exp(-np.minimum(across**2 + along**2, 200) / 2)
        top = np.quantile(density, 0.999)
        return relief(np.sqrt(density / top).clip(0, 1), window, "muted", 7) if top > 1e-30 else []

    def reshaped(self, index: int, axis: int, sigmas: int, at: Floats, least: float) -> Floats:
        """(k, d, d) the covariances once the handle at `sigmas` on one axis is dragged to `at`.

        least: the shortest that a half-axis may become, in the plot's own units.
        """
        mixture, basis = self.mixture, self.data.projection.basis
        covariances, width = mixture.covariances, len(basis)
        old = self.axes[index] / self.units[:, None]
        arm = (at - self.means[index]) / self.units / sigmas
        if self.data.projection.is_line:
            shape = np.array([[max(abs(at[0] - self.means[index, 0]), least) ** 2]])
        elif mixture.model in ("fixed", "spherical"):
            shape = max(float(np.linalg.norm(arm * self.units)), least) ** 2 * np.eye(width)
        else:
            lengths = np.linalg.norm(old, axis=0)
            if mixture.model == "diagonal" or not arm.any():
                arm = old[:, axis] / lengths[axis] * max(abs(arm @ old[:, axis]) / lengths[axis], 1e-3 * lengths[axis])
            direction = arm / np.linalg.norm(arm)
            new = np.empty((2, 2))
            new[:, axis] = direction * max(np.linalg.norm(arm), least / self.units.max())
            new[:, 1 - axis] = lengths[1 - axis] * np.array([-direction[1], direction[0]])
            # Change the root only within the plot's plane, so that hidden columns keep their spread.
            root = mixture.roots[index]
            seen = np.linalg.pinv(old) @ (basis.T @ root / self.units[:, None])
            root = root + basis @ (self.units[:, None] * (new - old)) @ seen
            shape = root @ root.T
        covariances[slice(None) if mixture.model in ("fixed", "tied") else index] = shape
        return covariances
