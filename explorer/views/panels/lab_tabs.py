"""A tab for each lab. The further algorithms share one, and a row over the stage chooses among them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction

from explorer.controller.controller import Controller
from explorer.labs.base.titles import FURTHER_ALGORITHMS, LAB_TITLES, TABS
from explorer.model.words import listed
from explorer.views.widgets.controls import Spacer, box, button, check_only


class LabTabs:
    """further: the row that chooses among the algorithms that share a tab."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._last_further = FURTHER_ALGORITHMS[0]
        self._tabs = {name: button(title, partial(self.choose, name), look="tab") for name, title in TABS.items()}
        self._modes = {
            name: button(LAB_TITLES[name], partial(controller.choose_lab, name), look="mode")
            for name in FURTHER_ALGORITHMS
        }
        self.widget = box(*self._tabs.values(), gap=0)
        self.further = box(*self._modes.values(), Spacer(), look="modes", margins=(8, 0), gap=2)

    def choose(self, tab: str) -> None:
        self._controller.choose_lab(self._last_further if tab in FURTHER_ALGORITHMS else tab)

    def is_current(self, tab: str) -> bool:
        lab = self._controller.document.lab
        return lab in FURTHER_ALGORITHMS if tab in FURTHER_ALGORITHMS else lab == tab

    def take_tips(self, actions: Mapping[str, QAction]) -> None:
        for name, tab in self._tabs.items():
            tab.setToolTip(actions[name].toolTip())
        shared = self._tabs[FURTHER_ALGORITHMS[0]]
        shared.setToolTip(f"{shared.toolTip()}<br>{listed([LAB_TITLES[name] for name in FURTHER_ALGORITHMS])}")

    def refresh(self) -> None:
        lab = self._controller.document.lab
        if lab in FURTHER_ALGORITHMS:
            self._last_further = lab
        for name, tab in self._tabs.items():
            tab.setChecked(self.is_current(name))
        check_only(self._modes, lab)
        self.further.setVisible(lab in FURTHER_ALGORITHMS)
