"""`explorer.show`: the window as a guest in someone's own program."""

import gc
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QThread, QTimer

from explorer.app.launch import application
from explorer.app.window import MainWindow
from explorer.core.errors import InputError
from explorer.io.python_data import column_of, dataset_of, plain
from explorer.io.sources import Opened
from explorer.labs.base.settings import SEED
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit
from explorer.model.words import free_name

# Keeps the windows alive after `show` has returned.
_windows: dict[QEventLoop, MainWindow] = {}


def _with_truth(dataset: Dataset, truth: Any) -> Dataset:
    if truth is None or isinstance(truth, str):
        return dataset.choose(truth=truth)
    given = column_of("class", truth)
    for own in dataset.table.columns:
        # As in show(frame, truth=frame["kind"]), where a copy would leave the original among the clustered columns.
        if own.levels == given.levels and np.array_equal(own.values, given.values, equal_nan=True):
            return dataset.choose(truth=own.name)
    taken = dataset.table.names().__contains__
    name = free_name("known class" if taken("class") else "class", taken)
    column = replace(given, name=name, kind="category")
    if len(column.values) != len(dataset.table):
        raise InputError(f"There are {len(column.values):,} known classes for {len(dataset.table):,} rows.")
    return dataset.choose(table=dataset.table.with_column(column), truth=name)


def document_of(
    points: Any,
    lab: str,
    columns: Sequence[str] | None,
    truth: Any,
    standardize: bool,
    seed: int,
    settings: Mapping[str, Any],
) -> Document:
    dataset = _with_truth(dataset_of(points), truth).choose(standardize=bool(standardize))
    settings = {name: plain(value) for name, value in settings.items()}
    if columns is not None:
        names = (columns,) if isinstance(columns, str) else tuple(map(str, columns))
        if "columns" in lab_named(lab).declared:
            settings["columns"] = names
        else:
            dataset = dataset.choose(columns=names)
    lab_named(lab).admit(dataset)
    return apply(Document(dataset), Edit("Show", settings, lab=lab, seed=SEED.check(plain(seed))))


def _host_runs_qt() -> bool:
    """As a Qt program does, and IPython after `%gui qt`."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return QThread.currentThread().loopLevel() > 0 or str(getattr(shell, "active_eventloop", "")).startswith("qt")


def _open_window(document: Document, loop: QEventLoop) -> None:
    window = _windows[loop] = MainWindow(document)
    window.files.begin(Opened(document.dataset))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Not at once: Qt holds locks while it destroys a window, and freeing other Qt objects then would deadlock.
    window.destroyed.connect(lambda: QTimer.singleShot(0, lambda: _forget_window(loop)))
    window.show()


def _forget_window(loop: QEventLoop) -> None:
    del _windows[loop]
    loop.quit()
    if not _windows:
        # The window turned the collector off, and the host program needs it. Qt's garbage must go on this thread.
        gc.collect()
        gc.enable()


def show_document(document: Document) -> None:
    if threading.current_thread() is not threading.main_thread():
        raise InputError("The window can be opened only from the main thread.")
    application()
    loop = QEventLoop()
    _open_window(document, loop)
    if not _host_runs_qt():
        loop.exec()
