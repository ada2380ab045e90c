"""The tools around the labs, from preparing a table to homework: in the window, on the command line and from Python."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from PIL import Image
from PySide6.QtCore import QSettings, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from explorer import api
from explorer.app.files.preferences import HOME_VARIABLE
from explorer.app.launch import application
from explorer.app.window import MainWindow
from tests.benchmarks.inputs import overlapping_clusters
from tests.benchmarks.window import WINDOW_SIZE, Meter
from tests.dialogs import choose_file
from tests.documents import document_of
from tests.driver import Driver
from tests.typist import Typist

TABLES = ((1_000, 10), (100_000, 10), (2_000, 784))
# The side of the picture, the points to work by hand, the size of a problem, the students, and the lesson.
CLASSES = ((200, 8, "small", 10, "kmeans"), (1_000, 20, "large", 100, "real-data"))
PREPARED = "table.csv --all-columns --fill median --log f0 --standardize --k 8"


class Row(NamedTuple):
    """Each way is optional. window: is given a Driver, and goes on from the row before. command: its arguments."""

    name: str
    window: Callable | None = None
    command: str = ""
    python: Callable | None = None


def write_table(count, width):
    """With gaps, a skewed column and a category. Returns its columns."""
    values = overlapping_clusters(count, width)
    values[:, 0], values[::50, 1] = np.exp(values[:, 0] / 4), np.nan
    regions = np.array(["north", "south", "east", "west"])[np.arange(count) % 4]
    names, line = [f"f{index}" for index in range(width)], "%.4f," * width + "%s\n"
    lines = (line % (*row, region) for row, region in zip(values.tolist(), regions, strict=True))
    Path("table.csv").write_text(",".join([*names, "region\n"]) + "".join(lines).replace("nan", ""))
    return dict(zip(names, values.T, strict=True)) | {"region": regions}


def open_file(path, app):
    app.controller.open(str(Path(path).resolve()))
    app.settle(600).key("End")


def command(name, app):
    app.window.menus.actions[name].trigger()
    app.settle(600)


def keys(*shortcuts):
    return lambda app: app.key(*shortcuts)


def press(*names):
    return lambda app: [app.press(name) for name in names]


def type_text(app, text):
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return if letter == "\n" else letter)
        application().processEvents()
    app.settle(600)


def prepare(app):
    command("prepare", app)
    app.type("Clusters k", "8")
    app.key("End")


def scroll(app):
    for _ in range(20):
        app.wheel(app.widget("Cells"), app.widget("Cells").rect().center(), -10)


def sort_by(title, app):
    app.click(*Typist(app).header(title))


def edit_cell(app):
    app.click(*Typist(app).cell(3, "f2"))
    type_text(app, "7\n")
    app.key("Esc", "Ctrl+T", "End")


def name_cluster(app):
    app.key("Ctrl+Shift+N")
    type_text(app, "First\n")


def write(name, path, app):
    command(name, app)
    choose_file(app, Path(path).resolve())
    assert Path(path).exists()


def web_page(app):
    command("export", app)
    app.choose("Format", "Web page that plays")
    app.press("Export…")
    choose_file(app, Path("web.html").resolve())
    assert Path("web.html").exists()


def describe(table):
    api.describe(table, np.arange(len(table["f0"])) % 8, fill="median", log=["f0"], standardize=True)


def heat_map(app):
    command("linkage", app)
    app.key("End")
    app.press("Heat map")


def distances(app):
    command("distances", app)
    app.key(*["Right"] * 8)


TABLE_ROWS = (
    Row("Open the table", partial(open_file, "table.csv"), "inspect table.csv"),
    Row("Prepare it, and k-means", prepare, f"run kmeans {PREPARED}"),
    Row("Copy as Python", partial(command, "copy as python"), f"run kmeans {PREPARED} --export script.py"),
    Row("Grid: open", keys("Ctrl+T")),
    Row("Grid: scroll 20 times", scroll),
    Row("Grid: sort", partial(sort_by, "f2")),
    Row("Grid: edit a cell, and k-means", edit_cell),
    Row("Clusters: summary", press("Clusters"), f"run kmeans {PREPARED} --describe", describe),
    Row("Clusters: profile and confusion", press("Profile", "Confusion")),
    Row("Clusters: name one", name_cluster),
    Row("Clusters: checks", press("Checks"), f"run kmeans {PREPARED} --stability"),
    Row("Report", partial(write, "report", "report.html"), f"run kmeans {PREPARED} --report command.html"),
    Row("Web page that plays", web_page, f"run kmeans {PREPARED} --web page.html"),
    Row("Linkage, and its heat map", heat_map),
    Row("Distances lab: every step", distances, "run distances table.csv --all-columns"),
)


def write_picture(side):
    rng = np.random.default_rng(0)
    patches = Image.fromarray(rng.integers(256, size=(12, 12, 3), dtype=np.uint8))
    patches.resize((side, side), Image.Resampling.BICUBIC).save("picture.png")


def write_points(count):
    np.savetxt("points.csv", overlapping_clusters(count, 2), "%.1f", ",", header="x,y", comments="")


def worked_steps(app):
    open_file("points.csv", app)
    app.key("Home")
    app.press("Worked step")
    app.key(*["Right"] * 4)


def practice(size, app):
    command("exercise:kmeans", app)
    app.choose("Size of exercise", size.title())
    press("Another", "Hint")(app)


def homework(count, app):
    command("homework", app)
    app.widget("Number of sheets", QSpinBox).setValue(count)
    app.widget("Folder").setText(str(Path("window sheets").resolve()))
    app.press("Make")
    assert app.widget("Message").text().startswith(f"Made {count} ")
    app.press("Close")
    app.window.activateWindow()


def read_lesson(name, app):
    command(f"lesson:{name}", app)
    for _ in range(10):
        command("next slide", app)


def edit_lesson(app):
    command("edit lesson", app)
    app.press("Add text")
    app.widget("Text").setFocus()
    type_text(app, r"The error is $\sum_{i=1}^n (x_i - \mu_{c_i})^2$")


def teaching_rows(size, students, lesson):
    return (
        Row("A picture as data", partial(open_file, "picture.png"), "run kmeans picture.png --redrawn redrawn.png"),
        Row("Four worked steps", worked_steps, "run kmeans points.csv --worked worked.pdf"),
        Row("Practice", partial(practice, size), f"lessons exercise-kmeans --size {size} --export exercise.pdf"),
        Row("Homework", partial(homework, students), f"homework kmeans --count {students} --out sheets"),
        Row("Lesson: ten slides", partial(read_lesson, lesson), f"lessons {lesson} --export worksheet.pdf"),
        Row(
            "Lesson: as a web page", partial(write, "lesson page", "lesson.html"), f"lessons {lesson} --web played.html"
        ),
        Row("Lesson: edit, and type a formula", edit_lesson),
    )


def _seconds(work):
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f} s"


@contextmanager
def _empty_folder():
    """It takes the files, and also the preferences and autosaves."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, folder)
        with patch.dict(os.environ, {HOME_VARIABLE: folder, "PYTHONPATH": str(Path(__file__).parents[2])}):
            yield


def in_window(rows):
    window = MainWindow(document_of())
    window.resize(*WINDOW_SIZE)
    window.show()
    window.activateWindow()
    app = Driver(window).settle()
    meter = Meter(app)
    for row in rows:
        meter.turn()
        meter.stall = 0
        yield f"{_seconds(partial(row.window, app))}, {1000 * meter.stall:.0f} ms"
        assert app.controller.problem is None, (row.name, app.controller.problem)
    meter.close()


def on_command_line(rows):
    for row in rows:
        arguments = [sys.executable, "-m", "explorer", *row.command.split()]
        yield row.command and _seconds(partial(subprocess.run, arguments, check=True, capture_output=True))


def _print_table(headings, rows, columns):
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row, *cells in zip(rows, *columns, strict=True):
        print(f"| {' | '.join([row.name, *cells])} |", flush=True)


def _report_on_tables(shapes):
    window, commands, calls = [], [], []
    for shape in shapes:
        with _empty_folder():
            table = write_table(*shape)
            window.append(list(in_window(TABLE_ROWS)))
            commands.append(list(on_command_line(TABLE_ROWS)))
            calls.append([row.python and _seconds(partial(row.python, table)) for row in TABLE_ROWS])
    sizes = [f"{count:,} × {width}" for count, width in shapes]
    joined = [[" / ".join(filter(None, cells)) for cells in zip(*way, strict=True)] for way in (commands, calls)]
    headings = ["On a table", *(f"Window, {size}" for size in sizes), "Command line", "`explorer.api`"]
    _print_table(headings, TABLE_ROWS, window + joined)


def _report_on_teaching():
    window, commands = [], []
    for side, points, *choices in CLASSES:
        with _empty_folder():
            write_picture(side)
            write_points(points)
            rows = teaching_rows(*choices)
            window.append(list(in_window(rows)))
            commands.append(list(on_command_line(rows)))
    headings = ["In class", "Window, small", "Window, large", "Command line, small", "Command line, large"]
    _print_table(headings, rows, window + commands)


def report(only, most):
    """only: "table" or "class". The rows of each build on one another, so none can be left out."""
    application()
    qInstallMessageHandler(lambda *_: None)
    print("\nThe window's cells give the time to the result, and then the longest stall.")
    if only in "table":
        _report_on_tables([shape for shape in TABLES if shape[0] <= most])
    if only in "class":
        _report_on_teaching()
