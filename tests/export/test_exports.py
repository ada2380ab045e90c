import base64
import csv
import os
import re
import subprocess
import sys
from contextvars import Context
from html.parser import HTMLParser
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLabel, QSpinBox

from explorer.core.progress import Cancelled, checkpoint, watcher
from explorer.export import run_pictures as pictures
from explorer.export.formats import Look
from explorer.export.picture import Picture
from explorer.export.writing import export
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.frame import Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Points
from explorer.views.theme import THEMES, Style
from tests.dialogs import choose_file, open_dialog, reply
from tests.documents import scene_of

pytestmark = pytest.mark.usefixtures("qapp")

NAMES = ["<b>x</b>", "{0}", "=1+1", "@a & b", "-2+3", "é\x07"]


@pytest.fixture
def awkward(tmp_path):
    rows = [["name", "<i>a</i>", "=b", "cluster"], *([name, i, -(i % 2), "-"] for i, name in enumerate(NAMES))]
    with (tmp_path / "a&b.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*rows, ["gap", "", 1, "+"]])
    return tmp_path / "a&b.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def elements(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def texts(svg):
    return [element.text for element in elements(svg, "text")]


class Handout(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.sources = set(), "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("lab", LAB_TITLES)
def test_every_lab_exports_every_kind_of_picture(answer, tmp_path, monkeypatch, lab):
    monkeypatch.setattr(pictures, "MOST_FRAMES", 2)
    monkeypatch.setattr(pictures, "MOST_HANDOUT_STEPS", 2)
    png, svg, pdf, gif, html = files = [tmp_path / f"a.{kind}" for kind in ("png", "svg", "pdf", "gif", "html")]
    answer("run", lab, "example:iris", "--size", "640x400", *(f"--export={file}" for file in files))
    for file in (png, gif):
        with Image.open(file) as image:
            assert image.size == (640, 400)
            assert len(image.convert("RGB").getcolors(100_000)) > 50
    assert len(texts(svg.read_bytes())) > 5
    assert b"/MediaBox [0 0 480.000000 300.000000]" in pdf.read_bytes()
    assert f"{LAB_TITLES[lab]} on Iris" in Handout(html).text


@pytest.mark.parametrize(("size", "as_image"), [(3_000, False), (30_000, True)])
def test_points_are_shapes_unless_there_are_very_many(tmp_path, size, as_image):
    scene = scene_of(np.random.default_rng(0).random((size, 2)), max_iter=2)
    for name in ("a.svg", "a.pdf"):
        export(tmp_path / name, "kmeans", scene, Look(part="plot"))
    if not as_image:
        assert len(elements((tmp_path / "a.svg").read_bytes(), "path")) > size
        assert b"/Subtype /Image" not in (tmp_path / "a.pdf").read_bytes()
    else:
        assert elements((tmp_path / "a.svg").read_bytes(), "image")
        assert (tmp_path / "a.svg").stat().st_size < 3_000_000


def test_names_stay_text_in_the_svg_and_the_page(answer, awkward, tmp_path):
    answer("run", "kmeans", awkward, "--export", tmp_path / "a.svg", "--export", tmp_path / "a.html")
    page = Handout(tmp_path / "a.html")
    assert "<i>a</i> and =b" in page.text and "a&b.csv" in page.text
    assert not page.tags & {"b", "i", "script", "link"}
    assert all(source.startswith("data:image/") for source in page.sources)
    for svg in ((tmp_path / "a.svg").read_bytes(), base64.b64decode(page.sources[-1].split(",")[1])):
        assert {*NAMES[:5], "<i>a</i>", "=b"} <= set(texts(svg))


def test_the_csv_has_every_original_row_and_no_formula(answer, awkward, tmp_path):
    labels = answer("run", "kmeans", awkward, "--export", tmp_path / "out.csv")["labels"]
    heading, *rows = rows_of(tmp_path / "out.csv")
    assert heading == ["name", "<i>a</i>", "'=b", "cluster", "cluster (2)"]
    assert [row[0] for row in rows[:5]] == ["<b>x</b>", "{0}", "'=1+1", "'@a & b", "'-2+3"]
    assert rows[1][1:4] == ["1", "-1", "-"]
    assert [row[-1] for row in rows] == [*(str(label + 1) for label in labels), ""]


def test_the_csv_has_exact_responsibilities(answer, tmp_path):
    fit = answer("run", "em", "example:faithful", "--k", 2, "--responsibilities", "--export", tmp_path / "out.csv")
    heading, *rows = rows_of(tmp_path / "out.csv")
    assert heading[-3:] == ["cluster", "responsibility 1", "responsibility 2"]
    assert [[float(cell) for cell in row[-2:]] for row in rows] == fit["responsibilities"]


def test_a_short_run_is_shown_whole(answer, tmp_path):
    files = "--export", tmp_path / "a.gif", "--export", tmp_path / "a.html", "--size", "400x300"
    answer("run", "kmeans", "example:faithful", "--k", 2, *files)
    steps = scene_of("example:faithful", k=2).trace.length
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == steps
    page = Handout(tmp_path / "a.html")
    assert len(page.sources) == steps
    assert "Only" not in page.text


def test_a_long_run_is_thinned_and_says_so(answer, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_HANDOUT_STEPS", 5)
    answer("run", "linkage", "example:faithful", "--export", tmp_path / "a.html", "--size", "400x300")
    text = Handout(tmp_path / "a.html").text
    shown = re.findall(r"Step (\d+) of (\d+)", text)
    assert (len(shown), shown[0][0], shown[-1][0]) == (5, "0", shown[-1][1])
    assert "Only 5 of the run's" in text


@pytest.mark.parametrize("name", ["a.gif", "a.html", "a.csv"])
@pytest.mark.parametrize("checkpoints", [0, 1, 2])
def test_a_cancelled_export_leaves_nothing(tmp_path, name, checkpoints):
    scene, heard = scene_of(np.random.default_rng(0).random((9_000, 2)), max_iter=2), count()

    def cancel(_):
        if next(heard) == checkpoints:
            raise Cancelled

    context = Context()
    context.run(watcher.set, cancel)
    with pytest.raises(Cancelled):
        context.run(export, tmp_path / name, "kmeans", scene, Look((300, 300), part="chart"))
    assert not list(tmp_path.iterdir())


def test_painting_is_never_cancelled_halfway():
    def cancel(_):
        raise Cancelled

    points = Points(np.eye(2), lambda rows: checkpoint() or rows)
    context = Context()
    context.run(watcher.set, cancel)
    picture = Picture(Plot([points], Bounds(-1, -1, 2, 2)), 300, 300, Style(THEMES["light"]))
    assert THEMES["light"].color(1).name() in context.run(picture.svg)


def test_exporting_needs_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "explorer", "run", "kmeans", "example:iris", "--export", tmp_path / "a.png"]
    done = subprocess.run([*command, "--theme", "dark"], env=bare, cwd=Path(__file__).parents[2], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    with Image.open(tmp_path / "a.png") as image:
        assert (image.size, image.getpixel((0, 0))) == ((1920, 1080), (0x14, 0x17, 0x1E))


def export_from(user, path, kind):
    user.key("Ctrl+E")
    user.widget("Format", QComboBox).setCurrentText(kind)
    reply(user, "Export…")
    choose_file(user, path)


def test_a_typed_suffix_overrules_the_format(launch, tmp_path):
    export_from(launch(), tmp_path / "x.svg", "PNG image")
    assert [(path.name, b"<svg" in path.read_bytes()) for path in tmp_path.iterdir()] == [("x.svg", True)]


def test_the_dialog_previews_and_writes_what_was_chosen(launch, tmp_path):
    user = launch()
    user.key("Ctrl+E")
    for name, pixels in (("Width", "900"), ("Height", "500")):
        side = user.widget(name, QSpinBox)
        side.selectAll()
        QTest.keyClicks(side, pixels)
    user.widget("Colors", QComboBox).setCurrentText("Dark")
    user.widget("Caption", QCheckBox).click()
    assert user.settle().widget("Preview", QLabel).pixmap().toImage().pixelColor(1, 1).name() == "#14171e"
    reply(user, "Export…")
    choose_file(user, tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as image:
        assert image.size == (900, 500)
    assert user.widget("Confirmation").text() == "Exported figure.png"
    assert not open_dialog(user)


def test_an_export_shows_the_step_and_the_zoom_on_screen(launch, tmp_path):
    user = launch("example:iris")
    user.key("Right")
    export_from(user, tmp_path / "whole.svg", "SVG drawing")
    user.wheel(user.window.stage, user.at(user.data.plane[0]) + QPoint(1, 1), 10)
    export_from(user, tmp_path / "near.svg", "SVG drawing")
    whole, near = ((tmp_path / name).read_bytes() for name in ("whole.svg", "near.svg"))
    assert user.caption.startswith(texts(near)[0])
    assert len(elements(near, "path")) < len(elements(whole, "path")) - 90


def test_copy_puts_the_picture_on_the_clipboard(launch):
    launch().key("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_a_lab_without_clusters_says_so_in_the_banner(launch, tmp_path):
    user = launch("example:iris", "features")
    export_from(user, tmp_path / "out.csv", "CSV table")
    assert "no clusters" in user.banner
    assert not list(tmp_path.iterdir())
