"""The lab works on the columns as the data panel prepared them."""

import numpy as np
import pytest

from explorer.io.sources import open_source
from explorer.labs.registry import lab_named
from explorer.model.frame import Gesture
from tests.documents import scene_of

KINDS = np.arange(80) % 2
_RNG = np.random.default_rng(0)
AGES = _RNG.normal(40, 9, 80).round(2)
INCOMES = np.exp(_RNG.normal(8 + 2 * KINDS, 1.5)).round(2)
INCOMES[::7] = np.nan


def write(path, incomes):
    rows = zip(AGES, AGES[::-1], incomes, KINDS, strict=True)
    path.write_text("\n".join(["age,height,income,kind", *(",".join(map(str, row)) for row in rows)]))
    return path


@pytest.mark.parametrize("search", [("forward",), ("filter", "--score", "variance")])
def test_the_result_is_that_of_a_table_prepared_beforehand(answer, tmp_path, search):
    prepared = np.log(np.where(np.isnan(INCOMES), np.nanmedian(INCOMES), INCOMES))

    def result(incomes, *options):
        table = write(tmp_path / "a.csv", incomes)
        return answer("run", "features", table, "--target", "kind", "--search", *search, *options) | {"seconds": 0}

    assert result(INCOMES, "--fill", "median", "--log", "income") == result(prepared) != result(INCOMES)


def test_the_picture_says_what_was_done_and_a_copy_is_a_true_copy(tmp_path):
    dataset = open_source(str(write(tmp_path / "a.csv", INCOMES))).dataset
    dataset = dataset.choose(columns=("age", "income"), truth="kind", fill="mean", log=("income",))
    lab, scene = lab_named("features"), scene_of(dataset, "features", search="filter")
    frame = lab.frame(scene)
    assert "ln income" in (frame.chart.x.title, frame.chart.y.title)
    assert "12 gaps filled (mean). Logarithm of income." in lab.summary(scene)
    copied = lab.react(scene, Gesture("click", ("copy", "income"))).dataset
    np.testing.assert_array_equal(copied.table["copy of ln income"].values, dataset.points[:, 1])
