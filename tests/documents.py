"""Documents and scenes for tests, in one call."""

import numpy as np

from explorer.io.sources import Opened, open_source
from explorer.labs.edits import apply
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import END, Edit
from explorer.model.table import Table


def dataset_of(points):
    points = np.asarray(points, dtype=float)
    names = ("x", "y", *(f"z{index}" for index in range(points.shape[1])))[: points.shape[1]]
    return Dataset(Table.of_points(points, names), names)


def document_of(source="example:blobs", lab=None, *, seed=None, **settings):
    """source: a path, `example:NAME`, a Dataset, or (n, d) points."""
    if isinstance(source, str) or hasattr(source, "suffix"):
        opened = open_source(str(source))
    else:
        opened = Opened(source if isinstance(source, Dataset) else dataset_of(source))
    return apply(opened.onto(), Edit("Test", settings, lab=lab, seed=seed))


def scene_of(*arguments, place=END, **keywords):
    document = document_of(*arguments, **keywords)
    return lab_named(document.lab).scene(document, place)
