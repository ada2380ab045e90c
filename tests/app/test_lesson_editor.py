"""Writing a lesson in the editor, with mouse and keys alone."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QListWidget

from explorer.model.markdown import parsed, to_plain
from explorer.teaching.catalog import find_script
from explorer.teaching.draft import limit_as_text, limit_from_text
from explorer.teaching.script import FORMAT, script_of
from explorer.teaching.staging import stage
from tests.dialogs import choose_file, reply
from tests.hands import begun
from tests.legibility import faults_in

POINTS = [[0, 0], [1, 0], [0, 2], [5, 5], [6.5, 5], [9, 1]]
SSE = r"$$\sum_{i=1}^{n} \|x_i - \mu_{c_i}\|^2$$"


@pytest.fixture
def teacher(launch):
    user = launch(POINTS, k=2, centers=((0, 1), (1, 1)))
    user.window.resize(1366, 900)
    user.menu("Lessons", "Edit Your Lesson…")
    user.window.activateWindow()
    return user.settle()


def write(user, name, text):
    field = user.widget(name)
    user.click(field, field.rect().center())
    user.key("Ctrl+A")
    QTest.keyClicks(field, text)
    user.settle()


def tick(user, name):
    box = user.widget(name)
    user.click(box, QPoint(6, box.height() // 2))


def insert_fact(user, name, group=""):
    user.press("Insert fact…")
    if group:
        user.pick(group)
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Right)
    texts = (action.text() for action in QApplication.activePopupWidget().actions())
    user.pick(next(text for text in texts if text.startswith(f"{name} = ")))
    user.window.activateWindow()
    user.settle()


def row_at(user, row):
    steps = user.widget("Steps", QListWidget)
    return steps.viewport(), steps.visualItemRect(steps.item(row)).center()


def ask(user, kind, question):
    user.press("Question tab")
    user.choose("Kind of question", kind)
    write(user, "Question", question)


def steps_of(user):
    return user.window.authoring.editor.script.steps


def problem(user):
    shown = [each for each in user.window.findChildren(QLabel) if each.accessibleName() == "Lesson problem"]
    return shown[0].text()


def test_a_teacher_writes_a_lesson_of_eight_steps_and_plays_it(teacher, tmp_path):
    write(teacher, "Lesson title", "Week 3")
    teacher.press("Add title")
    write(teacher, "Heading", "$k$-means")

    teacher.press("Add text")
    write(teacher, "Text", f"It costs $5 and $6 to lower {SSE}")
    write(teacher, "Notes", "Ask about the square.")

    teacher.click(teacher.window.stage, QPoint(3, 3))
    teacher.key("Right", "Ctrl+L")
    write(teacher, "Text", "There are ")
    insert_fact(teacher, "n")
    ask(teacher, "Click where a marker will go", "Where does the second go?")
    teacher.choose("Marker", "Centroid 2")

    teacher.press("Add this view")
    ask(teacher, "Choose an answer", "What does the SSE do?")
    teacher.choose("Right answer", "Computed from the run")
    write(teacher, "Deciding fact", "error")
    write(teacher, "Choice A", "It rises")
    write(teacher, "Choice B", "It falls")
    write(teacher, "Choice B below", "")
    insert_fact(teacher, "previous.error", "The Slide Before")
    assert faults_in(teacher.window) == []

    teacher.press("Add text")
    ask(teacher, "Choose an answer", "Which is the mean?")
    teacher.press("Add a choice")
    for letter, text in zip("ABC", ("> 5", r"$\frac{1}{n}\sum_i x_i$", "Neither"), strict=True):
        write(teacher, f"Choice {letter}", text)
    assert "Mark exactly one" in problem(teacher)
    tick(teacher, "Choice B is right")
    teacher.press("Answer tab")
    write(teacher, "Answer", "With ")
    teacher.press("Formula")
    QTest.keyClicks(QApplication.focusWidget(), "n = ")
    insert_fact(teacher, "n")

    teacher.press("Algorithm")
    teacher.press("Add this view")
    write(teacher, "Text", "Two steps.")

    teacher.key("Ctrl+2")
    teacher.press("Add this view")
    ask(teacher, "Click the two that will merge", "Which merge first?")

    teacher.click(teacher.window.stage, QPoint(3, 3))
    teacher.key("End", "Ctrl+L")
    teacher.choose("Shows", "The plot alone")

    assert problem(teacher) == ""
    teacher.press("Save…")
    reply(teacher, "Save…")
    choose_file(teacher, tmp_path / "week.toml")
    lesson = stage(find_script(str(tmp_path / "week.toml")))
    steps = [slide for slide in lesson.slides if not slide.reveals]
    assert (lesson.script.title, lesson.remarks) == ("Week 3", [])
    assert [slide.show for slide in steps[:6]] == ["title", "text", "both", "both", "text", "algorithm"]
    assert [(slide.document.lab, slide.scene.at_end) for slide in steps[6:]] == [("linkage", False), ("linkage", True)]
    assert [formula.written for formula in parsed(steps[1].text, False).formulas if formula.typeset] == [SSE]
    assert (steps[0].title, steps[1].notes, steps[2].text) == ("$k$-means", "Ask about the square.", "There are 6")
    spot, computed, marked, pair = (slide for slide in lesson.slides if slide.reveals)
    np.testing.assert_allclose(spot.question.spot, np.mean([POINTS[1], *POINTS[3:]], axis=0))
    assert (computed.question.answer, marked.question.correct, marked.text) == ("It falls", 1, "With $n = {6}$")
    assert to_plain(pair.question.answer) == "{a} with {b}"

    teacher.press("Try it")
    player = teacher.window.lessons.player
    teacher.key(*["PgDown"] * (len(lesson.slides) - 1))
    assert (player.upcoming, player.slide.show, teacher.controller.problem) == (None, "plot", None)


def test_selecting_a_step_shows_its_view_with_its_zoom_and_replace_view_updates_it(teacher, tmp_path):
    def bounds():
        return np.array(teacher.window.stage.panes[0].viewport.bounds)

    teacher.press("Add this view")
    whole = bounds()
    teacher.wheel(teacher.window.stage, teacher.at([5, 5]), 4)
    zoomed = bounds()
    teacher.press("Add this view")
    teacher.key("Ctrl+2")
    for row, expected in ((0, whole), (1, zoomed)):
        teacher.click(*row_at(teacher, row))
        assert teacher.controller.document.lab == "kmeans"
        np.testing.assert_allclose(bounds(), expected)
    write(teacher, "Heading", "Mine")
    teacher.key("Ctrl+2")
    teacher.press("Replace view")
    assert (steps_of(teacher)[1]["lab"], steps_of(teacher)[1]["title"]) == ("linkage", "Mine")
    teacher.key("Ctrl+Z")
    teacher.press("Try it")
    first = bounds()
    teacher.key("PgDown")
    assert np.ptp(bounds()[::2]) < 0.9 * np.ptp(first[::2])
    teacher.key("PgUp")
    np.testing.assert_allclose(bounds()[1::2], first[1::2])


def test_steps_are_dragged_into_order_and_everything_is_undone(teacher):
    def texts():
        return [step.get("text") for step in steps_of(teacher)]

    document, history = teacher.controller.document, [[]]
    for text in ("one", "two", "three"):
        teacher.press("Add text")
        history.append(texts())
        write(teacher, "Text", text)
        history.append(texts())
    viewport, first = row_at(teacher, 0)
    teacher.drag(viewport, first, row_at(teacher, 2)[1])
    history.append(texts())
    teacher.key("Alt+Up")
    history.append(texts())
    teacher.key("Delete")
    assert [*history[-2:], texts()] == [["two", "three", "one"], ["two", "one", "three"], ["two", "three"]]
    for expected in reversed(history):
        teacher.key("Ctrl+Z")
        assert texts() == expected
    for _ in history:
        teacher.press("Redo in the lesson")
    assert (texts(), teacher.controller.document) == (["two", "three"], document)


def test_the_preview_follows_the_typing_and_names_what_is_shown_as_typed(teacher):
    teacher.press("Add this view")
    write(teacher, "Text", r"\mu_{c_i} of {n} and $\frac{1$")
    assert to_plain(teacher.widget("Preview").words.text) == r"\mu_{c_i} of 6 and $\frac{1$"
    assert problem(teacher) == r"$\frac{1$ cannot be typeset, so it is shown as typed."


def test_an_answer_can_have_a_view_of_its_own_and_the_question_can_be_taken_back(teacher):
    teacher.press("Add this view")
    ask(teacher, "Predict aloud", "And linkage?")
    teacher.press("Answer tab")
    teacher.key("Ctrl+2")
    teacher.choose("Answer’s view", "The view on screen now")
    assert [slide.document.lab for slide in stage(teacher.window.authoring.editor.script).slides] == [
        "kmeans",
        "linkage",
    ]
    teacher.press("Question tab")
    teacher.choose("Kind of question", "No question")
    assert not {"question", "reveal"} & steps_of(teacher)[0].keys()


def test_a_draft_with_an_unfinished_question_is_not_saved_but_is_recovered(launch):
    user = begun(launch())
    user.window.resize(1366, 900)
    user.key("Ctrl+L")
    ask(user, "Choose an answer", "Unfinished?")
    user.press("Save…")
    assert "step 1: Mark exactly one choice" in problem(user)
    user.window.shut_down()
    user = begun(launch())
    user.press("Restore")
    assert steps_of(user)[0]["question"]["ask"] == "Unfinished?"


@pytest.mark.parametrize(
    "value", [None, True, 2, -0.5, "decoy", "yes", "3", "{previous.sse}", [], ["a", "b"], [[0], [1]]]
)
def test_a_test_of_a_choice_reads_as_it_was_written(value):
    again = limit_from_text(limit_as_text(value))
    assert (again, type(again)) == (value, type(value))


@pytest.mark.parametrize(("typed", "value"), [("[a, b]", ["a", "b"]), ("1/2", 0.5), ("NaN", "NaN"), ("null", "null")])
def test_a_test_of_a_choice_can_be_typed_plainly(typed, value):
    assert limit_from_text(typed) == value


def test_in_a_small_window_the_editor_leaves_the_plot_its_room(teacher):
    teacher.press("Add this view")
    teacher.window.resize(910, 450)
    teacher.settle()
    assert (faults_in(teacher.window), teacher.window.stage.width() > 400) == ([], True)
    teacher.press("Close the editor")
    assert teacher.window.chart.isVisible()


def test_a_recovered_draft_of_format_1_keeps_its_plain_text(teacher):
    draft = script_of("old", {"title": "Old", "steps": [{"example": "stuck", "text": "*{n}* $x$"}]}, draft=True)
    teacher.window.authoring.restore(draft, lambda: None)
    assert to_plain(teacher.settle().widget("Preview").words.text) == "*6* $x$"
    assert teacher.window.authoring.editor.script.format == FORMAT


def test_a_step_keeps_the_column_of_its_confusion_table(launch, tmp_path):
    rows = (f"{row},{row % 5},{'ab'[row // 6]},{'uv'[row % 2]}" for row in range(12))
    (table := tmp_path / "shops.csv").write_text("\n".join(["x,y,town,chain", *rows]))
    user = launch(str(table), k=2)
    user.window.resize(1366, 900)
    user.key("End", "Ctrl+L")
    user.press("Clusters")
    user.press("Confusion")
    user.choose("Against", "chain")
    user.press("Add this view")
    ask(user, "Predict aloud", "Why?")
    tick(user, "Keep the chart in view")
    user.choose("Kind of question", "Choose an answer")
    assert steps_of(user)[1]["question"]["keep_chart"]
    user.choose("Kind of question", "Predict aloud")
    user.press("Save…")
    assert user.widget("Contents").toPlainText().count("shops.csv") == 1
    reply(user, "Save…")
    choose_file(user, tmp_path / "mine.toml")
    user.choose("Against", "town")
    user.window.lessons.open(str(tmp_path / "mine.toml"))
    user.settle().key("PgDown")
    for _ in ("question", "answer"):
        assert user.widget("Against").currentText() == "chain"
        user.key("PgDown")


def test_latex_as_pasted_from_lecture_notes_goes_from_the_editor_to_a_page(teacher, tmp_path):
    teacher.press("Add this view")
    formulas = [
        rf"\begin{{{name}}}\frac{{1}}{{n}}\label{{J}}\end{{{name}}}" for name in ("align*", "equation", "gather")
    ]
    write(teacher, "Text", rf"For $\mu_j$ and $x^2$: {' '.join(formulas)}")
    assert not problem(teacher)
    teacher.menu("Lessons", "Export as a Web Page…")
    choose_file(teacher, tmp_path / "mine.html")
    page = (tmp_path / "mine.html").read_text(encoding="utf-8")
    assert all(f'aria-label="{formula}"' in page for formula in formulas)
    assert "<option>1. For μj and …: … … …</option>" in page
