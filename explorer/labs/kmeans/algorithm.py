"""How the k-means lab runs its algorithm, for the timeline and for its studies."""

from collections.abc import Callable, Sequence
from functools import partial

from explorer.core.kmeans.choosing import KMeansSearch
from explorer.core.kmeans.solver import KMeansSolver
from explorer.core.kmeans.steps import HalfStep, assigner_for
from explorer.labs.kmeans.choices import kmeans_choices
from explorer.labs.kmeans.settings import Settings
from explorer.labs.shared.centers.choosing import Choices
from explorer.labs.shared.centers.pictures import spots
from explorer.labs.shared.centers.restarts import Score
from explorer.labs.shared.centers.studies import Algorithm
from explorer.model.dataset import Dataset
from explorer.model.marks import Mark, Markers


class KMeansAlgorithm(Algorithm[Settings, HalfStep]):
    most_studied = 20_000
    default_rule = "greedy"

    def solver(self, data: Dataset, settings: Settings) -> KMeansSolver:
        assigner = data.memo("assigner", lambda: assigner_for(data.points))
        return KMeansSolver(data.points, assigner, settings.stop, settings.max_iter)

    def score(self, settings: Settings) -> Score:
        return Score("error", 1, agreement=1, optimum="local minimum")

    def sketch(self, data: Dataset, step: HalfStep) -> Sequence[Mark]:
        return [Markers(spots(data, step.centers), "text", "cross", 4 if len(step.centers) <= 8 else 2)]

    def k_search(self, solver: KMeansSolver, seed: int) -> tuple[KMeansSearch, Callable[[Sequence[int]], Choices]]:
        search = KMeansSearch(solver, seed)
        return search, partial(kmeans_choices, search)
