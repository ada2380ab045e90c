"""The File menu: opening by dialog or drop, saving, exporting, and all that outlasts the window."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.app.actions import Action, Listed
from explorer.app.dialogs import ask_for_file
from explorer.app.error_report import ErrorReports
from explorer.app.files.exporting import Exporting
from explorer.app.files.pasted_picture import holds_picture, picture_reader
from explorer.app.files.preferences import Preferences
from explorer.app.files.recovery import Draft, Recovery
from explorer.app.files.saving import Saving
from explorer.app.files.workspace import Workspace
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.controller.controller import Controller
from explorer.io.sessions import SUFFIX
from explorer.io.sources import Opened
from explorer.io.tables.pictures import PICTURE_SUFFIXES
from explorer.io.tables.reader import MATRIX_SUFFIXES, SUFFIXES


class _DroppedFiles(QObject):
    """Files and pictures dropped on the window, and files sent to the application by the Finder."""

    def __init__(self, window: QWidget, open_file: Callable[[Path], None], controller: Controller) -> None:
        super().__init__(window)
        self._open, self._controller = open_file, controller

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._open(Path(event.file()))
            return True
        if watched is not self.parent() or not isinstance(event, QDropEvent):
            return False
        content = event.mimeData()
        paths = [url.toLocalFile() for url in content.urls() if url.isLocalFile()]
        if not (paths or holds_picture(content)):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            if paths:
                self._open(Path(paths[0]))
            else:
                self._controller.open_table(picture_reader(content))
        return True


class Files(Part):
    """openers: by suffix, how to open a file that is neither a table nor a session.

    draft: the lesson being written, which is autosaved too.
    """

    def __init__(
        self,
        workspace: Workspace,
        menus: Menus,
        saving: Saving,
        exporting: Exporting,
        openers: Mapping[str, Callable[[str], None]],
        draft: Draft,
    ) -> None:
        self._workspace, self._window, self.controller = workspace, workspace.window, workspace.controller
        self._menus, self._saving, self._exporting = menus, saving, exporting
        self._openers, self._draft = openers, draft
        self._unsaved_work = self._saving.unsaved_work
        self._preferences: Preferences | None = None
        self._recovery: Recovery | None = None
        self._reports: ErrorReports | None = None

    def actions(self) -> list[Action]:
        saving, exporting = self._saving, self._exporting
        return [
            Action("open", "Open…", "File", self._ask_to_open, ("Ctrl+O",)),
            Action("save", "Save Session", "File", lambda: saving.save(self._unsaved_work.current), ("Ctrl+S",),
                   group=1),
            Action("save as", "Save Session As…", "File", lambda: saving.save(self._unsaved_work.current, ask=True),
                   ("Ctrl+Shift+S",), group=1),
            Action("export", "Export…", "File", exporting.ask, ("Ctrl+E",), enabled=exporting.possible, group=2),
            Action("copy picture", "Copy Picture", "Edit", partial(exporting.copy, ".png"), ("Ctrl+Shift+C",),
                   enabled=exporting.possible, group=3),
            Action("quit", "Quit", "File", self._window.close, ("Ctrl+Q",), group=9),
        ]  # fmt: skip

    def start(self) -> None:
        self._window.setAcceptDrops(True)
        # Only macOS sends files to the application, and a filter there hears every event of every widget.
        listener = QApplication.instance() if sys.platform == "darwin" else None
        (listener or self._window).installEventFilter(_DroppedFiles(self._window, self.open, self.controller))
        self.controller.on_open.append(self._note)

    def begin(self, opened: Opened) -> None:
        """The window is a person's own, started on this source. Until now it has touched none of their folders."""
        self._preferences = Preferences(self._window, self._workspace.appearance, self.controller.playback)
        self._workspace.use_preferences(self._preferences)
        self._recovery = Recovery(self._workspace, self._saving, self._draft)
        self._reports = ErrorReports(self._window, self._recovery.catch_up)
        self._menus.add_list("File/Open Recent", 0, partial(self._recent, self._preferences))
        self._menus.add_list("File/Recover Work", 0, self._recovery.choices)
        self._saving.restore_zooms(opened)
        self._note(opened)
        document = self.controller.document
        if opened.whole and (opened.whole.lab, opened.dataset) == (document.lab, document.dataset):
            self.controller.select(opened.selection)
        self._recovery.offer()

    def _recent(self, preferences: Preferences) -> list[Listed]:
        files = [Listed(f"{path.name}  –  {path.parent.name}", partial(self.open, path)) for path in preferences.recent]
        return [*files, Listed("Clear This List", preferences.clear_recent)] if files else []

    def _ask_to_open(self) -> None:
        kinds = {
            "Tables, pictures, sessions and lessons": " ".join(
                (SUFFIX, *SUFFIXES, *MATRIX_SUFFIXES, *PICTURE_SUFFIXES, *self._openers)
            ),
            "All files": "",
        }
        ask_for_file(self._window, "Open", kinds, self.open, folder=self._workspace.folder)

    def open(self, path: Path) -> None:
        self._openers.get(path.suffix.lower(), self.controller.open)(str(path))

    def _note(self, opened: Opened) -> None:
        self._saving.refresh()
        if opened.path or not self._unsaved_work.current.pasted:
            self._unsaved_work.keep(
                self._unsaved_work.current, self.controller.document, opened.path if opened.whole else None
            )
        if opened.path:
            self._workspace.remember(opened.path)
        self.refresh()

    def refresh(self) -> None:
        self._saving.refresh()
        work = self._unsaved_work.current
        # Qt shows [*] as the platform's mark of unsaved work, and reads a doubled one as itself.
        self._window.setWindowTitle(f"{work.name.replace('[*]', '[*][*]')}[*] – Cluster Explorer")
        self._window.setWindowModified(work.unsaved)
        for keeper in (self._preferences, self._recovery):
            if keeper:
                keeper.refresh()
        if self._workspace.waiting_to_close and not self._writing():
            self._close_soon()

    def _writing(self) -> bool:
        return self._saving.writes.busy or self._workspace.is_exporting

    def _close_soon(self) -> None:
        self._workspace.waiting_to_close = False
        QTimer.singleShot(0, self._window, self._window.close)

    def may_close(self) -> bool:
        self._workspace.waiting_to_close = self._writing()
        if self._workspace.is_exporting:
            self._workspace.say("Closing once the export is written")
        return not self._writing() and self._saving.settled(self._close_soon)

    def close(self) -> None:
        for keeper in (self._reports, self._saving, self._recovery, self._preferences):
            if keeper:
                keeper.close()
