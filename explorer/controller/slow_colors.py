"""In many columns, finding the points' colors would stall the window as it paints, so a worker finds them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Ints
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.frame import Figure, plots_in, with_plots_changed
from explorer.model.marks import Mark, Points

_FEW_COLUMNS, _FEW_VALUES = 24, 600_000

Lookup = Callable[[Ints], NDArray[Any]]


def is_slow_to_color(data: Dataset) -> bool:
    return not data.is_matrix and len(data.coordinates) > _FEW_COLUMNS and data.points.size > _FEW_VALUES


def _stored(lookup: Lookup | None, count: int) -> Lookup | None:
    if lookup is None:
        return None
    values = lookup(np.arange(count))
    return (values.astype(np.float32) if values.dtype.kind == "f" else values).__getitem__


@dataclass(frozen=True)
class _Colors:
    paint: Lookup | None = None
    ringed: Lookup | None = None

    @classmethod
    def stored(cls, points: Points) -> Self:
        return cls(_stored(points.paint, len(points.xy)), _stored(points.ringed, len(points.xy)))


def _all_points(figure: Figure | None) -> list[Points]:
    return [mark for plot in plots_in(figure) for mark in plot.marks if isinstance(mark, Points) and mark.linked]


def with_colors_from_worker(stage: Figure, scene: Scene[Any, Any], before: Figure | None) -> Figure:
    """Until they arrive, the points keep the colors that they had in the figure `before`, if there is one."""
    points = _all_points(stage)
    key = "colors", scene.record, scene.step, scene.settings
    colors = scene.later(key, lambda: list(map(_Colors.stored, points)))
    if colors is None:
        colors = [_Colors(old.paint, old.ringed) for old in _all_points(before)]
    if len(colors) != len(points):
        colors = [_Colors()] * len(points)
    pairs = zip(points, colors, strict=True)
    changed: dict[Mark, Points] = {mark: replace(mark, paint=new.paint, ringed=new.ringed) for mark, new in pairs}
    return with_plots_changed(stage, lambda plot: replace(plot, marks=[changed.get(mark, mark) for mark in plot.marks]))
