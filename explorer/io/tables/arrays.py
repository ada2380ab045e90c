"""NumPy's .npy files."""

from collections.abc import Iterable
from pathlib import Path
from tokenize import TokenError
from typing import Any
from warnings import catch_warnings

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import blocks
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.columns import as_kind, number_column
from explorer.io.tables.contents import NO_ROWS, Contents
from explorer.io.tables.limits import MOST_ROWS, Sampler, check_shape
from explorer.model.reading import Reading
from explorer.model.table import Column, Table


def array_column(name: str, values: NDArray[Any]) -> Column:
    checkpoint()
    if values.ndim == 1 and values.dtype.kind in "biuf":
        return number_column(name, values)
    if values.ndim == 1 and values.dtype.kind in "US":
        words = (word.decode(errors="replace") if isinstance(word, bytes) else word for word in values.tolist())
        return Column.of_words(name, [word or None for word in words])
    raise InputError(f"It holds values of type {values.dtype.name}, which are neither real numbers nor words.")


def with_kinds(columns: Iterable[Column], reading: Reading) -> tuple[Column, ...]:
    table = Table(tuple(columns))
    for name, kind in reading.kinds.items():
        table = table.with_column(as_kind(table[name], kind))
    return table.columns


def read_array(path: Path, reading: Reading) -> Contents:
    try:
        # Mapped, so that its shape is known before any of it is read. Never unpickled.
        with catch_warnings(action="ignore"):
            array = np.load(path, mmap_mode="r", allow_pickle=False)
    # Python 3.13 raises SystemError for a null byte in the header.
    except (ValueError, EOFError, SyntaxError, TokenError, TypeError, OverflowError, SystemError):
        raise InputError("It is a damaged NumPy file, or one of Python objects instead of numbers.") from None
    if array.ndim not in (1, 2):
        raise InputError(f"A table has rows and columns, and this array has {array.ndim} dimensions.")
    if not array.size:
        raise InputError(NO_ROWS)
    fields = array.dtype.names
    width = len(fields) if fields else array.size // len(array)
    sampling = reading.sample and len(array) > MOST_ROWS
    if sampling:
        sampler = Sampler(len(array), width)
        array = np.concatenate([array[block][sampler.among(block.stop - block.start)] for block in blocks(len(array))])
    check_shape(len(array), width)
    parts = [array[name] for name in fields] if fields else array.reshape(len(array), width).T
    columns = map(array_column, fields or [str(place + 1) for place in range(width)], parts)
    return Contents(with_kinds(columns, reading), Reading(sample=sampling))
