"""Starting Qt and opening the window."""

import gc
import os
import sys

from PySide6.QtWidgets import QApplication

from explorer.app.files import Files
from explorer.app.lessons import Lessons
from explorer.app.presenter import Presenter
from explorer.app.window import MainWindow
from explorer.core.errors import InputError
from explorer.io.lessons.staging import Lesson
from explorer.io.sources import Opened
from explorer.model.document import Document


def has_display() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, named))


def application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if not has_display():
        raise InputError("There is no display to open a window on. `cluster-explorer run` needs none.")
    # Workers hand the interpreter back sooner, so that the window stays smooth during a run.
    sys.setswitchinterval(0.0005)
    app = QApplication(["cluster-explorer", "-style", "fusion"])
    app.setApplicationName("cluster-explorer")
    return app


def open_window(document: Document, opened: Opened, lesson: Lesson | None = None, present: bool = False) -> int:
    app = application()
    window = MainWindow(document, opened.places)
    window.part(Files).begin(opened)
    if lesson:
        window.part(Lessons).begin(lesson)
    window.show()
    if present:
        window.part(Presenter).toggle()
    # What exists by now lives as long as the window, and need not be looked through again.
    gc.freeze()
    return app.exec()
