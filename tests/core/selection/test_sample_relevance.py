"""Relevance in a sample, on generated tables; and its tests of significance, against SciPy and real shuffles."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency, pearsonr, rankdata
from sklearn.datasets import load_iris, load_wine, make_classification

from explorer.core.selection.significance import contingency, g_test, trend_test
from tests.core.selection.samples import any_relevant, grades, noise, rules, with_noise


def test_noise_is_rarely_called_relevant_and_changes_no_verdict():
    results = [with_noise(seed, counts=(2, 3, 5, 7, 16)) for seed in range(100)]
    assert sum(any_relevant(found) for _, _, found in results) <= 2
    assert [beside for _, beside, _ in results] == [alone for alone, _, _ in results]


@pytest.mark.parametrize("name", rules(np.random.default_rng(0), 1))
@pytest.mark.parametrize("rows", [900, 4000])
def test_with_enough_rows_every_verdict_is_right(name, rows):
    rng = np.random.default_rng(rows)
    columns, classes, expected = rules(rng, rows)[name]
    assert grades(columns + noise(rng, rows, 2), classes)[:-2] == expected


def test_with_enough_rows_noise_is_irrelevant():
    rng = np.random.default_rng(0)
    found = "".join(grades(own + noise(rng, 900, 4), classes)[-4:] for own, classes, _ in rules(rng, 900).values())
    assert found.count("i") > 0.95 * len(found)


def test_a_few_rows_show_a_plain_effect_and_leave_the_rest_undecided():
    a, b, c = np.random.default_rng(0).normal(size=(3, 30))
    assert grades([a, b, c, np.ones(30)], a > 0) == "suui"


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_the_order_of_rows_and_columns_and_their_units_do_not_matter(load):
    points, classes = load(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(classes))
    found = grades(list(points.T), classes)
    assert "i" not in found
    assert grades(list(-1024 * points[order].T[::-1]), classes[order]) == found[::-1]


@pytest.mark.parametrize(("redundant", "expected"), [(0, "sssiii"), (2, "wwwwwi")])
def test_scikit_learns_informative_and_redundant_features(redundant, expected):
    points, classes = make_classification(
        2000, 6, n_informative=3, n_redundant=redundant, shuffle=False, random_state=1
    )
    assert grades(list(points.T), classes) == expected


def test_with_many_rows_the_tests_agree_with_scipy():
    rng = np.random.default_rng(0)
    codes = rng.integers(5, size=4000)
    classes = (rng.random(4000) < 0.45 + 0.015 * codes).astype(int)
    counts = contingency(np.zeros(4000, dtype=int), codes, classes)
    assert g_test(counts).p == pytest.approx(chi2_contingency(counts[0], lambda_="log-likelihood").pvalue, rel=0.15)
    assert trend_test(counts).p == pytest.approx(pearsonr(rankdata(codes), classes).pvalue, rel=0.02)


@pytest.mark.parametrize(("rows", "groups", "share"), [(24, 1, 0.5), (64, 8, 0.5), (200, 4, 0.05), (400, 2, 0.3)])
def test_a_shuffled_feature_has_no_bits_on_average_however_sparse_the_table(rows, groups, share):
    rng = np.random.default_rng(rows)
    group, classes = np.arange(rows) % groups, (rng.random(rows) < share).astype(int)
    codes = rng.integers(4, size=rows).reshape(-1, groups)
    tests = [g_test(contingency(group, rng.permuted(codes, axis=0).ravel(), classes)) for _ in range(400)]
    assert abs(np.mean([test.bits for test in tests])) < 0.15 * tests[0].error
    assert np.mean([test.p < 0.05 for test in tests]) < 0.08
