"""What each part of the lab provides, and the words that they share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from explorer.core.selection.problem import Subset
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.labs.features.settings import Settings
from explorer.labs.features.task import Task, task_for
from explorer.model.dataset import Dataset
from explorer.model.trace import Trace
from explorer.model.words import counted, listed, out_of_100, shortened

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class FeatureRun(Generic[R]):
    task: Task
    work: R


FeatureScene = Scene[Settings, FeatureRun[R]]


class FeatureActivity(Activity[Settings, FeatureRun[R]]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[FeatureRun[R]]]:
        return self.run_task(data, task_for(data, settings, seed), settings)

    @abstractmethod
    def run_task(self, data: Dataset, task: Task, settings: Settings) -> Iterator[Trace[FeatureRun[R]]]: ...

    @abstractmethod
    def chosen(self, scene: FeatureScene[R]) -> Subset:
        """The features in use at this step."""


def score_name(task: Task) -> str:
    """What a search goes by. In a sample that flatters the winner, so it is not called plain accuracy."""
    if task.is_population:
        return "accuracy"
    return "training accuracy" if task.method.learner == "bayes" else "cross-validation accuracy"


def relevance_measure(task: Task) -> str:
    """What relevance is judged by in a population."""
    return "the Bayes-optimal (best possible) accuracy" if task.is_exact else "a lookup table's accuracy"


def flipped(old: Subset, new: Subset) -> int:
    """The one feature that was added or dropped."""
    (feature,) = set(old) ^ set(new)
    return feature


def gap(difference: float) -> str:
    """Between two accuracies. Plain "points" would be read as the points on the plot."""
    size = out_of_100(abs(difference))
    return f"{size} percentage point" if size == "1" else f"{size} percentage points"


def spelled(task: Task, subset: Subset, letters: int = 60) -> str:
    """A subset in a sentence: by name as far as there is room."""
    names = [shortened(name, 28) for name in task.names(subset)]
    lists = (listed(names, most) for most in range(min(len(names), 8), 1, -1))
    fallback = counted(len(names), "feature") if len(names) > 1 else "".join(names) or "no features"
    return next((text for text in lists if len(text) <= letters), fallback)
