"""A script that reads the same data, prepares it the same way and finds the same clusters."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from explorer.core.arrays import Ints
from explorer.core.errors import InputError
from explorer.description.names import names_of
from explorer.export.python.preparing import table_and_points
from explorer.labs.base.scene import Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.labs.shared.code import Code, assignment
from explorer.model.annotations import ClusterName
from explorer.model.words import listed

_DOCSTRING = '"""Repeats a clustering made in Cluster Explorer. `labels` has each row\'s cluster, counted from 0."""'
_LIBRARIES = Code(imports=frozenset({"import numpy as np", "import pandas as pd"}))


def _module_of(lab: str) -> str:
    return f"explorer.labs.{lab}.script"


def check_has_script(lab: str) -> None:
    if not find_spec(_module_of(lab)):
        labs = [title for name, title in LAB_TITLES.items() if find_spec(_module_of(name))]
        raise InputError(f"A script repeats one clustering, so it is offered in {listed(labs)}, not {LAB_TITLES[lab]}.")


def _ending(names: dict[int, str], labels: Ints) -> Code:
    if not names:
        return Code.of("print(pd.Series(labels, name='cluster').value_counts().sort_index())")
    # Beside the names, a bare label would be taken for the window's number, which is one higher.
    names = {label: f"Cluster {label + 1}" for label in range(labels.max() + 1)} | names
    counts = "print(pd.Series(labels, name='cluster').value_counts().sort_index().rename(names))"
    return Code.of(assignment("names", dict(sorted(names.items()))), counts)


def python_script(lab: str, scene: Scene[Any, Any], names: Sequence[ClusterName] = ()) -> str:
    """For the end of a finished run, whichever step the scene is at. It reads the data's file, so it may be slow."""
    check_has_script(lab)
    last = scene.at_last_step()
    labels = lab_named(lab).labels(last)
    if labels is None or (labels.max() < 0 and last.trace.length == 1):
        raise InputError("There are no clusters yet for a script to repeat.")
    clustering: Code = import_module(_module_of(lab)).script(last)
    sections = [*table_and_points(last.data), clustering, _ending(names_of(names, last.data, labels), labels)]
    imports = sorted(sum(sections, _LIBRARIES).imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([_DOCSTRING + "\n", "\n".join(imports) + "\n", *(section.lines for section in sections)])
