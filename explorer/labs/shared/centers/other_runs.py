"""Other runs than the one on the timeline, made in the background: restarts, other values of k, and the default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from explorer.core.center_checks import check_points
from explorer.core.choosing_k import KSearch
from explorer.core.local_optima import local_optima
from explorer.core.progress import part_of_task
from explorer.core.restarts import Solver, StepT, default_fit
from explorer.core.sampling import sampled_points
from explorer.labs.base.scene import Scene
from explorer.labs.shared.centers.algorithm import Algorithm
from explorer.labs.shared.centers.choosing import KChart
from explorer.labs.shared.centers.restarts import Restarts, runs_wanted
from explorer.labs.shared.centers.run import CenterRun, now
from explorer.labs.shared.centers.settings import START_SETTINGS, CenterSettings
from explorer.model.document import Values
from explorer.model.words import number, told_apart

S = TypeVar("S", bound=CenterSettings)

_NOT_THE_ALGORITHM = (*START_SETTINGS, "k", "sample_at")


def default_start(k: int) -> Values:
    return {"k": k, "init": None, "restarts": None}


@dataclass(frozen=True)
class BetterRun:
    """sentence: for the caption of the run that is worse. settings: those that give the better one."""

    sentence: str
    settings: Values


@dataclass(frozen=True, eq=False)
class OtherRuns(Generic[S, StepT]):
    """Each gives None until its result is ready."""

    algorithm: Algorithm[S, StepT]
    scene: Scene[S, CenterRun[StepT]]

    @property
    def sampled(self) -> int | None:
        """How many points the gallery and Choose k use, if not all."""
        return self.algorithm.sample_limit if len(self.scene.data) > self.algorithm.sample_limit else None

    def _on_sample(self, solver: Solver[StepT]) -> Solver[StepT]:
        return solver.on(sampled_points(solver.points, self.sampled)) if self.sampled else solver

    def numbered_start(self, attempt: int) -> Values:
        rule = self.scene.settings.rule
        return {"init": self.algorithm.default_rule if rule == "best" else rule, "attempt": attempt}

    def restarts(self) -> Restarts[StepT] | None:
        algorithm, data, settings, seed = self.algorithm, self.scene.data, self.scene.settings, self.scene.seed
        k, rule, count, score = settings.k, settings.rule, runs_wanted(settings), algorithm.score(settings)

        def gallery() -> Restarts[StepT]:
            check_points(data.points, k)
            solver = algorithm.solver(data, settings).for_starts(k, rule, seed)
            # The starts are drawn from all the points, so that a click opens the very same one.
            outcomes = local_optima(self._on_sample(solver), solver.starts(k, rule, seed), count, score.agreement)
            return Restarts(data, outcomes, score, self.sampled, algorithm.sketch)

        return self.scene.later(("restarts", settings.recipe(*_NOT_THE_ALGORITHM), k, rule, count, seed), gallery)

    def choices(self) -> tuple[KChart | None, bool]:
        """The chart as far as it has got, and whether its range is still growing."""
        scene, algorithm = self.scene, self.algorithm
        key = "choose k", scene.settings.recipe(*_NOT_THE_ALGORITHM), scene.seed

        def begin() -> tuple[KSearch[StepT], Callable[[Sequence[int]], KChart]]:
            return algorithm.k_search(self._on_sample(algorithm.solver(scene.data, scene.settings)), scene.seed)

        if (begun := scene.later(key, begin)) is None:
            return None, True
        search, chart = begun

        def charted(ks: Sequence[int]) -> KChart:
            for index in range(len(ks)):
                with part_of_task(index / len(ks)):
                    choices = chart(ks[: index + 1])
            return choices

        def extend(ks: range) -> tuple[KChart, range | None]:
            choices = charted(ks)
            with part_of_task(1):
                return choices, search.next_range(ks)

        choices, ks = None, search.first_range()
        while True:
            if (found := scene.later((key, ks), partial(extend, ks))) is None:
                return choices, True
            choices, longer = found
            if longer is None:
                break
            ks = longer
        if scene.settings.k in ks or scene.settings.k > search.largest_k:
            return choices, False
        with_current = tuple(sorted({*ks, *search.range_around(scene.settings.k)}))
        extended = scene.later((key, with_current), partial(charted, with_current))
        return extended or choices, extended is None

    def better_run(self) -> BetterRun | None:
        """Once a run has come to rest: the default start's run, or the best in an open gallery, if it is better."""
        scene, step = self.scene, now(self.scene).done
        if step is None or step.ending in (None, "iterations"):
            return None
        settled = self.algorithm.settled(scene.settings, step)
        settings, k = replace(scene.settings, **settled), len(step.centers)
        solver = self.algorithm.solver(scene.data, settings)
        known: list[tuple[StepT, Values]] = []
        if not settings.starts_by_default:
            key = "default", settings.recipe(*_NOT_THE_ALGORITHM), k, scene.seed
            if default := scene.later(key, lambda: default_fit(solver, k, scene.seed)):
                known.append((default, {**settled, **default_start(k)}))
        comparable = not self.sampled and settings.k == k and (scene.record.attempt is not None or not settled)
        if settings.chart == "restarts" and comparable and (restarts := self.restarts()):
            attempt, best = next(iter(restarts.outcomes[0].ends.items()))
            known.append((best, self.numbered_start(attempt)))

        better, offer = step, None
        for other, its_settings in known:
            if solver.beats(other, better):
                better, offer = other, its_settings
        return None if offer is None else BetterRun(self._why_better(step, better), offer)

    def _why_better(self, step: StepT, better: StepT) -> str:
        score = self.algorithm.score(self.scene.settings)
        if step.collapsed > better.collapsed:
            if better.collapsed:
                return "Another initialization collapses less."
            return f"Another initialization ends without a collapse, at {number(score.sign * better.loss, 5)}."
        reached = told_apart(score.sign * step.loss, score.sign * better.loss)[1]
        return f"That is only a {score.optimum}: another initialization ends at {reached}."
