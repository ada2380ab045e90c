"""What `--describe` and `--stability` add to the output of `run`."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

from explorer.description.figures.checks import scores, verdict
from explorer.description.figures.profile import profile_table
from explorer.description.figures.subject import Subject
from explorer.description.figures.summary import summary
from explorer.description.lab_clustering import LabClustering
from explorer.description.names import names_of
from explorer.description.plain_data import MOST_DESCRIBED, described, stability_of
from explorer.labs.base.scene import Scene
from explorer.labs.registry import lab_named
from explorer.model.document import Document
from explorer.model.prose import Block, Sheet, Text

_MOST_PRINTED = 20


def _block_lines(block: Block) -> list[str]:
    if isinstance(block, Text):
        return [block.text]
    assert isinstance(block, Sheet)
    rows = block.texts()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""]


@dataclass(frozen=True, eq=False)
class Description:
    document: Document
    scene: Scene[Any, Any]
    _: KW_ONLY
    describe: bool
    stability: bool

    def _subject(self, most: int) -> Subject:
        clustering = LabClustering(lab_named(self.document.lab), self.scene, most)
        return Subject(clustering, names_of(self.document.annotations.names, self.scene.data, clustering.labels))

    def keys(self) -> dict[str, Any]:
        if not (self.describe or self.stability):
            return {}
        subject = self._subject(MOST_DESCRIBED)
        keys = described(subject.clustering, subject.names) if self.describe else {}
        return keys | (stability_of(subject.clustering) if self.stability else {})

    def lines(self) -> Iterator[str]:
        """For people."""
        if not (self.describe or self.stability):
            return
        subject = self._subject(_MOST_PRINTED)
        if not subject.clustering.has_clusters:
            yield "No point is in a cluster, so there is nothing to describe."
            return
        blocks = summary(subject) if self.describe else []
        if self.describe and subject.clustering.profile.columns:
            blocks += [block for block in profile_table(subject) if isinstance(block, Sheet)]
        blocks += verdict(subject.clustering, with_reruns=self.stability) + scores(subject, with_reruns=self.stability)
        for block in blocks:
            yield from _block_lines(block)
