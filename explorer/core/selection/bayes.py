"""The lookup table, which is Bayes-optimal for a discrete population, and naive Bayes."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.selection.groups import Codes, group_by, refine, tally
from explorer.core.selection.learner import Learner, Score, first_best, scaled
from explorer.core.selection.problem import Feature, Problem, Subset

# Added to each variance, so that a class whose values are all alike still has a density.
_SMOOTHING = 1e-9


class BestPossible(Score):
    """A(S): group the rows by the features S, guess each group's commonest class, and count how often that is right."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._known: dict[Subset, float] = {}
        # Searches ask about subsets that begin alike, so the groups of the last one's beginnings are kept.
        self._features: list[int] = []
        self._groups = [np.zeros(len(problem), dtype=np.intp)]

    def __call__(self, subset: Subset) -> float:
        subset = tuple(sorted(subset))
        if subset not in self._known:
            self._known[subset] = self.of_groups(self.groups(subset))
        return self._known[subset]

    def of_groups(self, groups: Ints) -> float:
        checkpoint()
        return int(tally(groups, self.problem.classes, self.problem.class_count).max(axis=0).sum()) / len(groups)

    def groups(self, subset: Subset) -> Ints:
        while tuple(self._features) != subset[: len(self._features)]:
            del self._features[-1], self._groups[-1]
        for feature in subset[len(self._features) :]:
            checkpoint()
            self._features.append(feature)
            self._groups.append(refine(self._groups[-1], self.problem.codes(feature)))
        return self._groups[-1]


class Lookup(Learner[Codes]):
    """The same rule, asked about other rows. A group that it never saw gets the commonest class of all."""

    def prepare(self, feature: Feature, values: Floats) -> Codes:
        return feature.coded(values, values[: len(self.training)])

    def guess(self, features: list[Codes]) -> Ints:
        training, size = self.training, len(self.training)
        groups = group_by(features, size + self.questions)
        counts = tally(groups[:size], training.classes, training.class_count, int(groups.max()) + 1)
        return np.where(counts.any(axis=0), first_best(counts), training.class_sizes.argmax())[groups[size:]]


class NaiveBayes(Learner[Floats]):
    """A Gaussian for each continuous feature and class; counts plus one for a discrete feature."""

    def prepare(self, feature: Feature, values: Floats) -> Floats:
        """(classes, questions) log-likelihoods, which add up over any subset."""
        training, size = self.training, len(self.training)
        if feature.levels is not None:
            codes = feature.coded(values, values)
            counts = tally(codes[:size], training.classes, training.class_count, int(codes.max()) + 1)
            totals = training.class_sizes + np.count_nonzero(counts.any(axis=0))
            likelihoods: Floats = np.log((counts + 1) / totals[:, None])[:, codes[size:]]
            return likelihoods
        numbers, known = scaled(values, size), ~np.isnan(values)
        classes, seen = training.classes[known[:size]], numbers[:size][known[:size]]
        sizes = np.bincount(classes, minlength=training.class_count)
        means = np.bincount(classes, seen, len(sizes)) / np.maximum(sizes, 1)
        spreads = np.bincount(classes, (seen - means[classes]) ** 2, len(sizes)) / np.maximum(sizes, 1)
        spreads = np.where(sizes > 1, spreads + _SMOOTHING, 1)[:, None]
        densities: Floats = -(np.log(spreads) + (numbers[size:] - means[:, None]) ** 2 / spreads) / 2
        return densities * known[size:]

    def guess(self, features: list[Floats]) -> Ints:
        with np.errstate(divide="ignore"):
            priors = np.log(self.training.class_sizes)[:, None]
        # Rounded, so that classes that tie on paper tie here, whatever the order of the sum.
        return first_best(np.round(sum(features, priors), 9))
