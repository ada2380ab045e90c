"""What is recorded of a wrapper's search, and where it stands at one step."""

from dataclasses import dataclass, replace
from math import ceil

from explorer.core.runs import last_of
from explorer.core.selection.problem import TIE, Problem, Subset
from explorer.core.selection.searches import Round, ScoredSubset
from explorer.labs.features.activity import FeatureScene
from explorer.labs.features.outcome import Outcome, rounds
from explorer.labs.features.task import Task

STEPWISE = ("forward", "backward")
MOST_IN_LATTICE = 6


@dataclass(frozen=True, eq=False)
class SearchHistory:
    """unseen: for each round, its answer's score on the rows set aside, if the search never sees them.

    steps_per_round: trying and then deciding, or both at once. pair: the features that show the classes best.
    """

    steps_per_round: int
    pair: Subset
    rounds: tuple[Round, ...] = ()
    unseen: tuple[float, ...] = ()
    outcome: Outcome | None = None

    @property
    def length(self) -> int:
        return 1 + self.steps_per_round * (len(self.rounds) - 1) + (self.outcome is not None)


@dataclass(frozen=True, eq=False)
class SearchState:
    """history: the rounds up to this step. decided: the last has been acted on. outcome: only at the last step."""

    history: tuple[Round, ...]
    decided: bool
    outcome: Outcome | None

    @property
    def settled(self) -> tuple[Round, ...]:
        return self.history if self.decided else self.history[:-1]

    @property
    def selected(self) -> Subset | None:
        """The result, once it is shown."""
        return self.outcome.selected if self.outcome else None

    @property
    def before(self) -> Round:
        return self.history[max(0, len(self.history) - 2)]


WrapperScene = FeatureScene[SearchHistory]


def state_of(scene: WrapperScene) -> SearchState:
    search = scene.record.work
    if search.outcome and scene.step == search.length - 1:
        return SearchState(search.rounds, True, search.outcome)
    begun = ceil(scene.step / search.steps_per_round)
    return SearchState(search.rounds[: 1 + begun], scene.step % search.steps_per_round == 0, None)


def searched(task: Task) -> Problem:
    """The lookup table's score is defined on the whole table, so its test on unseen rows takes a second search."""
    return task.problem if task.method.learner == "bayes" else task.seen


def missed_subset(scene: WrapperScene, state: SearchState) -> ScoredSubset | None:
    """A better subset than a greedy search ended on. Among estimates, a slightly better one would only be luck."""
    task, settings, outcome = scene.record.task, scene.settings, state.outcome
    greedy = task.search in STEPWISE and not settings.threshold
    if not (outcome and greedy and task.is_exact and task.problem.width <= MOST_IN_LATTICE):
        return None
    every = rounds(replace(task, search="exhaustive"), task.problem, settings)
    best = scene.later(("best", task.key, settings.keep), lambda: last_of(every).answer)
    return best if best and best.score > outcome.accuracy + TIE else None
