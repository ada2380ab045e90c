"""Reading a file into a Table."""

import csv
from pathlib import Path

import numpy as np

from explorer.core.errors import InputError
from explorer.model.table import Column, Table

_MISSING = {"", "na", "n/a", "nan", "?", "inf", "-inf"}


def _column(name: str, cells: tuple[str, ...]) -> Column:
    words = [None if cell.strip().lower() in _MISSING else cell for cell in cells]
    try:
        return Column(name, "number", np.array(words, dtype=float))
    except ValueError:
        return Column.of_words(name, words, "category" if name else "id")


def read_table(path: Path) -> Table:
    """Comma-separated text under one row of names."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.reader(file) if row]
        if len(rows) < 2:
            raise InputError(f"{path.name} has no rows of data.")
        return Table(tuple(_column(cells[0], cells[1:]) for cells in zip(*rows, strict=True)), path.name)
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
