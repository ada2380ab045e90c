"""Writing several files into a folder, all of them or none."""

import errno
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.atomic import cannot_write, staging_folder
from explorer.model.words import free_name

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')
_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³])(?= *(\.|$))", re.IGNORECASE)
_MOST_BYTES = 80
# What file managers leave in a folder, besides names that start with a dot.
_SYSTEM_FILES = {"desktop.ini", "Thumbs.db"}


class NeedsConsent(InputError):
    """Going on would replace someone's files or mix with them. action: what going on is called."""

    def __init__(self, message: str, action: str) -> None:
        super().__init__(message, command_line=f"{message} Choose another folder, or add --force.")
        self.action = action


def visible_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.name not in _SYSTEM_FILES)


def check_new_or_empty(folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or visible_in(folder)):
        raise InputError(f"{folder.absolute().name} is there already and is not an empty folder. Choose a new name.")


def _portable(name: str) -> str:
    """A leading dot would hide the file, and a leading hyphen would make it an option."""
    words = " ".join(_FORBIDDEN.sub(" ", name).split()).lstrip(". -")
    stem = words.encode()[:_MOST_BYTES].decode(errors="ignore").rstrip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or "_"


def _folded(stem: str) -> str:
    """Windows and macOS ignore case, and macOS also ignores how an accent is encoded."""
    return unicodedata.normalize("NFKD", stem.upper().casefold())


def distinct_stems(names: Iterable[str]) -> list[str]:
    """A file name for each, without a suffix, that Windows, macOS and Linux accept and tell from the others."""
    stems: dict[str, str] = {}
    for name in names:
        stem = free_name(_portable(name), lambda candidate: _folded(candidate) in stems)
        stems[_folded(stem)] = stem
    return list(stems.values())


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    _make_folder(target.parent, undo)
    # Making the files may have taken a while, and only Windows refuses to rename over another.
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "another file has taken one of the names")
    source.rename(target)
    undo.callback(target.rename, source)


def _swap(folder: Path, files: Iterable[tuple[str, bytes]], outdated: Iterable[Path], staging: Path) -> None:
    staged: dict[str, Path] = {}
    for index, (name, content) in enumerate(files):
        checkpoint()
        staged[name] = staging / f"new {index}"
        staged[name].write_bytes(content)
    # A TemporaryDirectory deletes even the read-only files of Windows.
    with TemporaryDirectory(dir=staging) as old, ExitStack() as undo:
        for index, path in enumerate(outdated):
            _move(path, Path(old, str(index)), undo)
        for name, path in staged.items():
            _move(path, folder / name, undo)
        undo.pop_all()


def write_together(folder: Path, files: Iterable[tuple[str, bytes]], outdated: Iterable[Path] = ()) -> None:
    """files: each one's path in the folder, and its content. outdated: files to delete. No others are replaced.

    An error or a cancellation leaves everything as it was.
    """
    try:
        with ExitStack() as undo:
            _make_folder(folder.absolute(), undo)
            with staging_folder(folder) as staging:
                _swap(folder, files, outdated, staging)
            undo.pop_all()
    except OSError as error:
        raise cannot_write(f"into {folder.name or folder}", error) from error
