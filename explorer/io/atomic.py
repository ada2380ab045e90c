"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from explorer.core.errors import InputError

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the folder is read-only",
    errno.EACCES: "the file or its folder is read-only, or another program has it open",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
}


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once it is complete and on the disk. Any error leaves the old one."""
    # Through a link, it is the file that is replaced and not the link.
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists():
            # Renaming needs no leave of the old file, so ask for it.
            target.open("r+b").close()
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or str(error.strerror or error).lower()
        raise InputError(f"Cannot write {path.name}: {cause}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)
