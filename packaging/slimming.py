"""Making the Linux app's binaries smaller. On Windows and macOS they come stripped."""

import filecmp
import os
import re
from pathlib import Path

from dev import run

# Qt ships unchanged. The libraries that a wheel brings along were renamed in a way that strip corrupts.
_NOT_STRIPPED = re.compile(r"(PySide6|shiboken6|\.libs)/")


def slim(folder: Path) -> None:
    first: dict[str, Path] = {}
    for library in sorted(path for path in folder.rglob("*.so*") if not path.is_symlink()):
        if not _NOT_STRIPPED.search(library.relative_to(folder).as_posix()):
            run("strip", "--strip-unneeded", library)
        # numpy and SciPy each bring the same Fortran runtime.
        twin = first.setdefault(library.name, library)
        if twin != library and filecmp.cmp(twin, library, shallow=False):
            library.unlink()
            library.symlink_to(os.path.relpath(twin, library.parent))
