"""`cluster-explorer --self-test`: a tour of the whole app in a real window, which fails if any part is missing."""

import io
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from explorer.app.files.preferences import HOME_VARIABLE
from explorer.app.launch import application
from explorer.app.window import MainWindow
from explorer.asset_folder import ASSETS
from explorer.cli.inspect_command import inspect
from explorer.cli.lessons_command import lessons
from explorer.cli.run_command import run
from explorer.export.formats import FORMATS, Look
from explorer.export.worksheet import WORKSHEET_SUFFIXES, write_worksheet
from explorer.export.writing import export, write_lesson_page
from explorer.io.examples import examples
from explorer.io.sessions import SUFFIX, Session, write_session
from explorer.io.sources import FIRST_EXAMPLE, Opened, open_source
from explorer.io.tables.reader import SUFFIXES
from explorer.labs.base.kinds import Choice
from explorer.labs.base.scene import AtOnce
from explorer.labs.base.titles import ALGORITHMS, LAB_TITLES
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit
from explorer.model.markdown import to_html
from explorer.model.table import Table
from explorer.teaching.authoring import standalone, toml_text
from explorer.teaching.catalog import bundled_scripts

# What each table in assets/samples holds.
_SAMPLE_POINTS = [[1, 2], [1.5, 2.5], [8, 9], [8.5, 9.5]]
# Enough for the fast paths, which load parts of SciPy that small data never needs.
_MANY_POINTS = 6_000
_PATIENCE_SECONDS = 120


def _expect(holds: object, fault: str) -> None:
    if not holds:
        raise RuntimeError(fault)


def _commands() -> None:
    with redirect_stdout(io.StringIO()):
        _expect(run(["kmeans", FIRST_EXAMPLE]) == 0, "`run` failed")
        _expect(inspect([FIRST_EXAMPLE]) == 0, "`inspect` failed")
        _expect(lessons([]) == 0, "`lessons` failed")


def _formula() -> None:
    _expect("<svg" in to_html(r"$\sum_i \mu_i$"), "it was not typeset")


class _Tour:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self._window, self._controller, self._folder = window, window.controller, folder
        self._first = window.controller.document

    def stops(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "Icon, examples and dialogs", self._assets
        for lab, title in LAB_TITLES.items():
            yield f"The {title} lab", partial(self._lab, lab)
        yield "Many points", self._many_points
        yield f"Tables: {' '.join(SUFFIXES)}", self._tables
        yield f"Exports: {' '.join(FORMATS)}", self._exports
        yield "The views beside the plot, and Python scripts", self._side_views
        yield "A photo", self._photo
        yield "A session", self._session
        yield "A lesson, its worksheets and its web page", self._lesson
        yield "A formula", _formula
        yield "Presenter mode", self._presenter
        yield "The command line", _commands

    def _settle(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        application().processEvents()
        while self._controller.runner.jobs:
            _expect(time.monotonic() < deadline, "the work did not finish")
            time.sleep(0.002)
            application().processEvents()
        self._controller.playback.transition = 1.0
        (self._window.presenter.projector or self._window).repaint()
        if problem := self._controller.problem:
            raise RuntimeError(problem.message)

    def _press(self, name: str) -> None:
        """By its key, unless the desktop has given the keyboard to another window."""
        action = self._window.menus.actions[name]
        if self._window.isActiveWindow() and not action.shortcut().isEmpty():
            QTest.keySequence(self._window, action.shortcut())
        else:
            action.trigger()
        self._settle()

    def _show(self, document: Document) -> None:
        self._controller.present(document, "Self-Test", {})
        self._settle()

    def _set(self, **settings: object) -> None:
        self._controller.edit(Edit("Self-Test", settings))
        self._settle()

    def _step_to_end(self) -> None:
        self._press("forward")
        self._press("last")
        scene = self._controller.run.scene
        _expect(scene and scene.at_end, "the keys did not reach the last step")

    def _open(self, path: Path) -> None:
        self._window.files.open(path)
        self._settle()

    def _assets(self) -> None:
        _expect(not self._window.windowIcon().pixmap(32).isNull(), "the window has no icon")
        _expect(all(len(example.dataset()) for example in examples()), "an example is empty")
        self._settle()
        for name in ("glossary", "export", "data panel", "data panel"):
            self._press(name)
            for dialog in self._window.findChildren(QDialog):
                dialog.close()
        self._window.activateWindow()
        QTest.qWaitForWindowActive(self._window, 1_000)

    def _lab(self, lab: str) -> None:
        self._show(replace(self._first, lab=lab))
        self._step_to_end()
        self._controller.select((0,))
        declared = self._controller.lab.declared.values()
        self._set(**{setting.name: True for setting in declared if setting.place == "chips"})
        self._show(replace(self._first, lab=lab))
        for setting in declared:
            if setting.place in ("modes", "tabs") and isinstance(setting.kind, Choice):
                for option in setting.kind.options:
                    self._set(**{setting.name: option})
                    self._step_to_end()

    def _many_points(self) -> None:
        names, points = ("x", "y"), np.random.default_rng(0).normal(size=(_MANY_POINTS, 2))
        self._show(Document(Dataset(Table.of_points(points, names), names), lab="linkage"))
        self._step_to_end()
        self._set(method="ward")

    def _tables(self) -> None:
        for suffix in SUFFIXES:
            self._show(self._first)
            self._open(ASSETS / "samples" / f"points{suffix}")
            _expect(self._controller.document.data.plane.tolist() == _SAMPLE_POINTS, f"a {suffix} file was misread")

    def _exports(self) -> None:
        self._show(self._first)
        self._step_to_end()
        assert self._controller.run.scene
        scene = replace(self._controller.run.scene, later=AtOnce())
        for suffix in FORMATS:
            export(path := self._folder / f"export{suffix}", self._first.lab, scene, Look((480, 300)))
            _expect(path.stat().st_size, f"the {suffix} export is empty")

    def _side_views(self) -> None:
        views = self._window.pictures.views
        for lab in ALGORITHMS:
            self._show(replace(self._first, lab=lab))
            self._step_to_end()
            for view in views.available:
                views.choose(view.title)
                self._settle()
            assert self._controller.run.scene
            scene = replace(self._controller.run.scene, later=AtOnce())
            export(path := self._folder / "script.py", lab, scene, Look((480, 300)))
            compile(path.read_bytes(), path.name, "exec")
        views.choose(None)

    def _photo(self) -> None:
        from PIL import Image

        self._show(self._first)
        Image.radial_gradient("L").resize((40, 30)).convert("RGB").save(path := self._folder / "photo.jpg")
        self._open(path)
        self._step_to_end()
        assert self._controller.run.scene
        _expect(len(self._controller.document.data) == 40 * 30, "its pixels did not become the points")
        scene = replace(self._controller.run.scene, later=AtOnce())
        export(self._folder / "photo.py", self._first.lab, scene, Look())

    def _session(self) -> None:
        controller, path = self._controller, self._folder / f"session{SUFFIX}"
        self._show(replace(self._first, lab="em"))
        self._step_to_end()
        caption = controller.frame.caption
        write_session(path, Session(controller.document, dict(controller.timeline.places), ()))
        self._show(self._first)
        self._open(path)
        _expect(controller.frame.caption == caption, "the session did not come back as it was saved")

    def _lesson(self) -> None:
        lessons = self._window.lessons
        lessons.open(bundled_scripts()[0].name)
        self._settle()
        assert lessons.player
        for index in range(len(lessons.player.lesson.slides)):
            lessons.player.show(index)
            self._settle()
        for suffix in WORKSHEET_SUFFIXES:
            write_worksheet(sheet := self._folder / f"worksheet{suffix}", lessons.player.lesson, answers=True)
            _expect(sheet.read_bytes(), f"the {suffix} worksheet is empty")
        write_lesson_page(page := self._folder / "lesson.html", lessons.player.lesson, "light")
        _expect(b"data:image/webp" in page.read_bytes(), "the lesson's web page has no pictures")
        copy = self._folder / "lesson.toml"
        copy.write_text(toml_text(standalone(lessons.player.lesson)), encoding="utf-8")
        self._open(copy)
        lessons.leave()

    def _presenter(self) -> None:
        self._show(self._first)
        self._press("present")
        presenter = self._window.presenter
        _expect(presenter.projector and presenter.projector.isVisible(), "the projector's window did not open")
        self._step_to_end()
        presenter.leave()


def _take_tour(opened: Opened, folder: Path, failures: list[BaseException]) -> None:
    window = MainWindow(opened.onto())
    try:
        window.files.begin(opened)
        window.show()
        QTest.qWaitForWindowExposed(window)
        for title, visit in _Tour(window, folder).stops():
            before = len(failures)
            try:
                visit()
            except Exception as error:
                failures.append(error)
            print(f"{'ok' if len(failures) == before else 'FAILED':<8}{title}", flush=True)
    finally:
        window.shut_down()


def self_test() -> int:
    application()
    failures: list[BaseException] = []
    # Qt reports an exception in a slot or a paint event here, and carries on.
    sys.excepthook = lambda _kind, error, _trace: failures.append(error)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ[HOME_VARIABLE] = folder
        try:
            _take_tour(open_source(FIRST_EXAMPLE), Path(folder), failures)
        except Exception as error:
            failures.append(error)
    sys.excepthook = sys.__excepthook__
    for failure in failures:
        traceback.print_exception(failure)
    print("The self-test failed." if failures else "The self-test passed.")
    return 1 if failures else 0
