"""Every partition of a few points, lit if the function gives it on the distances built for it."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.geometry import seated
from explorer.core.axioms.partitions import all_partitions, together
from explorer.core.axioms.richness import distances_for
from explorer.labs.axioms.claims import spelled
from explorer.labs.axioms.objects import Objects
from explorer.model.frame import Gallery, Tile
from explorer.model.geometry import Bounds
from explorer.model.marks import Lines, Markers

MOST_IN_GALLERY = 6


@dataclass(frozen=True, eq=False)
class Reach:
    """partitions: one in each row. reached: which of them the function gave."""

    partitions: Ints
    reached: Bools
    tiles: list[Tile]

    def gallery(self, target: Ints) -> Gallery:
        chosen = (self.partitions == target).all(axis=1)
        tiles = [replace(tile, border="accent") if chosen[index] else tile for index, tile in enumerate(self.tiles)]
        return Gallery(tiles, smallest=24)


def _tile(objects: Objects, plane: Floats, labels: Ints, reached: bool) -> Tile:
    pairs, few = np.argwhere(np.triu(together(labels), 1)), len(labels) < 5
    marks = [
        Lines(plane[pairs], labels[pairs[:, 0]], 2 if few else 1),
        Markers(plane, labels, "cluster", 4 if few else 2.4 if len(labels) < MOST_IN_GALLERY else 1.5),
    ]
    tip = f"{spelled(objects.names, labels)}: {'reached' if reached else 'out of reach'}"
    return Tile(
        marks, Bounds.around(plane, 0.15), key=("target", *labels.tolist()), tip=tip, dimmed=not reached, equal=few
    )


def reach_of(objects: Objects, function: Function) -> Reach:
    partitions = all_partitions(len(objects))
    reached = [np.array_equal(function(distances_for(function, target)).labels, target) for target in partitions]
    # Around a circle no link hides a point, however the points themselves lie.
    plane = seated(objects.layout.plane - objects.layout.plane.mean(axis=0))
    tiles = [_tile(objects, plane, labels, lit) for labels, lit in zip(partitions, reached, strict=True)]
    return Reach(partitions, np.array(reached), tiles)
