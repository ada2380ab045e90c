"""The best of several runs of k-means or of EM."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Generic, Protocol, Self, TypeVar

from explorer.core.arrays import Floats, Ints
from explorer.core.errors import InputError
from explorer.core.greedy_starts import GreedyStarts, trial_size
from explorer.core.nearest import TIE
from explorer.core.progress import in_parts
from explorer.core.runs import last_of
from explorer.core.sampling import sampled_points
from explorer.core.starts import Init, Start, draw_start

DEFAULT_RESTARTS = 20


class Step(Protocol):
    """A half-step of k-means or of EM."""

    @property
    def centers(self) -> Floats: ...

    @property
    def loss(self) -> float:
        """What the algorithm lowers."""

    @property
    def collapsed(self) -> int:
        """In how many directions, at most, a cluster has no width. The loss then reflects a floor, not the data."""

    @property
    def ending(self) -> str | None: ...

    def __hash__(self) -> int: ...

    def labels(self, points: Floats) -> Ints: ...

    def as_start(self) -> Start: ...


StepT = TypeVar("StepT", bound=Step)
# The numbered starts that a seed stands for. Each is the same whichever others are drawn.
Starts = Callable[[int], Start]


class Solver(ABC, Generic[StepT]):
    """One algorithm with its options, ready to run on one set of points."""

    @property
    @abstractmethod
    def points(self) -> Floats: ...

    @abstractmethod
    def steps(self, start: Start) -> Iterator[StepT]:
        """Half-steps that alternate between assigning the points and updating the centers."""

    @abstractmethod
    def on(self, points: Floats) -> Self:
        """With the same options, for other points."""

    def slack(self, loss: float) -> float:
        """Two runs whose losses differ by no more than this may have found the same optimum."""
        return 1e-6 * loss

    def default_starts(self, k: int, seed: int) -> tuple[Starts, Floats]:
        """The starts that the default chooses among, and the points to try them on: all, or a sample."""
        return GreedyStarts(self.points, k, seed), sampled_points(self.points, trial_size(k))

    def starts(self, k: int, init: Init, seed: int) -> Starts:
        if init == "best" or init == "kmeans":
            return self.default_starts(k, seed)[0]
        if init == "greedy":
            return GreedyStarts(self.points, k, seed)
        return lambda attempt: draw_start(self.points, k, init, seed, attempt)

    def for_starts(self, k: int, init: Init, seed: int) -> Self:
        """With any option settled that all these starts must share."""
        return self

    def default_restarts(self, k: int) -> int:
        return DEFAULT_RESTARTS

    def restarts_for(self, k: int, init: Init, restarts: int | None) -> int:
        """A named start runs once, so that it can be seen to get stuck."""
        if restarts is None:
            return self.default_restarts(k) if init == "best" else 1
        if restarts < 1:
            raise InputError(f"The number of restarts must be at least 1, not {restarts}.")
        return restarts

    def beats(self, first: Step, second: Step) -> bool:
        """Whether `first` is a clearly better optimum."""
        return (first.collapsed, first.loss + self.slack(first.loss)) < (second.collapsed, second.loss)


def standing(step: Step) -> tuple[int, float]:
    """Sorts the best run first. A collapse wins on likelihood without fitting anything, so it comes last."""
    return step.collapsed, step.loss


def _first_of_the_best(ends: Sequence[Step], slack: Callable[[float], float]) -> int:
    collapsed, least = min(map(standing, ends))
    return next(index for index, end in enumerate(ends) if standing(end) <= (collapsed, least + slack(least)))


def _roughly(steps: Iterator[StepT], slack: Callable[[float], float]) -> StepT:
    """Take steps only while an iteration still gains much. The rest stay in `steps`."""
    step = next(steps)
    # Two half-steps at a time; a run may end after the first of them.
    while pair := list(islice(steps, 2)):
        before, step = step, pair[-1]
        if before.loss - step.loss <= slack(step.loss):
            break
    return step


def _distinct(starts: Starts, count: int) -> list[tuple[int, Start]]:
    """Leaves out a start that only numbers the centers of an earlier one differently."""
    by_centers: dict[bytes, tuple[int, Start]] = {}
    for attempt in range(count):
        start = starts(attempt)
        by_centers.setdefault(b"".join(sorted(center.tobytes() for center in start.centers)), (attempt, start))
    return list(by_centers.values())


def _best_by_trials(solver: Solver[StepT], k: int, restarts: int, seed: int) -> tuple[int, Start]:
    """Compare the default starts by short runs, on a sample if there are many points."""
    starts, sample = solver.default_starts(k, seed)
    candidates = _distinct(starts, restarts)
    if len(candidates) == 1:
        return candidates[0]
    sampled = len(sample) < len(solver.points)
    trials = solver.on(sample) if sampled else solver
    runs = [trials.steps(start) for _, start in candidates]
    ends = [_roughly(run, trials.slack) for run in in_parts(runs)]

    def judged(end: StepT) -> StepT:
        """A sample cannot tell close optima apart, and one iteration on all the points can."""
        return last_of(islice(solver.steps(end.as_start()), 2)) if sampled else end

    scores = list(map(judged, ends))
    while True:
        best = _first_of_the_best(scores, solver.slack)
        rough, ends[best] = ends[best], last_of(chain([ends[best]], runs[best]))
        if ends[best].collapsed <= rough.collapsed:
            return candidates[best]
        # It collapsed only late in its run, so another may be better after all.
        scores[best] = judged(ends[best])


def best_start(solver: Solver[StepT], k: int, init: Init, restarts: int | None, seed: int) -> tuple[int, Start]:
    """The first of the seed's starts to end best, and its number."""
    count = solver.restarts_for(k, init, restarts)
    if init == "best":
        return _best_by_trials(solver, k, count, seed)
    starts = solver.starts(k, init, seed)
    if count == 1:
        return 0, starts(0)
    ends = [last_of(solver.steps(starts(attempt))) for attempt in in_parts(range(count))]
    attempt = _first_of_the_best(ends, lambda loss: (TIE - 1) * abs(loss))
    return attempt, starts(attempt)


def default_fit(solver: Solver[StepT], k: int, seed: int, restarts: int | None = None) -> StepT:
    """Where the run ends that the default start gives."""
    solver = solver.for_starts(k, "best", seed)
    return last_of(solver.steps(best_start(solver, k, "best", restarts, seed)[1]))
