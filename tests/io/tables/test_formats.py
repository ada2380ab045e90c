"""Workbooks and NumPy files."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.io.tables.reader import read_table
from explorer.model.reading import Reading
from tests.io.tables.workbooks import write_ods, write_xlsx

# survey.xls holds the same.
SHEETS = {
    "Cover": [["Class survey"], ["Week", 3]],
    "Data": [["Results"], [], ["name", "x", "y"], ["Zoë", 1.234, 10], ["Al", -2.5, None], ["Bo", 3, "1,5"]],
    "More": [["a", "b"], [1, 2], [3, 4]],
}


@pytest.fixture(params=["xlsx", "ods", "xls"])
def workbook(request, tmp_path):
    # The wrong extension, since the contents decide.
    path = tmp_path / "survey.csv"
    if request.param == "xls":
        return shutil.copy(Path(__file__).with_name("survey.xls"), path)
    return {"xlsx": write_xlsx, "ods": write_ods}[request.param](path, SHEETS)


def test_the_first_sheet_with_a_table_is_read(workbook):
    table = read_table(workbook)
    assert (table.origin.found.sheet, table.origin.sheets) == ("Data", tuple(SHEETS))
    assert table["name"].levels == ("Zoë", "Al", "Bo")
    np.testing.assert_equal([table["x"].values, table["y"].values], [[1.234, -2.5, 3], [10, np.nan, 1.5]])


def test_choosing_a_sheet(workbook):
    assert read_table(workbook, Reading(sheet="More")).names() == ("a", "b")
    assert read_table(workbook, Reading(sheet="3")).names() == ("a", "b")
    with pytest.raises(InputError, match="The sheets are Cover, Data and More"):
        read_table(workbook, Reading(sheet="Less"))


def test_a_truncated_workbook(workbook):
    workbook.write_bytes(workbook.read_bytes()[:600])
    with pytest.raises(InputError, match="damaged"):
        read_table(workbook)


def test_a_message_gives_the_row_of_the_sheet(tmp_path):
    rows = [[], [], [None, "x", "y"], [None, 1, 2], [None, "one", 3], [None, 4, 5]]
    with pytest.raises(InputError, match='"one" on sheet row 5'):
        read_table(write_xlsx(tmp_path / "a.xlsx", {"S": rows}))


def test_stored_numbers_are_exact(tmp_path):
    values = [0.1 + 0.2, 1e-9, 1.5e22, 123.456, -1.001]
    assert read_table(write_xlsx(tmp_path / "a.xlsx", {"S": [[v] for v in values]}))["1"].values.tolist() == values


@pytest.mark.parametrize(
    ("array", "cells"),
    [
        (np.array([[1, 2], [3, 4]], ">i2", order="F"), {"1": ["1", "3"], "2": ["2", "4"]}),
        (np.array([0.5, np.inf], np.float32), {"1": ["0.5", ""]}),
        (np.array([(1.5, "a"), (2, "b")], [("x", float), ("k", "U1")]), {"x": ["1.5", "2"], "k": ["a", "b"]}),
    ],
)
def test_arrays(tmp_path, array, cells):
    np.save(tmp_path / "a.npy", array)
    assert {c.name: [c.text(0), c.text(1)] for c in read_table(tmp_path / "a.npy").columns} == cells


@pytest.mark.parametrize(
    ("array", "said"),
    [
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (np.zeros((0, 2)), "empty"),
        (np.ones(2, complex), "complex"),
        (np.array([{}, 1], object), "Python objects"),
    ],
)
def test_arrays_that_are_no_table(tmp_path, array, said):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match=said):
        read_table(tmp_path / "a.npy")
