"""Opening a file as text, after a quick look at its size."""

import re
from pathlib import Path

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.contents import Contents
from explorer.io.tables.limits import MOST_COLUMNS, MOST_ROWS, check_shape
from explorer.io.tables.text import SPARE_LINES, read_text
from explorer.model.reading import Reading

_CHUNK = 1 << 20
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_TEXT = "It is not a table: it holds binary data, not text."


def _count_lines(path: Path) -> int:
    """Those that are not empty, however they end."""
    lines = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            checkpoint()
            codes = np.frombuffer(chunk.replace(b"\0", b""), np.uint8)
            ends = (codes == 10) | (codes == 13)
            if len(chunk) == _CHUNK and not ends.any():
                too_long = f"It has a line of over a million characters. The limit is {MOST_COLUMNS:,} columns."
                raise InputError(too_long if len(codes) else _NOT_TEXT)
            lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
    return lines


def read_text_file(path: Path, reading: Reading) -> Contents:
    from charset_normalizer import from_bytes

    lines = _count_lines(path)
    if lines > MOST_ROWS + SPARE_LINES and not reading.sample:
        check_shape(lines, 1)
    match = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(_NOT_TEXT)
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    del match
    with path.open(encoding=encoding) as file:
        if _CONTROLS.search(file.read(4096)):
            raise InputError(_NOT_TEXT)
        return read_text(file, lines, reading)
