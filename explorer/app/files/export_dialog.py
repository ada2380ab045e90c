"""Choosing what to export, beside a preview."""

from collections.abc import Callable, Mapping
from typing import Protocol

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QSpinBox, QWidget

from explorer.app.dialogs import framed, present
from explorer.controller.controller import Controller
from explorer.export.formats import ALL_FORMATS, PARTS, SHORTEST_SIDE, Format, Look
from explorer.views.theme import THEMES
from explorer.views.widgets.controls import Growing, Spacer, box, button, dialog_form, dropdown, label, named

_PREVIEW_SIZE = 560, 360


class Exporter(Protocol):
    """What the dialog sets up, and then asks to do the work."""

    format: str
    look: Look

    def formats(self) -> Mapping[str, Format]: ...

    def choose(self, format_key: str, look: Look) -> None: ...

    def painter(self, format_key: str, zoom: float) -> Callable[[], QImage]: ...

    def copy(self, format_key: str) -> None: ...

    def ask_where(self) -> None: ...


class ExportDialog:
    def __init__(self, window: QWidget, controller: Controller, exporting: Exporter) -> None:
        self._controller, self._exporting, look = controller, exporting, exporting.look
        titles = {key: kind.title for key, kind in exporting.formats().items()}
        themes = {name: theme.title for name, theme in THEMES.items()}
        self._format = dropdown("Format", titles, exporting.format if exporting.format in titles else "web")
        self._part = dropdown("Show", PARTS, look.part)
        self._theme = dropdown("Colors", themes, look.theme)
        self._format.setMinimumWidth(210)
        self._sides = [named(QSpinBox(), name) for name in ("Width", "Height")]
        self._caption = named(QCheckBox("Caption"), "Caption")
        self._caption.setChecked(look.caption)
        self._about = label(look="muted", wrap=True)
        self._preview = label(look="muted", wrap=True)
        self._preview.setAccessibleName("Preview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(*_PREVIEW_SIZE)
        self._copy = button("Copy picture", self._copy_and_close)
        self._export = button("Export…", lambda: self._dialog.accept(), look="primary")
        self._dialog: QDialog = framed(window, "Export", self._arranged())
        self._export.setDefault(True)

        self._format.currentIndexChanged.connect(lambda _: self._show_format())
        for signal in (self._part.currentIndexChanged, self._theme.currentIndexChanged, self._caption.toggled):
            signal.connect(lambda _: self._choose(exporting.look.size))
        for side in self._sides:
            side.setKeyboardTracking(False)
            side.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            side.valueChanged.connect(lambda _: self._choose(self._size()))
        self._dialog.finished.connect(lambda accepted: self._finish(bool(accepted)))
        self._show_format()
        present(self._dialog)

    def _arranged(self) -> QWidget:
        size = box(Growing(self._sides[0]), label("×"), Growing(self._sides[1]), label("pixels", "muted"), gap=6)
        self._size_row = size
        self._picture_controls = [self._part, size, self._theme, self._caption, self._copy]
        fields = {"Format": self._format, "Show": self._part, "Size": size, "Colors": self._theme, "": self._caption}
        form, self._rows = dialog_form(fields, self._about)
        buttons = box(self._copy, Spacer(), button("Cancel", lambda: self._dialog.reject()), self._export)
        return box(box(form, self._preview, gap=18), buttons, upright=True, margins=(6, 6), gap=14)

    def _size(self) -> tuple[int, int]:
        return self._sides[0].value(), self._sides[1].value()

    def _show_format(self) -> None:
        """A size that the user typed stays, as far as the format allows."""
        kind, typed = ALL_FORMATS[self._format.currentData()], self._exporting.look.size
        self._about.setText(kind.about)
        for control in self._picture_controls:
            control.setEnabled(kind.size is not None)
        # A page fits itself to the reader's screen.
        self._rows.setRowVisible(self._size_row, self._format.currentData() != "web")
        for side, pixels in zip(self._sides, typed or kind.size or self._size(), strict=True):
            with QSignalBlocker(side):
                side.setRange(SHORTEST_SIDE, kind.longest)
                side.setValue(pixels)
        self._choose(typed and self._size())

    def _choose(self, size: tuple[int, int] | None) -> None:
        exporting = self._exporting
        look = Look(size, self._theme.currentData(), self._part.currentData(), self._caption.isChecked())
        exporting.choose(self._format.currentData(), look)
        if ALL_FORMATS[exporting.format].size is None:
            self._controller.runner.cancel("preview")
            self._preview.setText("This format has no preview.")
            return
        width, height = self._size()
        zoom = min(_PREVIEW_SIZE[0] / width, _PREVIEW_SIZE[1] / height) * self._preview.devicePixelRatioF()
        paint = exporting.painter(exporting.format, zoom)
        self._controller.task("preview", "", paint, self._show_preview, lambda error: self._preview.setText(str(error)))

    def _show_preview(self, image: QImage) -> None:
        image.setDevicePixelRatio(self._preview.devicePixelRatioF())
        self._preview.setPixmap(QPixmap.fromImage(image))

    def _commit_typing(self) -> None:
        for side in self._sides:
            side.interpretText()

    def _copy_and_close(self) -> None:
        self._commit_typing()
        self._exporting.copy(self._exporting.format)
        self._dialog.reject()

    def _finish(self, accepted: bool) -> None:
        self._commit_typing()
        self._controller.runner.cancel("preview")
        if accepted:
            self._exporting.ask_where()
