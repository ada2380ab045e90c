import numpy as np
import pytest

from explorer.cli.main import main


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert main(["run", *map(str, arguments)]) == 0
        return capsys.readouterr()

    return run


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text)
        return tmp_path / "table.csv"

    return write


def test_the_summary_counts_the_columns_and_its_advice_takes_them_all(printed, answer, table):
    names = ["mass, kg", *(f"m{number}" for number in range(12))]
    values = np.random.default_rng(0).random((30, 13))
    rows = [",".join([f"P{i}", *map(str, row), str(i % 2), ""]) for i, row in enumerate(values)]
    path = table("\n".join([",".join(["name", *(f'"{name}"' for name in names), "class", "unused"]), *rows]))
    arguments = "kmeans", path, "--truth", "class"
    assert "2 of 13 columns. --all-columns" in printed(*arguments).out
    assert answer("run", *arguments, "--all-columns")["columns"] == names
    assert "columns" not in printed(*arguments, "--all-columns").out


def test_all_columns_overrides_a_session_and_keeps_the_other_options(answer, refusal, tmp_path):
    answer("run", "kmeans", "example:iris", "--centers", "1,0;4,1", "--save", tmp_path / "a.cxs")
    assert np.shape(answer("run", "kmeans", tmp_path / "a.cxs", "--all-columns")["centers"]) == (2, 4)
    assert answer("run", "kmeans", "example:iris", "--all-columns", "--centers", "5,3,1,0")["n"] == 150
    assert "--columns" in refusal("run", "kmeans", "example:iris", "--all-columns", "--columns", "x")


@pytest.mark.parametrize(("last", "advice"), [("", "No row has a value in all"), ("4.5", "leaves 1 row")])
def test_the_advice_allows_for_missing_values(printed, table, last, advice):
    path = table(f"a,b,c,d\n1.5,2.5,3.5,{last}\n2.5,1.5,,1.5\n7.5,3.5,,2.5\n")
    assert advice in printed("kmeans", path, "--columns", "a,b").out


def test_a_matrix_read_as_points_is_pointed_out(printed, table):
    path = table(",a,b,c\na,0,1,4\nb,1,0,3\nc,4,3,0\n")
    assert "looks like a distance matrix, but was read as points. Use --matrix." in printed("linkage", path).err
    assert "such as linkage" in printed("kmeans", path, "--json").err
    assert printed("linkage", path, "--matrix").err == printed("linkage", "example:iris").err == ""


@pytest.mark.parametrize(
    ("classes", "ari", "unclassified", "words"),
    [
        ("ppqq", 1, 0, "against kind: 1\n"),
        ("ppq?", 1, 1, "leaving out 1 row with no class"),
        ("p???", None, 3, "only one row has a class"),
        ("????", None, 4, "no row has a class"),
    ],
)
def test_the_ari_says_how_many_rows_had_no_class(printed, answer, table, classes, ari, unclassified, words):
    rows = [f"{x},0.5,{kind}" for x, kind in zip((0.5, 1.5, 8.5, 9.5), classes, strict=True)]
    arguments = "kmeans", table("\n".join(["x,y,kind", *rows])), "--k", 2, "--truth", "kind"
    result = answer("run", *arguments)
    assert (result["ari"], result["unclassified"]) == (ari, unclassified)
    assert words in printed(*arguments).out
