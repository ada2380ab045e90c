"""A student's jobs, on tables as people save them and on problems as books print them."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.core.errors import InputError
from explorer.description.coloring import colored_by
from explorer.description.profile import Profile
from explorer.export.python.script import python_script
from explorer.io.tables.reader import read_table
from explorer.labs.features.columns import likely_target
from explorer.labs.registry import lab_named
from explorer.labs.shared.worked.kmeans import Assignment
from explorer.model.dataset import Dataset
from explorer.model.marks import MOST_SYMBOLS
from explorer.model.suggestions import suggested_choices
from explorer.teaching.practice.kmeans import assignment_task
from explorer.teaching.practice.marking import mark
from explorer.views.panels.side_views import SideViews
from tests.documents import dataset_of, scene_of
from tests.typist import Typist, new_table

SEVEN = [[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]]


@pytest.fixture
def members(tmp_path):
    """Three kinds of member, whom the plan tells apart and the branch does not."""
    rng = np.random.default_rng(0)
    lines = ["Members;;;;;;", "Branch;Plan;Age;Fee;Attendance;Classes booked;Comments"]
    for row in range(90):
        kind = row % 3
        fee = f"{rng.normal(900 + 400 * kind, 30):,.2f} €".translate(str.maketrans(",.", ".,"))
        cells = [rng.choice(["Nord", "Süd"]), ("Basic", "Plus", "Senior")[kind], round(rng.normal(25 + 20 * kind, 3))]
        cells += ["n/a" if row == 7 else fee, f"{rng.integers(100)}%", rng.integers(25)]
        lines.append(";".join(map(str, [*cells, rng.choice(["", "", "ok", "call"])])))
    path = tmp_path / "members.csv"
    path.write_text("\n".join(lines), encoding="cp1252")
    return Dataset.of(read_table(path))


def test_the_script_reads_numbers_with_currency_and_percent_signs_from_the_file(members):
    scene = scene_of(members.choose(**suggested_choices(members)))
    text, variables = python_script("kmeans", scene), {"print": lambda _: None}
    exec(text, variables)
    assert {"Fee", "Attendance"} <= set(scene.data.columns)
    assert "members.csv" in text and len(text.splitlines()) < 60
    np.testing.assert_allclose(variables["X"], scene.data.points, atol=1e-12)


def test_the_confusion_table_opens_on_the_category_that_matches_best(launch, members):
    user = launch(members)
    user.key("End")
    user.press("Clusters")
    user.press("Confusion")
    assert user.widget("Against").currentText() == "Plan"
    assert user.window.lessons.described_column == "Plan"


def test_neither_a_count_of_classes_nor_remarks_are_offered_as_the_target(members):
    assert likely_target(members) in ("Branch", "Plan")


def test_a_selected_category_is_clustered(launch, members):
    user = launch(members, "features", target="Plan", columns=("Branch", "Age"), search="filter", keep=2)
    user.key("End")
    user.press("Standardize and cluster")
    assert user.controller.document.lab == "kmeans" and not user.banner
    assert set(user.data.coordinates) == {"Age", "Branch = Nord", "Branch = Süd"}


def test_thirteen_features_fit_a_low_window(launch):
    user = launch("example:wine", "features")
    user.window.resize(910, 450)
    user.key("Right")
    lanes = [target.rect for target in user.window.stage.targets() if target.key and target.key[0] == "peek"]
    assert len(lanes) == 13
    assert max(rect.bottom() for rect in lanes) <= user.window.stage.parentWidget().height()


@pytest.mark.parametrize(("count", "is_hidden"), [(MOST_SYMBOLS, False), (MOST_SYMBOLS + 1, True)])
def test_coloring_says_when_it_hides_the_clusters(count, is_hidden):
    scene = scene_of(np.random.default_rng(0).normal(size=(count, 2)), init="random", max_iter=1)
    plot = colored_by(scene, "x")(lab_named("kmeans").frame(scene).stage)
    assert ("hides the clusters" in plot.notices[0].text) == is_hidden


def test_a_third_column_is_clustered_once_it_is_filled_unless_it_is_left_out(launch):
    user = launch()
    typist = new_table(user)
    typist.type("A\t1\t2\nB\t3\t1\nC\t5\t6\n")
    user.click(*typist.cell(0, "y"))
    user.key("Right")
    typist.type("7\n8\n")
    assert (user.data.columns, len(user.data)) == (("x", "y"), 3)
    typist.type("9\n")
    assert (user.data.columns, len(user.data)) == (("x", "y", "z"), 3)
    user.controller.choose_data("Leave Out z", columns=("x", "y"))
    user.click(*typist.cell(3, "name"))
    typist.type("D\t1\t1\t1\n")
    assert (user.data.columns, len(user.data)) == (("x", "y"), 4)


@pytest.mark.parametrize(("lab", "noun"), [("kmeans", "centroids"), ("em", "means")])
def test_asking_to_type_the_start_puts_the_cursor_in_its_field(launch, lab, noun):
    user = launch(SEVEN, lab)
    user.press(noun.capitalize())
    user.pick(f"Type the initial {noun}")
    user.window.activateWindow()
    user.settle()
    QTest.keyClicks(QApplication.focusWidget(), "a, d")
    user.key("Return")
    assert user.settings.centers == ((1, 1), (5, 7))


def test_a_refused_start_is_still_called_by_hand(launch):
    user = launch(SEVEN, "em", centers=((1, 1), (5, 7)), weights=(0.2, 0.3, 0.5))
    assert user.banner and user.widget("Initialization").currentText() == "By hand"


def test_a_slip_is_located_when_there_is_another_and_a_tie_is_explained():
    data = dataset_of(SEVEN)
    task = assignment_task(Assignment(data, data.points[[0, 3]], np.arange(2)))
    answer = list(task.solution.values)
    answer[4] = 1
    assert mark(task, answer).message == "1 of 14 is wrong. In a tie, the lowest-numbered centroid gets the point."
    answer[9] = 2.5
    assert mark(task, answer).message.startswith("2 of 14 are wrong.\nFor e: That is the plain distance.")


@pytest.mark.parametrize(
    ("text", "is_taken"),
    [("km,A,B,C\nA,-\nB,289,-\nC,585,776,-\n", True), ("to,A,B,C\nA,0,4,1\nB,9,0,2\nC,3,7,0\n", False)],
)
def test_distances_open_as_a_matrix_and_flows_are_only_offered(launch, tmp_path, text, is_taken):
    (tmp_path / "square.csv").write_text(text)
    user = launch()
    user.controller.open(str(tmp_path / "square.csv"))
    user.settle()
    assert user.data.is_matrix == is_taken
    if not is_taken:
        user.press("Read as distances")
        assert user.data.is_matrix


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"Lecture 7\n\nClustering groups things, and we do it often.\nRemember: the exam is on 12 March, room 4.\n",
         "lines of text"),
        (b"%PDF-1.4\n\x00\x9c\xff", "PDF document"),
    ],
)  # fmt: skip
def test_a_file_that_is_no_table_is_called_what_it_is(tmp_path, content, words):
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_table(tmp_path / "notes")


def test_the_silhouette_is_not_called_weak_on_plain_clusters_in_many_columns():
    rng = np.random.default_rng(0)
    clustered = np.repeat(5 * np.eye(4, 9), 60, axis=0) + rng.normal(size=(240, 9))
    for points, is_weak in ((clustered, False), (rng.uniform(size=(240, 9)), True)):
        assert ("weak" in lab_named("kmeans").summary(scene_of(points, chart="k"))) == is_weak


def test_the_side_panel_gets_its_width_back_when_the_table_closes(launch):
    user = launch()
    user.window.resize(1366, 768)
    before = user.settle().window.chart.width()
    user.key(*["Ctrl+T"] * 4)
    assert user.window.chart.width() == pytest.approx(before, abs=4)


@pytest.mark.parametrize(
    ("start", "keys"),
    [((0, "B"), "1 2 5 3 6 8 4 7 9 10 "), ((1, "A"), "1 2 3 4 5 6 7 8 9 10 ")],
    ids=["upper", "lower"],
)
def test_half_a_matrix_is_typed_with_enter_alone(launch, start, keys):
    user = launch()
    user.menu("Data", "New Distance Matrix")
    user.window.activateWindow()
    typist = Typist(user.settle())
    user.click(*typist.cell(*start))
    assert not typist.type(keys.replace(" ", "\n"))
    assert user.data.matrix.values[np.triu_indices(5, 1)].tolist() == list(range(1, 11))


def test_new_data_takes_the_stage_back_from_an_enlarged_view(launch):
    user = launch()
    user.press("Clusters")
    views = user.window.findChild(SideViews)
    views.toggle_enlarged()
    assert views.enlarged
    new_table(user)
    assert not views.enlarged


def test_a_cluster_of_nearly_all_the_rows_is_not_called_low():
    points = np.random.default_rng(0).normal(size=(200, 2))
    points[:3, 0] += 5
    profile = Profile.of(dataset_of(points), (np.arange(200) < 3).astype(np.intp), 2)
    assert profile.sentence(0) == "near the average in every column"
    assert profile.sentence(1).startswith("high x")


def test_a_field_reached_with_tab_is_typed_over_although_its_value_changes(launch):
    user = launch([[1], [2], [3.5], [7], [8], [9.5]], "em", centers=((1,), (4,), (8,)))
    means = user.widget("Initial means")
    user.click(means, means.rect().center())
    user.key("Ctrl+A")
    for text in ("2; 7", "1; 4", "0.4, 0.6"):
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.key("Tab")
    assert (user.settings.variances, user.settings.weights, user.banner) == (((1,), (4,)), (0.4, 0.6), "")


def test_your_turn_on_a_refused_start_says_what_is_wrong_with_it(launch):
    user = launch(SEVEN, "em", centers=((1, 1), (5, 7)), weights=(0.2, 0.3, 0.5))
    user.key("Ctrl+U")
    assert "weights" in user.banner
