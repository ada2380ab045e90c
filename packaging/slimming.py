"""Making the Linux app's binaries smaller. On Windows and macOS they come stripped, and Qt brings no ICU."""

import filecmp
import os
import re
import struct
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from dev import run

# Qt asks ICU to sort file names and to name time zones. Left out are old character sets (.cnv), each language's
# formats (de_CH.res), and the folders of word breaks, currencies, units and translated names.
_ICU_UNUSED = re.compile(rb"[^/]+/(.*\.cnv|[a-z]{2,3}(_[A-Z0-9]\w*)?\.res|(?!coll/).*/.*)")
_ICU_ALIGNMENT = 16
# Qt ships unchanged. The libraries that a wheel brings along were renamed in a way that strip corrupts.
_NOT_STRIPPED = re.compile(r"(PySide6|shiboken6|\.libs)/")


def icu_items(data: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The header and the named items of the ICU data package that ends `data`."""
    start = data.index(b"CmnD") - 12
    table = start + struct.unpack_from("<H", data, start)[0]
    (count,) = struct.unpack_from("<I", data, table)
    offsets = [table + offset for offset in struct.unpack_from(f"<{2 * count}I", data, table + 4)]
    names, starts = (data[at : data.index(0, at)] for at in offsets[::2]), offsets[1::2]
    items = (data[first:last] for first, last in zip(starts, [*starts[1:], len(data)], strict=True))
    return data[start:table], dict(zip(names, items, strict=True))


def icu_package(header: bytes, items: dict[bytes, bytes]) -> bytes:
    """A count, where each name and item starts, the names, and the items."""
    *name_starts, end = accumulate((len(name) + 1 for name in items), initial=4 + 8 * len(items))
    padding = -(len(header) + end) % _ICU_ALIGNMENT
    item_starts = accumulate(map(len, items.values()), initial=end + padding)
    table = (struct.pack("<2I", *pair) for pair in zip(name_starts, item_starts, strict=False))
    names = (name + b"\0" for name in items)
    return b"".join([header, struct.pack("<I", len(items)), *table, *names, bytes(padding), *items.values()])


def _trim_icu(library: Path) -> None:
    """The library is one symbol, the package, so a smaller one is quickly assembled."""
    header, items = icu_items(library.read_bytes())
    kept = {name: item for name, item in items.items() if not _ICU_UNUSED.fullmatch(name)}
    symbol = f"icudt{library.suffix[1:]}_dat"
    source = f'.section .rodata\n.globl {symbol}\n.balign {_ICU_ALIGNMENT}\n{symbol}: .incbin "package"\n'
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "package").write_bytes(icu_package(header, kept))
        (folder / "data.s").write_text(source)
        run("as", "--noexecstack", "-o", "data.o", "data.s", cwd=folder)
        run("ld", "-shared", "-soname", library.name, "-o", library, "data.o", cwd=folder)


def slim(folder: Path) -> None:
    first: dict[str, Path] = {}
    for library in sorted(path for path in folder.rglob("*.so*") if not path.is_symlink()):
        if library.name.startswith("libicudata"):
            _trim_icu(library)
        elif not _NOT_STRIPPED.search(library.relative_to(folder).as_posix()):
            run("strip", "--strip-unneeded", library)
        # numpy and SciPy each bring the same Fortran runtime.
        twin = first.setdefault(library.name, library)
        if twin != library and filecmp.cmp(twin, library, shallow=False):
            library.unlink()
            library.symlink_to(os.path.relpath(twin, library.parent))
