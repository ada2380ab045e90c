"""What was done to the columns, in words."""

import numpy as np

from explorer.model.dataset import Dataset
from explorer.model.preparation import Preparation
from explorer.model.words import counted, listed, number, shortened

_MOST_IN_TIP = 8


def cell_steps(preparation: Preparation, most_names: int) -> list[str]:
    """A phrase for the filled gaps and one for the logarithms, where there are any."""
    table, steps = preparation.table, []
    if preparation.fillers:
        kinds = {table[name].levels is not None for name in preparation.fillers}
        fillers = ["mode" if is_category else str(preparation.fill) for is_category in sorted(kinds)]
        gaps = sum(int(np.isnan(table[name].values).sum()) for name in preparation.fillers)
        steps.append(f"{counted(gaps, 'gap')} filled ({' or '.join(fillers)})")
    if preparation.log:
        steps.append(f"Logarithm of {listed(preparation.log, most_names)}")
    return steps


def preparation_steps(data: Dataset, most_names: int = 6) -> list[str]:
    """A phrase for each thing that was done, in the order of doing it."""
    preparation = data.preparation
    steps = cell_steps(preparation, most_names)
    if preparation.levels:
        steps.append(f"0/1 columns for {listed(list(preparation.levels), most_names)}")
    if data.standardize and not data.is_matrix:
        steps.append("Standardized")
    return steps


def _cell_in_words(data: Dataset, name: str, place: int) -> str:
    column = data.table[name]
    is_gap = np.isnan(column.values[place])
    value = data.preparation.fillers[name] if is_gap else float(column.values[place])
    text = number(value, 7) if column.levels is None else shortened(column.levels[int(value)], 30)
    return f"{shortened(name, 30)}: {text}{' (filled)' if is_gap else ''}"


def point_in_words(data: Dataset, row: int) -> str:
    """Its name and its clustered cells, in the table's units, with the plotted columns first."""
    if data.is_matrix or row >= len(data):
        return ""
    names = sorted(data.columns, key=lambda name: name not in data.projection.titles)
    lines = [_cell_in_words(data, name, int(data.rows[row])) for name in names[:_MOST_IN_TIP]]
    more = [f"and {counted(len(names) - _MOST_IN_TIP, 'more column')}"] if len(names) > _MOST_IN_TIP else []
    return "\n".join([data.name_of(row), *lines, *more])
