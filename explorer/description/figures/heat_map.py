"""A dendrogram over the values of its leaves: a strip for each clustered column, in the tree's order of rows."""

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced, seeded_rows
from explorer.core.linkage.tree import MergeTree
from explorer.core.progress import in_parts
from explorer.description.figures.subject import Subject
from explorer.model.frame import NO_AXIS, Axis, LegendEntry, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Boxes, Lines, Mark, Raster
from explorer.model.words import shortened

_MOST_BANDS = 600
_MOST_LINKS = 400
_MOST_STRIPS = 200
_MOST_NAMED_LEAVES = 60
# Standard deviations from the mean at which the color is full.
_FULL_COLOR = 2.5
# The heat map lies from −1 to 0, under a band of the clusters' colors and the tree.
_BAND, _FOOT, _TOP = (0.015, 0.055), 0.07, 0.6


def _links(tree: MergeTree, inks: Ints, clusters: Ints) -> Lines:
    """The last merges. inks, clusters: at each place."""
    merges = np.arange(max(0, len(tree) - 1 - _MOST_LINKS), len(tree) - 1)
    nodes, parts = len(tree) + merges, tree.parts[merges]
    heights = _FOOT + (_TOP - _FOOT) * tree.height / (tree.height.max() or 1)
    # A branch whose own merges are left out goes down to the leaves.
    feet = np.where(parts < len(tree) + merges[:1], _FOOT, heights[parts])
    x = tree.x[parts].repeat(2, axis=1)
    y = np.column_stack([feet[:, 0], heights[nodes], heights[nodes], feet[:, 1]])
    corners = np.stack([x, y], axis=-1)
    first, last = tree.start[nodes], tree.start[nodes] + tree.size[nodes] - 1
    colors = np.where(clusters[first] == clusters[last], inks[first], -1)
    return Lines(np.stack([corners[:, :-1], corners[:, 1:]], axis=2).reshape(-1, 2, 2), colors.repeat(3), 1.2)


def _standard_scores(values: Floats, edges: Ints) -> Floats:
    """The mean of each band, in standard deviations from the mean of all."""
    scores: Floats = np.add.reduceat(values - values.mean(), edges[:-1]) / np.diff(edges)
    return scores / values.std() if np.ptp(values) else np.zeros_like(scores)


def heat_map(subject: Subject) -> Plot | None:
    """None for a lab that has no tree. A distance matrix is shown itself, with both its sides in the tree's order."""
    clustering = subject.clustering
    tree, data = clustering.tree, clustering.data
    if tree is None or len(tree) < 2:
        return None
    count, order = len(tree), tree.order
    edges = evenly_spaced(count + 1, _MOST_BANDS + 1)
    if data.matrix:
        strips = order[seeded_rows(count, _MOST_STRIPS)]
        titles = [data.name_of(row) for row in strips.tolist()]
        distances = np.add.reduceat(data.matrix.values[np.ix_(strips, order)], edges[:-1], axis=1) / np.diff(edges)
        scores = _FULL_COLOR * (1 - distances / (distances.max() or 1))
        legend = [LegendEntry("the nearer, the stronger", "bad", "box")]
    else:
        strips = seeded_rows(len(data.coordinates), _MOST_STRIPS)
        titles = [data.coordinates[axis] for axis in strips]
        scores = np.array([_standard_scores(data.points[order, axis], edges) for axis in in_parts(strips.tolist())])
        legend = [LegendEntry("above the column's mean", "bad", "box"), LegendEntry("below", "accent", "box")]
    ink_of_group = np.full(clustering.group_count, -1)
    ink_of_group[: len(subject.groups)] = [group.ink for group in subject.groups]
    inks = ink_of_group[clustering.group_of[order]]
    left, right = -0.5, count - 0.5
    area, strengths = Bounds(left, -1, right, 0), scores[::-1] / _FULL_COLOR
    marks: list[Mark] = [
        Raster(strengths.clip(0, 1), area, "bad", smooth=False),
        Raster((-strengths).clip(0, 1), area, "accent", smooth=False),
        Raster(inks[None, (edges[:-1] + edges[1:]) // 2], Bounds(left, _BAND[0], right, _BAND[1]), smooth=False),
        _links(tree, inks, clustering.labels[order]),
    ]

    def rows_at(xy: Floats, window: Window) -> Ints:
        place = int(np.clip(round(xy[0]), 0, count - 1))
        cluster = clustering.labels[order[place]]
        return order[place : place + 1] if xy[1] < 0 else np.flatnonzero(clustering.labels == cluster)

    def light(rows: Ints) -> list[Mark]:
        places = np.sort(tree.start[rows[rows < count]])
        runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(places) > 0 else []
        boxes = [[run[0] - 0.5, -1, run[-1] + 0.5, _BAND[1]] for run in runs[:: len(runs) // 100 + 1]]
        return [Boxes(np.reshape(boxes, (-1, 4)), "text", fill=0, width=1)]

    leaves = [
        (place, shortened(data.name_of(row), 10)) for place, row in enumerate(order[:_MOST_NAMED_LEAVES].tolist())
    ]
    remarks = ["rows in the order of the dendrogram"]
    if count > _MOST_BANDS:
        remarks.append(f"averaged in {_MOST_BANDS} bands")
    if len(strips) < (count if data.matrix else len(data.coordinates)):
        remarks.append(f"{_MOST_STRIPS} of the columns")
    x = Axis(", ".join(remarks), leaves if count <= _MOST_NAMED_LEAVES else NO_AXIS.ticks)
    y = Axis(ticks=[(-(index + 0.5) / len(titles), shortened(title, 24)) for index, title in enumerate(titles)])
    bounds, least = Bounds(left, -1, right, 1.03 * _TOP), min(400, max(150, 22 * len(titles)))
    return Plot(marks, bounds, x, y, legend=legend, rows_at=rows_at, light=light, least=least)
