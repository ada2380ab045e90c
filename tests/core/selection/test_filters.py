"""Filter scores against scikit-learn and SciPy, and what counts as a truth table."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.datasets import load_wine
from sklearn.feature_selection import VarianceThreshold
from sklearn.metrics import mutual_info_score

from explorer.core.errors import InputError
from explorer.core.selection.filters import rank
from explorer.core.selection.groups import group_by
from explorer.core.selection.problem import quantile_edges
from tests.core.selection.problems import problem_of

POINTS, CLASSES = load_wine(return_X_y=True)
# With no ties, there is only one way to cut at quintiles.
POINTS = POINTS + np.random.default_rng(0).uniform(0, 1e-6, POINTS.shape)
QUINTILES = [np.searchsorted(np.quantile(column, [0.2, 0.4, 0.6, 0.8]), column) for column in POINTS.T]


def bits(first, second):
    return mutual_info_score(first, second) / np.log(2)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("gain", [bits(codes, CLASSES) for codes in QUINTILES]),
        ("entropy", [entropy(np.bincount(codes), base=2) for codes in QUINTILES]),
        ("variance", VarianceThreshold(1e-9).fit(POINTS).variances_),
    ],
)
def test_scores_agree_with_their_peers(score, expected):
    ranking = rank(problem_of(POINTS, CLASSES), score)
    assert ranking.scores == pytest.approx(expected)
    assert (np.diff(ranking.scores[list(ranking.order)]) <= 1e-12).all()


def test_mrmr_takes_the_most_gain_less_what_is_shared():
    ranking = rank(problem_of(POINTS[:, :6], CLASSES), "mrmr")
    for place, pick in enumerate(ranking.order):
        scores = {
            f: bits(QUINTILES[f], CLASSES)
            - np.mean([bits(QUINTILES[f], QUINTILES[g]) for g in ranking.order[:place]] or 0)
            for f in ranking.order[place:]
        }
        assert pick == max(scores, key=scores.get)
        assert ranking.scores[pick] == pytest.approx(scores[pick]) == ranking.scores_after(place)[pick]


def test_twelve_values_are_levels_and_thirteen_are_cut():
    rows = np.arange(12 * 13 * 5)
    scores = rank(problem_of(np.column_stack([rows % 12, rows % 13]), rows % 2), "entropy").scores
    assert scores[0] == pytest.approx(np.log2(12))
    assert scores[1] <= np.log2(5)


@pytest.mark.parametrize("bins", [2, 4, 5, 64])
def test_a_column_and_its_mirror_image_get_the_same_bins(bins):
    rng = np.random.default_rng(bins)
    for _ in range(150):
        values = rng.normal(size=rng.integers(2, 200)).round(rng.integers(4))
        values[rng.random(len(values)) < rng.choice([0, 0.3, 0.85])] = rng.choice([values.max(), values[0]])
        own, mirrored = (np.searchsorted(quantile_edges(column, bins), column) for column in (values, -values))
        assert ((own[:, None] == own) == (mirrored[:, None] == mirrored)).all()
        for value, count in zip(*np.unique(values, return_counts=True), strict=True):
            assert count * bins < len(values) or (own == own[values == value][0]).sum() == count


@pytest.mark.parametrize("sign", [1, -1])
def test_a_column_that_sits_at_its_limit_can_tell_the_class(sign):
    level = np.minimum(np.arange(100.0), 15)
    gain = rank(problem_of(sign * level[:, None], (level < 15).astype(int)), "gain").scores[0]
    assert gain == pytest.approx(entropy([15, 85], base=2))


def test_a_gap_is_a_value_of_its_own():
    assert rank(problem_of([[1], [1], [np.nan], [np.nan]], [0, 0, 1, 1]), "gain").scores.tolist() == [1]


def test_variance_in_any_units():
    tiny = np.array([[0, 0, 0], [1e-9, 3e-9, 1], [0, 0, 0], [1e-9, 3e-9, 1]])
    ranking = rank(problem_of(tiny, [0, 0, 1, 1], categories=[2]), "variance")
    assert ranking.order == (2, 1, 0)
    assert ranking.scores[2] == 0.25
    with pytest.raises(InputError, match="too large"):
        rank(problem_of([[1e200], [-1e200]], [0, 1]), "variance")


@pytest.mark.parametrize("values", [2, 7, 300])
def test_groups_are_the_distinct_rows(values):
    rows = np.random.default_rng(0).integers(values, size=(200, 9))
    rows[100:] = rows[:100]
    groups = group_by(rows.T, 200)
    assert ((groups[:, None] == groups) == (rows[:, None] == rows).all(axis=2)).all()


def test_a_truth_table_holds_every_combination():
    full = np.array(list(product([0, 1], [0, 1], [1, 2, 3])))

    def is_truth_table(rows):
        return problem_of(rows, np.arange(len(rows)) % 2).is_truth_table

    assert is_truth_table(full)
    assert is_truth_table(np.array(list(product([0, 1], repeat=13))))
    assert is_truth_table(np.column_stack([full, 1 - full[:, 0], np.ones(12)]))
    assert is_truth_table(np.tile(full, (2, 1)))
    assert not is_truth_table(full.repeat(2, axis=0)), "equal rows differ in class"
    assert not is_truth_table(full[1:])
    drawn = np.random.default_rng(0).integers(12, size=150)
    assert not problem_of(full[drawn], drawn % 2).is_truth_table, "a sample, though it holds every combination"
    assert not is_truth_table(full + 0.5)
    assert not is_truth_table(np.arange(8)[:, None])
    assert not is_truth_table(np.tile(full, (400, 1)))
