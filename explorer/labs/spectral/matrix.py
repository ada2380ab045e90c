"""The graph's weight matrix as a picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.spectral.graph import Graph
from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Boxes, Mark, Raster

_MOST_CELLS = 120


@dataclass(frozen=True, eq=False)
class Matrix:
    """place: (n,) each row's place along a side. cells: the picture. blocks: where each cluster starts, and the end."""

    place: Ints
    cells: Floats
    blocks: Ints

    @classmethod
    def _of(cls, graph: Graph, order: Ints, blocks: Ints) -> Self:
        checkpoint()
        place, side = order.argsort(), min(len(graph), _MOST_CELLS)
        rows, columns = (place * side // len(graph))[graph.edges].T
        counts = np.bincount(rows * side + columns, minlength=side * side).reshape(side, side)
        counts = counts + counts.T
        # A single edge must show, however many share another cell.
        cells = np.where(counts > 0, 0.45 + 0.55 * counts / max(1, counts.max()), 0)
        return cls(place[graph.neighbors.sites.of_row], cells[::-1], blocks)

    @classmethod
    def shuffled(cls, graph: Graph) -> Self:
        return cls._of(graph, np.random.default_rng(0).permutation(len(graph)), np.zeros(1, dtype=np.intp))

    @classmethod
    def ordered(cls, graph: Graph, labels: Ints) -> Self:
        """labels: of the nodes. Within a cluster they keep no order, so that its edges fill its block."""
        order = np.lexsort((np.random.default_rng(0).permutation(len(graph)), labels))
        return cls._of(graph, order, np.append(0, np.bincount(labels).cumsum()))

    def plot(self, title: str) -> Plot:
        count = int(self.place.max()) + 1
        bounds, starts, ends = Bounds(0, 0, count, count), self.blocks[:-1], self.blocks[1:]
        blocks = np.column_stack([starts, count - ends, ends, count - starts]).astype(float)
        marks = [
            Raster(self.cells, bounds, "text", smooth=False),
            Boxes(np.array([bounds], dtype=float), "muted", 0, 1),
            Boxes(blocks, np.arange(len(blocks)), 0.12, 2),
        ]

        def rows_at(position: Floats, window: Window) -> Ints:
            return np.flatnonzero(np.isin(self.place, np.floor([position[0], count - position[1]])))

        def light(rows: Ints) -> list[Mark]:
            tops = count - self.place[rows[:8], None]
            return [Boxes(np.array([0.0, -1, count, 0]) + tops * np.array([0, 1, 0, 1]), "accent", 0.3, 1)]

        axes = Axis("points", ()), Axis("points", ())
        return Plot(
            marks, Bounds.around(bounds.corners(), 0.01), *axes, title, equal=True, rows_at=rows_at, light=light
        )
