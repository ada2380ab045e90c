"""The state of one window: gestures come in, and a Frame goes out."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from explorer.controller.history import History, Snapshot
from explorer.controller.live_run import LiveRun
from explorer.controller.pointing import Pointing
from explorer.controller.problems import BannerMessage, Problems
from explorer.controller.runner import Job, Runner
from explorer.controller.timeline import Timeline
from explorer.core.errors import InputError
from explorer.io.provenance import file_of, files_behind
from explorer.io.sources import Opened, open_source, opened_table
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.labs.shared.plots import ALL_COLUMNS, ALL_ROWS, CHOOSE_DATA
from explorer.model.dataset import QUICK_PRODUCTS, Dataset
from explorer.model.document import END, Document, Edit
from explorer.model.frame import Button, Frame, Gesture
from explorer.model.table import Table

__all__ = ["BannerMessage", "Controller"]

T = TypeVar("T")


@dataclass
class _Drag:
    """How things stood when the button went down, so that all its edits make one undo."""

    before: Snapshot
    scene: Scene[Any, Any] | None
    among_points: bool
    recorded: bool = False


class Controller(Pointing, Problems):
    """on_cancel: called with the channel of a job that the user stopped.

    on_gesture: by the first word of a key, who answers it in place of the lab.
    """

    def __init__(self, document: Document, runner: Runner, places: Mapping[str, int] | None = None) -> None:
        super().__init__()
        self.document = document
        self.runner = runner
        self.history = History()
        self.timeline = Timeline(lambda: (self.document.lab, self.run), self.refresh, places or {})
        self.playback = self.timeline.playback
        self.on_open: list[Callable[[Opened], None]] = []
        self.on_cancel: list[Callable[[Hashable], None]] = []
        self.on_gesture: dict[str, Callable[[Gesture], None]] = {}
        self._runs: dict[str, LiveRun] = {}
        self._drag: _Drag | None = None
        self._sources: dict[int, set[Path]] = {}
        # While a lesson asks a question, it takes out of the frame what would give the answer away.
        self.conceal: Callable[[Frame], Frame] = lambda frame: frame
        self.frame: Frame
        self.refresh()

    @property
    def lab(self) -> Lab[Any, Any]:
        return lab_named(self.document.lab)

    @property
    def run(self) -> LiveRun:
        name = self.document.lab
        if name not in self._runs:
            self._runs[name] = LiveRun(self.runner, name, self.refresh)
        return self._runs[name]

    @property
    def subject(self) -> object:
        """What the frame is a picture of, at whatever step. A handle's key means nothing once this has changed."""
        scene = self.run.scene
        return self.document.lab, scene and (scene.data, scene.settings, scene.seed)

    def refresh(self) -> None:
        self.frame = self.conceal(self.run.show(self.document, self.timeline.place, self.selection, self.dragging))
        if not self.timeline.has_next:
            self.playback.playing = False
        self.announce()

    def advance(self, seconds: float) -> None:
        self.timeline.advance(seconds)
        self.announce_motion()

    @property
    def sequel(self) -> Button | None:
        """What stepping forward does, if the run is at its end."""
        return self.frame.sequel if self.run.finished and not self.timeline.has_next else None

    def step_forward(self) -> None:
        if sequel := self.sequel:
            self.react(Gesture("click", sequel.key))
        else:
            self.timeline.step_by(1)

    def collect_results(self) -> None:
        # A job that was waited for has been delivered already.
        if self.runner.jobs:
            with self.one_announcement():
                self.runner.drain()

    # Edits

    def edit(self, edit: Edit) -> None:
        if edit.source is not None:
            self.open(edit.source)
            return
        if edit.lab:
            # Made by a key in mid-drag. What is being dragged belongs to the lab and the data from before.
            self._drag = None
        try:
            document = apply(self._drag.before.document if self._drag else self.document, edit)
        except InputError as error:
            self._refuse(error)
            return
        # A table that is made from this one comes from the same files.
        self._sources.setdefault(document.dataset.table.lineage, self.sources)
        self._commit(document, edit.name)
        if edit.selection is not None:
            self.selection = edit.selection
        if edit.place is not None:
            self.timeline.places[document.lab] = edit.place
        self.playback.playing |= edit.play
        self.playback.begin(animate=self._drag is None)
        self.refresh()

    def edit_nested(self, edit: Edit) -> None:
        try:
            # A control that was held down may outlast its lab.
            if self.lab.nested(self.document):
                self.edit(self.lab.edit_nested(self.document, edit))
        except InputError as error:
            self._refuse(error)

    def choose_lab(self, name: str) -> None:
        self.edit(Edit(f"Switch to {LAB_TITLES[name]}", lab=name))

    def react(self, gesture: Gesture) -> None:
        dataset = self.document.dataset
        if gesture.key and gesture.key[0] in self.on_gesture:
            self.on_gesture[gesture.key[0]](gesture)
        elif gesture.key[:1] == (CHOOSE_DATA,):
            _, name, choices = gesture.key
            self.choose_data(name, **dict(choices))
        elif gesture.key == ALL_COLUMNS:
            self.choose_data("Use All Columns", columns=dataset.all_columns_with_categories)
        elif gesture.key == ALL_ROWS:
            self.edit(Edit("Use All Rows", sample=0))
        elif scene := self._drag.scene if self._drag else self._current_scene():
            try:
                edit = self.lab.react(scene, gesture)
            except InputError as error:
                self.report(error)
                return
            if edit:
                self.edit(edit)

    def change_data(self, name: str, change: Callable[[Dataset], Dataset]) -> None:
        """If the lab cannot use the result because it is a distance matrix, one that can takes over."""
        try:
            dataset, lab = change(self.document.dataset), self.document.lab
            if dataset.is_matrix and not lab_named(lab).takes_matrix:
                lab = next(other for other in LAB_TITLES if lab_named(other).takes_matrix)
            lab_named(lab).admit(dataset)
        except InputError as error:
            self.report(error)
            return
        self.edit(Edit(name, dataset=dataset, lab=lab))

    def change_data_slowly(self, name: str, title: str, change: Callable[[Dataset], Dataset]) -> None:
        before = self.document.dataset

        def then(after: Dataset) -> None:
            # Whatever was done in the meantime must not be overwritten.
            if self.document.dataset is before:
                self.change_data(name, lambda _: after)

        def work() -> Dataset:
            after = change(before)
            # The picture is kept once it is computed, which spares the window's thread.
            _ = after.plane
            return after

        self.task("table", title, work, then)

    def choose_data(self, name: str, **choices: Any) -> None:
        """See `Dataset.choose`."""
        dataset = self.document.dataset
        rows, width = len(dataset.table), max(len(choices.get("columns", ())), len(dataset.coordinates))
        if rows * width * min(rows, width) > QUICK_PRODUCTS:
            self.change_data_slowly(name, "Projecting", lambda dataset: dataset.choose(**choices))
        else:
            self.change_data(name, lambda dataset: dataset.choose(**choices))

    def begin_drag(self, *, among_points: bool = False) -> None:
        self.playback.playing = False
        self._drag = _Drag(Snapshot(self.document, dict(self.timeline.places), ""), self._current_scene(), among_points)

    def end_drag(self) -> None:
        self._drag = None
        if self.run.is_held:
            self.refresh()
        else:
            self.announce()

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    @property
    def points_come_first(self) -> bool:
        """The hand is dragging on their plot, and there is no time to keep everything else up to date."""
        return self._drag is not None and self._drag.among_points and self.run.is_short_of_time

    def undo(self) -> None:
        self._restore(self.history.undo)

    def redo(self) -> None:
        self._restore(self.history.redo)

    def _restore(self, step: Callable[[Document, Mapping[str, int]], Snapshot | None]) -> None:
        if not self._drag and (snapshot := step(self.document, self.timeline.places)):
            self._become(snapshot.document)
            self.timeline.places = dict(snapshot.places)
            self.playback.playing = False
            self.playback.begin(animate=True)
            self.refresh()

    def _current_scene(self) -> Scene[Any, Any] | None:
        scene = self.run.scene
        return scene if scene and scene.data is self.document.data else None

    def _commit(self, document: Document, name: str) -> None:
        if document is self.document:
            return
        if self._drag is None:
            self.history.record(Snapshot(self.document, dict(self.timeline.places), name))
        elif not self._drag.recorded:
            self._drag.recorded = True
            self.history.record(replace(self._drag.before, name=name))
        if self.run.finished and self.timeline.step and not self.timeline.has_next:
            self.timeline.places[self.document.lab] = END
        self._become(document)

    def _become(self, document: Document) -> None:
        old, self._reported = self.document, None
        if document.lab != old.lab:
            self.run.suspend()
            self.playback.playing = False
        if document.data.space != old.data.space or len(document.data) != len(old.data):
            self.selection, self.hovered = (), ()
        self.document = document

    @property
    def sources(self) -> set[Path]:
        """The files that the data on screen was made from."""
        table = self.document.dataset.table
        return self._sources.get(table.lineage, set()) | file_of(table)

    def add_sources(self, paths: Iterable[Path]) -> None:
        self._sources[self.document.dataset.table.lineage] = self.sources.union(paths)

    # Background tasks

    def task(
        self,
        channel: Hashable,
        title: str,
        work: Callable[[], T],
        then: Callable[[T], None],
        failed: Callable[[InputError], None] | None = None,
    ) -> None:
        """Do `work` on a worker and `then` on the GUI thread. An InputError goes to `failed`, or else to the banner.

        A task with no title shows no progress.
        """
        job = Job(title, lambda: [work()], lambda result, last: then(result) if last else None, failed or self.report)
        self.runner.submit(channel, job)
        self.announce()

    def open(self, source: str) -> None:
        self.task("open", "Opening", lambda: open_source(source), self.adopt)

    def open_table(self, read: Callable[[], Table]) -> None:
        self.task("open", "Opening", lambda: opened_table(read()), self.adopt)

    def adopt(self, opened: Opened) -> None:
        """Work on newly opened data, unless the lab cannot use it: then the points on screen stay."""
        document = opened.onto(self.document)
        try:
            # A session may have been saved half typed.
            if not opened.whole:
                lab_named(document.lab).admit(document.dataset)
        except InputError as error:
            self._reported = BannerMessage(str(error))
            if other := next((name for name in LAB_TITLES if lab_named(name).admits(document.dataset)), None):
                elsewhere = replace(opened, lab=other)
                self._reported = BannerMessage(
                    str(error), f"Open in {LAB_TITLES[other]}", lambda: self.adopt(elsewhere)
                )
            self.announce()
            return
        self.present(document, f"Open {document.dataset.table.title}", opened.places, opened.selection)
        self.add_sources(files_behind(opened))
        for listener in self.on_open:
            listener(opened)

    def present(self, document: Document, name: str, places: Mapping[str, int], rows: tuple[int, ...] = ()) -> None:
        """Replace the whole document, as one edit that can be undone, and select `rows`."""
        self._drag = None
        self.playback.begin(animate=document.dataset is self.document.dataset)
        self._commit(document, name)
        self.timeline.places, self.playback.playing, self.selection = dict(places), False, rows
        self.refresh()

    def cancel_work(self) -> None:
        """Stop the newest job, which is the one whose progress is on show."""
        if channels := [channel for channel, job in self.runner.jobs.items() if job.title]:
            channel = channels[-1]
            if self.run.owns(channel):
                self.run.stop()
            self.runner.cancel(channel)
            for listener in self.on_cancel:
                listener(channel)
            self.refresh()

    def resume(self) -> None:
        self.run.suspend()
        self.refresh()
