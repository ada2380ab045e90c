"""The Help menu: shortcuts, a glossary and About, all offline."""

import tomllib
from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QTextBrowser, QWidget

from explorer import __version__
from explorer.app.actions import Action
from explorer.app.dialogs import framed
from explorer.app.menus.menu_bar import Menus
from explorer.app.part import Part
from explorer.asset_folder import ASSETS
from explorer.io.examples import examples
from explorer.views.appearance import Appearance
from explorer.views.widgets.controls import box

Section = tuple[str, Iterable[tuple[str, str]]]

_MOUSE = (
    ("Click a point", "Ask why it is in its cluster; with Shift, add it to the selection"),
    ("Drag", "Move a point, a center, an ellipse's handle or the tree's cut"),
    ("Wheel or pinch", "Zoom"),
    ("Right or middle drag", "Pan"),
    ("Touch screen", "One finger taps and drags; two pan and zoom"),
)
_ON_A_PLOT = (
    (("Tab", "Shift+Tab"), "Go to its handles, its points, a crosshair, its links or a table"),
    (("Left", "Right", "Up", "Down"), "Choose the nearest mark that way, or move the crosshair (with Shift, finely)"),
    (("Shift+Right", "Shift+Left"), "Choose the next or the previous mark in order"),
    (("Return",), "Click: ask why, answer a question, follow a link or draw"),
    (("Shift+Return",), "Add the point to the selection"),
    (("Ctrl+Return",), "Double-click: add or remove a center"),
    (("Space",), "Pick up, to move with the arrows, and drop"),
    (("+", "-"), "Zoom about the mark"),
    (("Ctrl+Left", "Ctrl+Up"), "Pan, in any of the four directions"),
    (("Esc",), "Put back what was picked up, or give the arrows back to the timeline"),
)


def _spelled(keys: Iterable[str]) -> str:
    return ", ".join(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


class Help(Part):
    """presenting_keys: the projector's keys, each with what it does."""

    def __init__(
        self,
        window: QWidget,
        menus: Menus,
        appearance: Appearance,
        presenting_keys: Sequence[tuple[Sequence[str], str]],
    ) -> None:
        self._window, self._menus, self._appearance = window, menus, appearance
        self._presenting_keys = presenting_keys

    def actions(self) -> list[Action]:
        return [
            Action("shortcuts", "Shortcuts", "Help", self._shortcuts, ("F1",)),
            Action("glossary", "Glossary", "Help", self._glossary),
            Action("about", "About Cluster Explorer", "Help", self._about, group=1),
        ]

    def _shortcuts(self) -> None:
        menus: dict[str, list[tuple[str, str]]] = {}
        for action in self._menus.table:
            if action.keys:
                text = self._menus.actions[action.name].iconText()
                menus.setdefault(action.menu.split("/")[0], []).append((_spelled(action.keys[:1]), text))
        presenting = [(_spelled(keys), text) for keys, text in self._presenting_keys]
        presenting.append(("1 to 6", "Choose an answer"))
        on_a_plot = "On a plot, after Tab or F6", [(_spelled(keys), text) for keys, text in _ON_A_PLOT]
        self._show("Shortcuts", [("Mouse", _MOUSE), *menus.items(), on_a_plot, ("While presenting", presenting)])

    def _glossary(self) -> None:
        topics = tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))
        self._show("Glossary", [(topic, terms.items()) for topic, terms in topics.items()])

    def _about(self) -> None:
        program = [
            ("License", "MIT. It works offline and sends nothing anywhere."),
            ("Built with", "Qt and PySide6 (LGPL 3), pyqtgraph, NumPy, SciPy, and the Inter typeface (OFL)."),
        ]
        credits = [(example.title, example.credit) for example in examples() if example.credit]
        self._show("About Cluster Explorer", [(f"Cluster Explorer {__version__}", program), ("Data", credits)])

    def _show(self, title: str, sections: Iterable[Section]) -> None:
        rows = []
        for heading, entries in sections:
            title_cell = f'<h3 style="color:{self._appearance.theme.accent}">{escape(heading)}</h3>'
            rows.append(f'<tr><td colspan="2">{title_cell}</td></tr>')
            rows += [
                f'<tr><td width="27%"><b>{escape(term)}</b></td><td>{escape(text)}</td></tr>' for term, text in entries
            ]
        browser, buttons = QTextBrowser(), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        browser.setAccessibleName(title)
        browser.setHtml(f'<table cellpadding="5" width="100%">{"".join(rows)}</table>')
        dialog = framed(self._window, title, box(browser, buttons, upright=True))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons.rejected.connect(dialog.close)
        dialog.resize(640, 600)
        dialog.show()
