import tomllib

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QPlainTextEdit

from explorer.app.files import recovery
from explorer.description.names import renamed
from explorer.model.annotations import Annotations
from explorer.model.document import Edit
from explorer.teaching import script
from explorer.teaching.catalog import find_script
from explorer.teaching.staging import stage
from tests.dialogs import choose_file, open_dialog, reply
from tests.documents import document_of
from tests.hands import begun


def class_list(folder, size=40):
    marks = np.random.default_rng(0).uniform(0, 100, (size, 3)).round(1)
    rows = [f"Pupil {i},{a},{b},{c},{'AB'[i % 2]} stream" for i, (a, b, c) in enumerate(marks)]
    (folder / "marks.csv").write_text("\n".join(["name,math,art,conduct,group", *rows]))
    return folder / "marks.csv"


def add_step(user, text=""):
    user.window.activateWindow()
    user.settle().key("Ctrl+L")
    QTest.keyClicks(user.widget("Text", QPlainTextEdit), text)


def saved(user, path, *, toggle_names=False):
    """What Save listed, and the columns of the file's one table."""
    user.press("Save…")
    if toggle_names:
        names = user.widget("Include every point’s name", QCheckBox)
        user.click(names, names.rect().topLeft() + (names.rect().bottomLeft() - names.rect().topLeft()) / 2)
    listed = user.widget("Contents", QPlainTextEdit).toPlainText()
    reply(user, "Save…")
    choose_file(user, path)
    assert stage(find_script(str(path))).slides
    (table,) = tomllib.loads(path.read_text("utf-8"))["data"].values()
    return listed, {column["name"]: column.get("levels") for column in table["table"]}


def test_a_lesson_holds_only_the_columns_that_it_uses(launch, tmp_path):
    user = launch(class_list(tmp_path))
    add_step(user, "There are {n} marks.")
    listed, columns = saved(user, tmp_path / "mine.toml")
    assert (listed, columns) == ("marks.csv: 40 rows of math and art.", {"math": None, "art": None})
    listed, columns = saved(user, tmp_path / "named.toml", toggle_names=True)
    assert "Every point’s name" in listed and len(columns["name"]) == 40


def test_only_the_names_that_are_selected_or_mentioned_are_kept(launch, tmp_path):
    user = launch(class_list(tmp_path))
    user.controller.select((7,))
    add_step(user, "Compare with Pupil 31.")
    listed, columns = saved(user, tmp_path / "mine.toml")
    assert "Pupil 7 and Pupil 31" in listed
    assert columns["name"] == ["Pupil 7", "Pupil 31"]


def test_names_on_the_plot_are_kept_but_not_those_of_erased_points(launch, tmp_path):
    user = launch(class_list(tmp_path, 5))
    user.controller.edit(Edit("Erase", dataset=user.data.without(np.array([1]))))
    add_step(user)
    assert saved(user, tmp_path / "mine.toml")[1]["name"] == ["Pupil 0", "Pupil 2", "Pupil 3", "Pupil 4"]


def test_the_code_of_an_erased_point_is_not_kept(launch, tmp_path):
    (path := tmp_path / "codes.csv").write_text("id,x,y\n00501,1.5,2\n00777,2.5,1\n00902,7.5,3\n00310,8.5,9\n")
    user = launch(document_of(path).dataset.choose(names="id"))
    user.controller.edit(Edit("Erase", dataset=user.data.without(np.array([1]))))
    add_step(user)
    saved(user, tmp_path / "mine.toml")
    text = (tmp_path / "mine.toml").read_text("utf-8")
    assert "00501" in text and "777" not in text


def test_a_features_step_keeps_its_features_and_target(launch, tmp_path):
    user = launch(class_list(tmp_path), "features", target="group")
    add_step(user)
    assert list(saved(user, tmp_path / "mine.toml")[1]) == ["math", "art", "conduct", "group"]


def test_a_table_too_wide_to_store_whole_still_makes_a_step(launch):
    points = document_of(np.random.default_rng(0).random((1_000, 300))).dataset
    user = launch(points.choose(columns=("x", "y")))
    add_step(user)
    assert user.widget("Steps", QListWidget).count() == 1


def test_text_that_would_not_open_is_not_saved_and_the_autosave_stays(launch, home, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "_DELAY_MILLISECONDS", 0)
    user = begun(launch())
    add_step(user, "First {n.a} merges.")
    user.press("Save…")
    complaint = user.widget("Lesson problem", QLabel).text()
    assert "step 1: The fact" in complaint and "has no part" in complaint
    qtbot.waitUntil(lambda: any("{n.a}" in copy.read_text("utf-8") for copy in home.glob("autosave/*.toml")))
    user.widget("Text", QPlainTextEdit).selectAll()
    QTest.keyClicks(user.widget("Text", QPlainTextEdit), "First {{a}} merges.")
    saved(user, tmp_path / "mine.toml")
    assert stage(find_script(str(tmp_path / "mine.toml"))).slides[0].text == "First {a} merges."
    qtbot.waitUntil(lambda: not list(home.glob("autosave/*.toml")))


def test_a_lesson_past_the_size_limit_is_not_saved_and_is_recovered(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "_MOST_BYTES", 1_000)
    user = begun(launch())
    add_step(user, "Large")
    user.press("Save…")
    reply(user, "Save…")
    choose_file(user, tmp_path / "mine.toml")
    assert "has a limit" in user.widget("Lesson problem", QLabel).text()
    assert not list(tmp_path.iterdir())
    user.window.shut_down()
    user = begun(launch())
    user.press("Restore")
    assert user.widget("Text", QPlainTextEdit).toPlainText() == "Large"


def test_quitting_saves_the_lesson_first(launch, tmp_path):
    user = launch()
    add_step(user, "Mine")
    user.window.close()
    reply(user, "Save")
    assert open_dialog(user).windowTitle() == "What the Lesson Holds"
    reply(user, "Save…")
    choose_file(user, tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").exists() and not user.window.isVisible()


def test_trying_a_draft_plays_it_in_its_own_format(launch):
    user = launch()
    add_step(user)
    user.press("Try it")
    assert user.window.lessons.player.lesson.script.format == script.FORMAT


def test_a_step_keeps_the_clusters_names_their_coloring_and_the_columns_of_its_profile(launch, tmp_path):
    user = launch(class_list(tmp_path))
    user.key("End")
    labels = user.controller.lab.labels(user.scene)
    annotations = Annotations(renamed((), user.data, labels, 0, "Artists"), "group")
    user.controller.edit(Edit("Name", annotations=annotations))
    add_step(user)
    assert list(saved(user, tmp_path / "mine.toml")[1]) == ["math", "art", "group"]
    assert stage(find_script(str(tmp_path / "mine.toml"))).slides[0].document.annotations == annotations
    user.window.clusters.show_on_stage("Profile")
    user.press("Remove")
    add_step(user)
    assert list(saved(user, tmp_path / "profile.toml")[1]) == ["math", "art", "conduct", "group"]
