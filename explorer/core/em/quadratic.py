"""A quicker way to the same E-step, by `expansions` for a block of points at a time.

Expanding a square loses digits for a component that is narrow beside its distance from the origin. Those are measured
directly, from a place of their own.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Bools, Floats, blocks, rows_of
from explorer.core.em.expansions import Expansion, can_screen, expansion_for
from explorer.core.em.expectation import NOTHING, SURE, Expectation, Expecter, summed_products, wholly
from explorer.core.em.mixture import FLOOR, Mixture
from explorer.core.progress import checkpoint

# The most by which an expansion may magnify rounding.
_MOST_MAGNIFIED, _MOST_SCREENED = 1e5, 1e24
_MOST_PLAIN_CELLS = 3_000
_CELLS_AT_ONCE = 49_152
_WIDE, _MOST_KEPT = 16, 20_000_000
# A share below e to this power changes no sum, and smaller numbers are slow to compute with.
_FAINTEST, _NO_SHARE = -250.0, 1e-100


def expecter_for(points: Floats) -> Expecter:
    return Quadratic(points) if points.size > _MOST_PLAIN_CELLS else Expecter(points)


class Quadratic(Expecter):
    def __init__(self, points: Floats) -> None:
        super().__init__(points)
        spread_out = np.sort(self.points[:: len(points) // min(1_000, 1 + 50_000 // points.shape[1]) + 1], axis=0)
        self._origin = spread_out[len(spread_out) // 2]
        # Those of the last kind of expansion, by their first row, and what decides them.
        self._kept_features: tuple[object, dict[int, Floats]] = None, {}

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
        direct = self._too_narrow(mixture)
        for rows, _, terms in self._log_joints(mixture, direct, self._expansion(mixture, direct)):
            terms -= terms.max(axis=0)
            scaled = np.exp(terms.clip(-30, 0, out=terms).astype(np.float32))
            np.multiply(scaled, 1 / scaled.sum(axis=0), out=shares[:, rows])
        return shares.T

    def _magnification(self, mixture: Mixture) -> Floats:
        """(k,) by how much an expansion magnifies rounding."""
        reach = np.abs(mixture.means - self._origin) + mixture.deviations
        sizes = np.abs(mixture.whiteners)
        magnified = sizes * reach if mixture.is_aligned else (sizes @ reach[:, :, None])[:, :, 0]
        return np.asarray(np.vecdot(magnified, magnified))

    def _too_narrow(self, mixture: Mixture) -> Bools:
        return self._magnification(mixture) > _MOST_MAGNIFIED * max(1, len(self._origin) / 10)

    def _blurred(self, found: Expectation) -> Bools:
        travelled = (found.shifts / self.units) ** 2
        if found.scatters.ndim == 2:
            narrowest: NDArray[Any] = found.scatters / self.units**2
        else:
            scatters, travelled = found.scatters / np.outer(self.units, self.units), travelled.sum(axis=1)[:, None]
            # Nearly always all are wide enough, which a factoring shows several times sooner than the eigenvalues.
            with suppress(np.linalg.LinAlgError):
                np.linalg.cholesky(scatters - travelled[:, None] / _MOST_MAGNIFIED * np.eye(len(self.units)))
                return np.zeros(len(scatters), dtype=bool)
            narrowest = np.linalg.eigvalsh(scatters)[:, :1]
        too_far = (travelled > _MOST_MAGNIFIED * np.maximum(narrowest, FLOOR)).any(axis=1)
        blurred: Bools = (found.counts >= NOTHING) & too_far
        return blurred

    def _expansion(self, mixture: Mixture, direct: Bools) -> Expansion | None:
        """None if every component is measured directly."""
        if direct.all():
            return None
        if direct.any():
            # For those it need only give an upper bound. Their peak is one, where a closer one would be unsafe.
            kept = ~direct | (can_screen(mixture) & (self._magnification(mixture) < _MOST_SCREENED))
            mixture = replace(mixture, whiteners=(mixture.whiteners.T * kept).T)
        return expansion_for(mixture, self._origin)

    def _log_joints(
        self, mixture: Mixture, direct: Bools, expansion: Expansion | None
    ) -> Iterator[tuple[slice, Floats, Floats]]:
        """Each block's rows, its features if there is an expansion, and its (k, rows) log joints."""
        (k, width), own = mixture.means.shape, np.flatnonzero(direct)
        is_screened = expansion is not None and can_screen(mixture)
        depth = max(k, 0 if is_screened else len(own) * width, expansion.rows if expansion else 0)
        kind, kept = self._kept_features
        if kind != (type(expansion), depth):
            kind, kept = self._kept_features = (type(expansion), depth), {}
        # Making the features can take as long as using them.
        keeps = len(self.points) * depth <= (_MOST_KEPT if mixture.is_aligned and width >= _WIDE else _CELLS_AT_ONCE)
        rounding = 1e-14 * width * self._magnification(mixture)[own, None] if len(own) else 0
        for rows in blocks(len(self.points), max(_CELLS_AT_ONCE // depth, 76 if mixture.is_aligned else 512)):
            checkpoint()
            block = self.points[rows]
            features = kept.get(rows.start)
            if features is None:
                features = expansion.features(block) if expansion else block
            if keeps:
                kept[rows.start] = features
            terms = expansion.log_joint(features) if expansion else mixture.log_joint(block)
            if is_screened and len(own):
                # Most points are so far from a narrow component that no rounding could give it a share in them.
                faintest = terms[~direct].max(axis=0) + _FAINTEST
                near = np.flatnonzero((terms[own] + 1e-2 * np.abs(terms[own]) + rounding > faintest).any(axis=0))
                if len(near):
                    terms[own[:, None], near] = mixture.log_joint(rows_of(block, near), own)
            elif expansion and len(own):
                terms[own] = mixture.log_joint(block, own)
            yield rows, features, terms

    def _sweep(self, mixture: Mixture, hard: bool, labelled: bool, direct: Bools, anchors: Floats) -> Expectation:
        k, own, expansion = len(mixture.means), np.flatnonzero(direct), self._expansion(mixture, direct)
        counts, sums, products = np.zeros(k), np.zeros(mixture.means.shape), np.zeros(mixture.whiteners.shape)
        labels = np.empty(len(self.points), dtype=np.intp) if hard or labelled else None
        classification, surplus, split = 0.0, 0.0, 0
        # Full matrices of many columns are costly enough to be summed over each component's own points alone.
        groups = list(own[:, None]) if not mixture.is_aligned and len(self.units) >= _WIDE else [own]

        for rows, features, terms in self._log_joints(mixture, direct, expansion):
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
            if expansion:
                expansion.add(shares, features)
            for some in groups:
                if len(some) and len(held := np.flatnonzero(shares[some].max(axis=0) > _NO_SHARE)):
                    points, own_shares = block, shares[some]
                    if 2 * len(held) < len(block):
                        points, own_shares = rows_of(block, held), own_shares.take(held, axis=1)
                    offsets = points.T - anchors[some, :, None]
                    weighted = offsets * own_shares[:, None, :]
                    counts[some] += own_shares.sum(axis=1)
                    sums[some] += weighted.sum(axis=2)
                    products[some] += summed_products(weighted, offsets, mixture)

        if expansion:
            for total, expanded in zip((counts, sums, products), expansion.sums(), strict=True):
                total[~direct] = expanded[~direct]
        divisors = np.maximum(counts, NOTHING)[:, None]
        shifts = sums / divisors
        products /= divisors if mixture.is_aligned else divisors[:, :, None]
        scatters = products - summed_products(shifts[:, :, None], shifts[:, :, None], mixture)
        likelihood = float(classification + surplus)
        return Expectation(likelihood, float(classification), counts, anchors, shifts, scatters, split, labels)
