"""Reading a file, or pasted cells, into a Table. docs/reference/data.md gives the rules."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path
from shlex import quote

from explorer.core.errors import InputError
from explorer.io.tables.ambiguity import Ambiguity, AmbiguousTable
from explorer.io.tables.arrays import read_array
from explorer.io.tables.contents import Contents
from explorer.io.tables.files import read_text_file
from explorer.io.tables.foreign import WORKBOOK_SIGNATURES, refuse_foreign
from explorer.io.tables.limits import check_bytes
from explorer.io.tables.matlab import read_matlab
from explorer.io.tables.pictures import PICTURE_SIGNATURES, read_picture
from explorer.io.tables.text import read_text
from explorer.io.tables.textbook import textbook_contents, textbook_points
from explorer.io.tables.workbooks import read_workbook
from explorer.model.default_columns import default_columns
from explorer.model.reading import AUTOMATIC, Origin, Reading
from explorer.model.table import Table

SUFFIXES = (
    ".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".arff", ".tab", ".lrn", ".json",
    ".jsonl", ".npy", ".mat",
)  # fmt: skip
# Text files that hold distances, as PHYLIP names them.
MATRIX_SUFFIXES = (".dist", ".phy")


def _contents(source: Path | str, reading: Reading) -> Contents:
    """A file's first bytes tell its format, since its extension is often wrong."""
    if isinstance(source, str):
        check_bytes(len(source))
        if points := textbook_points(source):
            return textbook_contents(points)
        return read_text(io.StringIO(source, newline=None), source.count("\n"), reading, pasted=True)
    if source.exists() and not source.is_file():
        raise InputError(f"It is a {'folder' if source.is_dir() else 'stream or device'}, not a file.")
    check_bytes(source.stat().st_size)
    with source.open("rb") as file:
        start = file.read(32)
        if start.startswith(PICTURE_SIGNATURES):
            if source.suffix.lower() in SUFFIXES:
                raise InputError("It is an image, not a table. To cluster its pixels, rename it to .png or .jpg.")
            file.seek(0)
            return read_picture(file)
    refuse_foreign(source, start)
    # MATLAB's oldest format has no signature, and starts with a small number.
    if start.startswith(b"MATLAB 5.0 MAT") or (source.suffix.lower() == ".mat" and b"\0\0" in start[:4]):
        return read_matlab(source, reading)
    if start.startswith(b"\x93NUMPY"):
        return read_array(source, reading)
    if start.startswith(WORKBOOK_SIGNATURES):
        return read_workbook(source, reading, zipped=start.startswith(b"PK"))
    return read_text_file(source, reading)


def _check_axes(table: Table, reading: Reading) -> None:
    for name in default_columns(table, table.origin.classes if table.origin else None):
        if fault := table[name].range_fault:
            advice = f"Or set it aside with --kind {quote(f'{name}=id')}."
            raise Ambiguity(fault, advice, {"Set the column aside": {"kinds": {**reading.kinds, name: "id"}}})


def read_table(source: Path | str, reading: Reading = AUTOMATIC) -> Table:
    """source: the path of a file, or the text of pasted cells."""
    title = "Pasted cells" if isinstance(source, str) else source.name or str(source)
    refusal = f"Cannot read {'the pasted cells' if isinstance(source, str) else title}."
    try:
        contents = _contents(source, reading)
        sampled = ("There are too many rows, so this is a random sample of them.",) if contents.found.sample else ()
        notes = (*sampled, *contents.notes)
        origin = Origin(source, reading, contents.found, contents.sheets, notes, contents.classes, contents.spoiled)
        called = f"{title} (a sample)" if contents.found.sample else title
        table = Table(contents.columns, called, origin=origin, picture=contents.picture)
        _check_axes(table, reading)
    except Ambiguity as doubt:
        choices = {label: partial(read_table, source, replace(reading, **how)) for label, how in doubt.answers.items()}
        raise AmbiguousTable(f"{refusal} {doubt}", doubt.advice, choices) from None
    except InputError as error:
        raise InputError(f"{refusal} {error}") from None
    except OSError as error:
        raise InputError(f"Cannot open {title}: {error.strerror}.") from error
    except MemoryError:
        raise InputError(f"{refusal} There is not enough memory for it.") from None
    return table


def read_pasted_picture(png: bytes) -> Table:
    try:
        contents = read_picture(io.BytesIO(png))
    except InputError as error:
        raise InputError(f"Cannot read the pasted picture. {error}") from None
    return Table(contents.columns, "Pasted picture", picture=contents.picture)
