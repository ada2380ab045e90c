"""A lab's frame with the user's annotations: names in the legend, and points colored by a column."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from explorer.description.names import names_of
from explorer.labs.base.scene import AtOnce, Scene
from explorer.labs.base.titles import ALGORITHMS
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import painted_clusters
from explorer.model.annotations import Annotations
from explorer.model.frame import Figure, Frame, LegendEntry, Plot, plots_in, with_plots_changed
from explorer.model.marks import Points
from explorer.model.words import shortened

# Up to this many cells are looked at while a frame is built; more wait for a worker.
_AT_ONCE = 60_000
_LETTERS_IN_LEGEND = 28
# The entry of one cluster begins with its number, or is only its size.
_ENTRY_OF_CLUSTER = re.compile(r"(?P<number>[\d,]+): (?P<rest>.*)|(?P<size>[\d,]+ points?)")


@dataclass(frozen=True)
class Named:
    """names: by cluster. rows: a member of each of those clusters."""

    names: Mapping[int, str] = field(default_factory=dict)
    rows: Mapping[int, int] = field(default_factory=dict)


def _named(lab: str, scene: Scene[Any, Any], annotations: Annotations) -> Named:
    labels = lab_named(lab).labels(replace(scene, later=AtOnce()))
    if labels is None:
        return Named()
    names = names_of(annotations.names, scene.data, labels)
    return Named(names, {cluster: int(np.argmax(labels == cluster)) for cluster in names})


def named_clusters(lab: str, scene: Scene[Any, Any], annotations: Annotations) -> Named:
    """On large data there are none until they have been found in the background."""
    if not annotations.names or lab not in ALGORITHMS:
        return Named()
    key = "names", scene.trace, scene.step, scene.settings, annotations.names
    is_quick = scene.data.points.size <= _AT_ONCE
    return scene.now_or_later(key, lambda: _named(lab, scene, annotations), is_quick=is_quick) or Named()


def _data_points(figure: Figure | None) -> Points | None:
    marks = (mark for plot in plots_in(figure) for mark in plot.marks)
    return next((mark for mark in marks if isinstance(mark, Points) and mark.linked and mark.paint), None)


def inks_of(stage: Figure | None, rows: Mapping[int, int]) -> dict[int, int]:
    """The color of each cluster, given a member of each. In a dendrogram it is not the cluster's number."""
    points = _data_points(stage)
    if points is None or points.paint is None or not rows:
        return {cluster: cluster for cluster in rows}
    inks = painted_clusters(points.paint(np.array(list(rows.values()))))
    return dict(zip(rows, inks.tolist(), strict=True))


def _with_names(plot: Plot, by_ink: Mapping[Any, str]) -> Plot:
    def entry_with_name(entry: LegendEntry) -> LegendEntry:
        parts = _ENTRY_OF_CLUSTER.fullmatch(entry.text)
        if not parts or entry.symbol != "cluster" or entry.ink not in by_ink:
            return entry
        title = f"{parts['number'] or ''} {shortened(by_ink[entry.ink], _LETTERS_IN_LEGEND)}".lstrip()
        return replace(entry, text=f"{title}: {parts['rest'] or parts['size']}")

    return replace(plot, legend=plot.legend and [entry_with_name(entry) for entry in plot.legend])


def annotated_frame(lab: str, scene: Scene[Any, Any], annotations: Annotations) -> tuple[Frame, Mapping[int, str]]:
    """The frame, and the names of its clusters."""
    # Asked for first, so that the names do not wait behind a slow chart.
    named = named_clusters(lab, scene, annotations)
    frame = lab_named(lab).frame(scene)
    stage = frame.stage
    if named.names:
        by_ink = {ink: named.names[cluster] for cluster, ink in inks_of(stage, named.rows).items() if ink >= 0}
        stage = with_plots_changed(stage, lambda plot: _with_names(plot, by_ink))
    if annotations.color_by is not None:
        # Loaded only now, to keep start-up short.
        from explorer.description.coloring import colored_by

        stage = with_plots_changed(stage, colored_by(scene, annotations.color_by))
    return replace(frame, stage=stage), named.names
