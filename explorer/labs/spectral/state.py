"""The spectral lab's settings, its record of a run, and its steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, get_args

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.center_checks import MOST_CLUSTERS
from explorer.core.spectral.fit import MOST_NEIGHBORS, Spectral
from explorer.labs.base.kinds import Whole
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting
from explorer.labs.spectral.matrix import Matrix
from explorer.model.dataset import Dataset

Phase = Literal["graph", "matrix", "eigenvalues", "embed", "kmeans", "back"]
PHASES: tuple[Phase, ...] = get_args(Phase)
# On the rows of length 1.
_SPOT = 0.15


@dataclass(frozen=True)
class Settings:
    k: int = setting(3, Whole(1, MOST_CLUSTERS), "Clusters k", "The number of clusters, and of eigenvectors")
    neighbors: int | None = setting(
        None,
        Whole(1, MOST_NEIGHBORS),
        "Neighbors",
        "How many of its nearest points each point is linked to. Left empty, it is the number that parts the graph "
        "most clearly into k",
    )


@dataclass(frozen=True, eq=False)
class SpectralRun:
    """shuffled, ordered: the weight matrix with its nodes in no order, and by cluster.

    example: the row whose neighbors are shown. cut: how many edges join two clusters.
    """

    fit: Spectral
    shuffled: Matrix
    ordered: Matrix
    example: int
    cut: int

    @classmethod
    def of(cls, data: Dataset, fit: Spectral) -> Self:
        graph = fit.graph
        labels = fit.labels[graph.neighbors.sites.first_row]
        # It does not depend on the settings, so that it stays the same while they change.
        example = int(np.square(data.plane - np.quantile(data.plane, 0.8, axis=0)).sum(axis=1).argmin())
        cut = int(np.count_nonzero(np.diff(labels[graph.edges])))
        return cls(fit, Matrix.shuffled(graph), Matrix.ordered(graph, labels), example, cut)

    @property
    def k(self) -> int:
        return len(self.fit.centers)

    @cached_property
    def is_piled(self) -> bool:
        """Whether every cluster has shrunk to a spot, or nearly."""
        offsets = self.places - self.fit.centers[self.fit.labels]
        return bool(np.bincount(self.fit.labels, minlength=self.k).all() and np.abs(offsets).max() < _SPOT)

    @property
    def shown(self) -> tuple[int, int]:
        """The eigenvectors across and up. The first is constant, so it is shown only if no other is left."""
        return min(1, self.k - 1), 2 if self.k > 2 else 0

    @property
    def places(self) -> Floats:
        """(n, k) each row's eigenvector coordinates."""
        return self.fit.places[self.fit.graph.neighbors.sites.of_row]


SpectralScene = Scene[Settings, SpectralRun]


def phase_of(scene: SpectralScene) -> Phase:
    return PHASES[scene.step]
