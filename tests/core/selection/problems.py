"""A Problem from plain arrays."""

import numpy as np

from explorer.core.selection.problem import Feature, Problem


def problem_of(points, classes, categories=()):
    columns = np.asarray(points, dtype=float).T
    features = tuple(Feature(f"f{index}", values, index in categories) for index, values in enumerate(columns))
    return Problem(features, np.arange(len(classes)), np.asarray(classes), int(max(classes)) + 1)
