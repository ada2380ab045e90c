"""A cell typed by hand, read by the rules of a file's cells."""

import math
from dataclasses import replace

import numpy as np

from explorer.core.errors import InputError
from explorer.io.tables.doubts import quoted
from explorer.io.tables.numbers import MISSING, NO_NUMBER, marks_shown, read_number
from explorer.model.table import Table


def with_typed_cell(table: Table, row: int, name: str, text: str) -> Table:
    column, text = table[name], text.strip()
    levels = column.levels
    if levels is None:
        value = math.nan if text in NO_NUMBER else read_number(text)
        if value is None or math.isinf(value):
            raise InputError(f"{quoted(text)} is not a number, and column {quoted(name)} holds numbers.")
        if "," in text and marks_shown([text])[1]:
            raise InputError(f"{quoted(text)} is unclear: type {text.replace(',', '.')} or {text.replace(',', '')}.")
    elif text in MISSING:
        value = math.nan
    else:
        levels = levels if text in levels else (*levels, text)
        value = levels.index(text)
    return table.with_column(replace(column, levels=levels)).with_cells(np.array([row]), {name: np.array([value])})
