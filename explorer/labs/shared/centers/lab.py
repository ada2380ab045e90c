"""A lab that steps from centers, which people can move, add and remove."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from explorer.core.agreement import adjusted_rand_index
from explorer.core.arrays import Floats, Ints
from explorer.core.center_checks import check_points
from explorer.core.errors import InputError, TooManyPoints
from explorer.core.nearest import nearest_centers
from explorer.core.restarts import StepT
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import TYPE_IN
from explorer.labs.shared.centers.algorithm import Algorithm
from explorer.labs.shared.centers.hand_edits import EditedCenters, clicked_at, dropped_at, hand_edit, loneliest_point
from explorer.labs.shared.centers.other_runs import OtherRuns, default_start
from explorer.labs.shared.centers.pictures import center_marks, coordinates, histogram, loss_plot, statistic_cells
from explorer.labs.shared.centers.restarts import runs_wanted
from explorer.labs.shared.centers.run import CenterRun, CenterState, held_start, is_blank, now, run_with_edits
from explorer.labs.shared.centers.seeding import (
    drawn_by,
    seeding_action,
    seeding_caption,
    seeding_paint,
    start_caption,
    start_in_words,
)
from explorer.labs.shared.centers.settings import CenterSettings
from explorer.labs.shared.known_classes import comparable_classes
from explorer.labs.shared.picture_stage import with_picture
from explorer.labs.shared.plots import data_plot, data_points, remark
from explorer.labs.shared.redrawing import Redrawing, Redraws
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document, Edit, Values
from explorer.model.frame import Button, Figure, Frame, Gesture, LegendEntry, Notice, Page, Plot
from explorer.model.marks import Mark, Points
from explorer.model.prose import Cell
from explorer.model.trace import Trace

S = TypeVar("S", bound=CenterSettings)

MOST_POINTS = 5_000_000
# Up to this many distances are measured while a frame is built; more wait for a worker.
_AT_ONCE = 60_000
_TYPE_CENTERS = TYPE_IN, "centers"
_CHART_HINTS = {
    "restarts": "Under Restarts, click a thumbnail to open that run.",
    "k": "Under Choose k, click a k to use it.",
}


class CenterLab(Lab[S, CenterRun[StepT]], Redraws):
    uses_scipy = False
    algorithm: Algorithm[S, StepT]

    # What a lab may supply. The defaults suit one that gives each point to one center.

    @abstractmethod
    def narrate(self, scene: Scene[S, CenterRun[StepT]], step: StepT) -> str:
        """The caption of the half-step just taken."""

    def stage(self, scene: Scene[S, CenterRun[StepT]], step: StepT) -> Plot:
        """The main plot from the start on. At the start, `step` is the one to come."""
        data, state = scene.data, now(scene)
        return self.plot(scene, (), data_points(data, lambda rows: state.clusters(data.points[rows])))

    def action(self, state: CenterState[StepT]) -> str:
        """The name of the next half-step."""
        return f"Move {self.noun}s" if state.kind == "assign" else "Assign points"

    def progress(self, scene: Scene[S, CenterRun[StepT]]) -> Figure:
        return loss_plot(scene, self.algorithm.score(scene.settings).name.capitalize())

    def why(self, scene: Scene[S, CenterRun[StepT]], step: StepT, row: int) -> Page | None:
        """Why the selected point went where it did."""
        return None

    def report(self, scene: Scene[S, CenterRun[StepT]]) -> dict[str, Any]:
        last = self.half_steps(scene)[-1]
        return {"labels": last.labels(scene.data.points), "centers": last.centers, "loss": last.loss}

    def descriptions(self, scene: Scene[S, CenterRun[StepT]]) -> list[str]:
        """A sentence on each center, for its tooltip."""
        state = now(scene)
        return [
            f"{self.noun.capitalize()} {center_id + 1} at {coordinates(scene.data, center)}."
            for center_id, center in zip(state.ids, state.centers, strict=True)
        ]

    def start_values(self, start: CenterState[StepT]) -> dict[str, Any]:
        """A start made by hand, as the form's fields show it."""
        return {"centers": tuple(map(tuple, start.centers.tolist()))} if len(start.centers) else {}

    def layout(self, state: CenterState[StepT]) -> EditedCenters:
        return EditedCenters(state.ids, state.centers)

    def notices(self, scene: Scene[S, CenterRun[StepT]]) -> list[Notice]:
        """As many at every step, so that the plot holds still."""
        return []

    # Running

    def uses_seed(self, settings: S) -> bool:
        return settings.draws_start

    def automatic(self, settings: S) -> Values:
        return {"init": "hand" if settings.has_own_centers else "best"}

    def run(self, data: Dataset, settings: S, seed: int) -> Iterator[Trace[CenterRun[StepT]]]:
        return self.run_again(data, settings, seed, None)

    def run_again(
        self, data: Dataset, settings: S, seed: int, earlier: CenterRun[StepT] | None
    ) -> Iterator[Trace[CenterRun[StepT]]]:
        if len(data) > MOST_POINTS:
            raise TooManyPoints("This lab", len(data), MOST_POINTS)
        data.memo("fit for centers", lambda: check_points(data.points, 1))
        if is_blank(settings):
            yield CenterRun[StepT]([CenterState("seed", data.points[:0], np.arange(0))], 1).trace
            return
        for center_run in run_with_edits(
            data, settings, seed, self.algorithm.solver_for_run(data, settings, seed), earlier
        ):
            yield center_run.trace

    def held(self, document: Document, shown: Scene[S, CenterRun[StepT]]) -> CenterRun[StepT] | None:
        return held_start(document.data, self.settings(document), document.seed, shown)

    def half_steps(self, scene: Scene[S, CenterRun[StepT]]) -> list[StepT]:
        """The whole run, for a report."""
        center_run = scene.record
        if (first := center_run.log[center_run.opening].step) is None:
            message = f"An initialization by hand needs {self.noun}s."
            raise InputError(message, command_line=f'{message} Give them with --centers "x,y;x,y".')
        return center_run.half_steps() or [first]

    def labels(self, scene: Scene[S, CenterRun[StepT]]) -> Ints:
        return now(scene).clusters(scene.data.points)

    def centers(self, scene: Scene[S, CenterRun[StepT]]) -> Floats:
        state = now(scene)
        by_number = np.full((state.ids.max(initial=-1) + 1, len(scene.data.coordinates)), np.nan)
        by_number[state.ids] = state.centers
        return by_number

    def redrawing(self, scene: Scene[S, CenterRun[StepT]]) -> Redrawing | None:
        state, picture = now(scene), scene.data.table.picture
        if picture is None or not len(state.ids):
            return None
        nearest = state.done.labels if state.done else lambda points: nearest_centers(points, state.centers)
        return Redrawing(scene.data, picture, state.centers, state.ids, nearest, state.done is not None)

    def agreement(self, scene: Scene[S, CenterRun[StepT]]) -> float | None:
        """The adjusted Rand index against the known classes, if there are any and it is ready."""
        step, classes = now(scene).done, comparable_classes(scene.data)
        if step is None or classes is None:
            return None

        def measure() -> float:
            return adjusted_rand_index(step.labels(scene.data.points), classes)

        return scene.now_or_later(("ari", step), measure, is_quick=len(classes) * step.centers.size <= _AT_ONCE)

    def agreement_cells(self, scene: Scene[S, CenterRun[StepT]]) -> list[tuple[Cell, Cell]]:
        """A heading and a value for a sheet, if the data has known classes."""
        if scene.data.truth is None:
            return []
        tip = f"Adjusted Rand index (ARI) against {scene.data.truth}: 1 for the same groups, about 0 for chance"
        return [statistic_cells("ARI", self.agreement(scene), tip, 3)]

    def facts(self, scene: Scene[S, CenterRun[StepT]]) -> dict[str, Any]:
        state, chart, other_runs = now(scene), scene.settings.chart, OtherRuns(self.algorithm, scene)
        facts = {"k": len(state.ids), "iteration": state.iteration, "ari_now": self.agreement(scene)}
        facts["restarts"] = scene.record.tried
        if chart == "restarts" and (restarts := other_runs.restarts()):
            return facts | restarts.facts
        if chart == "k" and (choices := other_runs.choices()[0]):
            return facts | {"ks": list(choices.ks)} | choices.facts
        return facts

    def best_k(self, scene: Scene[S, CenterRun[StepT]]) -> dict[str, int | None]:
        """For a report, if the chart is Choose k."""
        choices = OtherRuns(self.algorithm, scene).choices()[0] if scene.settings.chart == "k" else None
        return {"best_k": choices.best} if choices else {}

    def summary(self, scene: Scene[S, CenterRun[StepT]]) -> str:
        lines = [f"Initialization · {start_in_words(scene, self.noun)}", super().summary(scene)]
        if scene.settings.chart == "k" and (choices := OtherRuns(self.algorithm, scene).choices()[0]):
            lines.append(choices.advice)
        return "\n".join(lines)

    # Showing

    def plot(
        self,
        scene: Scene[S, CenterRun[StepT]],
        under: Sequence[Mark],
        points: Points,
        over: Sequence[Mark] = (),
        legend: Sequence[LegendEntry] = (),
    ) -> Plot:
        """The points between these marks, with the centers on top and a histogram behind a single column."""
        data, state = scene.data, now(scene)
        live = state.kind != "seed" and scene.step < scene.record.count
        advice = "Drag to move it" + ("." if self._placing(scene) else ", or double-click to remove it.")
        tips = [f"{description} {advice}" if live else description for description in self.descriptions(scene)]
        bars = [histogram(data).mark] if data.projection.is_line else []
        marks = [*bars, *under, points, *over, *center_marks(data, state, tips, handles=live)]
        return replace(data_plot(data, marks, legend, self.notices(scene)), key=("plot",))

    def frame(self, scene: Scene[S, CenterRun[StepT]]) -> Frame:
        state = now(scene)
        step, why = state.step, None
        if step is None:
            stage = self.plot(scene, (), data_points(scene.data, lambda rows: seeding_paint(scene, rows)))
            caption, action = seeding_caption(scene, self.noun), seeding_action(scene, self.noun)
        else:
            stage, action = self.stage(scene, step), self.action(state)
            caption = self.narrate(scene, step) if state.done else start_caption(scene, self.noun)
            why = self.why(scene, step, scene.selection[-1]) if scene.selection else None
        chart, buttons = self._chart(scene), self.buttons(scene)
        if better := OtherRuns(self.algorithm, scene).better_run():
            caption = f"{caption} {better.sentence}"
            # The form has room for one row of buttons.
            first, *others = buttons
            folded = replace(first, menu=(*first.menu, *others))
            buttons = Button("Show the better run", ("better",), better.sentence), folded
        values: dict[str, Any] = {"init": self._start_shown(scene), "restarts": scene.record.tried}
        overruled: dict[str, Any] = {}
        if scene.record.attempt is None:
            own = {} if scene.settings.draws_start else self.start_values(scene.record.log[scene.record.opening])
            values |= own
            overruled = {"init": "hand", **(own if scene.settings.start_edit else {})}
        figure = with_picture(stage, scene.data, self.redrawing(scene))
        return Frame(figure, caption, action, chart, why, buttons, values, overruled=overruled, hint=self.hint(scene))

    def hint(self, scene: Scene[S, CenterRun[StepT]]) -> str:
        if self._placing(scene):
            return f"Click the plot or a point to place a {self.noun}, or type them all in the form."
        if scene.settings.chart in _CHART_HINTS:
            return _CHART_HINTS[scene.settings.chart]
        return f"Drag a {self.noun}, or double-click to add or remove one." if now(scene).kind == "start" else ""

    def _start_shown(self, scene: Scene[S, CenterRun[StepT]]) -> str:
        """What the form calls a start that was left on automatic."""
        if scene.record.attempt is None:
            return "hand"
        return "best" if scene.settings.attempt is None else drawn_by(scene)

    def _chart(self, scene: Scene[S, CenterRun[StepT]]) -> Figure:
        settings, other_runs = scene.settings, OtherRuns(self.algorithm, scene)
        if settings.chart == "restarts":
            if restarts := other_runs.restarts():
                return restarts.figure(None if settings.edits else scene.record.attempt)
            return remark(f"Running {runs_wanted(settings)} restarts…")
        if settings.chart == "k":
            choices, growing = other_runs.choices()
            if choices:
                return choices.figure(settings.k, other_runs.sampled, growing=growing)
            return remark("Fitting each k…")
        return self.progress(scene)

    def _editable(self, scene: Scene[S, CenterRun[StepT]]) -> bool:
        return scene.record.opening <= scene.step < scene.record.count

    def _placing(self, scene: Scene[S, CenterRun[StepT]]) -> bool:
        """Every click on the plot places a center."""
        return scene.settings.init == "hand" and not scene.step

    def buttons(self, scene: Scene[S, CenterRun[StepT]]) -> tuple[Button, ...]:
        """A menu that adds and removes centers, and a button that plays the seeding."""
        noun, ids, editable = self.noun, now(scene).ids.tolist(), self._editable(scene)
        add = Button(f"Add a {noun}", ("add",), "On the farthest point. Or double-click where you want it", editable)
        removable = editable and len(ids) > 1
        remove = (
            Button(f"Remove {noun} {center_id + 1}", ("remove", center_id), "Or double-click it", removable)
            for center_id in ids
        )
        typed = Button(f"Type the initial {noun}s", _TYPE_CENTERS, "As coordinates, or as the names of points")
        return (
            Button(f"{noun.capitalize()}s", tip=f"Type, add or remove {noun}s", menu=(typed, add, *remove)),
            Button("Watch seeding", ("seeding",), f"See the initial {noun}s being chosen", scene.record.opening > 0),
        )

    # Reacting

    def continued(self, scene: Scene[S, CenterRun[StepT]], name: str, layout: EditedCenters, **also: Any) -> Edit:
        """The edit after which the run goes on from `layout`."""
        return hand_edit(scene, name, layout, self.layout(scene.record.log[scene.record.opening]), **also)

    def react(self, scene: Scene[S, CenterRun[StepT]], gesture: Gesture) -> Edit | None:
        other_runs = OtherRuns(self.algorithm, scene)
        match gesture.key:
            case ("attempt", attempt):
                return Edit("Open a Restart", other_runs.numbered_start(attempt), place=END)
            case ("k", k):
                return Edit("Choose k", default_start(k), place=END)
            case key if key == _TYPE_CENTERS:
                centers = scene.record.log[scene.record.opening].centers.tolist()
                return Edit(f"Type {self.noun.capitalize()}s", {"centers": centers}, place=0) if centers else None
            case ("better",):
                better = other_runs.better_run()
                return Edit("Show the Better Run", better.settings, place=END) if better else None
            case ("step", step):
                return Edit("Go to Step", place=scene.place_of(step))
            case ("seeding",):
                return Edit("Watch Seeding", place=scene.place_of(0), play=True)
        return self._handle(scene, gesture) if self._editable(scene) else None

    def _handle(self, scene: Scene[S, CenterRun[StepT]], gesture: Gesture) -> Edit | None:
        data, layout, noun = scene.data, self.layout(now(scene)), self.noun.capitalize()
        if placing := self._placing(scene):
            layout = EditedCenters(layout.ids, layout.centers)
        match gesture.kind, gesture.key:
            case "drag", ("center", center_id) if center_id in layout.ids:
                moved = layout.moved(center_id, dropped_at(data, gesture, layout.centers[layout.index(center_id)]))
                return self.continued(scene, f"Move {noun}", moved, focus=center_id)
            case "click", ("center", center_id) if self.has_focus(scene):
                return Edit(f"Choose {noun}", {"focus": center_id})
            case ("double", ("center", center_id)) | ("click", ("remove", center_id)) if center_id in layout.ids:
                # While placing, the first half of a double click has only just put it there.
                if not (placing and gesture.kind == "double"):
                    return self.continued(scene, f"Remove {noun}", layout.removed(center_id))
            case "click", ("add",):
                return self.continued(scene, f"Add {noun}", layout.added(loneliest_point(data, layout.centers), data))
            case kind, ("plot",) if kind == ("click" if placing else "double"):
                edit = self.continued(scene, f"Add {noun}", layout.added(clicked_at(data, gesture), data))
                return replace(edit, selection=())
        return None

    def has_focus(self, scene: Scene[S, CenterRun[StepT]]) -> bool:
        """Whether anything on screen depends on which center was last clicked."""
        return False
