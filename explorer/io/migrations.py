"""What a session or lesson of an earlier format needs in order to keep its results."""

from dataclasses import replace

from explorer.labs.registry import lab_named
from explorer.model.document import Document, Values


def _with_old_defaults(lab: str, values: Values) -> Values:
    if lab == "axioms":
        return {"demonstrate": False, "general": True, "show_matrices": True, **values}
    if lab == "dbscan":
        return {"min_points": 5, "reach_from": "knee", **values}
    if lab == "features":
        compares_forward = values.get("activity") == "compare" and values.get("search") in (None, "filter")
        search = {"search": "forward"} if compares_forward else {}
        return {"holdout": 0.25, "noise_steps": "small", **values, **search}
    if lab in ("kmeans", "em") and not (values.get("init") or values.get("centers")):
        return {**values, "init": "kmeans++"}
    return values


def from_format_1(document: Document) -> Document:
    """Writes out what format 1 left to defaults that have since changed."""
    labs = "kmeans", "em", "dbscan", "features", "axioms"
    settings = {lab: _with_old_defaults(lab, document.settings.get(lab, {})) for lab in labs}
    panes = [
        pane._replace(values=tuple(_with_old_defaults(pane.lab, dict(pane.values)).items()))
        for pane in lab_named("compare").settings(replace(document, lab="compare")).panes
    ]
    settings["compare"] = {"disagreement": False, **document.settings.get("compare", {}), "panes": tuple(panes)}
    return replace(document, settings={**document.settings, **settings})
