"""The state of the Clusters view: what it shows of the step on screen, computed in the background."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from explorer.controller.background_results import BackgroundResults
from explorer.controller.controller import Controller
from explorer.core.lru import LruCache
from explorer.description.figures.subject import Subject, link
from explorer.description.keys import CONTINUE
from explorer.description.lab_clustering import LabClustering
from explorer.description.names import prepare_for_naming, renamed
from explorer.description.topics import TOPICS, Choice, figure_for, needs_draft
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Figure, Page
from explorer.model.prose import note

_MOST_CLUSTERS = 16
# Each holds some arrays with a number for every point.
_STEPS_KEPT, _FIGURES_KEPT = 3, 6


@dataclass(frozen=True, eq=False)
class _Shown:
    figure: Figure
    subject: Subject
    choice: Choice


class Describing:
    """wide: the view has room for parts side by side. is_current: the figure is of the step on screen."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._later = BackgroundResults(controller.runner, "description", controller.refresh, _FIGURES_KEPT)
        self._clusterings: LruCache[Hashable, Callable[[], LabClustering]] = LruCache(_STEPS_KEPT)
        self._data: Dataset | None = None
        self._step: Hashable = None
        self._shown: _Shown | None = None
        self._choice = Choice()
        self.wide = False
        self.is_current = False
        controller.on_cancel.append(self._pause)

    @property
    def topics(self) -> list[str]:
        """Those that the data and the lab have."""
        controller, scene = self._controller, self._controller.run.scene
        lacking = {"Profile", "Confusion"} if controller.document.dataset.is_matrix else set()
        if scene is None or controller.lab.tree(scene) is None:
            lacking.add("Heat map")
        return [topic for topic in TOPICS if topic not in lacking]

    @property
    def choice(self) -> Choice:
        """Without what the present data and lab do not have."""
        choice, table = self._choice, self._controller.document.dataset.table
        against = choice.against if choice.against and choice.against in table.names() else None
        return replace(choice, topic=choice.topic if choice.topic in self.topics else Choice.topic, against=against)

    def choose(self, **changes: Any) -> None:
        """See `Choice`."""
        self._choice = replace(self._choice, **changes)
        self.resume()

    def resume(self) -> None:
        self._later.resume()
        self._controller.refresh()

    def _pause(self, channel: Hashable) -> None:
        if channel == self._later.channel:
            self._later.pause()

    def rest(self) -> None:
        """The view is out of sight."""
        self._later.cancel()

    def figure(self) -> Figure:
        """Until that of this step is ready, the one before stands in for it."""
        run, data, choice = self._controller.run, self._controller.document.data, self.choice
        scene, before = None if run.stale else run.scene, self._shown
        if data is not self._data:
            self._data = data
            self._later.clear()
            self._clusterings.clear()
        shown = self._later.serve(lambda: self._most_complete(scene, choice) if scene else None)
        self.is_current = shown is not None
        if shown is None and before and self._can_stand_in(before, data, choice) and not self._later.paused:
            shown = before
        self._shown = shown
        if self._later.paused:
            return Page([note("The computation was stopped."), link("Continue", CONTINUE)])
        if self._later.error:
            return Page([note(str(self._later.error))])
        return (
            shown.figure if shown else Page([note("Computing…" if scene or run.running else "There are no clusters.")])
        )

    def _can_stand_in(self, shown: _Shown, data: Dataset, choice: Choice) -> bool:
        old, run = shown.subject.clustering, self._controller.run
        same_rows = old.data.space == data.space and len(old.data) == len(data)
        return same_rows and old.lab is self._controller.lab and shown.choice == choice and run.scene is not None

    def _most_complete(self, scene: Scene[Any, Any], choice: Choice) -> _Shown | None:
        controller, wide = self._controller, self.wide
        step = scene.trace, scene.step, scene.finished, scene.settings
        if step != self._step:
            self._step = step
            self._later.resume()
        make = partial(LabClustering, controller.lab, scene, _MOST_CLUSTERS, controller.frame.stage)
        clustering, names = self._clusterings.get_or_compute(step, lambda: cache(make)), controller.run.names

        def build(whole: bool) -> _Shown:
            prepare_for_naming(scene.data)
            subject = Subject(clustering(), names, live=True, wide=wide)
            return _Shown(figure_for(subject, choice, whole=whole), subject, choice)

        shown = None
        for whole in (False, True) if needs_draft(choice, len(scene.data)) else (True,):
            key = clustering, choice, tuple(names.items()), wide, whole
            if (draft := self._later(key, partial(build, whole))) is None:
                break
            shown = draft
        return shown

    @property
    def subject(self) -> Subject | None:
        """What the figure shows."""
        return self._shown.subject if self._shown else None

    @property
    def against(self) -> str | None:
        """The column of the confusion table on show, whose profile has been computed for it."""
        shown = self._shown
        if self.choice.against or not (shown and shown.subject.clustering.has_clusters):
            return self.choice.against
        return shown.subject.clustering.profile.closest_category(shown.subject.clustering.data)

    def rename(self, subject: Subject, cluster: int, text: str) -> None:
        """The name goes to the points that the user saw in that cluster, whatever has happened since."""
        annotations, clustering = self._controller.document.annotations, subject.clustering
        if clustering.data.table.lineage == self._controller.document.dataset.table.lineage:
            names = renamed(annotations.names, clustering.data, clustering.labels, cluster, text)
            self._controller.edit(Edit("Name Cluster", annotations=replace(annotations, names=names)))
