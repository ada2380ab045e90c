"""A self-contained share of the main window, such as its files or its data panel."""

from typing import TYPE_CHECKING

from explorer.app.menus.actions import Action

if TYPE_CHECKING:
    from explorer.app.window import MainWindow


class Part:
    """Made once the controller, the canvases and the splitter exist, and before the menus do."""

    def __init__(self, window: "MainWindow") -> None:
        self.window = window
        self.controller = window.controller

    def actions(self) -> list[Action]:
        return []

    def start(self) -> None:
        """The window is complete."""

    def refresh(self) -> None:
        """Something changed. This is called for every step and mouse move of a drag, so it must be quick."""

    def may_close(self) -> bool:
        return True

    def close(self) -> None:
        """The window is closing for good."""
