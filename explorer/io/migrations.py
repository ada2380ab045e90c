"""What a session or lesson of an earlier format needs in order to keep its results."""

from dataclasses import replace

from explorer.model.document import Document, Values


def _with_one_start(values: Values) -> Values:
    return values if values.get("init") or values.get("centers") else {**values, "init": "kmeans++"}


def from_format_1(document: Document) -> Document:
    """Format 1 left out a start by k-means++, run once, since that was its default."""
    pinned = {lab: _with_one_start(document.settings.get(lab, {})) for lab in ("kmeans", "em")}
    settings = {**document.settings, **pinned}
    return document if settings == document.settings else replace(document, settings=settings)
