"""Before and after, side by side: the points and, on request, their distances ordered by cluster."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.geometry import Embedding, spread_out
from explorer.core.axioms.least_error import RESTARTS
from explorer.core.axioms.partitions import recolored
from explorer.labs.axioms import overlays
from explorer.labs.axioms.claims import called, spelled
from explorer.labs.axioms.objects import Objects, Subject
from explorer.labs.axioms.settings import Settings
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.labs.shared.plots import data_notes, data_notices, data_plot
from explorer.model.dataset import Dataset
from explorer.model.frame import NO_AXIS, Axis, Button, Figure, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Key, Mark, Points, Role
from explorer.model.prose import Block, Text, note
from explorer.model.words import counted, listed

_MOST_IN_ROW_ORDER = 26
_MOST_ALWAYS_NAMED = 8
_LEAST_HEIGHT_FOR_VERDICT = 260


@dataclass(frozen=True, eq=False)
class Side:
    """colors, ringed: for each object. under, over: marks to draw below and above the points.

    key: the lab hears drags of the points. editable: the drawing tools work here.
    named: False where no text speaks of single points, so that many letters would only crowd the picture.
    """

    title: str
    layout: Embedding
    colors: Ints
    ringed: Bools | None = None
    under: Sequence[Mark] = ()
    over: Sequence[Mark] = ()
    key: Key | None = None
    editable: bool = False
    named: bool = True
    verdict: tuple[str, Role] | None = None


class View(NamedTuple):
    """The plots hold still for as long as the key stays the same, so it must not depend on the points."""

    key: Hashable
    bounds: Bounds
    grows: bool = False


def _with_bands(bounds: Bounds, stretched: bool) -> Bounds:
    """With room above for the verdict, and below for the ruler."""
    band = 0.1 * (bounds.height if stretched else max(bounds.height, bounds.width / 2))
    return bounds._replace(bottom=bounds.bottom - 1.2 * band, top=bounds.top + 0.8 * band)


def views(data: Dataset, settings: Settings, changed: Floats | None = None) -> tuple[View, View]:
    """For the plots before and after, at one scale until new points outgrow the second.

    changed: where the points go.
    """
    plane, key = data.plane, (settings.axiom, settings.demonstrates)
    if settings.axiom == "scale":
        # Up to a factor of 2 the view stays put, so that it is the points that are seen to move.
        room = max(2.0, settings.factor)
        after = _with_bands(
            Bounds.around(spread_out(Bounds.around(plane).corners(), room), 0), data.projection.stretched
        )
        # The plot before is half as wide.
        before = after._replace(left=after.left + after.width / 4, right=after.right - after.width / 4)
        return View((key, room, "before"), before), View((key, room, "after"), after, grows=True)
    bounds = Bounds.around(plane if changed is None else np.vstack([plane, changed]), 0.1)
    choices = settings.k, settings.shrink, settings.stretch, settings.cluster
    view = View(
        (key, choices if settings.axiom == "consistency" else None), _with_bands(bounds, data.projection.stretched)
    )
    if settings.axiom == "consistency" and settings.demonstrates:
        return view, View((view.key, "after"), view.bounds, grows=True)
    return view, view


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


def sheet(data: Dataset, marks: Sequence[Mark], title: str, view: View) -> Plot:
    """Without a legend or notices, which come and go and would move it."""
    stretched = data.projection.stretched
    axis = Axis() if stretched else NO_AXIS
    return replace(
        data_plot(data, marks),
        bounds=view.bounds,
        title=title,
        x=axis,
        y=axis,
        legend=None,
        notices=(),
        footnotes=(),
        view=("axioms", data.space, data.axes, view.key),
        grows=view.grows,
        zooms="xy",
        equal=not stretched,
        border="faint",
    )


def points_plot(data: Dataset, objects: Objects, side: Side, view: View) -> Plot:
    plane = side.layout.plane
    colors, ringed = side.colors[objects.of_row], None if side.ringed is None else side.ringed[objects.of_row]
    has_clusters = side.colors.min() >= 0
    is_lettered = max(map(len, objects.names)) == 1
    named = side.named or (has_clusters and (len(objects) <= _MOST_ALWAYS_NAMED or not is_lettered))
    points = Points(
        plane[objects.of_row],
        colors.__getitem__,
        None if ringed is None else ringed.__getitem__,
        (lambda row: objects.names[objects.of_row[row]]) if named else None,
        key=side.key,
    )
    headlines = [] if side.layout.exact else [overlays.headline("A sketch: not to scale", "warn")]
    if side.verdict:
        headlines.append(overlays.headline(*side.verdict, len(headlines), _LEAST_HEIGHT_FOR_VERDICT))
    marks = [
        *(overlays.halos(plane, side.colors) if has_clusters else ()),
        *side.under,
        points,
        *headlines,
        *side.over,
        *(() if side.editable else [overlays.out_of_view(plane)]),
    ]
    plot = sheet(data, marks, side.title, view)
    return replace(plot, editable=plot.editable and side.editable, border=side.verdict[1] if side.verdict else "faint")


def matrices(objects: Objects, left: Side, right: Side, *, one_scale: bool = True) -> list[MatrixPicture]:
    """Both are in the order of the left side's clusters, so that a cell is the same pair in each."""
    # Among many points, keeping neighbors together shows the structure inside a cluster.
    within = objects.layout.plane[:, 0] if len(objects) > _MOST_IN_ROW_ORDER else objects.rows
    order = np.lexsort((within, left.colors))
    top = max(float(side.layout.distances.max()) for side in (left, right)) if one_scale else None
    return [
        MatrixPicture(side.layout.distances, objects.names, objects.rows, side.colors, order, top=top)
        for side in (left, right)
    ]


def remarks(data: Dataset, objects: Objects) -> list[Block]:
    """They go beside the stage, where their coming and going moves no plot."""
    blocks: list[Block] = [*data_notes(data)]
    if len(objects) < len(data):
        count = f"{len(data)} points make {len(objects)} objects"
        blocks.append(note(f"Points that coincide count as one: {count}.", "warn"))
    return blocks


def side_page(data: Dataset, subject: Subject, words: Sequence[Block]) -> Page:
    """The words, and under them what limits an experiment's result."""
    blocks, function = list(words), subject.function
    if function.method == "kmeans" and function.is_estimated(len(subject.objects)):
        blocks.append(note(f"k-means here is the best of {RESTARTS} restarts, which may miss the optimum.", "warn"))
    elif function.method == "kmeans":
        blocks.append(note("k-means here is the exact optimum."))
    return Page([*blocks, *remarks(data, subject.objects)])


def data_menu(data: Dataset) -> tuple[Button, ...]:
    """The links of the remarks, which only the window can follow."""
    links = [notice for notice in data_notices(data) if notice.link and notice.key]
    items = tuple(Button(f"{notice.text} {notice.link}", notice.key or ()) for notice in links)
    return (Button("Data", tip="Choose which of the data is tested", menu=items),) if items else ()


def heading(function: Function) -> Text:
    return Text(called(function), size="title", bold=True)


def stage(settings: Settings, above: Block, plots: Sequence[Figure]) -> Split:
    """The plot on the right is the wider where it has more to hold."""
    widths = {"scale": (1, 2), "richness": (1, 2.6) if settings.demonstrates else ()}.get(settings.axiom, ())
    return Split("column", [Page([above]), Split("row", plots, widths)], (0, 1))


def before_and_after(data: Dataset, objects: Objects, sides: Sequence[Side], both: tuple[View, View]) -> list[Plot]:
    return [points_plot(data, objects, side, view) for side, view in zip(sides, both, strict=True)]


def with_matrices(figure: Split, pictures: Sequence[MatrixPicture]) -> Split:
    return Split("column", [*figure.parts, Split("row", [picture.plot() for picture in pictures])], (0, 1, 1))
