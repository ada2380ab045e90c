"""Opening a file as text, after a quick look at its size."""

import re
from pathlib import Path

import numpy as np

from explorer.core.errors import InputError
from explorer.core.progress import checkpoint
from explorer.io.tables.contents import Contents
from explorer.io.tables.limits import MOST_COLUMNS, SPARE_LINES, check_shape
from explorer.io.tables.text import read_text
from explorer.model.reading import Reading

_CHUNK = 1 << 20
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_TEXT = "It is not a table: it holds binary data, not text."


def _survey(path: Path) -> tuple[int, bytes]:
    """How many lines are not empty, and whole lines to tell the encoding by.

    Decoding all of a large file at once would double its memory and freeze the window.
    """
    lines, telling = 0, b""
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK) + file.readline(_CHUNK):
            checkpoint()
            codes = np.frombuffer(chunk.replace(b"\0", b""), np.uint8)
            ends = (codes == 10) | (codes == 13)
            if len(chunk) > _CHUNK and not ends.any():
                too_long = f"It has a line of over a million characters. The limit is {MOST_COLUMNS:,} columns."
                raise InputError(too_long if len(codes) else _NOT_TEXT)
            lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
            if telling.isascii():
                telling = chunk.removesuffix(b"\n") if len(chunk) % 2 else chunk
    return lines, telling


def read_text_file(path: Path, reading: Reading) -> Contents:
    from charset_normalizer import from_bytes

    lines, telling = _survey(path)
    if not reading.sample:
        check_shape(lines - SPARE_LINES, 1)
    match = from_bytes(telling, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(_NOT_TEXT)
    with path.open(encoding="utf_8_sig" if match.encoding == "utf_8" else match.encoding) as file:
        if len(_CONTROLS.findall(file.read(4096))) > 2:
            raise InputError(_NOT_TEXT)
        return read_text(file, lines, reading)
