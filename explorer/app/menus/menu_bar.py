"""Qt actions and menus, built from the action tables and kept in step with the controller."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from explorer.app.actions import MENUS, Action, Listed
from explorer.app.menus.key_positions import KeysByPosition
from explorer.controller.controller import Controller
from explorer.views.theme import Theme
from explorer.views.widgets.controls import literal
from explorer.views.widgets.icons import icon

# macOS moves the first two to the application's menu, and lets the others work in its file dialogs if their texts are
# "Paste" and "Select All". Left alone, it would guess a role for every action.
_ROLES = {
    "quit": QAction.MenuRole.QuitRole,
    "about": QAction.MenuRole.AboutRole,
    "paste": QAction.MenuRole.TextHeuristicRole,
    "select all": QAction.MenuRole.TextHeuristicRole,
}


class Menus:
    """Empty until `build`, so that the parts that supply its actions can be given it first."""

    def __init__(self, window: QMainWindow, controller: Controller) -> None:
        self.table: list[Action] = []
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._window, self._controller = window, controller
        self._shown: dict[str, tuple[str, str, bool, bool]] = {}
        self._theme: Theme | None = None

    def build(self, table: Sequence[Action]) -> None:
        self.table = sorted(table, key=lambda action: (MENUS.index(action.menu.split("/")[0]), action.group))
        window = self._window
        groups: dict[str, int] = {}
        for entry in self.table:
            top = entry.menu.split("/")[0]
            if groups.setdefault(top, entry.group) != entry.group:
                groups[top] = entry.group
                self.menus[top].addSeparator()
            action = self.actions[entry.name] = QAction(window)
            action.setShortcuts([QKeySequence(key) for key in entry.keys])
            action.setCheckable(entry.checked is not None)
            action.setMenuRole(_ROLES.get(entry.name, QAction.MenuRole.NoRole))
            action.setIconVisibleInMenu(False)
            action.triggered.connect(partial(self._trigger, entry))
            self._menu(entry.menu).addAction(action)
            # Also on the window, so that shortcuts work while the menu bar is hidden.
            window.addAction(action)
        KeysByPosition(window)

    def add_list(self, path: str, group: int, items: Callable[[], Iterable[Listed]]) -> None:
        """A submenu at the end of a group of the table's, for items that come and go."""
        top, title = path.split("/")
        parent = self.menus[top]
        last = [self.actions[entry.name] for entry in self.table if (entry.menu, entry.group) == (top, group)][-1]
        following = parent.actions()[parent.actions().index(last) :]
        menu = QMenu(title, parent)
        parent.insertMenu(next(action for action in following if action.isSeparator()), menu)

        def fill() -> None:
            menu.clear()
            for item in items():
                action = menu.addAction(literal(item.text), item.run)
                action.setCheckable(item.checked is not None)
                action.setChecked(bool(item.checked))
            menu.setEnabled(not menu.isEmpty())

        parent.aboutToShow.connect(fill)

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            self.menus[path] = (
                self._menu(parent).addMenu(title) if parent else self._window.menuBar().addMenu(f"&{title}")
            )
        return self.menus[path]

    def _trigger(self, entry: Action, _checked: bool = False) -> None:
        # Qt has just toggled its check mark, which only the table may decide.
        self._shown.pop(entry.name, None)
        with self._controller.one_announcement():
            entry.run()

    def refresh(self, theme: Theme) -> None:
        for entry in self.table:
            text, picture = entry.text, entry.icon
            state = (
                text if isinstance(text, str) else text(),
                picture if isinstance(picture, str) else picture(),
                entry.checked is not None and entry.checked(),
                entry.enabled is None or entry.enabled(),
            )
            before = self._shown.get(entry.name) if theme is self._theme else None
            if before != state:
                self._shown[entry.name], action = state, self.actions[entry.name]
                action.setEnabled(state[3])
                if before is None or before[:3] != state[:3]:
                    self._show(action, theme, *state[:3])
        self._theme = theme

    def _show(self, action: QAction, theme: Theme, text: str, picture: str, checked: bool) -> None:
        action.setChecked(checked)
        action.setText(literal(text))
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"<nobr>{escape(f'{text} ({keys})' if keys else text)}</nobr>")
        if picture:
            action.setIcon(icon(picture, theme.accent if checked else theme.text))
