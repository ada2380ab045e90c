"""The File menu: opening by dialog or drop, saving, exporting, and all that outlasts the window."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMenu

from explorer.app.dialogs import ask_for_file
from explorer.app.error_report import ErrorReports
from explorer.app.files.exporting import Exporting
from explorer.app.files.preferences import Preferences
from explorer.app.files.recovery import Draft, Recovery
from explorer.app.files.saving import Saving
from explorer.app.menus.actions import Action
from explorer.app.part import Part
from explorer.controller.controller import Problem
from explorer.core.errors import InputError
from explorer.io.sessions import SUFFIX
from explorer.io.sources import Opened
from explorer.io.tables.reader import MATRIX_SUFFIXES, SUFFIXES
from explorer.views.widgets.controls import literal
from explorer.views.widgets.toast import Toast

if TYPE_CHECKING:
    from explorer.app.window import MainWindow

Choices = Sequence[tuple[str, Callable[[], object]]]


class _Arrivals(QObject):
    """Files dropped on the window, or sent to the application by the Finder."""

    def __init__(self, files: "Files") -> None:
        super().__init__(files.window)
        self._open = files.open

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._open(Path(event.file()))
            return True
        if watched is not self.parent() or not isinstance(event, QDropEvent):
            return False
        if paths := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._open(Path(paths[0]))
        return bool(paths)


class Files(Part):
    """openers: by suffix, how to open a file that is neither a table nor a session. folder: where dialogs start.

    draft: the lesson being written, which is autosaved too.
    """

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.openers: dict[str, Callable[[str], None]] = {}
        self.folder = Path()
        self.draft = Draft()
        self._toast = Toast(window.stage)
        self._saving, self._exporting = Saving(self), Exporting(self)
        self._ledger = self._saving.ledger
        self._preferences: Preferences | None = None
        self._recovery: Recovery | None = None
        self._reports: ErrorReports | None = None
        self._closing = False

    def actions(self) -> list[Action]:
        saving, exporting = self._saving, self._exporting
        return [
            Action("open", "Open…", "File", self._ask_to_open, ("Ctrl+O",)),
            Action("save", "Save Session", "File", lambda: saving.save(self._ledger.current), ("Ctrl+S",), group=1),
            Action("save as", "Save Session As…", "File", lambda: saving.save(self._ledger.current, ask=True),
                   ("Ctrl+Shift+S",), group=1),
            Action("export", "Export…", "File", exporting.ask, ("Ctrl+E",), enabled=exporting.possible, group=2),
            Action("copy picture", "Copy Picture", "File", partial(exporting.copy, ".png"), ("Ctrl+Shift+C",),
                   enabled=exporting.possible, group=2),
            Action("quit", "Quit", "File", self.window.close, ("Ctrl+Q",), group=9),
        ]  # fmt: skip

    def start(self) -> None:
        self.window.setAcceptDrops(True)
        # Only macOS sends files to the application, and a filter there hears every event of every widget.
        listener = QApplication.instance() if sys.platform == "darwin" else None
        (listener or self.window).installEventFilter(_Arrivals(self))
        self.controller.on_open.append(self._note)

    def begin(self, opened: Opened) -> None:
        """The window is a person's own, started on this source. Until now it has touched none of their folders."""
        self._preferences = Preferences(self.window)
        self.folder = self._preferences.folder
        self._recovery = Recovery(self.window, self._ledger, self.draft, self._saving.writes)
        self._reports = ErrorReports(self.window, self._recovery.catch_up)
        self._add_list("Open Recent", partial(self._recent, self._preferences))
        self._add_list("Recover Work", self._recovery.choices)
        self._note(opened)
        document = self.controller.document
        if opened.whole and (opened.whole.lab, opened.dataset) == (document.lab, document.dataset):
            self.controller.select(opened.selection)
        self._recovery.offer()

    def _add_list(self, title: str, choices: Callable[[], Choices]) -> None:
        """A submenu that is filled as the File menu opens, since other windows change it too."""
        file_menu = self.window.menus.menus["File"]
        menu = QMenu(title, file_menu)
        file_menu.insertMenu(next(action for action in file_menu.actions() if action.isSeparator()), menu)

        def fill() -> None:
            menu.clear()
            for text, run in choices():
                menu.addAction(literal(text)).triggered.connect(lambda _=False, run=run: run())
            menu.setEnabled(not menu.isEmpty())

        file_menu.aboutToShow.connect(fill)

    def _recent(self, preferences: Preferences) -> Choices:
        files = [(f"{path.name}  –  {path.parent.name}", partial(self.open, path)) for path in preferences.recent]
        return [*files, ("Clear This List", preferences.clear_recent)] if files else []

    def _ask_to_open(self) -> None:
        kinds = {"Tables and sessions": " ".join((SUFFIX, *SUFFIXES, *MATRIX_SUFFIXES, *self.openers)), "All files": ""}
        ask_for_file(self.window, "Open", kinds, self.open, folder=self.folder)

    def open(self, path: Path) -> None:
        self.openers.get(path.suffix.lower(), self.controller.open)(str(path))

    def _note(self, opened: Opened) -> None:
        self._saving.refresh()
        if opened.path or not self._ledger.current.pasted:
            self._ledger.keep(self._ledger.current, self.controller.document, opened.path if opened.whole else None)
        if opened.path:
            self.remember(opened.path)
        self.refresh()

    def mark_clean(self) -> None:
        """What is on screen was put there by the app, so closing need not ask about it."""
        self._saving.refresh()
        self._ledger.keep(self._ledger.current, self.controller.document, self._ledger.current.path)
        self.refresh()

    def remember(self, path: Path) -> None:
        self.folder = path.parent
        if self._preferences:
            self._preferences.add_recent(path)

    def say(self, text: str) -> None:
        self._toast.say(text, self.window.theme)

    def failed(self, error: InputError, cure_label: str, cure: Callable[[], None]) -> None:
        """A file was not written, so the window stays open even if it was waiting to close."""
        self._closing = False
        self.controller.report(Problem(str(error), cure_label, cure))

    def refresh(self) -> None:
        self._saving.refresh()
        work = self._ledger.current
        # Qt shows [*] as the platform's mark of unsaved work, and reads a doubled one as itself.
        self.window.setWindowTitle(f"{work.name.replace('[*]', '[*][*]')}[*] – Cluster Explorer")
        self.window.setWindowModified(work.unsaved)
        for keeper in (self._preferences, self._recovery):
            if keeper:
                keeper.refresh()
        if self._closing and not self._writing():
            self._close_soon()

    def _writing(self) -> bool:
        return self._saving.writes.busy or self._exporting.busy

    def _close_soon(self) -> None:
        self._closing = False
        QTimer.singleShot(0, self.window, self.window.close)

    def may_close(self) -> bool:
        self._closing = self._writing()
        if self._exporting.busy:
            self.say("Closing once the export is written")
        return not self._closing and self._saving.settled(self._close_soon)

    def close(self) -> None:
        for keeper in (self._reports, self._saving, self._recovery, self._preferences):
            if keeper:
                keeper.close()
