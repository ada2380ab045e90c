"""Session files: a zip of session.json and .npy arrays. docs/sessions.md describes the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from typing import Any

from numpy.lib.format import read_array, write_array

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.atomic import atomic_file
from explorer.io.codec import Plain, counts_by_lab, document_from_plain, document_to_plain, entries
from explorer.io.migrations import from_format_1
from explorer.io.tables.limits import MOST_BYTES
from explorer.model.document import END, Document

SUFFIX = ".cxs"
FORMAT = 2

_KIND = "Cluster Explorer session"
_INDEX = "session.json"
# What the zip, JSON and .npy readers raise for bytes that they cannot make sense of.
_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, TypeError, LookupError,
    OverflowError, MemoryError, SyntaxError, TokenError,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Session:
    """places: where each lab stands on its timeline. selection: the selected rows."""

    document: Document
    places: Mapping[str, int] = field(default_factory=dict)
    selection: tuple[int, ...] = ()


def is_session(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    if (size := sum(member.file_size for member in archive.infolist())) > MOST_BYTES:
        raise InputError(
            f"{path.name} is too large: it takes {size / 1e6:,.0f} MB unpacked, "
            f"and the limit for a session is {MOST_BYTES / 1e6:,.0f} MB."
        )


def write_session(path: Path, session: Session) -> None:
    arrays: dict[str, Floats] = {}

    def set_aside(array: Floats) -> Plain:
        arrays[name := f"arrays/{len(arrays)}.npy"] = array
        return {"npy": name}

    plain = {"kind": _KIND, "format": FORMAT, "places": dict(session.places), "selection": session.selection}
    index = json.dumps(plain | document_to_plain(session.document), default=set_aside, indent=1, allow_nan=False)
    with atomic_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), index, zipfile.ZIP_DEFLATED)
        # Measurements hardly compress, and trying would make each autosave ten times slower.
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                write_array(member, array, allow_pickle=False)
            _check_size(archive, path)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive states, whatever its bytes would unpack to."""
    info = archive.getinfo(name)
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    with archive.open(info) as member:
        return member.read(info.file_size)


def _with_arrays(plain: Any, archive: zipfile.ZipFile, unread: set[str]) -> Any:
    if isinstance(plain, list):
        return [item if isinstance(item, str) else _with_arrays(item, archive, unread) for item in plain]
    if not isinstance(plain, dict):
        return plain
    if "npy" not in plain:
        return {name: _with_arrays(item, archive, unread) for name, item in plain.items()}
    # Each array is used once, so that a small file cannot stand for a vast table.
    unread.remove(plain["npy"])
    checkpoint(1 - len(unread) / len(archive.filelist))
    return read_array(io.BytesIO(_member(archive, plain["npy"])), allow_pickle=False)


def _unpacked(archive: zipfile.ZipFile, path: Path) -> Plain:
    _check_size(archive, path)
    names = set(archive.namelist())
    plain = json.loads(_member(archive, _INDEX)) if _INDEX in names else None
    if not isinstance(plain, dict) or plain.get("kind") != _KIND or type(plain.get("format")) is not int:
        raise InputError(f"{path.name} is not a {_KIND}.")
    if plain["format"] > FORMAT:
        raise InputError(
            f"{path.name} was saved by a newer Cluster Explorer, in format {plain['format']}. "
            f"This one reads format {FORMAT}: update it to open the file."
        )
    return plain | {"data": _with_arrays(plain.get("data"), archive, names)}


def _read_plain(path: Path) -> Plain:
    try:
        with path.open("rb") as file:
            start = file.read(2)
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {error.strerror}.") from error
    if start != b"PK":
        raise InputError(f"{path.name} is {'not a ' + _KIND if start else 'empty'}.")
    try:
        with zipfile.ZipFile(path) as archive:
            return _unpacked(archive, path)
    except InputError:
        raise
    except _UNREADABLE as error:
        raise InputError(f"{path.name} is damaged or was cut short, so it cannot be opened.") from error


def read_session(path: Path) -> Session:
    plain = _read_plain(path)
    try:
        document = document_from_plain(plain)
        if plain["format"] == 1:
            document = from_format_1(document)
        selection = entries(plain, "selection", int)
        if not all(0 <= row < len(document.data) for row in selection):
            raise InputError('"selection" names a point that is not there.')
        return Session(document, counts_by_lab(plain, "places", -END), selection)
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
