"""Actions are data: menus, toolbars and the list of shortcuts all come from these tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

MENUS = ("File", "Edit", "Data", "Run", "View", "Lessons", "Help")


@dataclass(frozen=True)
class Action:
    """menu: its title, or "Menu/Submenu". group: orders a menu; a line separates one group from the next.

    keys: shortcuts in Qt's portable spelling, in which Ctrl is ⌘ on macOS.
    """

    name: str
    text: str | Callable[[], str]
    menu: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | Callable[[], str] = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    group: int = 0


class Listed(NamedTuple):
    """An item of a submenu that is filled anew whenever its menu opens."""

    text: str
    run: Callable[[], object]
    checked: bool | None = None
