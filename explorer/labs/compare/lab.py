"""The Compare lab: two to four algorithms on the same points, sharing one view and one timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from explorer.core.arrays import Bools
from explorer.core.errors import InputError
from explorer.labs.base.lab import Lab
from explorer.labs.compare.agreement import Agreement, agreement_blocks, agreement_of
from explorer.labs.compare.marks import in_pane
from explorer.labs.compare.panes import LETTERS, MOST_PANES, Settings, describe, first_panes, stored, with_pane_edited
from explorer.labs.compare.run import CompareScene, PaneRun, pane_scene, run_panes
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import data_bounds, data_notes, data_plot, data_points
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document, Edit
from explorer.model.frame import NO_AXIS, Button, Figure, Frame, Gesture, Page, Split, plots_in
from explorer.model.prose import note
from explorer.model.trace import Trace
from explorer.model.words import counted, listed

# Data this much wider than high is drawn larger in panes that are stacked.
_WIDE = 2.5
_LEAST_PANE_HEIGHT = 90
_MOST_AT_ONCE, _MOST_COLUMNS_AT_ONCE = 300, 5
_HINT = "Play shows the runs from the start. Click a pane to change its algorithm or settings."


def _grid(panes: Sequence[Figure], data: Dataset) -> Figure:
    if len(panes) == 2:
        bounds = data_bounds(data)
        is_wide = not data.projection.stretched and bounds.width > _WIDE * bounds.height
        return Split("column" if is_wide or data.projection.is_line else "row", panes)
    second: list[Figure] = [*panes[2:], Page([])]
    return Split("column", [Split("row", panes[:2]), Split("row", second[:2])])


def _pane(scene: CompareScene, index: int, document: Document, frame: Frame | None, ringed: Bools | None) -> Figure:
    """frame: the pane's own, unless its lab refused the data."""
    numbers = scene.record[index].numbers
    own = next(plots_in(frame.stage)) if frame else data_plot(scene.data, [data_points(scene.data)])
    plot = replace(
        in_pane(own, index, numbers, ringed),
        title=f"{LETTERS[index]} · {describe(document)}",
        x=NO_AXIS,
        y=NO_AXIS,
        legend=None,
        notices=(),
        footnotes=(),
        border="accent" if index == scene.settings.edited else "faint",
        least=_LEAST_PANE_HEIGHT,
    )
    if len(scene.record) > 2 or frame is None or (chart := next(plots_in(frame.chart), None)) is None:
        return plot
    # The pane's own chart fills the height that its plot, on equal axes, has no use for.
    chart = replace(in_pane(chart, index, numbers), view=chart.view and (index, chart.view))
    return Split("column", [plot, chart], [3, 2], optional=1)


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
        runs = tuple(run_panes(settings.documents(data), earlier))
        yield Trace(runs, max(len(run.steps) for run in runs))

    def held(self, document: Document, shown: CompareScene) -> tuple[PaneRun, ...] | None:
        documents = self.settings(document).documents(document.data)
        if [pane.lab for pane in documents] != [run.document.lab for run in shown.record]:
            return None
        runs = tuple(
            replace(run, held=(scene := pane_scene(shown, index)) and lab_named(pane.lab).held(pane, scene))
            for index, (pane, run) in enumerate(zip(documents, shown.record, strict=True))
        )
        return runs if any(run.held for run in runs) else None

    def frame(self, scene: CompareScene) -> Frame:
        settings = scene.settings
        is_quick = len(scene.data) <= _MOST_AT_ONCE and len(scene.data.coordinates) <= _MOST_COLUMNS_AT_ONCE
        agreement = scene.now_or_later((scene.record, scene.step), lambda: agreement_of(scene), is_quick=is_quick)
        differing = agreement.differing if agreement and settings.disagreement else None
        documents = settings.documents(scene.data)
        panes, captions, automatic = [], [], {}
        for index, (document, run) in enumerate(zip(documents, scene.record, strict=True)):
            pane = pane_scene(scene, index)
            frame = lab_named(document.lab).frame(pane) if pane else None
            panes.append(_pane(scene, index, document, frame, differing))
            captions.append(frame.caption if frame else str(run.trace))
            if frame and index == settings.edited:
                automatic = dict(frame.values)
        blocks = agreement_blocks(agreement, scene.data) if agreement else []
        blocks += data_notes(scene.data)
        blocks += [note(f"{letter} · {text}") for letter, text in zip(LETTERS, captions, strict=False)]
        buttons = (
            Button("Add a pane", ("add",), "Copy the pane being edited", len(panes) < MOST_PANES),
            Button(f"Remove {LETTERS[settings.edited]}", ("remove",), "Remove the pane being edited", len(panes) > 2),
        )
        stage, caption = _grid(panes, scene.data), self._caption(scene, agreement, captions)
        hint = _HINT if scene.at_end else ""
        return Frame(stage, caption, "Step all", Page(blocks), buttons=buttons, values=automatic, hint=hint)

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
                pane, lab = pane_scene(scene, index), lab_named(documents[index].lab)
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
        agreement = agreement_of(scene)
        return {
            "panes": [describe(run.document) for run in scene.record],
            "pane_labels": agreement.labels,
            "agreement": agreement.indices,
            "pane_ari": agreement.with_classes,
            "pane_silhouette": agreement.silhouettes,
            "disagreeing": int(agreement.differing.sum()),
        }


LAB = CompareLab()
