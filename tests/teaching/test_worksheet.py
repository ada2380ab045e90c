"""No question on a lesson's worksheet may show an answer."""

import re
from dataclasses import replace

import numpy as np
import pytest

from explorer.export.paper_html import paper_html
from explorer.export.picture import Picture
from explorer.model.frame import plots_in
from explorer.model.geometry import Window
from explorer.model.illustration import Illustration
from explorer.model.marks import Adaptive, Points, Raster
from explorer.teaching.catalog import find_script
from explorer.teaching.paper_text import paper_text
from explorer.teaching.script import parse_script
from explorer.teaching.sketch import Sketch
from explorer.teaching.staging import stage
from explorer.teaching.worksheet import worksheet
from explorer.views.theme import THEMES, Style
from tests.documents import dataset_of

CHAINED = rb"""
format = 2
title = "Merges"

[[steps]]
example = "by-hand"
lab = "linkage"
settings = { chart = "table" }
title = "Why a meets b"
text = 'Use $\min d$.'
question = { ask = "Click the first pair.", pair = true }

[[steps]]
text = "That was at {height}. There are {n} points. The clusters are {groups}."
question = { ask = "Which pair is next?", pair = true }

[[steps]]
example = "stuck"
lab = "kmeans"
question = { ask = "Which centroid gets e?" }
"""


def plots_of(paper):
    figures = (block.figure for part in paper.sections for block in part.blocks if isinstance(block, Illustration))
    return [plot for figure in figures for plot in plots_in(figure)]


def marks_of(plot):
    window = Window(plot.bounds, 600, 300)
    return [each for mark in plot.marks for each in (mark.build(window) if isinstance(mark, Adaptive) else [mark])]


def test_a_later_question_neither_states_nor_pictures_an_earlier_answer():
    paper = worksheet(stage(parse_script("merges", CHAINED)), answers=False)
    text = paper_text(paper)
    assert "Question 2\nThere are 6 points.\n" in text
    assert "1 step later" in text
    assert not re.search(r"\{a|a meets b|merges next|Click", text)
    for plot in plots_of(paper):
        (points,) = (mark for mark in plot.marks if isinstance(mark, Points))
        assert (points.paint(np.arange(6)) < 0).all()
        assert not any(getattr(mark, "fill", 0) or isinstance(mark, Raster) for mark in marks_of(plot))


def test_the_values_that_a_question_needs_are_on_the_sheet():
    text = paper_text(worksheet(stage(parse_script("merges", CHAINED)), answers=False))
    for needed in ("c\t4\t2", "c\t3.162\t3", "Method: Single", "centroid\tx\ty\n1\t2\t6"):
        assert needed in text


@pytest.mark.parametrize("name", ["single-linkage", "linkages", "kmeans", "stuck", "axioms", "relevance"])
def test_a_sheet_is_the_same_whatever_the_answers_are(name):
    lesson = stage(find_script(name))

    def without_answer(slide):
        question = slide.question and replace(slide.question, answer="?", correct=None, spot=None, pair=None)
        return replace(slide, question=question, title="?", text="?")

    blanked = replace(lesson, slides=tuple(map(without_answer, lesson.slides)))
    assert paper_text(worksheet(blanked, answers=False)) == paper_text(worksheet(lesson, answers=False))


@pytest.mark.parametrize("seed", range(6))
def test_every_point_has_its_label_in_a_crowd_and_on_another(qapp, seed):
    points = np.random.default_rng(seed).integers(9, size=(24, 2))
    sketch = Sketch(dataset_of(points), points[:3].astype(float), range(3))
    drawing = Picture(sketch.plot(), 360, 260, Style(THEMES["light"])).svg()
    written = {name for text in re.findall(r">([^<>]+)</text>", drawing) for name in text.split(", ")}
    assert set(sketch.names) <= written


def test_a_question_about_a_chart_keeps_it_on_a_page_after_the_question_that_it_answers(qapp):
    about_chart = b"""[[steps]]
settings = { chart = "tree" }
place = "end"
question = { ask = "How high is the last merge?", keep_chart = true }

[[steps]]
example = "stuck\""""
    lesson = stage(parse_script("merges", CHAINED.replace(b'[[steps]]\nexample = "stuck"', about_chart)))
    paper = worksheet(lesson, answers=False)
    assert [part.title for part in paper.sections] == ["Question 1", "Question 2", "Question 4", "Part 2. Question 3"]
    assert [part.new_page for part in paper.sections] == [False, False, False, True]
    first, second = (replace(paper, sections=sections) for sections in (paper.sections[:3], paper.sections[3:]))
    assert "merge distance" in [plot.y.title for plot in plots_of(second)]
    assert "merge distance" not in [plot.y.title for plot in plots_of(first)]
    assert b"break-before: page" in paper_html(paper)
