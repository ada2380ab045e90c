"""The condensed tree's branches. Each is as wide as its points, over λ = 1/ε, so its area is its stability."""

from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Floats, evenly_spaced
from explorer.core.dbscan.condensed import CondensedTree

_MOST_BRANCHES = 120
_MOST_STAIRS = 60


class Outline(NamedTuple):
    """middle, parent_middle: across, in points. corners: (m, 2) points across and λ."""

    branch: int
    middle: float
    parent_middle: float
    corners: Floats

    @property
    def bottom(self) -> float:
        return float(self.corners[0, 1])

    @property
    def top(self) -> float:
        return float(self.corners[:, 1].max())


def _corners(condensed: CondensedTree, branch: int, middle: float) -> Floats:
    reaches, sizes = (each[::-1] for each in condensed.growth(branch))
    stairs = evenly_spaced(len(sizes), _MOST_STAIRS)
    heights = np.append(1 / condensed.top[branch], 1 / reaches[stairs]).repeat(2)[1:-1]
    half = sizes[stairs].repeat(2) / 2
    side = np.column_stack([half, heights])
    corners: Floats = np.vstack([side, side[::-1] * (-1, 1), side[:1]]) + np.array([middle, 0])
    return corners


def outlines_of(condensed: CondensedTree) -> list[Outline]:
    """Of the largest branches, each after its parent."""
    shown = sorted((-condensed.size).argsort(kind="stable")[:_MOST_BRANCHES].tolist())
    parts = {branch: [part for part in condensed.children(branch) if part in shown] for branch in shown}
    gap = float(condensed.size[0]) / max(8, len(shown))
    room: dict[int, float] = {}
    for branch in reversed(shown):
        room[branch] = max(condensed.size[branch] + gap, sum(room[part] for part in parts[branch]))
    middles = {0: 0.0}
    for branch in shown:
        left = middles[branch] - sum(room[part] for part in parts[branch]) / 2
        for part in parts[branch]:
            middles[part] = left + room[part] / 2
            left += room[part]
    return [
        Outline(branch, middle, middles[int(condensed.parent[branch])], _corners(condensed, branch, middle))
        for branch, middle in middles.items()
    ]
