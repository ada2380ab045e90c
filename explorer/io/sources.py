"""Opening whatever the user names: a table, a session or `example:NAME`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.io.examples import example_named
from explorer.io.sessions import is_session, read_session
from explorer.io.tables import read_table
from explorer.labs.edits import apply
from explorer.model.dataset import Dataset
from explorer.model.document import Document, Edit, Values
from explorer.model.reading import AUTOMATIC, Reading

FIRST_EXAMPLE = "example:blobs"


@dataclass(frozen=True, eq=False)
class Opened:
    """Data, and whatever else its source has to say. places: where each lab stands on its timeline.

    whole: a session's document, which leaves nothing unsaid. path: the file, if the source was one.
    """

    dataset: Dataset
    lab: str | None = None
    settings: Mapping[str, Values] = field(default_factory=dict)
    places: Mapping[str, int] = field(default_factory=dict)
    selection: tuple[int, ...] = ()
    whole: Document | None = None
    path: Path | None = None

    def onto(self, current: Document | None = None) -> Document:
        """The document to work on next. What the source leaves unsaid is kept from `current`."""
        if self.whole:
            return replace(self.whole, lab=self.lab or self.whole.lab)
        document = apply(current or Document(self.dataset), Edit("Open", dataset=self.dataset))
        lab = self.lab or document.lab
        for name, values in self.settings.items():
            document = apply(document, Edit("Open", values, lab=name))
        return replace(document, lab=lab)


def open_source(source: str, reading: Reading = AUTOMATIC) -> Opened:
    """reading: what to overrule in the way that a table is read."""
    if source.startswith("example:"):
        example = example_named(source.removeprefix("example:"))
        return Opened(example.dataset(), example.lab, example.settings)
    path = Path(source).absolute()
    if is_session(path):
        session = read_session(path)
        whole = session.document
        return Opened(whole.dataset, whole.lab, {}, session.places, session.selection, whole, path)
    return Opened(Dataset.of(read_table(path, reading)), path=path)
