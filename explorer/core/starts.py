"""Where k-means and EM begin, and the best of several beginnings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from explorer.core.arrays import Floats, Ints, blocks, count_distinct, frozen
from explorer.core.errors import InputError, TooFewPoints
from explorer.core.nearest import TIE, Labels, squared_distances, tally
from explorer.core.progress import checkpoint
from explorer.core.runs import last_of

Init = Literal["random", "kmeans++", "farthest", "partition"]

MOST_CLUSTERS = 100
# Beyond these, squared distances and variances overflow or vanish.
_WIDEST, _NARROWEST, _FARTHEST = 1e100, 1e-100, 1e30


class Step(Protocol):
    """A half-step of k-means or of EM."""

    @property
    def centers(self) -> Floats: ...

    @property
    def loss(self) -> float:
        """What the algorithm lowers."""

    @property
    def collapsed(self) -> bool:
        """The loss reflects a floor on the variances more than the data."""

    def __hash__(self) -> int: ...

    def labels(self, points: Floats) -> Ints: ...

    def loss_on(self, points: Floats) -> float: ...


StepT = TypeVar("StepT", bound=Step)


@dataclass(frozen=True, eq=False)
class Start:
    """rows: the points that became centers, in order. chances: the probability with which each was drawn.
    groups: the random partition whose means are the centers.
    """

    centers: Floats
    rows: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    groups: Labels | None = None


def check_points(points: Floats, k: int) -> None:
    """Refuse what cannot be made into k clusters."""
    if not 1 <= k <= MOST_CLUSTERS:
        raise InputError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}, not {k}.")
    if points.ndim != 2 or not points.size:
        raise InputError("The points must be rows of numbers, with at least one row and one column.")
    low, high = points.min(axis=0), points.max(axis=0)
    if not (np.maximum(-low, high) <= _WIDEST).all():
        raise InputError(f"Every value must be a number of size at most {_WIDEST:g}. Rescale the columns.")
    if ((low < high) & (high - low < _NARROWEST)).any():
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
    spans = np.ptp(points, axis=0)
    room = np.minimum(_FARTHEST * np.where(spans > 0, spans, spans.max() or 1), 10 * _WIDEST)
    if not (np.abs(given - points[0]) <= room).all():
        raise InputError("A center is too far from the points to compute with. Move it closer.")
    return frozen(given)


def draw_start(points: Floats, k: int, init: Init = "kmeans++", seed: int = 0, attempt: int = 0) -> Start:
    """Each `attempt` of a seed is a start of its own, whichever others are drawn."""
    rng, count = np.random.default_rng([seed, attempt]), len(points)
    if init == "partition":
        groups = rng.integers(k, size=count, dtype=np.uint8)
        groups[rng.choice(count, k, replace=False)] = np.arange(k)
        sums = tally(points, np.tile(points[0], (k, 1)), groups)
        return Start(frozen(points[0] + sums.pulls / sums.sizes[:, None]), groups=frozen(groups))

    rows, chances = [int(rng.integers(count))], [1 / count]
    least = np.full(count, np.inf)
    while len(rows) < k:
        checkpoint()
        for block in blocks(count):
            np.minimum(least[block], squared_distances(points[block], points[rows[-1]]), out=least[block])
        if not (farthest := least.max()):
            raise TooFewPoints(k, len(rows))
        if init == "farthest":
            row, chance = int((least >= farthest / TIE).argmax()), 1.0
        else:
            odds = least if init == "kmeans++" else np.sign(least)
            running = np.cumsum(odds)
            row = int(running.searchsorted((1 - rng.random()) * running[-1]))
            chance = float(odds[row] / running[-1])
        rows.append(row)
        chances.append(chance)
    return Start(frozen(points[rows]), tuple(rows), tuple(chances))


def best_attempt(restarts: int, run: Callable[[int], Iterable[Step]]) -> int:
    """The first of `restarts` attempts to end with the lowest loss."""
    if restarts < 1:
        raise InputError(f"The number of restarts must be at least 1, not {restarts}.")
    if restarts == 1:
        return 0
    losses = np.empty(restarts)
    for attempt in range(restarts):
        checkpoint(attempt / restarts)
        losses[attempt] = last_of(run(attempt)).loss
    return int((losses <= losses.min() + (TIE - 1) * abs(losses.min())).argmax())
