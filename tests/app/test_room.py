"""Everything can be read on a small laptop, a usual one and a large screen."""

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton, QScrollArea

from explorer.io.sources import FIRST_EXAMPLE
from explorer.labs.base.titles import FURTHER_ALGORITHMS, LAB_TITLES, TABS
from explorer.labs.registry import lab_named
from explorer.model.frame import Frame, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Labels, Markers
from tests.legibility import faults_in, written_on

SIZES = [(910, 450), (1366, 768), (1920, 1080)]


def activities(lab):
    modes = [setting for setting in lab_named(lab).declared.values() if setting.place == "modes"]
    return [{setting.name: option} for setting in modes for option in setting.kind.options] or [{}]


ACTIVITIES = [(lab, settings) for lab in LAB_TITLES for settings in activities(lab)]


def sized(app, size):
    app.window.resize(*size)
    app.settle().settle()
    assert app.window.size().toTuple() == size
    return app


def tabs_over_the_chart(app):
    buttons = app.window.pictures.views.findChildren(QPushButton)
    return [made.accessibleName() for made in buttons if made.isVisible() and made.parent().parent().property("look")]


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize(("lab", "settings"), ACTIVITIES, ids=str)
def test_every_activity_and_chart_can_be_read(launch, lab, settings, size):
    app, faults = sized(launch(FIRST_EXAMPLE, lab, **settings), size), {}

    def look(where):
        faults.update(dict.fromkeys(faults_in(app.window), where))

    for place, key in enumerate(("Right", "Right", "Right", "End", "")):
        look(f"step {place}")
        if app.window.stage.height() > app.window.stage.parent().height():
            faults["the stage scrolls"] = f"step {place}"
        app.key(*filter(None, [key]))
    app.controller.select((0,))
    for title in tabs_over_the_chart(app):
        app.window.pictures.views.choose(None)
        app.settle().press(title)
        look(title)
        app.key("Ctrl+K")
        look(f"{title}, moved")
    assert not faults


def test_the_check_finds_each_kind_of_fault(launch):
    app = launch()
    middle = np.zeros((2, 2))
    marks = [
        Markers(middle, radius=30, texts=["over", "lap"]),
        Labels(middle[:1], ["long " * 60], side="above", gap=40),
    ]
    plots = [Plot(marks, Bounds(-1, -1, 1, 1)), Plot((), Bounds(0, 0, 1, 1), title="Thin")]
    app.controller.frame = Frame(Split("row", plots, [12, 1]), "Too long. " * 100)
    app.controller.announce()
    found = " ".join(faults_in(app.settle().window))
    assert all(kind in found for kind in ("overlaps", "cut short", "the plot 'Thin'", "the control 'Too long"))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_chart_takes_the_stage_with_one_click_and_gives_it_back(launch, size):
    app = sized(launch(), size)
    plot, chart = app.window.stage, app.window.chart
    before = plot.size(), chart.size()
    app.press("Choose k")
    app.press("Chart on the Stage")
    assert chart.width() > 1.5 * before[1].width()
    assert app.widget("Clusters k")
    assert plot.isVisible() == (size[1] > 450)
    app.press("Chart on the Stage")
    assert plot.isVisible() and plot.size() == before[0]


def test_another_lab_opens_on_its_plot(launch):
    app = launch()
    width = app.window.stage.width()
    app.press("Chart on the Stage")
    app.press("Linkage")
    assert app.window.stage.width() == width


def test_a_short_window_has_its_settings_in_a_tab(launch):
    app = sized(launch(), SIZES[0])
    app.press("Settings")
    app.press("Raise Clusters k")
    assert app.settings.k == 4
    sized(app, SIZES[1])
    assert app.widget("Clusters k") and app.window.chart.isVisible()


def test_the_answer_about_a_point_comes_into_sight_and_leaves_the_chart_its_height(launch):
    app = sized(launch(k=8), SIZES[1])
    app.key("End")
    app.press("More")
    app.click(app.window.stage, app.at(app.data.plane[0]))
    chart = app.settle().window.chart
    assert app.frame.why and chart.panes[0].viewport.rect.height() >= 108
    assert chart.height() <= chart.parent().height()
    sized(app, SIZES[0])
    assert chart.geometry().bottom() == chart.parent().rect().bottom()


def test_the_legend_shows_every_cluster_on_request(launch):
    app = launch(k=20)
    app.key("End")

    def entries():
        return sum(": " in each.text for each in written_on(app.window.stage))

    assert entries() < 20
    app.click(*app.handle("whole legend"))
    assert entries() == 20
    app.click(*app.handle("whole legend"))
    assert entries() < 20


def test_a_message_does_not_move_the_plot(launch):
    app = launch()
    stage = app.window.stage
    before = stage.mapToGlobal(app.at([5, 5]))
    app.type("Clusters k", "many")
    assert app.banner and stage.mapToGlobal(app.at([5, 5])) == before


def test_the_further_algorithms_share_a_tab_that_remembers_the_last_one(launch):
    app, last = launch(), FURTHER_ALGORITHMS[-1]
    app.press(TABS[FURTHER_ALGORITHMS[0]])
    if len(FURTHER_ALGORITHMS) > 1:
        app.press(LAB_TITLES[last])
    app.press("EM")
    app.key("Ctrl+4")
    assert app.controller.document.lab == last


def test_the_first_screen_leads_to_the_lessons(launch):
    app = launch()
    assert app.widget("Lessons", QPushButton).menu() is app.window.menus.menus["Lessons/The Course"]


def test_the_first_screen_has_no_notice_and_one_row_of_tabs_in_each_lab(launch):
    app = launch(FIRST_EXAMPLE)
    assert not app.frame.stage.notices
    for lab in ("k-means", "Linkage", "EM"):
        app.press(lab)
        assert {app.widget(title, QPushButton).y() for title in tabs_over_the_chart(app)} == {0}


def test_a_form_that_fits_has_no_scrollbar_at_any_width(launch):
    app = launch(FIRST_EXAMPLE)
    for width in range(340, 312, -4):
        app.window.splitter.setSizes([980 - width, width])
        form = app.settle().settle().window.pictures.side.findChild(QScrollArea)
        assert not form.verticalScrollBar().isVisible()
