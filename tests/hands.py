"""Small pieces of a user's work, for the tests of saving and recovery."""

import warnings

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.io.sources import Opened


def begun(user):
    """Turn on preferences, autosave and recovery, as starting the program does."""
    user.window.files.begin(Opened(user.controller.document.dataset))
    return user.settle()


def draw_point(user):
    user.window.menus.actions["point"].trigger()
    user.click(user.window.stage, QPoint(200, 200))


def pick_from_file_menu(user, submenu, text):
    user.menu("File", submenu)
    # A click opens a submenu only after a delay.
    if (menu := QApplication.activePopupWidget()).title() != submenu:
        QTest.keyClick(menu, Qt.Key.Key_Right)
    user.pick(text)


def drop_on(window, content):
    """content: a QMimeData."""
    how = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    # The newest Qt deprecates the only form that the oldest has.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        entering = QDragEnterEvent(QPoint(300, 300), *how)
    QApplication.sendEvent(window, entering)
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


def drop(user, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop_on(user.window, mime)
    user.settle()
