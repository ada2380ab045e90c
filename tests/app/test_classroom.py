import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QTextBrowser

from explorer.teaching.catalog import bundled_titles


def start(app, name):
    number = list(bundled_titles()).index(name) + 1
    app.menu("Lessons", "The Course", f"{number}. {bundled_titles()[name]}")
    app.window.activateWindow()
    return app.settle().window.lessons.player


def present(app, qtbot):
    app.key("F5")
    projector = app.window.presenter.projector
    qtbot.waitUntil(projector.isActiveWindow)
    return projector


def test_a_choice_is_judged_when_it_is_revealed(launch):
    app = launch()
    start(app, "stuck")
    app.press("Yes")
    app.press("Next")
    assert app.window.lessons.bar.text.words.verdict == "Not quite. The answer: No."


def test_a_center_is_predicted_with_a_click(launch):
    app = launch()
    player = start(app, "kmeans")
    app.key("PgDown", "PgDown")
    mean = app.data.points[app.controller.lab.labels(app.scene) == 2].mean(axis=0)
    app.click(app.window.stage, app.at(mean + np.array([2, 0])))
    app.key("PgDown")
    np.testing.assert_allclose(player.slide.question.spot, mean)
    assert player.verdict.endswith(", 2 from your guess.")


@pytest.mark.parametrize(("rows", "right"), [((1, 0), True), ((3, 4), False)])
def test_a_merge_is_predicted_with_two_clicks(launch, rows, right):
    app = launch()
    player = start(app, "single-linkage")
    for row in rows:
        app.click(app.window.stage, app.at(app.data.points[row]))
    app.key("PgDown")
    assert player.correct is right


def test_people_can_leave_the_script_and_come_back(launch):
    app = launch()
    player = start(app, "kmeans")
    app.press("Raise Clusters k")
    assert not player.on_script
    app.press("Back to the lesson")
    assert (player.on_script, app.settings.k) == (True, 3)
    app.key("Ctrl+Z")
    assert app.settings.k == 4


def test_the_projector_steps_blanks_draws_and_leaves(launch, qtbot):
    app = launch()
    projector, first = present(app, qtbot), app.step
    app.key("Right", "PgDown", "PgUp")
    assert (app.step, projector.caption.text()) == (first + 1, app.frame.caption)
    app.key("B")
    assert projector.grab().toImage().pixelColor(300, 300).name() == "#000000"
    app.key("PgDown")
    assert (projector.annotations.blank, app.step) == (False, first + 1)
    app.key("P")
    app.drag(projector, QPoint(100, 200), QPoint(200, 200))
    assert projector.grab().toImage().pixelColor(150, 200).name() == app.window.theme.bad
    app.key("E", "P", "L")
    center = next(t.rect.center().toPoint() for t in projector.stage.targets() if t.key == ("center", 0))
    app.drag(projector.stage, center, center + QPoint(40, 40))
    assert app.settings.edits
    app.key("Esc")
    assert (app.window.presenter.projector, app.window.isVisible()) == (None, True)


def test_projected_type_is_at_least_24_pixels_at_1080p(launch, qtbot):
    projector = present(launch(), qtbot)
    projector.showNormal()
    projector.resize(1920, 1080)
    QApplication.processEvents()
    assert projector.stage.state.style.font("small").pixelSize() >= 24
    assert projector.caption.font().pixelSize() >= 24


@pytest.mark.parametrize(("item", "words"), [("Shortcuts", "Blank screen"), ("Glossary", "Responsibility")])
def test_help_is_offline(launch, item, words):
    app = launch()
    app.menu("Help", item)
    assert words in app.widget(item, QTextBrowser).toPlainText()
