"""What a lab is."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from explorer.core.arrays import Floats
from explorer.core.errors import Cure, InputError
from explorer.core.runs import last_of
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import AtOnce, Scene
from explorer.labs.base.settings import Setting, declarations
from explorer.model.dataset import Dataset
from explorer.model.document import END, Document, Edit, Values
from explorer.model.frame import Figure
from explorer.model.trace import Trace

if TYPE_CHECKING:
    from explorer.core.linkage.tree import MergeTree

S = TypeVar("S")
R = TypeVar("R")

# Among fewer points, each one that is added may change what the automatic settings should be.
_FEWEST_SETTLED = 500


@dataclass(frozen=True)
class Pinned:
    """Automatic settings, kept for the length of a drag."""

    values: Mapping[str, Any]


class NoPoints(InputError):
    """The sheet is blank or the matrix unfinished: no mistake in the window, where people are about to fill it."""


class Lab(Activity[S, R]):
    """An activity with a tab, a form and a command of its own.

    about: a line for the tab's tooltip. first_place: where its timeline opens. noun: its word for a center.
    uses_scipy: whether a run may load SciPy, which `run --json` then does before it starts its clock.
    """

    settings_class: type[S]
    about: ClassVar[str]
    noun: ClassVar[str] = "center"
    takes_matrix: ClassVar[bool] = False
    first_place: ClassVar[int] = 0
    uses_scipy: ClassVar[bool] = True

    @cached_property
    def declared(self) -> Mapping[str, Setting]:
        return declarations(self.settings_class)

    def settings(self, document: Document) -> S:
        return self.settings_class(**document.settings.get(document.lab, {}))

    def uses_seed(self, settings: S) -> bool:
        return False

    def automatic(self, settings: S) -> Values:
        """What the form shows for settings that are left empty, while no frame says what they came to."""
        return {}

    def admit(self, data: Dataset) -> None:
        """Refuse data of a kind that this lab cannot use under any settings."""
        if data.is_matrix:
            if not self.takes_matrix:
                cure = Cure("Open an example with points", source="example:blobs")
                raise InputError("This lab needs points with coordinates, and the data is a distance matrix.", cure)
        elif not data.columns:
            raise InputError(f"{data.table.title} has no number column to cluster.")
        elif data.skipped and not len(data):
            raise InputError(f"No rows are left: each has a missing value in {' or '.join(data.columns)}.")

    def admits(self, data: Dataset) -> bool:
        try:
            self.admit(data)
        except InputError:
            return False
        return True

    def shares(self, scene: Scene[S, R]) -> Floats | None:
        """(n, k) soft memberships at this step, if the lab has such a thing."""
        return None

    def centers(self, scene: Scene[S, R]) -> Floats | None:
        """(k, d) each cluster's center at this step, by its number, if the lab keeps centers."""
        return None

    def waiting_stage(self, data: Dataset, settings: S) -> Figure | None:
        """The stage while there is no result, for a lab whose sheet would otherwise move. None for the plain plot."""
        return None

    def tree(self, scene: Scene[S, R]) -> "MergeTree | None":
        """The dendrogram of the whole run, if the lab has such a thing."""
        return None

    def prepare_to_draw(self, record: R) -> None:
        """Fill any cache that its frames need. The window calls this on a worker, and `run --json` need not."""

    def stride(self, scene: Scene[S, R]) -> int:
        """How many steps one beat of playback covers from here."""
        return 1

    def beats(self, scene: Scene[S, R]) -> list[int]:
        """The steps that playing shows, from the opening step to the last."""
        steps, last = [scene.trace.opening], scene.trace.length - 1
        while steps[-1] < last:
            steps.append(min(last, steps[-1] + self.stride(replace(scene, step=steps[-1]))))
        return steps

    def plots_the_data(self, document: Document) -> bool:
        """On the dataset's own axes. A lab that picks its own columns plots those."""
        return "columns" not in self.declared

    def nested(self, document: Document) -> Document | None:
        """For a lab made of other labs, the one whose settings the form shows under this lab's own."""
        return None

    def edit_nested(self, document: Document, edit: Edit) -> Edit:
        """The edit of this lab that makes `edit` in the nested one."""
        raise NotImplementedError

    def inputs(self, document: Document) -> Hashable:
        """All that decides a run."""
        settings = self.settings(document)
        deciding = tuple(getattr(settings, name) for name, setting in self.declared.items() if setting.reruns)
        return document.lab, document.data, deciding, document.seed

    def run_again(self, data: Dataset, settings: S, seed: int, earlier: R) -> Iterator[Trace[R]]:
        """The same as `run`, for a lab that can save time with the record of an earlier run on these points."""
        return self.run(data, settings, seed)

    def searched_values(self, scene: Scene[S, R]) -> Mapping[str, Any]:
        """The settings that were left empty and took a search, with what it found."""
        return {}

    def held(self, document: Document, shown: Scene[S, R]) -> R | Pinned | None:
        """For a run in mid-drag, what lets `traces` skip a search and keep what the one on screen found.

        The search is made when the drag ends.
        """
        settled = len(document.data) == len(shown.data) or len(shown.data) >= _FEWEST_SETTLED
        values = self.searched_values(shown) if settled and self.only_points_changed(document, shown) else None
        return Pinned(values) if values else None

    def only_points_changed(self, document: Document, shown: Scene[S, R]) -> bool:
        same_choices = (self.settings(document), document.seed) == (shown.settings, shown.seed)
        return same_choices and document.data is not shown.data and document.data.space == shown.data.space

    def traces(self, document: Document, earlier: R | Pinned | None = None) -> Iterator[Trace[R]]:
        data = document.data
        self.admit(data)
        if not len(data):
            raise NoPoints("There are no points yet. Draw or type some, or open a table or an example.")
        if data.matrix and data.matrix.gap:
            raise NoPoints(data.matrix.gap)
        settings, seed = self.settings(document), document.seed
        if earlier is None:
            yield from self.run(data, settings, seed)
        elif isinstance(earlier, Pinned):
            yield from self.run(data, self.settings_class(**{**vars(settings), **earlier.values}), seed)
        else:
            yield from self.run_again(data, settings, seed, earlier)

    def scene(self, document: Document, place: int = END, earlier: R | Pinned | None = None) -> Scene[S, R]:
        """Run to the end without a window, and stand at `place`."""
        trace, settings = last_of(self.traces(document, earlier)), self.settings(document)
        return Scene(document.data, settings, document.seed, trace, trace.step_at(place), True, AtOnce())
