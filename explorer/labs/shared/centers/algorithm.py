"""How a center lab runs its algorithm: for the timeline, the restart gallery and Choose k."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from explorer.core.choosing_k import KSearch, LossSearch
from explorer.core.restarts import Solver, StepT
from explorer.core.starts import Init
from explorer.labs.shared.centers.choosing import KChart, Series
from explorer.labs.shared.centers.pictures import spots
from explorer.labs.shared.centers.restarts import LossWording
from explorer.labs.shared.centers.settings import CenterSettings
from explorer.model.dataset import Dataset
from explorer.model.document import Values
from explorer.model.marks import Mark, Markers

S = TypeVar("S", bound=CenterSettings)


class Algorithm(ABC, Generic[S, StepT]):
    """Only `solver` is required.

    sample_limit: the gallery and Choose k use a sample of more points than this.
    default_rule: the named start that the default is the best of.
    """

    sample_limit: ClassVar[int] = 20_000
    default_rule: ClassVar[Init] = "greedy"

    @abstractmethod
    def solver(self, data: Dataset, settings: S) -> Solver[StepT]: ...

    def score(self, settings: S) -> LossWording:
        return LossWording("loss", 1, agreement=1, optimum="local minimum")

    def sketch(self, data: Dataset, step: StepT) -> Sequence[Mark]:
        """A run's centers or ellipses, for its thumbnail."""
        return [Markers(spots(data, step.centers), "text", "cross", 4 if len(step.centers) <= 8 else 2)]

    def k_search(self, solver: Any, seed: int) -> tuple[KSearch[StepT], Callable[[Sequence[int]], KChart]]:
        """The search, and what makes its chart for some values of k."""
        search: LossSearch[StepT] = LossSearch(solver, seed)

        def chart(ks: Sequence[int]) -> KChart:
            errors = Series("loss", [search.fit(k).loss for k in ks])
            return KChart(ks, [[errors]], "Elbow method: choose the k after which the loss falls slowly.", {}, None)

        return search, chart

    def solver_for_run(self, data: Dataset, settings: S, seed: int) -> Solver[StepT]:
        return self.solver(data, settings)

    def settled(self, settings: S, step: StepT) -> Values:
        """What settings left on automatic came to in this run. Another run needs them to be compared with it."""
        return {}
