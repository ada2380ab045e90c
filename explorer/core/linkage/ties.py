"""When two distances count as equal."""

from math import frexp, ldexp

import numpy as np

from explorer.core.arrays import Floats, Ints

# 0.3 − 0.2 and 0.2 − 0.1 differ in their last bits, and so do two routes to one average.
_DROPPED_BITS = 14
# Distances whose ratio is above this never tie.
CLEARLY = 1 + 2.0 ** (_DROPPED_BITS - 50)


def rounded(distances: Floats) -> Floats:
    """Distances to about 11 digits. Those that are equal after this are tied."""
    bits = distances.view(np.int64) + (1 << (_DROPPED_BITS - 1))
    bits &= -(1 << _DROPPED_BITS)
    return bits.view(np.float64)


def rounded_one(distance: float) -> float:
    """The same for one number, ten times sooner."""
    fraction, exponent = frexp(distance)
    return ldexp(int(ldexp(fraction, 53 - _DROPPED_BITS) + 0.5), exponent - 53 + _DROPPED_BITS)


def highest_tie(distances: Floats) -> Floats:
    """The largest values that are tied with these."""
    return (rounded(distances).view(np.int64) + ((1 << (_DROPPED_BITS - 1)) - 1)).view(np.float64)


def in_order(edges: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """Merges by height, and on a tie by their lower and then their higher row."""
    order = np.lexsort((edges[:, 0] * (len(edges) + 1) + edges[:, 1], rounded(lengths)))
    return edges[order], lengths[order]
