"""A wrapper search, round by round."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.runs import last_of
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.core.selection.searches import Round, ScoredSubset, acceptance
from explorer.labs.features.activity import FeatureActivity, FeatureRun, FeatureScene, gap, spelled
from explorer.labs.features.grid import grid
from explorer.labs.features.lattice import MOST_IN_LATTICE, lattice
from explorer.labs.features.outcome import Outcome, rounds, verdict_on, wrapper_outcome
from explorer.labs.features.regions import class_plot, peeked
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, check_keep
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Axis, Frame, Gesture, LegendEntry, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Ink, Mark, Markers, Path, Rule
from explorer.model.trace import Trace
from explorer.model.words import counted, number, out_of_100, percent, shortened

_MOST_DOTS = 40


@dataclass(frozen=True, eq=False)
class SearchHistory:
    """unseen: for each round, its answer's score on the rows set aside, if the search never sees them.

    paces: steps for each round: trying and then deciding, or both at once.
    """

    steps_per_round: int
    rounds: tuple[Round, ...] = ()
    unseen: tuple[float, ...] = ()
    outcome: Outcome | None = None

    @property
    def length(self) -> int:
        return 1 + self.steps_per_round * (len(self.rounds) - 1) + (self.outcome is not None)


@dataclass(frozen=True, eq=False)
class _SearchState:
    """history: the rounds up to this step. decided: the last has been acted on. outcome: only at the last step."""

    history: tuple[Round, ...]
    decided: bool
    outcome: Outcome | None

    @property
    def settled(self) -> tuple[Round, ...]:
        return self.history if self.decided else self.history[:-1]

    @property
    def before(self) -> Round:
        return self.history[max(0, len(self.history) - 2)]


WrapperScene = FeatureScene[SearchHistory]


def _state(scene: WrapperScene) -> _SearchState:
    search_history = scene.record.work
    if search_history.outcome and scene.step == search_history.length - 1:
        return _SearchState(search_history.rounds, True, search_history.outcome)
    return _SearchState(
        search_history.rounds[: 1 - (-scene.step // search_history.steps_per_round)],
        scene.step % search_history.steps_per_round == 0,
        None,
    )


def _searched(task: Task) -> Problem:
    """The lookup table's score is defined on the whole table, so its test on unseen rows takes a second search."""
    return task.problem if task.method.learner == "bayes" else task.seen


class Wrapping(FeatureActivity[SearchHistory]):
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[SearchHistory]]]:
        check_keep(task, settings.keep)
        problem = _searched(task)
        is_blind = task.aside is not None and problem is task.seen
        unseen = task.method.tested(task.test_splits) if is_blind else None
        search_history = SearchHistory(1 if task.search == "annealing" else 2)
        for now in rounds(task, problem, settings):
            tested = (unseen(now.answer.subset),) if unseen else ()
            search_history = replace(
                search_history, rounds=(*search_history.rounds, now), unseen=search_history.unseen + tested
            )
            yield Trace(FeatureRun(task, search_history), search_history.length)
        search_history = replace(search_history, outcome=wrapper_outcome(task, problem, settings, now))
        yield Trace(FeatureRun(task, search_history), search_history.length)

    def frame(self, scene: WrapperScene) -> Frame:
        task, state, search = scene.record.task, _state(scene), scene.record.task.search
        now, width = state.history[-1], task.problem.width
        final = state.outcome.selected if state.outcome else None
        if width <= MOST_IN_LATTICE:
            search_history = lattice(task, search, state.history, state.decided, final, _pointed(scene, state))
        else:
            search_history = grid(task, search, state.history, state.decided, final)
        # The plot takes the last two: the newest in a round, and the first chosen in the result.
        subset = (now.held if state.decided else now.best).subset
        newest = sorted(subset, key=lambda feature: feature not in state.before.held.subset)
        subset = tuple(newest) if final is None else final[::-1]
        runners_up = sorted(now.tried[:width], key=lambda trial: -trial.score)[:3]
        data = class_plot(scene, subset, tuple(feature for trial in runners_up for feature in trial.subset[-1:]))
        if 3 < width <= MOST_IN_LATTICE:
            stage = Split("column", [search_history, data], [width + 2, 6])
        else:
            stage = Split("row", [search_history, data], [4, 6] if width < 3 else [1, 1])
        return Frame(stage, _caption(scene, state), _next_step(scene, state), _curve(scene, state))

    def chosen(self, scene: WrapperScene) -> Subset:
        return _state(scene).settled[-1].answer.subset

    def facts(self, scene: WrapperScene) -> dict[str, Any]:
        state, names = _state(scene), scene.record.task.names
        now, held = state.history[-1], state.settled[-1].answer
        return {
            "round": len(state.history) - 1,
            "tried": len(now.tried),
            "best_tried": names(now.best.subset),
            "best_tried_accuracy": now.best.score,
            "held": names(held.subset),
            "held_accuracy": held.score,
            "evaluations_so_far": now.evaluations,
        }

    def react(self, scene: WrapperScene, gesture: Gesture) -> Edit | None:
        if (gesture.kind, gesture.key) != ("drag", ("threshold",)):
            return None
        height = float(gesture.at[1])
        lead = height / 100 - _state(scene).before.held.score
        threshold = round(min(1, max(0, lead if scene.record.task.search == "forward" else -lead)), 3)
        return Edit("Move the Threshold", {"threshold": threshold})


def _missed(scene: WrapperScene, state: _SearchState) -> ScoredSubset | None:
    """A better subset than a greedy search ended on. Among estimates, a slightly better one would only be luck."""
    task, settings, outcome = scene.record.task, scene.settings, state.outcome
    greedy = task.search in ("forward", "backward") and not settings.threshold
    if not (outcome and greedy and task.is_exact and task.problem.width <= MOST_IN_LATTICE):
        return None
    every = rounds(replace(task, search="exhaustive"), task.problem, settings)
    best = scene.later(("best", task.key, settings.keep), lambda: last_of(every).answer)
    return best if best and best.score > outcome.accuracy + TIE else None


def _pointed(scene: WrapperScene, state: _SearchState) -> dict[Ink, ScoredSubset]:
    task, clicked = scene.record.task, tuple(sorted(peeked(scene)))
    pointed: dict[Ink, ScoredSubset] = {"good": missed} if (missed := _missed(scene, state)) else {}
    if clicked:
        score = scene.later(("score", task.key, clicked), lambda: task.score(_searched(task))(clicked))
        pointed |= {} if score is None else {"text": ScoredSubset(clicked, score)}
    return pointed


def _next_step(scene: WrapperScene, state: _SearchState) -> str:
    search_history, search = scene.record.work, scene.record.task.search
    if search_history.outcome and scene.step >= search_history.length - 2:
        return "Show the result" if search_history.outcome.unseen is None else "Test the result"
    if not state.decided:
        verb = "Drop the least missed" if search == "backward" else "Keep the best"
        return verb if state.history[-1].accepted else "Decide"
    moves = {"forward": "Try adding each", "backward": "Try dropping each", "exhaustive": "Try the next size"}
    return moves.get(search, "Swap two" if scene.settings.keep else "Flip a feature")


def _caption(scene: WrapperScene, state: _SearchState) -> str:
    task, settings, now = scene.record.task, scene.settings, state.history[-1]
    if outcome := state.outcome:
        cost = counted(outcome.evaluations, "subset")
        result = f"Result · {spelled(task, outcome.selected, 48)}, after trying {cost}. {verdict_on(task, outcome)}"
        if outcome.unseen is not None:
            return result + _own_score(outcome)
        if missed := _missed(scene, state):
            better = f"{spelled(task, missed.subset, 30)}, with {percent(missed.score)}"
            return f"{result} Taking the best single step each time, it missed {better}."
        return result
    measure = "accuracy" if task.is_population else "search's own score"
    if len(state.history) == 1:
        if not now.held.subset:
            return (
                "Start · With no features, the best guess is the commonest class: right "
                f"{percent(now.held.score)} of the time."
            )
        source = "a random subset, " if task.search == "annealing" else ""
        return f"Start · With {source}{spelled(task, now.held.subset)}, the {measure} is {percent(now.held.score)}."
    if task.search == "annealing":
        return _flip_caption(task, state)
    heading, held, best = f"Round {len(state.history) - 1}", state.before.held, now.best
    if task.search == "exhaustive":
        winner = f"{spelled(task, best.subset)}, with {percent(best.score)}"
        if not state.decided:
            tried = f"{counted(len(now.tried), 'subset')} of {counted(len(best.subset), 'feature')}"
            return f"{heading} · Tried {tried}. The best is {winner}."
        if now.accepted:
            return f"{heading} · The best so far is now {winner}.{_luck(now, 'leftmost')}"
        return f"{heading} · That does not beat {spelled(task, held.subset)}, with {percent(held.score)}."
    name, adding = _changed(task, held.subset, best.subset), task.search == "forward"
    if not state.decided:
        tried = f"Tried {'adding' if adding else 'dropping'} {counted(len(now.tried), 'feature')}"
        level = len(now.tried) > 1 and best.score - min(trial.score for trial in now.tried) <= TIE
        best_one = f"The best is {name}, with" if adding else f"The least missed is {name}, which leaves"
        if len(now.tied) > 1:
            names = spelled(task, tuple((set(held.subset) ^ set(trial.subset)).pop() for trial in now.tied))
            best_one = f"The {'best' if adding else 'least missed'} are {names}, which tie at"
        if len(now.tried) > 1:
            tried += ", one at a time"
        return f"{heading} · {tried}. {'Each gives' if level else best_one} {percent(best.score)}."
    change = best.score - held.score
    if now.accepted:
        moved = f"{'rose' if change > 0 else 'fell'} from {percent(held.score)} to" if abs(change) > TIE else "stays at"
        verb, side = ("Added", "leftmost") if adding else ("Dropped", "rightmost")
        return f"{heading} · {verb} {name}. The {measure} {moved} {percent(best.score)}.{_luck(now, side)}"
    size = f"{'gains' if change > 0 else 'loses'} {gap(change)}" if abs(change) > TIE else "gains nothing"
    needed = f"more than {out_of_100(settings.threshold)}" if settings.threshold else "something"
    rule = f"A feature must gain {needed} to join"
    if not adding:
        rule = f"That is more than the threshold of {out_of_100(settings.threshold)}"
    return f"{heading} · At best, {'adding' if adding else 'dropping'} {name} {size}. {rule}, so the search stops."


def _own_score(outcome: Outcome) -> str:
    flatters = outcome.accuracy > outcome.headline + TIE
    return f" Its own score, {percent(outcome.accuracy)}, is optimistic." if flatters else ""


def _luck(now: Round, side: str) -> str:
    tied = len(now.tied)
    return f" It is the {side} of {tied:,} that tie, so the choice is luck." if tied > 1 else ""


def _changed(task: Task, old: Subset, new: Subset) -> str:
    return shortened(task.names(tuple(set(old) ^ set(new)))[0], 28)


def _flip_caption(task: Task, state: _SearchState) -> str:
    held, now = state.before.held, state.history[-1]
    added, dropped = set(now.best.subset) - set(held.subset), set(held.subset) - set(now.best.subset)
    move = "Adding" if added else "Dropping"
    if added and dropped:
        move = f"Swapping {_changed(task, (), tuple(dropped))} for"
    flip = f"Flip {len(state.history) - 1} · {move} {_changed(task, (), tuple(added or dropped))}"
    loss = held.score - now.best.score
    if loss <= TIE:
        return f"{flip} gives {percent(now.best.score)}, which is {'better' if loss < -TIE else 'no worse'}: accepted."
    odds = acceptance(loss, now.temperature)
    chance = f"a {percent(odds)} chance" if odds >= 0.001 else "almost no chance"
    luck = "accepted" if now.accepted else "turned down"
    return f"{flip} loses {gap(loss)}. At temperature {number(now.temperature, 2)} that has {chance}: {luck}."


def _curve(scene: WrapperScene, state: _SearchState) -> Plot:
    task, search_history, settings, settled = scene.record.task, scene.record.work, scene.settings, state.settled
    annealing, last = task.search == "annealing", len(state.history) - 1
    own = np.array([(index, 100 * past.held.score) for index, past in enumerate(settled)])
    marks: list[Mark] = [Path(own, width=1.2 if annealing else 2, name="own")]
    legend = [LegendEntry("the subset held" if task.is_population else "the search's own", "accent", "line")]
    if annealing:
        marks.append(Path(np.array([(i, 100 * past.answer.score) for i, past in enumerate(settled)]), "text", 1.5))
        legend.append(LegendEntry("best so far", "text", "line"))
    elif last and not state.outcome:
        tried = np.unique([100 * trial.score for trial in state.history[-1].tried])
        tried = tried[:: -(len(tried) // _MOST_DOTS + 1)]
        marks.append(Markers(np.column_stack([np.full(len(tried), last), tried]), "warn", radius=3, opacity=0.7))
    unseen = np.array([(index, 100 * score) for index, score in enumerate(search_history.unseen[: len(settled)])])
    if state.outcome and state.outcome.unseen is not None and state.outcome.rehearsed:
        unseen = np.array([(last, 100 * state.outcome.unseen)])
    if len(unseen):
        marks += [Path(unseen, "good", dashed=True, name="unseen"), Markers(unseen[-1:], "good", name="unseen now")]
        legend.append(LegendEntry("on unseen rows", "good", "dashed"))
    marks.append(Markers(own[-1:], radius=5, name="now"))
    heights = [
        100 * score
        for score in (
            *search_history.unseen,
            *(past.best.score for past in search_history.rounds),
            _final_unseen(search_history),
        )
    ]
    if task.search in ("forward", "backward") and not settings.keep and not state.outcome:
        lead = settings.threshold if task.search == "forward" else -settings.threshold
        bar = 100 * min(1, max(0, state.before.held.score + lead))
        marks.insert(0, Rule("y", bar, ink="muted", key=("threshold",), name="bar"))
        legend.append(LegendEntry("to beat" if task.search == "forward" else "to keep", "muted", "dashed"))
        heights.append(bar)
    low = max(0, 10 * ((min(heights) - 8) // 10))
    end = max(2, min(len(search_history.rounds) - 1, 50 * (last // 50 + 1)))
    bounds = Bounds(-0.04 * end, low - 1, 1.06 * end, 100 + 0.1 * (100 - low))
    return Plot(marks, bounds, Axis("flip" if annealing else "round", whole=True), Axis(), "Accuracy in %", legend)


def _final_unseen(search_history: SearchHistory) -> float:
    return (
        1.0
        if search_history.outcome is None or search_history.outcome.unseen is None
        else search_history.outcome.unseen
    )
