"""Chance alone seldom gets far from the first screen, so the monkey is led to each feature and let loose there."""

from functools import partial
from itertools import cycle, islice

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLineEdit, QMenu

from explorer.app.teaching.worked_step import PAPER_KINDS
from explorer.app.text_size import PERCENTS
from explorer.description.topics import TOPICS
from explorer.export.formats import ALL_FORMATS, FORMATS, NAMED_SUFFIXES, REPORT_FORMATS
from explorer.labs.base.titles import FURTHER_ALGORITHMS, LAB_TITLES, TABS
from explorer.teaching.catalog import bundled_titles
from explorer.teaching.practice.kinds import KINDS
from explorer.views.panels.lesson_editor import LessonEditor
from explorer.views.panels.practice_page import PracticePage
from tests.driver import LEFT, PLAIN, Driver
from tests.monkey.habits import Habits, lagging
from tests.monkey.hands import usable, visible_part

SIDE_VIEWS = ("Algorithm", "Worked step", "Clusters", "Axes")
_STARTS = ("0,0; 1,1", "(2,10) (5,8) (1,2)", "1,1; 1,1", "1e99,0; 0,0")


class Monkey(Habits):
    """written: the paths that it asked for, each with its kind of export. Not every one comes to be written."""

    def __init__(self, seed, folder, after_event, *, exports):
        """exports: how many it makes in each round of its errands. They are slow."""
        super().__init__(seed, folder, after_event)
        self.written = {}
        self._errands = [
            *(partial(self._visit_lab, lab) for lab in FURTHER_ALGORITHMS),
            *(partial(self._visit_view, title) for title in SIDE_VIEWS),
            *(partial(self._type_a_table, command) for command in ("new table", "new matrix")),
            *(self._enlarge_chart, self._prepare, self._describe, self._name_clusters, self._type_a_start),
            *(self._toss_coins, self._open_picture, self._practice, self._take_turn, self._write_lesson),
            *(self._present, self._set_homework, self._choose_text_size, self._carry_by_keys, self._use_fingers),
        ]
        every_export = [partial(self._export_as, key) for key in ALL_FORMATS]
        every_export += [self._export_reports, self._export_worked, self._export_worksheets]
        self._exports, self._exports_a_round = cycle(self.rng.sample(every_export, len(every_export))), exports
        self._waiting, self._next_habits = [], []

    def act(self):
        if QApplication.activePopupWidget() or QApplication.activeModalWidget():
            super().act()
        elif self._next_habits:
            super().act(self._next_habits.pop())
        else:
            if not self._waiting:
                self._waiting = [*self._errands, *islice(self._exports, self._exports_a_round)]
                self.rng.shuffle(self._waiting)
            errand = self._waiting.pop()
            self.trail.append(f"errand {getattr(errand, 'func', errand).__name__}{getattr(errand, 'args', '')}")
            with lagging(self.window):
                self._return_to_labs()
                habits = errand() or []
            # None stands for any habit.
            there = [self.rng.choice([*habits, *habits, *habits, None]) for _ in range(self.rng.randint(4, 16))]
            self._next_habits = [None] * self.rng.randint(0, 12) + (there if habits else [])

    # Steps. Each does nothing where it cannot be done, since the window may be in any state.

    def _settle(self):
        Driver(self.window).settle()

    def _return_to_labs(self):
        self.let_go()
        if projector := self.window.presenter.projector:
            self._activate(projector)
            self._key(projector, "F5")
        self._activate(self.window)
        self._click("Back to the labs")
        if self.rng.random() < 0.7:
            self._click("Close the editor")
            self._command("leave lesson")

    def _named(self, name, kind):
        top = QApplication.activeModalWidget() or self.window.presenter.projector or self.window
        return next((widget for widget in usable(top, kind) if widget.accessibleName() == name), None)

    def _click(self, name, kind=QAbstractButton):
        if widget := self._named(name, kind):
            self.trail.append(f"clicks {name!r}")
            self._mouse(widget, [visible_part(widget).center()])
        return widget is not None

    def _pick(self, action):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu) and action in menu.actions():
            self._send(QTest.mouseClick, menu, LEFT, PLAIN, menu.actionGeometry(action).center())

    def _command(self, name):
        """By its menu."""
        menus, bar = self.window.menus, self.window.menuBar()
        if QApplication.activeModalWidget() or not menus.actions[name].isEnabled():
            return
        self.trail.append(f"command {name!r}")
        path = next(entry.menu for entry in menus.table if entry.name == name)
        self._activate(self.window)
        self._mouse(bar, [bar.actionGeometry(menus.menus[path.split("/")[0]].menuAction()).center()])
        if "/" in path:
            self._pick(menus.menus[path].menuAction())
            # A click opens a submenu only after a delay.
            if (menu := QApplication.activePopupWidget()) not in (None, menus.menus[path]):
                self._send(QTest.keyClick, menu, Qt.Key.Key_Right)
        self._pick(menus.actions[name])

    def _choose(self, name, text):
        if (dropdown := self._named(name, QComboBox)) and self._click(name, QComboBox):
            dropdown.view().setCurrentIndex(dropdown.model().index(dropdown.findText(text), 0))
            self._send(QTest.keyClick, dropdown.view(), Qt.Key.Key_Return)

    def _open(self, names, lab="kmeans"):
        """One of these files, at the end of its run."""
        self._drop_file(self.window, self._folder / self.rng.choice(names))
        self._settle()
        self._command(lab if lab in TABS else FURTHER_ALGORITHMS[0])
        if lab in FURTHER_ALGORITHMS:
            self._click(LAB_TITLES[lab])
        self._settle()
        self._command("last")

    def _open_small(self):
        self._open(["example-by-hand.cxs", "gaps.csv", "line.csv"], self.rng.choice(["kmeans", "linkage", "dbscan"]))

    def _open_wide(self):
        names = ["example-penguins.cxs", "example-customers.cxs", "example-wine.cxs", "wide.csv"]
        self._open(names, self.rng.choice(["kmeans", "linkage", "em", *FURTHER_ALGORITHMS]))

    def _start_any_lesson(self):
        self._command(f"lesson:{self.rng.choice(list(bundled_titles()))}")
        self._settle()

    def _save_as(self, kind, suffix):
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            path = self._folder / f"export {self.events}{suffix}"
            if dialog.fileMode() == QFileDialog.FileMode.Directory:
                path.mkdir()
            self.written[path] = kind
            self._name_file(dialog, path)
            self._settle()

    def _within(self, kind):
        """The habit of working the controls in a widget of this kind."""
        return lambda top: self._work_control(self._one(top, kind) or top)

    # Errands. Each returns the habits that suit the place where it ends.

    def _visit_lab(self, lab):
        self._command(FURTHER_ALGORITHMS[0])
        self._click(LAB_TITLES[lab])
        return [self._step, self._work_canvas, self._work_control]

    def _visit_view(self, title):
        self._open_small() if title == "Worked step" else self._open_wide()
        self._click(title)
        if self.rng.random() < 0.5:
            self._command("enlarge")
        return [self._step, self._work_canvas, self._within(type(self.window.pictures.views))]

    def _enlarge_chart(self):
        self._switch_lab(self.window)
        self._command("enlarge")
        return [self._step, self._work_canvas, self._touch]

    def _type_a_table(self, command):
        self._command(command)
        self._type("".join(self.rng.choice("12357") + self.rng.choice("\t\t\n") for _ in range(6)))
        return [self._work_grid]

    def _prepare(self):
        self._open_wide()
        self._command("prepare")
        self._settle()
        if not self._click("Columns"):
            self._command("data panel")
            self._click("Columns")
        return [self._work_grid, lambda top: self._work_control(self.window.splitter.widget(0))]

    def _describe(self):
        self._open_wide()
        if self.rng.random() < 0.6:
            self._command("linkage")
            self._settle()
            self._command("last")
        self._click("Clusters")
        self._settle()
        for topic in self.rng.sample(list(TOPICS), len(TOPICS)):
            self._click(topic)
            self._settle()
        return [self._work_canvas, self._work_plot_by_keys]

    def _name_clusters(self):
        self._open_wide()
        self._command("name clusters")
        self._settle()
        self._type(self.rng.choice(["<b>\t{0}\n", "=1\t=1\t", "a & b\n"]))
        return [self._step, self._switch_lab, self._undo, self._work_canvas]

    def _type_a_start(self):
        self._open(["example-by-hand.cxs", "line.csv", "ties.csv"])
        self._choose("Initialization", "By hand")
        self._activate(self.window)
        if self._click("Initial centroids", QLineEdit):
            self._retype(self.window, self.rng.choice(_STARTS) + "\n")
        return [self._step, self._work_canvas]

    def _toss_coins(self):
        self._open(["example-coins.cxs"], "em")
        return [self._step, self._work_canvas, self._work_control]

    def _open_picture(self):
        self._open(["photo.png", "see-through.png", "plain.png", "dot.png"], self.rng.choice(["kmeans", "kmedoids"]))
        return [self._step, self._work_canvas, self._hover, self._work_control]

    def _carry_by_keys(self):
        self._switch_lab(self.window)
        self._key(self.window, "F6", "Space", "Right", "Up")
        return [self._work_plot_by_keys, self._interrupt]

    def _use_fingers(self):
        self._open_small()
        self._choose_tool(self.window)
        return [self._touch]

    def _answer(self, top):
        if (page := self._one(top, PracticePage)) and not self._click("Next question"):
            for _ in range(2):
                if not QApplication.activePopupWidget():
                    self._work_control(page.question.fields)
            self._click(self.rng.choice(["Check", "Check", "Hint", "Worked step", "Next step", "New problem"]))

    def _practice(self):
        self._command(f"exercise:{self.rng.choice(list(KINDS))}")
        self._settle()
        return [self._answer, self._answer, self._work_canvas, self._work_control]

    def _take_turn(self):
        self._open_small()
        self._command("your turn")
        return [self._answer, self._answer, self._work_canvas]

    def _write_lesson(self):
        if self.rng.random() < 0.4:
            self._start_any_lesson()
            self._command("edit lesson")
        else:
            self._command("add step")
        self._settle()
        if self.rng.random() < 0.5 and self._click("Save…"):
            self._settle()
            self._click("Save…")
            self._save_as("own lesson", ".toml")
        return [self._within(LessonEditor), self._within(LessonEditor), lambda top: self._key(top, "Ctrl+L")]

    def _wake_bar(self, _top):
        if projector := self.window.presenter.projector:
            self._hover(projector)
            # It comes up a moment after the pointer moves.
            for _ in range(5):
                if projector.bar.widget.isHidden():
                    self._pause(projector)
            if self.rng.random() > 0.3 or not self._click("Settings"):
                self._work_control(projector.bar.widget)

    def _present(self):
        self._start_any_lesson()
        self._command("present")
        if projector := self.window.presenter.projector:
            self._activate(projector)
            self._key(projector, "O")
        return [self._wake_bar, self._step, self._work_control, self._touch]

    def _set_homework(self):
        self._command("homework")
        if (dialog := QApplication.activeModalWidget()) and dialog.windowTitle() == "Make Homework":
            self._activate(dialog)
            self._confine_homework(dialog)
            self._type(self.rng.choice(["", "Ann\n", "<b>\n../x\n"]))
            self._click("Make")
            self._settle()

    def _choose_text_size(self):
        self._command(f"text {self.rng.choice(PERCENTS)}")
        return [self._work_control]

    def _export_as(self, key):
        if key == "redrawn":
            self._open_picture()
        else:
            self._open_small()
        self._command("export")
        self._choose("Format", ALL_FORMATS[key].title)
        self._click("Export…")
        self._save_as(f"export {key}", key if key in FORMATS else NAMED_SUFFIXES.get(key, ""))

    def _export_reports(self):
        self._name_clusters()
        for suffix in REPORT_FORMATS:
            self._command("report")
            self._save_as(f"report {suffix}", suffix)

    def _export_worked(self):
        self._open_small()
        for suffix in PAPER_KINDS.values():
            self._command("export worked")
            self._save_as(f"worked solution {suffix}", suffix)

    def _export_worksheets(self):
        self._start_any_lesson()
        for command in ("worksheet", "answer key"):
            self._command(command)
            self._save_as(command, self.rng.choice([".pdf", ".html"]))
        self._command("lesson page")
        self._save_as("lesson page", ".html")
        self._practice()
        if self._click("Export") and (menu := QApplication.activePopupWidget()):
            self._pick(self.rng.choice(menu.actions()))
            self._save_as("exercise sheet", self.rng.choice(list(PAPER_KINDS.values())))
