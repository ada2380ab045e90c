"""What all the parts that read or write files share."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from explorer.app.dialogs import ask_for_file
from explorer.app.files.preferences import Preferences
from explorer.controller.controller import BannerMessage, Controller
from explorer.core.errors import InputError
from explorer.io.atomic import check_not_a_source
from explorer.views.appearance import Appearance
from explorer.views.widgets.toast import Toast

T = TypeVar("T")

_EXPORT = "export"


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

    def failed(self, error: InputError, cure_label: str, cure: Callable[[], None]) -> None:
        """A file was not written, so the window stays open even if it was waiting to close."""
        self.waiting_to_close = False
        self.controller.report(BannerMessage(str(error), cure_label, cure))

    @property
    def is_exporting(self) -> bool:
        return any(isinstance(name, tuple) and name[0] == _EXPORT for name in self.controller.runner.jobs)

    def write_export(
        self, path: Path, write: Callable[[], T], then: Callable[[T], None], failed: Callable[[InputError], None]
    ) -> None:
        """Call `write` on a worker, unless the path is a file that the data came from. Closing waits for it."""
        sources, table = self.controller.sources, self.controller.document.dataset.table
        if table.origin is None and path.name == table.title:
            # Work from a session or an autosave knows its table only by name.
            sources.add(path)

        def work() -> T:
            check_not_a_source(path, sources)
            return write()

        def written(result: T) -> None:
            self.use_folder_of(path)
            then(result)

        # A channel that is free, so that one export does not cancel another.
        channel = next(name for index in count() if (name := (_EXPORT, index)) not in self.controller.runner.jobs)
        self.controller.task(channel, "Exporting", work, written, failed)

    def export(self, path: Path, write: Callable[[], str | None], ask_again: Callable[[], None]) -> None:
        """As `write_export`, and say how it went. write: returns a note if one is due."""
        self.write_export(
            path, write, partial(self.exported, path), lambda error: self.failed(error, "Export…", ask_again)
        )

    def ask_to_export(self, kinds: Mapping[str, str], name: str, write: Callable[[Path], str | None]) -> None:
        """See `ask_for_file`."""

        def export(path: Path) -> None:
            self.export(path, partial(write, path), partial(self.ask_to_export, kinds, name, write))

        ask_for_file(self.window, "Export", kinds, export, name, self.folder)

    def exported(self, path: Path, note: str | None) -> None:
        self.say(f"Exported {path.name}")
        if note:
            self.controller.report(BannerMessage(note))
