import numpy as np
import pytest

from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Labels

WINDOW = Window(Bounds(0, 0, 1, 1), 320, 300)


def picture(count, **options):
    values = np.abs(np.subtract.outer(np.arange(count), np.arange(count))) * 1.5
    return MatrixPicture(values, [f"p{index}" for index in range(count)], **options)


def texts(matrix):
    marks = matrix.plot().marks[0].build(WINDOW)
    return [text for mark in marks if isinstance(mark, Labels) for text in mark.texts]


@pytest.mark.parametrize("count", [3, 200])
def test_a_cell_is_found_where_it_is_drawn_in_any_order(count):
    matrix = picture(count, order=np.arange(count)[::-1], rows=np.arange(count) + 10)
    middle = matrix.middle_of(2, 0, WINDOW)
    assert matrix.cell_at(middle, WINDOW) == (2, 0)
    assert matrix.plot().rows_at(middle, WINDOW).tolist() == [12, 10]
    assert matrix.cell_at(np.array([0.0, 1.0]), WINDOW) is None


def test_numbers_and_names_appear_only_where_they_fit():
    assert {"p2", "1.5"} <= set(texts(picture(4)))
    assert texts(picture(101)) == ["distance  0", "150"]
