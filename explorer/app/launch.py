"""Starting Qt and opening the window."""

import gc
import os
import sys
from collections.abc import Mapping

from PySide6.QtWidgets import QApplication

from explorer.app.window import MainWindow
from explorer.core.errors import InputError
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


def open_window(document: Document, places: Mapping[str, int]) -> int:
    app = application()
    window = MainWindow(document, places)
    window.show()
    # What exists by now lives as long as the window, and need not be looked through again.
    gc.freeze()
    return app.exec()
