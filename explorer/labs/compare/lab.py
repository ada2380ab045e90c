"""The Compare lab: two to four algorithms on the same points, sharing one view and one timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.agreement import adjusted_rand_index, each_alone
from explorer.core.arrays import Bools, Ints
from explorer.core.errors import InputError
from explorer.core.matching import disagreeing, renumbering
from explorer.core.row_distances import RowDistances
from explorer.core.silhouette import MOST_EXACT, mean_silhouette
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.compare.marks import in_pane
from explorer.labs.compare.panes import LETTERS, MOST_PANES, Settings, describe, first_panes, stored, with_pane_edited
from explorer.labs.registry import lab_named
from explorer.labs.shared.known_classes import comparable_classes, unclassified_note
from explorer.labs.shared.plots import data_bounds, data_notes, data_plot, data_points, painted_clusters
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document, Edit
from explorer.model.frame import NO_AXIS, Button, Figure, Frame, Gesture, Page, Plot, Split, plots_in
from explorer.model.marks import Points
from explorer.model.prose import Block, Cell, Row, Sheet, Text, note
from explorer.model.trace import Trace
from explorer.model.words import counted, listed, number

# Colors are matched on about this many points.
_MOST_MATCHED = 20_000
# Data this much wider than high is drawn larger in panes that are stacked.
_WIDE = 2.5
_LEAST_PANE_HEIGHT = 90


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


@dataclass(frozen=True, eq=False)
class Agreement:
    """indices: (panes, panes) adjusted Rand. differing: (n,) points that some pane groups unlike the first.

    silhouettes: each pane's, by the same Euclidean or given distances. Only at the end, since they are slow.
    """

    labels: list[Ints]
    indices: list[list[float]]
    with_classes: list[float] | None
    differing: Bools
    silhouettes: list[float | None] | None


CompareScene = Scene[Settings, tuple[PaneRun, ...]]


def _final_inks(lab: Lab[Any, Any], last: Scene[Any, Any]) -> Ints:
    """What the points are drawn in, which need not be their labels: a tree keeps the color of the larger branch."""
    rows = np.arange(0, len(last.data), len(last.data) // _MOST_MATCHED + 1)
    without_slow_parts = replace(last, later=lambda key, compute: None)
    for mark in next(plots_in(lab.frame(without_slow_parts).stage)).marks:
        if isinstance(mark, Points) and mark.paint:
            return painted_clusters(mark.paint(rows))
    return np.full(len(rows), -1)


def _run_panes(documents: Sequence[Document], earlier: Sequence[PaneRun]) -> Iterator[PaneRun]:
    first_inks = None
    for index, document in enumerate(documents):
        lab = lab_named(document.lab)
        try:
            last = lab.scene(document, earlier=earlier[index].held if index < len(earlier) else None)
            lab.prepare_to_draw(last.record)
            inks = _final_inks(lab, last)
        except InputError as error:
            yield PaneRun(document, error, np.zeros(0, dtype=np.intp))
            continue
        first_inks = inks if first_inks is None else first_inks
        yield PaneRun(document, last.trace, renumbering(inks, first_inks), lab.beats(last))


def _pane_scene(scene: CompareScene, index: int) -> Scene[Any, Any] | None:
    run, document = scene.record[index], scene.settings.documents(scene.data)[index]
    if isinstance(run.trace, InputError):
        return None
    step = run.steps[min(scene.step, len(run.steps) - 1)]
    settings = lab_named(document.lab).settings(document)
    return Scene(
        scene.data, settings, document.seed, run.trace, step, True, lambda key, work: scene.later((run, key), work)
    )


def _agreement(scene: CompareScene) -> Agreement:
    labels = []
    for index, run in enumerate(scene.record):
        pane = _pane_scene(scene, index)
        own = lab_named(run.document.lab).labels(pane) if pane else None
        labels.append(np.full(len(scene.data), -1) if own is None else own)
    apart = list(map(each_alone, labels))
    data, classes = scene.data, comparable_classes(scene.data)
    distances = RowDistances(data.points, matrix=data.matrix.values if data.matrix else None)
    return Agreement(
        labels,
        [[adjusted_rand_index(first, second) for second in apart] for first in apart],
        None if classes is None else [adjusted_rand_index(own, classes) for own in apart],
        np.any([disagreeing(labels[0], other) for other in labels[1:]], axis=0),
        [mean_silhouette(distances, own) for own in labels] if scene.at_end else None,
    )


def _grid(panes: Sequence[Figure], data: Dataset) -> Figure:
    if len(panes) == 2:
        bounds = data_bounds(data)
        is_wide = not data.projection.stretched and bounds.width > _WIDE * bounds.height
        return Split("column" if is_wide or data.projection.is_line else "row", panes)
    second: list[Figure] = [*panes[2:], Page([])]
    return Split("column", [Split("row", panes[:2]), Split("row", second[:2])])


def _with_chart(plot: Plot, frame: Frame | None, index: int, numbers: Ints) -> Figure:
    """The pane's own chart fills the height that its plot, on equal axes, has no use for."""
    if frame is None or (chart := next(plots_in(frame.chart), None)) is None:
        return plot
    chart = replace(in_pane(chart, index, numbers), view=chart.view and (index, chart.view))
    return Split("column", [plot, chart], [3, 2], optional=1)


def _agreement_sheet(agreement: Agreement) -> Sheet:
    letters = LETTERS[: len(agreement.indices)]
    rows: list[Row] = [["", *letters]]
    for letter, indices in (*zip(letters, agreement.indices, strict=True), ("Classes", agreement.with_classes)):
        if indices is not None:
            rows.append([Cell(letter, "muted"), *(number(round(index, 2)) for index in indices)])
    return Sheet(rows)


def _silhouettes(silhouettes: Sequence[float | None], count: int) -> list[Block]:
    title = "Silhouette" if count <= MOST_EXACT else f"Silhouette of {MOST_EXACT:,} points"
    tip = "It favors round clusters, and leaves noise out."
    values = ("–" if value is None else number(round(value, 2)) for value in silhouettes)
    sheet = Sheet([[Cell("Score", bold=True), *LETTERS[: len(silhouettes)]], [Cell(title, "muted", tip=tip), *values]])
    return [sheet, note("Near 1 for compact clusters that lie far apart.")]


class CompareLab(Lab[Settings, tuple[PaneRun, ...]]):
    settings_class = Settings
    about = "Run several algorithms on the same points, side by side"
    takes_matrix = True
    first_place = END

    def settings(self, document: Document) -> Settings:
        chosen = super().settings(document)
        return replace(chosen, panes=chosen.panes or first_panes(document))

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[tuple[PaneRun, ...]]]:
        return self.run_again(data, settings, seed, ())

    def run_again(
        self, data: Dataset, settings: Settings, seed: int, earlier: tuple[PaneRun, ...]
    ) -> Iterator[Trace[tuple[PaneRun, ...]]]:
        runs = tuple(_run_panes(settings.documents(data), earlier))
        yield Trace(runs, max(len(run.steps) for run in runs))

    def held(self, document: Document, shown: CompareScene) -> tuple[PaneRun, ...] | None:
        documents = self.settings(document).documents(document.data)
        if [pane.lab for pane in documents] != [run.document.lab for run in shown.record]:
            return None
        runs = tuple(
            replace(run, held=(scene := _pane_scene(shown, index)) and lab_named(pane.lab).held(pane, scene))
            for index, (pane, run) in enumerate(zip(documents, shown.record, strict=True))
        )
        return runs if any(run.held for run in runs) else None

    def frame(self, scene: CompareScene) -> Frame:
        settings = scene.settings
        agreement = scene.later((scene.record, scene.step), lambda: _agreement(scene))
        differing = agreement.differing if agreement and settings.disagreement else None
        documents = settings.documents(scene.data)
        panes: list[Figure] = []
        captions, automatic = [], {}
        for index, (document, run) in enumerate(zip(documents, scene.record, strict=True)):
            pane = _pane_scene(scene, index)
            frame = lab_named(document.lab).frame(pane) if pane else None
            plot = next(plots_in(frame.stage)) if frame else data_plot(scene.data, [data_points(scene.data)])
            plot = replace(
                in_pane(plot, index, run.numbers, differing),
                title=f"{LETTERS[index]} · {describe(document)}",
                x=NO_AXIS,
                y=NO_AXIS,
                legend=None,
                notices=(),
                footnotes=(),
                border="accent" if index == settings.edited else "faint",
                least=_LEAST_PANE_HEIGHT,
            )
            panes.append(_with_chart(plot, frame, index, run.numbers) if len(documents) == 2 else plot)
            captions.append(frame.caption if frame else str(run.trace))
            if frame and index == settings.edited:
                automatic = dict(frame.values)
        blocks: list[Block] = []
        if agreement:
            blocks += [Text("Agreement: adjusted Rand index", bold=True), _agreement_sheet(agreement)]
            blocks.append(note("1 for the same groups, and about 0 for chance."))
            blocks += unclassified_note(scene.data)
            if agreement.silhouettes:
                blocks += _silhouettes(agreement.silhouettes, len(scene.data))
        blocks += data_notes(scene.data)
        blocks += [note(f"{letter} · {text}") for letter, text in zip(LETTERS, captions, strict=False)]
        buttons = (
            Button("Add a pane", ("add",), "Copy the pane being edited", len(panes) < MOST_PANES),
            Button(f"Remove {LETTERS[settings.edited]}", ("remove",), "Remove the pane being edited", len(panes) > 2),
        )
        caption = self._caption(scene, agreement, captions)
        hint = (
            "Play shows the runs from the start. Click a pane to change its algorithm or settings."
            if scene.at_end
            else ""
        )
        return Frame(
            _grid(panes, scene.data), caption, "Step all", Page(blocks), buttons=buttons, values=automatic, hint=hint
        )

    def _caption(self, scene: CompareScene, agreement: Agreement | None, captions: Sequence[str]) -> str:
        for letter, run in zip(LETTERS, scene.record, strict=False):
            if isinstance(run.trace, InputError):
                return f"Pane {letter} cannot run. {run.trace}"
        if not (scene.at_end and agreement):
            return f"{LETTERS[scene.settings.edited]} · {captions[scene.settings.edited]}"
        panes, differing = listed(LETTERS[: len(captions)]), int(agreement.differing.sum())
        verdict = (
            f"disagree on {counted(differing, 'point')} of {len(scene.data):,}" if differing else "agree on every point"
        )
        rings = ", shown ringed" if differing and scene.settings.disagreement else ""
        return f"At the end, {panes} {verdict}{rings}."

    def react(self, scene: CompareScene, gesture: Gesture) -> Edit | None:
        settings, documents = scene.settings, scene.settings.documents(scene.data)
        match gesture.key:
            case ("add",) if len(documents) < MOST_PANES:
                return Edit("Add a Pane", stored([*documents, documents[settings.edited]]) | {"pane": len(documents)})
            case ("remove",) if len(documents) > 2:
                del documents[settings.edited]
                return Edit("Remove a Pane", stored(documents) | {"pane": 0})
            case ("in", int(index), *key) if index < len(scene.record):
                pane, lab = _pane_scene(scene, index), lab_named(documents[index].lab)
                if pane and key and (edit := lab.react(pane, replace(gesture, key=tuple(key)))) and edit.settings:
                    place = None if scene.at_end else edit.place
                    return Edit(edit.name, with_pane_edited(settings, scene.data, index, edit), place=place)
                return Edit(f"Choose Pane {LETTERS[index]}", {"pane": index})
        return None

    def nested(self, document: Document) -> Document:
        settings = self.settings(document)
        return settings.documents(document.data)[settings.edited]

    def edit_nested(self, document: Document, edit: Edit) -> Edit:
        settings = self.settings(document)
        return Edit(edit.name, with_pane_edited(settings, document.data, settings.edited, edit))

    def report(self, scene: CompareScene) -> dict[str, Any]:
        for run in scene.record:
            if isinstance(run.trace, InputError):
                raise run.trace
        agreement = _agreement(scene)
        return {
            "panes": [describe(run.document) for run in scene.record],
            "pane_labels": agreement.labels,
            "agreement": agreement.indices,
            "pane_ari": agreement.with_classes,
            "pane_silhouette": agreement.silhouettes,
            "disagreeing": int(agreement.differing.sum()),
        }


LAB = CompareLab()
