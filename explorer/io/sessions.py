"""Session files: a zip of session.json and .npy arrays. docs/reference/sessions.md describes the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

from numpy.lib.format import read_array, write_array

from explorer.core.arrays import Floats
from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.atomic import atomic_file
from explorer.io.codec import Plain, counts_by_lab, document_from_plain, document_to_plain, entries
from explorer.io.migrations import from_format_1
from explorer.io.size_checks import JSON_BYTES, JSON_VALUES, LONGEST_MESSAGE, json_is_too_dense, json_values
from explorer.io.tables.limits import MOST_BYTES
from explorer.io.zooms import Zooms, zooms_from_plain, zooms_to_plain
from explorer.model.document import END, Document
from explorer.model.words import shortened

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
    zooms: Zooms = field(default_factory=dict)


def is_session(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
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
    plain |= {"zooms": zooms_to_plain(session.zooms, session.document.dataset)} | document_to_plain(session.document)
    index = json.dumps(plain, default=set_aside, indent=1, allow_nan=False).encode()
    # Whatever would be refused on opening is refused now, while the work is still on screen.
    _session_of(plain, f"Cannot save {path.name}.")
    may_be_dense = len(index) <= JSON_BYTES and json_values(index) <= JSON_VALUES
    with atomic_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_INDEX), index, zipfile.ZIP_DEFLATED if may_be_dense else zipfile.ZIP_STORED)
        size = len(index)
        # Measurements hardly compress, and trying would make each autosave ten times slower.
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                write_array(member, array, allow_pickle=False)
            size += archive.getinfo(name).file_size
            _check_size(size, path)


def _open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile(name)
    return archive.open(name)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive states, whatever its bytes would unpack to."""
    with _open_member(archive, name) as member:
        return member.read(archive.getinfo(name).file_size)


def _read_index(archive: zipfile.ZipFile, path: Path) -> Any:
    with _open_member(archive, _INDEX) as member:
        if json_is_too_dense(member, archive.getinfo(_INDEX).file_size, path.stat().st_size):
            raise InputError(f"{path.name} is too large: it unpacks to far more than a session of its size can hold.")
    # Given bytes, the parser would also take UTF-16, in which the values were not counted.
    return json.loads(_member(archive, _INDEX).decode("utf-8-sig"))


class _Arrays:
    """Each array is used once, so that a small file cannot stand for a vast table."""

    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive, self._path = archive, path
        self._unread = set(archive.namelist())
        self._values = 0

    def take(self, name: str) -> Any:
        self._unread.remove(name)
        checkpoint(1 - len(self._unread) / len(self._archive.filelist))
        array = read_array(io.BytesIO(_member(self._archive, name)), allow_pickle=False)
        # Each value becomes a float, however few bytes it took in the file.
        self._values += array.size
        _check_size(8 * self._values, self._path)
        return array


def _with_arrays(plain: Any, arrays: _Arrays) -> Any:
    if isinstance(plain, list):
        is_flat = {list, dict}.isdisjoint(map(type, plain))
        return plain if is_flat else [_with_arrays(item, arrays) for item in plain]
    if not isinstance(plain, dict):
        return plain
    if "npy" in plain:
        return arrays.take(plain["npy"])
    return {name: _with_arrays(item, arrays) for name, item in plain.items()}


def _unpacked(archive: zipfile.ZipFile, path: Path) -> Plain:
    _check_size(sum(member.file_size for member in archive.infolist()), path)
    plain = _read_index(archive, path) if _INDEX in archive.namelist() else None
    if not isinstance(plain, dict) or plain.get("kind") != _KIND or type(plain.get("format")) is not int:
        raise InputError(f"{path.name} is not a {_KIND}.")
    if plain["format"] > FORMAT:
        raise InputError(
            f"{path.name} was saved by a newer Cluster Explorer, in format {plain['format']}. "
            f"This one reads format {FORMAT}: update it to open the file."
        )
    return plain | {"data": _with_arrays(plain.get("data"), _Arrays(archive, path))}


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


def _session_of(plain: Plain, failure: str) -> Session:
    try:
        document = document_from_plain(plain)
        if plain["format"] == 1:
            document = from_format_1(document)
        selection = entries(plain, "selection", int)
        if selection and not 0 <= min(selection) <= max(selection) < len(document.data):
            raise InputError('"selection" names a point that is not there.')
        zooms = zooms_from_plain(entries(plain, "zooms", dict), document.dataset)
        return Session(document, counts_by_lab(plain, "places", -END), selection, zooms)
    except InputError as error:
        raise InputError(f"{failure} {shortened(str(error), LONGEST_MESSAGE)}") from None


def read_session(path: Path) -> Session:
    return _session_of(_read_plain(path), f"Cannot open {path.name}.")
