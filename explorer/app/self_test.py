"""`cluster-explorer --self-test`: every lab, stepped by key in a real window."""

import sys
import time
import traceback

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.app.launch import application
from explorer.app.window import MainWindow
from explorer.io.sources import FIRST_EXAMPLE, open_source
from explorer.labs import LAB_TITLES


def _settle(window: MainWindow) -> None:
    deadline = time.monotonic() + 60
    while window.controller.runner.jobs:
        if time.monotonic() > deadline:
            raise TimeoutError("the run did not finish")
        application().processEvents()
        time.sleep(0.002)
    window.repaint()
    if problem := window.controller.problem:
        raise RuntimeError(problem.message)


def _visit(window: MainWindow, lab: str) -> None:
    window.controller.choose_lab(lab)
    _settle(window)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_End):
        QTest.keyClick(window, key)
        _settle(window)
    if not (window.controller.run.scene and window.controller.run.scene.at_end):
        raise RuntimeError("the keys did not reach the last step")


def self_test() -> int:
    application()
    failures: list[BaseException] = []
    # Qt reports an exception in a slot or a paint event here, and carries on.
    usual_hook, sys.excepthook = sys.excepthook, lambda _kind, error, _trace: failures.append(error)
    window = MainWindow(open_source(FIRST_EXAMPLE).onto())
    try:
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        for lab in LAB_TITLES:
            _visit(window, lab)
            print(f"{LAB_TITLES[lab]}: {window.controller.frame.caption}")
    except Exception as error:
        failures.append(error)
    finally:
        sys.excepthook = usual_hook
        window.shut_down()
    for failure in failures:
        traceback.print_exception(failure)
    print("The self-test failed." if failures else "The self-test passed.")
    return 1 if failures else 0
