"""Log densities, and the sums that the M-step needs, as matrix products of features of the points.

Both are measured from one origin for all components, which costs digits for one that is narrow and far from it.
"""

from abc import ABC, abstractmethod
from functools import cache

import numpy as np

from explorer.core.arrays import Floats, Ints, blocks
from explorer.core.em.expectation import NOTHING
from explorer.core.em.mixture import Mixture

# With more columns there are too many products of two.
_MOST_COLUMNS_FOR_PAIRS = 20
# A point with a smaller share changes none of a component's sums.
_NEGLIGIBLE = 1e-22
_LEAST_BAND = 16


class Expansion(ABC):
    """rows: how many features a block's largest array has for each point."""

    rows: int

    def __init__(self, mixture: Mixture, origin: Floats) -> None:
        self._mixture, self._origin = mixture, origin
        self._arms = mixture.means - origin + mixture.residues

    def _linear_features(self, block: Floats, spare_rows: int = 0) -> Floats:
        """1, and the offsets from the origin."""
        features = np.empty((1 + block.shape[1] + spare_rows, len(block)))
        features[0] = 1
        np.subtract(block.T, self._origin[:, None], out=features[1 : 1 + block.shape[1]])
        return features

    @abstractmethod
    def features(self, block: Floats) -> Floats: ...

    @abstractmethod
    def log_joint(self, features: Floats) -> Floats: ...

    @abstractmethod
    def add(self, shares: Floats, features: Floats) -> None: ...

    @abstractmethod
    def sums(self) -> tuple[Floats, Floats, Floats]:
        """For each component, those of the shares, of the offsets and of their products, or only their squares."""


class _Linear(Expansion):
    """A log density is linear in 1, x and the products xᵢxⱼ, and so are the sums."""

    def _begin(self, linear: Floats, quadratic: Floats) -> None:
        self._coefficients = np.hstack([self._mixture.log_joint(self._origin[None]), linear, quadratic])
        self._sums, self.rows = np.zeros(self._coefficients.shape), self._coefficients.shape[1]

    def log_joint(self, features: Floats) -> Floats:
        return np.asarray(self._coefficients @ features)

    def add(self, shares: Floats, features: Floats) -> None:
        self._sums += shares @ features.T

    def sums(self) -> tuple[Floats, Floats, Floats]:
        width = len(self._origin)
        return self._sums[:, 0], self._sums[:, 1 : 1 + width], self._sums[:, 1 + width :]


class _Squares(_Linear):
    """For components that lie along the columns."""

    def __init__(self, mixture: Mixture, origin: Floats) -> None:
        super().__init__(mixture, origin)
        precisions = mixture.whiteners**2
        self._begin(precisions * self._arms, -precisions / 2)

    def features(self, block: Floats) -> Floats:
        features = self._linear_features(block, width := block.shape[1])
        np.square(features[1 : 1 + width], out=features[1 + width :])
        return features


class _Lengths(_Linear):
    """For round components, whose one variance needs only the sum of the squares."""

    def __init__(self, mixture: Mixture, origin: Floats) -> None:
        super().__init__(mixture, origin)
        precisions = mixture.whiteners[:, :1] ** 2
        self._begin(precisions * self._arms, -precisions / 2)

    def features(self, block: Floats) -> Floats:
        features = self._linear_features(block, 1)
        np.einsum("dn,dn->n", features[1:-1], features[1:-1], out=features[-1])
        return features

    def sums(self) -> tuple[Floats, Floats, Floats]:
        """The scatter about each mean is shared out evenly among the columns."""
        counts, sums, lengths = super().sums()
        of_means = sums**2 / np.maximum(counts, NOTHING)[:, None]
        return counts, sums, of_means + (lengths - of_means.sum(axis=1, keepdims=True)) / sums.shape[1]


@cache
def _pairs_of_columns(width: int) -> tuple[Ints, ...]:
    return np.triu_indices(width)


class _Pairs(_Linear):
    def __init__(self, mixture: Mixture, origin: Floats) -> None:
        super().__init__(mixture, origin)
        self._pairs = first, second = _pairs_of_columns(len(origin))
        precisions = mixture.whiteners.swapaxes(1, 2) @ mixture.whiteners
        linear = (precisions @ self._arms[:, :, None])[:, :, 0]
        self._begin(linear, precisions[:, first, second] * np.where(first == second, -0.5, -1))

    def features(self, block: Floats) -> Floats:
        features, width = self._linear_features(block, len(self._pairs[0])), block.shape[1]
        offsets, filled = features[1 : 1 + width], 1 + width
        for axis in range(width):
            np.multiply(offsets[axis], offsets[axis:], out=features[filled : filled + width - axis])
            filled += width - axis
        return features

    def sums(self) -> tuple[Floats, Floats, Floats]:
        (counts, sums, above), (first, second) = super().sums(), self._pairs
        products = np.empty((*sums.shape, sums.shape[1]))
        products[:, first, second] = products[:, second, first] = above
        return counts, sums, products


class _Whitened(Expansion):
    """In many columns: one product whitens the points for a component, and another gives its sums."""

    def __init__(self, mixture: Mixture, origin: Floats) -> None:
        super().__init__(mixture, origin)
        (k, width), whiteners = mixture.means.shape, mixture.whiteners
        maps = np.concatenate([-whiteners @ self._arms[:, :, None], whiteners], axis=2)
        # Turned to be triangular, which keeps lengths, a band of rows needs only the first features.
        maps = np.asarray(np.linalg.qr(maps[:, :, ::-1], mode="r"))[:, :, ::-1]
        bands = blocks(width, max(_LEAST_BAND, -(-width // 8)))
        self._bands = [np.ascontiguousarray(maps[:, rows, : width + 1 - rows.start]) for rows in bands]
        self._sums, self.rows = np.zeros((k, width + 1, width + 1)), width + 1

    def features(self, block: Floats) -> Floats:
        return self._linear_features(block)

    def log_joint(self, features: Floats) -> Floats:
        squared = np.zeros((len(self._sums), features.shape[1]))
        for band in self._bands:
            k, height, used = band.shape
            whitened = (band.reshape(-1, used) @ features[:used]).reshape(k, height, -1)
            squared += np.einsum("kdn,kdn->kn", whitened, whitened)
        return np.asarray(self._mixture.log_peaks[:, None] - squared / 2)

    def add(self, shares: Floats, features: Floats) -> None:
        for sums, own in zip(self._sums, shares, strict=True):
            held = np.flatnonzero(own > _NEGLIGIBLE)
            weighted = features * np.sqrt(own) if 2 * len(held) > len(own) else features[:, held] * np.sqrt(own[held])
            sums += weighted @ weighted.T

    def sums(self) -> tuple[Floats, Floats, Floats]:
        return self._sums[:, 0, 0], self._sums[:, 0, 1:], self._sums[:, 1:, 1:]


def can_screen(mixture: Mixture) -> bool:
    """Whether its expansion keeps a few digits for a point that is far from a narrow component."""
    return mixture.is_aligned or len(mixture.units) > _MOST_COLUMNS_FOR_PAIRS


def expansion_for(mixture: Mixture, origin: Floats) -> Expansion:
    if mixture.is_aligned:
        return _Squares(mixture, origin) if mixture.model == "diagonal" else _Lengths(mixture, origin)
    return _Pairs(mixture, origin) if len(origin) <= _MOST_COLUMNS_FOR_PAIRS else _Whitened(mixture, origin)
