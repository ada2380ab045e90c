"""Reading a file, or pasted cells, into a Table. docs/data.md gives the rules."""

import io
from dataclasses import replace
from functools import partial
from pathlib import Path
from shlex import quote

from explorer.core.errors import InputError
from explorer.io.tables.arrays import read_array
from explorer.io.tables.columns import as_kind
from explorer.io.tables.contents import Contents
from explorer.io.tables.doubts import Doubt, Unclear
from explorer.io.tables.files import read_text_file
from explorer.io.tables.limits import check_bytes
from explorer.io.tables.text import read_text
from explorer.io.tables.typed import with_typed_cell
from explorer.io.tables.workbooks import read_workbook
from explorer.model.reading import AUTOMATIC, Origin, Reading
from explorer.model.table import Table

__all__ = ["SUFFIXES", "Unclear", "as_kind", "read_table", "with_typed_cell"]

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".arff", ".tab", ".npy")


def _contents(source: Path | str, reading: Reading) -> Contents:
    """A file's first bytes tell its format, since its extension is often wrong."""
    if isinstance(source, str):
        check_bytes(len(source))
        return read_text(io.StringIO(source, newline=None), source.count("\n"), reading, pasted=True)
    if source.exists() and not source.is_file():
        raise InputError(f"It is a {'folder' if source.is_dir() else 'stream or device'}, not a file.")
    check_bytes(source.stat().st_size)
    with source.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"\x93NUMPY"):
        return read_array(source, reading)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(source, reading, zipped=start.startswith(b"PK"))
    return read_text_file(source, reading)


def _check_axes(table: Table, reading: Reading) -> None:
    for name in table.names("number")[:2]:
        if fault := table[name].range_fault:
            advice = f"Or set it aside with --kind {quote(f'{name}=id')}."
            raise Doubt(fault, advice, {"Set the column aside": {"kinds": {**reading.kinds, name: "id"}}})


def read_table(source: Path | str, reading: Reading = AUTOMATIC) -> Table:
    """source: the path of a file, or the text of pasted cells."""
    title = "Pasted cells" if isinstance(source, str) else source.name or str(source)
    refusal = f"Cannot read {'the pasted cells' if isinstance(source, str) else title}."
    try:
        contents = _contents(source, reading)
        sampled = ("There are too many rows, so this is a random sample of them.",) * contents.found.sample
        origin = Origin(source, reading, contents.found, contents.sheets, (*sampled, *contents.notes))
        table = Table(contents.columns, f"{title} (a sample)" if contents.found.sample else title, origin=origin)
        _check_axes(table, reading)
    except Doubt as doubt:
        choices = {label: partial(read_table, source, replace(reading, **how)) for label, how in doubt.answers.items()}
        raise Unclear(f"{refusal} {doubt}", doubt.advice, choices) from None
    except InputError as error:
        raise InputError(f"{refusal} {error}") from None
    except OSError as error:
        raise InputError(f"Cannot open {title}: {error.strerror}.") from error
    except UnicodeError:
        raise InputError(f"{refusal} Part of it is not text.") from None
    except MemoryError:
        raise InputError(f"{refusal} There is not enough memory for it.") from None
    return table
