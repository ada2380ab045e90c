"""The labs, in the order of their tabs. Each is a module with a `LAB`, imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.core.errors import InputError

if TYPE_CHECKING:
    from explorer.labs.lab import Lab

# Each lab's name, its title, and whether it is a clustering algorithm that Compare can offer.
_REGISTRY = (
    ("kmeans", "k-means", True),
    ("linkage", "Linkage", True),
    ("em", "EM", True),
    ("dbscan", "DBSCAN", True),
    ("distances", "Distances", False),
    ("axioms", "Kleinberg", False),
    ("features", "Features", False),
    ("compare", "Compare", False),
)

LAB_TITLES = {name: title for name, title, _ in _REGISTRY}
ALGORITHMS = {name: title for name, title, clusters in _REGISTRY if clusters}


def lab_named(name: str) -> "Lab[Any, Any]":
    if name not in LAB_TITLES:
        raise InputError(f'There is no lab "{name}". The labs are {", ".join(LAB_TITLES)}.')
    lab: Lab[Any, Any] = import_module(f"{__name__}.{name}").LAB
    return lab
