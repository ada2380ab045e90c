"""Undo and redo: a Document is immutable, so undoing is keeping the one before."""

from collections.abc import Mapping
from dataclasses import dataclass

from explorer.model.document import Document

# Past this, the oldest edits are forgotten: each edit of a million points holds its own copy of the columns.
_BYTES_KEPT = 400_000_000
_EDITS_KEPT = 1_000


@dataclass(frozen=True)
class Snapshot:
    """A document and where its timelines stood. name: the edit that undoing or redoing to it reverses or repeats."""

    document: Document
    places: Mapping[str, int]
    name: str


class History:
    def __init__(self) -> None:
        self.past: list[Snapshot] = []
        self.future: list[Snapshot] = []

    def record(self, before: Snapshot) -> None:
        self.past.append(before)
        self.future.clear()
        del self.past[:-_EDITS_KEPT]
        tables = set()
        held = 0
        for age, state in enumerate(reversed(self.past)):
            table = state.document.dataset.table
            if table not in tables:
                tables.add(table)
                # The columns, and about as much again for the points and rows derived from them.
                held += 8 * len(table) * (len(table.columns) + 4)
            if age and held > _BYTES_KEPT:
                del self.past[:-age]
                break

    def undo(self, document: Document, places: Mapping[str, int]) -> Snapshot | None:
        return _exchange(self.past, self.future, document, places)

    def redo(self, document: Document, places: Mapping[str, int]) -> Snapshot | None:
        return _exchange(self.future, self.past, document, places)


def _exchange(
    source: list[Snapshot], target: list[Snapshot], document: Document, places: Mapping[str, int]
) -> Snapshot | None:
    """Take the latest from `source`, and leave the present state in `target`."""
    if not source:
        return None
    state = source.pop()
    target.append(Snapshot(document, dict(places), state.name))
    return state
