"""Refusing the points, centers and options that k-means and EM cannot work with."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Floats, count_distinct, frozen, sum_of_squares
from explorer.core.errors import InputError, TooFewPoints

MOST_CLUSTERS = 100
# Beyond these, squared distances and variances overflow or vanish.
_WIDEST, _NARROWEST, _FARTHEST = 1e100, 1e-100, 1e30


def _rough_spans(points: Floats) -> Floats:
    """Each column's range in a sample, or in all the rows where the sample hardly varies."""
    spans: Floats = np.ptp(points[:: len(points) // 64 + 1], axis=0)
    narrow = spans < _NARROWEST
    spans[narrow] = np.ptp(points[:, narrow], axis=0)
    return spans


def check_points(points: Floats, k: int) -> None:
    """Refuse what cannot be made into k clusters."""
    if not 1 <= k <= MOST_CLUSTERS:
        raise InputError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}, not {k}.")
    if points.ndim != 2 or not points.size:
        raise InputError("The points must be rows of numbers, with at least one row and one column.")
    if not (sum_of_squares(points) <= _WIDEST**2 or np.abs(points).max() <= _WIDEST):
        raise InputError(f"Every value must be a number of size at most {_WIDEST:g}. Rescale the columns.")
    if (((spans := _rough_spans(points)) > 0) & (spans < _NARROWEST)).any():
        raise InputError(f"A column varies by less than {_NARROWEST:g}, too little to square. Rescale it.")
    if (distinct := count_distinct(points, k)) < k:
        raise TooFewPoints(k, distinct)


def check_options(max_iter: int, **choices: tuple[str, object]) -> None:
    """For callers outside the app. Each choice is a value and the Literal that it must belong to."""
    if max_iter < 1:
        raise InputError(f"The number of iterations must be at least 1, not {max_iter}.")
    for name, (value, allowed) in choices.items():
        if value not in get_args(allowed):
            raise InputError(f'{name} must be one of {", ".join(get_args(allowed))}, not "{value}".')


def given_centers(points: Floats, centers: ArrayLike) -> Floats:
    """A person's own centers, checked against the points."""
    given = np.array(centers, dtype=float, ndmin=2)
    check_points(points, len(given))
    if given.shape[1:] != points.shape[1:]:
        raise InputError(f"Each center needs one coordinate for each column: {points.shape[1]}, not {given.shape[1]}.")
    spans = _rough_spans(points)
    room = np.minimum(_FARTHEST * np.where(spans > 0, spans, spans.max() or 1), 10 * _WIDEST)
    if not (np.abs(given - points[0]) <= room).all():
        raise InputError("A center is too far from the points to compute with. Move it closer.")
    return frozen(given)
