"""An open question shows nothing that could tell its answer, wherever it is shown."""

import pytest

from explorer.core.errors import InputError
from explorer.export.web.images import panels_of
from explorer.export.web.recording import record_lesson
from explorer.model.frame import Page, plots_in
from explorer.model.geometry import Window
from explorer.model.illustration import Illustration
from explorer.model.marks import Adaptive, Path, Points, Raster
from explorer.model.prose import Sheet
from explorer.teaching.authoring import standalone
from explorer.teaching.concealing import HIDDEN_CHART
from explorer.teaching.paper import text_of
from explorer.teaching.previews import preview
from explorer.teaching.script import script_of
from explorer.teaching.staging import Runs, stage
from explorer.teaching.worksheet import worksheet
from explorer.views.theme import THEMES, Style

KINDS = {
    "aloud": {},
    "choice": {"choices": [{"text": "Yes", "right": True}, {"text": "No"}]},
    "spot": {"spot": ["center", 0]},
}
X = {"name": "x", "values": [1, 2, 3, 8, 9, 10, 5]}
Y = {"name": "y", "values": [1, 3, 2, 8, 7, 9, 6]}
SIZE = {"name": "size", "values": [0, 1, 0, 1, 0, 1, 0]}
DATA = {"few": {"columns": ["x", "y"], "table": [X, Y]}, "more": {"columns": ["x", "y"], "table": [X, Y, SIZE]}}
VIEW = {"data": "few", "lab": "kmeans", "settings": {"centers": [[1, 1], [2, 3]]}, "place": 1}


def lesson_of(*steps, format=2):
    return stage(script_of("mine", {"format": format, "title": "Mine", "steps": list(steps), "data": DATA}))


def asking(question=(), **keys):
    return VIEW | keys | {"question": {"ask": "What next?", **dict(question)}}


def is_shaded(figure):
    def shades(mark, window):
        if isinstance(mark, Adaptive):
            return any(shades(part, window) for part in mark.build(window))
        return isinstance(mark, Raster) or (isinstance(mark, Path) and mark.fill > 0)

    return any(shades(mark, Window(plot.bounds, 400, 300)) for plot in plots_in(figure) for mark in plot.marks)


def printed(lesson, kind, answers=False):
    sections = worksheet(lesson, answers).sections
    return [[block for block in section.blocks if isinstance(block, kind)] for section in sections]


@pytest.mark.parametrize("show", ["both", "worked", "plot"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_page_has_the_bare_plot_until_the_answer(kind, show):
    asked, answer = (slide.stills[0] for slide in record_lesson(lesson_of(asking(KINDS[kind], show=show))).slides)
    assert (len(asked.figures), asked.caption, is_shaded(asked.figures[0])) == (1, "", False)
    assert is_shaded(answer.figures[0]) and len(answer.figures) == (1 if show == "plot" else 2)


@pytest.mark.parametrize("show", ["both", "worked"])
def test_the_window_has_the_bare_plot_until_the_answer(launch, show):
    user = launch()
    user.window.lessons.begin(lesson_of(asking(show=show)))
    user.settle()
    assert (user.caption, is_shaded(user.frame.stage), user.window.pictures.views.current) == ("", False, None)
    assert [block.text for block in user.frame.chart.blocks] == [HIDDEN_CHART]
    user.key("PgDown")
    assert user.caption and is_shaded(user.frame.stage) and not isinstance(user.frame.chart, Page)


@pytest.mark.parametrize(
    ("step", "format", "is_kept"),
    [(asking({"keep_chart": True}), 2, True), (asking(place="end"), 1, True), (asking(), 1, False)],
)
def test_a_question_about_its_chart_keeps_it_even_after_editing(step, format, is_kept):
    lesson = lesson_of(step, format=format)
    for version in (lesson, stage(standalone(lesson))):
        asked = record_lesson(version).slides[0].stills[0]
        assert (len(asked.figures) == 2, bool(asked.caption)) == (is_kept, is_kept)


def test_a_sheet_hides_a_later_step_of_the_same_points_in_another_table():
    lesson = lesson_of(asking(KINDS["spot"]), asking(data="more", place="end", color_by="size"))
    later = " ".join(getattr(block, "text", "") for block in worksheet(lesson, False).sections[1].blocks)
    assert "The picture shows the start of the run" in later


def test_a_sheet_leaves_out_a_kept_chart_that_another_question_hides():
    kept = asking({"keep_chart": True}, reveal={"place": 1})
    for steps, plots in (([kept], 2), ([kept, asking(reveal={"place": 1})], 1)):
        assert len(list(plots_in(printed(lesson_of(*steps), Illustration)[0][0].figure))) == plots


@pytest.mark.parametrize("answers", [False, True])
def test_a_sheet_has_the_slides_coloring_and_confusion_table(answers):
    (picture,) = printed(lesson_of(asking(data="more", color_by="size")), Illustration, answers)[0]
    assert any(mark.recolor for mark in next(plots_in(picture.figure)).marks if isinstance(mark, Points))
    lesson = lesson_of(asking(data="more", place="end", show="confusion", against="size"))
    assert list(map(text_of, printed(lesson, Sheet, answers)[0][0].rows[0])) == ["Cluster", "0", "1"]


def test_the_menu_of_facts_sets_apart_those_of_the_end():
    def groups(place):
        (entries,) = preview(lesson_of(VIEW | {"place": place}).script, 0, Runs(1)).facts
        return [next(entry.group for entry in entries if entry.name == name) for name in ("n", "error", "sse")]

    assert (groups(1), groups("end")) == (["", "", "At the End of the Run"], ["", "", ""])


def test_a_confusion_table_without_a_column_is_refused():
    with pytest.raises(InputError, match="needs a column"):
        lesson_of(VIEW | {"show": "confusion"})


def test_a_table_is_laid_out_again_for_a_phone(qapp):
    lesson = lesson_of(VIEW | {"data": "more", "show": "confusion", "against": "size"})
    (panel,) = panels_of(record_lesson(lesson).slides[0].stills[0], Style(THEMES["light"]))
    assert panel.for_phone.width < 400 < panel.usual.width
