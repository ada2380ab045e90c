"""k-means as restarts see it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from explorer.core.arrays import Floats
from explorer.core.kmeans.steps import HalfStep, Stop, assigner_for, lloyd
from explorer.core.nearest import Assigner
from explorer.core.restarts import Solver
from explorer.core.starts import Start


@dataclass(frozen=True, eq=False)
class KMeansSolver(Solver[HalfStep]):
    """rows: the points in the table's order, which the assigner may not keep."""

    rows: Floats
    assigner: Assigner
    stop: Stop = "labels"
    max_iter: int = 300

    @classmethod
    def of(cls, points: Floats, stop: Stop = "labels", max_iter: int = 300) -> Self:
        return cls(points, assigner_for(points), stop, max_iter)

    @property
    def points(self) -> Floats:
        return self.rows

    def steps(self, start: Start) -> Iterator[HalfStep]:
        return lloyd(self.assigner, start.centers, self.stop, self.max_iter)

    def on(self, points: Floats) -> Self:
        return replace(self, rows=points, assigner=assigner_for(points))
