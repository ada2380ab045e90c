"""Timing an algorithm alone."""

import builtins
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the seconds that it took apart from imports: SciPy is loaded in mid-run, when first needed."""
    usual_import, importing = builtins.__import__, 0.0

    def timed_import(*arguments: Any, **keywords: Any) -> Any:
        nonlocal importing
        before, began = importing, time.perf_counter()
        module = usual_import(*arguments, **keywords)
        # Set, not added to, since this span holds those of the imports nested in it.
        importing = before + time.perf_counter() - began
        return module

    builtins.__import__ = timed_import
    try:
        began = time.perf_counter()
        return work(), time.perf_counter() - began - importing
    finally:
        builtins.__import__ = usual_import
