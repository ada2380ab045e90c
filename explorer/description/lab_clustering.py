"""The clusters of one step of any lab: their colors, and the checks that run the lab again."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from explorer.core.arrays import Ints, seeded_rows
from explorer.core.errors import InputError
from explorer.core.linkage.tree import MergeTree
from explorer.core.lru import LruCache
from explorer.core.validation import cophenetic_correlation
from explorer.description.annotating import inks_of
from explorer.description.clustering import Clustering
from explorer.description.measuring import distances_of
from explorer.description.reruns import Baseline, Reruns, Stability
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import AtOnce, Scene
from explorer.model.frame import Figure

T = TypeVar("T")

MOST_FOR_COPHENETIC = 5_000
_CHECKS_KEPT = 8


@dataclass(frozen=True, eq=False)
class Group:
    """A cluster, or the points in none (-1). index: its place in a profile."""

    index: int
    cluster: int
    rows: Ints
    ink: int
    name: str

    @property
    def title(self) -> str:
        return self.name if self.cluster < 0 else f"{self.cluster + 1} {self.name}".rstrip()


class LabClustering(Clustering):
    """stage: the lab's picture of the scene, which says the clusters' colors."""

    def __init__(self, lab: Lab[Any, Any], scene: Scene[Any, Any], most: int, stage: Figure | None = None) -> None:
        self.lab, self.scene, self._stage = lab, replace(scene, later=AtOnce()), stage
        labels = lab.labels(self.scene)
        labels = np.full(len(scene.data), -1) if labels is None else np.asarray(labels, dtype=np.intp)
        super().__init__(scene.data, labels, distances_of(scene.data, scene.settings), most)

    @property
    def tree(self) -> MergeTree | None:
        return self.lab.tree(self.scene)

    @property
    def has_clusters(self) -> bool:
        """Before its first merge, a dendrogram has only points."""
        return self.count > 0 and (self.count < len(self.data) or self.scene.at_end)

    @cached_property
    def is_final(self) -> bool:
        """Whether these are the clusters that the run ends with."""
        scene = self.scene
        if scene.at_end or not scene.finished:
            return scene.at_end
        last = self.lab.labels(scene.at_last_step())
        return last is not None and np.array_equal(last, self.labels)

    def groups(self, names: Mapping[int, str]) -> list[Group]:
        """The listed clusters, and then the points in none if there are any."""
        firsts = {cluster: int(rows[0]) for cluster, rows in zip(self.listed.tolist(), self.members, strict=False)}
        inks = inks_of(self._stage, firsts)
        groups = [
            Group(index, cluster, self.members[index], inks[cluster], names.get(cluster, ""))
            for index, cluster in enumerate(firsts)
        ]
        if len(loose := self.members[len(groups)]):
            groups.append(Group(len(groups), -1, loose, -1, "noise" if self.is_final else "unassigned"))
        return groups

    @cached_property
    def cophenetic(self) -> float | None:
        tree, rows = self.tree, seeded_rows(len(self.data), MOST_FOR_COPHENETIC)
        return None if tree is None else cophenetic_correlation(tree, self.distances, rows)

    def _checked(self, name: str, check: Callable[[Reruns], T]) -> T | InputError:
        """The latest results stay with the data, so that a report need not repeat the runs that the view has made."""
        scene = self.scene
        kept: LruCache[Hashable, T] = self.data.memo(name, lambda: LruCache(_CHECKS_KEPT))
        key = self.lab, scene.settings, scene.seed, hash(self.labels.tobytes()), len(self.listed)
        try:
            return kept.get_or_compute(key, lambda: check(Reruns(self.lab, scene)))
        except InputError as error:
            return error

    @cached_property
    def stability(self) -> Stability | InputError:
        """Of the listed clusters, or why it cannot be measured."""
        return self._checked("stability", lambda reruns: reruns.stability(self.labels, self.listed))

    @cached_property
    def baseline(self) -> Baseline | InputError:
        return self._checked("baseline", lambda reruns: reruns.baseline(self.labels))
