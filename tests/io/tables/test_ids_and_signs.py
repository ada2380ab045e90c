import pytest

from explorer.io.tables.reader import read_table
from explorer.model.dataset import Dataset


def read(tmp_path, header, firsts, encoding="utf-8"):
    rows = "".join(f"{first},{index * 7 % 11}.5,{index * 3 % 13}.25\n" for index, first in enumerate(firsts))
    (tmp_path / "a.csv").write_bytes(f"{header}\n{rows}".encode(encoding))
    return read_table(tmp_path / "a.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("header", ["size m³,a,b", "price £,size µm,b", "Ø mm,Å,b", "µg/m³,°C,cm³", "§ 3,¥,½"])
def test_signs_alone_do_not_change_the_code_page(tmp_path, header, encoding):
    assert ",".join(read(tmp_path, header, [1.5, 2.5], encoding).names()) == header


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("customerid", [5, 91, 17, 3, 44, 8, 72, 60, 29]),
        ("Respondent", [1001, 1002, 1003, 1005, 1006, 1007, 1010, 1011, 1012]),
        ("who", [73557, 73561, 73566, 73570, 73578, 73580, 73587, 73590, 73599]),
        ("Student", [1, 2, 3, 4, 6, 7, 8, 9, 10]),
        ("icd9_code", ["250.00", "250.0", "401.10", "401.9", "272.4", "530.81", "311", "493.9", "244.9"]),
    ],
)
def test_a_first_column_that_numbers_the_rows_is_no_axis(tmp_path, name, values):
    table = read(tmp_path, f"{name},h,w", values)
    assert Dataset.of(table).columns == ("h", "w")
    assert table[name].written(slice(None)) == list(map(str, values))


@pytest.mark.parametrize(
    ("name", "values"), [("age", range(18, 40)), ("paid", range(1200, 9000, 350)), ("year", range(1990, 2010))]
)
def test_a_measurement_that_the_table_is_sorted_by_stays_one(tmp_path, name, values):
    assert read(tmp_path, f"{name},h,w", values)[name].kind == "number"


def test_a_header_of_years_over_values_that_look_like_years(tmp_path):
    rows = "".join(f"L{row},{1900 + 17 * row},{2000 + row * row},{1980 + 13 * row},{2100 - row}\n" for row in range(6))
    (tmp_path / "a.csv").write_text(f"country,1990,1995,2000,2005\n{rows}")
    assert read_table(tmp_path / "a.csv").names()[1:] == ("1990", "1995", "2000", "2005")
