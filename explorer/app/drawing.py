"""Points that come from the app itself: examples and a blank sheet."""

from functools import partial

import numpy as np

from explorer.app.actions import Action
from explorer.app.part import Part
from explorer.controller.tools import TOOLS
from explorer.io.examples import examples
from explorer.io.sources import Opened
from explorer.model.dataset import Dataset
from explorer.model.table import Table


class Drawing(Part):
    def actions(self) -> list[Action]:
        return [
            Action("blank", "Blank Sheet", "Data", self._start_blank, ("Ctrl+N",)),
            *(
                Action(
                    f"example:{e.name}", e.title, "Data/Examples", partial(self.controller.open, f"example:{e.name}")
                )
                for e in examples()
            ),
        ]

    def _start_blank(self) -> None:
        self.controller.adopt(Opened(Dataset.of(Table.of_points(np.zeros((0, 2))))))
        self.controller.choose_tool(next(tool for tool in TOOLS if tool.name == "spray"))
