import csv
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_samples

from explorer import api
from explorer.cli.main import main
from explorer.core.shapes import generate
from explorer.description.figures.checks import verdict
from explorer.description.figures.subject import Subject
from explorer.description.lab_clustering import LabClustering
from explorer.description.topics import TOPICS, Choice, figure_for
from explorer.export.picture import Picture
from explorer.io.python_data import column_of
from explorer.labs.base.titles import ALGORITHMS
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.table import Table
from explorer.views.theme import THEMES, Style
from tests.documents import END, scene_of

PREPARED = "--columns", "age,income,visits,spend", "--log", "income,spend", "--fill", "median", "--standardize"
CUSTOMERS = "assets/examples/customers.csv"


def clustering_of(source, lab, **settings):
    return LabClustering(lab_named(lab), scene_of(source, lab, **settings), 16)


def dataset_of_columns(columns):
    return Dataset(Table(tuple(column_of(*named) for named in columns.items())), tuple(columns)[:2])


def verdict_of(clustering):
    return " ".join(text.text for text in verdict(clustering, with_reruns=True))


def test_the_profile_and_the_confusion_table_are_those_of_pandas(answer):
    result = answer("run", "kmeans", CUSTOMERS, *PREPARED, "--k", 4, "--truth", "region", "--describe")
    table = pd.read_csv(CUSTOMERS).assign(cluster=result["labels"])
    for profile, (_, rows) in zip(result["profile"], table.groupby("cluster"), strict=True):
        assert profile["size"] == len(rows)
        assert profile["means"] == pytest.approx(rows[["age", "income", "visits", "spend"]].mean().to_dict())
        assert profile["shares"]["channel"] == pytest.approx(rows.channel.value_counts(normalize=True).to_dict())
    confusion = result["confusion"]
    assert confusion["classes"] == list(table.region.dropna().unique())
    assert confusion["counts"] == pd.crosstab(table.cluster, table.region)[confusion["classes"]].to_numpy().tolist()


def test_describe_from_python_on_a_table_worked_by_hand():
    table = {
        "income": [1, 2, 6, 20, 21, 22, 50],
        "visits": [9, 9, 9, 1, 1, None, 5],
        "region": ["south", "south", "north", "north", "north", "north", "south"],
        "member": ["yes", "yes", "yes", "no", "no", "no", "no"],
    }
    labels = [0, 0, 0, 2, 2, 2, -1]
    result = api.describe(table, labels, columns=["income"], truth="region")
    first, empty, third = result["profile"]
    assert (first["typical"], third["typical"], empty["size"]) == (1, 4, 0)
    assert third["means"] == {"income": 21, "visits": 1}
    assert first["sentence"] == "member all yes, high visits, low income"
    assert "all north" in third["sentence"]
    assert result["silhouettes"] == pytest.approx([*silhouette_samples(np.c_[table["income"][:6]], labels[:6]), None])
    assert result["confusion"] == {"classes": ["south", "north"], "counts": [[2, 1], [0, 0], [0, 3]], "noise": [1, 0]}


@pytest.mark.parametrize(
    ("labels", "message"), [([0, 1], "2 labels for 3 rows"), (["a", "b", "a"], "whole"), ([0, 0.5, 1], "whole")]
)
def test_describe_refuses_labels_that_do_not_fit(labels, message):
    with pytest.raises(api.InputError, match=message):
        api.describe([[0, 1], [1, 2], [5, 5]], labels)


def test_dbscan_from_python_is_scikit_learns():
    points = np.random.default_rng(0).normal(size=(200, 2))
    ours, theirs = api.dbscan(points, 0.3, 5), DBSCAN(eps=0.3, min_samples=5).fit(points)
    assert np.array_equal(np.flatnonzero(ours.core), theirs.core_sample_indices_)
    assert np.array_equal(ours.labels, theirs.labels_)
    assert api.dbscan(points).reach > 0


@pytest.mark.parametrize("lab", ALGORITHMS)
def test_separate_blobs_are_stable_in_every_lab_and_not_called_uniform(lab):
    points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([[0, 0], [20, 0], [0, 20]], 30, axis=0)
    clustering = clustering_of(points, lab)
    assert clustering.stability.overlaps.min() > 0.85
    assert "No better" not in verdict_of(clustering)


@pytest.mark.parametrize(("seed", "width"), [(0, 2), (1, 2), (2, 5)])
def test_a_uniform_cube_is_called_what_it_is(seed, width):
    clustering = clustering_of(np.random.default_rng(seed).uniform(size=(200, width)), "kmeans", k=4)
    assert "No better than data with no structure" in verdict_of(clustering)


@pytest.mark.parametrize(("shape", "lab"), [("rings", "linkage"), ("rings", "spectral"), ("spirals", "linkage")])
def test_shapes_with_space_between_them_are_not_called_uniform(shape, lab):
    assert "Separated by gaps" in verdict_of(clustering_of(generate(shape, 300, 0.5)[0], lab, k=2))


@pytest.mark.parametrize("lab", ["kmeans", "linkage"])
def test_repeated_answers_on_a_scale_have_no_gaps(lab):
    points = np.random.default_rng(0).integers(1, 6, (600, 2)).astype(float)
    assert "Separated" not in verdict_of(clustering_of(points, lab, k=3))


def test_slices_of_a_round_cloud_are_unstable():
    assert clustering_of(np.random.default_rng(0).normal(size=(150, 6)), "kmeans", k=4).stability.overlaps.max() < 0.8


def test_initial_medoids_are_not_looked_for_in_a_sample(monkeypatch):
    monkeypatch.setattr("explorer.description.reruns._MOST_SAMPLED", 40)
    points = np.random.default_rng(0).normal(size=(60, 2)) + 9 * (np.arange(60) % 2)[:, None]
    clustering = clustering_of(points, "kmedoids", k=2, initial_medoids=[0, 59])
    assert clustering.stability.overlaps.tolist() == [1, 1]
    assert "More structure" in verdict_of(clustering)


def test_large_data_is_checked_on_a_sample_that_is_named():
    points = np.random.default_rng(0).normal(size=(21_000, 2)) + 9 * (np.arange(21_000) % 2)[:, None]
    words = verdict_of(clustering_of(points, "kmeans", k=2, init="kmeans++"))
    assert "estimated on a sample of 20,000" in words
    assert "runs of 3,000 points" in words


ODD_TABLES = {
    "one point": {"x": [1.0]},
    "equal points": {"x": [2.0] * 5, "y": [1e-90] * 5, "empty": [np.nan] * 5},
    "far and wide": {"x": 1.7e12 + np.arange(9.0) ** 2, "y": np.arange(9.0) % 2, "huge": 1e300 * np.arange(9)},
    "many levels": {"x": np.arange(80.0) % 40, "y": np.arange(80.0), "code": [f"c{n % 70}" for n in range(80)]},
}


@pytest.mark.parametrize("name", [*ODD_TABLES, "example:cities"])
def test_every_topic_can_be_painted_on_odd_tables_at_any_step(name, qapp):
    source = dataset_of_columns(ODD_TABLES[name]) if name in ODD_TABLES else name
    for place in (0, 2, END):
        scene = scene_of(source, "linkage", k=1 if name == "one point" else 2, place=place)
        subject = Subject(LabClustering(lab_named("linkage"), scene, 16), {0: "<b>"}, live=True)
        for topic, column in product(TOPICS, (None, *scene.data.table.names()[:3])):
            if column is None or (topic in ("Profile", "Confusion") and place == END and not scene.data.is_matrix):
                figure = figure_for(subject, Choice(topic, column, column))
                assert not Picture(figure, 700, 400, Style(THEMES["light"])).image().isNull()


def test_a_category_with_too_many_levels_is_named():
    subject = Subject(clustering_of(dataset_of_columns(ODD_TABLES["many levels"]), "kmeans"), {})
    for choice in (Choice("Profile"), Choice("Confusion", against="code")):
        assert 'Column "code" has 70 different values' in figure_for(subject, choice).blocks[-1].text


def test_the_command_line_prints_and_writes_a_description(tmp_path, capsys):
    files = [tmp_path / f"report.{suffix}" for suffix in ("html", "pdf", "csv")]
    reports = [f"--report={path}" for path in files]
    assert main(["run", "linkage", CUSTOMERS, *PREPARED, "--method=ward", "--k=4", "--describe", *reports]) == 0
    assert "high income, high spend, low visits" in capsys.readouterr().out
    page = files[0].read_text(encoding="utf-8")
    for words in ("Logarithm of income and spend", "Method: Ward", "Cophenetic correlation", "stable", "η²"):
        assert words in page
    assert "Click" not in page
    assert files[1].read_bytes().startswith(b"%PDF")
    rows = list(csv.DictReader(files[2].read_text(encoding="utf-8-sig").splitlines()))
    assert sum(int(row["size"]) for row in rows) == 400


def test_what_cannot_be_described_is_refused(refusal, tmp_path):
    assert "Distances lab has no clusters" in refusal("run", "distances", "example:blobs", "--describe")
    assert ".html, .pdf and .csv" in refusal("run", "kmeans", "example:blobs", "--report", tmp_path / "a.png")
    table = tmp_path / "table.csv"
    table.write_text("x,y\n1,2\n3,4\n5,7\n")
    assert "table.csv" in refusal("run", "kmeans", table, "--report", table)
    assert "nothing to report" in refusal("run", "dbscan", table, "--reach=0.1", "--report", tmp_path / "a.csv")


def test_checks_are_run_once_for_the_same_clusters_and_again_for_others():
    data = scene_of("example:blobs").data
    first, again, other = (clustering_of(data, "linkage", k=k) for k in (2, 2, 3))
    assert (again.stability, again.baseline) == (first.stability, first.baseline)
    assert len(other.stability.overlaps) == 3 and other.baseline is not first.baseline
