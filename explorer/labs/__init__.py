"""The labs, in the order of their tabs. Each is a module with a `LAB`, imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.core.errors import InputError

if TYPE_CHECKING:
    from explorer.labs.lab import Lab

LAB_TITLES = {
    "kmeans": "k-means",
    "linkage": "Linkage",
    "em": "EM",
    "distances": "Distances",
    "axioms": "Kleinberg",
    "features": "Features",
}


def lab_named(name: str) -> "Lab[Any, Any]":
    if name not in LAB_TITLES:
        raise InputError(f'There is no lab "{name}". The labs are {", ".join(LAB_TITLES)}.')
    lab: Lab[Any, Any] = import_module(f"{__name__}.{name}").LAB
    return lab
