"""How a raw table might be prepared."""

from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.dataset import Dataset
from explorer.model.default_columns import CODES, axis_rank, glimpse
from explorer.model.preparation import logarithm_fault
from explorer.model.table import Column

_SKEWED = 1.0
_FEWEST_VALUES = 20
_DWARFING_SPREAD = 10
_CELLS_LOOKED_AT = 50_000


def _skewness(values: Floats) -> float:
    offsets = values / np.abs(values).max()
    offsets -= offsets.mean()
    return float((offsets**3).mean() / ((offsets**2).mean() ** 1.5 or 1.0))


def wants_logarithm(column: Column) -> bool:
    """Its values are positive and have a long right tail, and a logarithm takes away most of their skewness."""
    values = glimpse(column)
    values = values[~np.isnan(values)]
    if column.kind != "number" or len(values) < _FEWEST_VALUES or values.min() <= 0:
        return False
    skewness = _skewness(values)
    return skewness > _SKEWED and abs(_skewness(np.log(values))) < skewness / 2 and not logarithm_fault(column)


def dominant_coordinate(data: Dataset) -> str | None:
    """The widest, if it has over half of the variance and ten times the usual spread, as when units differ."""
    points = data.points[:: data.points.size // _CELLS_LOOKED_AT + 1]
    if len(points) < 2 or points.shape[1] < 3:
        return None
    variances = points.var(axis=0)
    varying = np.sort(variances[variances > 0])
    if not len(varying) or 2 * varying[-1] <= varying.sum():
        return None
    dwarfs = varying[-1] > _DWARFING_SPREAD**2 * varying[len(varying) // 2]
    return data.coordinates[int(variances.argmax())] if dwarfs else None


def suggested_choices(data: Dataset) -> dict[str, Any]:
    """For `Dataset.choose`. Columns that the user chose stay; the default pair grows to every measurement.

    No category is added, since its standardized 0/1 columns would outweigh the measurements.
    """
    table, columns = data.table, data.columns
    if data.has_default_columns:
        usable = (table[name] for name in data.all_columns)
        columns = tuple(c.name for c in usable if not c.range_fault and axis_rank(c) <= CODES) or columns
    has_gaps = any(np.isnan(table[name].values).any() for name in columns)
    logged = set(data.log)
    return {
        "columns": columns,
        "fill": data.fill or ("median" if has_gaps else None),
        "log": tuple(name for name in columns if name in logged or wants_logarithm(table[name])),
        "standardize": True,
        "own_units": True,
    }
