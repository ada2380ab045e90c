"""A quicker way to the same E-step. A log density is linear in 1, x and the products xᵢxⱼ, and so are the sums that
the M-step needs, so each takes one matrix product for a block of points.

Expanding a square loses digits for a component that is narrow beside its distance from the origin. Those are measured
directly, from a place of their own.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.em.expectation import NOTHING, SURE, Expectation, Expecter, wholly
from explorer.core.em.mixture import FLOOR, Mixture
from explorer.core.nearest import row_blocks
from explorer.core.progress import checkpoint

# The most by which an expansion may magnify rounding.
_MOST_MAGNIFIED = 1e5
# With more columns there are too many products.
_MOST_COLUMNS = 24
_MOST_PLAIN_CELLS = 3_000
# A share below e to this power changes no sum, and smaller numbers are slow to compute with.
_FAINTEST = -250.0


def expecter_for(points: Floats) -> Expecter:
    return Quadratic(points) if points.size > _MOST_PLAIN_CELLS else Expecter(points)


class Quadratic(Expecter):
    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        spread_out = np.sort(self.points[:: len(points) // 1_000 + 1], axis=0)
        self._origin = spread_out[len(spread_out) // 2]

    @cached_property
    def _pairs(self) -> tuple[Ints, ...]:
        return np.triu_indices(self.points.shape[1])

    def __call__(self, mixture: Mixture, hard: bool, labelled: bool) -> Expectation:
        direct = self._too_narrow(mixture)
        anchors = np.where(direct[:, None], mixture.means, self._origin)
        found = self._sweep(mixture, hard, labelled, direct, anchors)
        # A component can shrink or leap in one step, which shows only afterward.
        if (blurred := self._blurred(found)).any():
            direct |= blurred
            found = self._sweep(mixture, hard, labelled, direct, np.where(direct[:, None], found.means, anchors))
        return found

    def rough_shares(self, mixture: Mixture) -> NDArray[np.float32]:
        """(n, k) responsibilities in single precision, which is plenty for a color."""
        shares = np.empty((len(mixture.means), len(self.points)), dtype=np.float32)
        for rows, _, terms in self._log_joints(mixture, self._too_narrow(mixture)):
            terms -= terms.max(axis=0)
            scaled = np.exp(terms.clip(-30, 0, out=terms).astype(np.float32))
            np.multiply(scaled, 1 / scaled.sum(axis=0), out=shares[:, rows])
        return shares.T

    def _too_narrow(self, mixture: Mixture) -> Bools:
        reach = np.abs(mixture.means - self._origin) + np.linalg.norm(mixture.roots, axis=2)
        magnified = ((np.abs(mixture.whiteners) @ reach[:, :, None]) ** 2).sum(axis=(1, 2))
        narrow: Bools = (magnified > _MOST_MAGNIFIED) | (self.points.shape[1] > _MOST_COLUMNS)
        return narrow

    def _blurred(self, found: Expectation) -> Bools:
        narrowest = np.linalg.eigvalsh(found.scatters / np.outer(self.units, self.units))[:, 0]
        travelled = ((found.shifts / self.units) ** 2).sum(axis=1)
        blurred: Bools = (found.counts >= NOTHING) & (travelled > _MOST_MAGNIFIED * np.maximum(narrowest, FLOOR))
        return blurred

    def _coefficients(self, mixture: Mixture) -> Floats:
        """(k, features) each log joint in terms of 1, x and the products."""
        first, second = self._pairs
        precisions = mixture.whiteners.swapaxes(1, 2) @ mixture.whiteners
        linear = (precisions @ (mixture.means - self._origin + mixture.residues)[:, :, None])[:, :, 0]
        squares = precisions[:, first, second] * np.where(first == second, -0.5, -1)
        return np.hstack([mixture.log_joint(self._origin[None]), linear, squares])

    def _features(self, block: Floats) -> Floats:
        width = block.shape[1]
        features = np.empty((1 + width + len(self._pairs[0]), len(block)))
        features[0] = 1
        offsets, filled = np.subtract(block.T, self._origin[:, None], out=features[1 : 1 + width]), 1 + width
        for axis in range(width):
            np.multiply(offsets[axis], offsets[axis:], out=features[filled : filled + width - axis])
            filled += width - axis
        return features

    def _log_joints(self, mixture: Mixture, direct: Bools) -> Iterator[tuple[slice, Floats, Floats]]:
        """Each block's rows, its features, and its (k, rows) log joints. With every component direct, no features."""
        (k, width), own, expands = mixture.means.shape, np.flatnonzero(direct), not direct.all()
        coefficients = self._coefficients(mixture) * ~direct[:, None] if expands else np.zeros((k, 0))
        for rows in row_blocks(len(self.points), max(k, len(own) * width, coefficients.shape[1])):
            checkpoint()
            block = self.points[rows]
            features = self._features(block) if expands else np.zeros((0, len(block)))
            terms = coefficients @ features
            if len(own):
                terms[own] = mixture.log_joint(block, own)
            yield rows, features, terms

    def _sweep(self, mixture: Mixture, hard: bool, labelled: bool, direct: Bools, anchors: Floats) -> Expectation:
        (k, width), own, expands = mixture.means.shape, np.flatnonzero(direct), not direct.all()
        expanded = np.zeros((k, (1 + width + len(self._pairs[0])) * expands))
        counts, sums, products = np.zeros(k), np.zeros((k, width)), np.zeros((k, width, width))
        labels = np.empty(len(self.points), dtype=np.intp) if hard or labelled else None
        classification, surplus, split = 0.0, 0.0, 0

        for rows, features, terms in self._log_joints(mixture, direct):
            block = self.points[rows]
            if labels is not None:
                labels[rows] = mixture.winners(block, terms)
            top = terms.max(axis=0)
            terms -= top
            totals = np.exp(terms.clip(_FAINTEST, 0, out=terms), out=terms).sum(axis=0)
            classification += top.sum()
            surplus += np.log(totals).sum()
            split += int(np.count_nonzero(totals > 1 / SURE))
            shares = wholly(labels[rows], k) if hard and labels is not None else np.multiply(terms, 1 / totals, terms)
            expanded += shares @ features.T
            if len(own):
                offsets = block.T - anchors[own, :, None]
                weighted = offsets * shares[own, None, :]
                counts[own] += shares[own].sum(axis=1)
                sums[own] += weighted.sum(axis=2)
                products[own] += weighted @ offsets.swapaxes(1, 2)

        if expands:
            expanded[own] = 0
            counts += expanded[:, 0]
            sums += expanded[:, 1 : 1 + width]
            first, second = self._pairs
            products[:, first, second] += expanded[:, 1 + width :]
            products[:, second, first] = products[:, first, second]
        held = np.maximum(counts, NOTHING)[:, None]
        shifts = sums / held
        scatters = products / held[:, :, None] - shifts[:, :, None] * shifts[:, None, :]
        likelihood = float(classification + surplus)
        return Expectation(likelihood, float(classification), counts, anchors, shifts, scatters, split, labels)
