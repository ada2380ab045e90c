"""A lesson in the window and on the projector, driven as at a whiteboard."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QInputDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.model.frame import Page, Split
from explorer.model.prose import Text
from explorer.teaching.catalog import bundled_titles, find_script
from explorer.teaching.concealing import HIDDEN_CHART
from explorer.teaching.script import TOPIC_SHOWS, script_of
from explorer.teaching.slide_figures import side_figure, slide_picture
from explorer.teaching.staging import stage
from explorer.views.panels import projector_bar
from tests.driver import Driver
from tests.legibility import faults_in, written_on

QUESTION = {"ask": "Does it fall?", "choices": [{"text": "Yes", "right": True}, {"text": "No"}]}
SSE = r"It lowers $$\sum_{i=1}^{n} \|x_i - \mu_{c_i}\|^2$$"
STEPS = [
    {"show": "title", "title": "$k$-means", "example": "blobs", "lab": "kmeans"},
    {"title": "Ask", "text": SSE, "notes": "Only for me", "question": QUESTION, "reveal": {"text": "So.", "walk": 1}},
    {"show": "algorithm", "title": "Code", "example": "stuck", "place": 1},
    {"show": "worked", "title": "By hand"},
    {"show": "chart", "title": "Curve"},
    {"show": "plot"},
]


def playing(launch, slide=0, steps=STEPS):
    user = launch()
    user.window.lessons.begin(stage(script_of("mine", {"format": 2, "title": "Mine", "steps": steps})))
    user.window.lessons.player.show(slide)
    return user.settle()


class Whiteboard(Driver):
    """Finds its widgets on the projector."""

    def __init__(self, user, qtbot, size=(1024, 768)):
        super().__init__(user.window)
        self.qtbot = qtbot
        user.key("F5")
        self.screen = user.window.presenter.projector
        qtbot.waitUntil(self.screen.isActiveWindow)
        self.screen.showNormal()
        self.screen.resize(*size)
        self.settle()

    def widget(self, name, kind=None):
        return Driver.widget(SimpleNamespace(window=self.screen), name)

    def wake(self):
        self.hover(self.screen, QPoint(200, 400))
        self.qtbot.waitUntil(self.screen.bar.widget.isVisible)

    @property
    def words(self):
        return self.screen.lesson.text.words


def test_a_title_takes_the_plots_place_and_the_arrow_keys_turn_it(launch):
    user = playing(launch)
    assert not user.window.stage.isVisible()
    user.key("Right")
    assert (user.window.lessons.player.index, user.window.stage.isVisible()) == (1, True)
    step = user.step
    user.key("Right")
    assert user.step == step + 1


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_each_kind_of_slide_shows_what_it_names(launch, qtbot, size):
    board = Whiteboard(playing(launch), qtbot, size)
    screen, player, seen = board.screen, board.window.lessons.player, {}
    for index, slide in enumerate(player.lesson.slides):
        player.show(index)
        board.settle()
        seen[slide.show] = screen.lesson.height() > 0, screen.stage.isVisible(), screen.chart.isVisible()
        assert not screen.lesson.text.verticalScrollBar().isVisible() and not board.words.notes
        if slide.show in ("algorithm", "worked"):
            lab, beside = board.controller.lab, " ".join(each.text for each in written_on(screen.chart))
            page = side_figure(slide.show, lab, board.scene, board.frame)
            assert page.blocks[0].text[:12] in beside
            assert board.window.pictures.views.current.title.lower().startswith(slide.show)
    whole = True, True, True
    assert seen == {
        "title": (True, False, False), "both": whole, "algorithm": whole, "worked": whole,
        "chart": (True, False, True), "plot": (False, True, False),
    }  # fmt: skip


def test_a_question_stays_beside_its_answer_until_the_run_moves_on(launch, qtbot):
    board = Whiteboard(playing(launch, 1), qtbot)
    plot = board.screen.stage.size()
    board.press("No")
    board.key("PgDown")
    assert (board.words.ask, board.words.chosen, board.words.right) == ("Does it fall?", 1, 0)
    assert board.words.verdict == "Not quite. The answer: Yes."
    assert "Only for me" in board.window.lessons.bar.text.words.notes
    assert board.screen.stage.size() == plot
    board.key("PgDown")
    assert (board.words.ask, board.words.verdict, board.words.stale) == ("", "", False)
    board.key("Shift+Right")
    assert (board.words.text, board.words.stale) == ("", True)


def test_the_bar_comes_with_a_touch_and_leaves_at_rest(launch, qtbot, monkeypatch):
    monkeypatch.setattr(projector_bar, "_IDLE_MILLISECONDS", 200)
    board = Whiteboard(playing(launch), qtbot)
    bar = board.screen.bar.widget
    qtbot.waitUntil(bar.isHidden)
    finger, handle = QTest.createTouchDevice(QInputDevice.DeviceType.TouchScreen), board.screen.windowHandle()
    QTest.touchEvent(handle, finger).press(0, QPoint(300, 740), handle).commit()
    QTest.touchEvent(handle, finger).release(0, QPoint(300, 740), handle).commit()
    qtbot.waitUntil(bar.isVisible)
    assert board.window.lessons.player.index == 0
    qtbot.waitUntil(bar.isHidden)


def test_a_what_if_needs_no_leaving_and_says_that_it_is_a_detour(launch, qtbot):
    board = Whiteboard(playing(launch), qtbot)
    board.wake()
    board.press("Next")
    board.press("Settings")
    board.press("Raise Clusters k")
    assert (board.settings.k, board.words.stale, board.words.ask) == (4, True, "")
    board.press("Draw")
    assert not board.screen.bar.widget.geometry().intersects(board.screen.caption.geometry())
    assert faults_in(board.screen) == []
    points = len(board.data)
    board.press(board.window.menus.actions["point"].text())
    board.click(board.screen.stage, board.at([8, 9], board.screen.stage))
    assert len(board.data) == points + 1
    board.press("Pen")
    board.drag(board.screen, QPoint(200, 400), QPoint(300, 400))
    assert (len(board.screen.annotations.strokes), len(board.data)) == (1, points + 1)
    board.press("Pen")
    board.press("Back to the lesson")
    assert (board.settings.k, board.words.ask) == (3, "Does it fall?")
    board.press("Back")
    assert (board.window.lessons.player.index, board.screen.annotations.strokes) == (0, [])
    board.press("Leave")
    assert board.window.presenter.projector is None


def test_the_overview_jumps_and_the_last_slide_leads_to_the_next_lesson(launch, qtbot):
    first, second, *_, last = bundled_titles()
    user = launch()
    lessons = user.window.lessons
    lessons.begin(stage(find_script(first)))
    board = Whiteboard(user, qtbot)
    board.key("O")
    *_, last_slide, _, onward = (action.text() for action in QApplication.activePopupWidget().actions())
    assert onward == f"Next lesson: {bundled_titles()[second]}"
    board.pick(last_slide)
    assert lessons.player.slide.step == len(lessons.player.lesson.script.steps) - 1
    while lessons.player.upcoming or lessons.player.walking:
        lessons.advance()
    board.settle().press("Next lesson")
    assert (lessons.player.lesson.script.name, lessons.player.index) == (second, 0)
    lessons.begin(stage(find_script(last)))
    assert lessons.next_lesson == ""


def test_a_display_that_is_plugged_in_later_is_listed(launch, qtbot, monkeypatch):
    user = launch()
    screens = [*QGuiApplication.screens(), SimpleNamespace(name=lambda: "Projector")]
    monkeypatch.setattr("explorer.app.teaching.presenter.QGuiApplication", SimpleNamespace(screens=lambda: screens))
    user.menu("View", "Present On")
    qtbot.waitUntil(lambda: QApplication.activePopupWidget().title() == "Present On")
    menu = QApplication.activePopupWidget()
    assert menu.actions()[-1].text() == f"Display {len(screens)}: Projector"
    while popup := QApplication.activePopupWidget():
        popup.close()


def test_in_a_low_window_the_words_go_beside_the_plot(launch):
    user = playing(launch, 1)
    user.window.resize(910, 450)
    user.settle()
    assert (user.window.height(), faults_in(user.window)) == (450, [])
    assert user.window.stage.height() > 220
    user.press("No")
    assert user.window.lessons.player.choice == 1


def test_a_text_too_long_for_its_room_scrolls_and_leaves_the_plot_its_own(launch):
    table = "|" + "a|" * 200 + "\n|" + "-|" * 200 + "\n|b" * 300
    user = playing(launch, 0, [{"text": "Word $x$. " * 3_000}, {"text": table}])
    assert user.window.lessons.bar.text.verticalScrollBar().isVisible()
    user.key("PgDown")
    assert user.window.stage.height() > user.window.lessons.bar.height()


@pytest.mark.parametrize("ending", ["Next", "Leave the lesson"])
def test_the_table_of_distances_is_hidden_while_the_class_predicts_a_merge(launch, ending):
    question = {"ask": "Which?", "pair": True}
    step = {"example": "stuck", "lab": "linkage", "place": 2, "settings": {"chart": "table"}, "question": question}
    user = playing(launch, 0, [step])
    assert ([block.text for block in user.frame.chart.blocks], user.caption) == ([HIDDEN_CHART], "")
    user.press(ending)
    assert not isinstance(user.frame.chart, Page) or len(user.frame.chart.blocks) > 1
    assert user.caption


@pytest.mark.parametrize("show", TOPIC_SHOWS)
def test_a_topic_of_the_clusters_view_takes_the_stage(launch, qtbot, show):
    user = playing(launch, 0, [{"example": "iris", "lab": "linkage", "place": "end", "show": show, "text": "Look."}])
    assert user.window.lessons.arrangement == show
    screen = Whiteboard(user, qtbot).settle().screen
    (figure,) = slide_picture(user.window.lessons.player.slide, user.scene)[1]
    page = figure.parts[0] if isinstance(figure, Split) else figure
    first = page.blocks[0].text if isinstance(page, Page) and isinstance(page.blocks[0], Text) else None
    assert (screen.stage.isVisible(), screen.chart.isVisible()) == (False, True)
    projected = " ".join(each.text for each in written_on(screen.chart))
    assert projected and "Computing" not in projected and (first is None or first[:15] in projected)


def test_the_clicker_takes_the_bar_off_the_next_caption(launch, qtbot):
    board = Whiteboard(playing(launch, 3), qtbot)
    board.wake()
    QTest.keyClick(board.screen.windowHandle(), Qt.Key.Key_PageDown)
    assert board.window.lessons.player.index == 4 and not board.screen.bar.widget.isVisible()


def test_a_clickers_start_button_presents_and_the_next_slide_forgets_a_pan(launch, qtbot):
    user = playing(launch, steps=[{"example": "blobs", "lab": "kmeans", "show": "plot"}, {"show": "plot", "place": 1}])
    whole = user.window.stage.panes[0].viewport.bounds
    user.drag(user.window.stage, QPoint(300, 300), QPoint(500, 300), button=Qt.MouseButton.RightButton)
    assert user.window.stage.panes[0].viewport.bounds != whole
    user.key("PgDown")
    assert user.window.stage.panes[0].viewport.bounds[::2] == pytest.approx(whole[::2], rel=0.05)
    user.key("Shift+F5")
    assert user.window.presenter.projector


@pytest.mark.parametrize("slide", [0, 1], ids=["words alone", "a question"])
def test_a_lecturer_improvises_on_a_blank_sheet_in_any_lab_and_comes_back(launch, qtbot, slide):
    board = Whiteboard(playing(launch, slide), qtbot)
    if slide:
        board.wake()
        board.press("Draw")
        board.press("Blank sheet")
    else:
        board.key("Ctrl+N")
    assert not len(board.data) and board.screen.stage.isVisible()
    assert board.screen.lesson.height() < 60
    sheet = board.screen.stage.panes[0].viewport
    board.drag(board.screen.stage, QPoint(150, 150), QPoint(250, 200))
    assert board.screen.stage.panes[0].viewport == sheet
    board.press("Lab")
    board.pick("Linkage")
    assert len(board.data) > 3 and board.controller.document.lab == "linkage"
    assert board.screen.rect().contains(board.screen.bar.widget.geometry())
    board.press("Back to the lesson")
    assert (len(board.data), board.window.lessons.player.index) == (240, slide)
