"""Starting centers from the keyboard: as coordinates, or as the names of points."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.core.errors import InputError
from explorer.core.typed_lists import groups_in, numbers_in
from explorer.core.typed_numbers import parse_number, split_numbers
from explorer.labs.base.kinds import Rows, TypedList
from explorer.model.dataset import Dataset
from explorer.model.words import counted, listed, shortened

Position = tuple[float, ...]

_MOST_NAMED = 50_000


def _rows_called(data: Dataset, name: str) -> list[int]:
    """Any point answers to "#" and its row number. Case counts only where it tells two names apart."""
    if re.fullmatch(r"#\d{1,9}", name):
        return [int(row) for row in np.flatnonzero(data.rows == int(name[1:]) - 1)]
    names = data.memo(
        "names", lambda: [data.name_of(row) for row in range(len(data))] if len(data) <= _MOST_NAMED else []
    )
    alike = [row for row, other in enumerate(names) if other.casefold() == name.casefold()]
    return [row for row in alike if names[row] == name] or alike


def _named_points(data: Dataset, text: str) -> list[Position] | None:
    """A name may itself hold a comma or a space, so the longest readings come first."""
    for names in ([text], re.split(r"\s*,\s*(?:and\s+)?|\s+and\s+", text), text.split()):
        found = [_rows_called(data, name) for name in names]
        if all(found):
            for name, rows in zip(names, found, strict=True):
                if len(rows) > 1:
                    own = f"#{data.rows[rows[0]] + 1}"
                    raise InputError(f'{len(rows):,} points are called "{name}". Type a row number, such as {own}.')
            return [tuple(data.points[rows[0]].tolist()) for rows in found]
    return None


def _run_together(text: str, width: int) -> list[Position] | None:
    """Several positions with nothing to set them apart, such as `3, 9` on a line or `2,10 5,8` on a plane."""
    items = split_numbers(text) if width == 1 else re.split(r"[\s,]+", text)
    values = [value for item in items if (value := parse_number(item)) is not None]
    if not values or len(values) != len(items) or len(values) % width:
        return None
    return [tuple(values[start : start + width]) for start in range(0, len(values), width)]


def _refusal(data: Dataset, text: str) -> InputError:
    columns = listed([shortened(column) for column in data.coordinates], 4)
    wanted = f"{counted(len(data.coordinates), 'number')} ({columns})"
    return InputError(
        f'"{text[:40]}" is neither {wanted} nor the name of a point. Put a semicolon between two centers.'
    )


@dataclass(frozen=True)
class Centers(Rows, TypedList):
    def example(self, data: Dataset) -> str:
        names = ", ".join(shortened(data.name_of(row), 8) for row in range(min(2, len(data))))
        positions = {1: "3; 9", 2: "(2, 9) (5, 8)"}.get(len(data.coordinates), "(2, 9, …)")
        return f"{positions} or {names}" if names else positions

    def read(self, text: str, data: Dataset) -> list[Position]:
        groups, width = groups_in(text), max(1, len(data.coordinates))
        centers: list[Position] = []
        for group in groups:
            found = _run_together(group, width) if len(groups) == 1 and ";" not in text else None
            if found is None or (width > 1 and group != text):
                found = [center] if (center := numbers_in(group, width)) else _named_points(data, group)
            if found is None:
                raise _refusal(data, group)
            centers += found
        return centers
