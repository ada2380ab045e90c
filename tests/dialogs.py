"""Answering the window's dialogs with real key and mouse events."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton


def open_dialog(user, kind=QDialog):
    shown = [dialog for dialog in user.window.findChildren(kind) if dialog.isVisible()]
    return shown[-1] if shown else None


def _return_to_window(user):
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if user.window.isVisible() and not open_dialog(user):
        user.window.activateWindow()
    user.settle()


def choose_file(user, path):
    edit = open_dialog(user, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    edit.setText(str(path))
    QTest.keyClick(edit, Qt.Key.Key_Return)
    _return_to_window(user)


def replace_file(user, path):
    """Choose a file that exists, and agree when the dialog asks whether to replace it."""

    def agree():
        yes = open_dialog(user, QMessageBox).button(QMessageBox.StandardButton.Yes)
        QTest.mouseClick(yes, Qt.MouseButton.LeftButton)

    QTimer.singleShot(0, agree)
    choose_file(user, path)


def question(user):
    dialog = open_dialog(user, QMessageBox)
    return dialog.text() if dialog else ""


def reply(user, text):
    """Click a button of the dialog on top."""
    buttons = open_dialog(user).findChildren(QPushButton)
    QTest.mouseClick(next(b for b in buttons if b.text().replace("&", "") == text), Qt.MouseButton.LeftButton)
    _return_to_window(user)
