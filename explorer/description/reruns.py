"""Running a lab again with the same settings: on resampled rows, and on data that has no structure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints, seeded_rows
from explorer.core.distances import pairwise
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint, part_of_task
from explorer.core.runs import last_of
from explorer.core.silhouette import mean_silhouette
from explorer.core.validation import UniformBox, best_overlaps, crossing_share, principal_coordinates
from explorer.description.measuring import distances_of
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import AtOnce, Scene
from explorer.labs.base.setting_words import deciding
from explorer.model.dataset import Dataset
from explorer.model.table import Table

_FEWEST_SAMPLED, _MOST_SAMPLED, _CELLS_SAMPLED = 500, 3_000, 400_000
_RESAMPLES, _UNIFORM_SETS = 20, 10
# Runs on more rows than a sample are this many times fewer.
_FEWER_IF_LARGE = 2
# Of a mean silhouette over the best on uniform data.
_SLIGHT_LEAD, _WIDE_LEAD = 0.02, 0.12
_FEWER_CROSSINGS = 10


@dataclass(frozen=True, eq=False)
class Stability:
    """overlaps: for each cluster asked about; NaN for one that no resample held. rows: how many were drawn from."""

    overlaps: Floats
    runs: int
    rows: int


@dataclass(frozen=True, eq=False)
class Baseline:
    """scores: the mean silhouette of each run on uniform data that made two clusters or more.

    crossing, own_crossing: the least `crossing_share` of those runs, and that of the real clusters.
    """

    scores: Floats
    runs: int
    rows: int
    crossing: float
    own_crossing: float

    @property
    def shows_gaps(self) -> bool:
        """The real clusters have space between them, which no run on uniform data found."""
        return self.own_crossing * _FEWER_CROSSINGS < self.crossing

    def is_beaten_by(self, score: float) -> bool:
        return bool(score > self.scores.max() + _SLIGHT_LEAD)

    def is_clearly_beaten_by(self, score: float) -> bool:
        """By more than such runs differ among themselves, or by far."""
        beyond_chance = min(self.scores.mean() + 3 * self.scores.std(), self.scores.max() + _WIDE_LEAD)
        return self.is_beaten_by(score) and bool(score > beyond_chance)


def _dataset(values: Floats, *, is_matrix: bool) -> Dataset:
    names = tuple(f"column {index + 1}" for index in range(values.shape[1]))
    return Dataset(Table.of_points(values, names), () if is_matrix else names, is_matrix=is_matrix)


@dataclass(frozen=True, eq=False)
class Reruns:
    lab: Lab[Any, Any]
    scene: Scene[Any, Any]

    @property
    def _sample_size(self) -> int:
        data = self.scene.data
        width = len(data) if data.is_matrix else len(data.coordinates)
        return min(_MOST_SAMPLED, max(_FEWEST_SAMPLED, _CELLS_SAMPLED // width))

    @cached_property
    def _rows(self) -> Ints:
        """A given radius or count of neighbors would mean something else in a thinner sample, so it allows none."""
        count = len(self.scene.data)
        chosen = {setting.name for setting, value in deciding(self.lab, self.scene.settings) if value is not None}
        return seeded_rows(count, self._sample_size if "k" in chosen or not chosen else count)

    @cached_property
    def _settings(self) -> Any:
        """Without those that name rows of the data, such as initial medoids."""
        of_rows = (setting for setting in self.lab.declared.values() if "points" in setting.lost_with)
        return replace(self.scene.settings, **{setting.name: setting.default for setting in of_rows})

    def _generators(self, usual: int) -> Iterator[np.random.Generator]:
        """One for each run, with the progress reported in between."""
        count = usual if len(self._rows) <= self._sample_size else usual // _FEWER_IF_LARGE
        for index in range(count):
            checkpoint(index / count)
            yield np.random.default_rng([self.scene.seed, usual, index])

    def _labels(self, data: Dataset, rng: np.random.Generator) -> Ints:
        settings, seed = self._settings, int(rng.integers(2**32))
        with part_of_task(None):
            trace = last_of(self.lab.run(data, settings, seed))
        labels = self.lab.labels(Scene(data, settings, seed, trace, trace.length - 1, True, AtOnce()))
        assert labels is not None, "only labs that cluster are run again"
        return labels

    def stability(self, labels: Ints, clusters: Ints) -> Stability:
        """Each cluster's mean Jaccard overlap with its best match, over bootstrap samples (Hennig 2007)."""
        data, overlaps, refusal = self.scene.data, [], None
        for rng in self._generators(_RESAMPLES):
            drawn = np.sort(rng.choice(self._rows, len(self._rows)))
            distinct, places = np.unique(drawn, return_index=True)
            values = data.matrix.values[np.ix_(drawn, drawn)] if data.matrix else data.points[drawn]
            try:
                found = self._labels(_dataset(values, is_matrix=data.is_matrix), rng)
            except InputError as error:
                # Among a few points, a resample may hold fewer distinct ones than k.
                refusal = error
                continue
            overlaps.append(best_overlaps(labels[distinct], found[places], clusters))
        if not overlaps:
            raise InputError(f"Stability cannot be measured, since no resample could be clustered. {refusal}")
        seen = np.count_nonzero(~np.isnan(overlaps), axis=0)
        means = np.divide(np.nansum(overlaps, axis=0), seen, out=np.full(len(clusters), np.nan), where=seen > 0)
        return Stability(means, len(overlaps), len(self._rows))

    def baseline(self, own_labels: Ints) -> Baseline:
        """What the lab scores on points spread evenly over the data's extent."""
        data, count = self.scene.data, len(self._rows)
        some = self._rows[seeded_rows(count, self._sample_size)]
        box = UniformBox(
            principal_coordinates(data.matrix.values[np.ix_(some, some)]) if data.matrix else data.points[some]
        )
        scores, crossings, most = [], [], self._sample_size
        for rng in self._generators(_UNIFORM_SETS):
            points = box.draw(count, rng)
            uniform = _dataset(pairwise(points) if data.is_matrix else points, is_matrix=data.is_matrix)
            try:
                labels = self._labels(uniform, rng)
            except InputError:
                raise InputError("These settings cannot be run on uniform data, so there is none to compare.") from None
            with part_of_task(None):
                distances = distances_of(uniform, self.scene.settings)
                scores.append(mean_silhouette(distances, labels))
                if scores[-1] is not None:
                    crossings.append(crossing_share(distances, labels, most))
        with part_of_task(None):
            own = crossing_share(distances_of(data, self.scene.settings), own_labels, most)
        found = np.array([score for score in scores if score is not None])
        return Baseline(found, len(scores), count, min(crossings, default=0), own)
