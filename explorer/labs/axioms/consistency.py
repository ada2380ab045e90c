"""Consistency: make the clusters clearer, by slider, by hand or by search, and see whether they stay."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.geometry import Embedding, legal_region
from explorer.core.rounding import rounded
from explorer.labs.axioms import overlays, stage
from explorer.labs.axioms.changes import SAMPLE_SHRINK, Experiment, as_cells, chosen_cluster, experiments
from explorer.labs.axioms.claims import is_secret, ruling, statement, verdict_headline
from explorer.labs.axioms.consistency_words import (
    CHECKED,
    CLUSTERED,
    JUDGED,
    NEXT_STEPS,
    ConsistencyScene,
    caption,
    tally_sheet,
)
from explorer.labs.axioms.methods import axiom_test
from explorer.labs.axioms.objects import subject_of
from explorer.labs.axioms.pair_chart import NO_PAIRS, PairChart, legal_range
from explorer.labs.axioms.settings import CHANGES, Settings
from explorer.labs.axioms.witnesses import witness_menu
from explorer.labs.base.activity import Activity
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.model.dataset import Dataset
from explorer.model.document import END, Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Ink, Lines, Mark, Markers, Raster
from explorer.model.method import Method
from explorer.model.prose import Block, note
from explorer.model.trace import Trace
from explorer.model.words import counted

_MOST_RED_LINES, _MOST_OUTLINES, _MOST_IN_MENU = 600, 40, 12
_PIXELS_TO_DOUBLE = 60
_MARGIN = 0.07


def _shown(scene: ConsistencyScene) -> Embedding:
    change = scene.record.change
    return change.final if change and scene.step else scene.record.subject.objects.layout


def _edited(scene: ConsistencyScene) -> Ints:
    return scene.record.change.pairs if scene.record.change and scene.step else NO_PAIRS


def _offenders(scene: ConsistencyScene) -> Ints:
    trial = scene.record.trial
    return trial.audit.offenders if trial and trial.audit and scene.step >= CHECKED else NO_PAIRS


def _selected(scene: ConsistencyScene) -> list[int]:
    return list(dict.fromkeys(scene.record.subject.objects.of_row[list(scene.selection)].tolist()))


def _point_in_hand(scene: ConsistencyScene) -> int | None:
    """The selected point, the last one dragged, or else the one in company that has the most room."""
    change, labels = scene.record.change, scene.record.subject.before.labels
    if len(selected := _selected(scene)) == 1:
        return selected[0]
    if change and len(change.dragged):
        return int(change.dragged[-1])
    room = scene.record.freedom * np.where(np.bincount(labels)[labels] > 1, 1, 1e-6)
    return int(room.argmax()) if room.any() else None


def _pair_in_hand(scene: ConsistencyScene) -> tuple[int, int] | None:
    pair = selected if len(selected := _selected(scene)) == 2 else _edited(scene)[-1:].ravel().tolist()
    return (pair[0], pair[1]) if pair else None


def _drag_marks(scene: ConsistencyScene) -> list[Mark]:
    """Where the point being dragged may go, and where the dragged ones came from."""
    change, layout, index = scene.record.change, _shown(scene), _point_in_hand(scene)
    if index is None or (change and scene.step and change.final is not change.moved):
        return []

    def region(window: Window) -> list[Mark]:
        grid = window.grid(1.2)
        legal = legal_region(scene.record.subject.before, layout, index, grid[0, :, 0], grid[:, 0, 1])
        return [Raster(np.where(legal, 0.3, 0.0), window.bounds, "good")]

    # As a handle the ring stays under the pointer even while a slow linkage catches up.
    key = ("point", int(scene.record.subject.objects.rows[index]))
    ring = Markers(layout.plane[[index]], "good", radius=12, hollow=True, keys=[key], draggable=True, name="hand")
    marks: list[Mark] = [Adaptive(region), ring]
    if change and scene.step and len(change.dragged):
        origins = change.slid.plane[change.dragged]
        trails = np.stack([origins, layout.plane[change.dragged]], axis=1)
        marks += [Lines(trails, "text", 1.5, dashed=True, name="trails"), Markers(origins, "muted", hollow=True)]
    return marks


def _sides(scene: ConsistencyScene) -> tuple[stage.Side, stage.Side]:
    subject, trial, layout = scene.record.subject, scene.record.trial, _shown(scene)
    before = stage.before_side(subject)
    invitation = "No point has a legal move" if _point_in_hand(scene) is None else "Legal moves, in green"
    after = stage.Side("Changed" if scene.step else invitation, layout, before.colors)
    if trial and scene.step >= CLUSTERED:
        after = stage.after_side(subject.objects, layout, trial.after.labels, before.colors)
    if trial and scene.step == JUDGED:
        secret = is_secret(scene.settings, subject.function, "consistency")
        after = replace(after, verdict=verdict_headline("consistency", trial.verdict, secret))
    offenders, edited = _offenders(scene)[:_MOST_RED_LINES], _edited(scene)[-_MOST_OUTLINES:]
    red = Lines(layout.plane[offenders], "bad", 2 if len(offenders) < 20 else 1, opacity=0.8)
    under = [*_drag_marks(scene), Lines(layout.plane[edited], "warn", 2.5, name="edited"), red]
    before = replace(before, under=[Lines(before.layout.plane[edited], "warn", 2.5, name="edited")])
    left, right = (overlays.ruler(subject.function, side.layout) for side in (before, after))
    return replace(before, over=left), replace(after, under=under, over=right, key=("point",))


def _matrices(scene: ConsistencyScene) -> list[MatrixPicture]:
    left, right = stage.matrices(scene.record.subject.objects, *_sides(scene))

    def outlines(pairs: Ints, ink: Ink) -> list[tuple[int, int, Ink]]:
        return [(i, j, ink) for i, j in np.vstack([pairs, pairs[:, ::-1]]).tolist()]

    edited = outlines(_edited(scene)[-_MOST_OUTLINES:], "warn")
    red = outlines(_offenders(scene)[:_MOST_OUTLINES], "bad")
    return [replace(left, outlined=edited), replace(right, outlined=edited + red, key=("cell",), takes_drags=True)]


def _stage(scene: ConsistencyScene) -> Figure:
    subject, change = scene.record.subject, scene.record.change
    reached = np.vstack([subject.objects.layout.plane, *([change.slid.plane, change.moved.plane] if change else [])])
    room = Bounds.around(reached, _MARGIN)
    left, right = stage.views(scene.data, scene.settings, room.corners())
    if change and change.final is not change.moved:
        # An edited distance can outgrow any margin. The sheet on the left holds still all the same.
        growth = np.ptp(np.vstack([reached, change.final.plane]), axis=0).max() / max(room.width, room.height)
        if growth > 1:
            wider, _ = stage.views(scene.data, scene.settings, change.final.plane)
            right = wider._replace(key=(wider.key, round(float(growth), 1)))
    plots = stage.before_and_after(scene.data, subject.objects, _sides(scene), (left, right))
    figure = stage.stage(scene.settings, stage.heading(subject.function), plots)
    return stage.with_matrices(figure, _matrices(scene)) if scene.settings.show_matrices else figure


def _chart(scene: ConsistencyScene) -> Figure:
    subject, trial, search = scene.record.subject, scene.record.trial, scene.record.search
    blocks: list[Block] = statement("consistency")
    if trial and scene.step == JUDGED:
        secret = is_secret(scene.settings, subject.function, "consistency")
        blocks = ruling("consistency", subject.function, trial.verdict, secret)
    elif trial and trial.audit and scene.step >= CHECKED:
        blocks = [blocks[0], tally_sheet(trial.audit)]
    if search and not trial:
        blocks.append(note(f"Searching: {counted(search.tried, 'legal change')} tried…"))
    page = stage.side_page(scene.data, subject, blocks)
    pairs = PairChart(subject.before, _shown(scene).distances, subject.objects.names)
    return Split("column", [page, pairs.plot(_offenders(scene), _pair_in_hand(scene))], [0, 1])


def _buttons(scene: ConsistencyScene) -> tuple[Button, ...]:
    labels = scene.record.subject.before.labels
    sizes, only = np.bincount(labels), chosen_cluster(scene.settings, labels)
    largest = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_IN_MENU]).tolist()
    choices = [Button(f"Cluster {c + 1}: {counted(int(sizes[c]), 'point')}", ("cluster", c + 1)) for c in largest]
    return (
        Button("Find a counterexample", ("search",), "Search these points for a legal change that breaks the clusters"),
        Button("Reset", ("reset",), "Put the distances back", scene.settings.has_change),
        Button(
            "Slide all clusters" if only is None else f"Slide cluster {only + 1}",
            tip="What the two sliders act on",
            menu=(Button("All clusters", ("cluster", None)), *choices),
        ),
        witness_menu(),
    )


def _move_point(scene: ConsistencyScene, row: int, path: Floats) -> Edit:
    objects, change = scene.record.subject.objects, scene.record.change
    index, kept = objects.of_row[row], _kept(scene)
    rest = change.slid if change and scene.step else objects.layout
    offset = _shown(scene).plane[index] + path[-1] - path[0] - rest.plane[index]
    others = [move for move in kept["moved"] or () if objects.of_row[int(move[0])] != index]
    moved = [*others, (row, *offset.tolist())]
    return Edit("Drag Point", kept | {"moved": moved, "cells": None, "against": None}, place=END, selection=())


def _set_distance(scene: ConsistencyScene, first: int, second: int, value: float) -> Edit:
    objects, edited = scene.record.subject.objects, _edited(scene)
    others = edited[~np.isin(edited, (first, second)).all(axis=1)]
    legal = np.clip(rounded(value), *legal_range(scene.record.subject.before, first, second))
    values = np.append(_shown(scene).distances[*others.T], legal)
    cells = as_cells(objects, np.vstack([others, [first, second]]), values)
    return Edit("Edit Distance", _kept(scene) | {"cells": cells}, place=END, selection=())


def _kept(scene: ConsistencyScene) -> dict[str, Any]:
    """The settings behind the change on screen, which is what a hand edit builds on."""
    kept = {name: getattr(scene.settings, name) if scene.step else None for name in CHANGES}
    return kept | {"shrink": SAMPLE_SHRINK} if _shows_sample(scene) else kept


def _shows_sample(scene: ConsistencyScene) -> bool:
    search = scene.record.search
    return bool(scene.step and search and not search.found)


def _drag_cell(scene: ConsistencyScene, path: Floats, window: Window) -> Edit | None:
    """Up or to the right is longer."""
    cell = _matrices(scene)[1].cell_at(path[0], window)
    if cell is None or cell[0] == cell[1]:
        return None
    pixels = float(((path[-1] - path[0]) / window.pixel).sum())
    return _set_distance(scene, *cell, _shown(scene).distances[cell] * 2 ** (pixels / _PIXELS_TO_DOUBLE))


class Consistency(Activity[Settings, Experiment]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Experiment]]:
        for experiment in experiments(data, subject_of(data, settings, seed), settings, seed):
            yield Trace(experiment, len(NEXT_STEPS) if experiment.trial else 1)

    def frame(self, scene: ConsistencyScene) -> Frame:
        searches = not (scene.step or scene.settings.has_change)
        return Frame(
            _stage(scene),
            caption(scene),
            "Search for a change" if searches else NEXT_STEPS[scene.step],
            _chart(scene),
            buttons=_buttons(scene),
            values={"shrink": SAMPLE_SHRINK if _shows_sample(scene) else 1.0, "stretch": 1.0},
            hint="Drag a point on the right, or move a slider.",
        )

    def method(self, scene: ConsistencyScene) -> Method:
        subject = scene.record.subject
        return axiom_test("consistency", subject.function, len(subject.objects), (scene.step,))

    def react(self, scene: ConsistencyScene, gesture: Gesture) -> Edit | None:
        match gesture.kind, gesture.key:
            case "drag", ("point", row) if gesture.path is not None:
                return _move_point(scene, row, gesture.path)
            case "drag", ("cell",) if gesture.path is not None and gesture.window:
                return _drag_cell(scene, gesture.path, gesture.window)
            case "drag", ("distance", first, second):
                return _set_distance(scene, first, second, gesture.at[1])
            case _, ("cluster", cluster):
                return Edit("Choose Cluster", {"cluster": cluster})
            case _, ("search",):
                return Edit("Find a Counterexample", dict.fromkeys(CHANGES), place=0, play=True, selection=())
            case _, ("reset",):
                return Edit("Reset Distances", dict.fromkeys(CHANGES), place=0)
        return None

    def labels(self, scene: ConsistencyScene) -> Ints:
        subject, trial = scene.record.subject, scene.record.trial
        return (trial.after if trial and scene.step >= CLUSTERED else subject.before).labels[subject.objects.of_row]

    def report(self, scene: ConsistencyScene) -> dict[str, Any]:
        subject, trial, search = scene.record.subject, scene.record.trial, scene.record.search
        assert trial and trial.audit
        return subject.report(trial.verdict, trial.after, witness=trial.verdict == "violated") | {
            "illegal_pairs": subject.objects.rows[trial.audit.offenders],
            "tried": search.tried if search else 0,
        }

    def facts(self, scene: ConsistencyScene) -> dict[str, Any]:
        trial = scene.record.trial
        assert trial and trial.audit
        pairs = {"pairs": int(trial.audit.tally.sum()), "pairs_changed": trial.audit.changed}
        return scene.record.subject.facts(trial.after) | pairs | {"pairs_illegal": len(trial.audit.offenders)}
