"""What all the parts that read or write files share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.app.files.preferences import Preferences
from explorer.controller.controller import BannerMessage, Controller
from explorer.core.errors import InputError
from explorer.views.appearance import Appearance
from explorer.views.widgets.toast import Toast


class Workspace:
    """window: the parent of dialogs. folder: where they start. waiting_to_close: until the files are written."""

    def __init__(self, window: QWidget, controller: Controller, appearance: Appearance, toast: Toast) -> None:
        self.window, self.controller, self.appearance = window, controller, appearance
        self._toast = toast
        self._preferences: Preferences | None = None
        self.folder = Path()
        self.waiting_to_close = False

    def use_preferences(self, preferences: Preferences) -> None:
        self._preferences, self.folder = preferences, preferences.folder

    def use_folder_of(self, path: Path) -> None:
        self.folder = path.parent

    def remember(self, path: Path) -> None:
        """For a file that can be opened again."""
        self.use_folder_of(path)
        if self._preferences:
            self._preferences.add_recent(path)

    def say(self, text: str) -> None:
        self._toast.say(text, self.appearance.theme)

    def wait_to_close(self, waiting: bool) -> None:
        self.waiting_to_close = waiting

    def failed(self, error: InputError, cure_label: str, cure: Callable[[], None]) -> None:
        """A file was not written, so the window stays open even if it was waiting to close."""
        self.waiting_to_close = False
        self.controller.report(BannerMessage(str(error), cure_label, cure))
