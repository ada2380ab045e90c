"""Exporting and copying from the window."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from explorer.app.dialogs import ask_for_file, ask_for_folder, file_stem
from explorer.app.files.workspace import Workspace
from explorer.core.errors import InputError
from explorer.export.formats import (
    ALL_FORMATS,
    FORMATS,
    NAMED_FORMATS,
    NAMED_SUFFIXES,
    REPORT_FORMATS,
    Format,
    Look,
    size_for,
)
from explorer.export.writing import NoClustersYet, export, export_named, write_report
from explorer.labs.base.scene import AtOnce, Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.model.document import END, Edit
from explorer.model.geometry import Bounds
from explorer.model.words import free_name
from explorer.views.decimal_mark import uses_decimal_comma


class Exporting:
    """format, look: as last chosen in the dialog; the format is a key of ALL_FORMATS. Copy Picture follows the look."""

    def __init__(self, workspace: Workspace, views: Callable[[], Mapping[Hashable, Bounds]]) -> None:
        self._workspace, self.controller, self._views = workspace, workspace.controller, views
        self.format, self.look = ".png", Look()

    def possible(self) -> bool:
        return self.controller.run.scene is not None

    def ask(self) -> None:
        from explorer.app.files.export_dialog import ExportDialog

        ExportDialog(self._workspace.window, self.controller, self)

    def formats(self) -> Mapping[str, Format]:
        is_picture = self.controller.document.dataset.table.picture is not None
        return {key: kind for key, kind in ALL_FORMATS.items() if is_picture or key != "redrawn"}

    def choose(self, format_key: str, look: Look) -> None:
        self.format, self.look = format_key, look

    def _scene(self, *, whole_run: bool) -> Callable[[], Scene[Any, Any]]:
        """This moment, for a worker. A run that has not got far enough is done again there."""
        controller, run = self.controller, self.controller.run
        lab, document, place, rows = (
            controller.lab,
            controller.document,
            controller.timeline.place,
            controller.selection,
        )
        needs_end = whole_run or place == END
        shown = None if run.stale or (needs_end and not run.finished) else run.scene
        return lambda: replace(shown or lab.scene(document, place), later=AtOnce(), selection=rows)

    def _zoomed(self) -> Look:
        return replace(self.look, views=self._views(), annotations=self.controller.document.annotations)

    def painter(self, format_key: str, zoom: float = 1.0) -> Callable[[], QImage]:
        """Paints this moment when called, on any thread, at `zoom` times its size."""
        from explorer.export.run_pictures import RunPictures

        lab, scene, look = self.controller.document.lab, self._scene(whole_run=False), self._zoomed()
        size = size_for(format_key, look)
        assert size, "this format holds pictures"
        return lambda: RunPictures(lab, scene(), look, size).still().image(zoom)

    def copy(self, format_key: str) -> None:
        def put(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._workspace.say("Copied the picture")

        self.controller.task("copy", "Copying", self.painter(format_key), put)

    def ask_where(self) -> None:
        document = self.controller.document
        name = f"{file_stem(document.dataset.table.title)} {LAB_TITLES[document.lab]}"
        window, folder = self._workspace.window, self._workspace.folder
        if self.format == "frames":
            ask_for_folder(
                window, "Choose Where to Put the Folder of Frames", partial(self._write_frames, name), folder
            )
        elif self.format in NAMED_FORMATS:
            kinds = {NAMED_FORMATS[self.format].title: NAMED_SUFFIXES[self.format]}
            ask_for_file(window, "Export", kinds, partial(self._write_named, self.format), folder / name)
        else:
            kinds = {FORMATS[suffix].title: suffix for suffix in (self.format, *FORMATS)}
            ask_for_file(window, "Export", kinds, self._write, folder / name)

    def _write_frames(self, name: str, parent: Path) -> None:
        self._write_named("frames", parent / free_name(f"{name} frames", lambda taken: (parent / taken).exists()))

    def _write_named(self, name: str, path: Path) -> None:
        lab, look, scene = self.controller.document.lab, self._zoomed(), self._scene(whole_run=True)
        self._workspace.export(path, lambda: export_named(name, path, lab, scene(), look), self.ask)

    def ask_for_report(self, against: str | None) -> None:
        """against: the column of its confusion table, if one was chosen."""
        name = f"{file_stem(self.controller.document.dataset.table.title)} report"
        kinds = {title: suffix for suffix, title in REPORT_FORMATS.items()}
        write = partial(self._write_report, against=against)
        ask_for_file(self._workspace.window, "Report", kinds, write, self._workspace.folder / name)

    def _write_report(self, path: Path, against: str | None) -> None:
        document, scene = self.controller.document, self._scene(whole_run=True)

        def write() -> str:
            comma = uses_decimal_comma()
            return write_report(path, document.lab, scene(), document.annotations, against, decimal_comma=comma)

        self._workspace.export(path, write, partial(self.ask_for_report, against))

    def _write_last_step(self, path: Path) -> None:
        self.controller.dismiss()
        self.controller.edit(Edit("Go to End", place=END))
        self._write(path)

    def _write(self, path: Path) -> None:
        lab, look = self.controller.document.lab, self._zoomed()
        scene = self._scene(whole_run=FORMATS[path.suffix.lower()].whole_run)
        comma, workspace = uses_decimal_comma(), self._workspace

        def write() -> str:
            return export(path, lab, scene(), look, decimal_comma=comma)

        def failed(error: InputError) -> None:
            if isinstance(error, NoClustersYet):
                workspace.failed(error, "Export the Last Step", partial(self._write_last_step, path))
            else:
                workspace.failed(error, "Export…", self.ask)

        workspace.write_export(path, write, partial(workspace.exported, path), failed)
