"""The drawing tools, in the order of the toolbar."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.controller.tools.adding import AddPoint, Blob, Curve, Line, Ring, Spray
from explorer.controller.tools.brushes import Erase, Jitter
from explorer.controller.tools.selecting import Lasso, Move
from explorer.controller.tools.stroke import Press, Stroke
from explorer.model.marks import Labels, Mark

__all__ = ["TOOLS", "Press", "Stroke", "Tool"]


@dataclass(frozen=True)
class Tool:
    """name: also that of its icon. hint: how to work it, shown on the plot."""

    name: str
    title: str
    shortcut: str
    stroke: type[Stroke]
    hint: str = ""

    def guides(self, press: Press) -> Sequence[Mark]:
        """What to draw over the plot between strokes."""
        bounds = press.window.bounds
        top = np.array([[(bounds.left + bounds.right) / 2, bounds.top]])
        return [Labels(top, [self.hint], "muted", "below", 4, backed=True), *self.stroke.handles(press)]


# The first tool also selects points, works a lab's handles, and pans.
TOOLS = (
    Tool("move", "Select and Move", "V", Move),
    Tool(
        "lasso", "Lasso", "A", Lasso, "Circle points to select them. Then drag the box, turn its knob, or press Delete."
    ),
    Tool("point", "Add a Point", "P", AddPoint, "Click to add a point."),
    Tool("spray", "Spray Points", "S", Spray, "Drag to spray points."),
    Tool("line", "Draw a Line", "N", Line, "Drag from end to end. Shift: no scatter."),
    Tool("curve", "Draw a Curve", "C", Curve, "Drag along the curve. Shift: no scatter."),
    Tool(
        "blob", "Draw a Gaussian Blob", "G", Blob, "Drag from the center along the long axis. Shift or a click: round."
    ),
    Tool("ring", "Draw a Ring", "O", Ring, "Drag from the center to the rim. Shift: no scatter."),
    Tool("jitter", "Jitter", "J", Jitter, "Rub points to shake them."),
    Tool("erase", "Erase", "E", Erase, "Rub points out."),
)
