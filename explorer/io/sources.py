"""Opening whatever the user names: a table, a session or `example:NAME`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.io.examples import Example, example_named
from explorer.io.sessions import is_session, read_session
from explorer.io.tables.reader import read_table
from explorer.io.zooms import Zooms
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit, Values
from explorer.model.reading import AUTOMATIC, Reading
from explorer.model.table import Table

FIRST_EXAMPLE = "example:opening"
# An example, a lesson or an old session may have pinned these, and they would spoil the answer on other data.
_PINNED = ("init", "restarts", "min_points")
_SHOW_PICTURES = ("kmeans", "em", "kmedoids")


@dataclass(frozen=True, eq=False)
class Opened:
    """Data, and whatever else its source has to say. places: where each lab stands on its timeline.

    whole: a session's document, which leaves nothing unsaid. path: the file, if the source was one.
    forgets: settings that return to their defaults in every lab.
    """

    dataset: Dataset
    lab: str | None = None
    settings: Mapping[str, Values] = field(default_factory=dict)
    places: Mapping[str, int] = field(default_factory=dict)
    selection: tuple[int, ...] = ()
    whole: Document | None = None
    path: Path | None = None
    forgets: tuple[str, ...] = _PINNED
    samples: Mapping[str, int] = field(default_factory=dict)
    zooms: Zooms = field(default_factory=dict)

    def onto(self, current: Document | None = None) -> Document:
        """The document to work on next. What the source leaves unsaid is kept from `current`."""
        if self.whole:
            return replace(self.whole, lab=self.lab or self.whole.lab)
        document = apply(current or Document(self.dataset), Edit("Open", dataset=self.dataset))
        kept = {
            lab: {name: value for name, value in values.items() if name not in self.forgets}
            for lab, values in document.settings.items()
        }
        document = replace(document, settings={lab: values for lab, values in kept.items() if values})
        hides_picture = self.dataset.table.picture and document.lab not in _SHOW_PICTURES
        lab = self.lab or (_SHOW_PICTURES[0] if hides_picture else document.lab)
        for name, values in self.settings.items():
            document = apply(document, Edit("Open", values, lab=name))
        return replace(document, lab=lab, samples={**document.samples, **self.samples})


def open_example(example: Example) -> Opened:
    # Imported now, on the worker, or the window would stall when it applies their settings.
    for lab in example.settings:
        lab_named(lab)
    return Opened(example.dataset(), example.lab, example.settings, forgets=("k", *_PINNED), samples=example.samples)


def open_source(source: str, reading: Reading = AUTOMATIC) -> Opened:
    """reading: what to overrule in the way that a table is read."""
    if source.startswith("example:"):
        return open_example(example_named(source.removeprefix("example:")))
    path = Path(source).absolute()
    if is_session(path):
        session = read_session(path)
        whole = session.document
        return Opened(whole.dataset, whole.lab, {}, session.places, session.selection, whole, path, zooms=session.zooms)
    return opened_table(read_table(path, reading))


def opened_table(table: Table) -> Opened:
    source = table.origin.source if table.origin else None
    return Opened(Dataset.of(table), path=source if isinstance(source, Path) else None)
