"""What must be said beside an adjusted Rand index."""

import numpy as np

from explorer.core.arrays import Ints
from explorer.model.dataset import Dataset
from explorer.model.prose import Text, note
from explorer.model.words import counted


def _unclassified(data: Dataset, classes: Ints) -> int:
    return data.memo("rows with no class", lambda: int(np.count_nonzero(classes < 0)))


def comparable_classes(data: Dataset) -> Ints | None:
    """The known classes, unless fewer than two rows have one: the index counts pairs."""
    classes = data.classes
    return classes if classes is not None and len(data) - _unclassified(data, classes) >= 2 else None


def unclassified_note(data: Dataset) -> list[Text]:
    """A line if some rows have no known class, and nothing otherwise."""
    count = 0 if data.classes is None else _unclassified(data, data.classes)
    return [note(f"ARI leaves out {counted(count, 'row')} with no class.")] if count else []
