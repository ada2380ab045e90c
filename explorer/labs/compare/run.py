"""Each pane's own run, on the timeline that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.core.matching import renumbering
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import AtOnce, Scene
from explorer.labs.compare.panes import Settings
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import painted_clusters
from explorer.model.document import Document
from explorer.model.frame import plots_in
from explorer.model.marks import Points
from explorer.model.trace import Trace

# Colors are matched on about this many points.
_MOST_MATCHED = 20_000


@dataclass(frozen=True, eq=False)
class PaneRun:
    """steps: the pane's own step at each beat of the shared timeline. It then waits at its last.

    numbers: the ink for each of its clusters, so that at the end it has the colors of the first pane.
    A pane whose lab refused the data has the reason in place of a trace. held: see `Lab.held`.
    """

    document: Document
    trace: Trace[Any] | InputError
    numbers: Ints
    steps: Sequence[int] = (0,)
    held: Any = None


CompareScene = Scene[Settings, tuple[PaneRun, ...]]


def _final_inks(lab: Lab[Any, Any], last: Scene[Any, Any]) -> Ints:
    """What the points are drawn in, which need not be their labels: a tree keeps the color of the larger branch."""
    rows = np.arange(0, len(last.data), len(last.data) // _MOST_MATCHED + 1)
    without_slow_parts = replace(last, later=lambda key, compute: None)
    for mark in next(plots_in(lab.frame(without_slow_parts).stage)).marks:
        if isinstance(mark, Points) and mark.paint:
            return painted_clusters(mark.paint(rows))
    return np.full(len(rows), -1)


def _last_scene(lab: Lab[Any, Any], document: Document, earlier: PaneRun | None) -> Scene[Any, Any]:
    """A pane is not run again for what is done in another, or for moving its cut."""
    if earlier is None or isinstance(earlier.trace, InputError) or earlier.document.lab != document.lab:
        return lab.scene(document)
    if earlier.held or earlier.document.data is not document.data:
        return lab.scene(document, earlier=earlier.held)
    trace = earlier.trace
    if lab.inputs(earlier.document) != lab.inputs(document):
        return lab.scene(document, earlier=trace.record)
    return Scene(document.data, lab.settings(document), document.seed, trace, trace.length - 1, True, AtOnce())


def run_panes(documents: Sequence[Document], earlier: Sequence[PaneRun]) -> Iterator[PaneRun]:
    first_inks = None
    for index, document in enumerate(documents):
        lab = lab_named(document.lab)
        try:
            last = _last_scene(lab, document, earlier[index] if index < len(earlier) else None)
            lab.prepare_to_draw(last.record)
            inks = _final_inks(lab, last)
        except InputError as error:
            yield PaneRun(document, error, np.zeros(0, dtype=np.intp))
            continue
        numbers = np.arange(inks.max() + 1) if first_inks is None else renumbering(inks, first_inks)
        first_inks = inks if first_inks is None else first_inks
        yield PaneRun(document, last.trace, numbers, lab.beats(last))


def pane_scene(scene: CompareScene, index: int) -> Scene[Any, Any] | None:
    run, document = scene.record[index], scene.settings.documents(scene.data)[index]
    if isinstance(run.trace, InputError):
        return None
    step = run.steps[min(scene.step, len(run.steps) - 1)]
    settings = lab_named(document.lab).settings(document)
    return Scene(
        scene.data,
        settings,
        document.seed,
        run.trace,
        step,
        True,
        lambda key, work: scene.later((document.lab, key), work),
    )
