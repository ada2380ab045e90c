"""The HDBSCAN lab's settings, its record of a run, and what each step of the run stands for."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dbscan.hdbscan import Hdbscan
from explorer.core.dbscan.neighbors import MOST_MIN_POINTS, MOST_POINTS, Neighbors
from explorer.labs.base.kinds import Real, Whole
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting
from explorer.labs.hdbscan.outlines import Outline, outlines_of

Phase = Literal["core", "tree", "sweep", "stability", "select"]

FIRST_LEVEL = 2
_MOST_SPLITS_SHOWN = 5


@dataclass(frozen=True)
class Settings:
    min_cluster_size: int | None = setting(
        None,
        Whole(2, MOST_POINTS),
        "Min cluster size",
        "A smaller group that breaks away is points that a cluster loses, and no cluster of its own. Left empty, it "
        "is the square root of the number of points, or less if a smaller group lies clearly apart",
    )
    min_points: int | None = setting(
        None,
        Whole(1, MOST_MIN_POINTS),
        "minPts",
        "A point's core distance is the radius that holds this many points, itself included. Left empty it is 2 to 5, "
        "or more for coarsely rounded values",
    )
    reach: float | None = setting(
        None,
        Real(0, above=True),
        "Radius ε",
        "Takes the place of the nearest level of the sweep",
        place="stored",
        reruns=False,
        lost_with=("source",),
    )


def _inks(fit: Hdbscan) -> Ints:
    """A selected branch has its cluster's number, and any branch the same as its larger part."""
    condensed, unused = fit.condensed, len(fit.clusters)
    inks = np.full(len(condensed), -1)
    inks[fit.clusters] = np.arange(len(fit.clusters))
    larger_parts = range(1, len(condensed), 2)
    for larger in reversed(larger_parts):
        if inks[larger] >= 0:
            inks[condensed.parent[larger]] = inks[larger]
    for larger in larger_parts:
        if inks[larger] < 0:
            inks[larger : larger + 2] = inks[condensed.parent[larger]], unused
            unused += 1
    inks[0] = max(inks[0], 0)
    return inks


def _levels(fit: Hdbscan) -> Floats:
    """Falling values of ε: just under each of the main splits, and then where half of the points are noise."""
    condensed = fit.condensed
    lesser_worth = np.maximum(fit.stability, fit.below)[1:].reshape(-1, 2).min(axis=1)
    splits = np.unique(condensed.top[1::2][lesser_worth.argsort()[-_MOST_SPLITS_SHOWN:]])
    levels = np.maximum(0.9 * splits, np.sqrt(splits) * np.sqrt(np.append(0, splits[:-1])))[::-1]
    half = float(np.median(condensed.leaves_at[fit.tree.neighbors.sites.of_row]))
    return np.append(levels, half) if half < 0.9 * levels.min(initial=np.inf) else levels


@dataclass(frozen=True, eq=False)
class HdbscanRun:
    """inks: (b,) each branch's color. core_distances: (n,), sorted. examples: a sparse and a dense row."""

    fit: Hdbscan
    inks: Ints
    levels: Floats
    outlines: list[Outline]
    core_distances: Floats
    examples: tuple[int, int]

    @classmethod
    def of(cls, fit: Hdbscan) -> Self:
        neighbors = fit.tree.neighbors
        # By a measure that does not depend on minPts, so that they stay the same while it changes.
        by_density = neighbors.distances[:, -1].argsort()
        sparse, dense = by_density[len(by_density) * 19 // 20], by_density[: len(by_density) // 3 + 1]
        farthest = dense[np.square(neighbors.sites.points[dense] - neighbors.sites.points[sparse]).sum(axis=1).argmax()]
        examples = int(neighbors.sites.first_row[sparse]), int(neighbors.sites.first_row[farthest])
        core_distances = np.sort(neighbors.core_distance[neighbors.sites.of_row])
        return cls(fit, _inks(fit), _levels(fit), outlines_of(fit.condensed), core_distances, examples)

    @property
    def neighbors(self) -> Neighbors:
        return self.fit.tree.neighbors

    @property
    def phases(self) -> list[Phase]:
        sweep: list[Phase] = ["sweep"] * len(self.levels)
        return ["core", "tree", *sweep, "stability", "select"]

    def step_nearest(self, reach: float) -> int:
        return FIRST_LEVEL + int(np.abs(np.log(self.levels) - np.log(reach)).argmin())


HdbscanScene = Scene[Settings, HdbscanRun]


def phase_of(scene: HdbscanScene) -> Phase:
    return scene.record.phases[scene.step]


def reach_of(scene: HdbscanScene) -> float:
    """The ε of a step of the sweep."""
    by_hand = scene.settings.reach
    if by_hand and scene.record.step_nearest(by_hand) == scene.step:
        return by_hand
    return float(scene.record.levels[scene.step - FIRST_LEVEL])


def labels_of(scene: HdbscanScene) -> Ints:
    run, condensed = scene.record, scene.record.fit.condensed
    match phase_of(scene):
        case "core" | "tree":
            return np.full(len(scene.data), -1)
        case "sweep":
            branches = condensed.at(reach_of(scene))
        case "stability":
            branches = condensed.within(condensed.first_child == 0)
        case "select":
            return run.fit.labels
    return np.where(branches < 0, -1, run.inks[branches])[run.neighbors.sites.of_row]
