"""How faithfully the plot of a distance matrix shows its distances."""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats, blocks
from explorer.core.distances import between
from explorer.core.progress import checkpoint
from explorer.labs.base.scene import Scene
from explorer.model.frame import Notice
from explorer.model.words import number, percent, shortened


def layout_errors(distances: Floats, plane: Floats) -> tuple[float, int, int, float]:
    """How far a picture is from the distances: the relative root-mean-square error, the worst pair and its length."""
    unit = distances.max() or 1.0
    scaled, worst = plane / unit, (0.0, 0, 0)
    squared_errors = squared_distances = 0.0
    for rows in blocks(len(plane), 16):
        checkpoint()
        true = distances[rows] / unit
        errors = np.abs(between(scaled[rows], scaled) - true)
        squared_errors += np.vdot(errors, errors)
        squared_distances += np.vdot(true, true)
        row, column = divmod(int(errors.argmax()), len(plane))
        if errors[row, column] > worst[0]:
            worst = errors[row, column], rows.start + row, column
    _, first, second = worst
    stress = float(np.sqrt(squared_errors / (squared_distances or 1)))
    return stress, first, second, float(np.hypot(*(plane[first] - plane[second])))


def mds_notices(scene: Scene[Any, Any]) -> list[Notice]:
    data = scene.data
    if not (matrix := data.matrix):
        return []
    if matrix.layout[1]:
        return [Notice("This MDS map (multidimensional scaling) shows every distance exactly.")]
    errors = scene.later("layout errors", lambda: layout_errors(matrix.values, data.plane))
    if errors is None:
        return []
    stress, first, second, drawn = errors
    pair = " to ".join(shortened(data.name_of(row), 18) for row in (first, second))
    worst = f"{pair} is {number(matrix.values[first, second])} but drawn as {number(drawn)}"
    return [Notice(f"MDS map, off by {percent(stress, 2)}. At worst, {worst}.")]
