"""An error that nobody foresaw: the window stays, and shows a report that can be copied."""

import platform
import sys
import traceback
from collections.abc import Callable
from types import TracebackType

import numpy as np
from PySide6.QtCore import QTimer, qVersion
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from explorer import __version__
from explorer.app.dialogs import framed, present
from explorer.views.widgets.controls import Growing, Spacer, box, button, label

# One for each window of this process. The newest has the hook, and they may close in any order.
_listening: list["ErrorReports"] = []


class ErrorReports:
    """Qt hands an exception in a slot or an event to `sys.excepthook`, and carries on."""

    def __init__(self, window: QWidget, protect_work: Callable[[], None]) -> None:
        self._window, self._protect_work = window, protect_work
        self._seen: set[tuple[object, ...]] = set()
        self._text: QPlainTextEdit | None = None
        self._usual_hook: Callable[..., object] = _listening[0]._usual_hook if _listening else sys.excepthook
        _listening.append(self)
        sys.excepthook = self._catch

    def _catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # An error in painting comes again with every frame, and would bury the window in reports.
        where = kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace))
        if where in self._seen:
            return
        self._seen.add(where)
        self._usual_hook(kind, error, trace)
        if isinstance(error, Exception):
            report = "".join(traceback.format_exception(error))
            # No window may open in the middle of another's painting.
            QTimer.singleShot(0, self._window, lambda: self._show(report))

    def _show(self, report: str) -> None:
        text = self._text or self._open()
        text.appendPlainText(report)
        self._protect_work()

    def _open(self) -> QPlainTextEdit:
        versions = f"Python {platform.python_version()}, Qt {qVersion()}, numpy {np.__version__}"
        self._text = text = QPlainTextEdit(f"Cluster Explorer {__version__} on {platform.platform()}\n{versions}\n")
        text.setReadOnly(True)
        text.setAccessibleName("Report")
        text.setMinimumSize(620, 280)
        copy = button("Copy Report", lambda: QApplication.clipboard().setText(text.toPlainText()))
        go_on = button("Continue", lambda: dialog.accept(), look="primary")
        go_on.setDefault(True)
        words = label("Something went wrong inside Cluster Explorer. Your work is still open, and you can save it.")
        dialog = framed(
            self._window, "Unexpected Error", box(words, Growing(text), box(copy, Spacer(), go_on), upright=True)
        )
        dialog.finished.connect(lambda _: setattr(self, "_text", None))
        present(dialog)
        return text

    def close(self) -> None:
        _listening.remove(self)
        if sys.excepthook == self._catch:
            sys.excepthook = _listening[-1]._catch if _listening else self._usual_hook
