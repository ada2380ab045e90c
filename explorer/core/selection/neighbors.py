"""k-nearest neighbors, on standardized features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import part_of_task
from explorer.core.selection.groups import group_by, tally
from explorer.core.selection.learner import Learner, as_numbers
from explorer.core.selection.problem import Feature
from explorer.core.selection.votes import Voters

# From this many features on, one search serves for dropping each of them sooner than a search for each.
_MANY_FEATURES = 22


@dataclass(frozen=True, eq=False)
class _Axes:
    """numbers: (columns, rows) one feature's coordinates."""

    values: Floats
    numbers: Floats

    @cached_property
    def ranks(self) -> Ints:
        return np.unique(self.values, return_inverse=True)[1]

    @cached_property
    def repeats(self) -> bool:
        ordered = np.sort(self.numbers[0])
        return bool((ordered[8:] == ordered[:-8]).any())


class NearestNeighbors(Learner[_Axes]):
    def prepare(self, feature: Feature, values: Floats) -> _Axes:
        return _Axes(values, as_numbers(feature, values, len(self.training)))

    def guess(self, features: list[_Axes]) -> Ints:
        voters, answers = self._voters(features)
        # A category's 0/1 columns only sort the rows into groups, so to a tree they are one dimension.
        by_tree = len(voters) > 100 * 2 ** min(len(features), 30)
        with part_of_task(None):
            guesses: Ints = voters.votes(by_tree=by_tree).argmax(axis=1)
        return guesses[answers]

    def guess_without_each(self, features: list[_Axes]) -> Ints:
        if len(features) < _MANY_FEATURES:
            return super().guess_without_each(features)
        voters, answers = self._voters(features)
        widths = [len(feature.numbers) for feature in features]
        guesses: Ints = np.array([votes.argmax(axis=1) for votes in voters.votes_without_each(widths)])
        return guesses[answers].T

    def _voters(self, features: list[_Axes]) -> tuple[Voters, Ints]:
        """Also, for each question, which of the voters' questions it is."""
        size = len(self.training)
        points = np.concatenate([feature.numbers for feature in features]).T
        places, answers = np.arange(size), np.arange(self.questions)
        if all(feature.repeats for feature in features):
            # Equal rows are merged, or a yes/no feature would make thousands of ties for every question.
            groups = group_by((feature.ranks for feature in features), len(points))
            _, known, places = np.unique(groups[:size], return_index=True, return_inverse=True)
            _, asked, answers = np.unique(groups[size:], return_index=True, return_inverse=True)
            points = points[np.concatenate([known, size + asked])]
        held = np.ascontiguousarray(tally(places, self.training.classes, self.training.class_count).T)
        return Voters(np.ascontiguousarray(points), held, min(self.tuning.neighbors, size)), answers
