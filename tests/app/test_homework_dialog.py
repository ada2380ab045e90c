"""Make Homework, through real events."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from tests.dialogs import choose_file, open_dialog


@pytest.fixture
def user(launch):
    user = launch("example:blobs")
    user.menu("Lessons", "Make Homework…")
    return user


def retype(widget, text):
    QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(widget, str(text))


def paste(user, text):
    QApplication.clipboard().setText(text)
    for key in (Qt.Key.Key_End, Qt.Key.Key_V):
        QTest.keyClick(user.widget("Students"), key, Qt.KeyboardModifier.ControlModifier)


def sheets(folder):
    return {path.stem: path.read_bytes() for path in (folder / "sheets").iterdir()}


def test_a_class_list_and_then_a_late_student(user, tmp_path):
    (path := tmp_path / "class.csv").write_text("Surname,First name,Grade\nLee,Ann,A\nRoy,Bo,C\n")
    user.press("Open Class List…")
    choose_file(user, path)
    assert user.widget("Students found").text() == "2 students: Ann Lee and Bo Roy."
    user.choose("Problem", "DBSCAN")
    retype(user.widget("Folder"), out := tmp_path / "week 3")
    user.press("Make")
    assert user.widget("Message").text().startswith("Made 2 sheets in week 3.")
    before = sheets(out)
    user.press("Close")

    user.window.activateWindow()
    user.menu("Lessons", "Make Homework…")
    user.press("Choose…")
    choose_file(user, out)
    assert user.widget("Problem").currentText() == "DBSCAN" and not user.widget("Homework seed").text()
    paste(user, "Cy Fox")
    user.press("Make")
    after = sheets(out)
    assert after.pop("Cy Fox") and after == before


def test_a_count_gives_new_problems_each_time_and_asks_before_replacing(user, tmp_path):
    retype(user.widget("Number of sheets", QSpinBox), 2)
    for name in ("first", "second"):
        retype(user.widget("Folder"), tmp_path / name)
        user.press("Make")
    first, second = sheets(tmp_path / "first"), sheets(tmp_path / "second")
    assert first.keys() == {"Sheet 1", "Sheet 2"} and first != second
    user.choose("Size", "Small")
    user.press("Make")
    assert "other problems" in user.widget("Message").text() and sheets(tmp_path / "second") == second
    (edited := tmp_path / "second/problems.tex").write_text("edited")
    user.press("Replace It")
    assert "problems.tex" in user.widget("Message").text() and edited.read_text() == "edited"
    user.press("Replace Them")
    assert sheets(tmp_path / "second") != second


@pytest.mark.parametrize("way", ["Stop", "Escape"])
def test_progress_shows_and_stopping_leaves_nothing(user, tmp_path, qtbot, way):
    retype(user.widget("Number of sheets", QSpinBox), 300)
    retype(user.widget("Folder"), tmp_path / "out")
    QTest.mouseClick(user.widget("Make"), Qt.MouseButton.LeftButton)
    job = user.controller.runner.jobs["homework"]
    qtbot.waitUntil(lambda: user.widget("Homework progress").value() > 0, timeout=30_000)
    if way == "Stop":
        user.press("Stop")
        assert user.widget("Make").isEnabled()
    else:
        QTest.keyClick(open_dialog(user), Qt.Key.Key_Escape)
    assert job.ended.wait(30) and not any(tmp_path.iterdir())


def test_a_problem_is_named_and_the_names_stay(user, tmp_path):
    paste(user, "Ann\nBo")
    (tmp_path / "file").touch()
    retype(user.widget("Folder"), tmp_path / "file")
    user.press("Make")
    assert "not a folder" in user.widget("Message").text()
    assert user.widget("Students").toPlainText() == "Ann\nBo"


def test_a_name_that_no_font_can_print_is_pointed_out(user, tmp_path):
    # No font has letters in this part of Unicode.
    paste(user, "Zoë Nguyễn\nИван Петров\nAnn \U00050000\U00050001")
    retype(user.widget("Folder"), tmp_path / "week 1")
    user.press("Make")
    assert "No installed font has the letters of student 3 (Ann" in user.widget("Message").text()
    assert len(sheets(tmp_path / "week 1")) == 3
