"""Wrappers: searches through the subsets that ask a learner about each. Every one yields its start, then its rounds."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.core.progress import checkpoint, in_parts
from explorer.core.selection.learner import Score
from explorer.core.selection.problem import TIE, Subset

FIRST_TEMPERATURE = 0.25
_LAST_TEMPERATURE = 0.001
_LEAST_FLIPS = 400


class ScoredSubset(NamedTuple):
    subset: Subset
    score: float


@dataclass(frozen=True, eq=False)
class Round:
    """best: the best of `tried`. held: where the search stands afterward. answer: what it would return now.

    evaluations: the different non-empty subsets scored so far.
    """

    tried: tuple[ScoredSubset, ...]
    best: ScoredSubset
    held: ScoredSubset
    answer: ScoredSubset
    evaluations: int
    temperature: float = 0.0

    @property
    def accepted(self) -> bool:
        return self.held is self.best

    @property
    def tied(self) -> tuple[ScoredSubset, ...]:
        """The subsets tried that score as well as the best, itself included."""
        return tuple(trial for trial in self.tried if trial.score >= self.best.score - TIE)


def _start(subset: Subset, score: Score) -> Round:
    trial = ScoredSubset(subset, score(subset))
    return Round((trial,), trial, trial, trial, int(bool(subset)))


def _try(subsets: Sequence[Subset], score: Score) -> tuple[ScoredSubset, ...]:
    return tuple(ScoredSubset(subset, score(subset)) for subset in in_parts(subsets))


def _best(trials: Iterable[ScoredSubset]) -> ScoredSubset:
    """The highest score, then the fewest features, then the leftmost."""
    trials = tuple(trials)
    top = max(trial.score for trial in trials)
    return min((t for t in trials if t.score >= top - TIE), key=lambda t: (len(t.subset), sorted(t.subset)))


def without(subset: Iterable[int], feature: int) -> Subset:
    return tuple(other for other in subset if other != feature)


def forward(score: Score, width: int, keep: int | None = None, threshold: float = 0.0) -> Iterator[Round]:
    """Add the best feature while that gains more than `threshold`, or until there are `keep`."""
    yield (last := _start((), score))
    while last.accepted and len(last.held.subset) < (keep or width):
        held = last.held
        tried = _try([(*held.subset, new) for new in range(width) if new not in held.subset], score)
        best = _best(tried)
        if keep or best.score - held.score > threshold + TIE:
            held = best
        yield (last := Round(tried, best, held, held, last.evaluations + len(tried)))


def backward(score: Score, width: int, keep: int | None = None, threshold: float = 0.0) -> Iterator[Round]:
    """Drop the least missed feature while that loses no more than `threshold`, or until there are `keep`."""
    yield (last := _start(tuple(range(width)), score))
    while last.accepted and len(last.held.subset) > (keep or 1):
        held = last.held
        subsets = [without(held.subset, old) for old in held.subset]
        tried = tuple(map(ScoredSubset, subsets, score.without_each(held.subset)))
        best = _best(tried)
        if keep or held.score - best.score <= threshold + TIE:
            held = best
        yield (last := Round(tried, best, held, held, last.evaluations + len(tried)))


def exhaustive(score: Score, width: int, keep: int | None = None) -> Iterator[Round]:
    """One round for each size of subset."""
    yield (last := _start((), score))
    for size in [keep] if keep else range(1, width + 1):
        tried = _try(list(combinations(range(width), size)), score)
        best = _best(tried)
        held = best if keep else _best([last.held, best])
        yield (last := Round(tried, best, held, held, last.evaluations + len(tried)))


def annealing(score: Score, width: int, keep: int | None, rng: np.random.Generator) -> Iterator[Round]:
    """Flip one feature at a time, or swap two to stay at `keep`. A loss δ is accepted with probability exp(−δ/T)."""
    chosen = rng.permutation(width)[:keep] if keep else np.flatnonzero(rng.random(width) < 0.5)
    yield (last := _start(tuple(sorted(chosen.tolist())), score))
    if keep == width:
        return
    met = {last.held.subset}
    temperatures = np.geomspace(FIRST_TEMPERATURE, _LAST_TEMPERATURE, max(_LEAST_FLIPS, 10 * width))
    for index, temperature in enumerate(temperatures.tolist()):
        checkpoint(index / len(temperatures))
        inside = set(last.held.subset)
        pools = [inside, set(range(width)) - inside] if keep else [set(range(width))]
        subset = tuple(sorted(inside ^ {sorted(pool)[rng.integers(len(pool))] for pool in pools}))
        trial = ScoredSubset(subset, score(subset))
        met.add(subset)
        held = trial if rng.random() < acceptance(last.held.score - trial.score, temperature) else last.held
        yield (last := Round((trial,), trial, held, _best([last.answer, trial]), len(met) - (() in met), temperature))


def acceptance(loss: float, temperature: float) -> float:
    return 1.0 if loss <= TIE else math.exp(-loss / temperature)
