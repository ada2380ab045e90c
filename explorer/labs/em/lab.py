"""The EM lab: compute responsibilities, refit the components, and watch the likelihood rise.

A binomial's center is its mean T × θ on the plot and in hand edits, and θ in the `centers` setting and the report.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.em.binomial import Binomials
from explorer.core.em.counts import check_family, expected_counts
from explorer.core.em.fit import EMFit
from explorer.core.em.quadratic import Quadratic
from explorer.core.rounding import rounded
from explorer.labs.em import words
from explorer.labs.em.algorithm import EMAlgorithm, trials_of
from explorer.labs.em.charts import gap_plot, likelihood_plot, weights_plot
from explorer.labs.em.coin_marks import coin_legend, coin_marks, for_counts
from explorer.labs.em.coin_words import chance_in_words
from explorer.labs.em.method import em_method, sampling_method
from explorer.labs.em.sampling import SAMPLING_STEPS, Draws
from explorer.labs.em.settings import AnyStep, EMScene, Settings
from explorer.labs.em.shapes import Marginal
from explorer.labs.em.worked import calculation_of
from explorer.labs.shared.centers.hand_edits import EditedCenters
from explorer.labs.shared.centers.lab import CenterLab
from explorer.labs.shared.centers.pictures import statistic_cells, trail_marks
from explorer.labs.shared.centers.run import CenterRun, CenterState, focused, now
from explorer.labs.shared.known_classes import unclassified_note
from explorer.labs.shared.plots import data_points
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, LegendEntry, Page, Plot, Split
from explorer.model.marks import Mark, Points
from explorer.model.method import Method
from explorer.model.prose import Sheet
from explorer.model.trace import Trace
from explorer.model.words import number, position

# With more components, only the one last clicked has handles.
_MOST_WITH_GRIPS = 6
_MOST_PAINTED_EXACTLY = 2_000


def _by_number(shares: Floats, ids: Ints) -> Floats:
    """A column for each number up to the highest, so that a removed component leaves an empty one."""
    return shares if ids[-1] == len(ids) - 1 else shares @ np.eye(ids[-1] + 1, dtype=shares.dtype)[ids]


def _is_fixed(step: AnyStep) -> bool:
    return not isinstance(step.mixture, Binomials) and step.mixture.model == "fixed"


def _paint(data: Dataset, state: CenterState[AnyStep], rows: Ints) -> Ints | Floats:
    step, points = state.done, data.points.T.take(rows, axis=1).T
    if step is None or step.hard:
        return state.clusters(points)
    if len(rows) <= _MOST_PAINTED_EXACTLY or isinstance(step.mixture, Binomials):
        return _by_number(step.responsibilities(points), state.ids)
    return _by_number(cast(Floats, Quadratic(points).rough_shares(step.shared_by)), state.ids)


class EMLab(CenterLab[Settings, AnyStep]):
    settings_class = Settings
    about = "Expectation–maximization: fit a mixture of Gaussians or binomials by maximum likelihood"
    noun = "mean"
    algorithm = EMAlgorithm()

    def layout(self, state: CenterState[AnyStep]) -> EditedCenters:
        if state.step is None or _is_fixed(state.step):
            return super().layout(state)
        return EditedCenters(state.ids, state.centers, state.step.mixture.weights, state.step.mixture.covariances)

    def start_values(self, start: CenterState[AnyStep]) -> dict[str, Any]:
        if start.step is None:
            return {}
        mixture = start.step.mixture
        if isinstance(mixture, Binomials):
            chances = [tuple(rounded(chance, 12) for chance in row) for row in mixture.probabilities.tolist()]
            return {"centers": tuple(chances), "weights": tuple(mixture.weights.tolist())}
        diagonals = (mixture.deviations**2).tolist()
        # Rounding hides what factoring the covariances did to the numbers that were typed.
        variances = [tuple(rounded(variance, 4) for variance in row) for row in diagonals]
        return super().start_values(start) | {
            "weights": tuple(mixture.weights.tolist()),
            "variances": tuple(row[:1] if len(set(row)) == 1 else row for row in variances),
        }

    def run_again(
        self, data: Dataset, settings: Settings, seed: int, earlier: CenterRun[AnyStep] | None
    ) -> Iterator[Trace[CenterRun[AnyStep]]]:
        gaussian_only = {name: getattr(settings, name) for name in ("sigma", "variances", "sample_at")}
        check_family(settings.family, settings.trials, settings.covariance, **gaussian_only)
        if settings.is_binomial:
            trials = trials_of(data, settings)
            if settings.centers is not None:
                settings = replace(settings, centers=tuple(map(tuple, expected_counts(settings.centers, trials))))
        for trace in super().run_again(data, settings, seed, earlier):
            if settings.sample_at is not None and trace.length > (last := trace.opening + settings.sample_at):
                trace = replace(trace.record, count=last + 1).trace
                break
            yield trace
        sampled = settings.sample_at is not None and trace.record.log[-1].step
        yield replace(trace, length=trace.length + SAMPLING_STEPS) if sampled else trace

    def plot(
        self,
        scene: EMScene,
        under: Sequence[Mark],
        points: Points,
        over: Sequence[Mark] = (),
        legend: Sequence[LegendEntry] = (),
    ) -> Plot:
        plot = super().plot(scene, under, points, over, legend)
        return for_counts(scene, plot) if scene.settings.is_binomial else plot

    def stage(self, scene: EMScene, step: AnyStep) -> Plot:
        if not isinstance(step.mixture, Binomials):
            return self._gaussians(scene, step)
        points = data_points(scene.data, partial(_paint, scene.data, now(scene)))
        return self.plot(scene, coin_marks(scene, step.mixture), points, (), coin_legend(scene, step.mixture))

    def _gaussians(self, scene: EMScene, step: AnyStep) -> Plot:
        data, settings, state = scene.data, scene.settings, now(scene)
        marginal, draws, ids = Marginal.of(data, step.mixture), Draws.of(scene), state.ids.tolist()
        under = [marginal.density()] if settings.density else []
        over = marginal.outlines(state.ids, draws.lit if draws else None)
        if marginal.crowded:
            under, over = [], [*under, *over]
        legend = [
            LegendEntry(f"{center_id + 1}: weight {weight:.2f}" + (", collapsed" if floored else ""), center_id)
            for center_id, weight, floored in zip(ids, step.mixture.weights, step.mixture.floored, strict=True)
        ]
        if draws:
            faded = replace(data_points(data), opacity=0.5)
            return self.plot(scene, under, faded, [*over, *draws.marks(marginal.means)], legend)
        if settings.trails and not data.projection.is_line:
            over += trail_marks(scene)
        gripped = [focused(scene)] if self.has_focus(scene) else range(len(ids))
        tips = self.descriptions(scene)
        over += [*(marginal.grips(index, ids[index], tips[index]) for index in gripped), marginal.warnings()]
        return self.plot(scene, under, data_points(data, partial(_paint, data, state)), over, legend)

    def narrate(self, scene: EMScene, step: AnyStep) -> str:
        return words.caption(scene, step)

    def descriptions(self, scene: EMScene) -> list[str]:
        step = now(scene).step
        return words.descriptions(scene, step.mixture) if step else super().descriptions(scene)

    def calculation(self, scene: EMScene) -> Calculation | None:
        return calculation_of(scene)

    def method(self, scene: EMScene) -> Method:
        return sampling_method(draws) if (draws := Draws.of(scene)) else em_method(scene)

    def action(self, state: CenterState[AnyStep]) -> str:
        return "M-step" if state.kind == "assign" else "E-step"

    def why(self, scene: EMScene, step: AnyStep, row: int) -> Page:
        return words.why(scene, step, row)

    def frame(self, scene: EMScene) -> Frame:
        frame, step = super().frame(scene), now(scene).step
        if step and scene.settings.covariance == "fixed":
            frame = replace(frame, values={**frame.values, "sigma": step.mixture.sigma})
        if scene.settings.is_binomial:
            values = {**frame.values, "trials": trials_of(scene.data, scene.settings)}
            frame = replace(frame, values=values, hidden=("trails" if scene.data.projection.is_line else "density",))
        if draws := Draws.of(scene):
            return replace(frame, caption=draws.caption, next_step=draws.action, hint="")
        leads_on = scene.step == scene.record.count - 1 < scene.trace.length - 1
        return replace(frame, next_step="Pick a component") if leads_on else frame

    def progress(self, scene: EMScene) -> Figure:
        state, curve = now(scene), gap_plot(scene) if scene.settings.chart == "gap" else likelihood_plot(scene)
        if scene.selection or state.step is None or scene.settings.chart == "gap":
            return Split("column", [curve])
        draws, mixture = Draws.of(scene), state.step.mixture
        penalty = f"{mixture.parameter_count} parameters × ln n"
        tip = f"Bayesian information criterion: −2 × log-likelihood + {penalty}. Lower is better"
        bic = mixture.bic(state.step.log_likelihood, len(scene.data))
        pairs = [statistic_cells("BIC", bic, tip), *self.agreement_cells(scene)]
        bars = weights_plot(state.ids, mixture.weights, draws.lit if draws else None)
        figures = Split("row", [bars, Page([Sheet(pairs)])], [5, 3])
        if note := unclassified_note(scene.data):
            return Split("column", [curve, figures, Page(note)], [3, 1, 0])
        return Split("column", [curve, figures], [3, 1])

    def buttons(self, scene: EMScene) -> tuple[Button, ...]:
        means, seeding = super().buttons(scene)
        if scene.settings.is_binomial:
            typed = replace(means.menu[0], text="Type the initial θ", tip="Each coin's probability of heads")
            return replace(means, menu=(typed, *means.menu[1:])), seeding
        if scene.settings.sample_at is None:
            tip = "Pick a component, draw a point, and repeat"
            sampling = Button("Sample from this mixture", ("sample",), tip, now(scene).step is not None)
        else:
            sampling = Button("Back to fitting", ("fit",), "Stop sampling, and go on with EM")
        # The form has room for one row of buttons.
        return replace(means, menu=(seeding, *means.menu)), sampling

    def has_focus(self, scene: EMScene) -> bool:
        return len(now(scene).ids) > _MOST_WITH_GRIPS and not scene.settings.is_binomial

    def continued(self, scene: EMScene, name: str, layout: EditedCenters, **also: Any) -> Edit:
        state = now(scene)
        if scene.settings.is_binomial:
            layout = replace(layout, centers=layout.centers.clip(0, trials_of(scene.data, scene.settings)))
        if state.done and scene.settings.covariance == "fixed":
            # An automatic σ follows the start, and must not change under the steps already taken.
            also["sigma"] = scene.settings.sigma or state.done.mixture.sigma
        if len(layout.ids) == len(state.ids):
            also |= {"weights": scene.settings.weights, "variances": scene.settings.variances}
        return super().continued(scene, name, layout, sample_at=None, **also)

    def react(self, scene: EMScene, gesture: Gesture) -> Edit | None:
        state, place = now(scene), scene.place_of(min(scene.step, scene.record.count - 1))
        match gesture.kind, gesture.key:
            case _, ("sample",) if state.step:
                return Edit("Sample", {"sample_at": place}, place=place + 1, play=True)
            case _, ("fit",):
                return Edit("Back to Fitting", {"sample_at": None}, place=place)
            case "drag", ("axis", center_id, axis, sigmas) if state.step and gesture.window and center_id in state.ids:
                layout, marginal = self.layout(state), Marginal.of(scene.data, state.step.mixture)
                covariances = marginal.reshaped(
                    layout.index(center_id), axis, sigmas, gesture.at, gesture.window.pixel[0]
                )
                if scene.settings.covariance == "fixed":
                    return Edit("Change σ", {"sigma": rounded(np.sqrt(covariances[0, 0, 0]), 4)})
                return self.continued(scene, "Reshape Component", replace(layout, covariances=covariances))
        edit = super().react(scene, gesture)
        if edit and scene.settings.is_binomial and edit.settings.get("centers"):
            chances = np.divide(edit.settings["centers"], trials_of(scene.data, scene.settings))
            return replace(edit, settings={**edit.settings, "centers": chances.tolist()})
        if edit and "init" in edit.settings:
            return replace(edit, settings={**edit.settings, "sample_at": None})
        return edit

    def shares(self, scene: EMScene) -> Floats | None:
        state = now(scene)
        return _by_number(state.done.responsibilities(scene.data.points), state.ids) if state.done else None

    def facts(self, scene: EMScene) -> dict[str, Any]:
        facts = super().facts(scene)
        if step := now(scene).step:
            facts |= {"likelihood": step.log_likelihood, "bound": step.bound, "gap": step.objective - step.bound}
            facts |= {"split": step.split, "weights_now": step.mixture.weights.tolist()}
            facts |= {"collapsed_now": int(step.mixture.floored.sum())}
            facts |= {"sigma": step.mixture.sigma} if _is_fixed(step) else {}
            if isinstance(step.mixture, Binomials):
                facts |= {"theta": step.mixture.probabilities, "trials": step.mixture.trials}
            facts["means_now"] = step.centers
            if scene.selection and (done := now(scene).done):
                facts["selected_responsibilities"] = done.responsibilities(scene.data.points[[scene.selection[-1]]])[0]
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
        if isinstance(step.mixture, Binomials):
            places = [f"with {chance_in_words(chances)}" for chances in step.mixture.probabilities]
        else:
            places = [f"at {position(mean)}" for mean in step.centers]
        for center_id, place, weight in zip(now(scene).ids, places, step.mixture.weights, strict=False):
            lines.append(f"Component {center_id + 1} {place}: weight {number(weight, 3)}")
        return "\n".join([*lines, f"BIC: {number(step.mixture.bic(step.log_likelihood, len(scene.data)), 6)}"])


LAB = EMLab()
