"""The changes that test consistency: the sliders first, then dragged points, then edited cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.geometry import Embedding, dragged, fitted, freedom, squeezed
from explorer.core.axioms.search import Search, search, with_cells
from explorer.core.axioms.trials import Trial, try_change
from explorer.core.errors import Cure, InputError
from explorer.labs.axioms.objects import Objects, Subject
from explorer.labs.axioms.settings import Settings
from explorer.labs.base.kinds import Numbers
from explorer.model.dataset import Dataset
from explorer.model.dissimilarity import Dissimilarity

# Shown when a search finds nothing, so that the timeline still has a legal change to walk through.
SAMPLE_SHRINK = 0.6
_LARGEST = 1e150


@dataclass(frozen=True, eq=False)
class Change:
    """slid, moved, final: the distances after the sliders, the drags and the edited cells.

    spread: how many times farther apart the sliders put the clusters; None if they multiplied the matrix.
    dragged: the objects that were moved. pairs: (m, 2) those of the edited cells. The latest come last.
    """

    slid: Embedding
    moved: Embedding
    final: Embedding
    spread: float | None
    dragged: Ints
    pairs: Ints


@dataclass(frozen=True, eq=False)
class Experiment:
    """There is no change or trial while the search goes on. freedom: how freely each object may move."""

    subject: Subject
    freedom: Floats
    search: Search | None = None
    change: Change | None = None
    trial: Trial | None = None


def chosen_cluster(settings: Settings, labels: Ints) -> int | None:
    """A choice made for other clusters than these falls away."""
    return settings.cluster - 1 if settings.cluster and settings.cluster <= labels.max() + 1 else None


def _triples(objects: Objects, stored: Numbers | None, name: str, rows: int) -> tuple[Ints, Floats]:
    """The objects that the first `rows` numbers of each triple stand for, and the other numbers."""
    triples = np.array(stored or np.zeros((0, 3)), dtype=float)
    named, rest, count = triples[:, :rows], triples[:, rows:], len(objects.of_row)
    if triples.shape[1] != 3 or not np.isin(named, np.arange(count)).all() or (np.abs(rest) > _LARGEST).any():
        needs = f"needs three numbers for each change, with rows from 0 to {count - 1}."
        cure = Cure("Drop the change", {name: None})
        raise InputError(f"The list of changes {needs}", cure, command_line=f"--{name} {needs}")
    return objects.of_row[named.astype(np.intp)], rest


def _second_matrix(objects: Objects, against: Numbers) -> Floats:
    given, count, cure = np.array(against), len(objects.of_row), Cure("Drop the second matrix", {"against": None})
    if given.shape != (count, count):
        raise InputError(f"The second matrix has {len(given)} rows, and the data has {count} points.", cure)
    given = Dissimilarity(given, tuple(objects.names[index] for index in objects.of_row)).checked()
    return objects.of_each(given, "the second matrix", cure)[:, objects.rows]


def change_of(subject: Subject, settings: Settings) -> Change:
    objects, labels = subject.objects, subject.before.labels
    shrink, stretch, only = settings.shrink or 1, settings.stretch or 1, chosen_cluster(settings, labels)
    slid, spread = squeezed(objects.layout, objects.points, labels, shrink, stretch, only)
    rows, offsets = _triples(objects, settings.moved, "moved", 1)
    moved = final = dragged(slid, rows[:, 0], offsets) if len(rows) else slid
    pairs, values = _triples(objects, settings.cells, "cells", 2)
    if (pairs[:, 0] == pairs[:, 1]).any() or (values <= 0).any():
        cure = Cure("Drop the change", {"cells": None})
        needs = "needs two different points and a distance above 0 for each change."
        raise InputError(f"The list of edited distances {needs}", cure, command_line=f"--cells {needs}")
    if settings.against or len(pairs):
        distances = _second_matrix(objects, settings.against) if settings.against else moved.distances
        final = fitted(with_cells(distances, pairs, values[:, 0]), moved.plane)
    return Change(slid, moved, final, spread, rows[:, 0], pairs)


def as_cells(objects: Objects, pairs: Ints, values: Floats) -> Numbers:
    return tuple(map(tuple, np.column_stack([objects.rows[pairs], values]).tolist()))


def experiments(data: Dataset, subject: Subject, settings: Settings, seed: int) -> Iterator[Experiment]:
    """With no change to try, search for one. Only the last experiment yielded is complete."""
    objects, function, before = subject.objects, subject.function, subject.before
    room = data.memo(("axioms freedom", before.labels.tobytes()), lambda: freedom(objects.layout.plane, before.labels))
    experiment = Experiment(subject, room)
    if not settings.has_change:
        yield experiment
        state = Search()
        for state in search(function, before, seed):
            yield replace(experiment, search=state)
        experiment = replace(experiment, search=state)
        if state.found:
            settings = replace(settings, cells=as_cells(objects, state.found.pairs, state.found.values(before)))
        else:
            settings = replace(settings, shrink=SAMPLE_SHRINK)
    change = change_of(subject, settings)
    yield replace(experiment, change=change, trial=try_change(function, before, change.final.distances))
