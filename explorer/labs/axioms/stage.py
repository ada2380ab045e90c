"""Before and after, side by side: the points above, and the distances ordered by cluster below."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Bools, Ints
from explorer.core.axioms.geometry import Embedding
from explorer.core.axioms.partitions import recolored
from explorer.labs.axioms.claims import spelled
from explorer.labs.axioms.objects import Objects, Subject
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.labs.shared.plots import data_notices, data_plot
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Figure, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Key, Mark, Points
from explorer.model.prose import Block, Cell, Sheet, Text
from explorer.model.words import counted, listed

_MOST_IN_ROW_ORDER = 26


@dataclass(frozen=True, eq=False)
class Side:
    """colors, ringed: for each object. under, over: marks to draw below and above the points.

    key: the lab hears drags of the points. editable: the drawing tools work here.
    """

    title: str
    layout: Embedding
    colors: Ints
    ringed: Bools | None = None
    under: Sequence[Mark] = ()
    over: Sequence[Mark] = ()
    key: Key | None = None
    editable: bool = False


def before_side(subject: Subject) -> Side:
    labels = subject.before.labels
    return Side(f"Before: {spelled(subject.objects.names, labels)}", subject.objects.layout, labels, editable=True)


def after_side(objects: Objects, layout: Embedding, labels: Ints, like: Ints) -> Side:
    """Clusters keep the colors of `like`, and the points that changed cluster are ringed."""
    colors = recolored(labels, like)
    return Side(f"After: {spelled(objects.names, labels)}", layout, colors, colors != like)


def what_changed(objects: Objects, before: Ints, after: Ints) -> str:
    old, new = spelled(objects.names, before), spelled(objects.names, after)
    if old.startswith("{"):
        return f"{old} became {new}"
    moved = np.flatnonzero(recolored(after, before) != before)
    names = listed([objects.names[index] for index in moved])
    who = names if len(moved) <= 3 and len(names) < 30 else counted(len(moved), "point")
    return f"{who} changed cluster" if old == new else f"{old} became {new}"


def points_plot(data: Dataset, objects: Objects, side: Side, bounds: Bounds, view: Hashable) -> Plot:
    """view: what, besides the data, decides the bounds. The plot holds still for as long as it stays the same."""
    colors, ringed = side.colors[objects.of_row], None if side.ringed is None else side.ringed[objects.of_row]
    points = Points(
        side.layout.plane[objects.of_row],
        colors.__getitem__,
        None if ringed is None else ringed.__getitem__,
        lambda row: objects.names[objects.of_row[row]],
        key=side.key,
    )
    if side.layout.exact:
        sizes = zip(*np.unique(colors, return_counts=True), strict=True)
        legend = [LegendEntry(counted(int(size), "point"), int(cluster)) for cluster, size in sizes]
    else:
        legend = [LegendEntry("A sketch: see the matrix", "warn", "dashed")]
    axis = NO_AXIS if data.is_matrix else Axis()
    return replace(
        data_plot(data, [*side.under, points, *side.over], legend),
        bounds=bounds,
        title=side.title,
        x=axis,
        y=axis,
        notices=(),
        view=("axioms", data.space, data.axes, view),
        zooms="xy",
        equal=not data.projection.stretched,
        editable=bool(data.columns) and side.editable,
    )


def matrices(objects: Objects, left: Side, right: Side, *, one_scale: bool = True) -> list[MatrixPicture]:
    """Both are in the order of the left side's clusters, so that a cell is the same pair in each."""
    # Among many points, keeping neighbors together shows the structure inside a cluster.
    order = np.lexsort((objects.layout.plane[:, 0] * (len(objects) > _MOST_IN_ROW_ORDER), left.colors))
    top = max(float(side.layout.distances.max()) for side in (left, right)) if one_scale else None
    return [
        MatrixPicture(side.layout.distances, objects.names, objects.rows, side.colors, order, top=top)
        for side in (left, right)
    ]


def remarks(data: Dataset, objects: Objects) -> list[Block]:
    """They go above both plots, which would otherwise differ in size and so in scale."""
    blocks: list[Block] = [
        Sheet([[Cell(notice.text, "warn"), Cell(notice.link, "accent", bold=True, key=notice.key)]], "lr")
        if notice.link
        else Text(notice.text, "warn", "small")
        for notice in data_notices(data)
    ]
    if len(objects) < len(data):
        count = f"{len(data)} points make {len(objects)} objects"
        blocks.append(Text(f"Points that coincide count as one: {count}.", "warn", "small"))
    return blocks


def under(above: Sequence[Block], figure: Figure) -> Figure:
    return Split("column", [Page(above), figure], (0, 1)) if above else figure


def stage(above: Sequence[Block], plots: Sequence[Plot], below: Figure, *, below_leads: bool) -> Figure:
    return under(above, Split("column", [Split("row", plots), below], (6, 7) if below_leads else (5, 3)))


def in_a_row(pictures: Sequence[MatrixPicture]) -> Split:
    return Split("row", [picture.plot() for picture in pictures])
