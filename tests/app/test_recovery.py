import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from explorer.app.files import recovery
from explorer.core.errors import InputError
from explorer.io.sessions import read_session
from explorer.model.document import Edit
from tests.dialogs import choose_file, question, reply
from tests.hands import begun, draw_point, pick_from_file_menu

WORKER = """
import sys
from PySide6.QtCore import QTimer
from explorer.app.files import recovery
from explorer.cli.main import main
from explorer.app.launch import application
from explorer.app.window import MainWindow
from tests.driver import Driver
from tests.hands import draw_point

def work():
    user = Driver(next(w for w in application().topLevelWidgets() if isinstance(w, MainWindow))).settle()
    draw_point(user)
    user.key("Right", "Right")
    print(user.caption, flush=True)

recovery._DELAY_MILLISECONDS = int(sys.argv[1])
QTimer.singleShot(50, application(), work)
sys.exit(main(["example:iris", "--k", "4"]))
"""


@pytest.fixture(autouse=True)
def prompt_autosave(monkeypatch):
    monkeypatch.setattr(recovery, "_DELAY_MILLISECONDS", 0)


def copies(home):
    return sorted(home.glob("autosave/*.cxs"))


def abandon(launch, source="example:iris"):
    user = begun(launch(source))
    draw_point(user)
    user.window.shut_down()


def working_app(autosave_milliseconds):
    command = [sys.executable, "-c", WORKER, str(autosave_milliseconds)]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="these signals cannot be sent there")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_closes_the_window_and_leaves_an_autosave(home, name):
    with working_app(600_000) as app:
        try:
            assert app.stdout.readline()
            assert not copies(home)
            app.send_signal(signal.Signals[name])
            assert app.wait(30) == 128 + signal.Signals[name]
        finally:
            app.kill()
    assert [len(read_session(copy).document.data) for copy in copies(home)] == [151]


def test_work_comes_back_after_the_app_is_killed(launch, home, qtbot):
    with working_app(0) as app:
        try:
            caption = app.stdout.readline().strip()
            qtbot.waitUntil(lambda: [read_session(c).places for c in copies(home)] == [{"kmeans": 2}], timeout=30_000)
            assert begun(launch()).banner == "", "the work of a live window is not on offer"
        finally:
            app.kill()
    user = begun(launch())
    assert "unsaved work on “Iris”" in user.banner
    user.press("Restore")
    assert (len(user.data), user.settings.k, user.caption) == (151, 4, caption)
    assert len(copies(home)) == 1
    assert begun(launch()).banner == "", "the restored work now belongs to a live window"
    user.window.close()
    assert "Iris" in question(user)


def test_two_windows_keep_their_own_copies_until_each_is_saved(launch, home, tmp_path):
    first, second = begun(launch("example:iris")), begun(launch("example:iris"))
    for user in (first, second, second):
        draw_point(user)
        user.settle().settle()
    assert sorted(len(read_session(copy).document.data) for copy in copies(home)) == [151, 152]
    second.window.menus.actions["save"].trigger()
    choose_file(second, tmp_path / "work.cxs")
    second.settle().settle()
    assert [len(read_session(copy).document.data) for copy in copies(home)] == [151]


def test_an_offer_passed_over_stays_in_the_menu_for_a_month(launch, home):
    abandon(launch)
    offered = begun(launch())
    assert offered.banner
    assert offered.window.close()
    user = begun(launch())
    assert user.banner == ""
    (copy,) = copies(home)
    when = time.strftime("%b %d at %H:%M", time.localtime(copy.stat().st_mtime))
    pick_from_file_menu(user, "Recover Work", f"Iris, from {when}")
    assert len(user.data) == 151


def test_an_old_copy_is_kept_for_a_month_from_when_it_was_passed_over(launch, home, monkeypatch):
    abandon(launch)
    os.utime(copies(home)[0], (1e9, 1e9))
    offered, today = begun(launch()), time.time()
    assert "Iris" in offered.banner
    offered.window.close()
    for days, kept in ((0, 1), (29, 1), (31, 0)):
        monkeypatch.setattr(time, "time", lambda days=days: today + days * 86_400)
        assert (begun(launch()).banner, len(copies(home))) == ("", kept)


def test_a_copy_that_vanishes_does_not_hide_the_others(launch, home):
    abandon(launch)
    for number in range(20):
        (home / "autosave" / f"gone-{number}-Moons.cxs").symlink_to(home / "deleted")
    assert "Iris" in begun(launch()).banner


def test_the_projector_shows_no_recovery_notice_but_a_labs_problem(launch, qtbot):
    abandon(launch)
    user = begun(launch([[0, 0], [1, 1], [5, 5]]))
    assert "Iris" in user.banner
    user.key("F5")
    projector = user.window.presenter.projector
    assert projector.caption.text() == user.frame.caption
    user.controller.edit(Edit("Too many", {"k": 9}))
    user.settle().controller.report(InputError("Cannot write grades.cxs."))
    assert "Cannot make 9 clusters" in projector.caption.text()


def test_discarding_deletes_the_copy(launch, home):
    abandon(launch)
    user = begun(launch())
    user.press("Discard")
    assert (user.banner, copies(home)) == ("", [])


def test_a_damaged_copy_is_refused_and_the_points_stay(launch, home):
    abandon(launch)
    copies(home)[0].write_bytes(b"PK")
    user = begun(launch("example:faithful"))
    user.press("Restore")
    assert "damaged" in user.banner
    assert len(user.data) == 272


def block_autosave(home):
    home.mkdir()
    (home / "autosave").write_text("a file in the folder's place")


def test_an_autosave_that_fails_says_so_until_it_works_again(launch, home, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "_RETRY_MILLISECONDS", 50)
    block_autosave(home)
    user = begun(launch())
    draw_point(user)
    qtbot.waitUntil(lambda: "Autosave is not working" in user.banner)
    draw_point(user)
    assert "Autosave is not working" in user.banner
    user.controller.report(InputError("Something else."))
    user.press("Dismiss")
    assert "Autosave is not working" in user.banner
    (home / "autosave").unlink()
    qtbot.waitUntil(lambda: user.banner == "")
    assert [len(read_session(copy).document.data) for copy in copies(home)] == [len(user.data)]
    assert begun(launch()).banner == "", "the late copy is locked like any other"


def test_a_dismissed_autosave_notice_stays_away(launch, home, qtbot):
    block_autosave(home)
    user = begun(launch())
    draw_point(user)
    qtbot.waitUntil(lambda: "Autosave is not working" in user.banner)
    user.press("Dismiss")
    draw_point(user)
    assert user.settle().settle().banner == ""


def test_pasted_cells_are_unsaved_work_until_they_are_saved(launch, home, qtbot, tmp_path):
    user = begun(launch())
    for _ in range(2):
        QApplication.clipboard().setText("a\tb\n1\t2\n3\t4\n5\t1\n")
        user.key("Ctrl+V")
    assert user.window.isWindowModified()
    user.key("Ctrl+N")
    qtbot.waitUntil(lambda: [len(read_session(copy).document.data) for copy in copies(home)] == [3])
    user.key("Ctrl+Z", "Ctrl+S")
    choose_file(user, tmp_path / "pasted.cxs")
    assert not user.window.isWindowModified()
    qtbot.waitUntil(lambda: not copies(home))


def test_a_lesson_draft_comes_back(launch, home, qtbot):
    user = begun(launch())
    user.key("Ctrl+L")
    QTest.keyClicks(user.widget("Text", QPlainTextEdit), "Look here")
    qtbot.waitUntil(lambda: any("Look here" in copy.read_text("utf-8") for copy in home.glob("autosave/*.toml")))
    user.window.shut_down()
    user = begun(launch())
    assert "your lesson" in user.banner
    user.press("Restore")
    assert user.widget("Text", QPlainTextEdit).toPlainText() == "Look here"
    user.window.close()
    reply(user, "Don’t Save")
    assert not list(home.glob("autosave/*.toml"))
