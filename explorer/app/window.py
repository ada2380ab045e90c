"""The main window: it puts the views together and keeps them in step with the controller."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QMainWindow, QMenu, QStackedWidget, QWidget

from explorer.app.access import Access
from explorer.app.clock import Clock, Waker
from explorer.app.data.axes_tab import axes_tab
from explorer.app.data.clusters import Clusters
from explorer.app.data.data_choices import DataChoices
from explorer.app.data.drawing import Drawing
from explorer.app.data.table_menu import TableMenu
from explorer.app.files.exporting import Exporting
from explorer.app.files.file_menu import Files
from explorer.app.files.saving import Saving
from explorer.app.files.script_copy import ScriptCopy
from explorer.app.files.workspace import Workspace
from explorer.app.menus.help import Help
from explorer.app.menus.menu_bar import Menus
from explorer.app.menus.standard_actions import edit_actions, run_actions, view_actions
from explorer.app.part import Part
from explorer.app.pictures import Pictures
from explorer.app.teaching.authoring import Authoring
from explorer.app.teaching.homework import HomeworkMenu
from explorer.app.teaching.lesson_exports import LessonExports
from explorer.app.teaching.lessons import Lessons
from explorer.app.teaching.practice import Practice
from explorer.app.teaching.presenter import Presenter
from explorer.app.teaching.worked_step import WorkedStep
from explorer.app.text_size import TextSize
from explorer.controller.controller import Controller
from explorer.controller.runner import Runner
from explorer.controller.tools.toolbar import TOOLS
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.document import Document
from explorer.model.words import counted
from explorer.teaching.script import SUFFIX as LESSON_SUFFIX
from explorer.views.appearance import Appearance
from explorer.views.panels.lab_tabs import LabTabs
from explorer.views.panels.panes import Panes
from explorer.views.panels.status import Banner, Progress
from explorer.views.panels.timeline_bar import TimelineBar
from explorer.views.panels.tool_strip import ToolStrip
from explorer.views.plot.pacing import Pacer
from explorer.views.stylesheet import palette, stylesheet
from explorer.views.theme import Style, Theme, without_alternates
from explorer.views.widgets.controls import Growing, Spacer, box, button, ink_icons, label
from explorer.views.widgets.toast import Toast

_USUAL_SIZE = QSize(1280, 800)
# Room for the title bar and borders, which are not known until the window is up.
_FRAME = QSize(4, 32)
# Wayland also keeps to itself how much of the screen the desktop's panels take.
_FRAME_ON_WAYLAND = QSize(8, 112)
# In a window this large, the plots' type and marks grow, or they would be lost in it.
_ROOMY_SIZE, _ROOMY_SCALE = QSize(1600, 940), 7 / 6
_LEAST_SIZE = QSize(796, 420)
_WIDTH_FOR_LESSONS, _WIDTH_FOR_COUNT = 900, 1_000
# For bringing the menus, the form and the caption up to date.
_SHARE_OF_A_DRAG = 0.03
_FIRST_RUN_SECONDS = 0.06
_WARM_UP_MILLISECONDS = 1_000
_TIMELINE_KEYS = {Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Home, Qt.Key.Key_End}


class MainWindow(QMainWindow):
    def __init__(self, document: Document, places: Mapping[str, int] | None = None) -> None:
        # A style sheet cannot say this, and a widget that exists already would not take it up.
        QApplication.setFont(without_alternates(QApplication.font()))
        super().__init__()
        self._waker = Waker(self)
        self.controller = controller = Controller(document, Runner(self._waker.woken.emit), places)
        # A small run is done sooner than a window without it is built and painted.
        controller.run.wait(_FIRST_RUN_SECONDS)
        self._clock = Clock(controller, self._waker, self)
        self._pacer = Pacer(controller, _SHARE_OF_A_DRAG, controller.announce, self)
        self.appearance = Appearance(self._apply_theme)
        self.banner = Banner(controller)
        self._progress = Progress(controller)
        self._tabs = LabTabs(controller)
        self.pictures = Pictures(controller, self.appearance, self._tabs.further, self.banner)
        self.stage, self.chart = self.pictures.stage, self.pictures.chart
        self.splitter = Panes(self.pictures.area, self.pictures.side)
        self.setMinimumSize(_LEAST_SIZE)
        frame = _FRAME_ON_WAYLAND if QApplication.platformName() == "wayland" else _FRAME
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - frame))

        self.menus = Menus(self, controller)
        self._parts = self._make_parts()
        table = [*edit_actions(controller), *run_actions(controller, self._tabs), *self.pictures.actions()]
        table += view_actions(controller.playback, self.appearance, self.stage, self.pictures.fit)
        self.menus.build([*table, *(action for part in self._parts for action in part.actions())])
        self.menus.refresh(self.theme)
        self.timeline_bar = TimelineBar(controller, self.menus.actions, self._progress.widget)
        self._arrange()
        self._apply_theme()
        for part in self._parts:
            part.start()
        controller.on_change.append(self._refresh)
        self._refresh()
        QTimer.singleShot(_WARM_UP_MILLISECONDS, self, self._warm_up)

    def _make_parts(self) -> list[Part]:
        controller, appearance, menus = self.controller, self.appearance, self.menus
        workspace = Workspace(self, controller, appearance, Toast(self.pictures.area))
        saving = Saving(workspace, self.pictures.zooms)
        exporting = Exporting(workspace, self.pictures.zooms.copy)
        self.clusters = Clusters(controller, appearance, menus, self.pictures.views, exporting.ask_for_report)
        self.lessons = Lessons(workspace, self.pictures, self.clusters, saving.mark_clean, self._show_lab)
        self.authoring = Authoring(workspace, self.lessons, self.pictures, self._add_editor)
        self.files = Files(workspace, menus, saving, exporting, {LESSON_SUFFIX: self.lessons.open}, self.authoring)
        self.presenter = Presenter(self, controller, appearance, menus, self.lessons, self.pictures, self.clusters)
        drawing = Drawing(self, controller, appearance, menus, self._add_bar)
        data_choices = DataChoices(controller, appearance, self.splitter)
        table_menu = TableMenu(workspace, menus, data_choices, self.stage.fit)
        self.pictures.views.add(axes_tab(controller, appearance))
        self.practice = Practice(workspace, self.cover)
        worked_step = WorkedStep(workspace, self.pictures.views.add, lambda: self.practice.practicing.take_turn())
        help_menu = Help(self, menus, appearance, [(keys, text) for keys, text, _ in self.presenter.clicker_keys()])
        # Lessons comes before Files, whose title bar must not call a lesson's slide unsaved work.
        data_parts = drawing, data_choices, table_menu, self.clusters, ScriptCopy(workspace)
        teaching_parts = self.practice, HomeworkMenu(workspace), worked_step, self.authoring, self.presenter
        lesson_exports = LessonExports(workspace, self.lessons, self.authoring)
        text_size = TextSize(self, controller, lambda: saving.unsaved_work.current.path)
        access_parts = Access(self, controller, self.lessons), text_size
        return [self.lessons, self.files, *data_parts, *teaching_parts, lesson_exports, help_menu, *access_parts]

    def _add_bar(self, bar: QWidget) -> None:
        """Under the tabs."""
        layout = self._central.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(1, bar)

    def _warm_up(self) -> None:
        """Import the other labs on a worker, or the first click on each tab would wait for that."""
        if not self.controller.closed:
            self.controller.task("warm up", "", lambda: list(map(lab_named, LAB_TITLES)), lambda _: None)

    def _arrange(self) -> None:
        actions = self.menus.actions
        self._tabs.take_tips(actions)
        self.pictures.views.add_enlarge_button(actions["enlarge"])
        self._count = label(look="muted")
        data = button("Data", tip="Your own file, examples, a blank sheet and the table")
        sources = QMenu(data)
        sources.addActions([actions["open"], *self.menus.menus["Data"].actions()])
        data.setMenu(sources)
        data.setMinimumWidth(76)
        present = button("Present", actions["present"].trigger, actions["present"].toolTip())
        self._lessons_button = lessons = button("Lessons", tip="New here? Start with a short guided lesson")
        lessons.setMenu(self.menus.menus["Lessons/The Course"])
        lessons.setMinimumWidth(94)
        buttons = self._count, lessons, data, present
        top = box(self._tabs.widget, Spacer(), *buttons, look="header", margins=(8, 5), gap=6)
        strip = ToolStrip([actions[tool.name] for tool in TOOLS], [actions[name] for name in ("undo", "redo", "fit")])
        self._panes = box(self.lessons.slot, Growing(self.splitter), upright=True, gap=0)
        self._middle = box(strip, Growing(self._panes), gap=0)
        self._central = central = box(top, Growing(self._middle), self.timeline_bar.widget, upright=True, gap=0)
        # A click on any control that takes no focus lands here, and so returns the keys to the timeline.
        central.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        central.setAccessibleName("Lab. Left and Right step through the run, and F6 goes to the plot")
        self._pages = QStackedWidget()
        self._pages.addWidget(central)
        self.setCentralWidget(self._pages)
        central.setFocus()

    def _add_editor(self, editor: QWidget, preview: QWidget) -> None:
        """At the right edge, with its preview over the plot."""
        middle, panes = self._middle.layout(), self._panes.layout()
        assert middle and isinstance(panes, QBoxLayout)
        middle.addWidget(editor)
        panes.insertWidget(0, preview)

    def _show_lab(self, shown: bool) -> None:
        for widget in (self.splitter, self.timeline_bar.widget):
            widget.setVisible(shown)

    def cover(self, page: QWidget | None) -> None:
        """Show a page in place of the labs, or with None the labs again."""
        if page and self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        shown = page or self._central
        self._pages.setCurrentWidget(shown)
        shown.setFocus()

    @property
    def theme(self) -> Theme:
        return self.appearance.theme

    def _apply_theme(self) -> None:
        QApplication.setPalette(palette(self.theme))
        self.setStyleSheet(stylesheet(self.theme))
        ink_icons(self, self.theme)
        self.timeline_bar.restyle(self.theme)
        self._restyle_plots()

    def _restyle_plots(self) -> None:
        roomy = self.size().boundedTo(_ROOMY_SIZE) == _ROOMY_SIZE
        self.pictures.restyle(Style(self.theme, _ROOMY_SCALE if roomy else 1.0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle_plots()
        self._lessons_button.setVisible(self.width() >= _WIDTH_FOR_LESSONS)
        self._count.setVisible(self.width() >= _WIDTH_FOR_COUNT)

    def _refresh(self) -> None:
        if self._pacer.puts_off():
            for view in (self.stage, self.chart, self.presenter):
                view.refresh()
            return
        with self._pacer.working():
            self._count.setText(counted(len(self.controller.document.dataset), "point"))
            self.menus.refresh(self.theme)
            for panel in (self._tabs, self.banner, self.pictures, self.timeline_bar, self._progress, self._clock):
                panel.refresh()
            for part in self._parts:
                part.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # A control reached with Tab keeps the keys that work it.
            focused = self.focusWidget()
            if event.key() in _TIMELINE_KEYS and focused and focused.hasFocus() and focused is not self._central:
                event.accept()
                return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if all(part.may_close() for part in self._parts):
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        """Close without asking. A second call does nothing."""
        if self.controller.closed:
            return
        self.controller.close()
        self._clock.stop()
        self.hide()
        for part in self._parts:
            part.close()
        self.controller.runner.close()
