"""Keys that are pressed while the mouse button is down."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.documents import document_of
from tests.driver import LEFT, PLAIN
from tests.typist import open_table


def hold_a_point(user):
    stage, start = user.window.stage, user.at(user.data.plane[0])
    user.drag(stage, start, start + QPoint(30, 0), release=False)
    assert user.controller.dragging
    return stage, start + QPoint(60, 0)


def test_switching_labs_ends_the_drag_where_it_is(launch):
    user = launch("example:by-hand")
    stage, farther = hold_a_point(user)
    moved = user.data
    user.key("Ctrl+2")
    user.hover(stage, farther)
    user.release(stage, farther)
    assert (user.controller.document.lab, user.data) == ("linkage", moved)


@pytest.mark.parametrize("key", ["Ctrl+E", "F5", "Alt+L"])
def test_a_window_that_takes_the_mouse_ends_the_drag(launch, key):
    user = launch("example:by-hand")
    stage, farther = hold_a_point(user)
    user.key(key)
    dragging = user.controller.dragging
    user.release(stage, farther)
    if menu := QApplication.activePopupWidget():
        menu.close()
    moved = user.data
    user.hover(stage, farther + QPoint(9, 9))
    assert not dragging and user.data is moved


def test_a_click_aimed_at_an_earlier_picture_does_nothing(launch):
    user = launch(k=4)
    user.key("Right")
    user.type("Clusters k", "2")
    user.key("Ctrl+Z")
    canvas, pixel = user.handle("center", 3)
    user.send(QTest.mousePress, canvas, pixel, LEFT, PLAIN)
    user.key("Ctrl+Y")
    document = user.controller.document
    user.hover(canvas, pixel + QPoint(30, 0))
    user.release(canvas, pixel + QPoint(30, 0))
    assert user.settings.k == 2 and user.controller.document is document


def test_a_button_of_a_pane_does_nothing_once_its_lab_is_gone(launch):
    user = launch(lab="compare")
    button = user.widget("Lower Clusters k")
    user.send(QTest.mousePress, button, button.rect().center(), LEFT, PLAIN)
    user.key("Ctrl+1")
    user.release(button, button.rect().center())
    assert (user.controller.document.lab, user.controller.document.settings) == ("kmeans", document_of().settings)


def test_the_tables_menu_ends_the_drag(launch):
    user = launch("example:by-hand")
    cells, pixel = open_table(user).cell(0, "x")
    stage, farther = hold_a_point(user)
    menu_key = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, pixel, cells.mapToGlobal(pixel))
    QApplication.sendEvent(cells, menu_key)
    user.release(stage, farther)
    QApplication.activePopupWidget().close()
    assert not user.controller.dragging


def test_a_press_ends_even_if_the_plot_has_shrunk_from_under_it(launch):
    user = launch("example:blobs")
    user.key("G")
    stage = user.window.stage
    corner = stage.rect().bottomRight() - QPoint(60, 90)
    user.drag(stage, corner, release=False)
    user.key("Ctrl+K")
    assert user.controller.dragging
    user.release(stage, stage.rect().center())
    assert not user.controller.dragging


def test_nothing_is_laid_out_while_qt_hands_out_a_press(launch):
    user = launch("example:blobs")
    user.key("P")
    stage, grabbers = user.window.stage, []
    user.controller.on_change.append(lambda: grabbers.append(stage.scene().mouseGrabberItem()))
    count = len(user.data)
    user.click(stage, stage.rect().center())
    assert len(user.data) == count + 1
    assert grabbers and not any(grabbers)
