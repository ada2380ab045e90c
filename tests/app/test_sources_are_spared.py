"""Nothing that is written replaces a file that it was made from, and a CSV never has an unexplained empty column."""

import csv
import os
import shutil
import sys

import pytest
from PySide6.QtWidgets import QComboBox

from explorer.asset_folder import ASSETS
from explorer.cli.main import main
from tests.dialogs import choose_file, replace_file, reply
from tests.hands import draw_point

TABLE = "a,b\n0,0\n1,0\n5,5\n6,5\n9,1\n"
with_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(TABLE)
    return tmp_path / "data.csv"


@pytest.fixture
def lesson(tmp_path):
    return shutil.copy(next((ASSETS / "lessons").glob("*-stuck.toml")), tmp_path / "mine.toml")


def ask_for_csv(user):
    user.key("Ctrl+E")
    user.widget("Format", QComboBox).setCurrentText("CSV table")
    reply(user, "Export…")


def clusters_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["cluster"] for row in csv.DictReader(file)}


@with_links
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(("option", "name"), [("--export", "link.csv"), ("--save", "link.cxs")])
def test_run_spares_its_table_through_links(refusal, table, link, option, name):
    link(table, name)
    assert "overwrite the source" in refusal("run", "kmeans", table, option, name)
    assert table.read_text() == TABLE


def test_run_spares_the_second_matrix(refusal, table):
    for name in ("first.csv", "second.csv"):
        table.with_name(name).write_text("0,1,4\n1,0,4\n4,4,0\n")
    arguments = "run", "axioms", "first.csv", "--matrix", "--against", "second.csv", "--export", "./second.csv"
    assert "overwrite the source" in refusal(*arguments)


@with_links
def test_run_spares_a_session_and_its_table_but_saves_it_again(answer, refusal, table):
    answer("run", "kmeans", table, "--save", "work.cxs")
    table.with_name("link.png").symlink_to("work.cxs")
    for name in ("link.png", "data.csv"):
        assert "overwrite the source" in refusal("run", "kmeans", "work.cxs", "--export", name)
    assert answer("run", "kmeans", "work.cxs", "--k", 2, "--save", "work.cxs")["n"] == 5


@with_links
def test_a_worksheet_spares_its_lesson(refusal, launch, lesson):
    before = lesson.read_bytes()
    (link := lesson.with_name("sheet.pdf")).symlink_to(lesson)
    assert "overwrite the source" in refusal("lessons", lesson, "--export", link)
    user = launch()
    user.window.files.open(lesson)
    user.settle().menu("Lessons", "Export Worksheet…")
    replace_file(user, link)
    assert "overwrite the source" in user.banner
    assert lesson.read_bytes() == before


@pytest.mark.parametrize("source", ["data.csv", "elsewhere/work.cxs"])
def test_the_window_spares_the_table_even_after_edits(launch, answer, table, source):
    table.with_name("elsewhere").mkdir()
    answer("run", "kmeans", table, "--save", "elsewhere/work.cxs")
    user = launch()
    user.key("Ctrl+O")
    choose_file(user, table.parent / source)
    draw_point(user)
    user.key("End")
    ask_for_csv(user)
    replace_file(user, table)
    assert "overwrite the source" in user.banner
    assert table.read_text() == TABLE


def test_the_window_replaces_a_file_that_other_data_came_from(launch, table):
    user = launch()
    user.window.files.open(table)
    user.settle().key("Ctrl+Z", "End")
    ask_for_csv(user)
    replace_file(user, table)
    assert clusters_in(table) == {"1", "2", "3"}


def test_a_csv_before_any_assignment_offers_the_last_step(launch, tmp_path):
    user, path = launch(), tmp_path / "out.csv"
    ask_for_csv(user)
    choose_file(user, path)
    assert "No point has a cluster yet" in user.banner and not path.exists()
    user.press("Export the Last Step")
    assert (user.banner, clusters_in(path)) == ("", {"1", "2", "3"})


def test_run_names_a_step_that_has_clusters(answer, refusal, table):
    arguments = "run", "kmeans", table, "--export", "out.csv", "--step"
    answer(*arguments, refusal(*arguments, 0).partition("--step ")[2].split()[0])
    assert clusters_in(table.with_name("out.csv")) == {"1", "2", "3"}


def test_a_result_that_is_all_noise_is_written_with_a_note(capsys, table):
    assert main(["run", "dbscan", str(table), "--reach", "0.01", "--export", "out.csv"]) == 0
    assert "cluster column of out.csv is empty" in capsys.readouterr().err
    assert clusters_in(table.with_name("out.csv")) == {""}


def test_the_window_is_told_of_the_second_matrix(table, monkeypatch):
    for name in ("first.csv", "second.csv"):
        table.with_name(name).write_text("0,1,4\n1,0,4\n4,4,0\n")
    told = {}
    monkeypatch.setattr("explorer.app.launch.open_window", lambda *_, **keywords: told.update(keywords) or 0)
    assert main(["first.csv", "--lab", "axioms", "--matrix", "--against", "second.csv"]) == 0
    assert told["also_from"] == [table.with_name("second.csv")]
