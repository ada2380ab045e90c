"""Random use of the whole window. MONKEY_EVENTS and MONKEY_SEED set the length and the seed."""

import ctypes
import faulthandler
import gc
import os
import sys
import traceback
from collections import Counter
from dataclasses import replace
from functools import partial

import chardet
import numpy as np
import pytest
from PySide6.QtCore import QEvent, QProcess, QSize, qInstallMessageHandler
from PySide6.QtGui import QDesktopServices, QPixmapCache
from PySide6.QtWidgets import QApplication

from explorer.app import text_size
from explorer.app.files.preferences import Preferences
from explorer.app.window import MainWindow
from explorer.controller.controller import Controller
from explorer.description.annotating import annotated_frame
from explorer.io.sources import open_source
from explorer.views.plot.canvas import Canvas
from explorer.views.theme import text_width
from tests.driver import Driver
from tests.monkey.errands import Monkey
from tests.monkey.reach import EXPORTS, exports_in, states

EVENTS = int(os.environ.get("MONKEY_EVENTS", "2500"))
SEED = int(os.environ.get("MONKEY_SEED", "0"))

_SECONDS_OF_A_HANG = 180
# From this length on, a run makes every export and must reach everything.
_LONG = 25_000


def check_picture(window):
    """What is on screen is of the current data, settings and step, unless it is marked as catching up."""
    controller = window.controller
    run, document, scene = controller.run, controller.document, controller.run.scene
    for view in filter(None, (window, window.presenter.projector)):
        assert view.stage.accessibleDescription() == controller.frame.caption
    assert all(row < len(document.data) for row in controller.selection)
    if run.stale:
        assert run.running or run.stopped or run.error, "nothing is on its way to replace this picture"
    elif scene:
        assert scene.data is document.data
        assert (scene.settings, scene.seed) == (controller.lab.settings(document), document.seed)
        assert scene.trace is run.trace
        assert scene.step == scene.trace.step_at(controller.timeline.place)
    else:
        assert run.error


def check_against_a_fresh_run(window):
    controller = Driver(window).settle().controller
    run, lab = controller.run, controller.lab
    assert controller.closed or controller.dragging or not run.is_held, "a start was kept after its drag"
    if not (controller.closed or controller.runner.jobs or run.error or run.stopped or run.is_held):
        assert not run.stale
        fresh = lab.scene(controller.document, controller.timeline.place)
        assert (fresh.step, fresh.trace.length) == (run.scene.step, run.scene.trace.length)
        np.testing.assert_equal(lab.labels(fresh), lab.labels(run.scene))
        fresh = replace(fresh, selection=controller.selection)
        frame, _ = annotated_frame(controller.document.lab, fresh, controller.document.annotations)
        assert controller.conceal(frame).caption == controller.frame.caption


def survivors():
    gc.collect()
    return len(QApplication.allWidgets()), sum(type(thing) is Controller for thing in gc.get_objects())


def empty_caches():
    """Those with a limit. They fill slowly, to some tens of megabytes, which would look like a leak."""
    QPixmapCache.clear()
    for thing in gc.get_objects():
        if type(thing) is type(text_width) and thing.cache_info().maxsize:
            thing.cache_clear()


class _Heap(ctypes.Structure):
    """The two of struct mallinfo2's ten fields that matter here."""

    _fields_ = tuple((name, ctypes.c_size_t) for name in (*"abcd", "mapped", *"ef", "allocated", *"gh"))


def megabytes_in_use():
    """What is allocated, as only glibc tells; the process's size also counts each thread's reserve. 0 elsewhere."""
    if sys.platform != "linux" or not (mallinfo := getattr(ctypes.CDLL(None), "mallinfo2", None)):
        return 0
    QApplication.clipboard().clear()
    mallinfo.restype = _Heap
    heap = mallinfo()
    # Python keeps its small objects apart, at about 64 bytes each.
    return (heap.mapped + heap.allocated + 64 * sys.getallocatedblocks()) // 10**6


class Ordeal:
    """Gives the monkey one window after another, and keeps the first report of each fault."""

    def __init__(self, folder):
        self.monkey = Monkey(SEED, folder, lambda: self._attempt(self._look), exports=6 if EVENTS >= _LONG else 1)
        self.faults = {}
        self.seen = Counter()

    def note(self, _kind, error, _trace):
        where = tuple((f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)[-2:]) or str(error)
        if where not in self.faults:
            document = self.monkey.window.controller.document
            state = f"{document.lab} on {document.dataset.table.title} {document.data.points.shape}"
            story = [f"Event {self.monkey.events}: {state}", str(document.settings.get(document.lab))[:600]]
            self.faults[where] = "\n".join([*story, *self.monkey.trail, "".join(traceback.format_exception(error))])
            print(self.faults[where], flush=True)

    def hear_qt(self, _kind, _context, message):
        # Qt drops a pan, and says so, when one finger is on a plot and the others are on the form.
        if not message.startswith(("This plugin does not support", "QGestureManager::deliverEvents")):
            self.note(None, RuntimeWarning(message), None)

    def _attempt(self, check):
        if not (window := self.monkey.window).controller.closed:
            try:
                check(window)
            except Exception:
                self.note(*sys.exc_info())

    def _look(self, window):
        self.seen.update({state: int(bool(holds)) for state, holds in states(window, self.monkey).items()})
        check_picture(window)

    def _act(self, window):
        self.monkey.act()
        carried = isinstance(focus := QApplication.focusWidget(), Canvas) and focus.keyboard.carries
        assert self.monkey.held or carried or not window.controller.dragging, "the drag outlived the button"

    def use_a_window(self, until):
        monkey, opened = self.monkey, open_source("example:opening")
        monkey.window = window = MainWindow(opened.onto())
        window.files.begin(opened)
        window.resize(1024, 768)
        window.show()
        watched = -100
        try:
            while monkey.events < until and not window.controller.closed:
                if monkey.events > watched + 20:
                    watched = monkey.events
                    faulthandler.dump_traceback_later(_SECONDS_OF_A_HANG, exit=True, file=sys.__stderr__)
                self._attempt(self._act)
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                if monkey.rng.random() < 0.02:
                    self._attempt(check_against_a_fresh_run)
            monkey.let_go()
        finally:
            while popup := QApplication.activePopupWidget():
                popup.close()
            window.shut_down()
            window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            faulthandler.cancel_dump_traceback_later()
            monkey.window = None


@pytest.mark.no_qt_log
@pytest.mark.qt_no_exception_capture
def test_random_use_breaks_nothing(qapp, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    # Nothing may leave the test's folder, or start another program.
    monkeypatch.setattr(Preferences, "folder", tmp_path)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda *_: True)
    monkeypatch.setattr(QProcess, "startDetached", lambda *_: True)
    # The offscreen display is too small for any larger text size to be offered.
    monkeypatch.setattr(text_size, "_ROOM_NEEDED", QSize(1, 1))
    ordeal, held = Ordeal(tmp_path), []
    monkeypatch.setattr(sys, "excepthook", ordeal.note)
    request.addfinalizer(partial(qInstallMessageHandler, qInstallMessageHandler(ordeal.hear_qt)))
    # Its models take 25 MB, at whatever point the first file that is not ASCII comes up.
    chardet.detect("é".encode())
    before = survivors()
    for quarter in range(1, 5):
        while ordeal.monkey.events < EVENTS * quarter / 4:
            ordeal.use_a_window(until=EVENTS * quarter / 4)
        empty_caches()
        held.append((survivors(), megabytes_in_use()))
        print(f"{ordeal.monkey.events} events; (widgets, controllers), megabytes: {held[-1]}", flush=True)
    ordeal.seen.update(exports_in(tmp_path, ordeal.monkey.written))
    missed = sorted(goal for goal in ordeal.seen.keys() | EXPORTS if not ordeal.seen[goal])
    print(f"Reached: {dict(+ordeal.seen)}\nMissed: {missed}")
    faults = len(ordeal.faults)
    assert not faults, "the reports are in the captured output"
    # Background timing is not seeded, so a short run cannot be sure of any one thing.
    assert not missed if EVENTS >= _LONG else len(+ordeal.seen) > 20
    assert all(np.less_equal(held[-1][0], before))
    # Modules and fonts that are loaded at their first use take 30 MB. A long run has them by its second half.
    assert held[-1][1] - held[1][1] < (15 if EVENTS >= _LONG else 45)
