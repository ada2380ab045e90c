"""The drawing tools. Each press makes one Stroke, which turns the hand's path into an Edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.geometry import Window, ellipse
from explorer.model.marks import Mark, Path


@dataclass(frozen=True, eq=False)
class Press:
    """Where a stroke began. row: the point under the pointer, if any."""

    data: Dataset
    at: Floats
    window: Window
    row: int | None
    selection: tuple[int, ...]
    rng: np.random.Generator


class Stroke:
    """Every Edit starts from the dataset as it was at the press, so a whole stroke is one undo."""

    radius: ClassVar[float] = 0.0

    def __init__(self, press: Press) -> None:
        self.press = press
        self.data = press.data
        self.last = press.at

    def reach(self, at: Floats) -> Edit | None:
        """The pointer is pressed at, or has moved to, `at`."""
        raise NotImplementedError

    def finish(self) -> Edit | None:
        return None

    def guide(self) -> Sequence[Mark]:
        """What to draw over the plot while the stroke lasts."""
        return ()

    @classmethod
    def cursor(cls, at: Floats, window: Window) -> Sequence[Mark]:
        return [Path(ellipse(at, np.diag(cls.radius * window.pixel)), "muted", 1, dashed=True)] if cls.radius else []

    def stations(self, at: Floats, spacing: float) -> Floats:
        """Places about `spacing` pixels apart since the last position, so that a fast hand leaves no gaps."""
        count = int(np.linalg.norm((at - self.last) / self.press.window.pixel) / spacing) + 1
        places, self.last = np.linspace(self.last, at, count + 1)[1:], at
        return places


class MovePoint(Stroke):
    def reach(self, at: Floats) -> Edit | None:
        if self.press.row is None:
            return None
        rows = np.array([self.press.row])
        return Edit("Move Point", dataset=self.data.with_moved(rows, self.data.plane[rows] + at - self.press.at))


class AddPoint(Stroke):
    def reach(self, at: Floats) -> Edit:
        return Edit("Add Point", dataset=self.data.with_points(at[None]))


class Spray(Stroke):
    radius = 30.0

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._drops = np.zeros((0, 2))

    def reach(self, at: Floats) -> Edit | None:
        if not len(self._drops):
            places = np.tile(at, (8, 1))
        elif np.linalg.norm((at - self.last) / self.press.window.pixel) >= 3:
            places = self.stations(at, 4)
        else:
            return None
        scatter = self.press.rng.normal(0, self.radius / 2.2, places.shape) * self.press.window.pixel
        self._drops = np.concatenate([self._drops, places + scatter])
        return Edit("Spray", dataset=self.data.with_points(self._drops))


class Erase(Stroke):
    radius = 20.0

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._erased = np.zeros(len(self.data), dtype=bool)

    def reach(self, at: Floats) -> Edit | None:
        before = self._erased.sum()
        for place in self.stations(at, self.radius / 2):
            self._erased |= (((self.data.plane - place) / self.press.window.pixel) ** 2).sum(axis=1) <= self.radius**2
        if self._erased.sum() == before:
            return None
        return Edit("Erase", dataset=self.data.without(np.flatnonzero(self._erased)))


@dataclass(frozen=True)
class Tool:
    """name: also that of its icon."""

    name: str
    title: str
    shortcut: str
    stroke: type[Stroke]


# The first tool also selects points, works a lab's handles, and pans.
TOOLS = (
    Tool("move", "Select and Move", "V", MovePoint),
    Tool("point", "Add a Point", "P", AddPoint),
    Tool("spray", "Spray Points", "S", Spray),
    Tool("erase", "Erase", "E", Erase),
)
