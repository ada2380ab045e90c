"""Marks on their way from one frame to the next."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.marks import Boxes, Labels, Lines, Mark, Markers, Path, Rule


def between(old: Floats, new: Floats, progress: float) -> Floats:
    """The rows that both have glide; those that only `new` has are already in place."""
    old, mixed = np.asarray(old), np.array(new, dtype=float)
    if old.shape[1:] == mixed.shape[1:]:
        shared = min(len(old), len(mixed))
        mixed[:shared] += np.nan_to_num(old[:shared] - mixed[:shared]) * (1 - progress)
    return mixed


def _tween(old: Mark | None, new: Mark, progress: float) -> Mark:
    match old, new:
        case _, Lines(grows=True):
            ends = np.reshape(new.ends, (-1, 2, 2))
            return replace(new, ends=between(ends[:, [0, 0]], ends, progress))
        case Lines(), Lines() if np.shape(old.ends) == np.shape(new.ends):
            return replace(new, ends=between(old.ends, new.ends, progress))
        case Path(), Path() if 0 < len(old.xy) <= len(new.xy):
            # A curve that gained corners extends from its old end.
            start = old.xy[np.minimum(np.arange(len(new.xy)), len(old.xy) - 1)]
            return replace(new, xy=between(start, new.xy, progress))
        case Markers(), Markers():
            return replace(new, xy=between(old.xy, new.xy, progress))
        case Labels(), Labels():
            return replace(new, xy=between(old.xy, new.xy, progress))
        case Boxes(), Boxes():
            return replace(new, edges=between(old.edges, new.edges, progress))
        case Rule(), Rule():
            return replace(new, value=old.value + (new.value - old.value) * progress)
        case None, _:
            return replace(new, opacity=new.opacity * progress)
    return new


def tweened(old: Sequence[Mark], new: Sequence[Mark], progress: float) -> list[Mark]:
    named = {mark.name: mark for mark in old}
    return [_tween(named.get(mark.name), mark, progress) if mark.name else mark for mark in new]
