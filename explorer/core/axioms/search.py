"""Looking for a legal change that changes the clusters. Finding none proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.functions import Clustering, Function
from explorer.core.axioms.partitions import together
from explorer.core.axioms.trials import is_consistent, try_change
from explorer.core.rounding import rounded

STRONGEST = 1000.0
_EVERY_PAIR_UP_TO = 20
_BISECTIONS = 9
_MOST_PRUNINGS = 40


@dataclass(frozen=True, eq=False)
class Push:
    """Divide by `strength` those of the (m, 2) pairs that share a cluster, and multiply the others: always legal."""

    pairs: Ints
    strength: float = STRONGEST

    def values(self, before: Clustering) -> Floats:
        rows, columns = self.pairs.T
        within = before.labels[rows] == before.labels[columns]
        values: Floats = before.distances[rows, columns] * np.where(within, 1 / self.strength, self.strength)
        return values

    def size(self, before: Clustering) -> tuple[int, float]:
        """The smaller change is the one to fewer pairs, and then the one by less."""
        return len(self.pairs), float(np.abs(self.values(before) - before.distances[*self.pairs.T]).sum())


@dataclass(frozen=True, eq=False)
class Search:
    tried: int = 0
    found: Push | None = None


def with_cells(distances: Floats, pairs: Ints, values: Floats) -> Floats:
    changed = distances.copy()
    changed[*pairs.T] = changed[*pairs.T[::-1]] = values
    return changed


def _single_pairs(before: Clustering, most: int, rng: np.random.Generator) -> Iterator[Ints]:
    pairs = np.column_stack(np.triu_indices(len(before.labels), 1))
    if len(before.labels) > _EVERY_PAIR_UP_TO:
        # The longest pairs set α's threshold and complete linkage's heights, and the shortest set the first merges.
        pairs = pairs[np.argsort(before.distances[*pairs.T], kind="stable")]
        within = together(before.labels)[*pairs.T]
        inside, across = pairs[within], pairs[~within]
        pairs = np.vstack([across[-1:], across[:2], inside[-3:], rng.permutation(inside)[:most]])
    yield from pairs[:, None]


def _groups(before: Clustering, most: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Tighten the part of a cluster around some point; or that and the rest, each by itself; or any pairs at all."""
    labels, count = before.labels, len(before.labels)
    within = together(labels)
    for attempt in range(most):
        seed = rng.integers(count)
        reach = np.quantile(before.distances[seed, within[seed]], rng.uniform(0.1, 0.9))
        part = within[seed] & (before.distances[seed] <= reach)
        if attempt % 3 == 0:
            chosen = np.outer(part, part)
        elif attempt % 3 == 1:
            chosen = within & together(part.astype(np.intp))
        else:
            chosen = rng.random((count, count)) < rng.uniform(0.05, 0.6)
        if len(pairs := np.argwhere(np.triu(chosen, 1))) > 1:
            yield pairs


class _Tester:
    def __init__(self, function: Function, before: Clustering) -> None:
        self._function, self._before = function, before
        self.tried = 0

    def breaks(self, push: Push) -> bool:
        self.tried += 1
        changed = with_cells(self._before.distances, push.pairs, push.values(self._before))
        return try_change(self._function, self._before, changed).verdict == "violated"

    def pruned(self, push: Push) -> Push:
        """Drop ever smaller runs of pairs, for as long as the rest still breaks the clusters."""
        start, run = 0, len(push.pairs) // 2
        for _ in range(_MOST_PRUNINGS):
            if start >= len(push.pairs):
                start, run = 0, run // 2
            if not run or len(push.pairs) == 1:
                break
            fewer = replace(push, pairs=np.delete(push.pairs, slice(start, start + run), axis=0))
            if len(fewer.pairs) and self.breaks(fewer):
                push = fewer
            else:
                start += run
        return push

    def weakened(self, push: Push) -> Push:
        low, high = 1.0, push.strength
        for _ in range(_BISECTIONS):
            middle = (low * high) ** 0.5
            low, high = (low, middle) if self.breaks(replace(push, strength=middle)) else (middle, high)
        # A little past the tipping point, so that the witness does not hang on a tie.
        clear = replace(push, strength=rounded(1.03 * high))
        return clear if self.breaks(clear) else replace(push, strength=high)


def search(function: Function, before: Clustering, seed: int) -> Iterator[Search]:
    """Yields how things stand after each attempt. The effort depends on the input alone, so a search repeats."""
    count, rng, tester = len(before.labels), np.random.default_rng(seed), _Tester(function, before)
    effort = int(np.clip(12_000 // count // (3 if function.method == "median" else 1), 24, 300))
    enough = max(2, effort // 20)
    families = [_single_pairs(before, effort, rng), _groups(before, effort, rng)]
    if is_consistent(function):
        families = [_single_pairs(before, 10, rng)]
    found: list[Push] = []
    for family in families:
        for pairs in family:
            if tester.breaks(Push(pairs)):
                found.append(tester.weakened(tester.pruned(Push(pairs))))
            yield Search(tester.tried, min(found, key=lambda push: push.size(before), default=None))
            if len(found) >= enough and (len(pairs) > 1 or count > _EVERY_PAIR_UP_TO):
                break
        if found:
            return
