"""Someone who clicks where it looks right, types ahead, and changes their mind half way."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox

from explorer.export.python.script import python_script
from explorer.io.tables.reader import read_table
from explorer.teaching.practice.marking import read_names
from tests.app.test_practice import EIGHT, START, fill, verdict
from tests.clouds import cloud
from tests.dialogs import choose_file, open_dialog
from tests.typist import new_table

# No font has letters in this part of Unicode.
UNPRINTABLE = "\U00050000"


def shops(last_lines):
    rows = (f"S{row},{100 + row**2},{5 + row % 7},{row / 4}" for row in range(12))
    return "\n".join(["Shop,Area,Staff,Rating", *rows, *last_lines])


@pytest.mark.parametrize(
    "ending",
    [
        ["TOTAL,1706,91,", "* Figures unaudited,,,"],
        ["TOTAL,1706,91,", "Unaudited,,,", "Confidential,,,"],
        ["Alle Filialen,1706,91,1.4"],
        [",1706,91,", "† Estimate,,,"],
    ],
)
def test_totals_and_footnotes_do_not_become_points(ending):
    table = read_table(shops(ending))
    assert len(table) == 12 and "summary row" in " ".join(table.origin.notes)


@pytest.mark.parametrize("last", ["Flagship,1706,60,3", "Closed,,,"])
def test_an_odd_last_row_stays(last):
    assert len(read_table(shops([last]))) == 13


def test_a_file_that_needed_an_answer_is_remembered_and_its_banner_spares_the_legend(launch, tmp_path):
    (path := tmp_path / "shops.csv").write_text(shops(["New,tbc,4,2"]))
    user, opened = launch(), []
    user.controller.on_open.append(opened.append)
    user.key("Ctrl+O")
    choose_file(user, path)
    user.press("Count it as missing")
    assert [each.path for each in opened] == [path]

    user.key("End", "Ctrl+O")
    choose_file(user, path)
    stage, banner, headers = user.window.stage, user.window.banner.widget, set()
    for width in (1366, 700):
        user.window.resize(width, 768)
        user.settle()
        headers.add(header := round(stage.panes[0].viewport.rect.top()))
        assert banner.mapToGlobal(QPoint()).y() == stage.mapToGlobal(QPoint(0, header)).y()
    assert len(headers) == 2


def test_preparing_twice_says_that_nothing_is_left(launch):
    user = launch()
    user.key("Ctrl+T")
    user.press("Columns")
    user.press("Prepare for me")
    prepared = user.controller.document
    assert not user.banner
    user.press("Prepare for me")
    assert user.banner.startswith("Nothing is left to prepare") and user.controller.document is prepared


@pytest.mark.parametrize(("menu", "item"), [("Lessons", "Make Homework…"), ("File", "Export…")])
def test_a_click_puts_the_cursor_in_any_field(launch, menu, item):
    user = launch()
    user.menu(menu, item)
    fields = [field for kind in (QLineEdit, QSpinBox) for field in open_dialog(user).findChildren(kind)]
    fields = [field for field in fields if field.isVisible() and field.isEnabled() and field.accessibleName()]
    assert len(fields) >= 2
    for field in reversed(fields):
        user.click(field, field.rect().center())
        assert open_dialog(user).focusWidget() is field


def test_a_point_of_a_sample_follows_the_hand(launch):
    user = launch("example:opening", "linkage")
    user.key("End")
    rows, end = user.data.rows, user.at(user.data.plane.mean(axis=0))
    assert user.data.sample
    user.drag(user.window.stage, user.at(user.data.plane[2]), end, release=False)
    assert (user.at(user.scene.record.data.plane[2]) - end).manhattanLength() <= 2
    user.release(user.window.stage, end)
    np.testing.assert_array_equal(user.data.rows, rows)


def type_names(user, *names):
    user.key("End", "Ctrl+Shift+N")
    for name in names:
        QTest.keyClicks(QApplication.focusWidget(), name)
        user.key("Return")


def test_names_are_typed_one_after_another_and_stay_with_their_lab(launch):
    user = launch()
    type_names(user, "High street", "Rural")
    editor = user.widget("Cluster name")
    assert user.controller.run.names == {0: "High street", 1: "Rural"}
    script = python_script("kmeans", user.scene, user.controller.document.annotations.names)
    assert "2: 'Cluster 3'" in script
    QTest.keyClicks(editor, "Half typed")
    user.key("Ctrl+2")
    assert not editor.isVisible()
    user.key("Ctrl+1")
    assert user.controller.run.names[2] == "Half typed"


def test_each_slip_is_explained_with_its_rows(launch):
    user = launch(EIGHT, "kmeans", centers=START)
    user.key("Ctrl+U")
    fill(user, *["1", "0", "2", "18", "2", "5", "2", "0", "2", "13", "2", "71", "3", "0", "2", "2"])
    count, root, nearer, typo = verdict(user).splitlines()
    assert (count, typo) == ("4 of 16 are wrong.", "Work out f again.")
    assert root.startswith("For c: That is the plain distance.")
    assert nearer.startswith("For b:") and nearer.endswith("another is nearer.")


@pytest.mark.parametrize("text", ["MI/TO", "(MI, TO)", "mi-to", "MI + TO", "[MI] ∪ [TO]"])
def test_a_cluster_may_be_written_as_books_write_it(text):
    assert read_names(text, ["MI", "Aix-en-Provence", "TO"]) == {0, 2}
    assert read_names("MI Aix-en-Provence", ["MI", "Aix-en-Provence", "TO"]) == {0, 1}


def test_the_legend_of_a_cut_skips_no_number(launch):
    user = launch([[0], [1], [2], [9], [20], [21]], "linkage", k=3)
    user.key("End")
    assert [entry.text for entry in user.frame.stage.legend] == ["1: 3 points", "2: 2 points", "3: 1 point"]


@pytest.mark.parametrize(("name", "warning"), [("Иван Nguyễn", ""), (UNPRINTABLE, "report.pdf shows boxes on page")])
def test_a_pdf_with_boxes_for_letters_comes_with_a_warning(launch, tmp_path, name, warning):
    user = launch(cloud("uniform", 20), "kmeans", k=2)
    user.key("End", "Ctrl+Shift+N")
    QApplication.clipboard().setText(name)
    user.key("Ctrl+V", "Return", "Esc", "Ctrl+R")
    choose_file(user, tmp_path / "report.pdf")
    assert user.banner.startswith(warning) and bool(user.banner) == bool(warning)


def test_a_step_is_previewed_while_another_lesson_is_open(launch):
    user = launch()
    user.menu("Lessons", "The Course", "5. k-means")
    user.key("Ctrl+L")
    QTest.keyClicks(QApplication.focusWidget(), "Mine")
    assert user.widget("Preview").isVisible() and user.window.lessons.player


@pytest.mark.parametrize(
    ("keys", "points"),
    [
        ("1\n2\n4\n", [[1], [2], [4]]),
        ("\t1\n2\n4\n", [[1], [2], [4]]),
        ("\t2\t10\n2\t5\n", [[2, 10], [2, 5]]),
        ("1\t2\t10\n2\t2\t5\n", [[2, 10], [2, 5]]),
    ],
)
def test_numbers_typed_without_names_are_coordinates(launch, keys, points):
    user = launch()
    new_table(user).type(keys)
    assert user.data.points.tolist() == points
