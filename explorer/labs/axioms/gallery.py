"""Every partition of a few points, lit if the function gives it on the distances built for it."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.geometry import seated
from explorer.core.axioms.partitions import all_partitions, together
from explorer.core.axioms.richness import distances_for
from explorer.labs.axioms.claims import spelled
from explorer.labs.axioms.objects import Objects
from explorer.model.frame import Gallery, Tile
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Lines, Mark, Markers

MOST_IN_GALLERY = 6
_LEAST_FOR_LINKS = 20


@dataclass(frozen=True, eq=False)
class Reach:
    """partitions: one in each row."""

    partitions: Ints
    tiles: list[Tile]

    def gallery(self, target: Ints) -> Gallery:
        chosen = (self.partitions == target).all(axis=1)
        tiles = [replace(tile, border="accent") if chosen[index] else tile for index, tile in enumerate(self.tiles)]
        return Gallery(tiles, smallest=24)


def _tile(objects: Objects, plane: Floats, labels: Ints, reached: bool) -> Tile:
    def build(window: Window) -> list[Mark]:
        if window.height < _LEAST_FOR_LINKS:
            # One stripe for each point still shows the partition where dots and links would be a blur.
            edges = np.linspace(window.bounds.left, window.bounds.right, len(labels) + 1)
            return [Boxes(np.array([[left, -1, right, 1] for left, right in pairwise(edges)]), labels)]
        pairs, radius = np.argwhere(np.triu(together(labels), 1)), min(5, window.height / 12)
        return [Lines(plane[pairs], labels[pairs[:, 0]], radius / 2), Markers(plane, labels, "cluster", radius)]

    tip = f"{spelled(objects.names, labels)}: {'reached' if reached else 'out of reach'}"
    key = ("target", *labels.tolist())
    return Tile([Adaptive(build)], Bounds(-1.3, -1.3, 1.3, 1.3), key=key, tip=tip, dimmed=not reached)


def reach_of(objects: Objects, function: Function) -> Reach:
    partitions = all_partitions(len(objects))
    reached = [np.array_equal(function(distances_for(function, target)).labels, target) for target in partitions]
    # Around a circle no link hides a point, however the points themselves lie.
    plane = seated(objects.layout.plane - objects.layout.plane.mean(axis=0))
    tiles = [_tile(objects, plane, labels, lit) for labels, lit in zip(partitions, reached, strict=True)]
    return Reach(partitions, tiles)
