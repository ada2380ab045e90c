"""How far two partitions of the same points agree."""

import numpy as np

from explorer.core.arrays import Ints


def _pairs_together(labels: Ints) -> int:
    sizes = np.unique(labels, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def each_alone(labels: Ints) -> Ints:
    """Give every point that is in no cluster (-1) one of its own: noise is not a group."""
    loose = labels < 0
    return np.where(loose, labels.max(initial=0) + np.cumsum(loose), labels)


def adjusted_rand_index(labels: Ints, classes: Ints) -> float:
    """1 for the same partition and about 0 for chance.

    A point in no cluster (-1) counts as alone, and one of unknown class (-1) is left out.
    """
    known = classes >= 0
    labels, classes = each_alone(labels[known]), classes[known]
    pairs = len(labels) * (len(labels) - 1) // 2
    in_labels, in_classes = _pairs_together(labels), _pairs_together(classes)
    in_both = _pairs_together(labels * (classes.max(initial=0) + 1) + classes)
    chance = in_labels * in_classes
    room = pairs * (in_labels + in_classes) - 2 * chance
    return 2 * (pairs * in_both - chance) / room if room else 1.0


def prediction_strength(labels: Ints, predicted: Ints) -> float:
    """The share of a cluster's pairs that `predicted` keeps together, for the cluster where that is least.

    Tibshirani and Walther (2005). Unlike the Rand index, it notices one doubtful cluster among many sound ones.
    """
    members = (predicted[labels == cluster] for cluster in np.unique(labels))
    shares = (_pairs_together(some) / (len(some) * (len(some) - 1) // 2) for some in members if len(some) > 1)
    return min(shares, default=0.0)
