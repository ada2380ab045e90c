"""The HDBSCAN lab: core distances, their spanning tree, a sweep of ε, and the most stable branches."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.dbscan.hdbscan import Hdbscan, usual_neighbors, with_usual_size
from explorer.core.dbscan.neighbors import MOST_MIN_POINTS, MOST_POINTS, Neighbors, Sites
from explorer.core.dbscan.reachability import ReachabilityTree
from explorer.core.errors import TooManyPoints
from explorer.core.rounding import rounded
from explorer.labs.base.lab import Lab
from explorer.labs.hdbscan.method import hdbscan_method
from explorer.labs.hdbscan.pictures import LEVEL, chart, stage
from explorer.labs.hdbscan.state import HdbscanRun, HdbscanScene, Settings, labels_of, phase_of, reach_of
from explorer.labs.hdbscan.words import caption, next_step, why
from explorer.labs.shared.neighborhoods import RIM, has_circles, sites_in_rim, tally
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Frame, Gesture
from explorer.model.method import Method
from explorer.model.trace import Trace


def _hint(scene: HdbscanScene) -> str:
    if phase_of(scene) == "core" and has_circles(scene.data):
        return "Drag the circle's handle to change minPts."
    return "Drag the chart's dashed line to change ε." if phase_of(scene) == "sweep" else ""


class HdbscanLab(Lab[Settings, HdbscanRun]):
    settings_class = Settings
    about = "Hierarchical DBSCAN: try every ε at once, and keep the most stable clusters, whatever their densities"

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[HdbscanRun]]:
        return self.run_again(data, settings, seed, None)

    def run_again(
        self, data: Dataset, settings: Settings, seed: int, earlier: HdbscanRun | None
    ) -> Iterator[Trace[HdbscanRun]]:
        """The tree depends on minPts alone."""
        if len(data) > MOST_POINTS:
            raise TooManyPoints("HDBSCAN", len(data), MOST_POINTS)
        least = settings.min_points
        if earlier and earlier.neighbors.min_points == least:
            tree = earlier.fit.tree
        else:
            sites = Sites.of(data.points)
            tree = ReachabilityTree.of(Neighbors.of(sites, least) if least else usual_neighbors(sites))
        size = settings.min_cluster_size
        run = HdbscanRun.of(Hdbscan.of(tree, size) if size else with_usual_size(tree))
        yield Trace(run, len(run.phases))

    def searched_values(self, scene: HdbscanScene) -> dict[str, Any]:
        return {} if scene.settings.min_cluster_size else {"min_cluster_size": scene.record.fit.min_cluster_size}

    def frame(self, scene: HdbscanScene) -> Frame:
        run, about_point = scene.record, why(scene) if scene.selection else None
        values = {"min_cluster_size": run.fit.min_cluster_size, "min_points": run.neighbors.min_points}
        words = caption(scene), next_step(scene)
        return Frame(stage(scene), *words, chart(scene), about_point, values=values, hint=_hint(scene))

    def method(self, scene: HdbscanScene) -> Method:
        return hdbscan_method(phase_of(scene))

    def react(self, scene: HdbscanScene, gesture: Gesture) -> Edit | None:
        run = scene.record
        if gesture.kind == "drag" and gesture.key == LEVEL:
            leaves_at = run.fit.condensed.leaves_at
            reach = rounded(1 / np.clip(gesture.at[1], 0.5 / leaves_at.max(), 1.02 / leaves_at.min()))
            return Edit("Change ε", {"reach": reach}, place=run.step_nearest(reach))
        if gesture.kind == "drag" and gesture.key[0] == RIM:
            inside = int(run.neighbors.sites.copies[sites_in_rim(scene.data, run.neighbors, gesture)].sum())
            return Edit("Change minPts", {"min_points": min(max(inside, 2), MOST_MIN_POINTS)})
        return None

    def labels(self, scene: HdbscanScene) -> Ints:
        return labels_of(scene)

    def report(self, scene: HdbscanScene) -> dict[str, Any]:
        fit = scene.record.fit
        return {
            "labels": fit.labels,
            **tally(fit.labels),
            "stabilities": fit.stability[fit.clusters],
            "min_cluster_size": fit.min_cluster_size,
            "min_points": scene.record.neighbors.min_points,
        }

    def facts(self, scene: HdbscanScene) -> dict[str, Any]:
        if phase_of(scene) != "sweep":
            return {}
        return {"level": {"reach": reach_of(scene), **tally(labels_of(scene))}}


LAB = HdbscanLab()
