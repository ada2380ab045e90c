"""The worked step, exercises and Your turn, through real events."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy import stats

from explorer.teaching.paper_text import blocks_text
from explorer.teaching.practice.kinds import KINDS
from tests.dialogs import choose_file
from tests.legibility import faults_in
from tests.typist import Typist, new_table

EIGHT = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]
START = (2, 10), (5, 8), (1, 2)


def practicing(user):
    return user.window.practice.practicing


def verdict(user):
    return practicing(user).page.question.verdict.text()


def on_page(user):
    return blocks_text(practicing(user).page.figures.frame.stage.blocks)


def fill(user, *texts):
    """Type into one blank after another, from the one that has the focus, and check."""
    for index, text in enumerate(texts):
        if index:
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        QTest.keyClicks(QApplication.focusWidget(), text.replace("−", "-"))
    user.key("Return")


def solve(user):
    fill(user, *practicing(user).attempt.task.answers)


def exercise(launch, kind, seed=3):
    user = launch()
    user.window.resize(910, 450)
    user.window.practice.open(kind, seed)
    return user.settle()


def click_point(user, row):
    page = practicing(user).page
    user.click(page.plot, user.at(practicing(user).attempt.problem.statement.data.plane[row], page.plot))


def test_the_worked_step_is_linked_copied_and_exported(launch, tmp_path):
    user = launch(EIGHT, "kmeans", centers=START)
    user.key("Right")
    user.press("Worked step")
    canvas = user.widget("Worked step by hand")
    cell = next(target for target in canvas.targets() if list(target.rows) == [2])
    user.hover(canvas, cell.rect.center().toPoint())
    assert list(user.controller.hovered) == [2]
    user.press("Copy")
    assert "c (8, 4)\t72\t25\t53\t2" in QApplication.clipboard().text()
    assert "<table" in QApplication.clipboard().mimeData().html()
    QApplication.clipboard().clear()
    user.press("Export…")
    choose_file(user, tmp_path / "solution.tex")
    assert "Iteration 4: assignment step" in (tmp_path / "solution.tex").read_text(encoding="utf-8")


def test_the_eight_points_are_typed_and_checked_with_fractions_and_commas(launch):
    user = launch()
    new_table(user).type("A1\t2\t10\nA2\t2\t5\nA3\t8\t4\nB1\t5\t8\nB2\t7\t5\nB3\t6\t4\nC1\t1\t2\nC2\t4\t9\n")
    user.key("Escape")
    user.choose("Initialization", "By hand")
    user.type("Initial centroids", "A1, B1, C1")
    user.press("Worked step")
    user.press("Your turn")
    assert not user.window.stage.isVisible()
    fill(user, *["1", "0", "3", "10", "2", "25", "2", "0", "2", "13", "2", "17", "3", "0", "2", "2"])
    assert verdict(user) == "Right."
    user.press("Next step")
    fill(user, "2", "10", "30/5", "6", "1,5", "3 1/2")
    assert verdict(user) == "Right."
    assert practicing(user).page.score.text() == "2 of 2 right, 2 at the first try"
    user.key("Escape")
    assert (user.step, user.window.stage.isVisible()) == (2, True)
    user.key("Right")
    assert user.step == 3


def test_a_matrix_is_typed_and_checked_to_the_end(launch):
    user = launch()
    user.menu("Data", "New Distance Matrix")
    user.window.activateWindow()
    typist = Typist(user.settle())
    user.click(*typist.cell(1, "A"))
    typist.type("9\n3\t7\n6\t5\t9\n11\t10\t2\t8\n")
    user.key("Escape", "End", "Ctrl+U")
    fill(user, "ce", "2")
    user.key("Return")
    fill(user, "ace", "11")
    assert "as in complete linkage" in verdict(user)
    user.type("distance", "3")
    for answer in (("b d", "5"), ("6",)):
        user.key("Return")
        fill(user, *answer)
    user.key("Return")
    assert (user.window.stage.isVisible(), user.step) == (True, 4)
    assert practicing(user).tally.words == "4 of 4 right, 3 at the first try"


def test_an_em_step_is_typed_and_checked(launch):
    user = launch("example:blobs", "em")
    typist = new_table(user)
    typist.type("1\n2\n4\n6\n9\n")
    user.key("Escape")
    user.choose("Initialization", "By hand")
    for name, text in (("Initial means", "3, 9"), ("Variances", "2, 5"), ("Weights", "0.3, 0.7")):
        user.type(name, text)
    x = np.array([[1], [2], [4], [6], [9]])
    joint = (0.3, 0.7) * stats.norm.pdf(x, (3, 9), np.sqrt((2, 5)))
    shares = joint / joint.sum(axis=1, keepdims=True)
    means = (shares * x).sum(axis=0) / shares.sum(axis=0)
    variances = (shares * (x - means) ** 2).sum(axis=0) / shares.sum(axis=0)
    user.key("Ctrl+U")
    for values in (shares[:, 0], np.column_stack([shares.mean(axis=0), means, variances]).ravel()):
        fill(user, *(f"{value:.2f}" for value in values))
        assert verdict(user) == "Right."
        user.key("Return")


def test_your_turn_offers_a_sample_of_large_data(launch):
    user = launch()
    user.key("Ctrl+U")
    assert "up to 30 points" in user.banner
    user.press("Use a sample of 10")
    user.key("Ctrl+U")
    solve(user)
    assert verdict(user) == "Right."


def test_a_wrong_answer_is_diagnosed_and_the_worked_step_opens_only_after_it(launch):
    user = exercise(launch, "kmeans")
    assert not user.widget("Worked step").isEnabled()
    user.press("Check")
    assert verdict(user) == "Give an answer first."
    user.press("Hint")
    assert "centroids as they stand" in practicing(user).page.question.hint.text()
    click_point(user, 0)
    user.type("A: squared distance", "four")
    assert "not a number" in verdict(user)
    assert not user.widget("Worked step").isEnabled()
    assert "SSE" not in on_page(user)
    user.type("A: squared distance", f"{practicing(user).attempt.task.solution.values[1] ** 0.5:.2f}")
    assert "plain distance" in verdict(user)
    user.press("Worked step")
    assert "SSE = " in on_page(user)
    user.press("Next question")
    assert "SSE" not in on_page(user)
    assert practicing(user).page.score.text() == "0 of 1 right, 0 at the first try"


def test_a_merge_is_answered_by_clicks_on_the_plot_and_on_the_names(launch):
    user = exercise(launch, "centroid")
    (first, second), height = practicing(user).attempt.task.solution.values
    click_point(user, first)
    user.press(f"points {'ABCD'[second]}")
    user.type("distance", f"{height:.2f}".replace(".", ","))
    assert verdict(user) == "Right."


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("complete", "median", "centroid")])
def test_every_kind_can_be_finished_by_keyboard_and_read_in_a_small_window(launch, kind):
    user = exercise(launch, kind)
    user.choose("Size of exercise", "Large")
    attempt = practicing(user).attempt
    for _ in attempt.problem.tasks:
        solve(user)
        assert verdict(user) == "Right."
        assert not faults_in(user.window)
        user.key("Return")
    assert practicing(user).attempt is not attempt
    assert user.step == user.scene.trace.opening


def test_an_exercise_leaves_the_work_alone_and_can_be_resumed_and_exported(launch, qtbot, tmp_path):
    user = launch()
    document = user.controller.document
    user.menu("Lessons", "New Exercise")
    user.pick("Single linkage")
    user.window.activateWindow()
    user.settle()
    QTest.keyClicks(QApplication.focusWidget(), "ab")
    user.press("Back to the labs")
    assert user.controller.document is document
    user.menu("Lessons", "Back to the Exercise")
    assert user.widget("points").text() == "ab"
    user.press("Export")
    user.pick("Sheet…")
    choose_file(user, tmp_path / "sheet.pdf")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    user.key("Ctrl+2")
    assert user.window.stage.isVisible()
