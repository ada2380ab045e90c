"""Qt without a display, for commands that paint pictures."""

from functools import cache

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication


@cache
def painting_application() -> QCoreApplication:
    """Call it before painting. Fonts need an application, and the cache keeps this one alive."""
    return QGuiApplication.instance() or QGuiApplication(["cluster-explorer", "-platform", "offscreen"])
