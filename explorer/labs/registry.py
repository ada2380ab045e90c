"""Finding a lab by its name. Each is imported when it is first used, to keep start-up short."""

from importlib import import_module
from typing import Any

from explorer.core.errors import InputError
from explorer.labs.base.lab import Lab
from explorer.labs.base.titles import LAB_TITLES


def lab_named(name: str) -> Lab[Any, Any]:
    if name not in LAB_TITLES:
        raise InputError(f'There is no lab "{name}". The labs are {", ".join(LAB_TITLES)}.')
    lab: Lab[Any, Any] = import_module(f"explorer.labs.{name}.lab").LAB
    return lab
