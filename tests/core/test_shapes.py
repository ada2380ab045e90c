import numpy as np
import pytest

from explorer.core.shapes import SHAPES, generate

every_shape = pytest.mark.parametrize("shape", SHAPES)


@every_shape
@pytest.mark.parametrize("count", [1, 2, 3, 17, 1000])
def test_gives_exactly_the_count_and_mostly_stays_on_the_sheet(shape, count):
    points, classes = generate(shape, count)
    assert (points.shape, classes.shape) == ((count, 2), (count,))
    assert ((points > -0.5) & (points < (12.5, 10.5))).all(axis=1).mean() > 0.97


@every_shape
def test_the_seed_and_the_noise_decide_the_points(shape):
    points = generate(shape, 50, 1, 3)[0]
    assert (points == generate(shape, 50, 1, 3)[0]).all()
    assert (points != generate(shape, 50, 1, 4)[0]).any()
    assert (points != generate(shape, 50, 2, 3)[0]).any()


def test_a_grid_without_noise_has_exactly_equal_gaps():
    points = generate("grid", 900, 0)[0]
    assert len({gap for axis in points.T for gap in np.diff(np.unique(axis))}) == 1
