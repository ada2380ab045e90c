"""A self-contained share of the main window, such as its files or its data panel."""

from explorer.app.actions import Action


class Part:
    """What the window asks of each part. A part is given whatever else it needs by its constructor."""

    def actions(self) -> list[Action]:
        return []

    def start(self) -> None:
        """The window and its menus are complete."""

    def refresh(self) -> None:
        """Something changed. This is called for every step and mouse move of a drag, so it must be quick."""

    def may_close(self) -> bool:
        return True

    def close(self) -> None:
        """The window is closing for good."""
