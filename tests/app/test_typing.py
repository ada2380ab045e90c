"""Typing and pasting a problem into the table, with real events and no file."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from explorer.app.files import recovery
from explorer.labs.base.titles import LAB_TITLES
from tests.dialogs import question, reply
from tests.hands import begun
from tests.typist import Typist, new_table, open_table

LINE = "A1(2,10) A2(2,5) A3(8,4) B1(5,8) B2(7,5) B3(6,4) C1(1,2) C2(4,9)"
NAMES = ["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2"]
EIGHT = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
LOWER_HALF = "9\n3\t7\n6\t5\t9\n11\t10\t2\t8\n"
DISTANCES = [9, 3, 6, 11, 7, 5, 10, 9, 2, 8]
SHIFT = Qt.KeyboardModifier.ShiftModifier


def names_of(user):
    return [user.data.name_of(row) for row in range(len(user.data))]


def cells_of(user):
    return {column.name: column.written(slice(None)) for column in user.data.table.columns}


def assert_all_in_view(user):
    pane = user.window.stage.panes[0]
    assert len(pane.content.layers[0].rows) == len(user.data)


def new_matrix(user):
    user.menu("Data", "New Distance Matrix")
    user.window.activateWindow()
    return Typist(user.settle())


@pytest.fixture
def eight(launch):
    typist = new_table(launch())
    typist.paste(LINE)
    return typist.user, typist


def test_the_eight_points_are_typed_without_alarm_in_a_small_window(launch):
    user = launch()
    user.window.resize(910, 450)
    typist, tool = new_table(user), user.controller.tool
    assert not typist.type("".join(f"{name}\t{x}\t{y}\n" for name, (x, y) in zip(NAMES, EIGHT, strict=True)))
    assert (user.data.points.tolist(), names_of(user), user.controller.tool) == (EIGHT, NAMES, tool)
    user.key("Escape", "End")
    assert len(set(typist.column("Cluster"))) == 3
    assert_all_in_view(user)
    user.key(*["Ctrl+Z"] * 24)
    assert not len(user.data.table)


@pytest.mark.parametrize("where", ["grid", "plot", "editor"])
def test_a_textbook_line_is_pasted_as_it_stands(launch, where):
    user = launch()
    typist = new_table(user)
    user.key(*{"grid": [], "plot": ["Escape"], "editor": ["F2"]}[where])
    typist.paste(LINE)
    user.key(*(["Return"] if where == "editor" else []))
    assert (user.data.points.tolist(), names_of(user)) == (EIGHT, NAMES)
    assert_all_in_view(user)


def test_points_far_away_come_into_view(eight):
    user, typist = eight
    user.click(*typist.cell(8, "name"))
    typist.type("D(500; -1/2)\n")
    assert (user.data.points[8].tolist(), names_of(user)[8]) == ([500, -0.5], "D")
    assert_all_in_view(user)


@pytest.mark.parametrize(("start", "keys"), [(new_table, "P\t1,5\t"), (new_matrix, "4\t")])
def test_half_typed_work_is_autosaved_and_restored(launch, home, qtbot, monkeypatch, start, keys):
    monkeypatch.setattr(recovery, "_DELAY_MILLISECONDS", 0)
    user = begun(launch())
    start(user).type(keys)
    typed = cells_of(user)
    qtbot.waitUntil(lambda: any(home.glob("autosave/*.cxs")))
    user.window.shut_down()
    user = begun(launch())
    user.press("Restore")
    assert cells_of(user) == typed


def test_a_half_typed_row_waits_and_the_lab_objects_only_afterward(launch):
    user = launch()
    typist = new_table(user)
    assert not typist.type("P\t1,5\t")
    assert cells_of(user) == {"name": ["P"], "x": ["1.5"], "y": [""]}
    typist.type("7/2\n")
    assert user.data.points.tolist() == [[1.5, 3.5]]
    user.key("Escape")
    assert "1 " in user.banner


def test_a_cell_that_is_still_being_typed_counts_as_unsaved_work(launch):
    user = launch()
    new_table(user).type("P")
    user.window.close()
    assert "Save" in question(user.settle()) and user.data.table["name"].text(0) == "P"
    reply(user, "Cancel")


def test_one_column_for_em(launch):
    user = launch("example:blobs", "em")
    typist = new_table(user)
    assert not typist.type("\t1\n")
    assert not typist.type("2\n2 1/2\n8\n9\n10,5\n20\n21\n")
    assert user.data.points.tolist() == [[1], [2], [2.5], [8], [9], [10.5], [20], [21]]
    user.key("Escape", "End")
    shares = user.controller.lab.shares(user.scene)
    np.testing.assert_allclose(typist.numbers("Responsibility"), shares.max(axis=1), atol=5e-4)
    assert not user.banner


def test_column_by_column(launch):
    user = launch()
    typist = new_table(user)
    user.key("Right")
    typist.type("1\n2\n3\n")
    user.click(*typist.cell(0, "y"))
    assert not typist.type("4\n5\n6\n")
    assert (user.data.columns, user.data.points.tolist()) == (("x", "y"), [[1, 4], [2, 5], [3, 6]])


def test_categories_for_features(launch):
    user = launch()
    typist = new_table(user)
    user.double_click(*typist.header("x"))
    typist.type("sky\twind\tplay\n")
    user.click(*typist.cell(0, "sky"))
    rows = [(sky, wind, "yes" if sky == "sun" else "no") for sky in ("sun", "rain") for wind in ("calm", "gale")]
    assert not typist.type("".join("\t".join(row) + "\n" for row in rows))
    assert cells_of(user) == dict(zip(("sky", "wind", "play"), map(list, zip(*rows, strict=True)), strict=True))
    user.press(LAB_TITLES["features"])
    if user.banner:
        user.press("Use play as the target")
    user.key("End")
    assert not user.banner and "sky" in user.caption


def test_titles_typed_in_the_first_row_become_the_header(launch):
    user = launch()
    typist = new_table(user)
    typist.type("town\tage\tpay\nRome\t3\t4\nOslo\t5\t6\n")
    assert cells_of(user) == {"town": ["Rome", "Oslo"], "age": ["3", "5"], "pay": ["4", "6"]}
    assert (user.data.columns, user.data.names) == (("age", "pay"), "town")


def test_a_matrix_is_typed_by_halves_and_clustered(launch):
    user = launch()
    typist = new_matrix(user)
    assert "missing" in user.caption and not user.banner
    user.click(*typist.cell(1, "A"))
    assert not typist.type(LOWER_HALF)
    assert user.data.matrix.values.tolist() == squareform(DISTANCES).tolist()
    np.testing.assert_allclose(user.scene.record.tree.height[5:], linkage(DISTANCES, user.settings.method)[:, 2])
    user.key("Escape", "Right", "Right")
    assert typist.numbers("Distance") == [3, 0, 0, 0, 2]


@pytest.mark.parametrize(
    ("text", "names"),
    [("\tE\tD\tq\nE\t0\t2\t6\nD\t2\t0\t5\nq\t6\t5\t0", "EDq"), ("0\n2 0\n6 5 0", "ABC"),
     ("0,2,6\n2,0,5\n6,5,0", "ABC"), ("p 0\nq 2 0\nr 6 5 0", "pqr")],
)  # fmt: skip
def test_a_whole_matrix_replaces_a_blank_one(launch, text, names):
    user = launch()
    new_matrix(user).paste(text)
    assert (user.data.matrix.names, squareform(user.data.matrix.values).tolist()) == (tuple(names), [2, 6, 5])


def test_a_matrix_grows_shrinks_and_is_renamed(launch):
    user = launch()
    typist = new_matrix(user)
    user.click(*typist.cell(1, "A"))
    typist.paste(LOWER_HALF)
    user.click(*typist.cell(5, "name"))
    assert not typist.type("Oslo\t1\t2\t3\t4\t5\n")
    user.double_click(*typist.header("B"))
    typist.type("Bern\n")
    user.click(*typist.number(0))
    user.key("Del")
    assert user.data.matrix.names == ("Bern", "C", "D", "E", "Oslo") == tuple(typist.titles()[1:6])
    assert user.data.matrix.values[:, 4].tolist() == [2, 3, 4, 5, 0]
    for title, text, said in (("Bern", "3", "to itself"), ("C", "-1", "negative"), ("name", "Oslo", "already")):
        user.click(*typist.cell(0, title))
        assert said in typist.type(text + "\n").pop()
        user.key("Escape")


def test_every_lab_waits_for_an_unfinished_matrix(launch):
    user = launch()
    new_matrix(user).type("4\n")
    for lab in LAB_TITLES:
        user.controller.choose_lab(lab)
        user.settle()
        assert "missing" in user.caption or "distance matrix" in user.banner


def test_a_refused_cell_stays_to_be_corrected(eight):
    user, typist = eight
    user.click(*typist.cell(0, "x"))
    assert "not a number" in typist.type("2o\n").pop()
    assert QApplication.focusWidget().text() == "2o"
    typist.type("20\n")
    assert user.data.points[0, 0] == 20 and not user.banner


def test_arrows_leave_a_cell_that_was_typed_over(eight):
    user, typist = eight
    user.click(*typist.cell(0, "x"))
    typist.type("3")
    user.key("Right")
    typist.type("4")
    user.key("Down", "F2", "Left")
    typist.type("1\n9")
    user.key("Escape")
    assert user.data.points[:3].tolist() == [[3, 4], [2, 15], [8, 4]]


def test_a_block_is_copied_pasted_and_cleared(eight):
    user, typist = eight
    user.click(*typist.cell(0, "x"))
    user.click(*typist.cell(1, "y"), SHIFT)
    user.key("Ctrl+C")
    assert QApplication.clipboard().text() == "2\t10\n2\t5"
    user.key("Del")
    assert (len(user.data), len(user.data.table)) == (6, 8)
    user.click(*typist.cell(7, "x"))
    user.key("Ctrl+V")
    assert user.data.points[-2:].tolist() == [[2, 10], [2, 5]]
    user.key("Ctrl+Z", "Ctrl+Z")
    assert user.data.points.tolist() == EIGHT


def test_a_long_paste_arrives_in_view(eight):
    user, typist = eight
    user.click(*typist.cell(8, "x"))
    typist.paste("".join(f"{row}\t{row % 7},5\n" for row in range(3_000)))
    assert (len(user.data), user.data.points[-1].tolist()) == (3_008, [2_999, 3.5])
    assert_all_in_view(user)


def test_columns_are_added_renamed_and_removed(eight):
    user, typist = eight
    user.click(*typist.cell(0, "+"))
    typist.paste("\n".join("12345678"))
    assert user.data.columns == ("x", "y", "z")
    user.double_click(*typist.header("y"))
    assert "already" in typist.type("x\n").pop()
    typist.type("<b>height\n")
    typist.menu(*typist.header("x"), "Remove Column")
    assert user.data.columns == ("<b>height", "z") and typist.column("name") == NAMES
    typist.menu(*typist.cell(2, "z"), "Insert Row Above")
    assert typist.column("z")[:4] == ["1", "2", "", "3"]


def test_a_point_is_added_to_a_file_and_named(launch):
    user = launch(np.random.default_rng(0).normal(size=(40, 2)))
    typist = open_table(user)
    typist.menu(*typist.cell(3, "x"), "Add Point Names")
    typist.type("=odd\n")
    assert names_of(user)[3:5] == ["=odd", "#5"]
    user.key("Up", "Ctrl+C")
    assert QApplication.clipboard().text() == "'=odd"


def test_drawing_snaps_to_whole_numbers(launch):
    user = launch("example:blobs", "dbscan")
    user.key("Ctrl+N", "W")
    user.drag(user.window.stage, user.at((3.2, 3.3)), user.at((7.6, 6.1)))
    points = user.data.points
    assert len(points) > 4 and not (points % 1).any() and len(np.unique(points, axis=0)) == len(points)
    user.key("V")
    user.drag(user.window.stage, user.at(points[0]), user.at((9.8, 1.2)))
    assert user.data.points[0].tolist() == [10, 1]
