"""Which of a window's work is on the disk, and which is not."""

import os
import time
import weakref
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from explorer.io.atomic import Stamp, stamp_of
from explorer.io.sessions import Session
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import Document
from explorer.model.table import Table

# Settings in these places only choose what to look at.
_VIEWING = ("chips", "tabs", "modes")


@dataclass(frozen=True)
class _SavedContent:
    """What would be a loss, which the current lab and step are not. It does not keep a large table alive."""

    table: weakref.ref[Table]
    choices: tuple[object, ...]


def _content(document: Document) -> _SavedContent:
    data = document.dataset
    if data.is_matrix:
        # The window reads a square table as distances by itself, which is no work of the user's.
        data = data.memo("as opened", partial(Dataset.of, data.table))
    settings = {
        (lab, name): value
        for lab, values in document.settings.items()
        for name, value in values.items()
        if lab_named(lab).declared[name].place not in _VIEWING
    }
    reading = data.columns, data.fill, data.log, data.standardize, data.truth, data.names
    return _SavedContent(weakref.ref(data.table), (reading, settings, document.seed, document.annotations.names))


@dataclass(eq=False)
class Work:
    """One table and all that was done to it.

    kept: as it was opened or last saved; None for recovered work, which is in no file of the user's.
    session: as it is now; None once it has left the screen with nothing to lose.
    path: the session file that Save writes.
    pasted: the text that it was read from, for as long as no file holds it.
    stamps: each of its files as this window last read or wrote it.
    shown_at: when it was last changed or looked through.
    """

    kept: _SavedContent | None
    session: Session | None = None
    path: Path | None = None
    pasted: str | None = None
    unsaved: bool = False
    stamps: dict[Path, Stamp | None] = field(default_factory=dict)
    shown_at: float = field(default_factory=time.time)

    @property
    def name(self) -> str:
        assert self.session, "only work that is on screen or unsaved is spoken of"
        return self.path.name if self.path else self.session.document.dataset.table.title

    def stamp(self, path: Path) -> None:
        self.stamps[Path(os.path.realpath(path))] = stamp_of(path)

    def is_outdated(self, path: Path) -> bool:
        """Whether another window or program has written this file since. One that is gone holds nothing to lose."""
        now = stamp_of(path)
        return now is not None and now != self.stamps.get(Path(os.path.realpath(path)), now)


class UnsavedWork:
    """Work is told apart by its table's lineage, so after undoing an Open, Save writes the earlier file again."""

    def __init__(self, session: Session) -> None:
        self._works: dict[int, Work] = {}
        self.current = self._work_for(session.document)
        self.current.session = session

    @property
    def unsaved(self) -> list[tuple[Work, Session]]:
        """The work on screen comes first."""
        works = sorted(self._works.values(), key=lambda work: work is not self.current)
        return [(work, work.session) for work in works if work.unsaved and work.session]

    def _work_for(self, document: Document) -> Work:
        table = document.dataset.table
        if table.lineage not in self._works:
            pasted = table.origin.source if table.origin and isinstance(table.origin.source, str) else None
            self._works[table.lineage] = Work(_content(document), pasted=pasted)
        return self._works[table.lineage]

    def follow(self, session: Session) -> None:
        before, self.current = self.current, self._work_for(session.document)
        self.current.session, self.current.shown_at = session, time.time()
        self._judge(self.current)
        self._judge(before)

    def _judge(self, work: Work) -> None:
        if work.session is None:
            return
        now, kept = _content(work.session.document), work.kept
        # The same cells pasted or read again are one thing to lose, not two.
        only_copy = work.pasted is not None and (work is self.current or work.pasted != self.current.pasted)
        work.unsaved = only_copy or now != kept
        # Trying settings on one example and moving on to the next is browsing.
        browsed = kept is not None and kept.table == now.table and work.path is None and not only_copy
        if work is not self.current and (browsed or not work.unsaved):
            work.session, work.unsaved = None, False

    def keep(self, work: Work, document: Document | None, path: Path | None) -> None:
        """`document` is what there is no need to save, and `path` is the file that belongs to this work alone."""
        for other in self._works.values():
            if other.path == path:
                other.path = None
        if path and not work.stamps:
            work.stamp(path)
        work.kept, work.path, work.pasted = _content(document) if document else None, path, None
        self._judge(work)
