"""The File menu, and files dropped on the window."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog

from explorer.app.actions import Action
from explorer.app.part import Part
from explorer.io.sources import Opened


class _DropFilter(QObject):
    def __init__(self, files: "Files") -> None:
        super().__init__(files.window)
        self._controller = files.controller

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent) and (
            paths := [u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile()]
        ):
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                self._controller.open(paths[0])
            return True
        return False


class Files(Part):
    def actions(self) -> list[Action]:
        return [
            Action("open", "Open…", "File", self._ask_to_open, ("Ctrl+O",)),
            Action("quit", "Quit", "File", self.window.close, ("Ctrl+Q",), group=9),
        ]

    def start(self) -> None:
        self.window.setAcceptDrops(True)
        self.window.installEventFilter(_DropFilter(self))

    def begin(self, opened: Opened) -> None:
        """The window is a person's own, and was started on this source."""

    def mark_clean(self) -> None:
        """What is on screen was put there by the app, so closing need not ask about it."""

    def refresh(self) -> None:
        self.window.setWindowTitle(f"{self.controller.document.dataset.table.title} – Cluster Explorer")

    def _ask_to_open(self) -> None:
        dialog = QFileDialog(self.window, "Open")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.controller.open)
        dialog.open()
