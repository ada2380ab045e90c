"""The exported script is run, and must leave the lab's clusters in `labels`."""

import ast
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from explorer.core.errors import InputError
from explorer.description.names import renamed
from explorer.export.python.script import python_script
from explorer.io.examples import example_named
from explorer.io.tables.reader import read_table
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.table import Column, Table
from tests.documents import dataset_of, document_of, scene_of

WITHOUT_SCRIPT = {"distances", "axioms", "features", "compare"}
CUSTOMERS = example_named("customers").dataset()
PREPARED = CUSTOMERS.choose(
    columns=("age", "income", "visits", "spend"), fill="median", log=("income", "spend"), standardize=True
)
GRID = np.random.default_rng(0).integers(0, 5, (40, 3)) + np.array([1, 7, 3])


def repeated(source, lab="kmeans", **settings):
    """The script's text, once it has been seen to give the same points and clusters."""
    scene = scene_of(source, lab, **settings)
    text, variables = python_script(lab, scene), {"print": lambda _: None}
    exec(text, variables)
    data = scene.data
    np.testing.assert_allclose(variables["X"], data.matrix.values if data.matrix else data.points, atol=1e-12)
    np.testing.assert_array_equal(variables["labels"], lab_named(lab).labels(scene))
    return text


@pytest.mark.parametrize("lab", sorted(LAB_TITLES.keys() - WITHOUT_SCRIPT))
def test_every_lab_that_clusters_is_repeated_by_scikit_learn_from_the_file(lab):
    text = repeated(PREPARED, lab)
    assert "customers.csv" in text and ("model.fit_predict(" in text or "scikit-learn has no" in text)
    assert len(text.splitlines()) < 75


@pytest.mark.parametrize("lab", sorted(WITHOUT_SCRIPT))
def test_the_other_labs_say_where_a_script_is_offered(lab):
    with pytest.raises(InputError, match="offered in k-means"):
        python_script(lab, None)


@pytest.mark.parametrize(
    "choices",
    [
        {"fill": None},
        {"fill": "mean", "columns": ("region", "spend", "channel", "age")},
        {"fill": None, "columns": ("age", "region"), "standardize": False},
        {"sample": 30, "columns": ("income", "region")},
        {"sample": 30, "fill": None},
    ],
)
@pytest.mark.parametrize("has_file", [True, False])
def test_it_prepares_the_same_way(choices, has_file):
    data = PREPARED.choose(**choices)
    text = repeated(data if has_file else replace(data, table=replace(data.table, origin=None)))
    assert ("read_csv" in text) == has_file


@pytest.mark.parametrize(
    "settings",
    [
        {"init": "partition"},
        {"init": "random", "max_iter": 1},
        {"init": "random", "stop": "iterations", "max_iter": 3},
        {"init": "random", "stop": "centers"},
        {"centers": [[1, 7, 3], [3, 7, 3], [90, 90, 90]]},
        {"init": "random", "edits": [[3, [0, 2], [[1.1, 7, 3], [5, 9.3, 6]]]]},
    ],
)
@pytest.mark.parametrize("lab", ["kmeans", "em"])
def test_starts_stops_ties_empty_clusters_and_hand_edits(lab, settings):
    repeated(GRID, lab, **settings)


@pytest.mark.parametrize("covariance", ["fixed", "spherical", "diagonal", "tied", "full"])
@pytest.mark.parametrize(("columns", "hard"), [("age spend", False), ("age spend", True), ("age channel", False)])
def test_every_kind_of_em(covariance, columns, hard):
    data = PREPARED.choose(columns=tuple(columns.split()), sample=120)
    repeated(data, "em", covariance=covariance, hard=hard, init="kmeans++", max_iter=25)


@pytest.mark.parametrize(
    "settings",
    [
        {"equal_weights": True},
        {"equal_weights": True, "covariance": "tied"},
        {"centers": [[-1, 0, 0, 0], [1, 0, 0, 0]], "weights": [0.1, 0.9], "variances": [[2], [0.3]], "max_iter": 2},
    ],
)
def test_em_with_given_or_equal_weights(settings):
    repeated(PREPARED, "em", **settings)


@pytest.mark.parametrize("method", ["single", "complete", "average", "median", "centroid", "ward"])
@pytest.mark.parametrize("points", [GRID, PREPARED.points[:40]], ids=["tied", "untied"])
def test_every_linkage(method, points):
    repeated(points, "linkage", method=method, k=7)


@pytest.mark.parametrize(
    "settings",
    [
        *({"k": 7, "metric": metric} for metric in ("manhattan", "chebyshev", "cosine", "correlation")),
        *({"k": 7, "transform": transform} for transform in ("square", "root", "log", "rank")),
        {"distance": 2.0},
        {"fraction": 0.4},
    ],
)
@pytest.mark.parametrize("points", [GRID, PREPARED.points[:40]], ids=["tied", "untied"])
def test_measures_transforms_and_stopping_rules(settings, points):
    repeated(points, "linkage", method="average", **settings)


def test_ties_that_only_the_library_breaks_otherwise_and_copies_of_a_point():
    iris = example_named("iris").dataset().choose(columns=("petal_length", "petal_width"))
    repeated(iris, "linkage", method="centroid", k=5)
    repeated(dataset_of(GRID[:, :1] % 2).choose(standardize=True), "linkage", method="centroid", k=6)


def test_a_matrix_is_read_from_its_file():
    assert "cities.csv" in repeated("example:cities", "linkage", method="average")


@pytest.mark.parametrize("reach", [0.1, 0.2])
def test_dbscan_keeps_a_point_at_exactly_the_reach(reach):
    repeated(GRID / 10, "dbscan", reach=reach, min_points=3)


ROWS = [(1.5, 2000, "NA"), (2.5, 1000, "ÉU"), (None, 3000, "NA"), (9.25, 8000, "US"), (8.5, 9000, "US"), (7, 7, "ÉU")]


def lines(pattern, gap="", decimal="."):
    return "".join(pattern.format(str(a or gap).replace(".", decimal), b, c) + "\n" for a, b, c in ROWS)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a;b;zone\n" + lines("{};{};{}", decimal=","), "utf-8-sig"),
        ("größe;b;zone\n" + lines("{};{};{}", "?", ","), "cp1252"),
        ("a\tb\tzone\r\n" + lines("{}\t{}\t{}\r"), "utf-16"),
        (lines("{},{},{}"), "utf-8"),
        ("a   b  zone\n" + lines("  {} {}   {}", "NA"), "utf-8"),
        ("a, b, zone\n" + lines("{}, {}, {}", "?"), "utf-8"),
        ("a,b,zone\n" + lines('{},"{:,}",{}'), "utf-8"),
        ("Survey of 2020\n\na,b,zone\n" + lines("{},{},{}") + "\nSource: made up\n", "utf-8"),
        ("a,b,zone\n" + lines("{},{},{},"), "utf-8"),
        ("@relation r\n@attribute a real\n@attribute b real\n@attribute z {NA,ÉU,US}\n@data\n" + lines("{},{},{}", "?"),
         "utf-8"),
    ],
)  # fmt: skip
def test_an_awkward_file_is_read_by_pandas(tmp_path, text, encoding):
    (path := tmp_path / "it's.csv").write_bytes(text.encode(encoding))
    table = read_table(path)
    assert "read_csv" in repeated(Dataset(table, table.names(), fill="mean"), k=2)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("top", [0, 2])
def test_a_workbook_is_read_by_pandas(tmp_path, top):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in [*[()] * top, ("a", "b", "zone"), *ROWS]:
        sheet.append([*[None] * top, *row])
    book.save(tmp_path / "book.xlsx")
    assert "read_excel" in repeated(Dataset(read_table(tmp_path / "book.xlsx"), ("zone", "a", "b")), k=2)


def test_a_wide_array_makes_a_short_script(tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).normal(size=(30, 500)))
    data = document_of(tmp_path / "wide.npy").dataset
    assert len(repeated(data.choose(columns=data.all_columns), init="random")) < 1_000


def test_data_that_its_file_no_longer_gives_is_written_out(tmp_path):
    (path := tmp_path / "table.csv").write_text("a,b,secret\n" + lines("{},{},{}", 4))
    data = document_of(path).dataset
    changed = data.with_moved(np.array([5]), np.array([[3.0, 3.0]])), data.without(np.array([2]))
    texts = [repeated(each, k=2) for each in (*changed, Dataset.of(read_table(path.read_text())))]
    path.unlink()
    for text in (*texts, repeated(data, k=2)):
        assert "pd.DataFrame" in text and "secret" not in text


def test_users_text_stays_text():
    words = ["'); raise SystemExit #", 'a\n"""b\\', "{x} \u2028 coding: utf-7"]
    table = Table.of_points(GRID[:6, :2], words[:2], words[2]).with_column(Column.of_words(words[2], words * 2))
    data = Dataset(table, tuple(words), log=(words[0],))
    repeated(data, k=2)
    scene = scene_of(data, k=2)
    names = renamed((), data, lab_named("kmeans").labels(scene), 1, words[0])
    tree = ast.parse(python_script("kmeans", scene, names).encode())
    assert ast.literal_eval(tree.body[-2].value) == {0: "Cluster 1", 1: words[0]}


def test_there_is_nothing_to_repeat_before_a_center_is_placed():
    with pytest.raises(InputError, match="no clusters yet"):
        python_script("kmeans", scene_of(dataset_of(GRID), init="hand"))
