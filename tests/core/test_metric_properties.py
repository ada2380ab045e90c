from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.distances import METRIC_TITLES, pairwise
from explorer.core.metric_properties import (
    CAN_FAIL,
    PROPERTIES,
    judge_matrix,
    judge_points,
    same_direction_witness,
)

seeds = st.integers(0, 10**6)


def plain_witnesses(d, same):
    pairs, slack = list(product(range(len(d)), repeat=2)), 1e-9 * np.abs(d).max()
    return [
        next(((i, j) for i, j in pairs if d[i, j] < 0), None),
        next(((i, j) for i, j in pairs if abs(d[i, j] - d[j, i]) > slack), None),
        next(((i, j) for i, j in pairs if (d[i, j] == 0) != same(i, j)), None),
        next(((i, j, k) for i, j, k in permutations(range(len(d)), 3) if d[i, k] > d[i, j] + d[j, k] + slack), None),
    ]


@given(seeds, st.integers(1, 7), st.booleans(), st.integers(-1, 4))
def test_a_matrix_gets_the_witnesses_that_plain_loops_find(seed, count, symmetric, lowest):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(lowest, 10, (count, count)).astype(float)
    matrix = np.minimum(matrix, matrix.T) if symmetric else matrix
    np.fill_diagonal(matrix, rng.random(count) < 0.1)
    assert [verdict.witness for verdict in judge_matrix(matrix)] == plain_witnesses(matrix, int.__eq__)


@pytest.mark.parametrize("metric", METRIC_TITLES)
@given(seeds, st.integers(1, 9), st.integers(1, 3))
def test_points_get_the_witnesses_that_plain_loops_find_and_theorems_hold(metric, seed, count, columns):
    points = np.random.default_rng(seed).choice([-2.0, -1, 1, 2, 4], (count, columns))
    found = [verdict.witness for verdict in judge_points(points, metric)]
    assert found == plain_witnesses(pairwise(points, metric), lambda i, j: (points[i] == points[j]).all())
    assert {name for name, witness in zip(PROPERTIES, found, strict=True) if witness} <= set(CAN_FAIL.get(metric, ()))
    if metric == "cosine":
        assert same_direction_witness(points) == found[2]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_rounding_on_a_distant_line_is_no_failure(metric):
    points = 1e9 + np.random.default_rng(0).random((80, 1)) * [0.3, 0.7]
    assert not any(verdict.witness for verdict in judge_points(points, metric))


def test_one_bad_pair_among_many_rows_is_found_and_a_sample_says_so():
    points = np.random.default_rng(0).normal(size=(700, 5))
    points[699] = 3 * points[650]
    _, _, identity, triangle = judge_points(points, "cosine")
    assert (identity.witness, identity.sampled, triangle.sampled) == ((650, 699), False, True)
    d = pairwise(points[list(triangle.witness)], "cosine")
    assert d[0, 2] > d[0, 1] + d[1, 2]

    matrix = pairwise(points)
    matrix[698, 699] += 0.01
    assert list(judge_matrix(matrix))[1].witness == (698, 699)
