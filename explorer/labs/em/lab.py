"""The EM lab: share the points out, refit the Gaussians, and watch the likelihood climb."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.em.fit import EMFit
from explorer.core.em.quadratic import Quadratic
from explorer.core.em.steps import EMStep
from explorer.core.rounding import rounded
from explorer.labs.em import words
from explorer.labs.em.algorithm import EMAlgorithm
from explorer.labs.em.charts import gap_plot, likelihood_plot, weights_plot
from explorer.labs.em.sampling import SAMPLING_STEPS, Draws
from explorer.labs.em.settings import EMScene, Settings
from explorer.labs.em.shapes import Shadow
from explorer.labs.shared.centers.hand_edits import Layout
from explorer.labs.shared.centers.lab import CenterLab
from explorer.labs.shared.centers.pictures import trail_marks
from explorer.labs.shared.centers.run import Course, Moment, focused, now
from explorer.labs.shared.known_classes import unclassified_note
from explorer.labs.shared.plots import data_points
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, LegendEntry, Page, Plot, Split
from explorer.model.prose import Cell, Sheet
from explorer.model.trace import Trace
from explorer.model.words import number, position

# With more components, only the one last clicked has handles.
_MOST_WITH_GRIPS = 6
_MOST_PAINTED_EXACTLY = 2_000


def _by_number(shares: Floats, inks: Ints) -> Floats:
    """A column for each number up to the highest, so that a removed component leaves an empty one."""
    return shares if inks[-1] == len(inks) - 1 else shares @ np.eye(inks[-1] + 1, dtype=shares.dtype)[inks]


def _paint(data: Dataset, moment: Moment[EMStep], rows: Ints) -> Ints | Floats:
    step, points = moment.done, data.points.T.take(rows, axis=1).T
    if step is None or step.hard:
        return moment.clusters(points)
    if len(rows) <= _MOST_PAINTED_EXACTLY:
        return _by_number(step.responsibilities(points), moment.inks)
    return _by_number(cast(Floats, Quadratic(points).rough_shares(step.shared_by)), moment.inks)


class EMLab(CenterLab[Settings, EMStep]):
    settings_class = Settings
    about = "Fit a mixture of Gaussians by expectation–maximization"
    noun = "mean"
    algorithm = EMAlgorithm()

    def layout(self, moment: Moment[EMStep]) -> Layout:
        if moment.step is None or moment.step.mixture.model == "fixed":
            return super().layout(moment)
        return Layout(moment.inks, moment.centers, moment.step.mixture.weights, moment.step.mixture.covariances)

    def run_again(
        self, data: Dataset, settings: Settings, seed: int, earlier: Course[EMStep] | None
    ) -> Iterator[Trace[Course[EMStep]]]:
        for trace in super().run_again(data, settings, seed, earlier):
            if settings.sample_at is not None and trace.length > (last := trace.opening + settings.sample_at):
                trace = replace(trace.record, count=last + 1).trace
                break
            yield trace
        sampled = settings.sample_at is not None and trace.record.log[-1].step
        yield replace(trace, length=trace.length + SAMPLING_STEPS) if sampled else trace

    def stage(self, scene: EMScene, step: EMStep) -> Plot:
        data, settings, moment = scene.data, scene.settings, now(scene)
        shadow, draws, inks = Shadow.of(data, step.mixture), Draws.of(scene), moment.inks.tolist()
        under = [shadow.density()] if settings.density else []
        over = shadow.outlines(moment.inks, draws.lit if draws else None)
        if shadow.crowded:
            under, over = [], [*under, *over]
        legend = [
            LegendEntry(f"{ink + 1}: weight {weight:.2f}" + ", collapsed" * bool(floored), ink)
            for ink, weight, floored in zip(inks, step.mixture.weights, step.mixture.floored, strict=True)
        ]
        if draws:
            faded = replace(data_points(data), opacity=0.5)
            return self.plot(scene, under, faded, [*over, *draws.marks(shadow.means)], legend)
        if settings.trails and not data.projection.is_line:
            over += trail_marks(scene)
        gripped = [focused(scene)] if self.has_focus(scene) else range(len(inks))
        over += [*(shadow.grips(index, inks[index]) for index in gripped), shadow.warnings()]
        return self.plot(scene, under, data_points(data, partial(_paint, data, moment)), over, legend)

    def narrate(self, scene: EMScene, step: EMStep) -> str:
        return words.caption(scene, step)

    def action(self, moment: Moment[EMStep]) -> str:
        return "M-step: refit" if moment.kind == "assign" else "E-step: share points"

    def why(self, scene: EMScene, step: EMStep, row: int) -> Page:
        return words.why(scene, step, row)

    def frame(self, scene: EMScene) -> Frame:
        frame, step = super().frame(scene), now(scene).step
        if step and scene.settings.covariance == "fixed":
            frame = replace(frame, values={**frame.values, "sigma": step.mixture.sigma})
        if draws := Draws.of(scene):
            return replace(frame, caption=draws.caption, next_step=draws.action)
        leads_on = scene.step == scene.record.count - 1 < scene.trace.length - 1
        return replace(frame, next_step="Pick a component") if leads_on else frame

    def progress(self, scene: EMScene) -> Figure:
        moment, curve = now(scene), gap_plot(scene) if scene.settings.chart == "gap" else likelihood_plot(scene)
        if scene.selection or moment.step is None:
            return Split("column", [curve])
        draws, mixture = Draws.of(scene), moment.step.mixture
        tip = f"−2 × log-likelihood + {mixture.parameter_count} parameters × ln n. Lower is better"
        bic = Cell(number(mixture.bic(moment.step.log_likelihood, len(scene.data))), tip=tip)
        pairs = [(Cell("BIC", "muted", tip=tip), bic), *self.agreement_cells(scene)]
        bars = weights_plot(moment.inks, mixture.weights, draws.lit if draws else None)
        figures = Split("row", [bars, Page([Sheet(pairs)])], [5, 3])
        if note := unclassified_note(scene.data):
            return Split("column", [curve, figures, Page(note)], [3, 1, 0])
        return Split("column", [curve, figures], [3, 1])

    def buttons(self, scene: EMScene) -> tuple[Button, ...]:
        if scene.settings.sample_at is None:
            tip = "Pick a component, draw a point, and repeat"
            sampling = Button("Sample from this mixture", ("sample",), tip, now(scene).step is not None)
        else:
            sampling = Button("Back to fitting", ("fit",), "Stop sampling, and go on with EM")
        # The form has room for one row of buttons.
        means, seeding = super().buttons(scene)
        return replace(means, menu=(seeding, *means.menu)), sampling

    def has_focus(self, scene: EMScene) -> bool:
        return len(now(scene).inks) > _MOST_WITH_GRIPS

    def continued(self, scene: EMScene, name: str, layout: Layout, **also: Any) -> Edit:
        moment = now(scene)
        if moment.done and scene.settings.covariance == "fixed":
            # An automatic σ follows the start, and must not change under the steps already taken.
            also["sigma"] = scene.settings.sigma or moment.done.mixture.sigma
        return super().continued(scene, name, layout, sample_at=None, **also)

    def react(self, scene: EMScene, gesture: Gesture) -> Edit | None:
        moment, place = now(scene), scene.place_of(min(scene.step, scene.record.count - 1))
        match gesture.kind, gesture.key:
            case _, ("sample",) if moment.step:
                return Edit("Sample", {"sample_at": place}, place=place + 1, play=True)
            case _, ("fit",):
                return Edit("Back to Fitting", {"sample_at": None}, place=place)
            case "drag", ("axis", ink, axis, sigmas) if moment.step and gesture.window and ink in moment.inks:
                layout, shadow = self.layout(moment), Shadow.of(scene.data, moment.step.mixture)
                covariances = shadow.reshaped(layout.index(ink), axis, sigmas, gesture.at, gesture.window.pixel[0])
                if scene.settings.covariance == "fixed":
                    return Edit("Change σ", {"sigma": rounded(np.sqrt(covariances[0, 0, 0]), 4)})
                return self.continued(scene, "Reshape Component", replace(layout, covariances=covariances))
        edit = super().react(scene, gesture)
        if edit and "init" in edit.settings:
            return replace(edit, settings={**edit.settings, "sample_at": None})
        return edit

    def shares(self, scene: EMScene) -> Floats | None:
        moment = now(scene)
        return _by_number(moment.done.responsibilities(scene.data.points), moment.inks) if moment.done else None

    def facts(self, scene: EMScene) -> dict[str, Any]:
        facts = super().facts(scene)
        if step := now(scene).step:
            facts |= {"likelihood": step.log_likelihood, "bound": step.bound, "gap": step.objective - step.bound}
            facts |= {"split": step.split, "weights_now": step.mixture.weights.tolist()}
            facts |= {"collapsed_now": int(step.mixture.floored.sum())}
            facts |= {"sigma": step.mixture.sigma} if step.mixture.model == "fixed" else {}
        return facts

    def report(self, scene: EMScene) -> dict[str, Any]:
        fit = EMFit.of(scene.data.points, self.half_steps(scene))
        left_out = {"last"} if scene.settings.hard else {"last", "objective"}
        report = {key: value for key, value in vars(fit).items() if key not in left_out}
        if scene.settings.responsibilities:
            report["responsibilities"] = fit.last.responsibilities(scene.data.points)
        return report | {"stopped_by": fit.last.ending} | self.best_k(scene)

    def summary(self, scene: EMScene) -> str:
        step = self.half_steps(scene)[-1]
        lines = [super().summary(scene)]
        for ink, mean, weight in zip(now(scene).inks, step.centers, step.mixture.weights, strict=False):
            lines.append(f"Component {ink + 1} at {position(mean)}: weight {number(weight, 3)}")
        return "\n".join([*lines, f"BIC: {number(step.mixture.bic(step.log_likelihood, len(scene.data)), 6)}"])


LAB = EMLab()
