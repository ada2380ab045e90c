"""A user's hands: every action here is a real mouse or key event."""

import time
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QMenu, QPushButton, QSlider, QToolButton, QWidget

from explorer.views.plot.pacing import Pacer

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window):
        self.window = window
        self.controller = window.controller

    @property
    def frame(self):
        return self.controller.frame

    @property
    def caption(self):
        return self.window.timeline_bar.caption.text()

    @property
    def scene(self):
        return self.controller.run.scene

    @property
    def data(self):
        return self.controller.document.data

    @property
    def settings(self):
        return self.controller.lab.settings(self.controller.document)

    @property
    def step(self):
        return self.controller.timeline.step

    @property
    def banner(self):
        return self.window.banner.message.text() if self.window.banner.widget.isVisible() else ""

    def settle(self, seconds=60):
        """Wait for all background work, finish any animation, and paint."""
        deadline = time.monotonic() + seconds
        QApplication.processEvents()
        while self.controller.runner.jobs:
            assert time.monotonic() < deadline, "background work did not finish"
            time.sleep(0.001)
            QApplication.processEvents()
        for pacer in self.window.findChildren(Pacer) if self.controller.dragging else ():
            pacer.catch_up()
        self.controller.playback.transition = 1.0
        for redraw in self.controller.on_motion:
            redraw()
        QApplication.processEvents()
        # A plot asks to be painted only once the events before have been handled.
        QApplication.processEvents()
        return self

    def key(self, *shortcuts):
        for shortcut in shortcuts:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(shortcut))
            self.settle()

    def widget(self, name, kind=QWidget):
        found = [w for w in self.window.findChildren(kind) if w.accessibleName() == name and w.isVisible()]
        assert found, f"nothing visible is called {name!r}"
        return found[0]

    def press(self, name):
        """Click the button of that accessible name."""
        widget = self.widget(name)
        assert isinstance(widget, QPushButton | QToolButton)
        self.click(widget, widget.rect().center())

    def pick(self, text):
        """Click an item of the menu that is open."""
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        action = next(action for action in menu.actions() if action.text() == text)
        submenu = action.menu()
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.settle()
        deadline = time.monotonic() + 10
        # A submenu opens after a short delay.
        while submenu and not submenu.isVisible() and time.monotonic() < deadline:
            QTest.qWait(10)

    def menu(self, title, *items):
        bar = self.window.menuBar()
        QTest.mouseClick(bar, LEFT, PLAIN, bar.actionGeometry(self.window.menus.menus[title].menuAction()).center())
        for item in items:
            self.pick(item)

    def choose(self, name, text):
        dropdown = self.widget(name, QComboBox)
        QTest.mouseClick(dropdown, LEFT)
        view = dropdown.view()
        assert dropdown.findText(text) >= 0, f"{name} does not offer {text!r}"
        view.setCurrentIndex(dropdown.model().index(dropdown.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.window.activateWindow()
        self.settle()

    def type(self, name, text):
        edit = self.widget(name, QLineEdit)
        self.click(edit, edit.rect().center())
        edit.selectAll()
        QTest.keyClicks(edit, text)
        QTest.keyClick(edit, Qt.Key.Key_Return)
        self.settle()

    def slide(self, name, *shares):
        """Drag a slider through these shares of its length."""
        slider = self.widget(name, QSlider)
        self.drag(slider, *(QPoint(8 + round(s * (slider.width() - 16)), slider.height() // 2) for s in shares))

    def at(self, xy, canvas=None, plot=0):
        """The pixel of a position in one of a canvas's plots."""
        painter = (canvas or self.window.stage).panes[plot]
        return QPointF(*painter.viewport.to_pixels(np.asarray(xy, dtype=float))).toPoint()

    def handle(self, *key):
        """The canvas and pixel of the handle, tile, cell or link with this key."""
        for canvas in (self.window.stage, self.window.chart):
            for target in canvas.targets():
                if target.key == key and not target.rect.isEmpty():
                    return canvas, target.rect.center().toPoint()
        raise AssertionError(f"nothing on screen has the key {key}")

    def send(self, event, widget, pixel, *arguments):
        # Through the window system's own path, so that focus moves as it would for a person.
        top = widget.window()
        event(top.windowHandle(), *arguments, widget.mapTo(top, pixel))

    def click(self, widget, pixel, modifiers=PLAIN):
        self.send(QTest.mouseClick, widget, pixel, LEFT, modifiers)
        self.settle()

    def double_click(self, widget, pixel):
        self.send(QTest.mouseDClick, widget, pixel, LEFT, PLAIN)
        self.settle()

    def hover(self, widget, pixel):
        self.send(QTest.mouseMove, widget, pixel)
        self.settle()

    def drag(self, widget, *pixels, button=LEFT, release=True):
        self.send(QTest.mousePress, widget, pixels[0], button, PLAIN)
        for start, end in pairwise(pixels):
            for share in (0.25, 0.5, 0.75, 1):
                self.send(QTest.mouseMove, widget, start + (end - start) * share)
        if release:
            self.release(widget, pixels[-1], button)
        self.settle()

    def release(self, widget, pixel, button=LEFT):
        self.send(QTest.mouseRelease, widget, pixel, button, PLAIN)
        self.settle()

    def wheel(self, widget, pixel, notches):
        phase, turn = Qt.ScrollPhase.NoScrollPhase, QPoint(0, 120 * notches)
        where = QPointF(pixel), QPointF(widget.mapToGlobal(pixel))
        QApplication.sendEvent(
            widget.viewport(), QWheelEvent(*where, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False)
        )
        self.settle()
