"""The spectral lab: a neighbor graph, its eigenvalues, and k-means on the points' eigenvector coordinates."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.spectral.fit import MOST_NEIGHBORS, spectral
from explorer.labs.base.lab import Lab
from explorer.labs.shared.neighborhoods import RIM, has_circles, sites_in_rim
from explorer.labs.spectral.method import spectral_method
from explorer.labs.spectral.pictures import EIGENVALUE, GAP, chart, stage
from explorer.labs.spectral.state import PHASES, Settings, SpectralRun, SpectralScene, phase_of
from explorer.labs.spectral.words import NEXT_STEPS, caption, why
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Frame, Gesture
from explorer.model.method import Method
from explorer.model.trace import Trace


def _hint(scene: SpectralScene) -> str:
    if phase_of(scene) == "graph" and has_circles(scene.data):
        return "Drag the circle's handle to change the neighbors."
    return "Drag the chart's dashed line to change k." if phase_of(scene) == "eigenvalues" else ""


class SpectralLab(Lab[Settings, SpectralRun]):
    settings_class = Settings
    about = "Spectral clustering: link neighbors into a graph, and run k-means on the eigenvectors of its Laplacian"

    def uses_seed(self, settings: Settings) -> bool:
        return True

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[SpectralRun]]:
        yield Trace(SpectralRun.of(data, spectral(data.points, settings.k, settings.neighbors, seed)), len(PHASES))

    def searched_values(self, scene: SpectralScene) -> dict[str, Any]:
        return {} if scene.settings.neighbors else {"neighbors": max(1, scene.record.fit.graph.count)}

    def frame(self, scene: SpectralScene) -> Frame:
        words, about_point = (caption(scene), NEXT_STEPS[scene.step]), why(scene) if scene.selection else None
        values = {"neighbors": max(1, scene.record.fit.graph.count)}
        return Frame(stage(scene), *words, chart(scene), about_point, values=values, hint=_hint(scene))

    def method(self, scene: SpectralScene) -> Method:
        return spectral_method(scene.step)

    def react(self, scene: SpectralScene, gesture: Gesture) -> Edit | None:
        fit = scene.record.fit
        if gesture.kind == "drag" and gesture.key[0] == RIM:
            others = len(sites_in_rim(scene.data, fit.graph.neighbors, gesture)) - 1
            return Edit("Change Neighbors", {"neighbors": min(max(others, 1), MOST_NEIGHBORS)})
        if gesture.kind == "drag" and gesture.key == GAP:
            k = int(np.clip(gesture.at[0], 1, len(fit.eigenvalues)))
        elif gesture.kind == "click" and gesture.key[0] == EIGENVALUE:
            k = gesture.key[1]
        else:
            return None
        # The same graph has the same eigenvalues, so the chart holds still.
        return Edit("Change k", {"k": min(k, MOST_CLUSTERS), "neighbors": max(1, fit.graph.count)})

    def labels(self, scene: SpectralScene) -> Ints:
        return scene.record.fit.labels if phase_of(scene) in ("kmeans", "back") else np.full(len(scene.data), -1)

    def report(self, scene: SpectralScene) -> dict[str, Any]:
        fit = scene.record.fit
        return {
            "labels": fit.labels,
            "eigenvalues": fit.eigenvalues,
            "neighbors": fit.graph.count,
            "components": fit.graph.pieces,
            "edges": len(fit.graph.edges),
            "cut_edges": scene.record.cut,
        }


LAB = SpectralLab()
