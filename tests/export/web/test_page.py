import re
from contextvars import Context
from html import unescape

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from explorer.core.progress import Cancelled, watcher
from explorer.export.formats import Look
from explorer.export.web import page, recording
from explorer.export.web.glyphs import with_shared_glyphs
from explorer.export.web.images import panels_of
from explorer.export.writing import export_named
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.markdown import to_html
from explorer.views.theme import THEMES, Style
from tests.dialogs import choose_file, reply
from tests.documents import scene_of

pytestmark = pytest.mark.usefixtures("qapp")


def alt_texts(path):
    return [unescape(text) for text in re.findall(r'<img alt="([^"]*)"', path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("lab", LAB_TITLES)
def test_every_lab_has_a_page_with_described_pictures(answer, tmp_path, monkeypatch, lab):
    monkeypatch.setattr(recording, "MOST_RUN_STEPS", 2)
    answer("run", lab, "example:iris", "--web", path := tmp_path / "a.html")
    assert f"<h1>{LAB_TITLES[lab]} on Iris</h1>" in path.read_text(encoding="utf-8")
    assert min(map(len, alt_texts(path))) > 15


def test_alternative_text_says_what_is_plotted_and_where(answer, tmp_path):
    (table := tmp_path / "t.csv").write_text("age,pay\n0,0\n1,1\n0,1\n9,9\n10,10\n")
    answer("run", "kmeans", table, "--centers", "0,0;9,9", "--part", "plot", "--web", path := tmp_path / "a.html")
    last = alt_texts(path)[-1]
    assert "Plot of 5 points, with age across and pay up. Legend: 1: 3 points; 2: 2 points." in last
    assert "Marker 1 is at the lower left. Marker 2 is at the upper right." in last


def test_the_page_does_not_depend_on_columns_that_it_does_not_show(answer, tmp_path):
    pages = []
    for secret in (1, 2):
        rows = (f"{row % 7},{row % 5},{secret * row + 0.5},kind {secret + row % 2}" for row in range(40))
        (table := tmp_path / "t.csv").write_text("\n".join([f"x,y,pay{secret},kind", *rows]))
        answer("run", "kmeans", table, "--columns", "x,y", "--max-iter", 1, "--web", tmp_path / "a.html")
        pages.append((tmp_path / "a.html").read_bytes())
    assert pages[0] == pages[1]


def test_a_cloud_of_points_keeps_to_its_share_of_the_size(tmp_path, monkeypatch):
    steps = 3
    monkeypatch.setattr(page, "MOST_BYTES", most := page.MOST_BYTES * steps // recording.MOST_RUN_STEPS)
    monkeypatch.setattr(recording, "MOST_RUN_STEPS", steps)
    scene = scene_of(np.random.default_rng(0).random((30_000, 6)), k=12, max_iter=2)
    export_named("web", path := tmp_path / "a.html", "kmeans", scene, Look())
    assert most / 2 < path.stat().st_size <= most
    assert "Only 3 of the run" in path.read_text(encoding="utf-8")


def test_a_long_legend_leaves_room_for_the_points():
    frame = lab_named("kmeans").frame(scene_of(k=25))
    (panel,) = panels_of(recording.Still([frame.stage], "", ""), Style(THEMES["light"]))
    ((_, viewport),) = panel.usual.viewports()
    assert viewport.rect.height() >= 270


def test_a_symbol_is_stored_once():
    markup = with_shared_glyphs(to_html("$x + x + y$ and $y + x$"))
    assert (markup.count("<path"), markup.count("<use")) == (3, 8)


def test_a_cancelled_page_leaves_the_old_file(tmp_path):
    def cancel(_):
        raise Cancelled

    (path := tmp_path / "a.html").write_text("old")
    context = Context()
    context.run(watcher.set, cancel)
    with pytest.raises(Cancelled):
        context.run(export_named, "web", path, "kmeans", scene_of(), Look())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run kmeans example:iris --web a.txt", "must end in .html"),
        ("run kmeans example:iris --web a.html --export a.html", "both write a.html"),
        ("run kmeans example:iris --web missing/a.html --max-iter 1", "folder does not exist"),
        ("lessons --web a.html", "name of a lesson"),
        ("lessons kmeans --web a.pdf", "must end in .html"),
        ("lessons kmeans --web a.html --theme pink", "--theme must be one of"),
    ],
)
def test_a_mistaken_command_writes_nothing(refusal, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(*arguments.split())
    assert not list(tmp_path.iterdir())


def test_the_window_exports_the_run_and_the_lesson_under_way(launch, tmp_path):
    user = launch("example:faithful", k=2)
    user.key("Ctrl+E")
    user.widget("Format", QComboBox).setCurrentText("Web page that plays")
    reply(user, "Export…")
    choose_file(user, tmp_path / "run")
    assert (tmp_path / "run.html").read_text(encoding="utf-8").count("<figure>") == user.scene.trace.length
    (tmp_path / "mine.toml").write_text('title = "Mine"\n[[steps]]\ntext = "First"\n[[steps]]\ntext = "Second"')
    user.window.lessons.open(str(tmp_path / "mine.toml"))
    user.settle()
    user.menu("Lessons", "Export as a Web Page…")
    choose_file(user, tmp_path / "lesson")
    lesson = (tmp_path / "lesson.html").read_text(encoding="utf-8")
    assert "<h1>Mine</h1>" in lesson and "Second" in lesson
