"""How far apart points are. Every measure works on differences, so a large offset costs no digits."""

from collections.abc import Callable

import numpy as np

from explorer.core.arrays import Floats, blocks, first_true
from explorer.core.errors import Cure, InputError
from explorer.core.progress import checkpoint

METRIC_TITLES = {
    "euclidean": "Euclidean",
    "manhattan": "Manhattan",
    "chebyshev": "Chebyshev",
    "cosine": "Cosine",
    "sqeuclidean": "Squared Euclidean",
}
# Correlation is no use in two columns, where it is 0 or 2, so it is not among those that are drawn.
ALL_METRIC_TITLES = METRIC_TITLES | {"correlation": "Correlation"}
# Correlation is the cosine of two rows that have each had their own mean subtracted.
ANGULAR = ("cosine", "correlation")

# Two multiples of one vector differ by this much after rounding, yet point the same way.
COSINE_ZERO = 1e-12

_FEW_COLUMNS, _MOST_GAPS = 8, 262_144
# More coordinates than this are read from memory anew for each point, unless they are taken in parts.
_MOST_CACHED = 1_000_000


class ZeroVector(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"Cosine distance compares directions from the origin, and {name} is the zero vector, which has none. "
            "Move or remove it, or use another measure.",
            Cure("Use Euclidean distance", {"metric": "euclidean"}),
        )


class ConstantRow(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"Correlation distance compares how two rows rise and fall, and {name} is the same in every column. "
            "Remove it, cluster more columns, or use another measure.",
            Cure("Use Euclidean distance", {"metric": "euclidean"}),
        )


def require_directions(
    points: Floats, describe: Callable[[int], str] = lambda row: f"row {row + 1}", metric: str = "cosine"
) -> None:
    """Refuse points that an ANGULAR metric cannot compare, naming the first."""
    if metric == "cosine" and (found := first_true(np.atleast_1d(~points.any(axis=-1)))):
        raise ZeroVector(describe(found[-1]))
    if metric == "correlation" and (found := first_true(np.atleast_1d((points == points[..., :1]).all(axis=-1)))):
        raise ConstantRow(describe(found[-1]))


def prepared(points: Floats, metric: str) -> Floats:
    """The coordinates that `measure` takes: unit vectors for an ANGULAR metric, and otherwise the points themselves."""
    if metric not in ANGULAR:
        return points
    require_directions(points, metric=metric)
    if metric == "correlation":
        offsets = points - points[..., :1]
        points = offsets - offsets.mean(axis=-1, keepdims=True)
    # Dividing by the largest coordinate first keeps the squares from overflowing or vanishing.
    scaled = points / np.abs(points).max(axis=-1, keepdims=True)
    units: Floats = scaled / np.sqrt((scaled**2).sum(axis=-1, keepdims=True))
    return units


def from_squares(squares: Floats, metric: str) -> Floats:
    """The distances that these squared Euclidean ones come to. They are overwritten."""
    if metric == "euclidean":
        np.sqrt(squares, out=squares)
    elif metric in ANGULAR:
        # For unit vectors 1 − u·v = ‖u − v‖²/2, and this form keeps its digits at small angles.
        squares /= 2
        squares[squares < COSINE_ZERO] = 0
    return squares


def measure(first: Floats, second: Floats, metric: str) -> Floats:
    """Distances between `prepared` points, whose shapes (…, d) broadcast: row by row, or many to one."""
    by_squares = metric not in ("manhattan", "chebyshev")
    size = np.square if by_squares else np.abs
    combine = np.maximum if metric == "chebyshev" else np.add
    if first.shape[-1] > _FEW_COLUMNS and np.broadcast(first, second).size <= _MOST_GAPS:
        gaps = np.subtract(first, second, dtype=np.float64)
        total = np.asarray(np.vecdot(gaps, gaps) if by_squares else combine.reduce(np.abs(gaps, out=gaps), axis=-1))
    else:
        # Column by column is quicker for a few, and takes no more memory than the result.
        total = np.asarray(first[..., 0] - second[..., 0], dtype=np.float64)
        size(total, out=total)
        gap = np.empty_like(total)
        for axis in range(1, first.shape[-1]):
            np.subtract(first[..., axis], second[..., axis], out=gap)
            combine(total, size(gap, out=gap), out=total)
    return from_squares(total, metric) if by_squares else total


def by_differences(first: Floats, second: Floats, metric: str) -> Floats:
    """(m, n) distances between `prepared` points. It is quicker than `measure`, but has to load SciPy."""
    from scipy.spatial.distance import cdist

    if second.size > _MOST_CACHED and min(len(first), len(second)) > 1:
        parts = blocks(len(second), max(1, _MOST_CACHED // 4 // second.shape[1]))
        return np.hstack([by_differences(first, second[part], metric) for part in parts])
    if metric in ("manhattan", "chebyshev"):
        return cdist(first, second, "cityblock" if metric == "manhattan" else "chebyshev")
    return from_squares(cdist(first, second, "sqeuclidean"), metric)


def between(first: Floats, second: Floats, metric: str = "euclidean") -> Floats:
    """(m, n) distances from each of the m points of `first` to each of the n of `second`."""
    first, second = prepared(first, metric), np.asfortranarray(prepared(second, metric))
    distances = np.empty((len(first), len(second)))
    for rows in blocks(len(first), 1 + 32_768 // (1 + len(second))):
        checkpoint()
        distances[rows] = measure(first[rows, None], second, metric)
    return distances


def pairwise(points: Floats, metric: str = "euclidean") -> Floats:
    """(n, n) distances, exactly symmetric and with a zero diagonal."""
    return between(points, points, metric)
