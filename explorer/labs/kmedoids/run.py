"""A run of PAM on a dataset. It keeps the medoids of each step, and not the n × n distances."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.core.arrays import Floats, Ints, seeded_rows
from explorer.core.distances import between
from explorer.core.errors import Cure, InputError, TooManyPoints
from explorer.core.kmeans.fit import kmeans
from explorer.core.kmedoids.pam import MOST_POINTS, Assignment, PamStep, pam
from explorer.labs.base.scene import Scene
from explorer.labs.kmedoids.settings import Settings
from explorer.labs.shared.directions import check_directions
from explorer.model.dataset import Dataset
from explorer.model.words import counted

# k-means on up to this many numbers is run while a frame is built, so that its centroids follow a drag.
_AT_ONCE = 1_000
# In a drag, so many points around each earlier medoid are eligible, as many that lie far from all, and some at random.
_SHORTLISTED, _SCATTERED = 12, 48


@dataclass(frozen=True, eq=False)
class PamRun:
    """assignment: of a step. It is computed when asked for, and the latest few are kept.

    shortlisted: in a drag, how many points could become medoids. anchors: for its next run, where the medoids were.
    """

    steps: tuple[PamStep, ...]
    assignment: Callable[[PamStep], Assignment]
    shortlisted: int | None = None
    anchors: Floats | None = None


MedoidScene = Scene[Settings, PamRun]


def _shortlist(data: Dataset, settings: Settings, anchors: Floats) -> Ints | None:
    """The likely medoids after a small change to the points."""
    distances = between(anchors, data.points, settings.metric)
    near = distances.argpartition(_SHORTLISTED, axis=1)[:, :_SHORTLISTED]
    far = distances.min(axis=0).argpartition(-_SHORTLISTED)[-_SHORTLISTED:]
    given = np.array(settings.initial_medoids or (), dtype=np.intp)
    rows = np.unique(np.concatenate([near.ravel(), far, seeded_rows(len(data), _SCATTERED), given]))
    return rows if len(rows) > settings.k else None


def _distances(data: Dataset, settings: Settings, anchors: Floats | None) -> tuple[Floats, Ints | None]:
    """To the points that may become medoids, and their rows if that is not all."""
    if len(data) > MOST_POINTS:
        raise TooManyPoints("k-medoids", len(data), MOST_POINTS)
    if data.matrix:
        return data.matrix.checked(), None
    check_directions(data, settings.metric)
    eligible = None if anchors is None else _shortlist(data, settings, anchors)
    return between(data.points, data.points if eligible is None else data.points[eligible], settings.metric), eligible


def _check_given(given: tuple[int, ...], count: int, k: int) -> None:
    if len(given) > k:
        cure = Cure(f"Set k to {len(given)}", {"k": len(given), "initial_medoids": given})
        raise InputError(f"There are {len(given)} initial medoids, and k is only {k}.", cure)
    if given and max(given) >= count:
        cure = Cure("Start with BUILD", {"initial_medoids": None})
        raise InputError(f"An initial medoid is past the last of the {counted(count, 'point')}.", cure)


def runs(data: Dataset, settings: Settings, anchors: Floats | None = None) -> Iterator[PamRun]:
    """Longer and longer. BUILD's steps come together, since it may yet find too few distinct points."""
    given = settings.initial_medoids or ()
    _check_given(given, len(data), settings.k)
    distances, eligible = _distances(data, settings, anchors)

    @lru_cache(4)
    def assigned(step: PamStep) -> Assignment:
        return Assignment.of(distances_from(data, settings.metric, step.medoids), step.medoids)

    steps: tuple[PamStep, ...] = ()
    for step in pam(distances, settings.k, given, eligible):
        steps += (step,)
        if len(step.medoids) == settings.k:
            yield PamRun(steps, assigned, None if eligible is None else len(eligible))


def now(scene: MedoidScene) -> PamStep:
    return scene.record.steps[scene.step]


def distances_from(data: Dataset, metric: str, rows: Ints) -> Floats:
    """(m, n) from these points to all."""
    return data.matrix.values[rows] if data.matrix else between(data.points[rows], data.points, metric)


def assignment(scene: MedoidScene) -> Assignment:
    return scene.record.assignment(now(scene))


def kmeans_centroids(scene: MedoidScene) -> Floats | None:
    """What the k-means lab finds by default, if it is asked for and ready."""
    data, k = scene.data, len(scene.record.steps[-1].medoids)
    if data.is_matrix or not scene.settings.centroids:
        return None

    def fit() -> Floats | None:
        try:
            return kmeans(data.points, k).centers
        except InputError:
            return None

    key = "k-means centroids", k
    return data.memo(key, fit) if data.points.size * k <= _AT_ONCE else scene.later(key, fit)
