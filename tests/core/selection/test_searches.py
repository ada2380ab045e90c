"""The searches and the verdicts of relevance, against their definitions and scikit-learn."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise, product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.naive_bayes import GaussianNB

from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.curse import Curse
from explorer.core.selection.learner import Score, Tuning
from explorer.core.selection.relevance import verdicts
from explorer.core.selection.scoring import Method, folds
from explorer.core.selection.searches import annealing, backward, exhaustive, forward
from tests.core.selection.problems import problem_of

SUBSETS = [subset for size in range(5) for subset in combinations(range(4), size)]
# Four features and then the class.
tables = st.lists(st.tuples(*[st.integers(0, top) for top in (1, 1, 2, 1, 2)]), min_size=2, max_size=30)


def plain_accuracy(table, subset):
    groups = defaultdict(Counter)
    for row in table:
        groups[tuple(row[feature] for feature in subset)][row[-1]] += 1
    return sum(max(group.values()) for group in groups.values()) / len(table)


def as_problem(table):
    return problem_of([row[:-1] for row in table], [row[-1] for row in table])


class Scored(Score):
    def __init__(self, function):
        self._function = function

    def __call__(self, subset):
        return self._function(subset)


def anneal(score, width, keep=None):
    return annealing(score, width, keep, np.random.default_rng(0))


@given(tables, st.permutations(SUBSETS))
def test_the_best_possible_accuracy_in_any_order_of_asking(table, subsets):
    best = BestPossible(as_problem(table))
    assert [best(subset) for subset in subsets] == [plain_accuracy(table, subset) for subset in subsets]


@given(tables)
def test_exhaustive_search_finds_the_best_then_smallest_then_leftmost(table):
    *_, last = exhaustive(BestPossible(as_problem(table)), 4)
    assert last.answer.subset == max(SUBSETS, key=lambda subset: plain_accuracy(table, subset))
    assert last.evaluations == 15


@pytest.mark.parametrize("search", [forward, backward, exhaustive, anneal])
@pytest.mark.parametrize("keep", [None, 1, 3, 5])
def test_evaluations_count_the_subsets_scored_and_keep_is_obeyed(search, keep):
    asked = set()

    @Scored
    def score(subset):
        asked.add(frozenset(subset))
        return len({1, 3} & set(subset)) / 2 - len(subset) / 100

    *_, last = search(score, 5, keep)
    assert last.evaluations == len(asked - {frozenset()})
    assert set(last.answer.subset) == {None: {1, 3}, 1: {1}, 3: {0, 1, 3}, 5: set(range(5))}[keep]
    assert search is not exhaustive or last.evaluations == (comb(5, keep) if keep else 31)


@pytest.mark.parametrize("search", [forward, backward])
@pytest.mark.parametrize(("threshold", "kept"), [(0, (0, 1, 2)), (0.01, (0, 1)), (0.1, (0,))])
def test_a_feature_must_be_worth_more_than_the_threshold(search, threshold, kept):
    score = Scored(lambda subset: sum([0.5, 0.1, 0.01, 0][feature] for feature in subset))
    *_, last = search(score, 4, None, threshold)
    assert last.answer.subset == kept


def test_annealing_takes_losses_while_hot_and_not_when_cold():
    rounds = list(anneal(Scored(lambda subset: len(subset) / 10), 10))
    losses = [now.held.score < before.held.score for before, now in pairwise(rounds)]
    assert len(losses) >= 400
    assert rounds[1].temperature == 0.25
    assert sum(losses[:100]) > 5
    assert not any(losses[-100:])


@pytest.mark.parametrize(("search", "direction"), [(forward, "forward"), (backward, "backward")])
def test_the_same_features_as_scikit_learns_selector(search, direction):
    points, classes = make_classification(500, 6, n_informative=4, n_redundant=0, random_state=2)
    peer = SequentialFeatureSelector(GaussianNB(), n_features_to_select=3, direction=direction, cv=folds(classes, 0))
    *_, last = search(Method("naive-bayes", Tuning()).cross_validated(problem_of(points, classes), 0), 6, 3)
    assert sorted(last.answer.subset) == np.flatnonzero(peer.fit(points, classes).support_).tolist()


@given(tables, st.booleans())
def test_relevance_follows_its_definition(table, with_independent_feature):
    if with_independent_feature:
        table = [(row[0], coin, *row[2:]) for row, coin in product(table, (0, 1))]
    for feature, verdict in enumerate(verdicts(as_problem(table))):
        helped = [s for s in SUBSETS if plain_accuracy(table, (*s, feature)) > plain_accuracy(table, s)]
        expected = "irrelevant" if not helped else "strong" if len(helped[-1]) == 3 else "weak"
        assert verdict.grade == expected
        assert not helped or verdict.beside == helped[0 if expected == "weak" else -1]
        assert verdict.after == plain_accuracy(table, (*verdict.beside, feature))


def test_the_curse_closes_the_distances_and_costs_accuracy():
    points = np.random.default_rng(0).random((500, 2))
    curse = Curse(problem_of(points, (points[:, 0] > 0.5).astype(int)), False, Method("knn", Tuning()), 0)
    clean, noisy = curse.measure(0), curse.measure(98)
    assert clean.ratio == pytest.approx(0.02, abs=0.01)
    assert noisy.ratio == pytest.approx(0.68, abs=0.04)
    assert clean.accuracy > 0.95 > 0.75 > noisy.accuracy
    assert (10**clean.digits, 10**noisy.digits) == pytest.approx((5**2, 5**100))
