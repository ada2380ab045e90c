"""What every figure of a description is made from, and the cells that they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from explorer.core.arrays import blocks
from explorer.description.lab_clustering import Group, LabClustering
from explorer.model.marks import Key
from explorer.model.prose import Cell, Sheet, Text, note

# A printed table that is wider or longer than this goes on in another.
_MOST_ACROSS_ON_PAPER = 7


@dataclass(frozen=True, eq=False)
class Subject:
    """live: for the window, where cells can be clicked and tables scroll. wide: there is room for more columns."""

    clustering: LabClustering
    names: Mapping[int, str]
    live: bool = False
    wide: bool = True

    @cached_property
    def groups(self) -> list[Group]:
        return self.clustering.groups(self.names)

    @property
    def clusters(self) -> list[Group]:
        return [group for group in self.groups if group.cluster >= 0]

    def heading(self, group: Group) -> Cell:
        return Cell(group.title, bold=True, swatch=group.ink, rows=group.rows)

    def coverage(self) -> list[Text]:
        """A line if some clusters are not listed."""
        count, listed = self.clustering.count, len(self.clusters)
        return [note(f"These are the {listed:,} largest of {count:,} clusters.")] if listed < count else []

    def sheets(
        self, rows: Sequence[Sequence[Cell | str]], align: str, across: int = _MOST_ACROSS_ON_PAPER
    ) -> Iterator[Sheet]:
        """One table in the window. On paper, as many as it takes, each with the first column."""
        width = len(rows[0]) - 1
        parts = 1 if self.live else -(-width // across)
        for some in blocks(width, -(-width // parts)):
            yield Sheet([[row[0], *row[1:][some]] for row in rows], align)


def link(text: str, key: Key) -> Sheet:
    return Sheet([[Cell(text, "accent", bold=True, key=key)]], "l")
