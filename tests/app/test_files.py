import errno
import os
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit

from explorer.app.files import saving
from explorer.io.sessions import read_session
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.document import Edit
from tests.dialogs import choose_file, open_dialog, question, reply
from tests.hands import begun, draw_point, drop, pick_from_file_menu


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "R&D.csv").write_text("a,b\n0,0\n1,0\n5,5\n6,5\n9,1\n")
    return path


def save_as(user, path):
    user.key("Ctrl+Shift+S")
    choose_file(user, path)


def by_dialog(user, path):
    user.key("Ctrl+O")
    choose_file(user, path)


def from_finder(user, path):
    QApplication.sendEvent(user.window, QFileOpenEvent(str(path)))
    user.settle()


@pytest.mark.parametrize("bring", [by_dialog, drop, from_finder])
def test_a_table_opens_and_a_bad_file_leaves_the_points(launch, table, bring):
    user = launch()
    bring(user, table)
    assert (len(user.data), user.data.columns) == (5, ("a", "b"))
    assert user.window.windowTitle().startswith("R&D.csv")
    (bad := table.with_name("bad.cxs")).write_text("PK, but no more")
    bring(user, bad)
    assert "bad.cxs is damaged" in user.banner
    assert len(user.data) == 5


@pytest.mark.parametrize("lab", LAB_TITLES)
def test_a_session_saved_in_each_lab_reopens_to_the_same_frame(launch, tmp_path, lab):
    user = launch("example:iris", lab, seed=3)
    user.key("Right", "Right")
    user.controller.select((60,))
    save_as(user, tmp_path / "work")
    other = launch("example:faithful")
    drop(other, tmp_path / "work.cxs")
    assert (other.controller.document.lab, other.step, other.caption) == (lab, user.step, user.caption)
    user.widget("Confirmation").hide()
    assert other.window.stage.grab().toImage() == user.window.stage.grab().toImage()
    assert other.window.chart.grab().toImage() == user.window.chart.grab().toImage()
    assert not other.window.isWindowModified()


def test_save_writes_the_file_that_the_data_on_screen_came_from(launch, tmp_path, table):
    user, path = launch(), tmp_path / "work.cxs"
    user.key("Ctrl+S")
    choose_file(user, path)
    count = len(user.data)
    drop(user, table)
    user.key("Ctrl+S")
    reply(user, "Cancel")
    assert len(read_session(path).document.data) == count
    user.key("Ctrl+Z")
    draw_point(user)
    assert user.window.isWindowModified()
    user.key("Ctrl+S")
    assert len(read_session(path).document.data) == count + 1
    assert not user.window.isWindowModified()


def test_saving_under_a_tables_name_spares_the_table(launch, table):
    table = table.with_name("new.csv")
    save_as(launch(), table)
    assert not table.exists()
    assert read_session(table.with_name("new.csv.cxs"))


def test_browsing_closes_without_a_question(launch):
    user = launch()
    user.controller.edit(Edit("Try", {"k": 5}))
    user.controller.open("example:iris")
    user.settle().key("Right", "Ctrl+2", "End", "Ctrl+1")
    draw_point(user)
    user.key("Ctrl+Z")
    assert user.window.close()


def test_closing_asks_and_obeys(launch, tmp_path):
    user = launch("example:iris")
    draw_point(user)
    user.key("Ctrl+Q")
    assert question(user) == "Save your work on “Iris”?"
    reply(user, "Cancel")
    user.key("Ctrl+Q")
    reply(user, "Save")
    reply(user, "Cancel")
    assert user.window.isVisible()
    user.key("Ctrl+Q")
    reply(user, "Save")
    choose_file(user, tmp_path / "work.cxs")
    assert not user.window.isVisible()
    assert len(read_session(tmp_path / "work.cxs").document.data) == 151


def test_drawing_that_left_the_screen_is_asked_about_too(launch, table, home):
    user = begun(launch("example:iris"))
    draw_point(user)
    drop(user, table)
    draw_point(user)
    user.key("Ctrl+Q")
    reply(user, "Don’t Save")
    assert question(user) == "Save your earlier work on “Iris”?"
    reply(user, "Don’t Save")
    assert not user.window.isVisible()
    assert not list(home.glob("autosave/*"))


@pytest.mark.parametrize("source", ["example:iris", [[0, 0], [1, 1], [2, 2]], "example:cities"])
def test_earlier_work_is_pictured_and_can_be_shown_before_quitting(launch, table, source):
    user = launch(source)
    if user.data.is_matrix:
        user.controller.edit(Edit("Edit", dataset=user.data.choose(table=replace(user.data.table))))
    else:
        draw_point(user)
    earlier = user.data
    drop(user, table)
    user.key("Ctrl+Q")
    asked = open_dialog(user, QMessageBox)
    assert f"It has {len(earlier)} points, and you last worked on it" in asked.informativeText()
    picture = asked.iconPixmap().toImage()
    assert len({picture.pixel(x, y) for x in range(128) for y in range(128)}) > 10
    reply(user, "Show It")
    assert user.window.isVisible() and user.data is earlier
    user.key("Ctrl+Z")
    assert len(user.data) == 5


@pytest.fixture
def second_to_save(launch, tmp_path):
    """A window with two more points, on a session that another window has since saved with one more."""
    first, path = launch("example:iris"), tmp_path / "work.cxs"
    save_as(first, path)
    second = launch()
    drop(second, path)
    for user in (first, second, second):
        draw_point(user)
    first.window.menus.actions["save"].trigger()
    first.settle()
    return second


def saved_sizes(folder):
    return {path.name: len(read_session(path).document.data) for path in folder.glob("*.cxs")}


@pytest.mark.parametrize(
    ("choice", "sizes"), [("Keep Both", {"work.cxs": 151, "work (2).cxs": 153}), ("Replace It", {"work.cxs": 153})]
)
def test_a_session_that_another_window_saved_is_not_silently_replaced(second_to_save, tmp_path, choice, sizes):
    user = second_to_save
    user.key("Ctrl+S")
    assert "another window or program has changed work.cxs" in user.banner
    assert saved_sizes(tmp_path) == {"work.cxs": 151} and user.window.isWindowModified()
    user.press(choice)
    assert not user.window.isWindowModified()
    draw_point(user)
    user.key("Ctrl+S")
    assert (user.banner, saved_sizes(tmp_path)) == ("", sizes)


def test_quitting_waits_until_both_versions_are_kept(second_to_save, tmp_path):
    user = second_to_save
    user.key("Ctrl+Q")
    reply(user, "Save")
    assert user.window.isVisible()
    user.press("Keep Both")
    assert not user.settle().window.isVisible()
    assert saved_sizes(tmp_path) == {"work.cxs": 151, "work (2).cxs": 152}


def test_a_full_disk_keeps_the_window_the_work_and_the_old_file(launch, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user, path = launch(), tmp_path / "work.cxs"
    save_as(user, path)
    before = path.read_bytes()
    draw_point(user)
    monkeypatch.setattr(os, "fsync", full)
    user.key("Ctrl+Q")
    reply(user, "Save")
    assert user.banner == "Cannot write work.cxs: the disk is full."
    assert user.window.isVisible() and user.window.isWindowModified()
    assert path.read_bytes() == before


@pytest.mark.parametrize("leave", ["close", "shut_down"])
def test_saves_under_way_survive_cancelling_and_closing(launch, tmp_path, monkeypatch, leave):
    user, path, disk = launch("example:iris"), tmp_path / "work.cxs", threading.Event()
    save_as(user, path)
    write = saving.write_session
    monkeypatch.setattr(saving, "write_session", lambda *what: (disk.wait(), write(*what)))
    for _ in range(3):
        user.controller.edit(Edit("Draw", dataset=user.data.with_points(np.zeros((1, 2)))))
        user.window.menus.actions["save"].trigger()
    user.controller.cancel_work()
    disk.set()
    getattr(user.window, leave)()
    user.settle()
    assert not user.window.isVisible()
    assert len(read_session(path).document.data) == 153


def test_theme_motion_size_and_recent_files_are_remembered(launch, table):
    first = begun(launch())
    first.menu("View", "Dark")
    first.menu("View", "Animate Steps")
    drop(first, table)
    first.window.resize(790, 700)
    size = first.settle().window.size()
    assert first.window.close()
    second = begun(launch())
    assert (second.window.appearance.theme_name, second.controller.playback.motion) == ("dark", False)
    assert second.window.height() == size.height()
    pick_from_file_menu(second, "Open Recent", f"R&&D.csv  –  {table.parent.name}")
    assert len(second.data) == 5


def test_damaged_preferences_are_passed_over(launch, home):
    home.mkdir()
    (home / "preferences.ini").write_bytes(
        b"[General]\ntheme=sepia, 2\ngeometry=@ByteArray(x)\nrecent=@Size(1 2)\n\xff"
    )
    user = begun(launch())
    user.menu("File", "Open…")
    reply(user, "Cancel")
    assert user.window.appearance.theme_name == "light"


def test_a_window_touches_no_folder_until_it_is_begun(launch, home):
    user = launch()
    draw_point(user)
    user.window.shut_down()
    assert not home.exists()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_shows_one_report_and_keeps_the_work(launch, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", lambda *_: None)
    user = launch("example:iris")
    begun(user)
    draw_point(user)
    for _ in range(3):
        QTimer(user.window, singleShot=True, timeout=lambda: {}["<b>lost</b>"]).start(0)
    user.settle().settle()
    assert open_dialog(user).findChild(QPlainTextEdit).toPlainText().count("Traceback") == 1
    reply(user, "Copy Report")
    assert "KeyError: '<b>lost</b>'" in QApplication.clipboard().text()
    reply(user, "Continue")
    (copy,) = home.glob("autosave/*.cxs")
    assert len(read_session(copy).document.data) == len(user.data) == 151
    user.window.shut_down()
