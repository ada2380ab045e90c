"""How far the panes agree, with each other and with the known classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.core.agreement import adjusted_rand_index, each_alone
from explorer.core.arrays import Bools, Ints
from explorer.core.matching import disagreeing
from explorer.core.row_distances import RowDistances
from explorer.core.silhouette import MOST_EXACT, mean_silhouette
from explorer.labs.compare.panes import LETTERS
from explorer.labs.compare.run import CompareScene, pane_scene
from explorer.labs.registry import lab_named
from explorer.labs.shared.known_classes import comparable_classes, unclassified_note
from explorer.model.dataset import Dataset
from explorer.model.prose import Block, Cell, Row, Sheet, Text, note
from explorer.model.words import number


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


def agreement_of(scene: CompareScene) -> Agreement:
    labels = []
    for index, run in enumerate(scene.record):
        pane = pane_scene(scene, index)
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


def agreement_blocks(agreement: Agreement, data: Dataset) -> list[Block]:
    return [
        Text("Agreement: adjusted Rand index", bold=True),
        _agreement_sheet(agreement),
        note("1 for the same groups, and about 0 for chance."),
        *unclassified_note(data),
        *(_silhouettes(agreement.silhouettes, len(data)) if agreement.silhouettes else ()),
    ]
