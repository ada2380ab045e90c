"""A cell typed by hand, read by the rules of a file's cells."""

from dataclasses import replace

import numpy as np

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import quoted
from explorer.io.tables.columns import Numbers, gaps_among
from explorer.io.tables.numbers import is_gap, marks_shown, read_number
from explorer.model.table import Column, Table


def _number(column: Column, text: str) -> Column:
    """A column of that one cell."""
    value = np.nan if is_gap(text) else read_number(text)
    if value is None or np.isinf(value):
        raise InputError(f"{quoted(text)} is not a number, and column {quoted(column.name)} holds numbers.")
    if "," in text and marks_shown([text])[1]:
        raise InputError(f"{quoted(text)} is unclear: type {text.replace(',', '.')} or {text.replace(',', '')}.")
    numbers = Numbers("point", verbatim=column.kind == "id")
    numbers.add([text], [0])
    return numbers.column(column.name)


def _with_spelling(column: Column, row: int, text: str) -> Column:
    spellings = column.spellings or Column(column.name, "category", np.full(len(column.values), np.nan), ())
    return replace(column, spellings=spellings.with_word(row, text))


def with_typed_cell(table: Table, row: int, name: str, text: str) -> Table:
    column, text, rows = table[name], text.strip(), np.array([row])
    if column.levels is None:
        cell = _number(column, text)
        column, spelled = column.with_values(rows, cell.values), cell.spellings is not None
    elif text in gaps_among(column.levels):
        column, spelled = column.with_values(rows, np.nan), bool(text)
    else:
        column, spelled = column.with_word(row, text), False
    return table.with_column(_with_spelling(column, row, text) if spelled else column)
