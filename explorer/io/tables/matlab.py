"""MATLAB's .mat files, whose variables stand where a workbook has sheets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray

from explorer.core.errors import InputError
from explorer.core.progress import Cancelled
from explorer.io.tables.ambiguity import quoted
from explorer.io.tables.arrays import array_column, with_kinds
from explorer.io.tables.contents import Contents, sheet_named
from explorer.io.tables.limits import check_shape
from explorer.io.tables.matlab_check import check_structure
from explorer.model.reading import Reading
from explorer.model.words import listed


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """The vectors and matrices of numbers or words, those in structs included."""
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
            continue
        if hasattr(value, "toarray"):
            check_shape(*value.shape)
            value = value.tocsc()
            value.check_format()
            value = value.toarray().squeeze()
        if not isinstance(value, np.ndarray) or value.ndim not in (1, 2) or not value.size:
            continue
        if value.ndim == 1 and all(isinstance(cell, str) for cell in value):
            yield prefix + name, np.char.strip(value.astype(str))
        elif value.dtype.kind in "biuf":
            yield prefix + name, value


def _loaded(path: Path) -> dict[str, NDArray[Any]]:
    from scipy.io import loadmat

    try:
        if (content := path.read_bytes()).startswith(b"MATLAB"):
            check_structure(content)
        with catch_warnings(action="ignore"):
            variables = loadmat(str(path), appendmat=False, simplify_cells=True)
        return dict(_arrays({name: value for name, value in variables.items() if not name.startswith("__")}))
    except (InputError, MemoryError, Cancelled):
        raise
    except Exception:
        # SciPy raises a dozen kinds of error for bytes that it cannot follow.
        raise InputError("It is a damaged MATLAB file.") from None


def read_matlab(path: Path, reading: Reading) -> Contents:
    """The largest matrix, or the one asked for, and beside it each vector that has a value for each of its rows."""
    arrays = _loaded(path)
    names = [name for name, array in arrays.items() if array.dtype.kind != "U"]
    if not names:
        raise InputError("It holds no vector or matrix of numbers. In MATLAB, save a table as CSV with writetable.")
    largest = max(names, key=lambda name: (arrays[name].ndim, arrays[name].size))
    chosen = sheet_named(reading.sheet, names, "variable") if reading.sheet else largest
    matrix, notes = arrays[chosen], []
    if matrix.ndim == 2 and len(matrix) <= 3 and matrix.shape[1] > 10:
        matrix = matrix.T
        notes.append(f"Each column of {quoted(chosen)} is read as a point, since it has only {len(matrix.T)} rows.")
    vectors = {name: array for name, array in arrays.items() if array.shape == (len(matrix),)}
    check_shape(len(matrix), matrix.size // len(matrix) + len(vectors))
    parts = {str(place): part for place, part in enumerate(matrix.T, 1)} if matrix.ndim == 2 else {}
    columns = [array_column(name, values) for name, values in (parts | vectors).items()]
    if others := [name for name in arrays if name != chosen and name not in vectors]:
        notes.append(f"Left out the other variables: {listed(others, 6)}.")
    return Contents(with_kinds(columns, reading), Reading(sheet=chosen), tuple(notes), tuple(names))
