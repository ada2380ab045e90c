import numpy as np
import pytest


def write(path, features, classes):
    rows = (",".join([*map(str, row), f"c{kind}"]) for row, kind in zip(features.tolist(), classes, strict=True))
    path.write_text("\n".join([",".join([*"abcde"[: features.shape[1]], "kind"]), *rows]))
    return path


@pytest.mark.parametrize("seed", range(6))
def test_copies_of_rows_do_not_make_noise_relevant_or_leak_into_the_test(answer, tmp_path, seed):
    rng = np.random.default_rng(seed)
    rows = np.arange(60).repeat(2) if seed % 2 else rng.choice(60, 200)
    table = write(tmp_path / "a.csv", rng.normal(size=(60, 5)).round(2)[rows], rng.integers(2, size=60)[rows])
    found = answer("run", "features", table, "--target", "kind", "--relevance")
    assert (found["n"], found["strong"], found["weak"]) == (len(set(rows)), [], [])
    assert found["unseen_accuracy"] < 0.72


def test_rows_that_repeat_by_chance_are_all_kept(answer, tmp_path):
    rng = np.random.default_rng(0)
    table = write(tmp_path / "a.csv", rng.integers(20, size=(900, 2)), rng.integers(2, size=900))
    assert answer("run", "features", table, "--target", "kind")["n"] == 900
