"""The plots, worked by keys alone."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.io.sources import FIRST_EXAMPLE
from explorer.views.plot.canvas import Canvas
from tests.app.access.keys import focused_words, press_until, steer
from tests.app.test_classroom import start
from tests.app.test_room import ACTIVITIES
from tests.documents import dataset_of

FOUR = [[1, 0], [0, 6], [5, 6], [5, 12]]


def undo_names(app):
    return [snapshot.name for snapshot in app.controller.history.past]


def choose_from_menu(app, mnemonic, *items):
    app.key(f"Alt+{mnemonic}")
    for item in items:
        menu = QApplication.activePopupWidget()
        for _ in menu.actions():
            if not (menu.activeAction() and menu.activeAction().text().startswith(item)):
                QTest.keySequence(menu, "Down")
        assert menu.activeAction().text().startswith(item)
        QTest.keySequence(menu, "Return")
        app.settle()


def test_a_kmeans_exercise_is_done_by_keyboard_alone(launch):
    app = launch()
    choose_from_menu(app, "L", "New Exercise", "k-means")
    practicing = app.window.practice.practicing
    attempt = practicing.attempt
    app.key("F6")
    assert QApplication.focusWidget() is practicing.page.text.canvas and focused_words()
    app.key("F6")
    press_until(app, "Tab", "point A")
    app.key("Return")
    assert practicing.page.question.fields.picked() == {0: 0}
    app.key("Esc")
    assert practicing.page.isVisible() and not isinstance(QApplication.focusWidget(), Canvas)
    for task in attempt.problem.tasks:
        entries = practicing.page.question.fields.entries
        for entry, answer in zip(entries, task.answers, strict=True):
            press_until(app, "Tab", (entry.focusProxy() or entry).accessibleName())
            QTest.keyClicks(QApplication.focusWidget(), answer.replace("−", "-"))
        app.key("Tab")
        assert focused_words() == "Hint"
        app.key("Tab", "Space")
        assert practicing.page.question.verdict.text() == "Right."
        if not attempt.is_last:
            app.key("Return")
    count = len(attempt.problem.tasks)
    assert practicing.page.score.text().startswith(f"{count} of {count} right")


def test_consistency_is_broken_by_keyboard_alone(launch):
    app = launch(FOUR, "axioms", method="complete", k=2)
    press_until(app, "Tab", "Consistency")
    app.key("Space", "F6")
    # The handle is the ring in the plot on the right, and that plot's points come next.
    press_until(app, "Tab", "Point at")
    app.key("Tab")
    press_until(app, "Shift+Right", "point b")
    way = app.at((1.2, 3), plot=1) - app.at((0, 6), plot=1)
    app.key("Space", *["Right"] * round(way.x() / 10), *["Down"] * round(way.y() / 10), "Space")
    assert app.caption.startswith("Violated") and "{abc}{d} became {ab}{cd}" in app.caption
    app.key("Ctrl+Z")
    assert app.settings.moved is None


def test_a_center_is_carried_as_one_undo_or_put_back(launch):
    app = launch()
    app.key("End", "F6")
    before, pixel = app.controller.document, app.window.stage.keyboard.focused.hit.pixel
    app.key("Space", "Right", "Right", "Shift+Up", "Space")
    moved = app.window.stage.keyboard.focused.hit.pixel - pixel
    assert moved.toTuple() == pytest.approx((20, -1), abs=0.1)
    assert undo_names(app) == ["Move Centroid"]
    after = app.controller.document
    app.key("Space", "Down", "Esc")
    assert app.controller.document is after and app.window.stage.hasFocus()
    app.key("Space", "Down", "Ctrl+Z", "Ctrl+Z")
    assert app.controller.document is before and not app.controller.dragging


def test_a_point_is_asked_about_moved_and_deleted(launch):
    app = launch(FOUR, k=2)
    app.key("End", "F6")
    press_until(app, "Tab", "point a")
    app.key("Up")
    assert focused_words().startswith("point b, cluster")
    app.key("Return")
    assert app.frame.why.blocks[0].text.startswith("Why point b?")
    app.key("Right", "Shift+Return")
    assert app.controller.selection == (1, 2)
    app.key("Return", "Space", "Left", "Left", "Return")
    assert app.data.points[2, 0] < 5 and len(undo_names(app)) == 1
    app.key("Return", "Del")
    assert len(app.data) == 3 and focused_words().startswith("point")


def test_points_that_lie_on_each_other_are_all_reached(launch):
    app = launch([[0, 0], [0, 0], [0, 0], [3, 1]], k=2)
    app.key("F6")
    press_until(app, "Tab", "point a")
    reached = []
    for _ in range(4):
        app.key("Shift+Right")
        reached += app.controller.hovered.tolist()
    assert reached == [1, 2, 3, 0]


def test_a_point_and_a_line_are_drawn_on_a_blank_sheet(launch):
    app = launch()
    app.key("Ctrl+N", "P", "F6", "Right", "Up")
    pixel = app.window.stage.keyboard.focused.hit.pixel.toPoint()
    app.key("Return")
    assert len(app.data) == 1 and (app.at(app.data.points[0]) - pixel).manhattanLength() <= 2
    edits = len(undo_names(app))
    app.key("N", "Space", *["Left"] * 12, "Space")
    assert len(app.data) > 5 and len(undo_names(app)) == edits + 1


def test_a_center_is_added_and_removed_by_the_double_click_key(launch):
    app = launch()
    app.key("End", "F6", "Ctrl+Return")
    assert app.settings.k == 2
    press_until(app, "Tab", "Crosshair")
    steer(app, app.window.stage.panes[0].viewport.rect.center().toPoint())
    app.key("Ctrl+Return")
    assert app.settings.k == 3


def test_a_click_question_is_answered_on_the_projector(launch):
    app = launch()
    player = start(app, "kmeans")
    app.key("PgDown", "PgDown", "F5", "F6")
    projector = app.window.presenter.projector
    mean = app.data.points[app.controller.lab.labels(app.scene) == 2].mean(axis=0)
    press_until(app, "Tab", "Crosshair")
    assert projector.stage.hasFocus()
    app.key("Right", "Up")
    miss = np.linalg.norm(projector.stage.panes[0].viewport.to_units(projector.stage.keyboard.focused.hit.pixel) - mean)
    app.key("Return", "PgDown")
    assert float(player.verdict.split(", ")[-1].split()[0]) == pytest.approx(miss, rel=0.05)
    app.key("Esc")
    assert projector.hasFocus()
    app.key("Esc")
    assert app.window.presenter.projector is None


@pytest.mark.parametrize("way_out", ["Esc", "click"])
def test_the_timeline_gets_its_keys_back(launch, way_out):
    app = launch()
    app.click(app.window.stage, app.at(app.data.plane[0]))
    step = app.step
    app.key("Right")
    press_until(app, "Tab", "Centroid")
    app.key("Right")
    assert app.step == step + 1
    app.key("Esc") if way_out == "Esc" else app.click(app.window.stage, app.at(app.data.plane[0]))
    app.key("Right")
    assert app.step == step + 2


def test_the_focus_mark_shows_only_with_the_focus(launch):
    app = launch()
    stage = app.window.stage
    plain = stage.grab().toImage()
    app.key("F6")
    edge = stage.keyboard.focused.target.rect.adjusted(-2, 0, 0, 0)
    assert stage.grab().toImage().pixelColor(int(edge.left()), int(edge.center().y())).name() == app.window.theme.text
    app.key("Esc")
    assert stage.grab().toImage() == plain


def test_a_link_and_a_cell_are_followed(launch):
    app = launch(dataset_of(np.random.default_rng(0).normal(size=(30, 4))).choose(columns=("x", "y")))
    press_until(app, "Tab", "Use all")
    app.key("Return")
    assert len(app.data.columns) == 4
    app = launch(FOUR, "linkage", method="complete", k=2)
    app.key("End", "F6")
    press_until(app, "Tab", "point a")
    app.key("Return")
    while not app.window.chart.hasFocus():
        app.key("F6")
    press_until(app, "Tab", "Why point a")
    for _ in range(20):
        if not app.window.chart.keyboard.focused.target.key:
            app.key("Shift+Right")
    merge = app.window.chart.keyboard.focused.target.key[1]
    app.key("Return")
    assert app.step == merge and not app.scene.at_end


def test_a_page_scrolls_to_the_cell_in_focus(launch):
    app = launch(FOUR * 2 + [[index, 3] for index in range(8)], k=3)
    app.window.resize(910, 450)
    app.key("Right")
    app.press("Worked step")
    canvas = app.widget("Worked step by hand")
    while not canvas.hasFocus():
        app.key("F6")
    for key in ("End", "Home"):
        app.key(key)
        assert canvas.viewport().visibleRegion().contains(canvas.keyboard.focused.target.rect.topLeft().toPoint())


def test_keys_zoom_and_pan_a_crowd_and_keep_to_the_points_that_are_drawn(launch):
    app = launch(np.random.default_rng(0).normal(size=(60_000, 2)), k=2, init="random", max_iter=1)
    app.key("F6")
    press_until(app, "Tab", "point")
    stage = app.window.stage
    first, bounds = stage.keyboard.focused.hit.pixel, stage.panes[0].viewport.bounds
    app.key("Right")
    assert 10 < stage.keyboard.focused.hit.pixel.x() - first.x() < 30
    app.key("+")
    assert stage.panes[0].viewport.bounds.width == pytest.approx(bounds.width / 1.3)
    left = stage.panes[0].viewport.bounds.left
    app.key("Ctrl+Right")
    assert stage.panes[0].viewport.bounds.left > left


@pytest.mark.parametrize(("lab", "settings"), ACTIVITIES, ids=str)
def test_every_mark_of_every_activity_has_a_name_and_tab_gets_past_it(launch, lab, settings):
    app = launch(FIRST_EXAMPLE, lab, **settings)
    app.key("End")
    for canvas in (app.window.stage, app.window.chart):
        unnamed = [each.key for group in canvas.groups() for each in getattr(group, "members", ()) if not each.words]
        assert not unnamed
    app.key("F6")
    for _ in range(60):
        if not isinstance(QApplication.focusWidget(), Canvas):
            return
        assert focused_words()
        app.key("Down", "Tab")
    raise AssertionError("Tab never leaves the plots")
