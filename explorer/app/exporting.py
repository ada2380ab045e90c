"""Exporting and copying from the window."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from explorer.app.dialogs import ask_for_file, file_stem
from explorer.app.exports import FORMATS, Look, export, size_for
from explorer.core.errors import InputError
from explorer.labs import LAB_TITLES
from explorer.labs.lab import AtOnce, Scene

if TYPE_CHECKING:
    from explorer.app.files import Files

_CHANNEL = "export"


class Exporting:
    """suffix, look: as last chosen in the dialog. Copy Picture follows them too."""

    def __init__(self, files: "Files") -> None:
        self.window, self.controller, self._files = files.window, files.controller, files
        self.suffix, self.look = ".png", Look()

    @property
    def busy(self) -> bool:
        return any(isinstance(name, tuple) and name[0] == _CHANNEL for name in self.controller.runner.jobs)

    def possible(self) -> bool:
        return self.controller.run.scene is not None

    def ask(self) -> None:
        from explorer.app.export_dialog import ExportDialog

        ExportDialog(self)

    def _scene(self, *, whole_run: bool) -> Callable[[], Scene[Any, Any]]:
        """This moment, for a worker. A run that has not got far enough is done again there."""
        controller, run = self.controller, self.controller.run
        lab, document, place, rows = (
            controller.lab,
            controller.document,
            controller.timeline.place,
            controller.selection,
        )
        shown = None if run.stale or (whole_run and not run.finished) else run.scene
        return lambda: replace(shown or lab.scene(document, place), later=AtOnce(), selection=rows)

    def _zoomed(self) -> Look:
        return replace(self.look, views=self.window.chart.surface.views | self.window.stage.surface.views)

    def painter(self, suffix: str, zoom: float = 1.0) -> Callable[[], QImage]:
        """Paints this moment when called, on any thread, at `zoom` times its size."""
        from explorer.app.illustrator import Illustrator

        lab, scene, look = self.controller.document.lab, self._scene(whole_run=False), self._zoomed()
        size = size_for(suffix, look)
        assert size, "this format holds pictures"
        return lambda: Illustrator(lab, scene(), look, size).still().image(zoom)

    def copy(self, suffix: str) -> None:
        def put(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._files.say("Copied the picture")

        self.controller.task("copy", "Copying", self.painter(suffix), put)

    def ask_where(self) -> None:
        document = self.controller.document
        name = f"{file_stem(document.dataset.table.title)} {LAB_TITLES[document.lab]}"
        kinds = {FORMATS[suffix].title: suffix for suffix in (self.suffix, *FORMATS)}
        ask_for_file(self.window, "Export", kinds, self._write, self._files.folder / name)

    def _write(self, path: Path) -> None:
        lab, look = self.controller.document.lab, self._zoomed()
        scene = self._scene(whole_run=FORMATS[path.suffix.lower()].whole_run)

        def work() -> InputError | None:
            try:
                export(path, lab, scene(), look)
            except InputError as error:
                return error
            return None

        def written(error: InputError | None) -> None:
            if error:
                self._files.failed(error, "Export…", self.ask)
            else:
                self._files.folder = path.parent
                self._files.say(f"Exported {path.name}")

        # A channel that is free, so that one export does not cancel another.
        channel = next(name for index in count() if (name := (_CHANNEL, index)) not in self.controller.runner.jobs)
        self.controller.task(channel, "Exporting", work, written)
