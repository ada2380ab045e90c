"""A run of the Linkage lab: the whole tree, and what the pictures need to show any step of it at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.distances import measure, pairwise
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.linkage.diameter import diameter
from explorer.core.linkage.matrix import join_matrix
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.points import METHOD_TITLES, NEED_CENTROIDS, in_own_units, join_points, point_limit
from explorer.core.linkage.transforms import transformed
from explorer.core.linkage.tree import MergeTree, Partition
from explorer.labs.linkage.links import Links
from explorer.labs.linkage.settings import Settings
from explorer.labs.shared.directions import check_directions
from explorer.model.dataset import Dataset

MOST_TRANSFORMED = 2_000
# More clusters than this cannot all have colors of their own anyway.
_COLORS_CHOSEN = 64


@dataclass(frozen=True, eq=False)
class Space:
    """The distances between rows: from `matrix` if there is one, and otherwise `unit` times those of `points`."""

    points: Floats
    metric: str
    unit: float = 1.0
    matrix: Floats | None = None

    def between(self, first: Ints, second: Ints) -> Floats:
        if self.matrix is not None:
            return self.matrix[np.ix_(first, second)]
        return measure(self.points[first, None], self.points[second], self.metric) * self.unit

    def largest(self) -> float:
        return diameter(self.points, self.metric) * self.unit if self.matrix is None else float(self.matrix.max())


@dataclass(frozen=True, eq=False)
class Effect:
    """What a transform did to the tree. new: the merges whose clusters do not form without it."""

    new: Ints
    reordered: bool


@dataclass(frozen=True, eq=False)
class Record:
    """pairs: for each merge, a row of each part; under single linkage, the closest two.

    data: what it was made from. The rest is found when it is first wanted, since only a picture needs it.
    """

    data: Dataset
    method: str
    tree: MergeTree
    space: Space
    pairs: Ints
    effect: Effect | None

    @cached_property
    def links(self) -> Links:
        return Links(self.tree)

    @cached_property
    def all_apart(self) -> Partition:
        """Before the first merge. Among a million points, its lists would hold up the first picture."""
        apart = Partition(self.tree, 0)
        _ = apart.sizes, apart.run_at
        return apart

    @cached_property
    def colors(self) -> Ints:
        """For each place, the color of a cluster that begins there."""
        return _inks(self.tree)

    @cached_property
    def sums(self) -> Floats:
        """(n + 1, 2) running totals of the plotted positions in the leaves' order, less the first."""
        order, sums = self.tree.order, np.zeros((len(self.tree) + 1, 2))
        for axis, column in enumerate(self.data.plane.T):
            np.cumsum(column[order] - column[order[0]], out=sums[1:, axis])
        return sums

    @cached_property
    def largest(self) -> float:
        """The largest distance between two points."""
        # Only Ward's heights can pass it. Rounding must not keep a fraction of 1 from the last merge.
        highest = 0.0 if self.method == "ward" else float(self.tree.height.max())
        return highest if self.method == "complete" else max(highest, self.space.largest())


def _space(data: Dataset, settings: Settings) -> Space:
    title = f"{METHOD_TITLES[settings.method]} linkage"
    if settings.method in NEED_CENTROIDS and data.matrix:
        raise InputError(
            f"{title} needs Euclidean coordinates to find each cluster's mean, and a distance matrix has none.",
            Cure("Use average linkage", {"method": "average"}),
        )
    if settings.method in NEED_CENTROIDS and settings.transform != "none":
        raise InputError(
            f"{title} works on Euclidean coordinates, not on distances, so there are none to transform.",
            Cure("Use no transform", {"transform": "none"}),
        )
    if settings.transform != "none" and len(data) > MOST_TRANSFORMED:
        raise TooManyPoints("Transforming the distances", len(data), MOST_TRANSFORMED)
    if data.matrix:
        if len(data) > (limit := point_limit(settings.method, "", len(data))):
            raise TooManyPoints(title, len(data), limit)
        return Space(np.zeros((len(data), 0)), settings.metric, matrix=data.matrix.checked())
    check_directions(data, settings.metric)
    points, unit = in_own_units(data.points, settings.metric)
    return Space(points, settings.metric, unit)


def _inks(tree: MergeTree) -> Ints:
    """The last clusters to be absorbed and the largest take turns at the first colors, which differ most."""
    firsts = np.append(0, tree.start[tree.parts[::-1, 1]])
    sizes = np.append(len(tree), tree.size[tree.parts[::-1, 1]])
    grown = np.flatnonzero(sizes > 1)
    turns = np.column_stack([grown, grown[np.argsort(-sizes[grown], kind="stable")]])[:_COLORS_CHOSEN]
    chosen = list(dict.fromkeys(turns.ravel().tolist()))
    colors = np.full(len(tree), -1)
    colors[firsts[grown]] = len(chosen) + np.arange(len(grown))
    colors[firsts[chosen]] = np.arange(len(chosen))
    return colors


def record_of(data: Dataset, settings: Settings) -> Record:
    space, method, plain = _space(data, settings), settings.method, None
    if settings.transform != "none":
        distances = pairwise(space.points, space.metric) * space.unit if space.matrix is None else space.matrix
        plain = MergeTree.of(numbered(*join_matrix(distances, method)))
        space = Space(space.points, space.metric, matrix=transformed(distances, settings.transform))
    if space.matrix is None:
        pairs, heights = join_points(data.points, method, settings.metric)
    else:
        pairs, heights = join_matrix(space.matrix, method)
    tree = MergeTree.of(numbered(pairs, heights))
    effect = None if plain is None else Effect(tree.new_in(plain), not np.array_equal(tree.parts, plain.parts))
    return Record(data, method, tree, space, pairs, effect)
