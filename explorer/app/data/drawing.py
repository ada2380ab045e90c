"""Points that come from the app itself: examples, generated shapes and a blank sheet; and deleting points."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.app.actions import Action
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.controller.controller import Controller
from explorer.controller.tools.toolbar import TOOLS
from explorer.io.sources import Opened
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.table import Table
from explorer.views.appearance import Appearance
from explorer.views.widgets.controls import ink_icons

if TYPE_CHECKING:
    from explorer.app.data.generator_bar import GeneratorBar


class Drawing(Part):
    """The gallery and the generator are loaded when they are first wanted, to keep start-up short."""

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        appearance: Appearance,
        menus: Menus,
        add_bar: Callable[[QWidget], None],
    ) -> None:
        self._window, self.controller, self._appearance = window, controller, appearance
        self._menus, self._add_bar = menus, add_bar
        self._generator: GeneratorBar | None = None

    def actions(self) -> list[Action]:
        return [
            Action("examples", "Examples…", "Data", self._show_gallery, ("Ctrl+Shift+O",)),
            Action("generate", "Generate Points", "Data", self._show_generator, ("Ctrl+G",)),
            Action("blank", "Blank Sheet", "Data", self._start_blank, ("Ctrl+N",)),
            Action("select all", "Select All", "Edit", self._select_all, ("Ctrl+A",), group=3),
            Action("delete", "Delete", "Edit", self._delete, ("Del", "Backspace"), enabled=self._can_delete, group=3),
            Action("snap", "Snap to Whole Numbers", "Edit", self._toggle_snap, ("W",),
                   checked=lambda: self.controller.snaps, group=5),
        ]  # fmt: skip

    def start(self) -> None:
        # A menu that a key opens in mid-stroke is the one to hear the button go up.
        for menu in self._menus.menus.values():
            menu.aboutToShow.connect(lambda: self.controller.end_drag())

    def refresh(self) -> None:
        if self._generator:
            self._generator.refresh()

    def _show_gallery(self) -> None:
        from explorer.views.panels.example_gallery import ExampleGallery

        ExampleGallery(self._window, self.controller, self._appearance.theme).open()

    def _show_generator(self) -> None:
        from explorer.app.data.generator_bar import GeneratorBar

        if self._generator is None:
            self._generator = GeneratorBar(self.controller)
            self._add_bar(self._generator.widget)
            ink_icons(self._generator.widget, self._appearance.theme)
        self._generator.open()

    def _start_blank(self) -> None:
        self.controller.adopt(Opened(Dataset.of(Table.blank())))
        self.controller.choose_tool(next(tool for tool in TOOLS if tool.name == "spray"))

    def _toggle_snap(self) -> None:
        self.controller.snaps = not self.controller.snaps

    def _select_all(self) -> None:
        self.controller.select(tuple(range(len(self.controller.document.data))))

    def _can_delete(self) -> bool:
        controller = self.controller
        return bool(controller.selection) and not (controller.document.dataset.is_matrix or controller.dragging)

    def _delete(self) -> None:
        rows = np.array(self.controller.selection)
        self.controller.edit(Edit("Delete", dataset=self.controller.document.data.without(rows), selection=()))
