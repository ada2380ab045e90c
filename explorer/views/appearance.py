"""The theme that a window has chosen."""

from collections.abc import Callable

from explorer.views.theme import THEMES, Theme


class Appearance:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.theme_name = "light"

    @property
    def theme(self) -> Theme:
        return THEMES[self.theme_name]

    def choose(self, theme_name: str) -> None:
        self.theme_name = theme_name
        self._on_change()
