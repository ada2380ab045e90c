"""The truth tables among the examples follow their rules, and teach what they promise."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from explorer.io.examples import example_named

TABLES = Path(__file__).parent / "tables"
BIT, THREE = (0, 1), (1, 2, 3)
RULES = {
    "xor": [(a, b, noise, a ^ b) for a, b, noise in product(BIT, repeat=3)],
    "and": [(a, b, 1, 1 - a, a & b) for a, b in product(BIT, repeat=2)],
    "corral": [
        (a0, a1, b0, b1, noise, (a0 & a1 | b0 & b1) ^ lies, a0 & a1 | b0 & b1)
        for a0, a1, b0, b1, noise in product(BIT, repeat=5)
        for lies in (0, 0, 0, 1)
    ],
    "monk1": [(*a, a[0] == a[1] or a[4] == 1) for a in product(THREE, THREE, (1, 2), THREE, (1, 2, 3, 4), (1, 2))],
}


def source(name):
    return f"example:{name}" if name in RULES else TABLES / f"{name}.csv"


@pytest.mark.parametrize("name", RULES)
def test_an_example_follows_its_rule(name):
    table = example_named(name).dataset().table
    assert np.column_stack([column.values for column in table.columns]).tolist() == list(map(list, RULES[name]))


@pytest.mark.parametrize("learner", ["bayes", "knn", "tree"])
@pytest.mark.parametrize(
    ("name", "search", "selected", "accuracy", "evaluations"),
    [
        ("xor", "forward", "", 0.5, 3),
        ("xor", "backward", "a b", 1, 6),
        ("xor-decoy", "filter", "decoy a", 0.75, 0),
        ("xor-copy", "exhaustive", "a b", 1, 7),
        ("and", "backward", "a b", 1, 10),
        ("corral", "forward", "decoy", 0.75, 11),
        ("corral", "backward", "a0 a1 b0 b1", 1, 16),
        ("monk1", "forward", "a5", 0.75, 11),
        ("monk1", "exhaustive", "a1 a2 a5", 1, 63),
    ],
)
def test_searches_on_truth_tables(answer, learner, name, search, selected, accuracy, evaluations):
    found = answer("run", "features", source(name), "--target", "y", "--learner", learner, "--search", search)
    assert (found["selected"], found["accuracy"], found["evaluations"]) == (selected.split(), accuracy, evaluations)
    assert (found["estimated"], found["unseen_accuracy"]) == (False, None)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "selected"), [("xor", "a b"), ("corral", "a0 a1 b0 b1"), ("monk1", "a1 a2 a5")])
def test_annealing_escapes_what_traps_forward_search(answer, name, selected, seed):
    options = "--search", "annealing", "--learner", "bayes", "--seed", seed
    assert answer("run", "features", source(name), *options)["selected"] == selected.split()


@pytest.mark.parametrize(
    ("name", "strong", "weak", "irrelevant"),
    [
        ("xor", "a b", "", "noise"),
        ("xor-decoy", "a b", "decoy", ""),
        ("xor-copy", "b", "a copy", ""),
        ("and", "b", "a not_a", "constant"),
        ("corral", "a0 a1 b0 b1", "decoy", "noise"),
        ("monk1", "a1 a2 a5", "", "a3 a4 a6"),
    ],
)
def test_relevance_in_truth_tables(answer, name, strong, weak, irrelevant):
    grades = {"strong": strong, "weak": weak, "irrelevant": irrelevant}
    found = answer("run", "features", source(name), "--target", "y", "--relevance")
    assert found["relevance"] == {feature: grade for grade, names in grades.items() for feature in names.split()}


def test_changing_the_odds_is_not_enough_and_ten_rows_of_a_sample_decide_nothing(answer):
    command = "run", "features", source("nudge"), "--target", "y", "--relevance"
    assert answer(*command, "--table", "population")["relevance"] == {"a": "irrelevant"}
    assert answer(*command)["relevance"] == {"a": "undecided"}


@pytest.mark.parametrize(("name", "lucky"), [("xor", 0.5), ("monk1", 0.75)])
def test_the_filter_solves_these_only_by_luck_and_the_wrapper_for_good(answer, name, lucky):
    found = answer("run", "features", source(name), "--activity", "compare")
    assert (found["filter_accuracy"], found["filter_accuracy_from_right"], found["wrapper_accuracy"]) == (1, lucky, 1)
    assert answer("run", "features", source(name), "--search", "filter")["tied"]
    assert not answer("run", "features", source(name), "--search", "filter", "--keep", len(RULES[name][0]) - 1)["tied"]


@pytest.mark.parametrize(("columns", "accuracy"), [("a,b", 0.75), ("a,b,constant", 1), ("b,not_a", 1)])
def test_an_irrelevant_constant_rescues_the_perceptron(answer, columns, accuracy):
    options = "--learner", "perceptron", "--columns", columns, "--search", "exhaustive"
    assert answer("run", "features", "example:and", *options)["accuracy"] == accuracy


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_survey_is_a_sample_in_which_noise_is_irrelevant(answer, tmp_path, seed):
    rng = np.random.default_rng(seed)
    answers = rng.integers(2, size=(300, 5))
    rows = np.column_stack([answers, answers[:, 0] ^ (rng.random(300) < 0.25)])
    np.savetxt(tmp_path / "survey.csv", rows, "%d", ",", header="a,b,c,d,e,y", comments="")
    result = answer("run", "features", tmp_path / "survey.csv", "--target", "y", "--relevance")
    assert result["estimated"]
    assert result["relevance"] == {"a": "strong"} | dict.fromkeys("bcde", "irrelevant")
