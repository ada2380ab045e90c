"""What people do in the window, by real events: how long it takes, the frame rate, and the longest stall."""

import gc
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from explorer.app.launch import application
from explorer.app.window import MainWindow
from explorer.export.formats import FORMATS, Look
from explorer.export.writing import export
from explorer.io.sessions import Session, write_session
from explorer.labs.base.scene import AtOnce
from explorer.labs.base.titles import ALGORITHMS, LAB_TITLES
from explorer.model.dataset import Dataset
from explorer.model.table import Column, Table
from tests.benchmarks.inputs import points
from tests.documents import document_of
from tests.driver import LEFT, PLAIN, Driver

SIZES = (1_000, 100_000, 1_000_000)
_MOVES = 40
# Left to itself, the window would fit the offscreen display, which is smaller.
WINDOW_SIZE = 1280, 800


class Meter(QObject):
    """A heartbeat on the GUI thread, whose longest gap is the longest stall, and a count of the plot's paints."""

    def __init__(self, app):
        super().__init__()
        self.app, self.stall, self.paints, self.rate = app, 0.0, 0, None
        self.counts_results, self.shown, self.results = False, set(), None
        # The windows of earlier cases would otherwise be frozen too, and add up to gigabytes.
        gc.collect()
        # As the app does once its window is up.
        gc.freeze()
        self._beaten = time.perf_counter()
        self._timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        for canvas in (app.window.stage, app.window.chart):
            canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and watched is self.app.window.stage.viewport():
            self.paints += 1
            if self.counts_results:
                self.shown.add(self.app.controller.subject)
        return False

    def _beat(self):
        now = time.perf_counter()
        self.stall, self._beaten = max(self.stall, now - self._beaten), now

    def turn(self):
        application().processEvents()
        self._beat()

    def wait(self, animation=True):
        self.turn()
        while self.app.controller.runner.jobs or (animation and self.app.controller.playback.ticking):
            application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.turn()

    def close(self):
        self.app.window.shut_down()
        for made in (self, self.app.window):
            made.deleteLater()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.unfreeze()

    def key(self, shortcut):
        QTest.keySequence(self.app.window, QKeySequence(shortcut))

    def repeat(self, act):
        """Do it as fast as the window takes it, painting each time."""
        before, began = self.app.controller.subject, time.perf_counter()
        for index in range(1, _MOVES + 1):
            act(index)
            self.turn()
        self.rate = _MOVES / (time.perf_counter() - began)
        self.results = self.rate * len(self.shown - {before}) / _MOVES

    def drag(self, widget, start, step=(2, 1), button=LEFT):
        self.app.send(QTest.mousePress, widget, start, button, PLAIN)
        self.repeat(lambda index: self.app.send(QTest.mouseMove, widget, start + QPoint(*step) * index))
        self.app.send(QTest.mouseRelease, widget, start + QPoint(*step) * _MOVES, button, PLAIN)


def step(meter):
    began = time.perf_counter()
    for _ in range(4):
        meter.key("Right")
        meter.wait()
    meter.rate = meter.paints / (time.perf_counter() - began)


def slide(name, meter):
    slider = meter.app.widget(name, QSlider)
    meter.drag(slider, QPoint(10, 10), (max(1, (slider.width() - 20) // _MOVES), 0))


def middle(canvas):
    return canvas.rect().center()


def pan(meter):
    meter.drag(meter.app.window.stage, middle(meter.app.window.stage), button=Qt.MouseButton.RightButton)


def hover(meter):
    stage = meter.app.window.stage
    meter.repeat(lambda index: meter.app.send(QTest.mouseMove, stage, middle(stage) + QPoint(3, 2) * index))


def drag_handle(key, meter):
    meter.drag(*meter.app.handle(*key))


def drag_point(meter):
    app = meter.app
    meter.drag(app.window.stage, app.at(app.data.plane[app.data.plane[:, 0].argmin()]))


def followed(action, meter):
    meter.counts_results = True
    action(meter)


def spray(meter):
    meter.key("S")
    meter.drag(meter.app.window.stage, middle(meter.app.window.stage), (4, 2))


def spray_and_undo(meter):
    spray(meter)
    meter.wait()
    meter.stall, meter.rate, meter.began = 0, None, time.perf_counter()
    meter.key("Ctrl+Z")


def zoom_tree(meter):
    chart = meter.app.window.chart
    meter.repeat(lambda _: chart.zoom(1.05))


def press(name, meter):
    widget = meter.app.widget(name)
    meter.app.send(QTest.mouseClick, widget, middle(widget), LEFT, PLAIN)


def open_table(meter):
    np.savetxt(path := meter.folder / "points.csv", meter.app.data.points, "%.5f", ",", header="x,y", comments="")
    meter.turn()
    meter.stall, meter.began = 0, time.perf_counter()
    meter.app.controller.open(str(path))


def save(meter):
    session = Session(meter.app.controller.document, {}, ())
    meter.app.controller.task("save", "Saving", partial(write_session, meter.folder / "work.cxs", session), id)


def export_as(suffix, meter):
    controller = meter.app.controller
    scene = replace(controller.run.scene, later=AtOnce())
    work = partial(export, meter.folder / f"out{suffix}", controller.document.lab, scene, Look())
    controller.task("export", "Exporting", work, id)


def with_classes(xy):
    """Ten more columns of noise, for the Features lab to search."""
    table = Table.of_points(np.column_stack([xy, np.random.default_rng(0).normal(size=(len(xy), 10))]), "xyabcdefghij")
    table = table.with_column(Column("class", "category", 1.0 * (xy[:, 0] > xy[:, 1]), ("low", "high")))
    return Dataset(table, ("x", "y"), truth="class")


K8, TREE = {"k": 8}, {"k": 8, "method": "ward"}
CLASS = (200, 2_000)
FOLLOWED = (
    ("k-means, a center", "kmeans", {}, "Right", partial(drag_handle, ("center", 0))),
    ("k-means, the spray", "kmeans", {}, "End", spray),
    ("EM, σ", "em", {"covariance": "fixed"}, "Right", partial(slide, "σ slider")),
    *((f"{LAB_TITLES[lab]}, a point", lab, {}, "End", drag_point) for lab in (*ALGORITHMS, "compare")),
    ("EM, a center", "em", {}, "End", partial(drag_handle, ("center", 0))),
    ("Compare, a center", "compare", {}, "End", partial(drag_handle, ("in", 0, "center", 0))),
    ("Compare, the cut", "compare", {}, "End", partial(drag_handle, ("in", 1, "cut"))),
    ("average linkage, a point", "linkage", {"method": "average"}, "End", drag_point),
    ("Kleinberg, scale", "axioms", {}, "End", partial(slide, "Multiply by slider")),
    ("Kleinberg, scale, median", "axioms", {"method": "median"}, "End", partial(slide, "Multiply by slider")),
)
# Each name, its lab and settings, the keys that set it up, the action, and the sizes.
ACTIONS = (
    ("open a table", "kmeans", K8, "", open_table, SIZES),
    ("k-means: step", "kmeans", K8, "", step, SIZES),
    ("k-means: scrub", "kmeans", K8, "", partial(slide, "Timeline"), SIZES),
    ("k-means: pan", "kmeans", K8, "End", pan, SIZES),
    ("k-means: hover", "kmeans", K8, "End", hover, SIZES),
    ("k-means: drag a center", "kmeans", K8, "Right", partial(drag_handle, ("center", 0)), SIZES),
    ("k-means: drag a point", "kmeans", K8, "End", drag_point, SIZES),
    ("k-means: spray", "kmeans", K8, "End", spray, SIZES),
    ("k-means: undo", "kmeans", K8, "End", spray_and_undo, SIZES),
    ("k-means: restart gallery", "kmeans", K8, "End", partial(press, "Restarts"), SIZES),
    ("k-means: choose k", "kmeans", K8, "End", partial(press, "Choose k"), SIZES),
    ("EM: switch to it", "kmeans", K8, "", partial(press, "EM"), SIZES),
    ("EM: step", "em", K8 | {"max_iter": 30}, "", step, SIZES),
    ("EM: scrub", "em", K8 | {"max_iter": 30}, "", partial(slide, "Timeline"), SIZES),
    ("EM: σ slider", "em", K8 | {"max_iter": 30, "covariance": "fixed"}, "Right", partial(slide, "σ slider"), SIZES),
    ("linkage: switch to it", "kmeans", K8, "", partial(press, "Linkage"), SIZES),
    ("linkage: scrub", "linkage", TREE, "", partial(slide, "Timeline"), SIZES),
    ("linkage: pan", "linkage", TREE, "End", pan, SIZES),
    ("linkage: drag the cut", "linkage", TREE, "End", partial(drag_handle, ("cut",)), SIZES),
    ("linkage: zoom the tree", "linkage", TREE, "End", zoom_tree, SIZES),
    ("Kleinberg: scale slider", "axioms", {}, "End", partial(slide, "Multiply by slider"), (200,)),
    ("Kleinberg: counterexample", "axioms", {"method": "average"}, "", partial(press, "Consistency"), (12, 200)),
    ("features: wrapper search", "kmeans", K8, "", partial(press, "Features"), (1_000, 10_000)),
    ("compare: switch to it", "kmeans", K8, "", partial(press, "Compare"), SIZES[:2]),
    ("compare: scrub", "compare", {}, "", partial(slide, "Timeline"), SIZES[:2]),
    ("k-means, k = 100: step", "kmeans", {"k": 100}, "", step, SIZES[:2]),
    *(
        (f"drag: {name}", lab, settings, keys, partial(followed, action), (200,) if lab == "axioms" else CLASS)
        for name, lab, settings, keys, action in FOLLOWED
    ),
    ("save or autosave", "kmeans", K8, "End", save, SIZES),
    # A script cannot hold a million points that are in no file.
    *(
        (f"export {suffix}", "kmeans", K8, "End", partial(export_as, suffix), SIZES[:2] if suffix == ".py" else SIZES)
        for suffix in FORMATS
    ),
)  # fmt: skip


def measure(lab, settings, keys, action, count):
    xy = points("blobs", count)
    window = MainWindow(
        document_of(with_classes(xy) if "Features" in getattr(action, "args", ()) else xy, lab, **settings)
    )
    window.resize(*WINDOW_SIZE)
    window.show()
    window.activateWindow()
    app = Driver(window).settle(600)
    app.key(*keys.split())
    with tempfile.TemporaryDirectory() as folder:
        meter = Meter(app)
        meter.folder, meter.began = Path(folder), time.perf_counter()
        action(meter)
        # The time is to the result, not to the end of the animation that shows it.
        meter.wait(animation=False)
    seconds, problem = time.perf_counter() - meter.began, app.controller.problem
    assert problem is None, problem
    meter.close()
    pace = f"{meter.rate:.0f} fps" if meter.rate else f"{seconds:.2f} s"
    if meter.counts_results:
        return f"{pace}, {meter.results:.0f} results"
    return f"{pace}, {1000 * meter.stall:.0f} ms"


def report(only, most):
    application()
    qInstallMessageHandler(lambda *_: None)
    print("\nEach cell gives the frame rate or the time to the result, and then the longest stall.\n")
    print("| Action | Small | Medium | Large | Points |\n|---|---|---|---|---|")
    for name, *case, sizes in ACTIONS:
        if only in name and (sizes := [count for count in sizes if count <= most]):
            cells = [*(measure(*case, count) for count in sizes), "", ""][:3]
            print(f"| {name} | {' | '.join(cells)} | {' / '.join(f'{count:,}' for count in sizes)} |", flush=True)
