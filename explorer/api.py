"""The algorithms, for scripts and notebooks. This module imports no Qt; docs/command-line.md describes it.

Points are an (n, d) array, a list of rows, or a data frame of number columns, all of which are clustered.
Bad input raises InputError, a ValueError whose message names the cause.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from explorer.core import agreement
from explorer.core.arrays import Floats, Ints
from explorer.core.em.fit import em as _em
from explorer.core.errors import InputError
from explorer.core.kmeans.fit import kmeans as _kmeans
from explorer.core.linkage.cuts import labels_after, made_for_k, made_within
from explorer.core.linkage.points import link
from explorer.io.python_data import column_of, dataset_of, plain
from explorer.labs.base.settings import SEED, checked
from explorer.labs.registry import lab_named

__all__ = ["InputError", "Tree", "adjusted_rand_index", "em", "kmeans", "linkage"]

P = ParamSpec("P")
T = TypeVar("T")


def _points(given: ArrayLike) -> Floats:
    dataset = dataset_of(given)
    data = dataset.choose(columns=dataset.table.names("number", "category"))
    if data.skipped:
        row = np.setdiff1d(np.arange(len(data.table)), data.rows)[0]
        raise InputError(f"The row at index {row} has a missing or infinite value. Leave such rows out first.")
    if not len(data):
        raise InputError("There are no points to cluster.")
    return data.points


def _options(lab: str, **given: Any) -> dict[str, Any]:
    """Checked against the same declarations as the window's form and the command line."""
    return checked({**lab_named(lab).declared, "seed": SEED}, {name: plain(value) for name, value in given.items()})


def _guarded(lab: str, algorithm: Callable[Concatenate[ArrayLike, P], T]) -> Callable[Concatenate[ArrayLike, P], T]:
    @wraps(algorithm)
    def call(*arguments: Any, **keywords: Any) -> T:
        given = inspect.signature(algorithm).bind(*arguments, **keywords).arguments
        return algorithm(_points(given.pop("points")), **_options(lab, **given))  # type: ignore[call-arg]

    return call


kmeans = _guarded("kmeans", _kmeans)
em = _guarded("em", _em)


@dataclass(frozen=True, eq=False)
class Tree:
    """merges: (n − 1, 4), in the form of SciPy's linkage matrix."""

    merges: Floats

    @property
    def heights(self) -> Floats:
        return self.merges[:, 2]

    def cut(self, k: int | None = None, *, distance: float | None = None) -> Ints:
        """Each point's cluster when `k` are left, or just before the first merge above `distance`."""
        if (k is None) == (distance is None):
            raise InputError("Give either k or distance.")
        if k is None:
            made = made_within(self.merges, **_options("linkage", distance=distance))
        else:
            made = made_for_k(self.merges, **_options("linkage", k=k))
        return labels_after(self.merges, made)


def linkage(points: ArrayLike, method: str = "single", metric: str = "euclidean") -> Tree:
    """Merge the two nearest clusters until one is left.

    method: single, complete, average, median, centroid or ward. metric: euclidean, manhattan, chebyshev or cosine.
    """
    return Tree(link(_points(points), **_options("linkage", method=method, metric=metric)))


def adjusted_rand_index(labels: ArrayLike, classes: ArrayLike) -> float:
    """1 for the same partition and about 0 for chance. Each is a number or word per point; gaps are left out."""
    first, second = column_of("labels", labels).codes(), column_of("classes", classes).codes()
    if len(first) != len(second):
        raise InputError(f"There are {len(first):,} labels and {len(second):,} classes.")
    return agreement.adjusted_rand_index(first[first >= 0], second[first >= 0])
