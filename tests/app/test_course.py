"""Every bundled lesson: its notes, recap and formulas, its saved copy, and each of its slides on the projector."""

import re
from functools import cache

import pytest

from explorer.asset_folder import ASSETS
from explorer.model.markdown import parsed, to_plain
from explorer.teaching.authoring import standalone
from explorer.teaching.catalog import bundled_titles, find_script
from explorer.teaching.sharing import table_uses, write_lesson
from explorer.teaching.staging import stage
from tests.app.test_projector import Whiteboard
from tests.legibility import faults_in

NAMES = list(bundled_titles())
# What the mathematics says, question by question. None: asked aloud, or a place that other tests check.
ANSWERS = {
    "clusters": ["It stays the same", "It falls", "3"],
    "distances": ["No", "Yes", "Yes"],
    "single-linkage": ["{a} with {b}", "{a, b} with {c}", "Yes", "No"],
    "linkages": ["{d, e} with {f}", "Yes", "Yes, they change", "No, they stay", "Lower"],
    "kmeans": [None, "Lower it", "No"],
    "stuck": ["No", "Yes", "No"],
    "likelihood": [None, "The mean of its own points"],
    "soft-clustering": [None, "No", "No"],
    "mixtures": ["Yes", "It shrinks onto the point", "3"],
    "lower-bound": ["Opens it", "Nothing"],
    "hard-em": ["It falls", "None"],
    "coins": ["80%", "It rises", "The E-step"],
    "axioms": ["Yes", "No", "Yes"],
    "impossibility": ["No", "No", "Every point alone"],
    "selection": ["It falls far", "The noise", "x and its copy", "The decoy", "Nothing", "a and b"],
    "relevance": ["Strongly", "Weakly", "Yes"],
    "dbscan": ["Yes", "It rises"],
    "hdbscan": ["It becomes noise", "20 or more"],
    "spectral": ["It shrinks to a blob", "No"],
    "kmedoids": ["Yes", "No", "No"],
    "real-data": ["Mass"],
}

PROJECTORS = (1024, 768), (1920, 1080)


@cache
def lesson_named(name):
    return stage(find_script(name))


def slides_titled(name, title):
    return [slide for slide in lesson_named(name).slides if slide.title == title]


@pytest.mark.parametrize("name", NAMES)
def test_it_has_notes_on_every_step_a_recap_and_formulas_that_typeset(name):
    lesson = lesson_named(name)
    assert [slide.title for slide in lesson.slides if not slide.notes.strip()] == []
    assert (lesson.slides[-1].title, lesson.slides[-1].show) == ("Recap", "text")
    formulas = [formula for slide in lesson.slides for formula in parsed(slide.text, False).formulas]
    assert formulas and all(formula.typeset for formula in formulas)
    assert lesson.remarks == []


@pytest.mark.parametrize("name", NAMES)
def test_no_title_holds_the_answer_to_its_question(name):
    for slide in lesson_named(name).slides:
        if slide.question:
            answer = re.escape(to_plain(slide.question.answer))
            assert not re.search(rf"\b{answer}\b", to_plain(slide.title), re.IGNORECASE), slide.title


@pytest.mark.parametrize("name", NAMES)
def test_it_says_the_same_when_saved_with_only_the_data_that_it_uses(tmp_path, name):
    lesson = lesson_named(name)
    draft = standalone(lesson)
    write_lesson(tmp_path / "mine.toml", draft, table_uses(draft), ())
    again = stage(find_script(str(tmp_path / "mine.toml")))
    assert [(s.text, s.place, s.walk) for s in again.slides] == [(s.text, s.place, s.walk) for s in lesson.slides]


def faults_on_each_projector(board):
    """The present size comes first, which spares a resize."""
    for size in sorted(PROJECTORS, key=lambda size: size != board.screen.size().toTuple()):
        board.screen.resize(*size)
        assert board.settle().screen.size().toTuple() == size
        if board.screen.lesson.text.verticalScrollBar().isVisible():
            yield size, "the text does not fit"
        yield from ((size, fault) for fault in faults_in(board.screen))


@pytest.mark.parametrize("name", NAMES)
def test_a_clicker_plays_it_every_slide_can_be_read_and_the_right_answers_are_revealed(launch, qtbot, name):
    user = launch()
    user.window.lessons.begin(lesson_named(name))
    board, player, faults, revealed = Whiteboard(user.settle(), qtbot), user.window.lessons.player, {}, []
    while True:
        assert user.controller.problem is None
        assert player.slide.text in (board.words.text, board.words.premise)
        if player.index not in faults:
            faults[player.index] = list(faults_on_each_projector(board))
            if player.slide.reveals:
                revealed.append(to_plain(board.words.verdict))
        if not (player.upcoming or player.walking):
            break
        board.key("PgDown")
    assert faults == {index: [] for index in range(len(player.lesson.slides))}
    for shown, expected in zip(revealed, ANSWERS[name], strict=True):
        assert expected is None or shown == f"The answer: {expected}."


def test_the_results_are_those_that_the_words_describe():
    chosen = slides_titled("mixtures", "How many components?")[-1].facts
    assert chosen["best_k_by_bic"] == chosen["best_k_by_held_out"] == 3
    assert slides_titled("stuck", "Restarts")[0].facts["sse"] > 6
    assert slides_titled("real-data", "2. Fit: k-means")[0].facts["best_k_by_silhouette"] == 2
    chosen = slides_titled("real-data", "2. Fit: a Gaussian mixture")[0].facts
    assert (chosen["best_k_by_bic"], chosen["best_k_by_held_out"]) == (3, 2) and chosen["ari"] > 0.9


def test_the_manual_lists_the_lessons_in_order():
    manual = (ASSETS.parent / "docs" / "reference" / "lessons.md").read_text(encoding="utf-8")
    assert [name for name in re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE) if name in NAMES] == NAMES
